"""The event store. Reading imports only the driver; writing brings in SQLModel."""

import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from ledger.errors import NotInitialised, StoreDamaged, StoreError, StoreUnavailable
from ledger.files import private_folder
from ledger.model.events import Actor
from ledger.store import format
from ledger.store.backend import Backend, Connection
from ledger.store.head import HEAD_FILE, Head, read_head, write_head
from ledger.store.reader import Reader
from ledger.store.sqlite import SqliteBackend

if TYPE_CHECKING:
    from ledger.store.transaction import Transaction

LOCK_TIMEOUT = 30.0
_POLL_SECONDS = 0.1


class Store:
    """Opens on first use. Safe to share between threads."""

    def __init__(self, folder: Path, url: str | None = None, *, create: bool = False) -> None:
        self.folder = folder
        self.backend: Backend = SqliteBackend(folder)
        self.lock_timeout = LOCK_TIMEOUT
        self.after_commit: Callable[[int, int], None] | None = None
        """Given the head's position before and after, once the lock is released."""
        self.problems: list[str] = []
        """Faults that did not stop a write."""
        self._create_on_use = create
        self._reader: Reader | None = None
        self._opening = threading.RLock()

    def exists(self) -> bool:
        return self.backend.exists() or (self.folder / HEAD_FILE).exists()

    def create(self) -> None:
        """Does nothing where there is a store, even an unreadable one."""
        if self.exists():
            return
        try:
            # Outside git's own folder, this keeps an open finding out of a commit.
            (private_folder(self.folder) / ".gitignore").write_text("*\n", encoding="ascii")
            self.backend.create(self._begin_log)
            write_head(self.folder, Reader(self.backend.reading()).log.head())
        except OSError as error:
            raise StoreUnavailable(f"Cannot create {self.folder}: {error.strerror}.") from error

    @property
    def reader(self) -> Reader:
        if self._reader is None:
            with self._opening:
                if self._reader is None:
                    self._reader = self._open()
        return self._reader

    def reachable_reader(self, degraded: list[str]) -> Reader | None:
        """None while a team's server is down, when the local index can still recall."""
        try:
            return self.reader
        except StoreUnavailable as error:
            if self.backend.dialect == "sqlite":
                raise
            degraded += [str(error), "every status is unknown, so nothing is held"]
            return None

    def unchecked_reader(self) -> Reader:
        """For diagnosis: it opens a log that has lost events, which `reader` refuses."""
        if self._create_on_use:
            self.create()
        if not self.exists():
            raise NotInitialised(
                f"There is no ledger in {self.folder}.", "Run `ledger init` in the project."
            )
        if not self.backend.exists():
            raise StoreDamaged(
                f"The store in {self.folder} is damaged: its database is gone.",
                "Run `ledger doctor`.",
            )
        try:
            if format.stored_version(self.backend.reading()) < format.FORMAT_VERSION:
                format.migrate(self.backend, self.lock_timeout)
        except StoreError:
            self.close()
            raise
        return Reader(self.backend.reading())

    @contextmanager
    def transaction(self, actor: Actor, timeout: float | None = None) -> Iterator["Transaction"]:
        """Durable once the block has ended. An exception leaves nothing behind."""
        self.reader  # noqa: B018 - opening checks the format and the head
        from ledger.store.transaction import Transaction

        with self.backend.writing(self.lock_timeout if timeout is None else timeout) as connection:
            transaction = Transaction(connection, actor)
            yield transaction
            transaction.settle()
        if transaction.appended:
            self._record_head(transaction.head)
            if self.after_commit:
                self.after_commit(transaction.start.position, transaction.head.position)

    def wait_for_commit(self, timeout: float) -> None:
        """Returns within `timeout`, and may return with nothing new."""
        time.sleep(min(timeout, _POLL_SECONDS))

    def replay(self) -> int:
        """Make the projections again. Refuses a broken chain, whose damage it would spread."""
        self.reader  # noqa: B018
        from ledger.store.projections import replay
        from ledger.store.verify import chain_problems

        with self.backend.writing(self.lock_timeout) as connection:
            if problem := next(chain_problems(Reader(connection)), None):
                raise StoreDamaged(f"The log is damaged: {problem}.", "Run `ledger verify`.")
            return replay(connection, self.backend.dialect)

    def close(self) -> None:
        with self._opening:
            self._reader = None
            self.backend.close()

    def _open(self) -> Reader:
        # The file first: the database can only be further on than it was when that was written.
        recorded = read_head(self.folder)
        reader = self.unchecked_reader()
        if recorded and not reader.log.holds(recorded):
            self.close()
            raise StoreDamaged(
                f"The store in {self.folder} is damaged: it has lost event {recorded.position}.",
                "It has been left as it is. Run `ledger doctor`.",
            )
        return reader

    def _begin_log(self, connection: Connection) -> None:
        from ledger.store.transaction import Transaction

        ledger_id = os.urandom(16).hex()
        format.create_schema(self.backend, connection, ledger_id)
        transaction = Transaction(connection, Actor())
        transaction.note("ledger", "ledger.created", {"ledger_id": ledger_id})
        transaction.settle()

    def _record_head(self, head: Head) -> None:
        try:
            write_head(self.folder, head)
        except OSError as error:
            self.problems.append(f"the write is safe, but {HEAD_FILE} was not updated: {error}")
