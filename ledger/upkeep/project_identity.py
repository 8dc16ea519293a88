"""Tells a new clone of a project from a stranger with the same name."""

import re
from dataclasses import dataclass
from urllib.parse import unquote

from ledger.git import GitTimeout, run_git
from ledger.location import Location

_REMOTE = re.compile(
    r"^[ \t]*\[remote [^\n]*\n(?:\s*[^\s\[][^\n]*\n)*?\s*url\s*=\s*(.+)", re.MULTILINE
)
_SCHEME_AND_LOGIN = re.compile(r"^(?:[a-z+]+://)?(?:[^/]*@)?")


@dataclass(slots=True, frozen=True)
class Identity:
    project: str
    store: str
    remotes: list[str]
    roots: list[str] | None
    """The commits that have no parent. None until there is a commit, and empty if unknowable."""

    def is_same_project(self, other: "Identity") -> bool:
        pairs = ((self.roots or [], other.roots or []), (self.remotes, other.remotes))
        if any(set(ours) & set(theirs) for ours, theirs in pairs):
            return True
        return self.project == other.project and not any(ours and theirs for ours, theirs in pairs)

    def succeeds(self, earlier: "Identity", *, is_in_use: bool) -> bool:
        """Asked next: projects from one template share a first commit, and paths are reused."""
        if {*self.remotes} & {*earlier.remotes, _plain(unquote(earlier.project))}:
            return True
        # A new clone has commits, so a repository without any is a new project.
        return not is_in_use and not (earlier.roots and self.roots is None)


def identify(location: Location, seconds: float, roots: list[str] | None = None) -> Identity:
    """Runs git unless `roots` is already known."""
    return Identity(
        location.main_root.as_uri(),
        location.store.as_uri(),
        _remotes(location),
        _roots(location, seconds) if roots is None else roots,
    )


def _remotes(location: Location) -> list[str]:
    if location.common_git_dir is None:
        return []
    try:
        config = (location.common_git_dir / "config").read_text("utf-8", errors="replace")
    except FileNotFoundError:
        return []
    return sorted(set(map(_plain, _REMOTE.findall(config))))


def _plain(url: str) -> str:
    """Without protocol and login, so that no token is kept and ssh matches https."""
    place = _SCHEME_AND_LOGIN.sub("", url.strip('" \r').lower()).replace(":", "/")
    return place.rstrip("/").removesuffix(".git").rstrip("/")


def _roots(location: Location, seconds: float) -> list[str] | None:
    if location.common_git_dir is None:
        return None
    if (location.common_git_dir / "shallow").exists():
        return []
    try:
        listed = run_git(location.root, "rev-list", "--max-parents=0", "HEAD", timeout=seconds)
    except GitTimeout:
        return []
    return listed.decode().split() if listed else None
