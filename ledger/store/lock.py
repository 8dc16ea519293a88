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
# For this long after its turn has come, a writer may write again without joining the line.
_TURN_SECONDS = 0.01

if sys.platform == "win32":

    def _try_lock(path: str) -> Release | None:
        from filelock import FileLock

        lock = FileLock(path, thread_local=False)
        try:
            lock.acquire(blocking=False)
        except TimeoutError:
            return None
        return lock.release

else:
    import fcntl

    def _try_lock(path: str) -> Release | None:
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
        self._path = str(path)
        self._folder = path.parent
        self._next_in_line = str(path.with_name(f"next-{path.name}"))
        self._among_threads = threading.Lock()
        self._turn_ends = 0.0
        self._release: Release | None = None

    @contextmanager
    def held(self, timeout: float) -> Iterator[None]:
        self.acquire(timeout)
        try:
            yield
        finally:
            self.release()

    def acquire(self, timeout: float) -> None:
        deadline = time.monotonic() + timeout
        if not self._among_threads.acquire(timeout=bounded(timeout)):
            raise locked(self._folder, timeout)
        try:
            is_its_turn = time.monotonic() < self._turn_ends
            self._release = (is_its_turn and _try_lock(self._path)) or self._wait(deadline, timeout)
        except BaseException as error:
            self._among_threads.release()
            if isinstance(error, OSError):
                cause = f"Cannot write to {self._folder}: {error.strerror}."
                raise StoreUnavailable(cause) from error
            raise

    def release(self) -> None:
        try:
            if self._release:
                self._release()
        finally:
            self._release = None
            self._among_threads.release()

    def _wait(self, deadline: float, timeout: float) -> Release:
        """In line, or a busy writer would take the lock again before any waiter has looked."""
        leave_line = self._poll(self._next_in_line, deadline, timeout)
        try:
            release = self._poll(self._path, deadline, timeout)
        finally:
            leave_line()
        self._turn_ends = time.monotonic() + _TURN_SECONDS
        return release

    def _poll(self, path: str, deadline: float, timeout: float) -> Release:
        while (release := _try_lock(path)) is None:
            if time.monotonic() >= deadline:
                raise locked(self._folder, timeout)
            time.sleep(_POLL_SECONDS)
        return release
