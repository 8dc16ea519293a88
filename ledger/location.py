"""Where a project's files, its store and the personal store are. Runs no `git` process."""

import os
from dataclasses import dataclass
from pathlib import Path

from ledger.errors import InvalidInput

SETTINGS_FOLDER = ".ledger"
DATABASE_FILE = "ledger.db"


@dataclass(slots=True, frozen=True)
class Location:
    root: Path
    """The top of this checkout, or of the project if it is not in git."""
    store: Path
    git_dir: Path | None = None
    common_git_dir: Path | None = None
    """Shared by all worktrees."""

    @property
    def config_file(self) -> Path:
        return self.root / SETTINGS_FOLDER / "config.toml"

    @property
    def branch(self) -> str | None:
        """None outside git and on a detached head."""
        head = _first_line(self.git_dir / "HEAD") if self.git_dir else ""
        return head.partition("ref: refs/heads/")[2] or None


def locate(path: str | os.PathLike[str] = ".") -> Location:
    """The project that `path` lies in."""
    start = Path(path).expanduser().resolve()
    if not start.is_dir():
        raise InvalidInput(f"{path} is not a folder.")
    found = _enclosing_project(start) or Location(start, _plain_store(start))
    if override := os.environ.get("LEDGER_DIR"):
        store = Path(override).expanduser().resolve()
        return Location(found.root, store, found.git_dir, found.common_git_dir)
    return found


def personal_folder() -> Path:
    if override := os.environ.get("LEDGER_HOME"):
        return Path(override).expanduser().resolve()
    from platformdirs import user_data_path

    return user_data_path("recall-ledger", appauthor=False)


def _plain_store(root: Path) -> Path:
    return root / SETTINGS_FOLDER / "data"


def _enclosing_project(start: Path) -> Location | None:
    for folder in (start, *start.parents):
        if git_dir := _git_dir(folder):
            common = (git_dir / (_first_line(git_dir / "commondir") or ".")).resolve()
            return Location(folder, _store_of_checkout(folder, common), git_dir, common)
        if _plain_store(folder).is_dir():
            return Location(folder, _plain_store(folder))
    return None


def _store_of_checkout(root: Path, common_git_dir: Path) -> Path:
    # A store made before `git init` stays the project's, for its worktrees too.
    main_root = common_git_dir.parent if common_git_dir.name == ".git" else root
    earlier = _plain_store(main_root)
    return earlier if earlier.is_dir() else common_git_dir / "ledger"


def _git_dir(folder: Path) -> Path | None:
    marker = folder / ".git"
    if marker.is_dir():
        return marker
    pointer = _first_line(marker).partition("gitdir:")[2].strip()
    return (folder / pointer).resolve() if pointer else None


def _first_line(path: Path) -> str:
    try:
        return os.fsdecode(path.read_bytes()).partition("\n")[0].strip()
    except (FileNotFoundError, NotADirectoryError):
        return ""
