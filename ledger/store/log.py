"""Reads the event log."""

from collections.abc import Iterator, Sequence
from typing import Any

import orjson

from ledger.errors import StoreDamaged
from ledger.model.events import GENESIS_HASH, Actor, Event
from ledger.store import compiled
from ledger.store.backend import Connection
from ledger.store.head import REPLACED, Head

_PAGE = 1000


def event_from_row(position: int, header: str, chain_hash: str, body: str | None) -> Event:
    try:
        event = Event(**orjson.loads(header), hash=chain_hash)
        event.actor = Actor(**event.actor)  # type: ignore[arg-type]
        event.body = None if body is None else orjson.loads(body)
    except (ValueError, TypeError) as error:
        raise StoreDamaged(
            f"The store is damaged: event {position} is unreadable.", "Run `ledger verify`."
        ) from error
    return event


def insert_stored(
    connection: Connection, events: list[tuple[Any, ...]], bodies: list[tuple[Any, ...]]
) -> None:
    """Rows with the columns of their tables. The caller answers for the chain."""
    connection.execute_many(compiled.INSERT_EVENT, events)
    connection.execute_many(compiled.INSERT_BODY, bodies)


class Log:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    @property
    def ledger_id(self) -> str:
        """Read each time: a restore changes it under a long-lived process."""
        return self.head().ledger_id

    def head(self) -> Head:
        rows = self._connection.execute(compiled.HEAD)
        if not rows:
            raise StoreDamaged("The store is damaged: it has no id.", "Run `ledger doctor`.")
        ledger_id, position, chain_hash = rows[0]
        return Head(ledger_id, position or 0, chain_hash or GENESIS_HASH)

    def holds(self, head: Head) -> bool:
        """Whether this log is, or continues, the one that had that head."""
        rows = self._connection.execute(compiled.HEAD_AT, [head.position])
        return rows == [(head.ledger_id, head.hash)]

    def has_lost(self, head: Head) -> bool:
        """Not if a restore replaced it, or if it was another ledger's and held nothing."""
        if self.holds(head):
            return False
        noted = self._connection.execute(compiled.META_VALUE, [REPLACED + head.ledger_id])
        if noted and str(noted[0][0]).isdecimal() and head.position <= int(noted[0][0]):
            return False
        return head.position > 1 or head.ledger_id == self.ledger_id

    def after(self, position: int = 0, up_to: int | None = None) -> Iterator[Event]:
        """Oldest first, a page at a time."""
        last = self.head().position if up_to is None else up_to
        while position < last:
            end = min(position + _PAGE, last)
            yield from self._events(compiled.EVENTS_BETWEEN, [position, end])
            position = end

    def of_record(self, uid: str) -> list[Event]:
        return self._events(compiled.EVENTS_OF_RECORD, [uid])

    def with_id(self, event_id: str) -> Event | None:
        return next(iter(self._events(compiled.EVENT_WITH_ID, [event_id])), None)

    def latest(
        self, limit: int, *, before: int | None = None, types: Sequence[str] = ()
    ) -> list[Event]:
        """Newest first."""
        sql = compiled.LATEST_EVENTS_OF_TYPES.among(types) if types else compiled.LATEST_EVENTS
        return self._events(sql, [2**62 if before is None else before, *types, limit])

    def roles_of(self, uid: str) -> set[str]:
        """Of all who have said something of that record."""
        headers = self._connection.execute(compiled.HEADERS_OF_RECORD, [uid])
        return {orjson.loads(header)["actor"]["role"] for (header,) in headers}

    def erased_after(self, position: int) -> list[str]:
        """Uids of the records whose erasure is past that position."""
        return [uid for (uid,) in self._connection.execute(compiled.ERASED_AFTER, [position])]

    def stored_after(self, position: int, limit: int) -> list[tuple[Any, ...]]:
        """The position, header, digest, hash, salt and body of each, unread and unchecked."""
        return self._connection.execute(compiled.STORED_EVENTS, [position, position, limit])

    def _events(self, sql: str, parameters: Sequence[Any]) -> list[Event]:
        return [event_from_row(*row) for row in self._connection.execute(sql, parameters)]
