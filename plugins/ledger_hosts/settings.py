"""The table `[hosts]` of `.ledger/config.toml`."""

from dataclasses import dataclass, field


@dataclass(slots=True, frozen=True)
class HostSettings:
    """`plan_files` is read by `ledger.plan_files`, which has its default."""

    capture: bool = True
    teach: bool = True
    plan_files: list[str] = field(default_factory=list)
