"""What a scan can speak for: its branch, its files, and the time that it was made."""

import os
import posixpath
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ledger.model.records import Record
from ledger.model.sources import Scan


@dataclass(slots=True, frozen=True)
class Worktree:
    """Where a report was read."""

    root: Path
    side_branch: str | None
    """None on the default branch, and outside git."""
    branch_lives: Callable[[str], bool]
    other_roots: Sequence[Path] = ()
    """Of the repository's other worktrees."""

    def has_file(self, path: str) -> bool:
        return os.path.isfile(self.root / path)  # noqa: PTH113 - it never raises

    def has(self, path: str) -> bool:
        try:
            return (self.root / path).exists()
        except (OSError, ValueError):
            return True

    def written(self, path: str) -> int:
        """In microseconds, or 0 for what is no file."""
        try:
            return (self.root / path).stat().st_mtime_ns // 1000
        except OSError:
            return 0


class Reach:
    def __init__(self, scan: Scan, worktree: Worktree) -> None:
        self._worktree = worktree
        self._listed = None if scan.scanned_paths is None else set(scan.scanned_paths)
        self._rules_off = tuple(f"{each}/" for each in scan.rules_off)
        self._folder = _common_folder(str(each.fields.get("path", "")) for each in scan.findings)

    def left_out(self, record: Record) -> bool:
        """The report lists its files without this one, and not because it has been deleted."""
        path = record.fields.get("path")
        if self._listed is None or path is None or path in self._listed:
            return False
        return not self._is_of_this_tree or self._worktree.has(path)

    def did_not_check(self, record: Record) -> bool:
        return f"{record.fields.get('rule')}/".startswith(self._rules_off)

    def lies_outside(self, record: Record) -> bool:
        """All the report's results are in one folder, and this is in another."""
        return self._listed is None and self._folder is not None and not self.surely_has(record)

    def surely_has(self, record: Record) -> bool:
        if self._listed is not None:
            return not self.left_out(record)
        path = str(record.fields.get("path", ""))
        return self._folder is not None and (not path or path.startswith(self._folder))

    def branch_that_has(self, record: Record) -> str | None:
        """Why another branch is still taken to have it."""
        here, only_on = self._worktree.side_branch, record.origin.get("only_on")
        if not only_on:
            return "the default branch has them until a scan there says otherwise" if here else None
        others = (each for each in only_on if each != here and self._worktree.branch_lives(each))
        return next((f"they were found on {each}" for each in others), None)

    @cached_property
    def _is_of_this_tree(self) -> bool:
        return any(map(self._worktree.has, self._listed or ()))


def serial_of(path: str) -> tuple[str, list[int]]:
    """A name without its numbers, and those: `scan-10` comes after `scan-9`."""
    parts = re.split(r"([0-9]{1,15})", path)
    return "".join(parts[::2]), [int(each) for each in parts[1::2]]


def _common_folder(paths: Iterable[str]) -> str | None:
    """With its last slash. Empty for the root, and None if there is no path."""
    named = [each for each in paths if each]
    if not named:
        return None
    shared = posixpath.commonprefix(named)
    return shared[: shared.rfind("/") + 1]
