"""Reads the event log."""

from collections.abc import Iterator, Sequence
from typing import Any

import orjson

from ledger.errors import StoreDamaged
from ledger.model.events import GENESIS_HASH, Actor, Event
from ledger.store.backend import Connection
from ledger.store.head import Head

_EVENTS = (
    "SELECT e.position, e.header, e.hash, b.body FROM events e "
    "LEFT JOIN bodies b ON b.position = e.position"
)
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


class Log:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    @property
    def ledger_id(self) -> str:
        """Read each time: a restore changes it under a long-lived process."""
        return self.head().ledger_id

    def head(self) -> Head:
        rows = self._connection.execute(
            "SELECT m.value, e.position, e.hash FROM meta m LEFT JOIN events e "
            "ON e.position = (SELECT max(position) FROM events) WHERE m.name = 'ledger_id'"
        )
        if not rows:
            raise StoreDamaged("The store is damaged: it has no id.", "Run `ledger doctor`.")
        ledger_id, position, chain_hash = rows[0]
        return Head(ledger_id, position or 0, chain_hash or GENESIS_HASH)

    def holds(self, head: Head) -> bool:
        """Whether this log is, or continues, the one that had that head."""
        rows = self._connection.execute(
            "SELECT m.value, e.hash FROM meta m, events e "
            "WHERE m.name = 'ledger_id' AND e.position = ?",
            [head.position],
        )
        return rows == [(head.ledger_id, head.hash)]

    def after(self, position: int = 0, up_to: int | None = None) -> Iterator[Event]:
        """Oldest first, a page at a time."""
        last = self.head().position if up_to is None else up_to
        while position < last:
            end = min(position + _PAGE, last)
            yield from self._where("e.position > ? AND e.position <= ?", [position, end])
            position = end

    def of_record(self, uid: str) -> list[Event]:
        return self._where("e.record = ?", [uid])

    def with_id(self, event_id: str) -> Event | None:
        return next(iter(self._where("e.id = ?", [event_id])), None)

    def latest(
        self, limit: int, *, before: int | None = None, types: Sequence[str] = ()
    ) -> list[Event]:
        """Newest first."""
        condition = "e.position < ?"
        if types:
            condition += f" AND e.type IN ({', '.join('?' * len(types))})"
        parameters = [2**62 if before is None else before, *types, limit]
        return self._where(condition, parameters, "DESC LIMIT ?")

    def _where(self, condition: str, parameters: Sequence[Any], order: str = "") -> list[Event]:
        sql = f"{_EVENTS} WHERE {condition} ORDER BY e.position {order}"
        return [event_from_row(*row) for row in self._connection.execute(sql, parameters)]
