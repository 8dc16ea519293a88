"""`.ledger/config.toml`. It can arrive with a clone, so it only ever holds data."""

from dataclasses import MISSING, dataclass, field, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from ledger.errors import InvalidInput

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

Settings = TypeVar("Settings", bound="DataclassInstance")

GATE_MODES = ("hold", "warn", "off")
SMALLEST_BUDGET = 500


@dataclass(slots=True, frozen=True)
class Config:
    """The top-level settings, with their defaults."""

    gate: str = "hold"
    context_budget: int = 6000
    """Characters given to an agent at one decision point."""
    digest_budget: int = 2000
    """The same, at the start of a session."""
    disabled_plugins: list[str] = field(default_factory=list)
    tables: dict[str, Any] = field(default_factory=dict)
    """Each table belongs to the feature or plugin that reads it."""
    hold_unread: bool = False
    """Hold a plan that closely matches a standing record which the agent has not been shown."""
    untracked_prefixes: list[str] = field(default_factory=list)
    """Prefixes of ids that the project is content to leave unchecked."""

    def section(self, name: str, shape: type[Settings]) -> Settings:
        """The table `[name]` as `shape`, a dataclass in which every field has a default."""
        return checked(shape, self.tables.get(name, {}), f"[{name}] in .ledger/config.toml")


def load_config(path: Path) -> Config:
    if not path.is_file():
        return Config()
    import tomllib

    try:
        given = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError, RecursionError) as error:
        raise InvalidInput(f"Cannot read {path}: {error}.") from None
    tables = {key: given.pop(key) for key in list(given) if _is_table(given[key])}
    config = checked(Config, {**given, "tables": tables}, str(path))
    if config.gate not in GATE_MODES:
        raise InvalidInput(f"{path}: gate must be one of {', '.join(GATE_MODES)}.")
    if min(config.context_budget, config.digest_budget) < SMALLEST_BUDGET:
        raise InvalidInput(f"{path}: a budget must be at least {SMALLEST_BUDGET} characters.")
    return config


def checked(shape: type[Settings], given: object, where: str) -> Settings:
    """Build `shape`, refusing keys that it lacks and values unlike their defaults."""
    if not isinstance(given, dict):
        raise InvalidInput(f"{where} must be a table.")
    defaults = {
        each.name: each.default if each.default_factory is MISSING else each.default_factory()
        for each in fields(shape)
    }
    for key, value in given.items():
        if key not in defaults:
            known = ", ".join(name for name in defaults if name != "tables")
            raise InvalidInput(f"{where} has no setting {key!r}.", f"Its settings are: {known}.")
        wanted = type(defaults[key])
        if type(value) is not wanted and (wanted, type(value)) != (float, int):
            raise InvalidInput(f"{where}: {key} must be of type {wanted.__name__}, not {value!r}.")
    return shape(**given)


def _is_table(value: object) -> bool:
    if isinstance(value, list):
        return bool(value) and isinstance(value[0], dict)
    return isinstance(value, dict)
