"""The PostgreSQL backend. The driver is loaded on the first connection."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from typing import TYPE_CHECKING

from ledger.errors import StoreError, StoreUnavailable
from ledger.store.backend import Connection, bounded, locked, missing_guards
from ledger.store.head import SERVER_HEAD_PREFIX
from ledger.store.postgres import guards
from ledger.store.postgres.address import parse_address

if TYPE_CHECKING:
    from ledger.store.postgres.connection import PostgresConnection

_CREATE_SECONDS = 30.0
_POLL_SECONDS = 0.1
_POOLED_POLL_SECONDS = 0.5
_LONGEST_PAUSE = 15.0
_PAUSE_FACTOR = 10
_LOCK_CLASS = 0x4C444752
_THIS_LEDGER = "'events'::regclass::oid::int"
# A sequence hands out numbers in one order and they commit in another, so a follower would skip
# some. Positions are taken under this lock instead, and each statement after it must see the last
# commit. A writer that falls asleep loses the lock after a minute.
_BEGIN = "BEGIN ISOLATION LEVEL READ COMMITTED"
_LOCK = (
    "SET LOCAL lock_timeout = {milliseconds}; "
    "SET LOCAL idle_in_transaction_session_timeout = '60s'; "
    f"SELECT pg_advisory_xact_lock({_LOCK_CLASS}, {{key}})"
)
# Another application may have a table of one of these names, but hardly all of them.
_EXISTS = (
    "SELECT to_regclass('bodies') IS NOT NULL AND to_regclass('meta') IS NOT NULL OR EXISTS ("
    "SELECT 1 FROM pg_trigger WHERE tgrelid IN (to_regclass('events'), to_regclass('bodies')) "
    "AND tgname IN ('events_no_change', 'bodies_no_change'))"
)
_OLDER_READERS = (
    "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() "
    "AND pid <> pg_backend_pid() AND age(backend_xmin) > age(?::text::xid8::xid)"
)


class PostgresBackend:
    dialect = "postgresql"

    def __init__(self, url: str) -> None:
        self._address = parse_address(url)
        self.name = self._address.name
        self.head_file = SERVER_HEAD_PREFIX + self._address.key
        self._reader: PostgresConnection | None = None
        self._writer: PostgresConnection | None = None
        self._listeners: dict[int, PostgresConnection] = {}
        self._among_threads = threading.Lock()
        self._refusal = ""
        self._next_try = 0.0

    def exists(self) -> bool:
        return bool(self.reading().execute(_EXISTS)[0][0])

    def guards(self) -> list[str]:
        return guards.statements()

    def create(self, fill: Callable[[Connection], None]) -> bool:
        with self._locked(_CREATE_SECONDS, key="0") as connection:
            if connection.execute(_EXISTS)[0][0]:
                return False
            encoding = connection.execute("SHOW server_encoding")[0][0]
            if encoding not in ("UTF8", "SQL_ASCII"):
                raise StoreError(
                    f"{self.name} has the encoding {encoding}, which cannot hold all text.",
                    "Use a database with the encoding UTF8.",
                )
            fill(connection)
        return True

    def clear(self, connection: Connection, tables: Sequence[str]) -> None:
        for table in tables:
            connection.execute(
                f"ALTER TABLE {table} DISABLE TRIGGER USER; DELETE FROM {table}; "
                f"ALTER TABLE {table} ENABLE TRIGGER USER"
            )

    def reading(self) -> "PostgresConnection":
        if self._reader is None or not self._reader.is_alive():
            self._reader = self._connect(instead_of=self._reader)
        return self._reader

    def is_current(self, held: Connection | None = None) -> bool:
        reader, started = self._reader, time.monotonic()
        if reader is None or reader.is_alive():
            return reader is not None and held in (None, reader)
        if time.monotonic() - started > 1:
            self._pause(f"Cannot reach {self.name}: it did not answer in time.", started)
        return False

    @contextmanager
    def writing(
        self, timeout: float, committed: Callable[[], None] | None = None
    ) -> Iterator[Connection]:
        with self._locked(timeout, _THIS_LEDGER) as connection:
            yield connection
        if committed:
            committed()

    def wait_for_commit(self, timeout: float) -> None:
        # One for each thread, or a follower would take another's notification.
        thread = threading.get_ident()
        try:
            if listener := self._listeners.get(thread):
                listener.wait_for_notification(timeout)
            elif self.reading().is_pooled:
                time.sleep(min(timeout, _POOLED_POLL_SECONDS))
            else:
                # No waiting yet: a commit may have come before the listening began.
                self._listeners[thread] = listener = self._connect()
                listener.execute(f"LISTEN {guards.CHANNEL}")
        except StoreUnavailable:
            if listener := self._listeners.pop(thread, None):
                listener.close()
            time.sleep(min(timeout, _POLL_SECONDS))  # The caller's next read reports it.

    def purge(self, timeout: float) -> None:
        from ledger.store import tables

        names = ["bodies", *(tables.table_of(row).name for row in tables.PROJECTIONS)]
        with closing(self._connect()) as connection:
            self._outwait_readers(connection, timeout)
            patience = f"lock_timeout = {_milliseconds(timeout)}"
            if not connection.is_pooled:
                connection.execute(f"SET {patience}")
            for name in names:
                file = f"SELECT pg_relation_filenode('{name}')"
                before = connection.execute(file)
                if connection.is_pooled:
                    # VACUUM runs in no transaction, so it can be given no time-out there.
                    connection.execute(f"SET LOCAL {patience}; LOCK TABLE {name}")
                connection.execute_alone(f"VACUUM (FULL, ANALYZE) {name}")
                # For any other role it only warns.
                if connection.execute(file) == before:
                    raise StoreUnavailable(
                        f"Only the role that owns the tables of {self.name} can rewrite them."
                    )

    def faults(self) -> list[str]:
        enabled = self.reading().execute(
            "SELECT tgname FROM pg_trigger WHERE tgenabled IN ('O', 'A') "
            "AND tgrelid IN (to_regclass('events'), to_regclass('bodies'))"
        )
        return missing_guards(guards.TRIGGERS, enabled)

    def close(self) -> None:
        connections = [self._writer, self._reader, *self._listeners.values()]
        self._writer, self._reader, self._listeners = None, None, {}
        for connection in filter(None, connections):
            connection.close()

    @contextmanager
    def _locked(self, timeout: float, key: str) -> Iterator[Connection]:
        deadline = time.monotonic() + timeout
        if not self._among_threads.acquire(timeout=bounded(timeout)):
            raise locked(self.name, timeout)
        with ExitStack() as stack:
            stack.callback(self._among_threads.release)
            if self._writer is None or not self._writer.is_alive():
                self._writer = self._connect(instead_of=self._writer)
            writer, left = self._writer, _milliseconds(deadline - time.monotonic())
            stack.enter_context(
                writer.transaction(_BEGIN, _LOCK.format(milliseconds=left, key=key))
            )
            yield writer

    def _connect(self, instead_of: "PostgresConnection | None" = None) -> "PostgresConnection":
        if instead_of:
            instead_of.close()
        if time.monotonic() < self._next_try:
            raise StoreUnavailable(self._refusal)
        try:
            from ledger.store.postgres.connection import PostgresConnection
        except ImportError as error:
            raise StoreUnavailable(
                "LEDGER_URL is set, but the PostgreSQL driver cannot be loaded: "
                "install recall-ledger[postgres]."
            ) from error
        started = time.monotonic()
        try:
            return PostgresConnection(self._address)
        except StoreUnavailable as error:
            self._pause(error.cause, started)
            raise

    def _pause(self, refusal: str, started: float) -> None:
        """The longer a failure took, the longer it stands, so that one hook waits only once."""
        now = time.monotonic()
        self._refusal = refusal
        self._next_try = now + min((now - started) * _PAUSE_FACTOR, _LONGEST_PAUSE)

    def _outwait_readers(self, connection: Connection, timeout: float) -> None:
        """Even VACUUM FULL keeps a deleted row that an open transaction can still see."""
        deadline = time.monotonic() + timeout
        now = connection.execute("SELECT pg_snapshot_xmax(pg_current_snapshot())::text")[0]
        while connection.execute(_OLDER_READERS, now):
            if time.monotonic() > deadline:
                raise StoreUnavailable(
                    f"Another session is still reading the old rows in {self.name}.",
                    "Try again when it has finished.",
                )
            time.sleep(_POLL_SECONDS)


def _milliseconds(seconds: float) -> int:
    """At least one: to the server, zero means for ever."""
    return max(1, int(bounded(seconds) * 1000))
