"""Reads the repository's other worktrees, where a file may be saved with no command run after."""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from ledger.config import load_config
from ledger.errors import InvalidInput, StoreUnavailable
from ledger.location import Location, other_worktrees
from ledger.mirror.scan.survey import Workspace

if TYPE_CHECKING:
    from ledger.model.sources import ImportReport

_MOST_WORKTREES = 8
_MOST_FILES = 1000
# While git is at work there, its files say what nobody means.
_GIT_AT_WORK = {"index.lock", "rebase-merge", "rebase-apply", "BISECT_LOG"}


def visit_recent(
    workspace: Workspace, files: int, deadline: float = math.inf
) -> list["ImportReport"]:
    """As many as a check can afford, given how many `files` each has."""
    most = min(max(_MOST_FILES // max(files, 1), 1), _MOST_WORKTREES)
    return list(_visits(workspace, _at_rest(workspace.location)[:most], deadline))


def visit_all(workspace: Workspace) -> list["ImportReport"]:
    return list(_visits(workspace, _at_rest(workspace.location), math.inf))


def counting(report: "ImportReport", others: list["ImportReport"]) -> "ImportReport":
    for other in others:
        report.absorb(other)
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


def _visits(
    workspace: Workspace, others: list[Location], deadline: float
) -> Iterator["ImportReport"]:
    for location in others:
        # What is wrong with its settings or its files is said to whoever works there.
        with suppress(InvalidInput, StoreUnavailable, OSError):
            if report := _visit(workspace, location, deadline):
                yield report


def _visit(workspace: Workspace, location: Location, deadline: float) -> "ImportReport | None":
    config = load_config(location.config_file)
    if workspace.store.is_team and config.tables.get("sources") != workspace.config.tables.get(
        "sources"
    ):
        return None  # It may not know yet that a source is private.
    visited = workspace._replace(location=location, config=config, is_visited=True)
    places, cache, changes = visited.survey(with_documents=False)
    if not (changes.files or changes.rescan) or places.refs.default is None:
        cache.save()
        return None
    from ledger.mirror.sync.sync_context import SyncContext
    from ledger.mirror.sync.whole_pass import Sync

    return Sync(SyncContext(visited, places, cache, deadline=deadline)).visit(changes)
