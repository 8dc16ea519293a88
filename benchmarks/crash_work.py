"""The work that the crash harness interrupts, and what must hold after each interruption."""

import os
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from unittest import mock

import orjson

from ledger import Ledger

Acknowledge = Callable[[str], None]

_IMPORTED_ROWS = 120
_STATUSES = ("open", "in_progress", "done")


class Broken(AssertionError):
    """A guarantee did not hold."""


def require(condition: object, what: str) -> None:
    if not condition:
        raise Broken(what)


@dataclass
class Site:
    """A project, and all that its ledger has acknowledged."""

    root: Path
    url: str = ""
    acknowledged: set[str] = field(default_factory=set)

    def open(self) -> Ledger:
        self.root.mkdir(parents=True, exist_ok=True)
        place = {"LEDGER_URL": self.url, "LEDGER_DIR": str(self.root / "store")}
        with mock.patch.dict(os.environ, place):
            return Ledger.open(self.root, create=False)

    def audit(self) -> int:
        """Returns the number of events."""
        with self.open() as ledger:
            records = ledger.list().records
            verified = ledger.verify()
        require(verified.ok, f"verify failed: {verified.problems}")
        titles = Counter(record.title for record in records)
        require(all(n == 1 for n in titles.values()), f"doubled: {titles.most_common(3)}")
        stored = {*titles, *(f"{record.title} is {record.status}" for record in records)}
        require(self.acknowledged <= stored, f"lost: {sorted(self.acknowledged - stored)[:5]}")
        return verified.events


def write(site: Site, name: str, acknowledge: Acknowledge) -> None:
    """For ever. It closes now and then, since closing makes a checkpoint."""
    for number in count():
        with site.open() as ledger:
            for kind in ("task", "finding", "journal"):
                added = ledger.add(kind, f"{kind} {name} {number}", text="word " * 400)
                acknowledge(added.title)
                if kind == "task" and added.stored == "recorded":
                    ledger.set(added.id, "done")
                    acknowledge(f"{added.title} is done")


def rebuild(site: Site) -> None:
    with site.open() as ledger:
        ledger.rebuild()


def edit_tracker(site: Site, revision: int) -> dict[str, str]:
    """Changes every status, and adds records. Returns each id's status."""
    wanted = {
        f"job-{number}": _STATUSES[(number + revision) % len(_STATUSES)]
        for number in range(_IMPORTED_ROWS + revision)
    }
    rows = ({"kind": "task", "id": key, "title": key, "status": wanted[key]} for key in wanted)
    (site.root / "tasks.jsonl").write_bytes(b"".join(orjson.dumps(row) + b"\n" for row in rows))
    return wanted


def import_tracker(site: Site) -> dict[str, str]:
    with site.open() as ledger:
        ledger.import_(site.root / "tasks.jsonl")
        return {record.id: record.status for record in ledger.list().records if record.mirrored}


def restore(site: Site, export: Path) -> None:
    with site.open() as ledger:
        ledger.restore(export)


def head_of(site: Site) -> str | None:
    """None where there is no ledger."""
    with site.open() as ledger:
        if not ledger.exists:
            return None
        verified = ledger.verify()
    require(verified.ok, f"verify failed: {verified.problems}")
    return verified.head
