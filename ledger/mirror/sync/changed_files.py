"""Reads the files that have changed, and remembers how each reading went."""

import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath

from ledger.errors import InvalidInput, UnreadableSource
from ledger.git import GitTimeout
from ledger.mirror import registry
from ledger.mirror.budget import OutOfTime
from ledger.mirror.diff.parsed_file import BATCH, ParsedFile
from ledger.mirror.diff.rows import Rows
from ledger.mirror.diff.steps import disowning, unforgetting
from ledger.mirror.scan.cache import CachedFile, FileDetails
from ledger.mirror.scan.formats import NoFormat, is_last_resort
from ledger.mirror.scan.places import lies_in
from ledger.mirror.scan.saved_file import SavedFile
from ledger.mirror.sync.one_file import FileSync, Unfinished
from ledger.mirror.sync.sync_context import SyncContext
from ledger.model.sources import Skipped

_HALF_WRITTEN_SECONDS = 60
# No parser is faster.
_BYTES_PARSED_A_SECOND = 10_000_000
_STALL_SECONDS, _TRY_AGAIN_SECONDS = 1.0, 600


class ChangedFiles:
    def __init__(self, context: SyncContext, is_asked_for: Callable[[str], bool]) -> None:
        self._context = context
        self._cache = cache = context.cache
        self._is_asked_for = is_asked_for
        self._known_folders = {
            _folder(path)
            for path, entry in cache.entries()
            if entry.records and not entry.is_document
        }
        self._untaken_scans = set(cache.seen.get("untaken_scans", ()))
        self.new_places: list[str] = []
        """Each goes into the log once a file has been read that only it brings in."""
        self.mirrored: dict[str, CachedFile] = {}
        self.behind: dict[str, str] = {}
        """Those that must be tried again, and why."""
        self.shrunk: list[FileSync] = []

    def read(self, paths: list[str], even_if_same: set[str]) -> None:
        postponed: list[ParsedFile] = []
        for done, path in enumerate(paths):
            self._context.progress("Reading sources", done, len(paths))
            with self._failures_of(path):
                reading = self._open(path, path in even_if_same)
                if reading and reading.may_need_other_files:
                    postponed.append(reading)
                elif reading:
                    self._take(reading)
        for reading in postponed:
            with self._failures_of(reading.path):
                self._take(reading)

    def count_as_before(self, path: str) -> None:
        entry = self._cache.entry(path) or CachedFile()
        if entry.skipped:
            self._context.report.skipped.append(Skipped(path, entry.skipped))
        else:
            self._note_place(path)
            self._context.report.unchanged += entry.records
            self.mirrored[path] = entry

    def _open(self, path: str, even_if_same: bool) -> ParsedFile | None:
        context, before = self._context, self._cache.entry(path)
        if not context.workspace.is_visited:
            self._cache.note_scans_taken([path])
        reading = context.open(path)
        if before and before.digest == reading.saved.digest and not even_if_same:
            self._cache.remember(path, before._replace(stamp=reading.saved.stamp))
            self.count_as_before(path)
            return None
        if not (context.force or reading.saved.has_whole_lines) and self._is_cut_short(reading):
            raise Unfinished(
                "It stops in the middle of a line that it had before, so it seems half-written.",
                "If it is whole, end it with a line break.",
            )
        if before and not even_if_same and (part := self._changed_part(reading, before)):
            return part
        context.budget.check(self._seconds_needed(reading))
        context.let_others_write_before(reading)
        return reading

    def _changed_part(self, reading: ParsedFile, before: CachedFile) -> ParsedFile | None:
        if before.warned or before.borrows or before.skipped or not before.digest:
            return None
        source_uid = self._context.keys.source_uid(reading.path)
        rows = Rows.load(self._cache.rows(source_uid), before.digest)
        if rows is None or reading.format.name != before.format:
            return None
        touched = self._context.writer.reader.uids_changed_after(rows.position)
        return reading.narrowed(rows, touched)

    def _seconds_needed(self, reading: ParsedFile) -> float:
        """At the least. What has just run out of time must not stall every hook after it."""
        seconds, at = self._cache.seen.get("slow", {}).get(reading.path, (0, 0))
        is_recent = 0 <= time.time() - at < _TRY_AGAIN_SECONDS
        return max(reading.saved.status.st_size / _BYTES_PARSED_A_SECOND, seconds * is_recent)

    def _is_cut_short(self, reading: ParsedFile) -> bool:
        saved, before = reading.saved, self._cache.entry(reading.path)
        if not before or saved.status.st_size >= before.size - len("\r\n"):
            return False
        earlier = self._cache.layout(self._context.keys.source_uid(reading.path)).outline
        is_fresh = time.time() - saved.status.st_mtime < _HALF_WRITTEN_SECONDS
        return is_fresh and bool(earlier) and earlier.startswith(_outline(saved))

    def _take(self, reading: ParsedFile) -> None:
        path, saved = reading.path, reading.saved
        is_asked_for = self._is_asked_for(path)
        is_new = is_asked_for or _folder(path) not in self._known_folders
        is_new |= path in self._untaken_scans
        known, had_records = self._cache.entry(path), self._context.has_records(path)
        accepted_before = len(self._context.effects.accepted)
        file = FileSync(self._context, reading, is_new_source=is_new, is_asked_for=is_asked_for)
        file.run(once_readable=lambda: self._note_place(path))
        if had_records:
            self._settle_earlier_records(file, is_asked_for)
            # What a newer reader finds in the same words has not just been accepted.
            if known is None or known.digest == saved.digest:
                del self._context.effects.accepted[accepted_before:]
        if file.may_have_lost_some:
            self.shrunk.append(file)
        before, lines = known or CachedFile(), file.lines
        statuses, own_changes = file.statuses, file.own_changes
        if edit := reading.edit:
            kept = self._cache.own_changes(path).items()
            own_changes = {uid: each for uid, each in kept if uid not in statuses} | own_changes
            if before.records < BATCH:
                layout = self._cache.layout(file.source_uid)
                lines, statuses = edit.moved_lines(layout.lines) | lines, layout.statuses | statuses
        self._cache.keep_own_changes(path, own_changes)
        position = self._context.writer.reader.log.head().position
        self.mirrored[path] = CachedFile(
            saved.stamp,
            saved.digest,
            saved.status.st_size,
            reading.format.name,
            file.records,
            waiting=file.authority.is_waiting or (before.waiting and reading.edit is not None),
            borrows=file.borrows,
            warned=bool(reading.warnings),
            is_edited=file.authority.is_edited,
            position=position,
        )
        self._cache.remember(path, self.mirrored[path])
        self._cache.faults.pop(path, None)
        self._cache.keep_layout(file.source_uid, FileDetails(lines, statuses, _outline(saved)))
        self._cache.seen.get("slow", {}).pop(path, None)
        if reading.rows:
            self._cache.keep_rows(file.source_uid, reading.rows.saved(saved.digest, position))
        self._context.writer.commit_if_due()

    def _settle_earlier_records(self, file: FileSync, is_asked_for: bool) -> None:
        reading, before = file.reading, self._cache.entry(file.reading.path) or CachedFile()
        if file.records and (is_asked_for or not before.records):
            self._context.revise(file.source_uid, unforgetting)
        elif not file.records and is_last_resort(reading.format) and reading.saved.status.st_size:
            self._context.revise(file.source_uid, disowning)

    @contextmanager
    def _failures_of(self, path: str) -> Iterator[None]:
        """One bad file never stops the rest."""
        context, cache = self._context, self._cache
        stamp, started = context.stamp(path), time.monotonic()
        try:
            yield
        except (Unfinished, OutOfTime, GitTimeout) as error:
            context.report.skipped.append(Skipped(path, str(error)))
            self.behind[path] = str(error)
            spent = time.monotonic() - started
            if isinstance(error, OutOfTime) and spent > _STALL_SECONDS > context.budget.remaining:
                cache.seen.setdefault("slow", {})[path] = (spent * 1.2, time.time())
            cache.doubt(path)
        except (UnreadableSource, InvalidInput, OSError) as error:
            if isinstance(error, NoFormat) and context.is_turned_down(path):
                context.revise(context.keys.source_uid(path), disowning)
                cache.forget(path)
                cache.remember(path, CachedFile(stamp))
                return
            context.report.skipped.append(Skipped(path, str(error)))
            before = cache.entry(path) or CachedFile()
            cache.remember(path, before._replace(stamp=stamp, digest="", skipped=str(error)))
            cache.faults.pop(path, None)
            is_source = before.format or context.has_records(path)
            if is_source and not (context.places.is_private(path) or context.is_document(path)):
                cache.faults[path] = str(error)

    def _note_place(self, path: str) -> None:
        context = self._context
        for place in [each for each in self.new_places if lies_in(path, each)]:
            if not (path in context.places.found_anyway and context.has_records(path)):
                registry.note_place(context.writer.transaction, context.keys, place, mirrored=True)
                self.new_places.remove(place)


def _outline(saved: SavedFile) -> str:
    """A byte for each whole line of a text: enough to know a cut-off copy, and no more."""
    if saved.content is None or saved.is_json:
        return ""
    return bytes(zlib.crc32(line) & 0xFF for line in saved.content.split(b"\n")[:-1]).hex()


def _folder(path: str) -> str:
    return str(PurePosixPath(path).parent)
