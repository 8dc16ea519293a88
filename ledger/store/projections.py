"""Keeps the tables of current state equal to the log. Appending and replaying both use it."""

from typing import Any

import orjson

from ledger.model.events import Event
from ledger.model.evolve import evolve
from ledger.model.ids import split_key
from ledger.model.kinds import KINDS, severity_rank
from ledger.model.records import Record
from ledger.store import compiled, deliveries
from ledger.store.backend import Connection
from ledger.store.keys import alias_keys, link_keys
from ledger.store.reader import Reader, Stream

BATCH = 2000
_WRITES = (
    compiled.UPSERT_RECORD,
    compiled.DELETE_ALIAS,
    compiled.INSERT_ALIAS,
    compiled.DELETE_LINK,
    compiled.INSERT_LINK,
    compiled.UPSERT_STREAM,
)

Change = tuple[Record | None, Record]
"""A record as the tables have it, if they do, and as it is now."""


class Projector:
    """Holds the changes of one batch of events in memory, and writes them together."""

    def __init__(self, reader: Reader) -> None:
        self._connection = reader.connection
        self._reader = reader
        self._changes: dict[str, Change] = {}
        self._changed_at: dict[str, int] = {}
        self._streams: dict[str, tuple[str, Stream]] = {}
        self._queue = deliveries.QueueProjector(reader.connection)

    def record(self, uid: str) -> Record | None:
        if uid in self._changes:
            return self._changes[uid][1]
        return self._reader.stored([uid]).get(uid)

    def stream(self, uid: str) -> Stream | None:
        return self._streams[uid][1] if uid in self._streams else self._reader.stream(uid)

    def apply(self, event: Event) -> None:
        uid = event.record
        if event.noun in KINDS:
            before = self.record(uid) if event.version > 1 else None
            as_stored = self._changes[uid][0] if uid in self._changes else before
            after = evolve(before, event)
            self._changes[uid] = (as_stored, after)
            self._changed_at[uid] = event.position
            if event.noun == "finding":
                self._queue.apply_to_finding(before, after, event)
        else:
            earlier = self.stream(uid) if event.version > 1 else None
            state = {**(earlier.state if earlier else {}), **event.data, **(event.body or {})}
            self._streams[uid] = (event.noun, Stream(uid, event.version, state))
            if event.noun == deliveries.NOUN:
                self._queue.apply_to_delivery(event)

    def flush(self) -> list[Change]:
        changes = list(self._changes.values())
        rows: dict[str, list[tuple[Any, ...]]] = {sql: [] for sql in _WRITES}
        for before, after in changes:
            uid = after.uid
            rows[compiled.UPSERT_RECORD].append(record_row(after, self._changed_at[uid]))
            had, has = alias_keys(before), alias_keys(after)
            for key in had ^ has:
                if key in had:
                    rows[compiled.DELETE_ALIAS].append((key, uid))
                else:
                    rows[compiled.INSERT_ALIAS].append((key, uid, *split_key(key)))
            linked, links = link_keys(before), link_keys(after)
            for link in linked ^ links:
                sql = compiled.DELETE_LINK if link in linked else compiled.INSERT_LINK
                rows[sql].append((*link, uid))
        for uid, (noun, stream) in self._streams.items():
            state = orjson.dumps(stream.state).decode()
            rows[compiled.UPSERT_STREAM].append((uid, noun, stream.version, state))
        for statement, batch in rows.items():
            if batch:
                self._connection.execute_many(statement, batch)
        self._queue.flush()
        self._changes, self._changed_at, self._streams = {}, {}, {}
        return changes


def record_row(record: Record, changed: int) -> tuple[Any, ...]:
    return (
        record.position,
        record.uid,
        record.kind,
        record.status,
        severity_rank(record.severity),
        record.source_uid,
        record.created_at,
        changed,
        orjson.dumps(record).decode(),
    )


def replay(connection: Connection, dialect: str) -> int:
    """Drop the projections and make them again from the log. Returns the number of events."""
    from ledger.store import ddl, tables

    ddl.reset(connection, tables.PROJECTIONS, dialect)
    projector = Projector(Reader(connection))
    count = 0
    for count, event in enumerate(Reader(connection).log.after(0), 1):
        projector.apply(event)
        if count % BATCH == 0:
            projector.flush()
    projector.flush()
    return count
