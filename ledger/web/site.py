"""What the server keeps between requests."""

import secrets
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from starlette.requests import Request

from ledger import Ledger, LedgerError, Verdict
from ledger.model.catalogue import Verb
from ledger.web.triage_rows import TriageRows

Item = TypeVar("Item")
_REMEMBERED = 50
_MOST_EVENTS_SINCE = 5000


class Recent(Generic[Item]):
    """The latest results, each under a name that can stand in an address."""

    def __init__(self) -> None:
        self._items: dict[str, tuple[Item, int]] = {}
        self._lock = threading.Lock()

    def add(self, item: Item, ledger: Ledger) -> str:
        name, position = secrets.token_hex(8), ledger.memory.latest_events(1)[0].position
        with self._lock:
            self._items = dict([*self._items.items(), (name, (item, position))][-_REMEMBERED:])
        return name

    def get(self, name: str | None) -> Item | None:
        kept = self._items.get(name or "")
        return kept[0] if kept else None

    def to_show(self, name: str | None, ledger: Ledger) -> Item | None:
        """None after an erasure too, since it may quote what was erased."""
        if (kept := self._items.get(name or "")) is None:
            return None
        (item, position), memory = kept, ledger.memory
        head = memory.latest_events(1)[0].position
        if not 0 <= head - position <= _MOST_EVENTS_SINCE:
            return None
        since = memory.latest_events(head - position, before=head + 1)
        return None if any(each.verb == Verb.ERASED for each in since) else item


@dataclass(slots=True, frozen=True)
class Offer:
    """A button that follows from an action, such as Undo."""

    label: str
    action: str
    fields: dict[str, str] = field(default_factory=dict)


@dataclass(slots=True, frozen=True)
class Outcome:
    """What an action did."""

    message: str
    details: list[str] = field(default_factory=list)
    offer: Offer | None = None
    is_refusal: bool = False
    changed: list[str] = field(default_factory=list)
    """The uids that Undo puts back, if they are still in `status`."""
    status: str = ""


class Site:
    def __init__(self, ledger: Ledger) -> None:
        self._opened = [ledger]
        self._settings = self._read_settings()
        self._lock = threading.Lock()
        self.settings_fault = ""
        self.rows = TriageRows()
        self.outcomes = Recent[Outcome]()
        self.checks = Recent[tuple[str, Verdict, bool]]()
        """A plan, its verdict, and whether the gate was on."""

    @property
    def ledger(self) -> Ledger:
        """Opened anew once its settings have changed, since they also choose the plugins."""
        with self._lock:
            if (settings := self._read_settings()) != self._settings:
                self._settings = settings
                try:
                    self._opened.append(Ledger.open(self._opened[0].location.root, create=False))
                    self.settings_fault = ""
                except LedgerError as error:
                    self.settings_fault = f"{error} This page goes on with the earlier settings."
            return self._opened[-1]

    def warm_up(self) -> None:
        """While the browser starts. The first page reports whatever goes wrong here."""
        with suppress(LedgerError):
            self.rows.current(self.ledger)

    def close(self) -> None:
        """Not sooner: a request may still be using an earlier one. The first is the caller's."""
        for ledger in self._opened[1:]:
            ledger.close()

    def _read_settings(self) -> bytes | None:
        try:
            return self._opened[0].location.config_file.read_bytes()
        except OSError:
            return None  # Opening the ledger says why, if the file is there.


def site_of(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


def ledger_of(request: Request) -> Ledger:
    return site_of(request).ledger
