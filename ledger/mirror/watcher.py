"""Syncs as soon as a file is saved. File events are only hints: a timer finds what they miss."""

import threading
import time
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from filelock import FileLock

from ledger.config import load_config
from ledger.errors import InvalidInput, StoreUnavailable
from ledger.git import GitTimeout
from ledger.mirror.scan.cache import Cache
from ledger.mirror.scan.survey import Workspace
from ledger.mirror.sync.sync_context import SyncContext
from ledger.mirror.sync.whole_pass import Request, Sync
from ledger.mirror.synced import Synced
from ledger.mirror.worktrees import counting, visit_all, visit_recent
from ledger.model.sources import ImportReport, Skipped

_POLL_SECONDS = 0.2
_TIMER_SECONDS = 0.5
_RESCAN_SECONDS = 15.0
_QUIET_MILLISECONDS = 25
_LONGEST_BATCH_MILLISECONDS = 150


class Watcher:
    def __init__(self, workspace: Workspace, stop: threading.Event) -> None:
        self._workspace = workspace
        self._stop = stop
        self._folders: set[Path] = set()
        self._rescanned_at = float("-inf")
        self._said: set[str | Skipped] = set()
        self._has_synced = False

    def syncs(self, *, poll: bool) -> Iterator[Synced[ImportReport]]:
        with _only_watcher(self._workspace.store.folder):
            # Now, and not at the first save, which would then wait for it.
            import ledger.store.transaction  # noqa: F401

            yield from self._news(self._sync())
            while not self._stop.is_set():
                if poll or not self._folders:
                    self._stop.wait(_POLL_SECONDS)
                    yield from self._news(self._sync())
                else:
                    poll = not (yield from self._follow_events())

    def _follow_events(self) -> Generator[Synced[ImportReport], None, bool]:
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
                    warning = f"Polling, for lack of events: {error}"
                    yield from self._news(Synced(ImportReport(warnings=[warning])))
                    return False
                yield from self._news(self._sync())
        return True

    def _sync(self) -> Synced[ImportReport]:
        synced = Synced(ImportReport())
        try:
            config = load_config(self._workspace.location.config_file)
            workspace = self._workspace._replace(config=config)
            places, cache, changes = workspace.survey()
            if time.monotonic() - self._rescanned_at > _RESCAN_SECONDS:
                changes = changes._replace(rescan=True)
                self._rescanned_at = time.monotonic()
            if changes:
                request = Request() if self._has_synced else _first_request(cache)
                context = SyncContext(workspace, places, cache)
                synced = context.result(Sync(context, request).run(changes))
                synced.report.warnings += [*places.problems, *cache.problems()]
            cache.save()
            files = len(cache.watched)
            visits = visit_all(workspace) if changes.rescan else visit_recent(workspace, files)
            counting(synced.report, visits)
        except (InvalidInput, StoreUnavailable, GitTimeout) as error:
            synced.report.warnings.append(f"{error} Still watching.")
            return synced
        if changes or not self._folders:
            folders = (workspace.location.root / folder for folder in cache.folders)
            self._folders = {folder for folder in folders if folder.is_dir()}
        return synced

    def _news(self, synced: Synced[ImportReport]) -> Iterator[Synced[ImportReport]]:
        """Says each thing once, however often it is found again."""
        report = synced.report
        report.warnings = [each for each in report.warnings if each not in self._said]
        report.skipped = [each for each in report.skipped if each not in self._said]
        self._said.update(report.warnings, report.skipped)
        has_work = synced.scans or synced.accepted
        if not self._has_synced or has_work or report.events or report.warnings or report.skipped:
            self._has_synced = True
            yield synced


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
