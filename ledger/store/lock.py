"""One writer at a time, among threads and processes."""

import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from ledger.errors import StoreUnavailable
from ledger.files import open_private
from ledger.store.backend import bounded, locked

Release = Callable[[], None]

_POLL_SECONDS = 0.001

if sys.platform == "win32":

    def _try_lock(path: Path) -> Release | None:
        from filelock import FileLock

        lock = FileLock(path, thread_local=False)
        try:
            lock.acquire(blocking=False)
        except TimeoutError:
            return None
        return lock.release

else:
    import fcntl

    def _try_lock(path: Path) -> Release | None:
        """Not through filelock, whose book-keeping costs a third as much as the whole write."""
        descriptor = open_private(path, os.O_WRONLY | os.O_NOFOLLOW)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:
            os.close(descriptor)
            if isinstance(error, BlockingIOError):
                return None
            raise

        def release() -> None:
            # Closing is not enough if the process has forked in the meantime.
            fcntl.flock(descriptor, fcntl.LOCK_UN)
            os.close(descriptor)

        return release


class WriteLock:
    """SQLite's own lock starves waiters, and does not keep a checkpoint from racing a commit."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._next_in_line = path.with_name(f"next-{path.name}")
        self._among_threads = threading.Lock()

    @contextmanager
    def held(self, timeout: float) -> Iterator[None]:
        deadline = time.monotonic() + timeout
        if not self._among_threads.acquire(timeout=bounded(timeout)):
            raise locked(self._path.parent, timeout)
        try:
            # Otherwise a busy writer takes the lock again before any waiter has looked.
            leave_line = self._acquire(self._next_in_line, deadline, timeout)
            try:
                release = self._acquire(self._path, deadline, timeout)
            finally:
                leave_line()
            try:
                yield
            finally:
                release()
        finally:
            self._among_threads.release()

    def _acquire(self, path: Path, deadline: float, timeout: float) -> Release:
        try:
            while (release := _try_lock(path)) is None:
                if time.monotonic() >= deadline:
                    raise locked(path.parent, timeout)
                time.sleep(_POLL_SECONDS)
        except OSError as error:
            raise StoreUnavailable(f"Cannot write to {path.parent}: {error.strerror}.") from error
        return release
