"""All that can be triaged, in brief and in memory, so that filters and their counts are quick."""

import threading
from collections import Counter
from dataclasses import replace
from typing import NamedTuple

from ledger import Ledger, Record
from ledger.model import kinds
from ledger.model.events import Event
from ledger.model.record_filter import TOP_FOLDER, Facets, RecordFilter

KINDS = ("finding", "followup", "incident", "decision")
CLOSED = "closed"
_READ_AT_ONCE = 5000


class Row(NamedTuple):
    uid: str
    kind: str
    status: str
    facets: Facets
    position: int
    status_at: str
    is_in_a_file: bool

    @property
    def state(self) -> str:
        """Its status, or `closed` for any that ends it."""
        return CLOSED if self.status in kinds.CLOSED or self.status == "rejected" else self.status


class TriageRows:
    """Follows the log. Safe to share between threads."""

    def __init__(self) -> None:
        self._rows: dict[str, Row] = {}
        self._last: Event | None = None
        self._lock = threading.Lock()

    def current(self, ledger: Ledger) -> tuple[list[Row], int]:
        """With the position in the log that they are as of."""
        with self._lock:
            head = ledger.memory.latest_events(1)[0]
            if not self._follow(ledger, head):
                self._read_all(ledger)
            self._last = head
            return list(self._rows.values()), head.position

    def _follow(self, ledger: Ledger, head: Event) -> bool:
        last = self._last
        if last is None or not 0 <= head.position - last.position <= _READ_AT_ONCE:
            return False
        memory = ledger.memory
        *news, known = memory.latest_events(
            head.position - last.position + 1, before=head.position + 1
        )
        if known.hash != last.hash:
            return False  # A restore has replaced the log.
        for uid in {each.record for each in news if each.noun in KINDS}:
            if record := memory.get(uid):
                self._take(record)
        return True

    def _read_all(self, ledger: Ledger) -> None:
        self._rows, self._last, offset = {}, None, 0
        while records := ledger.list(KINDS, limit=_READ_AT_ONCE, offset=offset).records:
            for record in records:
                self._take(record)
            offset += len(records)

    def _take(self, record: Record) -> None:
        if record.erased:
            self._rows.pop(record.uid, None)
            return
        self._rows[record.uid] = Row(
            record.uid,
            record.kind,
            record.status,
            Facets.of(record),
            record.position,
            record.status_at or record.created_at,
            record.mirrored and not record.missing_from_source,
        )


def awaiting(kind: str) -> str:
    """The status in which a record of this kind needs the owner."""
    return kinds.default_status(kind)


def in_state(rows: list[Row], kind: str, state: str) -> list[Row]:
    return [row for row in rows if row.kind == kind and state in (row.status, row.state)]


def admitted(rows: list[Row], wanted: RecordFilter) -> list[Row]:
    fitting = set(filter(wanted.admits, {row.facets for row in rows}))
    return [row for row in rows if row.facets in fitting]


def most_urgent_first(rows: list[Row]) -> list[Row]:
    """By severity. Of what is closed, the latest first, which is what one comes back for."""
    if rows and rows[0].state == CLOSED:
        return sorted(rows, key=lambda row: (row.status_at, -row.position), reverse=True)
    ranks = {name: rank for rank, name in enumerate(kinds.SEVERITIES)}
    unrated = kinds.severity_rank(None)
    return sorted(
        rows,
        key=lambda row: (
            ranks.get(row.facets.severity, unrated),
            row.is_in_a_file,
            row.position if row.kind == "finding" else -row.position,
        ),
    )


def choices(rows: list[Row], wanted: RecordFilter) -> dict[str, dict[str, int]]:
    """For each part of the filter, its values and what each would leave, given the other parts."""
    counts = Counter(row.facets for row in rows)
    found: dict[str, dict[str, int]] = {}
    for name in Facets._fields:
        others, chosen = replace(wanted, **{name: ""}), getattr(wanted, name)
        tally: Counter[str] = Counter({chosen: 0} if chosen else {})
        for facets, count in counts.items():
            if (value := getattr(facets, name)) and others.admits(facets):
                for each in _folders_offered(value, chosen) if name == "folder" else [value]:
                    tally[each] += count
        found[name] = dict(
            tally.most_common() if name in ("tool", "rule") else sorted(tally.items())
        )
    order = {name: rank for rank, name in enumerate(kinds.SEVERITIES)}
    severities = sorted(found["severity"].items(), key=lambda each: order.get(each[0], len(order)))
    return found | {"severity": dict(severities)}


def _folders_offered(folder: str, chosen: str) -> list[str]:
    """Those two deep, and those on the way to the chosen one or just inside it."""
    if folder == TOP_FOLDER:
        return [folder]
    steps = folder.split("/")
    above = ["/".join(steps[:depth]) for depth in range(len(steps) + 1)]
    return [
        above[depth]
        for depth in range(1, len(above))
        if above[depth] and (depth <= 2 or f"{chosen}/".startswith(f"{above[depth - 1]}/"))
    ]
