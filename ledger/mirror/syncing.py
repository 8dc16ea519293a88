"""One pass over the sources: list them, read those that changed, and follow up on what they did."""

import math
import os
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from ledger.errors import InvalidInput, StoreUnavailable, UnreadableSource
from ledger.git import GitTimeout
from ledger.mirror import followups, registry
from ledger.mirror.budget import Budget, OutOfTime
from ledger.mirror.cache import Cache, Entry, keep_moved_lines, stamp_at
from ledger.mirror.changes import Changes, git_state
from ledger.mirror.checkout import Checkout
from ledger.mirror.formats import Formats
from ledger.mirror.neighbours import Neighbours
from ledger.mirror.places import Place, Places, lies_in
from ledger.mirror.reading import Reading
from ledger.mirror.reconciling import FileReconciler, Overtaken, Reconciler
from ledger.mirror.snapshots import Snapshot, look_at
from ledger.mirror.statements import Keys
from ledger.mirror.writer import Writer
from ledger.model.events import Actor
from ledger.model.records import SourceRef
from ledger.model.sources import ImportReport, Skipped
from ledger.progress import Progress, unwatched

if TYPE_CHECKING:
    from ledger.mirror import Mirror

# No parser is faster, so a file that would not fit at this rate is not worth starting.
_BYTES_PER_SECOND = 10_000_000
_READ_AGAIN_UP_TO = 8_000_000
_HALF_WRITTEN_SECONDS = 60
_NAMED_AS_BEHIND = 3


@dataclass
class Request:
    """What to read besides the files that have changed."""

    named: Callable[[str], bool] = lambda path: False
    """Whether the user has just asked for this file."""
    only_named: bool = False
    new_places: list[str] = field(default_factory=list)
    """Each is remembered once a file of it has been read."""
    retry_skipped: bool = False


class Sync:
    def __init__(
        self,
        mirror: "Mirror",
        places: Places,
        cache: Cache,
        *,
        deadline: float = math.inf,
        progress: Progress = unwatched,
        force: bool = False,
    ) -> None:
        self.mirror, self.places, self.cache = mirror, places, cache
        self.budget = Budget(deadline)
        self.progress = progress
        self.formats = Formats(mirror.plugins)
        self.keys = Keys(mirror.store.reader.log.ledger_id)
        actor = Actor("file", branch=mirror.location.branch)
        self.writer = Writer(mirror.store, actor, self.budget)
        self.checkout = Checkout(places, self.budget)
        self.neighbours = Neighbours(self._reading, is_gone=self._is_gone)
        self.reconciler = Reconciler(self.writer, self.keys, self.checkout, self.neighbours, force)
        self.report = self.reconciler.effects.report
        self.read_well: dict[str, Entry] = {}
        self.behind: dict[str, str] = {}
        self._request = Request()
        self._shrunk: list[FileReconciler] = []
        self._again: set[str] = set()
        self._unwritten: list[str] = []
        self._known_folders = {
            _folder_of(path) for path, row in cache.files.items() if Entry(*row).records
        }

    def catch_up(self, changes: Changes) -> list[str]:
        """Returns what is still behind."""
        try:
            self.run(changes)
        except (StoreUnavailable, OutOfTime, GitTimeout) as error:
            self.behind |= dict.fromkeys(
                self._unwritten or changes.files or ["a source"], str(error)
            )
        self.mirror.store.problems += self.reconciler.effects.notices
        return [
            *self._lagging(),
            *self.places.problems,
            *self.cache.problems(),
            *self.formats.problems,
        ]

    def run(self, changes: Changes, request: Request | None = None) -> ImportReport:
        self._request = request = request or Request()
        files = self._list() if changes.rescan else list(self.cache.files)
        ended = self.places.ended_branches() if self.places.refs.side_branch is None else []
        self._survey(files, {uid for branch in ended for uid in registry.sources_of(branch)})
        with self.writing():
            self._read_all(files)
            self._mark_vanished()
            if not (self.behind or request.only_named):
                for branch in ended:
                    registry.note_ended(self.writer.transaction, branch)
        self._unwritten = []
        is_done = not request.only_named and self._read_history()
        self._remember(files, is_done and not self.behind)
        return self.finish()

    @contextmanager
    def writing(self) -> Iterator[None]:
        try:
            yield
            effects = self.reconciler.effects
            if effects.threads:
                effects.notices += followups.settle_threads(
                    self.writer.transaction, effects.threads
                )
                effects.threads = set()
            self.writer.commit()
        except BaseException as error:
            self.writer.abandon(error)
            raise

    def finish(self) -> ImportReport:
        effects, store = self.reconciler.effects, self.mirror.store
        effects.notices += followups.left_open(store.reader, effects.closed_tasks)
        before = store.reader.log.head().position
        if effects.accepted:
            effects.notices += self.mirror.on_accepted(effects.accepted)
            self.report.events += store.reader.log.head().position - before
        self.report.events += self.writer.events
        self.report.warnings += [*effects.notices, *dict.fromkeys(self.formats.problems)]
        return self.report

    def take(
        self, reading: Reading, *, is_first_import: bool, is_mirrored: bool = True
    ) -> FileReconciler:
        """Raises `UnreadableSource`."""
        if not (reading.first_batch or reading.scans or self._has_records(reading.path)):
            raise UnreadableSource(" ".join(["It holds no records.", *reading.warnings[:1]]))
        file = FileReconciler(self.reconciler, reading, is_first_import, is_mirrored)
        for batch in reading.batches():
            self._note_place(reading.path)
            file.reconcile(batch)
            if reading.is_huge:
                self.writer.commit()
                self.progress(f"Reading {reading.path}", file.records, None)
        for scan in reading.scans:
            found = self.mirror.on_scan(self.writer.transaction, scan, SourceRef(reading.path))
            file.records += len(scan.findings)
            self.report.added += found.added
            self.report.changed += found.changed
            self.report.unchanged += found.unchanged
            self.report.warnings += found.warnings
        self.report.warnings += reading.warnings
        return file

    def _list(self) -> list[str]:
        from ledger.mirror.discovery import list_sources, suffixes_of_interest
        from ledger.mirror.renames import renamed

        for path in renamed(self.cache, self.places, self.formats):
            self.places.named.add(path)
            self._request.new_places.append(path)
        listing = list_sources(self.places, self.formats, self.budget)
        self.report.skipped += [each for each in listing.skipped if self._is_wanted(each.path)]
        self.cache.folders = listing.folders
        self.cache.suffixes = suffixes_of_interest(self.places, self.formats)
        return listing.files

    def _survey(self, files: list[str], to_read_again: Collection[str]) -> None:
        present = {self.keys.source_uid(path): path for path in files}
        absent = registry.source_uids(self.writer.reader) - present.keys()
        self.cache.absent = [
            uid for uid in self.cache.absent if uid in absent and uid not in to_read_again
        ]
        self._again = {present[uid] for uid in to_read_again if uid in present}
        if (
            self.cache.seen.get("settings") != self.places.settings_checksum
            or self.reconciler.force
        ):
            self._again.update(files)
        git_moved = self.cache.seen.get("git") != git_state(self.places, is_waiting=True)
        for path in files:
            entry = self.cache.entry(path)
            if entry and self._is_worth_another_look(path, entry, git_moved):
                self._again.add(path)
        changed = {path for path in files if path in self._again or self._has_changed(path)}
        self.neighbours.present, self.neighbours.absent, self.neighbours.changed = (
            present,
            absent,
            changed,
        )
        self.checkout.focus_on(changed)

    def _is_worth_another_look(self, path: str, entry: Entry, git_moved: bool) -> bool:
        # A small file is parsed again when asked for, so that its warnings are heard again.
        is_asked_for = self._request.named(path) and entry.size <= _READ_AGAIN_UP_TO
        is_retried = bool(entry.skipped) and self._request.retry_skipped
        is_waiting = entry.waiting and (git_moved or self._request.retry_skipped)
        return is_asked_for or is_retried or is_waiting

    def _has_changed(self, path: str) -> bool:
        stamp = stamp_at(self.places.location.root / path)
        return path not in self.cache.files or stamp is None or self.cache.files[path][0] != stamp

    def _read_all(self, files: list[str]) -> None:
        wanted = [path for path in files if self._is_wanted(path)]
        postponed: list[Reading] = []
        self._unwritten = [path for path in wanted if path in self.neighbours.changed]
        for done, path in enumerate(wanted):
            if path not in self.neighbours.changed:
                self._count_as_before(path)
                continue
            self.progress("Reading sources", done, len(wanted))
            with self._failures_of(path):
                if reading := self._changed_reading(path):
                    if reading.may_need_other_files:
                        postponed.append(reading)
                    else:
                        self._take_file(reading)
        for reading in postponed:
            with self._failures_of(reading.path):
                self._take_file(reading)

    def _changed_reading(self, path: str) -> Reading | None:
        reading = self._reading(path)
        snapshot, before = reading.snapshot, self.cache.entry(path)
        if before and before.digest == snapshot.digest and path not in self._again:
            self.cache.remember(path, replace(before, stamp=snapshot.stamp))
            self._count_as_before(path)
            return None
        if (
            before
            and not (self._request.named(path) or self.reconciler.force)
            and _is_cut_short(snapshot, before)
        ):
            raise Overtaken("It has shrunk and ends in mid-line, so it seems half-written.")
        return reading

    def _reading(self, path: str) -> Reading:
        if reason := self.places.refusal(path):
            raise UnreadableSource(reason)
        snapshot = look_at(self.places.location.root / path)
        self.budget.check(snapshot.status.st_size / _BYTES_PER_SECOND if snapshot.is_allowed else 0)
        snapshot.read()
        is_named = self.places.root_of(path) is not None
        return self.reading_of(snapshot, self.places.options_for(path), is_named)

    def reading_of(self, snapshot: Snapshot, options: Place, is_named: bool) -> Reading:
        return Reading(snapshot, options, is_named, self.formats, self.keys, self.budget)

    def _take_file(self, reading: Reading) -> None:
        path, snapshot = reading.path, reading.snapshot
        is_asked_for = self._request.named(path)
        is_new_source = is_asked_for or _folder_of(path) not in self._known_folders
        file = self.take(reading, is_first_import=is_new_source and not self._has_records(path))
        if file.may_have_lost_some and not reading.may_lack_records:
            self._shrunk.append(file)
        else:
            reading.stater.close()
        if held := file.authority.held_back:
            reading_is = "record is" if held == 1 else "records are"
            self.report.warnings.append(
                f"{path}: {held:,} {reading_is} newer in the ledger than in this checkout, and "
                "left so. If this checkout is right, `ledger sync --force` says so."
            )
        keep_moved_lines(
            self.mirror.store.folder, self.places.location.root, file.source_uid, file.lines
        )
        self.read_well[path] = Entry(
            snapshot.stamp,
            snapshot.digest,
            snapshot.status.st_size,
            reading.format.name,
            file.records,
            waiting=file.authority.is_waiting,
            borrows=file.borrows,
            whole_lines=snapshot.has_whole_lines,
        )
        self.cache.remember(path, self.read_well[path])
        self.cache.faults.pop(path, None)
        self.writer.commit_if_due()

    @contextmanager
    def _failures_of(self, path: str) -> Iterator[None]:
        """One bad file never stops the rest."""
        stamp = stamp_at(self.places.location.root / path)
        before = self.cache.entry(path) or Entry()
        try:
            yield
        except (Overtaken, OutOfTime, GitTimeout) as error:
            self.behind[path] = str(error)
            self.report.skipped.append(Skipped(path, str(error)))
            self.cache.remember(path, replace(before, stamp=0, digest=""))
        except (UnreadableSource, InvalidInput, OSError) as error:
            self.report.skipped.append(Skipped(path, str(error)))
            self.cache.remember(path, replace(before, stamp=stamp, digest="", skipped=str(error)))
            self.cache.faults.pop(path, None)
            if self._has_records(path) and not self.places.is_private(path):
                self.cache.faults[path] = str(error)

    def _count_as_before(self, path: str) -> None:
        entry = self.cache.entry(path) or Entry()
        if entry.skipped:
            self.report.skipped.append(Skipped(path, entry.skipped))
        else:
            self._note_place(path)
            self.report.unchanged += entry.records
            self.read_well[path] = entry

    def _mark_vanished(self) -> None:
        """Last, so that what has only moved to another file has been found there."""
        unsettled = set(self.neighbours.absent) - set(self.cache.absent)
        if self.behind or not (self._shrunk or unsettled):
            for file in self._shrunk:
                self.cache.remember(
                    file.reading.path,
                    replace(self.read_well[file.reading.path], stamp=0, digest=""),
                )
            return
        self._read_borrowers()
        for file in self._shrunk:
            self.reconciler.mark_vanished(file.source_uid, file.authority, file.is_stated)
            file.reading.stater.close()
            entry = replace(self.read_well[file.reading.path], waiting=file.authority.is_waiting)
            self.cache.remember(file.reading.path, entry)
        paths = {uid: registry.path_of(self.writer.reader, uid) for uid in sorted(unsettled)}
        self.checkout.focus_on([path for path in paths.values() if path])
        for uid, path in paths.items():
            if path and self._is_gone(path):
                if not self._is_wanted(path):
                    continue
                authority = self.reconciler.authority(path, None)
                self.reconciler.mark_vanished(uid, authority, lambda record: False)
                if authority.is_waiting:
                    continue
            if not (path and os.path.lexists(self.places.location.root / path)):
                self.cache.absent.append(uid)
        if vanished := self.reconciler.effects.vanished:
            self.report.warnings.append(
                f"{vanished:,} no longer in their files: marked missing_from_source, status kept."
            )

    def _read_borrowers(self) -> None:
        for path in self.neighbours.present.values():
            entry = self.cache.entry(path)
            if entry and entry.borrows and path not in self.neighbours.changed:
                with self._failures_of(path):
                    self.report.unchanged -= entry.records * (path in self.read_well)
                    self._take_file(self._reading(path))

    def _read_history(self) -> bool:
        if not (self.places.discovers and self.places.settings.git_history):
            return True
        from ledger.mirror.history import read_history

        try:
            with self.writing():
                read_history(self.reconciler, self.report)
        except (StoreUnavailable, OutOfTime, GitTimeout):
            if math.isinf(self.budget.deadline) and self._request.retry_skipped:
                raise
            return False  # No status depends on it, and the next sync tries again.
        return True

    def _remember(self, files: list[str], is_complete: bool) -> None:
        cache = self.cache
        for path in cache.files.keys() - set(files):
            if self._is_wanted(path):
                cache.forget(path)
        is_waiting = any(Entry(*row).waiting for row in cache.files.values())
        is_waiting |= bool(set(self.neighbours.absent) - set(cache.absent))
        if not self._request.only_named:
            cache.seen |= {
                "places": self.places.checksum,
                "settings": self.places.settings_checksum,
            }
        elif not cache.seen:
            cache.seen["settings"] = self.places.settings_checksum
        cache.seen["waiting"] = is_waiting
        if is_complete:
            cache.seen["git"] = git_state(self.places, is_waiting)
        cache.is_modified = True
        cache.save()

    def _note_place(self, path: str) -> None:
        for place in [each for each in self._request.new_places if lies_in(path, each)]:
            registry.note_place(self.writer.transaction, self.keys, place, mirrored=True)
            self._request.new_places.remove(place)

    def _is_wanted(self, path: str) -> bool:
        return not self._request.only_named or self._request.named(path)

    def _has_records(self, path: str) -> bool:
        return registry.has_records(self.writer.reader, self.keys.source_uid(path))

    def _is_gone(self, path: str) -> bool:
        return not os.path.lexists(self.places.location.root / path)

    def _lagging(self) -> Iterator[str]:
        by_cause: dict[str, list[str]] = {}
        for path, cause in self.behind.items():
            by_cause.setdefault(cause, []).append(path)
        for cause, paths in by_cause.items():
            more = len(paths) - _NAMED_AS_BEHIND
            names = ", ".join(paths[:_NAMED_AS_BEHIND]) + (
                f" and {more:,} more" if more > 0 else ""
            )
            yield f"the ledger is behind {names}: {cause}"


def _is_cut_short(snapshot: Snapshot, before: Entry) -> bool:
    is_fresh = time.time() - snapshot.status.st_mtime < _HALF_WRITTEN_SECONDS
    has_shrunk = snapshot.status.st_size < before.size - 2
    return is_fresh and has_shrunk and before.whole_lines and not snapshot.has_whole_lines


def _folder_of(path: str) -> str:
    return str(PurePosixPath(path).parent)
