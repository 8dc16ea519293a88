"""Where a project's files, its store and the personal store are. Seldom runs `git`."""

import os
import sys
import zlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ledger.errors import InvalidInput
from ledger.files import private_folder, write_atomically

SETTINGS_FOLDER = ".ledger"
SHARED_FOLDER = f"{SETTINGS_FOLDER}/shared"
DATABASE_FILE = "ledger.db"
_HEAD_OF_A_REFTABLE = "ref: refs/heads/.invalid"
_LONGEST_LINE = 65_536


@dataclass(slots=True, frozen=True)
class Location:
    """A checkout and its store."""

    root: Path
    """The top of this checkout, or of the project if it is not in git."""
    store: Path
    git_dir: Path | None = None
    common_git_dir: Path | None = None
    """Shared by all worktrees."""

    @property
    def config_file(self) -> Path:
        """A worktree without one, as when git does not track it, follows the main worktree's."""
        own, main = (root / SETTINGS_FOLDER / "config.toml" for root in (self.root, self.main_root))
        return main if own != main and not own.exists() else own

    @property
    def main_root(self) -> Path:
        """The top of the main worktree."""
        common = self.common_git_dir
        return common.parent if common and common.name == ".git" else self.root

    @property
    def has_worktrees(self) -> bool:
        """Whether the repository has other checkouts than the main one."""
        return self.common_git_dir is not None and (self.common_git_dir / "worktrees").is_dir()

    @property
    def branch(self) -> str | None:
        """None outside git and on a detached head."""
        head = _first_line(f"{self.git_dir}{os.sep}HEAD") if self.git_dir else ""
        if head == _HEAD_OF_A_REFTABLE:
            from ledger.git import run_git

            head = f"ref: {os.fsdecode(run_git(self.root, 'symbolic-ref', '-q', 'HEAD') or b'')}"
        return head.strip().partition("ref: refs/heads/")[2] or None


def locate(path: str | os.PathLike[str] = ".") -> Location:
    """The project that `path` lies in."""
    start = Path(path).expanduser().resolve()
    if not start.is_dir():
        raise InvalidInput(f"{path} is not a folder.")
    found = _enclosing_project(start) or Location(start, _plain_store(start))
    if override := os.environ.get("LEDGER_DIR"):
        store = Path(override).expanduser().resolve()
        return Location(found.root, store, found.git_dir, found.common_git_dir)
    if found.store.is_dir():
        return found
    return _linked_project(found) or _superproject(found) or found


def other_worktrees(location: Location) -> list[Location]:
    """The repository's other checkouts that are still where git last saw them."""
    common = location.common_git_dir
    if common is None:
        return []
    found = [(location.main_root, common)]
    with suppress(OSError):
        for git_dir in (common / "worktrees").iterdir():
            found.append(((git_dir / _first_line(git_dir / "gitdir")).parent.resolve(), git_dir))
    return [
        Location(root, location.store, git_dir, common)
        for root, git_dir in found
        if root != location.root and _leads_to(root, git_dir)
    ]


def link_repository(source: Path, project: Location) -> None:
    """Work in the repository that holds `source` reaches `project`, unless it has a ledger."""
    home = _repository_of(source)
    if home and home.common_git_dir != project.common_git_dir and not _linked_project(home):
        link = _link_file(home)
        private_folder(link.parent)
        write_atomically(link, os.fsencode(f"{project.main_root}\n{home.common_git_dir}"))


def unlink_repository(source: Path, project: Location) -> None:
    home = _repository_of(source)
    linked = _linked_project(home) if home else None
    if home and linked and linked.store == project.store:
        _link_file(home).unlink(missing_ok=True)


def personal_folder() -> Path:
    if override := os.environ.get("LEDGER_HOME"):
        return Path(override).expanduser().resolve()
    if sys.platform == "linux" and not os.environ.get("XDG_DATA_HOME"):
        # What platformdirs answers here, without a tenth of a hook's time spent importing it.
        return Path("~/.local/share/recall-ledger").expanduser()
    from platformdirs import user_data_path

    return user_data_path("recall-ledger", appauthor=False)


def _repository_of(source: Path) -> Location | None:
    found = _enclosing_project(source if source.is_dir() else source.parent)
    # A repository of dotfiles would claim every folder in the home folder.
    return found if found and found.git_dir and found.root != Path.home().resolve() else None


def _link_file(repository: Location) -> Path:
    name = zlib.crc32(os.fsencode(repository.common_git_dir or ""))
    return personal_folder() / "links" / f"{name:08x}"


def _linked_project(repository: Location) -> Location | None:
    if repository.git_dir is None:
        return None
    try:
        root, _, linked = os.fsdecode(_link_file(repository).read_bytes()).partition("\n")
    except OSError:
        return None
    found = _enclosing_project(Path(root)) if linked == str(repository.common_git_dir) else None
    return found if found and found.store.is_dir() else None


def _superproject(repository: Location) -> Location | None:
    """The nearest project with a ledger that has this repository as a submodule, at any depth."""
    outer = _enclosing_project(repository.root.parent) if repository.git_dir else None
    if outer is None or outer.root == repository.root:
        return None
    try:
        lines = os.fsdecode((outer.root / ".gitmodules").read_bytes()).splitlines()
    except OSError:
        return None
    settings = ([part.strip().strip('"') for part in line.split("=", 1)] for line in lines)
    if ["path", repository.root.relative_to(outer.root).as_posix()] not in settings:
        return None
    return outer if outer.store.is_dir() else _superproject(outer)


def _plain_store(root: Path) -> Path:
    return root / SETTINGS_FOLDER / "data"


def _enclosing_project(start: Path) -> Location | None:
    for folder in (start, *start.parents):
        if git_dir := _git_dir(folder):
            common = (git_dir / (_first_line(git_dir / "commondir") or ".")).resolve()
            return Location(folder, _store_of_checkout(folder, common), git_dir, common)
        if _has_own_plain_store(folder):
            return Location(folder, _plain_store(folder))
    return None


def _store_of_checkout(root: Path, common_git_dir: Path) -> Path:
    # A store made before `git init` stays the project's, for its worktrees too.
    main_root = common_git_dir.parent if common_git_dir.name == ".git" else root
    return _plain_store(main_root) if _has_own_plain_store(main_root) else common_git_dir / "ledger"


def _has_own_plain_store(root: Path) -> bool:
    """One that arrived with a clone would speak as the owner. Ours are made private."""
    store = _plain_store(root)
    if not store.is_dir():
        return False
    is_private = not store.stat().st_mode & 0o077
    if is_private or not any(map(_git_dir, (root, *root.parents))):
        return True
    from ledger.git import run_git

    return not run_git(root, "ls-files", "--", f"{SETTINGS_FOLDER}/data")


def _leads_to(root: Path, git_dir: Path) -> bool:
    try:
        return _git_dir(root) == git_dir
    except OSError:
        return False


def _git_dir(folder: Path) -> Path | None:
    marker = folder / ".git"
    if marker.is_dir():
        # Sandboxes leave empty `.git` folders behind, even in the shared temporary folder.
        return marker if (marker / "HEAD").exists() else None
    pointer = _first_line(marker).partition("gitdir:")[2].strip()
    return (folder / pointer).resolve() if pointer else None


def _first_line(path: str | Path) -> str:
    try:
        descriptor = os.open(path, os.O_RDONLY)  # Not `open`: every write reads the branch.
    except (FileNotFoundError, NotADirectoryError):
        return ""
    try:
        return os.fsdecode(os.read(descriptor, _LONGEST_LINE)).partition("\n")[0].strip()
    finally:
        os.close(descriptor)
