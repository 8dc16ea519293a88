"""init, import, sync, mirror, watch, trust, sources and forget."""

from __future__ import annotations

import math
import os
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from ledger.api import acceptances, connections, snapshots
from ledger.api.refresh import catch_up, drain_inbox, review_briefly
from ledger.errors import InvalidInput, StoreUnavailable
from ledger.mirror import STANDARD_INPUT, Synced
from ledger.model.sources import ImportReport
from ledger.queue.failed_scans import is_report
from ledger.store.reader import Where

if TYPE_CHECKING:
    from ledger.api.parts import Parts
    from ledger.mirror.reports import Discovery, Sources, Trusted
    from ledger.model.coverage import Coverage
    from ledger.model.drafts import Draft
    from ledger.model.times import Time

Report = TypeVar("Report", bound=ImportReport)
_SERVICE_SECONDS = 60.0
_SHARED_FOLDER_SECONDS = 1.0


def init(parts: Parts) -> Discovery:
    parts.store.create()
    report = _finished(parts, parts.mirror.init(parts.progress), exchanges=True)
    covering = parts.mirror.coverage()
    report.found, report.gaps = covering.covered, covering.gaps
    report.commits = parts.store.reader.count(Where(kinds=["journal"], tag="commit"))
    parts.snapshots.complete()
    report.warnings += snapshots.offer(parts)
    return report


def import_(parts: Parts, *paths: str | os.PathLike[str]) -> ImportReport:
    if not paths:
        raise InvalidInput("Name at least one file or folder to import.")
    files = [absolute(parts, path) for path in paths if path != STANDARD_INPUT]
    stream = sys.stdin.buffer if STANDARD_INPUT in paths else None
    synced = parts.mirror.import_paths(files, stream, parts.progress)
    has_scans = bool(synced.scans)
    report = _finished(parts, synced)
    # It is no source, so nothing else would stop a build whose scanner wrote no report.
    if missing := [each.name for each in files if is_report(each.name) and not each.exists()]:
        raise InvalidInput(
            f"The report {missing[0]} does not exist, so its scan failed.", "The rest was imported."
        )
    # Beside a scan it may be another, though neither its name nor what is left of it says so.
    named = {STANDARD_INPUT, *(each.name for each in files if each.suffix.lower() == ".json")}
    for each in report.skipped if has_scans else ():
        if each.path.rpartition("/")[2] in named and not is_report(each.path):
            raise InvalidInput(f"{each.path}: {each.reason}", "The rest was imported.")
    return report


def sync(parts: Parts, force: bool) -> ImportReport:
    synced = parts.mirror.sync(parts.progress, force=force)
    synced.report.absorb(connections.refresh_all(parts))
    return _finished(parts, synced, exchanges=True)


def connect(parts: Parts, service: str, target: str | None) -> ImportReport:
    return _finished(parts, connections.connect(parts, service, target))


def disconnect(parts: Parts, service: str) -> ImportReport:
    return _finished(parts, connections.disconnect(parts, service))


def mirror(
    parts: Parts,
    name: str,
    drafts: Iterable[Draft],
    complete: bool,
    cursor: str | None,
    refreshed_at: Time | None,
    replaces: Sequence[str],
    seconds: float | None,
) -> ImportReport:
    deadline = math.inf if seconds is None else time.monotonic() + seconds
    synced = parts.mirror.take_drafts(
        name,
        drafts,
        complete=complete,
        cursor=cursor,
        refreshed_at=refreshed_at,
        replaces=replaces,
        deadline=deadline,
    )
    if seconds is None:
        return _finished(parts, synced)
    review_briefly(parts, synced.accepted, deadline)
    return synced.report


def watch(
    parts: Parts,
    on_sync: Callable[[ImportReport], None] | None,
    poll: bool,
    stop: threading.Event | None,
) -> ImportReport:
    from ledger.api import exchange

    parts.store.ensure_open()  # Without a ledger there is nothing to wait for.
    total, telling = ImportReport(), threading.Lock()

    def tell(report: ImportReport) -> None:
        with telling:
            unchanged = report.unchanged or total.unchanged
            total.absorb(report)
            total.unchanged = unchanged
            if on_sync:
                on_sync(report)

    with (
        _repeating(lambda: connections.refresh_for_watch(parts), _SERVICE_SECONDS, tell),
        _repeating(lambda: exchange.receive_news(parts), _SHARED_FOLDER_SECONDS, tell),
    ):
        for synced in parts.mirror.watch(stop or threading.Event(), poll=poll):
            try:
                _finished(parts, synced)
            except StoreUnavailable as error:
                synced.report.warnings.append(f"{error} Still watching.")
            tell(synced.report)
    return total


@contextmanager
def _repeating(
    look: Callable[[], ImportReport], seconds: float, on_news: Callable[[ImportReport], None]
) -> Iterator[None]:
    """In a thread, so that a slow service or drive delays no saved file."""
    stop = threading.Event()

    def repeat() -> None:
        said: list[str] = []
        while not stop.is_set():
            report = look()
            if report.events or report.skipped or report.warnings not in ([], said):
                on_news(report)
            said = [*report.warnings]
            stop.wait(seconds)

    thread = threading.Thread(target=repeat, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


def trust(parts: Parts) -> Trusted:
    approved = []
    if folder := parts.shared_folder():
        from ledger.share.setup import approve

        adds_findings = folder.asks_for_findings and not folder.takes_findings
        if adds_findings:
            parts.warnings.append(folder.findings_warning)
        if adds_findings or not folder.is_trusted:
            approve(folder, findings=adds_findings or None)
            approved.append(folder.path.as_posix())
        parts.store.create()
    report = _finished(parts, parts.mirror.trust(parts.progress), exchanges=True)
    report.approved += approved
    return report


def sources(parts: Parts) -> Sources:
    parts.warnings += catch_up(parts)
    found = parts.mirror.sources()
    found.gaps.extend(parts.mirror.coverage().gaps)
    return found


def coverage(parts: Parts) -> Coverage:
    parts.warnings += catch_up(parts)
    return parts.mirror.coverage()


def forget(parts: Parts, path: str | os.PathLike[str], keep: bool) -> ImportReport:
    if isinstance(path, str) and parts.mirror.service(path):
        return _finished(parts, parts.mirror.forget_service(path, keep=keep))
    return _finished(parts, parts.mirror.forget(absolute(parts, path), keep=keep))


def _finished(parts: Parts, synced: Synced[Report], *, exchanges: bool = False) -> Report:
    """A sync that was asked for has the time to judge what was accepted, and to index it all."""
    report = synced.report
    if synced.scans:
        from ledger.api.scans import take_scans

        report.absorb(take_scans(parts, synced.scans))
    before = parts.store.reader.log.head().position
    report.warnings += acceptances.review(parts, synced.accepted)
    report.events += parts.store.reader.log.head().position - before if synced.accepted else 0
    if folder := parts.shared_folder():
        from ledger.api import exchange

        exchange.begin(parts, folder)
    parts.warnings += drain_inbox(parts)
    if folder and exchanges:
        exchange.exchange_fully(parts, folder, report)
    elif folder:
        parts.warnings += exchange.exchange(parts, folder, math.inf)
    parts.search.catch_up(parts.progress)
    return report


def absolute(parts: Parts, path: str | os.PathLike[str]) -> Path:
    """From the current folder if that is in the project, else from the project's root."""
    if not os.fspath(path) or "\0" in os.fspath(path):
        raise InvalidInput(f"{os.fspath(path)!r} is not a path.")
    given, root, here = Path(os.path.expanduser(path)), parts.location.root, Path.cwd()  # noqa: PTH111
    is_here = here.is_relative_to(root) or (not (root / given).exists() and given.exists())
    return (here if is_here else root) / given
