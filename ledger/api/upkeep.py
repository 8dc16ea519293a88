"""verify and rebuild."""

from typing import TYPE_CHECKING

from ledger.api.base import LedgerBase
from ledger.api.results import Rebuilt
from ledger.store.reader import Where

if TYPE_CHECKING:
    from ledger.store.verify import Verification


class Upkeep(LedgerBase):
    def verify(self) -> "Verification":
        """Check the hash chain, and that the current state follows from it. Changes nothing."""
        self.progress("Verifying the log", 0, None)
        return self._store.verify()

    def rebuild(self) -> Rebuilt:
        """Make the projections and the search index again. The log is not touched."""
        self.progress("Replaying the log", 0, None)
        events = self._store.replay()
        self._search.rebuild(self.progress)
        return Rebuilt(events, self._store.reader.count(Where()))
