"""One connection to a SQLite file, with the driver's errors turned into the ledger's."""

import sqlite3
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

from ledger.errors import InvalidInput, LedgerError, StoreError, StoreUnavailable
from ledger.store.backend import damaged, turn_to_close

_BUSY_SECONDS = 2.0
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
# The driver cannot decode the message about a schema that is itself garbled.
_FAILURES = (sqlite3.Error, UnicodeError)


class SqliteConnection:
    def __init__(self, path: Path | None, mode: str) -> None:
        """Without a path it is a scratch database, which goes when it is closed."""
        self._name = str(path or "a temporary database")
        self._turn = threading.RLock()
        self._closed = False
        try:
            self._driver = sqlite3.connect(
                f"{path.as_uri() if path else 'file:'}?mode={mode}",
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
            except _FAILURES as error:
                raise self._explained(error) from error

    def execute_many(self, sql: str, rows: Iterable[Sequence[Any]]) -> None:
        with self._turn:
            try:
                self._driver.executemany(sql, rows)
            except _FAILURES as error:
                raise self._explained(error) from error

    @contextmanager
    def transaction(self, begin: str = "BEGIN IMMEDIATE") -> Iterator[None]:
        with self._turn:
            if self._in_transaction:
                yield
                return
            try:
                self.execute(begin)
                yield
                self.execute("COMMIT")
            finally:
                if self._in_transaction:
                    self.execute("ROLLBACK")

    def snapshot(self) -> AbstractContextManager[None]:
        return self.transaction("BEGIN")

    def close(self) -> None:
        with turn_to_close(self._turn) as is_free:
            if is_free:  # Otherwise it closes when its last user drops it.
                self._closed = True
                self._driver.close()

    @property
    def _in_transaction(self) -> bool:
        return not self._closed and self._driver.in_transaction

    def _explained(self, error: Exception) -> LedgerError:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if isinstance(error, UnicodeEncodeError):
            return InvalidInput("A value is not valid Unicode.")
        if self._closed or code in _OUT_OF_REACH:
            return StoreUnavailable(f"Cannot use {self._name}: {str(error).rstrip('.')}.")
        if code == sqlite3.SQLITE_CONSTRAINT:
            return StoreError(
                f"The store {self._name} refused a write: {error}.",
                "Nothing was changed. `ledger verify` checks the store.",
            )
        # What follows "with text" is the whole of the value that could not be decoded.
        return damaged(self._name, str(error).partition(" with text ")[0])
