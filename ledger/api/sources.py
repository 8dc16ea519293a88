"""init, import, sync, watch, trust, sources and forget."""

from __future__ import annotations

import os
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ledger.api import acceptances, snapshots
from ledger.api.refresh import catch_up, drain_inbox
from ledger.errors import InvalidInput
from ledger.mirror.importing import STANDARD_INPUT

if TYPE_CHECKING:
    from ledger.api.mirror_shim import Synced
    from ledger.api.parts import Parts
    from ledger.mirror.reports import Discovery, Sources, Trusted
    from ledger.model.sources import ImportReport


def init(parts: Parts) -> Discovery:
    parts.store.create()
    report: Discovery = _finished(parts, parts.mirror.init(parts.progress))
    parts.snapshots.complete()
    report.warnings += snapshots.offer(parts)
    return report


def import_(parts: Parts, *paths: str | os.PathLike[str]) -> ImportReport:
    if not paths:
        raise InvalidInput("Name at least one file or folder to import.")
    files = [absolute(parts, path) for path in paths if path != STANDARD_INPUT]
    stream = sys.stdin.buffer if STANDARD_INPUT in paths else None
    report: ImportReport = _finished(
        parts, parts.mirror.import_paths(files, stream, parts.progress)
    )
    return report


def sync(parts: Parts, force: bool) -> ImportReport:
    report: ImportReport = _finished(parts, parts.mirror.sync(parts.progress, force=force))
    return report


def watch(
    parts: Parts,
    on_sync: Callable[[ImportReport], None] | None,
    poll: bool,
    stop: threading.Event | None,
) -> ImportReport:
    from ledger.mirror.watching import Watcher

    def synced(report: ImportReport) -> None:
        _finished(parts, parts.mirror.synced(report))
        if on_sync:
            on_sync(report)

    parts.store.reader  # noqa: B018 - without a ledger there is nothing to wait for
    return Watcher(parts.mirror.engine, synced, stop or threading.Event()).run(poll=poll)


def trust(parts: Parts) -> Trusted:
    report: Trusted = _finished(parts, parts.mirror.trust(parts.progress))
    return report


def sources(parts: Parts) -> Sources:
    parts.warnings += catch_up(parts)
    found: Sources = parts.mirror.sources()
    return found


def forget(parts: Parts, path: str | os.PathLike[str]) -> ImportReport:
    report: ImportReport = _finished(parts, parts.mirror.forget(absolute(parts, path)))
    return report


def _finished(parts: Parts, synced: Synced) -> Any:
    """A sync that was asked for has the time to judge what was accepted, and to index it all."""
    report = synced.report
    before = parts.store.reader.log.head().position
    report.warnings += acceptances.review(parts, synced.accepted)
    report.events += parts.store.reader.log.head().position - before if synced.accepted else 0
    parts.warnings += drain_inbox(parts)
    parts.search.catch_up(parts.progress)
    return report


def absolute(parts: Parts, path: str | os.PathLike[str]) -> Path:
    """From the current folder if that is in the project, else from the project's root."""
    if not os.fspath(path) or "\0" in os.fspath(path):
        raise InvalidInput(f"{os.fspath(path)!r} is not a path.")
    given, root, here = Path(os.path.expanduser(path)), parts.location.root, Path.cwd()  # noqa: PTH111
    is_here = here.is_relative_to(root) or (not (root / given).exists() and given.exists())
    return (here if is_here else root) / given
