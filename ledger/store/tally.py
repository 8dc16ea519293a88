"""Counts of more names than memory should hold."""

import weakref
from collections.abc import Mapping

from ledger.store import compiled
from ledger.store.sqlite_connection import SqliteConnection


class DiskTally:
    """In a temporary database, which goes when this does."""

    def __init__(self) -> None:
        self._database = SqliteConnection(None, "rwc")
        weakref.finalize(self, self._database.close)
        self._database.execute(compiled.CREATE_TALLY)

    def update(self, counts: Mapping[str, int]) -> None:
        """Each takes the place of its name's earlier count."""
        with self._database.transaction():
            self._database.execute_many(compiled.UPSERT_TALLY, sorted(counts.items()))

    def count(self, name: str) -> int:
        rows = self._database.execute(compiled.TALLY_OF, [name])
        return int(rows[0][0]) if rows else 0
