"""What memory covers in a project, and what it does not."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(slots=True, frozen=True)
class Gap:
    """Something that memory cannot see, and the one command that closes the gap."""

    code: str
    message: str
    command: str
    """With its arguments quoted as by `shlex.join`."""
    offer: bool = False
    """On a terminal, `init` offers to run it. It must then be a whole `ledger` command."""


@dataclass(slots=True, frozen=True)
class Covered:
    """The files of one format, or one source that is no file."""

    format: str
    files: int
    records: int
    refreshed_at: str | None = None


@dataclass(slots=True, frozen=True)
class Coverage:
    covered: list[Covered] = field(default_factory=list)
    gaps: list[Gap] = field(default_factory=list)


@dataclass(slots=True, frozen=True)
class Inventory:
    """What the hook `find_gaps` is told of the project. Paths are as in `SourceFile`."""

    root: Path
    main_root: Path
    """The top of the main worktree."""
    files: Sequence[str]
    """Every file that git does not ignore."""
    sources: Collection[str]
    """The files that are mirrored, and the names of the sources that are no file."""
    forgotten: Collection[str] = ()
    """The files and folders that the user has turned down with `forget`."""

    def reads(self, path: str | Path) -> bool:
        """Whether that source is mirrored, or something in that folder is."""
        name = self._name_of(path)
        return any(each == name or each.startswith(f"{name}/") for each in self.sources)

    def was_forgotten(self, path: str | Path) -> bool:
        name = self._name_of(path)
        return any(name == each or name.startswith(f"{each}/") for each in self.forgotten)

    def _name_of(self, path: str | Path) -> str:
        if isinstance(path, str):
            return path.rstrip("/")
        real = (self.root / path).resolve()
        return (real.relative_to(self.root) if real.is_relative_to(self.root) else real).as_posix()
