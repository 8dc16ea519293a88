"""The SQLite backend."""

import os
import sqlite3
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ledger.errors import StoreDamaged, StoreError, StoreUnavailable
from ledger.files import open_private, sync_folder
from ledger.location import DATABASE_FILE
from ledger.store.backend import Connection
from ledger.store.lock import WriteLock

_BUSY_SECONDS = 2.0
_CREATE_SECONDS = 30.0
_OUT_OF_REACH = {
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_LOCKED,
    sqlite3.SQLITE_READONLY,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_PERM,
    sqlite3.SQLITE_PROTOCOL,
}
# FULL, because NORMAL can lose commits in a power cut. No mmap, because with it a checkpoint
# that races a commit corrupts the file on SQLite before 3.51.3.
_WRITER_SETTINGS = (
    "synchronous=FULL",
    "fullfsync=ON",
    "mmap_size=0",
    "secure_delete=ON",
    "cache_size=-32000",
)


def _refusing(name: str, action: str, condition: str = "1") -> str:
    return (
        f"CREATE TRIGGER {name} BEFORE {action} WHEN {condition}\n"
        "BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END"
    )


# The insert guards also stop INSERT OR REPLACE, which fires no delete trigger.
_GUARDS = [
    _refusing("events_no_update", "UPDATE ON events"),
    _refusing("events_no_delete", "DELETE ON events"),
    _refusing(
        "events_at_the_end",
        "INSERT ON events",
        "NEW.position IS NOT (SELECT coalesce(max(position), 0) + 1 FROM events)\n"
        "  OR EXISTS (SELECT 1 FROM events WHERE id = NEW.id)\n"
        "  OR EXISTS (SELECT 1 FROM events WHERE record = NEW.record AND version = NEW.version)",
    ),
    _refusing("bodies_no_update", "UPDATE ON bodies"),
    _refusing(
        "bodies_no_replace",
        "INSERT ON bodies",
        "EXISTS (SELECT 1 FROM bodies WHERE position = NEW.position)",
    ),
    _refusing(
        "bodies_only_erased",
        "DELETE ON bodies",
        "NOT EXISTS (SELECT 1 FROM events own JOIN events later ON later.record = own.record\n"
        "  WHERE own.position = OLD.position AND later.position > own.position\n"
        "  AND later.type LIKE '%.erased')",
    ),
]


class SqliteConnection:
    def __init__(self, path: Path, mode: str) -> None:
        self._path = path
        self._turn = threading.RLock()
        try:
            self._driver = sqlite3.connect(
                f"{path.as_uri()}?mode={mode}",
                uri=True,
                timeout=_BUSY_SECONDS,
                isolation_level=None,
                check_same_thread=False,
            )
        except sqlite3.Error as error:
            raise self._explained(error) from error

    def execute(self, sql: str, parameters: Sequence[Any] = ()) -> list[tuple[Any, ...]]:
        with self._turn:
            try:
                return self._driver.execute(sql, parameters).fetchall()
            except sqlite3.Error as error:
                raise self._explained(error) from error

    def execute_many(self, sql: str, rows: Iterable[Sequence[Any]]) -> None:
        with self._turn:
            try:
                self._driver.executemany(sql, rows)
            except sqlite3.Error as error:
                raise self._explained(error) from error

    @contextmanager
    def transaction(self, begin: str = "BEGIN IMMEDIATE") -> Iterator[None]:
        with self._turn:
            if self._driver.in_transaction:
                yield
                return
            try:
                self.execute(begin)
                yield
                self.execute("COMMIT")
            finally:
                self._driver.rollback()

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        with self.transaction("BEGIN"):
            yield

    def close(self) -> None:
        with self._turn:
            self._driver.close()

    def _explained(self, error: sqlite3.Error) -> StoreError:
        if getattr(error, "sqlite_errorcode", 0) & 0xFF in _OUT_OF_REACH:
            return StoreUnavailable(f"Cannot use {self._path}: {error}.")
        return StoreDamaged(
            f"The store {self._path} is damaged: {error}.",
            "It has been left as it is. Run `ledger doctor`.",
        )


class SqliteBackend:
    dialect = "sqlite"

    def __init__(self, folder: Path) -> None:
        self.path = folder / DATABASE_FILE
        self._lock = WriteLock(folder / "write.lock")
        self._reader: SqliteConnection | None = None
        self._writer: SqliteConnection | None = None
        self._inode = 0

    def exists(self) -> bool:
        return self.path.exists()

    def guards(self) -> list[str]:
        return _GUARDS

    def create(self, fill: Callable[[Connection], None]) -> None:
        with self._lock.held(_CREATE_SECONDS):
            if self.exists():
                return
            # Built aside, so that a crash cannot leave an empty file that looks like a lost store.
            partial = self.path.with_name(f"new-{os.urandom(4).hex()}.db")
            os.close(open_private(partial, os.O_WRONLY | os.O_EXCL))
            connection = SqliteConnection(partial, "rw")
            try:
                with connection.transaction():
                    fill(connection)
                connection.execute("PRAGMA journal_mode=WAL")
                connection.close()
                partial.replace(self.path)
            finally:
                connection.close()
                partial.unlink(missing_ok=True)
            sync_folder(self.path.parent)

    def reading(self) -> SqliteConnection:
        if self._reader is None:
            self._reader = SqliteConnection(self.path, "ro")
        return self._reader

    @contextmanager
    def writing(self, timeout: float) -> Iterator[Connection]:
        with self._lock.held(timeout):
            writer = self._open_writer()
            with writer.transaction():
                yield writer

    def close(self) -> None:
        # The writer goes first. While a reader is open it leaves the -wal and -shm files behind,
        # and without those the database cannot be read from a sandbox.
        try:
            if self._writer is not None:
                self._checkpoint(self._writer)
        finally:
            for connection in (self._writer, self._reader):
                if connection is not None:
                    connection.close()
            self._writer = self._reader = None

    def _open_writer(self) -> SqliteConnection:
        inode = self.path.stat().st_ino if self.exists() else None
        if self._writer is None:
            writer = SqliteConnection(self.path, "rw")
            try:
                for setting in _WRITER_SETTINGS:
                    writer.execute(f"PRAGMA {setting}")
            except StoreError:
                writer.close()
                raise
            self._writer, self._inode = writer, inode or 0
        elif inode != self._inode:
            # Writes to an unlinked file succeed, and vanish.
            raise StoreUnavailable(f"{self.path} was replaced while open.", "Open it again.")
        return self._writer

    def _checkpoint(self, writer: SqliteConnection) -> None:
        """Short processes would otherwise grow the WAL for ever, and each would have to read it."""
        try:
            with self._lock.held(0):
                writer.execute("PRAGMA busy_timeout=0")
                writer.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        except StoreUnavailable:
            return  # Everything is committed, and whoever is writing now will do this.
