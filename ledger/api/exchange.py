"""Receives from the shared folder and publishes to it, as part of other work."""

from __future__ import annotations

import math
import os
import time
from typing import TYPE_CHECKING

from ledger.errors import LedgerError, StoreDamaged, StoreUnavailable
from ledger.git import GitTimeout
from ledger.share.bookmark import (
    ERASURE,
    MERGE,
    RECORD,
    TRUST,
    FolderBookmark,
    OutboxBookmark,
    published_up_to,
)

if TYPE_CHECKING:
    from ledger.api.parts import Parts
    from ledger.model.records import Record
    from ledger.model.sources import ImportReport
    from ledger.share.folder import SharedFolder
    from ledger.share.publisher import Publisher

_SECONDS_ON_CLOSE = 2.0
_MOST_NAMED = 3
_WAITS = {
    TRUST: "would close a finding, mute or erase, and wait until you run `ledger trust`",
    MERGE: "would erase, and wait until their branch is merged",
    RECORD: "refer to records that this checkout does not have yet",
}


def begin(parts: Parts, folder: SharedFolder) -> bool:
    """Whether this is the first that the ledger sees of the folder. Call it before any write."""
    try:
        reader = parts.store.reader
        has_begun = published_up_to(folder, reader.log) is not None
        if has_begun or not os.access(parts.store.folder, os.W_OK):
            return False
        bookmark = OutboxBookmark(folder, reader.log)
        if not reader.streams("source"):
            parts.mirror.discover()  # A fresh clone, in which nobody has run `init`.
        bookmark.save()
    except (StoreUnavailable, StoreDamaged, OSError):
        return False  # The read or write that follows meets the same fault, and reports it.
    return True


def exchange(parts: Parts, folder: SharedFolder, deadline: float) -> list[str]:
    """Returns what the log still lacks, and why."""
    if refusal := folder.refusal:
        return [refusal]
    try:
        bookmark, report, unread = _receive(parts, folder, deadline)
    except (StoreUnavailable, GitTimeout, OSError) as error:
        return [f"the shared folder {folder.key} was not read: {error}"]
    if report:
        parts.warnings += [*report.warnings, *_waits(bookmark, TRUST, MERGE)]
    # In the midst of a caller's writes it waits for `close`: a note's findings may be next.
    if parts.is_hurried or not parts.has_written:
        publish(parts, folder, deadline)
    faults = [f"{path} was skipped: {reason}" for path, reason in _faults(folder, bookmark)]
    if len(faults) > _MOST_NAMED:
        more = len(faults) - _MOST_NAMED
        faults[_MOST_NAMED:] = [f"{more:,} more shared files were skipped: see `ledger sync`"]
    if unread:
        faults.append(f"{unread:,} file(s) in {folder.key} are not read yet: run `ledger sync`")
    return faults


def exchange_fully(parts: Parts, folder: SharedFolder, report: ImportReport) -> None:
    """For `sync`, which has the time to mend and to say everything."""
    from ledger.model.sources import Skipped
    from ledger.share.publisher import holding

    if refusal := folder.refusal:
        report.warnings.append(refusal)
        return
    try:
        bookmark, received, _ = _receive(parts, folder, math.inf)
    except OSError as error:
        raise StoreUnavailable(f"Cannot read {error.filename}: {error.strerror}.") from error
    if received:
        report.absorb(received)
    report.skipped += [Skipped(*each) for each in _faults(folder, bookmark)]
    report.warnings += _waits(bookmark, *_WAITS)
    _finish_erasures(parts)
    reader = parts.store.reader
    with holding(parts.store, folder) as publisher:
        publisher.publish()
        report.warnings += _findings_kept(folder, publisher)
        if again := publisher.restore_lost():
            report.warnings.append(
                f"{again:,} change(s) were published again, since their files were gone or damaged."
            )
        if folder.is_trusted:
            erased = reader.stored(reader.log.erased_after(0)).values()
            publisher.erase(erased, parts.actor, is_new=False)
        publisher.seal()
        if earlier := publisher.outbox.count_earlier():
            report.warnings.append(
                f"{earlier:,} record(s) from before this project shared are not published. "
                "`ledger share` shows and publishes them."
            )


def receive_news(parts: Parts) -> ImportReport:
    """For `watch`: what has come since the last look, and what cannot be read or must wait."""
    from ledger.model.sources import ImportReport, Skipped

    report = ImportReport()
    try:
        if not (folder := parts.shared_folder()):
            return report
        begin(parts, folder)
        if refusal := folder.refusal:
            return ImportReport(warnings=[refusal])
        bookmark, received, _ = _receive(parts, folder, math.inf)
        if received:
            report.absorb(received)
            report.skipped += [Skipped(*each) for each in _faults(folder, bookmark)]
            report.warnings += _waits(bookmark, TRUST, MERGE)
            parts.search.catch_up(parts.progress)
    except (LedgerError, GitTimeout, OSError) as error:
        report.warnings.append(f"the shared folder was not read: {error} Still watching.")
    return report


def publish(parts: Parts, folder: SharedFolder, deadline: float) -> bool:
    """Whether it got to the end of the log."""
    try:
        log = parts.store.reader.log
        if published_up_to(folder, log) == log.head().position:
            return True
        if not os.access(parts.store.folder, os.W_OK):
            return True  # A sandbox, which has recorded nothing.
        from ledger.share.publisher import holding

        with holding(parts.store, folder, deadline) as publisher:
            is_done = publisher.publish(deadline)
            parts.warnings += _findings_kept(folder, publisher)
            return is_done
    except (StoreUnavailable, StoreDamaged, GitTimeout) as error:
        parts.warnings.append(f"what was recorded is safe, but not shared yet: {error}")
        return True


def publish_on_close(parts: Parts, folder: SharedFolder) -> None:
    if not (folder.refusal or publish(parts, folder, time.monotonic() + _SECONDS_ON_CLOSE)):
        parts.warnings.append("there was no time to share all that is new: run `ledger sync`")


def describe(parts: Parts, folder: SharedFolder) -> list[str]:
    """For `doctor`."""
    bookmark = FolderBookmark(folder, parts.store.reader.log)
    read = len(bookmark.files) - len(bookmark.skipped)
    return [f"{read:,} shared file(s) in {folder.key} are read.", *_waits(bookmark, *_WAITS)]


def announce_erasure(parts: Parts, folder: SharedFolder, record: Record) -> None:
    """Before the log loses the words by which other machines know the record."""
    from ledger.share.publisher import holding

    if refusal := folder.refusal:
        parts.warnings.append(f"the erasure is not shared yet, since {refusal}")
        return
    with holding(parts.store, folder) as publisher:
        stored = parts.store.reader.stored([record.uid]).values()
        publisher.erase(stored, parts.actor, is_new=not record.erased)
    parts.warnings += [
        f"{folder.shown(name)} is not readable, so it may keep the text"
        for name in FolderBookmark(folder, parts.store.reader.log).skipped
    ]


def _receive(
    parts: Parts, folder: SharedFolder, deadline: float
) -> tuple[FolderBookmark, ImportReport | None, int]:
    """With the report, if any file was read, and the number of files left unread."""
    bookmark, listing = FolderBookmark(folder, parts.store.reader.log), folder.listing()
    if not (due := bookmark.due(listing)):
        if len(bookmark.files) != len(listing):
            bookmark.keep_only(set(listing))
            bookmark.save(has_retried=False)
        return bookmark, None, 0
    from ledger.share.receiver import Receiver

    receiver = Receiver(parts.store, folder, bookmark, deadline)
    try:
        receiver.run(due, listing, parts.progress)
    finally:
        if receiver.erased:
            _follow_erasures(parts, receiver.erased, deadline)
    return bookmark, receiver.report, receiver.unread


def _follow_erasures(parts: Parts, records: list[Record], deadline: float) -> None:
    if deadline == math.inf:
        _finish_erasures(parts)
        return
    from ledger.api.erased_copies import clear_files
    from ledger.upkeep.erasure import discard_index

    clear_files(parts, {each.uid for each in records})
    discard_index(parts.store)
    parts.warnings.append(
        f"another machine erased {len(records):,} record(s): `ledger sync` clears the last copies"
    )


def _finish_erasures(parts: Parts) -> None:
    from ledger.api.erased_copies import finish_erasing
    from ledger.upkeep.erasure import unfinished

    if pending := unfinished(parts.store):
        finish_erasing(parts, next(iter(pending.values())))


def _findings_kept(folder: SharedFolder, publisher: Publisher) -> list[str]:
    """Where the project shares findings, a reporter takes it that theirs have gone too."""
    from ledger.share.privacy import FINDINGS

    kept = folder.asks_for_findings and publisher.outbox.kept_back[FINDINGS]
    told = f"{kept:,} finding(s) or note(s) of one are not shared until `ledger trust` is run here"
    return [told] if kept else []


def _faults(folder: SharedFolder, bookmark: FolderBookmark) -> list[tuple[str, str]]:
    blanked = {
        name: "Text was taken out of it, and no file erases that record."
        for name, waits in bookmark.waiting.items()
        if ERASURE in waits
    }
    return [(folder.shown(name), why) for name, why in sorted((blanked | bookmark.skipped).items())]


def _waits(bookmark: FolderBookmark, *reasons: str) -> list[str]:
    counts = {reason: bookmark.count_waiting(reason) for reason in reasons}
    return [f"{n:,} shared change(s) {_WAITS[reason]}." for reason, n in counts.items() if n]
