"""What the server keeps between requests."""

import secrets
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from starlette.requests import Request

from ledger import Ledger, LedgerError, Verdict
from ledger.web.triage_rows import TriageRows

Item = TypeVar("Item")
_REMEMBERED = 50


class Recent(Generic[Item]):
    """The latest results, each under a name that can stand in an address."""

    def __init__(self) -> None:
        self._items: dict[str, Item] = {}
        self._lock = threading.Lock()

    def add(self, item: Item) -> str:
        name = secrets.token_hex(8)
        with self._lock:
            self._items = dict([*self._items.items(), (name, item)][-_REMEMBERED:])
        return name

    def get(self, name: str | None) -> Item | None:
        return self._items.get(name or "")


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
