"""What the store needs of a database. A backend raises only the errors of `ledger.errors`."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from typing import Any, Protocol


class Connection(Protocol):
    """Takes SQL with `?` placeholders. Outside a transaction each statement stands alone."""

    def execute(self, sql: str, parameters: Sequence[Any] = ()) -> list[tuple[Any, ...]]: ...

    def execute_many(self, sql: str, rows: Iterable[Sequence[Any]]) -> None: ...

    def snapshot(self) -> AbstractContextManager[None]:
        """All reads inside see one state of the database."""


class Backend(Protocol):
    dialect: str

    def exists(self) -> bool:
        """True for a damaged store too: it must never be taken for a missing one."""

    def create(self, fill: Callable[[Connection], None]) -> None:
        """Makes the whole store or nothing. Does nothing if another process was first."""

    def guards(self) -> list[str]:
        """The statements that make the database itself refuse to change the log."""

    def reading(self) -> Connection: ...

    def writing(self, timeout: float) -> AbstractContextManager[Connection]:
        """One transaction, and no other writer until it has ended."""

    def close(self) -> None: ...
