"""Gives the mirror's results the shape that the API takes."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from ledger.api import intake
from ledger.mirror import Mirror as Engine


@dataclass
class Synced:
    report: Any = None
    behind: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    accepted: list[str] = field(default_factory=list)
    scans: list[Any] = field(default_factory=list)


class Mirror:
    def __init__(self, *parts: Any) -> None:
        self._accepted: list[str] = []
        self.engine = Engine(*parts, on_scan=self._scan, on_accepted=self._collect)  # type: ignore[misc]
        self.placed = self.engine.placed

    def _scan(self, *given: Any) -> Any:
        return intake.take_scan(self.engine, *given)

    def _collect(self, uids: list[str]) -> list[str]:
        self._accepted += uids
        return []

    def synced(self, report: Any = None, behind: Any = ()) -> Synced:
        accepted, self._accepted = self._accepted, []
        return Synced(report, [*behind], [], accepted)

    def defer(self, uids: list[str]) -> None:
        self._accepted += uids

    def catch_up(self, deadline: float) -> Synced:
        return self.synced(None, self.engine.catch_up(deadline))

    def init(self, progress: Any) -> Synced:
        from ledger.mirror.importing import initialise

        return self.synced(initialise(self.engine, progress))

    def import_paths(self, *given: Any) -> Synced:
        from ledger.mirror.importing import import_paths

        return self.synced(import_paths(self.engine, *given))

    def sync(self, progress: Any, force: bool) -> Synced:
        from ledger.mirror.importing import synchronise

        return self.synced(synchronise(self.engine, progress, force=force))

    def trust(self, progress: Any) -> Synced:
        from ledger.mirror.managing import approve_config

        return self.synced(approve_config(self.engine, progress))

    def forget(self, path: Any) -> Synced:
        from ledger.mirror.managing import forget

        return self.synced(forget(self.engine, path))

    def sources(self) -> Any:
        from ledger.mirror.managing import list_sources

        return list_sources(self.engine)
