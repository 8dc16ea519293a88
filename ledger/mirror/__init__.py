"""Keeps the ledger true to the files that people keep. Cheap to import: hooks come through here."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ledger.config import Config
from ledger.errors import InvalidInput, StoreUnavailable
from ledger.location import Location
from ledger.mirror.cache import Cache, moved_lines
from ledger.mirror.changes import Changes, changes_since
from ledger.mirror.places import Places
from ledger.mirror.worktrees import visit_recent
from ledger.model.records import Record, SourceRef
from ledger.plugins import Plugins
from ledger.store import Store

if TYPE_CHECKING:
    from ledger.model.sources import ImportReport, Scan
    from ledger.store.transaction import Transaction


@dataclass
class Mirror:
    store: Store
    location: Location
    config: Config
    plugins: Plugins
    on_scan: "Callable[[Transaction, Scan, SourceRef], ImportReport]"
    on_accepted: Callable[[list[str]], list[str]]
    """Given the decisions that a file has newly accepted, after the commit. Returns warnings."""
    is_visited: bool = False
    """This is another worktree than the one that the command runs in."""

    def catch_up(self, deadline: float) -> list[str]:
        """Sync the sources that have changed. Returns what is still behind, or unreadable."""
        try:
            places, cache, changes = self.survey()
            if changes:
                from ledger.mirror.session import Session
                from ledger.mirror.syncing import Sync

                behind = Sync(Session(self, places, cache, deadline=deadline)).catch_up(changes)
            else:
                cache.save()
                behind = [*places.problems, *cache.problems()]
        except (InvalidInput, StoreUnavailable) as error:
            return [f"the sources were not checked for changes: {error}"]
        visits = (
            visit_recent(self, len(cache.files), deadline) if cache.folders or cache.files else []
        )
        return [*behind, *(warning for each in visits for warning in each.warnings)]

    def survey(self) -> tuple[Places, Cache, Changes]:
        """What is mirrored, what it was when last read, and what has changed since."""
        reader = self.store.reader
        places = Places(self.location, self.config, reader, is_shared=self.store.is_team)
        cache = Cache.load(self.store.folder, self.location.root, reader.log)
        if not cache.seen and self.location.root != self.location.main_root:
            cache.start_from(Cache.load(self.store.folder, self.location.main_root, reader.log))
        left = {} if self.is_visited else cache.seen.get("left", {})
        for path in left.pop("unread_scans", ()):
            cache.doubt(path)
        changes = changes_since(cache, places)
        changes.rescan |= bool(left)
        return places, cache, changes

    def placed(self, record: Record) -> Record:
        """With the line that it is on now. The log has the line that it last changed on."""
        if record.source and record.source_uid:
            lines = moved_lines(self.store.folder, self.location.root, record.source_uid)
            record.source = SourceRef(record.source.path, lines.get(record.uid, record.source.line))
        return record
