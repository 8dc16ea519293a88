"""Branches and the commits that they are on, read from git's files."""

import os
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from ledger.git.run import run_git

if TYPE_CHECKING:
    from ledger.location import Location

_HEADS = "refs/heads/"
_ORIGIN = "refs/remotes/origin/"
_USUAL_DEFAULTS = ("main", "master", "trunk", "develop")
_DETACHED = "detached HEAD"


class Refs:
    def __init__(self, location: "Location", configured_default: str = "") -> None:
        self._location = location
        self._configured_default = configured_default

    @cached_property
    def head(self) -> str | None:
        """None outside git, and before the first commit."""
        return self._commit(self._head_text) if self._head_text else None

    @cached_property
    def side_branch(self) -> str | None:
        """What this checkout is on, unless that is the default branch, whose files win."""
        if not (self.head and self.default) or self._head_text == f"ref: {_HEADS}{self.default}":
            return None
        if self._head_text.startswith("ref: "):
            return self._head_text.removeprefix(f"ref: {_HEADS}")
        git_dir = self._location.git_dir
        is_linked = git_dir and git_dir != self._location.common_git_dir
        return f"{_DETACHED} in {git_dir.name}" if git_dir and is_linked else _DETACHED

    @cached_property
    def default(self) -> str | None:
        if not self.head:
            return None
        of_origin = self._value(f"{_ORIGIN}HEAD").removeprefix(f"ref: {_ORIGIN}")
        names = filter(None, (self._configured_default, of_origin, *_USUAL_DEFAULTS))
        return next((name for name in names if self._tips(name)), None)

    @cached_property
    def default_tips(self) -> list[str]:
        """The default branch's commit here and at the remote, either of which may be ahead."""
        return self._tips(self.default) if self.default else [*filter(None, [self.head])]

    def exists(self, branch: str) -> bool:
        common = self._location.common_git_dir
        if common is None or not branch.startswith(_DETACHED):
            return bool(self._value(_HEADS + branch))
        worktree = branch.partition(" in ")[2]
        if self._tabled is not None:
            name = f"worktrees/{worktree}/HEAD" if worktree else "main-worktree/HEAD"
            root = self._location.root
            is_there = run_git(root, "rev-parse", "--verify", "-q", name) is not None
            return is_there and run_git(root, "symbolic-ref", "-q", name) is None
        head = _text((common / "worktrees" / worktree if worktree else common) / "HEAD")
        return bool(head) and not head.startswith("ref: ")

    def tip(self, branch: str) -> str | None:
        return self._commit(f"ref: {_HEADS}{branch}")

    def _tips(self, branch: str) -> list[str]:
        commits = (self._commit(f"ref: {folder}{branch}") for folder in (_HEADS, _ORIGIN))
        return list(dict.fromkeys(filter(None, commits)))

    def _commit(self, value: str) -> str | None:
        if value.startswith("ref: "):
            value = self._value(value.removeprefix("ref: "))
        return value if value.isalnum() else None

    def _value(self, ref: str) -> str:
        common = self._location.common_git_dir
        if common is None or ".." in ref:
            return ""
        if self._tabled is not None:
            return self._tabled.get(ref, "")
        if loose := _text(common / ref):
            return loose
        end = self._packed.find(f" {ref}\n")
        return self._packed[self._packed.rfind("\n", 0, end) + 1 : end] if end > 0 else ""

    @cached_property
    def _head_text(self) -> str:
        if self._tabled is not None:
            return self._tabled.get("HEAD", "")
        return _text(self._location.git_dir / "HEAD") if self._location.git_dir else ""

    @cached_property
    def _packed(self) -> str:
        common = self._location.common_git_dir
        return _text(common / "packed-refs") + "\n" if common else ""

    @cached_property
    def _tabled(self) -> dict[str, str] | None:
        """Refs in the binary reftable format, which only git itself reads."""
        common, root = self._location.common_git_dir, self._location.root
        if common is None or not (common / "reftable").is_dir():
            return None
        listed = run_git(
            root, "for-each-ref", "--format=%(refname) %(objectname) %(symref)", _HEADS, _ORIGIN
        )
        rows = [line.split(" ") for line in os.fsdecode(listed or b"").splitlines()]
        refs = {name: f"ref: {target}" if target else commit for name, commit, target in rows}
        head = run_git(root, "rev-parse", "HEAD", "--symbolic-full-name", "HEAD") or b""
        commit, _, name = os.fsdecode(head).strip().partition("\n")
        return refs | {"HEAD": f"ref: {name}" if name.startswith(_HEADS) else commit}


def _text(path: Path) -> str:
    try:
        return path.read_bytes().decode(errors="replace").strip()
    except (OSError, ValueError):
        return ""
