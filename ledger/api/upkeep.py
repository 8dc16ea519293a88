"""verify, rebuild and doctor."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ledger.api.snapshotting import Snapshotting
from ledger.store.reader import Where

if TYPE_CHECKING:
    from ledger.api.results import Rebuilt
    from ledger.store.verification import Verification
    from ledger.upkeep.outcomes import Diagnosis


class Upkeep(Snapshotting):
    def verify(self) -> Verification:
        """Check the hash chain, and that the current state follows from it. Changes nothing."""
        self.progress("Verifying the log", 0, None)
        return self._store.verify()

    def rebuild(self) -> Rebuilt:
        """Make the projections and the search index again. The log is not touched."""
        from ledger.api.results import Rebuilt

        self.progress("Replaying the log", 0, None)
        events = self._store.replay()
        self._search.rebuild(self.progress)
        return Rebuilt(events, self._store.reader.count(Where()))

    def doctor(self) -> Diagnosis:
        """Look for faults of every kind, and name a safe fix for each.

        Like any read it takes in changed sources. It also brings the snapshot up to date.
        """
        from ledger.api.diagnosing import Examination

        return Examination(self).run()
