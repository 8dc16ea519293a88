"""Gathers whatever is left of a log, from the damaged store and from its copies."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import orjson

from ledger.errors import StoreDamaged
from ledger.model.events import GENESIS_HASH, body_digest
from ledger.model.evolve import record_from_json
from ledger.model.records import Record
from ledger.store.reader import Reader
from ledger.store.sqlite_connection import SqliteConnection
from ledger.upkeep import raw_pages
from ledger.upkeep.stored_events import Stored, Unsound, check_shape, is_erasure, stored_after

_TABLES = (
    "CREATE TABLE events (position, copy, id, header, digest, hash)",
    "CREATE INDEX by_position ON events (position, copy)",
    "CREATE TABLE bodies (digest PRIMARY KEY, copy, salt, body)",
    "CREATE TABLE states (uid PRIMARY KEY, position, state)",
)
_DIVERGES = (
    "SELECT min(ours.position) FROM events ours JOIN events theirs USING (position) "
    "WHERE ours.copy = ? AND theirs.copy < ours.copy AND theirs.id <> ours.id "
    "AND theirs.hash <> ours.hash"
)


class Found(NamedTuple):
    event: Stored
    from_copy: bool
    is_proven: bool
    """False after a gap, where there is no earlier hash to check its header with."""


class Remains:
    """Give it the store first, then the copies, the most trusted first."""

    def __init__(self, scratch: SqliteConnection) -> None:
        self._execute = scratch.execute
        self._copy = 0
        self.erased: dict[str, int] = {}
        for statement in _TABLES:
            self._execute(statement)

    def add_database(self, path: Path) -> None:
        for position, values in raw_pages.rows_in(path):
            match values:
                case [None, str(), str(), int(), str(), str(header), str(digest), str(hash)]:
                    self._add_event(Stored(position, header, digest, hash, None, None))
                case [None, str(salt), str(body)]:
                    self._add_body(salt, body)
                case [None, str(uid), str(), str(), int(), _, str(), int(), str(state)]:
                    self._execute("REPLACE INTO states VALUES (?, ?, ?)", [uid, position, state])
        self._next_copy()

    def add_server(self, reader: Reader) -> None:
        try:
            self.add_events(stored_after(reader.connection, 0))
        except StoreDamaged:  # What came before the fault is kept, and the rest is reported lost.
            self._next_copy()

    def add_events(self, events: Iterable[Stored]) -> None:
        for event in events:
            self._add_event(event)
            if event.salt and event.body:
                self._add_body(event.salt, event.body)
        self._next_copy()

    def ledger_id(self) -> str | None:
        headers = self._execute("SELECT header FROM events WHERE position = 1")
        stated = Counter(orjson.loads(header)["data"].get("ledger_id") for (header,) in headers)
        return next((name for name, _ in stated.most_common() if name), None)

    def in_order(self, at_least: int) -> Iterator[Found | None]:
        """One for each position from 1, and None for an event that is lost."""
        last = self._execute("SELECT max(position) FROM events")[0][0] or 0
        previous: str | None = GENESIS_HASH
        rejected: list[str] = []
        for position in range(1, max(last, at_least) + 1):
            sql = "SELECT copy, header, digest, hash FROM events WHERE position = ? ORDER BY copy"
            candidates = [
                (copy, Stored(position, header, digest, hash, None, None))
                for copy, header, digest, hash in self._execute(sql, [position])
            ]
            earlier = [previous] if previous else rejected
            found = next(
                (
                    self._with_body(event, copy, bool(earlier))
                    for copy, event in candidates
                    if not earlier or any(map(event.follows, earlier))
                ),
                None,
            )
            yield found
            previous = found.event.hash if found else None
            rejected = [event.hash for _, event in candidates]

    def last_states(self, positions: set[int], uids: set[str]) -> Iterator[Record]:
        """What the table of current state had of these records. No hash covers it."""
        for uid, position in self._execute("SELECT uid, position FROM states ORDER BY position"):
            if position in positions or uid in uids:
                (state,) = self._execute("SELECT state FROM states WHERE uid = ?", [uid])[0]
                try:
                    check_shape(record := record_from_json(orjson.loads(state)))
                except (ValueError, TypeError, KeyError, Unsound):
                    continue  # Its events are reported as lost.
                if record.uid == uid:
                    yield record

    def _with_body(self, event: Stored, copy: int, is_proven: bool) -> Found:
        sql = "SELECT copy, salt, body FROM bodies WHERE digest = ?"
        bodies = self._execute(sql, [event.digest])
        body_copy, salt, body = bodies[0] if bodies else (0, None, None)
        return Found(event._replace(salt=salt, body=body), bool(copy or body_copy), is_proven)

    def _add_event(self, event: Stored) -> None:
        try:
            stated: dict[str, Any] = event.stated()
        except Unsound:
            return
        if is_erasure(stated):
            self.erased[stated["record"]] = max(
                event.position, self.erased.get(stated["record"], 0)
            )
        row = [event.position, self._copy, stated["id"], event.header, event.digest, event.hash]
        self._execute("INSERT INTO events VALUES (?, ?, ?, ?, ?, ?)", row)

    def _add_body(self, salt: str, body: str) -> None:
        row = [body_digest(salt, body), self._copy, salt, body]
        self._execute("INSERT OR IGNORE INTO bodies VALUES (?, ?, ?, ?)", row)

    def _next_copy(self) -> None:
        """A copy may be of a log that went another way, and is of no use from there on."""
        if self._copy and (fork := self._execute(_DIVERGES, [self._copy])[0][0]):
            self._execute("DELETE FROM events WHERE copy = ? AND position >= ?", [self._copy, fork])
        self._copy += 1
