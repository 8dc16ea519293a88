"""The one place where a ledger's parts are wired together."""

from __future__ import annotations

import os
import threading
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any

from ledger.api import identity
from ledger.config import Config
from ledger.gate.memory import Shelf
from ledger.location import SHARED_FOLDER, Location, personal_folder
from ledger.mirror import Mirror
from ledger.model.events import Actor
from ledger.model.redaction import storable
from ledger.plugins import CHECKS, Plugins
from ledger.progress import Progress, unwatched
from ledger.search import Search
from ledger.store import Store, lookup
from ledger.store.inbox import Inbox

if TYPE_CHECKING:
    from pathlib import Path

    from ledger.api.snapshots import SnapshotTaker
    from ledger.share.folder import SharedFolder

_WAIT_ON_CLOSE = 0.25


class Parts:
    """What `Ledger` hands to the function behind each of its methods."""

    def __init__(
        self,
        location: Location,
        config: Config,
        plugins: Plugins,
        store: Store,
        actor: Actor | None = None,
        *,
        is_personal: bool = False,
    ) -> None:
        self.location = location
        self.config = config
        self.plugins = plugins
        self.store = store
        self.is_personal = is_personal
        self.warnings = store.problems
        self.progress: Progress = unwatched
        self.inbox = Inbox(location)
        self.search = Search(store, config)
        self.mirror = Mirror(store, location, config, plugins)
        self.is_hurried = False
        """While a check takes in changes. The next write copies them to the snapshot."""
        self._given_actor = actor
        self._personal = self if is_personal else None
        self._quotes: Parts | None = None
        self._opening_personal = threading.Lock()
        self.has_written = False
        store.after_commit = self._observe
        store.id_tag = self._id_tag

    @property
    def shelf(self) -> Shelf:
        personal = None if self.is_personal else lambda: self.personal.shelf
        return Shelf(
            self.location,
            self.config,
            self.store,
            self.search,
            lambda: self.person,
            personal,
            refreshed_at=self.mirror.refreshed_at,
            quotes=self._shelf_of_quotes,
        )

    @property
    def personal(self) -> Parts:
        with self._opening_personal:
            if self._personal is None:
                plugins = Plugins(disabled=self.config.disabled_plugins)
                self._personal = self._private(personal_folder(), plugins)
            return self._personal

    @property
    def quotes(self) -> Parts:
        """The store of the owner's words. No observer is told of what goes into it."""
        from ledger.quote_spool import Spool

        with self._opening_personal:
            if self._quotes is None:
                self._quotes = self._private(Spool(self.location.store).folder, Plugins())
                self._quotes.store.after_commit = None
            return self._quotes

    def close_quotes(self) -> None:
        if self._quotes:
            self._quotes.close()
        self._quotes = None

    def _shelf_of_quotes(self) -> Shelf | None:
        from ledger.api.quotes import opened

        found = opened(self)
        return found.shelf if found else None

    def _private(self, folder: Path, plugins: Plugins) -> Parts:
        store = Store(folder, create=True)
        store.problems = self.warnings
        location = Location(folder, folder)
        return Parts(location, Config(), plugins, store, self._given_actor, is_personal=True)

    def shared_folder(self) -> SharedFolder | None:
        """Asked anew each time: a pull or a change of branch can bring it."""
        if self.is_personal or self.store.is_team:
            return None
        return shared_folder_of(self.location, self.config)

    def holder_of(self, record_id: str) -> Parts:
        """The personal ledger, if the id names something there and nothing in the project."""
        if record_id.startswith(("said-", "r")) and not self._has(record_id):
            from ledger.api.quotes import opened

            if (quotes := opened(self)) and quotes._has(record_id):
                return quotes
        # The project first, so that a damaged personal ledger cannot stop work on it.
        if self.is_personal or self._has(record_id) or not self.personal._has(record_id):
            return self
        return self.personal

    @property
    def actor(self) -> Actor:
        return self.acting(None)

    def acting(self, actor: Actor | None, session: str | None = None) -> Actor:
        actor = actor or self._given_actor or self._identified
        name = actor.name or (self.person if actor.role == "owner" else None)
        return _stored_actor(actor.role, name, session or actor.session, self.location.branch)

    @cached_property
    def person(self) -> str:
        return identity.person(self.location.root)

    @cached_property
    def snapshots(self) -> SnapshotTaker:
        from ledger.api.snapshots import SnapshotTaker

        return SnapshotTaker(self)

    def close(self) -> None:
        if "snapshots" in vars(self) and self.snapshots.owed:
            self.snapshots.take(_WAIT_ON_CLOSE)
            self.snapshots.owed = 0
        if self._personal and not self.is_personal:
            self._personal.close()
        self.close_quotes()
        self.search.close()
        self.store.close()

    def _id_tag(self, ledger_id: str) -> str:
        if self.is_personal or self.store.is_team or not _may_share(self.location, self.config):
            return ""
        from ledger.share.folder import id_tag

        return id_tag(self.location, ledger_id)

    def _has(self, record_id: str) -> bool:
        return self.store.exists() and bool(lookup.resolve(self.store.reader, record_id))

    @cached_property
    def _identified(self) -> Actor:
        named = self.plugins.collect(
            CHECKS, "identify_actor", self.warnings, environment=os.environ
        )
        return named[0] if named else Actor()

    def _observe(self, before: int, after: int) -> None:
        self.has_written = True
        if not (self.is_hurried or self.is_personal):
            self.snapshots.follow(after - before)
        if self.plugins.implementations(CHECKS, "on_event"):
            for event in self.store.reader.log.after(before, after):
                self.plugins.collect(CHECKS, "on_event", self.warnings, event=event)


def shared_folder_of(location: Location, config: Config) -> SharedFolder | None:
    if not _may_share(location, config):
        return None
    from ledger.share.folder import find_folder

    return find_folder(location, config)


def _may_share(location: Location, config: Config) -> bool:
    """Quick, so that a project that has never shared loads none of that code."""
    signs = (f"{location.root}/{SHARED_FOLDER}", f"{location.store}/share")
    return "share" in config.tables or any(os.access(each, os.F_OK) for each in signs)


@lru_cache(maxsize=16)
def _stored_actor(role: Any, *names: str | None) -> Actor:
    return Actor(role, *storable(names))
