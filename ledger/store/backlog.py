"""Reads the queue's tables: what each group has yet to acknowledge."""

from collections.abc import Iterable
from typing import NamedTuple

from ledger.model.records import Record
from ledger.store import compiled
from ledger.store.keys import EVERYONE
from ledger.store.reader import Reader


class Pending(NamedTuple):
    """A delivery. `due_at` ends its lease or its back-off."""

    finding: str
    group: str
    attempts: int
    due_at: str


class Backlog:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._execute = reader.connection.execute

    def groups(self) -> list[str]:
        return sorted(name for (name,) in self._execute(compiled.GROUPS))

    def next_ready(self, group: str, now: str) -> Pending | None:
        return next(iter(self._pending(compiled.NEXT_DELIVERY, group, now)), None)

    def overdue(self, group: str, now: str) -> list[Pending]:
        return self._pending(compiled.OVERDUE_LEASES, group, now)

    def due_past(self, group: str, time: str) -> list[Pending]:
        return self._pending(compiled.DUE_PAST, group, time)

    def leased_with(self, token: int) -> Pending | None:
        return next(iter(self._pending(compiled.LEASE_WITH_TOKEN, token)), None)

    def parked(self, group: str) -> list[Pending]:
        return self._pending(compiled.PARKED_DELIVERIES, group)

    def has_work_by(self, group: str, time: str) -> bool:
        """Something waits, or a lease will have ended by then."""
        return bool(self._execute(compiled.ANY_DUE, [group, time]))

    def open_by_rank(self) -> dict[int, int]:
        """How many findings are open, by the rank of their severity."""
        return dict(self._execute(compiled.OPEN_BY_SEVERITY, [EVERYONE]))

    def totals(self, group: str, now: str) -> tuple[int, int, str | None]:
        """How many it has yet to acknowledge, how many are leased, and when the first opened."""
        return self._execute(compiled.BACKLOG, [now, group])[0]

    def stuck(self, group: str, now: str, max_attempts: int) -> list[tuple[str, int, str, str]]:
        """The finding, attempts, state and last failure of each that has no attempt left."""
        return self._execute(compiled.STUCK_DELIVERIES, [group, now, max_attempts])

    def with_fingerprints(self, keys: Iterable[str]) -> dict[str, list[Record]]:
        """The findings that have each key, oldest first."""
        rows = list(self._reader.rows_in(compiled.WITH_FINGERPRINTS, keys))
        records = self._reader.stored(uid for _, uid in rows)
        found: dict[str, list[Record]] = {}
        for key, uid in sorted(rows, key=lambda row: records[row[1]].position):
            found.setdefault(key, []).append(records[uid])
        return found

    def _pending(self, sql: str, *parameters: object) -> list[Pending]:
        return [Pending(*row) for row in self._execute(sql, parameters)]
