"""The table `[hosts]` of `.ledger/config.toml`."""

from dataclasses import dataclass, field

from ledger.config import Config
from ledger.errors import InvalidInput

_FOLDERS = ("plan", "plans", "spec", "specs", "adr", "adrs", "decisions", "rfc", "rfcs")
_NAMES = ("plan", "spec", "design", "decisions", "prd", "rfc", "adr", "proposal", "roadmap")
PLAN_FILES = (
    *(f"**/{folder}/**/*.md" for folder in (*_FOLDERS, "design", "proposals", ".planning")),
    *(form.format(name) for name in _NAMES for form in ("{}.md", "*[-_.]{}.md", "{}[-_.]*.md")),
)


@dataclass(slots=True, frozen=True)
class HostSettings:
    capture: bool = True
    teach: bool = True
    plan_files: list[str] = field(default_factory=lambda: list(PLAN_FILES))


def host_settings(config: Config) -> HostSettings:
    settings = config.section("hosts", HostSettings)
    if not all(isinstance(each, str) for each in settings.plan_files):
        raise InvalidInput("[hosts] in .ledger/config.toml: plan_files must be a list of text.")
    return settings
