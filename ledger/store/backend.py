"""What the store needs of a database. A backend raises only the errors of `ledger.errors`."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import Any, Protocol

from ledger.errors import StoreDamaged, StoreUnavailable

_CLOSE_SECONDS = 2.0
_LONGEST_WAIT = 86_400.0


class Connection(Protocol):
    """Takes SQL with `?` placeholders. Outside a transaction each statement stands alone."""

    def execute(self, sql: str, parameters: Sequence[Any] = ()) -> list[tuple[Any, ...]]: ...

    def execute_many(self, sql: str, rows: Iterable[Sequence[Any]]) -> None: ...

    def snapshot(self) -> AbstractContextManager[None]:
        """All reads inside see one state of the database."""


class Backend(Protocol):
    dialect: str
    name: str
    """For messages. It never has a password in it."""
    head_file: str
    """Each database that a folder is used with has its own."""

    def exists(self) -> bool:
        """True for a damaged store too: it must never be taken for a missing one."""

    def create(self, fill: Callable[[Connection], None]) -> bool:
        """Makes the whole store or nothing. False if another process was first."""

    def guards(self) -> list[str]:
        """The statements that make the database itself refuse to change the log."""

    def clear(self, connection: Connection, tables: Sequence[str]) -> None:
        """Empty these tables in spite of the guards."""

    def reading(self) -> Connection: ...

    def is_current(self, held: Connection | None = None) -> bool:
        """False once `reading` has lost its server or its file, or is no longer `held`."""

    def writing(
        self, timeout: float, committed: Callable[[], None] | None = None
    ) -> AbstractContextManager[Connection]:
        """One transaction, and no other writer until it has ended.

        `committed` is called right after the commit, and under the lock where that is possible.
        """

    def wait_for_commit(self, timeout: float) -> None:
        """Returns within `timeout`, and may return with nothing new."""

    def purge(self, timeout: float) -> None:
        """Leave no byte of a deleted row in the tables' files, or raise StoreUnavailable."""

    def faults(self) -> list[str]:
        """What is wrong below the level of rows, such as a broken index or a missing guard."""

    def close(self) -> None: ...


@contextmanager
def turn_to_close(turn: "threading.RLock") -> Iterator[bool]:
    """False if another thread is using the connection, and may be waiting for this one."""
    is_free = turn.acquire(timeout=_CLOSE_SECONDS)
    try:
        yield is_free
    finally:
        if is_free:
            turn.release()


def bounded(timeout: float) -> float:
    """Neither a thread's lock nor a server takes a negative or an endless time-out."""
    return min(max(timeout, 0), _LONGEST_WAIT)


def damaged(name: object, cause: object) -> StoreDamaged:
    return StoreDamaged(
        f"The store {name} is damaged: {cause}.", "It has been left as it is. Run `ledger doctor`."
    )


def locked(name: object, timeout: float) -> StoreUnavailable:
    return StoreUnavailable(
        f"Another writer kept {name} locked for over {timeout:g} s.", "Try again."
    )


def missing_guards(expected: Iterable[str], found: Iterable[tuple[Any, ...]]) -> list[str]:
    absent = sorted(set(expected) - {name for (name,) in found})
    return [f"the trigger {name} is gone or disabled" for name in absent]
