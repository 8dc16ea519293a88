"""Syncs as soon as a file is saved. File events are only hints: a timer finds what they miss."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from filelock import FileLock

from ledger.config import load_config
from ledger.errors import InvalidInput, StoreUnavailable
from ledger.git import GitTimeout
from ledger.mirror import Mirror
from ledger.mirror.cache import Cache
from ledger.mirror.changes import Changes
from ledger.mirror.session import Session
from ledger.mirror.syncing import Request, Sync
from ledger.mirror.worktrees import counting, visit_all, visit_recent
from ledger.model.sources import ImportReport, Skipped

_POLL_SECONDS = 0.2
_TIMER_SECONDS = 0.5
_RESCAN_SECONDS = 15.0
_QUIET_MILLISECONDS = 25
_LONGEST_BATCH_MILLISECONDS = 150


class Watcher:
    def __init__(
        self, mirror: Mirror, on_sync: Callable[[ImportReport], None], stop: threading.Event
    ) -> None:
        self._mirror = mirror
        self._on_sync = on_sync
        self._stop = stop
        self._folders: set[Path] = set()
        self._rescanned_at = float("-inf")
        self._said: set[str | Skipped] = set()
        self._has_synced = False
        self.total = ImportReport()

    def run(self, *, poll: bool) -> ImportReport:
        with _only_watcher(self._mirror.store.folder):
            # Now, and not at the first save, which would then wait for it.
            import ledger.store.transaction  # noqa: F401

            self._sync()
            while not self._stop.is_set():
                if poll or not self._folders:
                    self._stop.wait(_POLL_SECONDS)
                    self._sync()
                else:
                    poll = not self._follow_events()
        return self.total

    def _follow_events(self) -> bool:
        """Until there are other folders to watch. False if the system gives no events."""
        from watchfiles import watch

        folders = self._folders
        # Not recursive, so that a large tree costs no more than its source folders.
        events = watch(
            *folders,
            watch_filter=None,
            debounce=_LONGEST_BATCH_MILLISECONDS,
            step=_QUIET_MILLISECONDS,
            stop_event=self._stop,
            rust_timeout=int(_TIMER_SECONDS * 1000),
            yield_on_timeout=True,
            recursive=False,
            ignore_permission_denied=True,
        )
        with closing(events):
            while self._folders == folders:
                try:
                    if next(events, None) is None:
                        break
                except FileNotFoundError:
                    self._stop.wait(_POLL_SECONDS)
                    self._folders = set()
                except (OSError, RuntimeError) as error:
                    self._report(ImportReport(warnings=[f"Polling, for lack of events: {error}"]))
                    return False
                self._sync()
        return True

    def _sync(self) -> None:
        mirror = self._mirror
        try:
            mirror.config = load_config(mirror.location.config_file)
            places, cache, changes = mirror.survey()
            if time.monotonic() - self._rescanned_at > _RESCAN_SECONDS:
                changes = Changes(changes.files, rescan=True)
                self._rescanned_at = time.monotonic()
            if changes:
                request = Request() if self._has_synced else _first_request(cache)
                report = Sync(Session(mirror, places, cache), request).run(changes)
                report.warnings += [*places.problems, *cache.problems()]
                self._report(report)
            cache.save()
            visits = visit_all(mirror) if changes.rescan else visit_recent(mirror, len(cache.files))
            if visits:
                self._report(counting(ImportReport(), visits))
        except (InvalidInput, StoreUnavailable, GitTimeout) as error:
            self._report(ImportReport(warnings=[f"{error} Still watching."]))
            return
        if changes or not self._folders:
            folders = (mirror.location.root / folder for folder in cache.folders)
            self._folders = {folder for folder in folders if folder.is_dir()}

    def _report(self, report: ImportReport) -> None:
        """Says each thing once, however often it is found again."""
        report.warnings = [each for each in report.warnings if each not in self._said]
        report.skipped = [each for each in report.skipped if each not in self._said]
        self._said.update(report.warnings, report.skipped)
        if self._has_synced and not (report.events or report.warnings or report.skipped):
            return
        self._has_synced = True
        total = self.total
        total.events += report.events
        total.added += report.added
        total.changed += report.changed
        total.unchanged = report.unchanged or total.unchanged
        total.skipped += report.skipped
        total.warnings += report.warnings
        self._on_sync(report)


def _first_request(cache: Cache) -> Request:
    """Reads one file of each format, so that no save has to wait for a parser to load."""
    by_size = sorted(cache.entries(), key=lambda each: each[1].size)
    largest = {entry.format: path for path, entry in by_size}
    return Request(set(largest.values()).__contains__, thorough=True)


@contextmanager
def _only_watcher(store: Path) -> Iterator[None]:
    """The system lets go of the lock when its holder dies, however that happens."""
    lock = FileLock(store / "watch.lock", mode=0o600)
    try:
        lock.acquire(timeout=0)
    except TimeoutError:
        raise InvalidInput(
            f"Another `ledger watch` is already running for {store}.", "One is enough."
        ) from None
    except OSError as error:
        raise StoreUnavailable(f"Cannot write to {store}: {error.strerror}.") from error
    try:
        yield
    finally:
        lock.release()
