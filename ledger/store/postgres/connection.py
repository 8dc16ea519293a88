"""One connection to a server, with the driver's errors turned into the ledger's."""

import itertools
import os
import re
import selectors
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import lru_cache
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict
from psycopg.pq import ExecStatus, TransactionStatus

from ledger.errors import InvalidInput, LedgerError, StoreError, StoreUnavailable
from ledger.store.backend import damaged, turn_to_close
from ledger.store.postgres.address import Address, malformed

Driver = psycopg.Connection[tuple[Any, ...]]

_CONNECT_SECONDS = 2
_TRUSTED_SECONDS = 0.02
"""A connection that has been idle for longer has to answer before it is relied on."""
_DEFAULTS = {
    "fallback_application_name": "recall-ledger",
    "keepalives_idle": "10",
    "keepalives_interval": "5",
    "keepalives_count": "3",
    "tcp_user_timeout": "20000",
}
# Every look-up has an index, and a scan planned on a small table would be kept as it grows.
# Acknowledged means durable, whatever the server's default is.
_SETTINGS = (
    "SELECT set_config('lock_timeout', '2s', {local}), set_config('jit', 'off', {local}), "
    "set_config('enable_seqscan', 'off', {local}), "
    "CASE current_setting('synchronous_commit') "
    "WHEN 'off' THEN set_config('synchronous_commit', 'on', {local}) END"
)
_FOR_THE_SESSION, _FOR_ONE_TRANSACTION = (_SETTINGS.format(local=each) for each in (False, True))
# Prefixes of SQLSTATE codes: read-only or timed-out transaction, no privilege.
_OUT_OF_REACH = ("25006", "25P03", "42501")
# A missing table or column, corrupt data.
_DAMAGE = ("42P01", "42703", "XX")


class PostgresConnection:
    def __init__(self, address: Address) -> None:
        self._name = address.name
        self._turn = threading.RLock()
        settings = _settings(address)
        self._patience = float(settings["connect_timeout"])
        try:
            self._driver, self.is_pooled = _connected(settings, self._patience)
        except (psycopg.Error, OSError, UnicodeError) as error:
            is_late = isinstance(error, TimeoutError | psycopg.errors.ConnectionTimeout)
            said = _first_line(error).rpartition(" failed: ")[2].removeprefix("FATAL: ")
            cause = "it did not answer in time" if is_late else said
            raise StoreUnavailable(f"Cannot reach {self._name}: {cause}.") from None
        self._used_at = time.monotonic()

    def execute(self, sql: str, parameters: Sequence[Any] = ()) -> list[tuple[Any, ...]]:
        with self._turn:
            if self.is_pooled and self._status == TransactionStatus.IDLE:
                with self.transaction("BEGIN", commit=False):
                    return self.execute_alone(sql, parameters)
            return self.execute_alone(sql, parameters)

    def execute_alone(self, sql: str, parameters: Sequence[Any] = ()) -> list[tuple[Any, ...]]:
        """With no transaction begun for it, and so behind a pooler without our settings."""
        with self._calling() as cursor:
            cursor.execute(_numbered(sql) if parameters else sql.encode(), parameters or None)
            return cursor.fetchall() if cursor.rownumber is not None else []

    def execute_many(self, sql: str, rows: Iterable[Sequence[Any]]) -> None:
        listed = list(rows)
        if len(listed) == 1:
            self.execute(sql, listed[0])
        elif listed:
            with self._calling() as cursor:
                cursor.executemany(_numbered(sql), listed)

    @contextmanager
    def transaction(self, begin: str, then: str = "", *, commit: bool = True) -> Iterator[None]:
        """`then` is sent with `begin`, and may override our settings."""
        settings = _FOR_ONE_TRANSACTION if self.is_pooled else ""
        with self._turn:
            if self._status in (TransactionStatus.INTRANS, TransactionStatus.INERROR):
                yield
                return
            try:
                self.execute_alone("; ".join(filter(None, (begin, settings, then))))
                yield
                if commit:
                    self._commit()
            finally:
                self._roll_back()

    def snapshot(self) -> AbstractContextManager[None]:
        return self.transaction("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY", commit=False)

    def is_alive(self) -> bool:
        if not self._turn.acquire(blocking=False):
            return not self._driver.closed  # The thread that is using it will find out.
        try:
            if self._status != TransactionStatus.IDLE:
                return not self._driver.closed
            # A server that stops sends a last word, but one that hangs has to be asked.
            is_fresh = time.monotonic() - self._used_at < _TRUSTED_SECONDS
            return (is_fresh and not self._is_readable(0)) or self._answers()
        except psycopg.Error:
            self._driver.close()
            return False
        finally:
            self._turn.release()

    def wait_for_notification(self, timeout: float) -> None:
        with self._calling():
            list(self._driver.notifies(timeout=timeout, stop_after=1))

    def close(self) -> None:
        with turn_to_close(self._turn) as is_free:
            if is_free:  # Otherwise it closes when its last user drops it.
                self._driver.close()

    @property
    def _status(self) -> int:
        return self._driver.pgconn.transaction_status

    @contextmanager
    def _calling(self) -> Iterator[psycopg.RawCursor[tuple[Any, ...]]]:
        with self._turn:
            try:
                yield psycopg.RawCursor(self._driver)
            except (psycopg.Error, UnicodeEncodeError) as error:
                raise self._explained(error) from None
            finally:
                # An alarm can leave a query half-read, and the connection of no further use.
                if self._status == TransactionStatus.ACTIVE:
                    self._driver.close()
                self._used_at = time.monotonic()

    def _commit(self) -> None:
        # The server answers COMMIT after a failed statement by rolling back, without an error.
        if self._status != TransactionStatus.INTRANS:
            raise StoreUnavailable(f"{self._name} ended the transaction, and nothing was changed.")
        try:
            self.execute("COMMIT")
        except StoreUnavailable as error:
            if not self._driver.closed:
                raise
            raise StoreUnavailable(
                f"The connection to {self._name} broke in a commit, which may have been stored.",
                "`ledger log` shows whether it was.",
            ) from error

    def _roll_back(self) -> None:
        if self._status in (TransactionStatus.INTRANS, TransactionStatus.INERROR):
            with suppress(StoreUnavailable):  # A lost connection rolls back too.
                self.execute("ROLLBACK")

    def _answers(self) -> bool:
        wire = self._driver.pgconn
        wire.send_query(b"")
        statuses: list[int] = []
        while True:
            while wire.is_busy():
                if not self._is_readable(self._patience):
                    self._driver.close()
                    return False
                wire.consume_input()
            if (result := wire.get_result()) is None:
                self._used_at = time.monotonic()
                return statuses == [ExecStatus.EMPTY_QUERY]
            statuses.append(result.status)

    def _is_readable(self, timeout: float) -> bool:
        with selectors.DefaultSelector() as selector:
            selector.register(self._driver.fileno(), selectors.EVENT_READ)
            return bool(selector.select(timeout))

    def _explained(self, error: Exception) -> LedgerError:
        code, cause = getattr(error, "sqlstate", None) or "", _first_line(error)
        if isinstance(error, psycopg.errors.LockNotAvailable):
            return StoreUnavailable(f"Another writer keeps {self._name} locked.", "Try again.")
        if isinstance(error, psycopg.DataError | UnicodeEncodeError):
            return InvalidInput(f"{self._name} cannot take a value: {cause}.")
        lost = self._driver.closed or isinstance(error, psycopg.OperationalError)
        if lost or code.startswith(_OUT_OF_REACH):
            return StoreUnavailable(f"Cannot use {self._name}: {cause}.")
        if code.startswith(_DAMAGE):
            return damaged(self._name, cause)
        return StoreError(f"{self._name} refused a statement: {cause}.", "Nothing was changed.")


def _settings(address: Address) -> dict[str, Any]:
    seconds = os.environ.get("PGCONNECT_TIMEOUT") or _CONNECT_SECONDS
    try:
        settings = {**_DEFAULTS, "connect_timeout": seconds, **conninfo_to_dict(address.url)}
        patience = int(settings["connect_timeout"] or 0)
    except (psycopg.Error, ValueError):
        raise malformed() from None  # The driver's message quotes the URL.
    patience = patience if patience > 0 else _CONNECT_SECONDS
    return {**settings, "connect_timeout": patience, "client_encoding": "utf8"}


def _connected(settings: dict[str, Any], seconds: float) -> tuple[Driver, bool]:
    """In a thread: the driver's time-out is for each address, and leaves out the name look-up."""
    outcome: Future[tuple[Driver, bool]] = Future()

    def connect() -> None:
        try:
            driver = psycopg.connect(autocommit=True, **settings)
            outcome.set_result((driver, _set_up(driver)))
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=connect, daemon=True).start()
    try:
        return outcome.result(seconds * len(str(settings.get("host", "")).split(",")) + 0.1)
    except TimeoutError:
        outcome.add_done_callback(_discard)
        raise


def _set_up(driver: Driver) -> bool:
    """True behind a pooler, which greets a client with a process id of its own invention.

    There each transaction may get another session, and other programs get ours. So nothing may
    outlast a transaction: no setting, no prepared statement, and no LISTEN.
    """
    is_pooled = driver.execute("SELECT pg_backend_pid()").fetchone() != (driver.info.backend_pid,)
    if is_pooled:
        driver.prepare_threshold = None
    else:
        driver.execute(_FOR_THE_SESSION.encode())
    return is_pooled


def _discard(late: Future[tuple[Driver, bool]]) -> None:
    if not late.exception():
        late.result()[0].close()


@lru_cache(maxsize=512)
def _numbered(sql: str) -> bytes:
    numbers = itertools.count(1)
    return re.sub(
        r"'[^']*'|\?", lambda found: f"${next(numbers)}" if found[0] == "?" else found[0], sql
    ).encode()


def _first_line(error: Exception) -> str:
    """Later lines quote the rows that were involved."""
    return " ".join(str(error).partition("\n")[0].split()).rstrip(".")
