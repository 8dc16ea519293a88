"""The event store. Reads and appends need only the driver; making tables brings in SQLModel."""

import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from ledger.errors import StoreDamaged, StoreUnavailable
from ledger.model.events import Actor, Event
from ledger.store import folder as store_folder
from ledger.store import format
from ledger.store.backend import Backend, Connection, damaged
from ledger.store.checkout_view import CheckoutView
from ledger.store.head import Head, HeadFile, read_head, server_heads, write_head
from ledger.store.reader import Reader
from ledger.store.sqlite import SqliteBackend

if TYPE_CHECKING:
    from ledger.store.transaction import Numbers, Transaction
    from ledger.store.verification import Verification

LOCK_TIMEOUT = 30.0
_FOLLOW_SECONDS = 1.0


class Store:
    """Opens on first use, and again after losing its server. Safe to share between threads."""

    def __init__(self, folder: Path, url: str | None = None, *, create: bool = False) -> None:
        """With `create`, a missing local store is made on first use. A server's never is."""
        store_folder.refuse_links(folder)
        self.folder = folder
        self.is_team = bool(url)
        self.backend = _backend(folder, url)
        self.lock_timeout = LOCK_TIMEOUT
        self.after_commit: Callable[[int, int], None] | None = None
        """Given the head's position before and after, once the lock is released."""
        self.id_tag: Callable[[str], str] | None = None
        """Given the ledger's id: what keeps new ids apart from other machines', if anything."""
        self.problems: list[str] = []
        """Faults that did not stop a write."""
        self.view = CheckoutView()
        self._create_on_use = create and not url
        self._reader: Reader | None = None
        self._last_seen: Head | None = None
        self._head_file = HeadFile(folder, self.backend.head_file)
        self._numbers: tuple[Head | None, Numbers] = None, {}
        """The highest id numbers as of that head, which spare the next write a query."""
        self._opening = threading.RLock()

    def exists(self) -> bool:
        """True as well where it cannot be known, as with a server that is down."""
        try:
            return self._is_there()
        except StoreUnavailable:
            return True

    def create(self) -> None:
        """Does nothing where there is a store, even an unreadable one."""
        if not self._is_there():
            ledger_id = os.urandom(16).hex()
            self._create(ledger_id, lambda connection: _begin_log(connection, ledger_id))

    def restore(
        self, ledger_id: str, fill: Callable[[Connection], None], allow: Callable[[Reader], None]
    ) -> None:
        """Make this the ledger that `fill` writes into empty tables, whole or not at all.

        If there is a ledger here, `allow` sees it under the lock, and raises to keep it.
        If its database is gone, only a log that has the last event seen here takes its place.
        """

        def fill_whole(connection: Connection) -> None:
            fill(connection)
            if (recorded := self.recorded_head()) and Reader(connection).log.has_lost(recorded):
                lacking = f"its database is gone, and the copy lacks its event {recorded.position}"
                raise damaged(self.backend.name, lacking)

        if not self.backend.exists() and self._create(ledger_id, fill_whole):
            return
        self.ensure_open()  # A damaged store is never written over.
        with self.backend.writing(self.lock_timeout) as connection:
            allow(old := Reader(connection))
            format.start_again(self.backend, connection, ledger_id, old.log.head())
            fill(connection)
            # Before the commit: after a crash, the old head would name the wrong ledger.
            self._head_file.close()
            (self.folder / self.backend.head_file).unlink(missing_ok=True)
        self.close()
        self._record_head(self.reader.log.head())

    @property
    def reader(self) -> Reader:
        return self.ensure_open()

    def ensure_open(self) -> Reader:
        """Raises if the store is missing, damaged or of a later format."""
        with self._opening:
            if self._reader is None or not self.backend.is_current(self._reader.connection):
                self._reader = self._open()
            self._reader.view = self.view
            return self._reader

    def reachable_reader(self, degraded: list[str]) -> Reader | None:
        """None while a team's server is down, when the local index can still recall."""
        try:
            return self.reader
        except StoreUnavailable as error:
            if not self.is_team:
                raise
            notes = (str(error), "every status is unknown, so nothing is held")
            degraded += [note for note in notes if note not in degraded]
            return None

    def unchecked_reader(self) -> Reader:
        """For diagnosis: it opens a log that has lost events, which `reader` refuses."""
        with self._opening:
            if not self.backend.is_current():
                self.close()
            try:
                self._insist_on_database()
                if format.stored_version(self.backend.reading()) < format.FORMAT_VERSION:
                    format.migrate(self.backend, self.lock_timeout)
                return Reader(self.backend.reading())
            except BaseException:
                self.close()
                raise

    def recorded_head(self) -> Head | None:
        """How far this machine knows the log to have come."""
        try:
            return read_head(self.folder, self.backend.head_file)
        except OSError as error:
            raise StoreUnavailable(f"Cannot read {error.filename}: {error.strerror}.") from error

    @contextmanager
    def transaction(self, actor: Actor, timeout: float | None = None) -> Iterator["Transaction"]:
        """Durable once the block has ended. An exception leaves nothing behind."""
        self.ensure_open()  # Opening checks the format and the head.
        from ledger.store.transaction import Transaction

        def committed() -> None:
            if transaction.appended:
                self._record_head(transaction.head)
            self._numbers = transaction.head, transaction.lasting_numbers()

        patience = self.lock_timeout if timeout is None else timeout
        with self.backend.writing(patience, committed) as connection:
            # While this process was open, a later release or a restored backup may have come.
            start = format.checked_head(connection)
            # Taken, so that the numbers of a transaction that fails go with it.
            seen, numbers = self._numbers
            self._numbers = None, {}
            transaction = Transaction(connection, actor, start, numbers if seen == start else None)
            transaction.id_tag = self.id_tag
            if start != self._last_seen:
                self._head_file.close()
                self._insist_on(self.recorded_head(), transaction.reader)
            yield transaction
            transaction.settle()
            notices = [transaction.redaction_notice()] if transaction.redacted else []
        self.problems += notices
        if transaction.appended and self.after_commit:
            self.after_commit(transaction.start.position, transaction.head.position)

    def wait_for_commit(self, timeout: float) -> None:
        """Returns within `timeout`, and may return with nothing new."""
        self.backend.wait_for_commit(timeout)

    def follow(self, after: int) -> Iterator[Event]:
        """Every event past that position, for ever. Once begun, it waits out a server's restart."""
        self.ensure_open()
        while True:
            try:
                for event in self.reader.log.after(after):
                    yield event
                    after = event.position
            except StoreUnavailable as error:
                self._note(f"following was interrupted: {error.cause}")
                time.sleep(_FOLLOW_SECONDS)
            else:
                self.wait_for_commit(_FOLLOW_SECONDS)

    def verify(self) -> "Verification":
        from ledger.store.verification import verify_store

        return verify_store(self)

    def replay(self) -> int:
        """Make the projections again. Refuses a broken chain, whose damage it would spread."""
        self.ensure_open()
        from ledger.store.projections import replay
        from ledger.store.verification import chain_problems

        with self.backend.writing(self.lock_timeout) as connection:
            format.stored_version(connection)
            if problem := next(chain_problems(Reader(connection)), None):
                raise StoreDamaged(f"The log is damaged: {problem}.", "Run `ledger verify`.")
            return replay(connection, self.backend.dialect)

    def close(self) -> None:
        with self._opening:
            self._reader = self._last_seen = None
            self._head_file.close()
            self.backend.close()

    def _is_there(self) -> bool:
        return store_folder.has(self.folder, self.backend.head_file) or self.backend.exists()

    def _create(self, ledger_id: str, fill: Callable[[Connection], None]) -> bool:
        def build(connection: Connection) -> None:
            format.create_schema(self.backend, connection, ledger_id)
            fill(connection)

        try:
            store_folder.prepare(self.folder)
            if not self.backend.create(build):
                return False
        except OSError as error:
            raise StoreUnavailable(f"Cannot create {self.folder}: {error.strerror}.") from error
        self._record_head(self.reader.log.head())
        return True

    def _insist_on_database(self) -> None:
        was_here = store_folder.has(self.folder, self.backend.head_file)
        if self.backend.exists():
            return
        if was_here:
            raise damaged(self.backend.name, "its database is gone")
        if not self._create_on_use or server_heads(self.folder):
            raise store_folder.not_initialised(self.folder, self.backend)
        self.create()

    def _open(self) -> Reader:
        # The file first: the database can only be further on than it was when that was written.
        recorded = self.recorded_head()
        reader = self.unchecked_reader()
        try:
            self._insist_on(recorded, reader)
        except StoreDamaged:
            self.close()
            raise
        if not (self.is_team and recorded):
            self._note(*store_folder.unused_ledger(self.folder, self.backend))
        if self.is_team and (head := reader.log.head()) != recorded:
            with suppress(OSError):  # A sandbox can read a team's ledger and write nothing.
                write_head(store_folder.prepare(self.folder), head, self.backend.head_file)
        return reader

    def _insist_on(self, recorded: Head | None, reader: Reader) -> None:
        if recorded and reader.log.has_lost(recorded):
            is_same = recorded.ledger_id == reader.log.ledger_id
            swap = "" if is_same else ", and holds another ledger than the one last seen here"
            raise damaged(self.backend.name, f"it has lost event {recorded.position}{swap}")

    def _record_head(self, head: Head) -> None:
        self._last_seen = head
        try:
            self._head_file.write(head)
        except OSError as error:
            self._note(f"the write is safe, but its head was not noted: {error}")

    def _note(self, *problems: str) -> None:
        self.problems.extend(each for each in problems if each not in self.problems)


def _backend(folder: Path, url: str | None) -> Backend:
    if not url:
        return SqliteBackend(folder)
    from ledger.store.postgres import PostgresBackend

    return PostgresBackend(url)


def _begin_log(connection: Connection, ledger_id: str) -> None:
    from ledger.model.catalogue import Verb
    from ledger.store.transaction import Transaction

    transaction = Transaction(connection, Actor())
    transaction.note("ledger", Verb.CREATED.of("ledger"), {"ledger_id": ledger_id})
    transaction.settle()
