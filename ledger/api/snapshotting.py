"""Keeps the snapshots current as the log grows, and finds them again."""

from __future__ import annotations

import math
import os
import time
from functools import cached_property
from typing import TYPE_CHECKING

from ledger.api.base import LedgerBase
from ledger.errors import LedgerError
from ledger.store.head import known_ledgers

if TYPE_CHECKING:
    from ledger.upkeep.outcomes import Snapshot, Snapshots
    from ledger.upkeep.snapshots import Series

_SECONDS = 0.05
_SECONDS_PER_EVENT = 0.001
_WAIT_ON_CLOSE = 0.25
# In a burst of writes, snapshots get a fiftieth of the time once they have had 20 ms.
_REST_FACTOR, _CREDIT_SECONDS = 50, 1.0


class _Pace:
    owed: int = 0
    """Events that this process wrote and has not copied."""
    rested_at: float = 0.0
    is_paused: bool = False
    series: Series | None = None


class Snapshotting(LedgerBase):
    def snapshots(self) -> Snapshots:
        """This project's, those from earlier clones included. `restore` takes their paths."""
        from ledger.upkeep.outcomes import Snapshots
        from ledger.upkeep.snapshots import snapshots_of

        found = snapshots_of(self.location, known_ledgers(self._store.folder))
        return Snapshots(found, len(found))

    def earlier_snapshot(self) -> Snapshot | None:
        """The ledger of an earlier clone, if restoring it now would lose nothing."""
        from ledger.upkeep.restore import all_records, only_mirrors_files
        from ledger.upkeep.snapshots import worth_restoring

        if not self.exists:
            return worth_restoring(self.location, None, set)
        reader = self._store.reader
        found = worth_restoring(
            self.location,
            reader.log.ledger_id,
            lambda: {each.title for each in all_records(reader)},
        )
        return found if found and only_mirrors_files(reader) else None

    def close(self) -> None:
        if self._pace.owed:
            self._take_snapshot(_WAIT_ON_CLOSE)
            self._pace.owed = 0
        super().close()

    def _offer_of_snapshot(self) -> list[str]:
        """For `init`, which also has the time to complete this ledger's own."""
        self._take_snapshot(self.lock_timeout, math.inf)
        try:
            found = self.earlier_snapshot()
        except OSError as error:
            return [f"Snapshots were not looked for: {error}"]
        if found is None:
            return []
        return [
            f"A snapshot has this project's earlier ledger: {found.events:,} events from "
            f"{found.project}, saved {found.saved_at[:10]}. To bring it back, before you record "
            f"anything here, run `ledger restore {as_argument(found.path)}`."
        ]

    @cached_property
    def _pace(self) -> _Pace:
        return _Pace()

    def _catch_up(self, deadline: float) -> list[str]:
        # Only a check has a deadline, and what it takes in is copied with the next write.
        self._pace.is_paused = deadline != math.inf
        try:
            return super()._catch_up(deadline)
        finally:
            self._pace.is_paused = False

    def _notify(self, before: int, after: int) -> None:
        pace, started = self._pace, time.monotonic()
        if not pace.is_paused:
            pace.owed += after - before
            if pace.rested_at < started + _CREDIT_SECONDS:
                self._take_snapshot(0)
                rest = min((time.monotonic() - started) * _REST_FACTOR, _CREDIT_SECONDS / 2)
                pace.rested_at = max(pace.rested_at, started) + rest
        super()._notify(before, after)

    def _take_snapshot(self, wait: float, seconds: float = _SECONDS) -> None:
        """The personal ledger has none: it already lies where they would go."""
        from ledger.upkeep.snapshots import Series, snapshot_settings
        from ledger.upkeep.stored_events import Unsound

        pace, owed = self._pace, self._pace.owed
        try:
            settings = snapshot_settings(self.config)
            if self._personal is self or not settings.enabled:
                return
            reader = self._store.reader
            ledger_id, series = reader.log.ledger_id, pace.series
            patient = seconds == math.inf
            if patient or not (series and series.ledger_id == ledger_id and series.folder.is_dir()):
                series = Series.of(self.location, ledger_id)
                series.describe(self.location, patient=patient)
                pace.series = series
            deadline = time.monotonic() + seconds + owed * _SECONDS_PER_EVENT
            if series.advance(reader, settings.keep, deadline, wait):
                pace.owed = max(pace.owed - owed, 0)
        except (LedgerError, OSError, Unsound) as error:
            warning = f"the write is safe, but it is in no snapshot: {error}"
            if warning not in self.warnings:
                self.warnings.append(warning)


def as_argument(path: str | os.PathLike[str]) -> str:
    """As the user's shell takes it."""
    import shlex

    return f'"{path}"' if os.name == "nt" else shlex.quote(os.fspath(path))
