"""Commits and the files in them. Each question is asked once, and only when it matters."""

import os
import re
from collections.abc import Callable, Collection
from datetime import UTC, datetime
from enum import Enum
from functools import cached_property
from pathlib import Path

from ledger.git.blobs import is_blob
from ledger.git.refs import Refs
from ledger.git.run import GitFault, git_fault, run_git
from ledger.model.times import timestamp

_MOST_NAMED_PATHS = 100
_MOST_VERSIONS = 20
_MOST_DATING_COMMITS = 5000


class Ancestry(Enum):
    """How one commit stands to another."""

    CONTAINS = "contains"
    OLDER = "older"
    APART = "apart"
    """They have diverged, or the other commit is unknown here."""


class History:
    def __init__(self, root: Path, refs: Refs, seconds_left: Callable[[], float]) -> None:
        self.refs = refs
        self._root = root
        self._seconds_left = seconds_left
        self._paths: Collection[str] = ()
        self._answers: dict[tuple[str, ...], bytes | None] = {}
        self._trees: dict[str, dict[str, str]] = {}
        self._folders: dict[tuple[str, str], dict[str, str]] = {}

    def focus_on(self, paths: Collection[str]) -> None:
        """The files that questions will be about, so that one call can answer for them all."""
        self._paths = [path for path in paths if not os.path.isabs(path)]  # noqa: PTH117
        self._trees = {}
        for name in ("_dates", "_ignored"):
            self.__dict__.pop(name, None)

    def git(self, *arguments: str, stdin: bytes = b"") -> bytes | None:
        return run_git(self._root, *arguments, timeout=self._seconds_left(), stdin=stdin)

    def ignores(self, path: str) -> bool:
        return path in self._ignored

    def has_had(self, path: str) -> bool:
        """Whether some commit up to this one had the file."""
        head = self.refs.head
        return head is not None and bool(self._ask("rev-list", "-1", head, "--", path))

    def ancestry(self, commit: str | None, other: str | None) -> Ancestry:
        if not other or commit == other:
            return Ancestry.CONTAINS
        shared = self._ask("merge-base", commit, other) if commit and other.isalnum() else ""
        return {other: Ancestry.CONTAINS, commit: Ancestry.OLDER}.get(shared, Ancestry.APART)

    @cached_property
    def base(self) -> str | None:
        """The latest commit of the default branch that this checkout has in it."""
        head = self.refs.head
        if head is None or self.refs.side_branch is None:
            return head
        return self._ask("merge-base", head, *self.refs.default_tips) or None

    @cached_property
    def default_tip(self) -> str | None:
        local, *remote = self.refs.default_tips or [""]
        is_behind = remote and self.ancestry(local, remote[0]) is Ancestry.OLDER
        return remote[0] if is_behind else local or None

    def fork_from(self, branch: str) -> str | None:
        """The latest commit that this checkout has in common with that branch."""
        head, tip = self.refs.head, self.refs.tip(branch)
        return (self._ask("merge-base", head, tip) or None) if head and tip else None

    def changed_between(self, one: str | None, other: str | None) -> set[str] | None:
        """The paths that differ. None if that cannot be told."""
        options = ("-r", "--name-only", "--no-renames", "-z")
        listed = self.git("diff-tree", *options, one, other, "--") if one and other else None
        return None if listed is None else set(os.fsdecode(listed).split("\0"))

    def commits_on_default(self, path: str) -> list[str]:
        """Those that have changed the file since this checkout's base, newest first."""
        if not (self.base and self.default_tip) or self.base == self.default_tip:
            return []
        limit = ("rev-list", f"--max-count={_MOST_VERSIONS}", "--full-history")
        return self._ask(*limit, f"{self.base}..{self.default_tip}", "--", path).split()

    def new_name_of(self, branch: str, since: int = 0) -> str | None:
        """What `git branch -m` has made of a branch, at that time or later."""
        options = ("-g", "--branches", "--date=unix", "--format=%gd %gs")
        for line in self._ask("log", *options, "--grep-reflog=^Branch: renamed").splitlines():
            found = re.fullmatch(r"(\S+)@\{(\d+)\} Branch: renamed refs/heads/(\S+) to \S+", line)
            if found and found[3] == branch and int(found[2]) >= since:
                return found[1].removeprefix("refs/").removeprefix("heads/")
        return None

    @cached_property
    def fault(self) -> GitFault | None:
        """With one, every answer here is empty for that reason alone."""
        return git_fault(self._root)

    def time_of(self, commit: str) -> int:
        return int(self._ask("log", "-1", "--format=%ct", commit, "--") or 0)

    def blob_id(self, commit: str | None, path: str) -> str | None:
        if commit is None:
            return None
        if commit not in self._trees:
            self._trees[commit] = self._tree(commit, self._named_paths)
        return self._trees[commit].get(path)

    def blobs_under(self, commit: str, folder: str) -> dict[str, str]:
        """By path, in order."""
        if (commit, folder) not in self._folders:
            self._folders[commit, folder] = dict(sorted(self._tree(commit, [folder]).items()))
        return self._folders[commit, folder]

    def blob(self, name: str) -> bytes | None:
        return self.git("cat-file", "blob", name)

    def commits_of(self, path: str, since: str, since_time: int) -> list[str]:
        """Those that changed the file, from that commit on, newest first."""
        head = str(self.refs.head)
        limit = ("rev-list", f"--max-count={_MOST_VERSIONS}", "--full-history")
        if self.ancestry(head, since) is Ancestry.CONTAINS:
            commits = [*self._ask(*limit, f"{since}..{head}", "--", path).split(), since]
        else:
            commits = self._ask(*limit, f"--max-age={since_time + 1}", head, "--", path).split()
        return commits

    def is_committed(self, commit: str | None, path: str, content: bytes | None) -> bool:
        """Whether that commit has this very content, line ends apart."""
        return content is not None and self.is_blob(self.blob_id(commit, path), content)

    @staticmethod
    def is_blob(committed: str | None, content: bytes) -> bool:
        if not committed:
            return False
        return is_blob(content, committed)

    def dates_of(self, path: str) -> list[str]:
        """When commits changed the file, newest first."""
        return self._dates.get(path, [])

    @cached_property
    def _dates(self) -> dict[str, list[str]]:
        if not (self.refs.head and self._paths):
            return {}
        options = (f"-{_MOST_DATING_COMMITS}", "--format=%x01%at", "--name-only", "--no-renames")
        log = self._ask("log", *options, "-z", self.refs.head, "--", *self._named_paths)
        dates: dict[str, list[str]] = {}
        for commit in log.split("\x01")[1:]:
            seconds, *paths = commit.split("\0")
            for path in paths if seconds.isdecimal() else ():
                dates.setdefault(path.lstrip("\n"), []).append(time_from(int(seconds)))
        return dates

    @cached_property
    def _ignored(self) -> set[str]:
        options = ("--others", "--ignored", "--exclude-standard", "-z")
        ignored = set()
        paths = list(self._paths)
        for start in range(0, len(paths), _MOST_NAMED_PATHS):
            listed = self._ask(
                "ls-files", *options, "--", *paths[start : start + _MOST_NAMED_PATHS]
            )
            ignored.update(listed.split("\0"))
        return ignored

    @property
    def _named_paths(self) -> Collection[str]:
        """Short enough for any command line. None at all means every path."""
        for paths in (self._paths, {path.partition("/")[0] for path in self._paths}):
            if len(paths) <= _MOST_NAMED_PATHS:
                return paths
        return ()

    def _tree(self, commit: str, paths: Collection[str]) -> dict[str, str]:
        listed = self._ask("ls-tree", "-r", "-z", commit, "--", *paths)
        rows = (row.partition("\t") for row in listed.split("\0") if row)
        return {name: about.split()[2] for about, _, name in rows}

    def _ask(self, *arguments: str) -> str:
        if arguments not in self._answers:
            self._answers[arguments] = self.git(*arguments)
        return os.fsdecode(self._answers[arguments] or b"").strip()


def time_from(seconds: int) -> str:
    return timestamp(min(datetime.fromtimestamp(min(seconds, 2**35), UTC), datetime.now(UTC)))
