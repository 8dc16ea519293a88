"""Reads the repository's other worktrees, where a file may be saved with no command run after."""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from ledger.config import load_config
from ledger.errors import InvalidInput, StoreUnavailable
from ledger.location import Location, other_worktrees

if TYPE_CHECKING:
    from ledger.mirror import Mirror
    from ledger.model.sources import ImportReport

_MOST_WORKTREES = 8
_MOST_FILES = 1000
# While git is at work there, its files say what nobody means.
_GIT_AT_WORK = {"index.lock", "rebase-merge", "rebase-apply", "BISECT_LOG"}


def visit_recent(mirror: "Mirror", files: int, deadline: float = math.inf) -> list["ImportReport"]:
    """As many as a check can afford, given how many `files` each has."""
    most = min(max(_MOST_FILES // max(files, 1), 1), _MOST_WORKTREES)
    return list(_visits(mirror, _at_rest(mirror.location)[:most], deadline))


def visit_all(mirror: "Mirror") -> list["ImportReport"]:
    return list(_visits(mirror, _at_rest(mirror.location), math.inf))


def counting(report: "ImportReport", others: list["ImportReport"]) -> "ImportReport":
    for other in others:
        report.events += other.events
        report.added += other.added
        report.changed += other.changed
        report.warnings += other.warnings
    return report


def _at_rest(location: Location) -> list[Location]:
    """Those that git has used most lately come first."""
    found: list[tuple[float, Location]] = []
    for other in other_worktrees(location):
        git_dir = Path(other.git_dir or "")
        with suppress(OSError):  # It has just been removed, or has no files yet.
            if _GIT_AT_WORK.isdisjoint(os.listdir(git_dir)):  # noqa: PTH208
                found.append(((git_dir / "index").stat().st_mtime, other))
    return [other for _, other in sorted(found, key=lambda each: -each[0])]


def _visits(mirror: "Mirror", others: list[Location], deadline: float) -> Iterator["ImportReport"]:
    for location in others:
        # What is wrong with its settings or its files is said to whoever works there.
        with suppress(InvalidInput, StoreUnavailable, OSError):
            if report := _visit(mirror, location, deadline):
                yield report


def _visit(mirror: "Mirror", location: Location, deadline: float) -> "ImportReport | None":
    config = load_config(location.config_file)
    if mirror.store.is_team and config.tables.get("sources") != mirror.config.tables.get("sources"):
        return None  # It may not know yet that a source is private.
    visited = replace(mirror, location=location, config=config, is_visited=True)
    places, cache, changes = visited.survey()
    if not (changes.files or changes.rescan) or places.refs.default is None:
        cache.save()
        return None
    from ledger.mirror.session import Session
    from ledger.mirror.syncing import Sync

    return Sync(Session(visited, places, cache, deadline=deadline)).visit(changes)
