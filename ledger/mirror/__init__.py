"""Keeps the ledger true to the files and trackers that people keep.

`scan` finds what has changed, `diff` turns that into steps, and `sync` appends them.
Hooks come through here, so `diff` and `sync` are loaded only once something has changed.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from ledger.errors import InvalidInput, StoreUnavailable
from ledger.git import GitTimeout
from ledger.mirror.scan.cache import STANDARD_INPUT, moved_lines
from ledger.mirror.scan.survey import Workspace
from ledger.mirror.synced import FoundScan, Synced
from ledger.model.records import Record, SourceRef

if TYPE_CHECKING:
    import threading

    from ledger.config import Config
    from ledger.git.refs import Refs
    from ledger.location import Location
    from ledger.mirror.reports import Discovery, Sources, Trusted
    from ledger.model.coverage import Coverage
    from ledger.model.drafts import Draft
    from ledger.model.services import ServiceState
    from ledger.model.sources import ImportReport
    from ledger.model.times import Time
    from ledger.plugins import Plugins
    from ledger.progress import Progress
    from ledger.store import Store

__all__ = ["STANDARD_INPUT", "FoundScan", "Mirror", "Synced"]

_GIT_SECONDS = 10.0


class Mirror:
    def __init__(self, store: Store, location: Location, config: Config, plugins: Plugins) -> None:
        self.location = location
        self._workspace = Workspace(store, location, config, plugins)

    def catch_up(self, deadline: float) -> Synced[ImportReport | None]:
        """Sync the sources that have changed. With a deadline, mere documents are left."""
        workspace = self._workspace
        synced: Synced[ImportReport | None]
        try:
            places, cache, changes = workspace.survey(with_documents=deadline == math.inf)
            workspace.adopt_view(places, cache)
            if changes:
                from ledger.mirror.sync.sync_context import SyncContext
                from ledger.mirror.sync.whole_pass import Sync

                context = SyncContext(workspace, places, cache, deadline=deadline)
                synced = Sync(context).catch_up(changes)
            else:
                accepted = cache.take_deferred()
                cache.save()
                synced = Synced(None, [*places.problems, *cache.problems()], accepted=accepted)
        except (InvalidInput, StoreUnavailable, GitTimeout) as error:
            return Synced(None, [f"the sources were not checked for changes: {error}"])
        if (cache.folders or cache.watched) and self.location.has_worktrees:
            from ledger.mirror.worktrees import visit_recent

            for visit in visit_recent(workspace, len(cache.watched), deadline):
                synced.behind += visit.warnings
        return synced

    def discover(self) -> None:
        """Look for sources in the whole project from now on. The next sync reads them."""
        from ledger.mirror.commands import start_discovery

        start_discovery(self._workspace)

    def init(self, progress: Progress) -> Synced[Discovery]:
        from ledger.mirror.commands import initialise

        return initialise(self._workspace, progress)

    def import_paths(
        self, paths: Sequence[Path], stream: BinaryIO | None, progress: Progress
    ) -> Synced[ImportReport]:
        from ledger.mirror.commands import import_paths

        return import_paths(self._workspace, paths, stream, progress)

    def sync(self, progress: Progress, *, force: bool = False) -> Synced[ImportReport]:
        from ledger.mirror.commands import synchronise

        return synchronise(self._workspace, progress, force=force)

    def watch(self, stop: threading.Event, *, poll: bool = False) -> Iterator[Synced[ImportReport]]:
        """The first sync, and each later one that has something to report, until `stop` is set."""
        from ledger.mirror.watcher import Watcher

        return Watcher(self._workspace, stop).syncs(poll=poll)

    def trust(self, progress: Progress) -> Synced[Trusted]:
        from ledger.mirror.commands import approve_config

        return approve_config(self._workspace, progress)

    def forget(self, path: Path, *, keep: bool = False) -> Synced[ImportReport]:
        from ledger.mirror.commands import forget

        return forget(self._workspace, path, keep)

    def take_drafts(
        self,
        name: str,
        drafts: Iterable[Draft],
        *,
        complete: bool = True,
        refreshed_at: Time | None = None,
        cursor: str | None = None,
        replaces: Sequence[str] = (),
        deadline: float = math.inf,
    ) -> Synced[ImportReport]:
        """Mirror a source that is no file. Only if they are `complete` have the others vanished.

        `replaces` names files that are its exports. It takes over their records, and they are no
        longer read. `deadline` limits the wait for other writers.
        """
        from ledger.mirror.sync.one_service import take_drafts

        return take_drafts(
            self._workspace,
            name,
            drafts,
            complete=complete,
            refreshed_at=refreshed_at,
            cursor=cursor,
            replaces=replaces,
            deadline=deadline,
        )

    def services(self) -> dict[str, ServiceState]:
        """By the `source_uid` of their records."""
        from ledger.mirror.scan.services import service_states

        return service_states(self._workspace.store)

    def service(self, name: str) -> ServiceState | None:
        return next((each for each in self.services().values() if each.name == name), None)

    def refreshed_at(self, record: Record) -> str | None:
        """When its source was last read, if that is no file."""
        if not (record.mirrored and record.source_uid and record.source) or record.source.line:
            return None
        service = self.services().get(record.source_uid)
        return service.refreshed_at if service else None

    def forget_service(self, name: str, *, keep: bool = False) -> Synced[ImportReport]:
        from ledger.mirror.commands import forget_service

        return forget_service(self._workspace, name, keep)

    def sources(self) -> Sources:
        from ledger.mirror.commands import list_sources

        return list_sources(self._workspace)

    def coverage(self) -> Coverage:
        """As of the last sync."""
        from ledger.mirror.coverage import coverage_of

        return coverage_of(self._workspace)

    def scans_taken(self, scans: Iterable[FoundScan]) -> None:
        """Call once they are committed."""
        if paths := {each.source.path for each in scans}:
            cache = self._workspace.cache()
            cache.note_scans_taken(paths)
            cache.save()

    def defer(self, accepted: Sequence[str]) -> None:
        """Accepted decisions that there was no time to judge. The next sync gives them again."""
        if accepted:
            cache = self._workspace.cache()
            cache.defer(accepted)
            cache.save()

    @property
    def refs(self) -> Refs:
        """As they are now."""
        return self._workspace.places().refs

    def branch_exists(self, name: str) -> bool:
        """Another machine's branch cannot be seen from here, so it is never taken for deleted."""
        refs = self.refs
        if self._workspace.store.is_team or refs.exists(name):
            return True
        # Under its new name this is the branch itself, which a scan here can speak for.
        return self._new_name_of(name) not in (None, refs.side_branch, refs.default)

    def was_called(self, name: str) -> bool:
        """Whether that is a former name of the side branch that is checked out."""
        here = self.refs.side_branch
        return here is not None and not self.refs.exists(name) and self._new_name_of(name) == here

    def _new_name_of(self, branch: str) -> str | None:
        from ledger.git.history import History

        return History(self.location.root, self.refs, lambda: _GIT_SECONDS).new_name_of(branch)

    def placed(self, record: Record) -> Record:
        """With the line that it is on now. The log has the line that it last changed on."""
        if record.source and record.source_uid:
            lines = moved_lines(self._workspace.store.folder, self.location.root, record.source_uid)
            record.source = SourceRef(record.source.path, lines.get(record.uid, record.source.line))
        return record
