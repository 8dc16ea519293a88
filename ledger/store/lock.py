"""One writer at a time, among threads and processes."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from ledger.errors import StoreUnavailable

if TYPE_CHECKING:
    from filelock import BaseFileLock

_POLL_SECONDS = 0.002


class WriteLock:
    """SQLite's own lock starves waiters, and does not keep a checkpoint from racing a commit."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._among_threads = threading.Lock()

    @cached_property
    def _among_processes(self) -> "BaseFileLock":
        from filelock import FileLock

        return FileLock(self._path, mode=0o600, thread_local=False)

    @contextmanager
    def held(self, timeout: float) -> Iterator[None]:
        if not self._among_threads.acquire(timeout=timeout):
            raise self._busy(timeout)
        try:
            self._acquire_file(timeout)
            try:
                yield
            finally:
                self._among_processes.release()
        finally:
            self._among_threads.release()

    def _acquire_file(self, timeout: float) -> None:
        try:
            self._among_processes.acquire(timeout, poll_interval=_POLL_SECONDS)
        except TimeoutError:
            raise self._busy(timeout) from None
        except OSError as error:
            raise StoreUnavailable(
                f"Cannot write to {self._path.parent}: {error.strerror}."
            ) from error

    def _busy(self, timeout: float) -> StoreUnavailable:
        return StoreUnavailable(
            f"Another writer kept {self._path.parent} locked for over {timeout:g} s.", "Try again."
        )
