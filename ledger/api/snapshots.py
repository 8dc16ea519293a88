"""Keeps the snapshots current as the log grows, and finds them again."""

from __future__ import annotations

import math
import os
import time
from typing import TYPE_CHECKING

from ledger.errors import LedgerError
from ledger.store.head import known_ledgers
from ledger.upkeep.snapshots import Series, snapshot_settings, snapshots_of, worth_restoring
from ledger.upkeep.stored_events import Unsound

if TYPE_CHECKING:
    from ledger.api.parts import Parts
    from ledger.upkeep.outcomes import Snapshot, Snapshots

_SECONDS = 0.05
_SECONDS_PER_EVENT = 0.001
# In a burst of writes, snapshots get a fiftieth of the time once they have had 20 ms.
_REST_FACTOR, _CREDIT_SECONDS = 50, 1.0


class SnapshotTaker:
    """The personal ledger has no snapshots: it already lies where they would go."""

    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self.owed = 0
        """Events that this process wrote and has not copied."""
        self._rested_at = 0.0
        self._series: Series | None = None

    def follow(self, events: int) -> None:
        """After a commit of that many events."""
        started = time.monotonic()
        self.owed += events
        if self._rested_at < started + _CREDIT_SECONDS:
            self.take(0)
            rest = min((time.monotonic() - started) * _REST_FACTOR, _CREDIT_SECONDS / 2)
            self._rested_at = max(self._rested_at, started) + rest

    def complete(self) -> None:
        self.take(self._parts.store.lock_timeout, math.inf)

    def take(self, wait: float, seconds: float = _SECONDS) -> None:
        parts, owed = self._parts, self.owed
        try:
            settings = snapshot_settings(parts.config)
            if parts.is_personal or not settings.enabled:
                return
            reader = parts.store.reader
            ledger_id, series = reader.log.ledger_id, self._series
            patient = seconds == math.inf
            if patient or not (series and series.ledger_id == ledger_id and series.folder.is_dir()):
                series = Series.of(parts.location, ledger_id)
                series.describe(parts.location, patient=patient)
                self._series = series
            deadline = time.monotonic() + seconds + owed * _SECONDS_PER_EVENT
            if series.advance(reader, settings.keep, deadline, wait):
                self.owed = max(self.owed - owed, 0)
        except (LedgerError, OSError, Unsound) as error:
            warning = f"the write is safe, but it is in no snapshot: {error}"
            if warning not in parts.warnings:
                parts.warnings.append(warning)


def snapshots(parts: Parts) -> Snapshots:
    from ledger.upkeep.outcomes import Snapshots

    found = snapshots_of(parts.location, known_ledgers(parts.store.folder))
    return Snapshots(found, len(found))


def earlier_snapshot(parts: Parts) -> Snapshot | None:
    from ledger.upkeep.restore import all_records, only_mirrors_files

    if not parts.store.exists():
        return worth_restoring(parts.location, None, set)
    reader = parts.store.reader
    found = worth_restoring(
        parts.location,
        reader.log.ledger_id,
        lambda: {each.title for each in all_records(reader)},
    )
    return found if found and only_mirrors_files(reader) else None


def offer(parts: Parts) -> list[str]:
    """What `init` says of an earlier clone's ledger."""
    try:
        found = earlier_snapshot(parts)
    except OSError as error:
        return [f"Snapshots were not looked for: {error}"]
    if found is None:
        return []
    return [
        f"A snapshot has this project's earlier ledger: {found.events:,} events from "
        f"{found.project}, saved {found.saved_at[:10]}. To bring it back, before you record "
        f"anything here, run `ledger restore {as_argument(found.path)}`."
    ]


def as_argument(path: str | os.PathLike[str]) -> str:
    """As the user's shell takes it."""
    import shlex

    return f'"{path}"' if os.name == "nt" else shlex.quote(os.fspath(path))
