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
from ledger.store.salvage_file import SalvageFile
from ledger.store.sqlite_connection import SqliteConnection
from ledger.upkeep import raw_pages
from ledger.upkeep.stored_events import Stored, Unsound, check_shape, is_erasure, stored_after


class Found(NamedTuple):
    event: Stored
    from_copy: bool
    is_proven: bool
    """False after a gap, where there is no earlier hash to check its header with."""


class Remains:
    """Give it the store first, then the copies, the most trusted first."""

    def __init__(self, scratch: SqliteConnection) -> None:
        self._found = SalvageFile(scratch)
        self._copy = 0
        self.erased: dict[str, int] = {}

    def add_database(self, path: Path) -> None:
        for position, values in raw_pages.rows_in(path):
            match values:
                case [None, str(), str(), int(), str(), str(header), str(digest), str(hash)]:
                    self._add_event(Stored(position, header, digest, hash, None, None))
                case [None, str(salt), str(body)]:
                    self._add_body(salt, body)
                case [None, str(uid), str(), str(), int(), _, str(), int(), str(state)]:
                    self._found.keep_state(uid, position, state)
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
        headers = [header for _, header, _, _ in self._found.events_at(1)]
        stated = Counter(orjson.loads(header)["data"].get("ledger_id") for header in headers)
        return next((name for name, _ in stated.most_common() if name), None)

    def in_order(self, at_least: int) -> Iterator[Found | None]:
        """One for each position from 1, and None for an event that is lost."""
        last = self._found.last_position()
        previous: str | None = GENESIS_HASH
        rejected: list[str] = []
        for position in range(1, max(last, at_least) + 1):
            candidates = [
                (copy, Stored(position, header, digest, hash, None, None))
                for copy, header, digest, hash in self._found.events_at(position)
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
        for uid, position in self._found.state_positions():
            if position in positions or uid in uids:
                state = self._found.state(uid)
                try:
                    check_shape(record := record_from_json(orjson.loads(state)))
                except (ValueError, TypeError, KeyError, Unsound):
                    continue  # Its events are reported as lost.
                if record.uid == uid:
                    yield record

    def _with_body(self, event: Stored, copy: int, is_proven: bool) -> Found:
        body_copy, salt, body = self._found.body(event.digest) or (0, None, None)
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
        self._found.keep_event(
            event.position, self._copy, stated["id"], event.header, event.digest, event.hash
        )

    def _add_body(self, salt: str, body: str) -> None:
        self._found.keep_body(body_digest(salt, body), self._copy, salt, body)

    def _next_copy(self) -> None:
        if self._copy:
            self._found.drop_from_fork(self._copy)
        self._copy += 1
