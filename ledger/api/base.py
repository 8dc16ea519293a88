"""The one place where the parts are wired together."""

import os
import threading
from abc import ABC, abstractmethod
from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any, Self

from ledger.api import identity, intake
from ledger.config import Config, load_config
from ledger.errors import StoreUnavailable
from ledger.gate import Gate
from ledger.gate.memory import Memory, Shelf
from ledger.location import Location, locate, personal_folder
from ledger.mirror import Mirror
from ledger.model.events import Actor
from ledger.model.redaction import storable
from ledger.plugins import CHECKS, PluginInfo, Plugins
from ledger.progress import Progress, unwatched
from ledger.search import Search
from ledger.store import Store, lookup
from ledger.store.inbox import Inbox

if TYPE_CHECKING:
    from ledger.model.records import SourceRef
    from ledger.model.sources import ImportReport, Scan
    from ledger.store.transaction import Transaction


class LedgerBase(ABC):
    def __init__(
        self,
        location: Location,
        config: Config,
        plugins: Plugins,
        store: Store,
        actor: Actor | None = None,
    ) -> None:
        self.location = location
        self.config = config
        self.warnings = store.problems
        """What went wrong without stopping the work, such as an observer that raised."""
        self.progress: Progress = unwatched
        self._plugins = plugins
        self._store = store
        self._given_actor = actor
        self._personal: Self | None = None
        self._opening_personal = threading.Lock()
        self._inbox = Inbox(location)
        self._search = Search(store, config)
        self._mirror = Mirror(
            store,
            location,
            config,
            plugins,
            on_scan=self._take_scan,
            on_accepted=self._gate_accepted,
        )
        self._shelf = Shelf(
            location, config, store, self._search, lambda: self._person, self._personal_shelf
        )
        self._gate = Gate(self._shelf, plugins)
        store.after_commit = self._notify

    @classmethod
    def open(
        cls,
        path: str | os.PathLike[str] = ".",
        *,
        plugins: Iterable[object] = (),
        actor: Actor | None = None,
        create: bool = True,
    ) -> Self:
        """The ledger of the project that `path` lies in. Safe to share between threads.

        A missing store is made on first use, unless `create` is false. Without `actor`, writes are
        the owner's, or the agent's if this runs in an agent's shell.
        """
        location = locate(path)
        config = load_config(location.config_file)
        store = Store(location.store, os.environ.get("LEDGER_URL") or None, create=create)
        return cls(location, config, Plugins(plugins, config.disabled_plugins), store, actor)

    @property
    def exists(self) -> bool:
        return self._store.exists()

    @property
    def lock_timeout(self) -> float:
        """The most seconds that a write waits for other writers."""
        return self._store.lock_timeout

    @lock_timeout.setter
    def lock_timeout(self, seconds: float) -> None:
        self._store.lock_timeout = seconds

    @property
    def personal(self) -> Self:
        """The user's own ledger, the same in every project. It is never a team database."""
        with self._opening_personal:
            if self._personal is None:
                folder = personal_folder()
                store = Store(folder, create=True)
                store.problems = self.warnings
                location = Location(folder, folder)
                personal = type(self)(location, Config(), Plugins(), store, self._given_actor)
                self._personal = personal._personal = personal
            return self._personal

    @property
    def actor(self) -> Actor:
        """Who writes are attributed to."""
        return self._acting(None)

    @property
    def memory(self) -> Memory:
        """The read-only view that plugins are given. It does not look for changed sources."""
        return Memory(self._shelf)

    def plugins(self) -> list[PluginInfo]:
        return self._plugins.describe()

    def close(self) -> None:
        if self._personal not in (None, self):
            self.personal.close()
        self._search.close()
        self._store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def _acting(self, actor: Actor | None, session: str | None = None) -> Actor:
        actor = actor or self._given_actor or self._identified
        name = actor.name or (self._person if actor.role == "owner" else None)
        return _stored_actor(actor.role, name, session or actor.session, self.location.branch)

    @cached_property
    def _identified(self) -> Actor:
        named = self._plugins.collect(
            CHECKS, "identify_actor", self.warnings, environment=os.environ
        )
        return named[0] if named else Actor()

    @cached_property
    def _person(self) -> str:
        return identity.person(self.location.root)

    def _personal_shelf(self) -> Shelf:
        return self.personal._shelf._replace(personal=None)

    def _is_only_personal(self, record_id: str) -> bool:
        """Whether the id names nothing in the project, but something of the user's own."""
        # The project first, so that a damaged personal ledger cannot stop work on it.
        if self._personal is self or (
            self.exists and lookup.resolve(self._store.reader, record_id)
        ):
            return False
        personal = self.personal
        return personal.exists and bool(lookup.resolve(personal._store.reader, record_id))

    def _catch_up(self, deadline: float) -> list[str]:
        """Take in the inbox and the changed sources. Returns what is still behind."""
        try:
            self._store.reader  # noqa: B018 - a missing or damaged store is an error, not a lag
        except StoreUnavailable:
            return []  # The read that follows reports it.
        return [*self._drain(deadline), *self._mirror.catch_up(deadline)]

    def _drain(self, deadline: float) -> list[str]:
        return intake.drain(self._inbox, self._store, deadline)

    @abstractmethod
    def _gate_accepted(self, uids: list[str]) -> list[str]:
        """Judge decisions that their files have newly accepted. Returns warnings."""

    def _notify(self, before: int, after: int) -> None:
        if self._plugins.implementations(CHECKS, "on_event"):
            for event in self._store.reader.log.after(before, after):
                self._plugins.collect(CHECKS, "on_event", self.warnings, event=event)

    def _take_scan(
        self, transaction: "Transaction", scan: "Scan", source: "SourceRef"
    ) -> "ImportReport":
        return intake.take_scan(self._mirror, transaction, scan, source)


@lru_cache(maxsize=16)
def _stored_actor(role: Any, *names: str | None) -> Actor:
    return Actor(role, *storable(names))
