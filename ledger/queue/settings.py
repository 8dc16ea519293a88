"""`[findings]` in the config, the default leases, and checks on what a caller passes."""

import re
from dataclasses import dataclass, fields

from ledger.errors import InvalidInput

DEFAULT_GROUP = "default"
CLAIM_SECONDS = 300.0
# Shorter, since a worker renews its lease: this is how long a dead one holds a finding up.
WORKER_SECONDS = 30.0
_YEAR = 366 * 86_400
_GROUP = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,63}")


@dataclass(slots=True, frozen=True)
class QueueSettings:
    max_attempts: int = 5
    backoff_seconds: float = 2.0
    """After the first failure. It doubles with each further one."""
    max_backoff_seconds: float = 600.0
    timeout_seconds: float = 60.0
    """How long a handler may take."""

    def __post_init__(self) -> None:
        for each in fields(self):
            positive(
                f"{each.name} under [findings] in .ledger/config.toml", getattr(self, each.name)
            )

    def backoff(self, attempt: int) -> float:
        return min(self.backoff_seconds * 2.0 ** min(attempt - 1, 60), self.max_backoff_seconds)


def positive(what: str, value: float) -> float:
    if not 0 < value <= _YEAR:
        raise InvalidInput(f"{what} must be above 0 and at most {_YEAR:,}, not {value}.")
    return value


def group_name(name: str) -> str:
    if not _GROUP.fullmatch(name):
        raise InvalidInput(
            f"{name[:70]!r} cannot name a group.",
            "Use up to 64 letters, digits, dots, dashes and underscores.",
        )
    return name
