"""All that can be triaged, in brief and in memory, so that filters and their counts are quick."""

import threading
from collections import Counter
from operator import attrgetter
from typing import NamedTuple

from ledger import Ledger, Record
from ledger.model import kinds, times
from ledger.model.events import Event
from ledger.model.record_filter import TOP_FOLDER, UNRATED, Facets, RecordFilter

KINDS = ("finding", "followup", "incident", "decision")
CLOSED = "closed"
_MOST_FOLLOWED = 5000


class TriageRow(NamedTuple):
    uid: str
    status: str
    facets: Facets
    position: int
    is_in_a_file: bool
    urgency: float
    """The least comes first: the most severe or, of what is closed, the latest."""


Groups = dict[tuple[str, str], list[TriageRow]]
"""By kind and state, which is the status, or `closed` for any that ends a record."""


class TriageRows:
    """Follows the log. Safe to share between threads."""

    def __init__(self) -> None:
        self._groups: dict[tuple[str, str], dict[str, TriageRow]] = {}
        self._last: Event | None = None
        self._branch: str | None = None
        self._lock = threading.Lock()

    def current(self, ledger: Ledger) -> tuple[Groups, int]:
        """With the position in the log that they are as of."""
        with self._lock:
            head = ledger.memory.latest_events(1)[0]
            branch = ledger.location.branch
            # A side branch shows statuses of its own.
            if branch != self._branch or not self._follow(ledger, head):
                self._read_all(ledger)
            self._last, self._branch = head, branch
            return {key: [*rows.values()] for key, rows in self._groups.items()}, head.position

    def _follow(self, ledger: Ledger, head: Event) -> bool:
        last = self._last
        if last is None or not 0 <= head.position - last.position <= _MOST_FOLLOWED:
            return False
        memory = ledger.memory
        *news, known = memory.latest_events(
            head.position - last.position + 1, before=head.position + 1
        )
        if known.hash != last.hash:
            return False  # A restore has replaced the log.
        for uid in dict.fromkeys(each.record for each in news[::-1] if each.noun in KINDS):
            for rows in self._groups.values():
                rows.pop(uid, None)
            if record := memory.get(uid):
                self._take(record)
        return True

    def _read_all(self, ledger: Ledger) -> None:
        self._groups, self._last = {}, None
        for record in ledger.list(KINDS).records:
            self._take(record)

    def _take(self, record: Record) -> None:
        if record.erased:
            return
        is_in_a_file = record.mirrored and not record.missing_from_source
        state = state_of(record.status)
        urgency: float
        if state == CLOSED:
            urgency = -times.to_datetime(record.status_at or record.created_at).timestamp()
        else:
            # Findings are read in their report's order, and the others newest first.
            order = record.position if record.kind == "finding" else -record.position
            urgency = (2 * kinds.severity_rank(record.severity) + is_in_a_file) * 2**40 + order
        row = TriageRow(
            record.uid, record.status, Facets.of(record), record.position, is_in_a_file, urgency
        )
        self._groups.setdefault((record.kind, state), {})[record.uid] = row


def state_of(status: str) -> str:
    return CLOSED if status in kinds.CLOSED or status == "rejected" else status


def awaiting(kind: str) -> str:
    """The status in which a record of this kind needs the owner."""
    return kinds.default_status(kind)


def sizes(groups: Groups) -> Counter[tuple[str, str]]:
    return Counter({key: len(rows) for key, rows in groups.items()})


def in_state(groups: Groups, kind: str, state: str) -> list[TriageRow]:
    """`state` may also be one of the closed statuses."""
    rows = groups.get((kind, state_of(state)), [])
    return rows if state == state_of(state) else [row for row in rows if row.status == state]


def admitted(rows: list[TriageRow], wanted: RecordFilter, but: str = "") -> list[TriageRow]:
    """A part of the filter at a time, so that each of its values is judged only once."""
    for place, name in enumerate(Facets._fields):
        if name != but and (chosen := getattr(wanted, name)):
            part, blank = RecordFilter(**{name: chosen}), Facets("", "", "", "")
            values = {row.facets[place] for row in rows}
            fitting = {each for each in values if part.admits(blank._replace(**{name: each}))}
            rows = [row for row in rows if row.facets[place] in fitting]
    return rows


def most_urgent_first(rows: list[TriageRow]) -> list[TriageRow]:
    return sorted(rows, key=attrgetter("urgency"))


def tally(rows: list[TriageRow], name: str) -> Counter[str]:
    counts = Counter(map(attrgetter(f"facets.{name}"), rows))
    del counts[""]
    return counts


def by_severity(rows: list[TriageRow]) -> dict[str, int]:
    counts = tally(rows, "severity")
    return {name: counts[name] for name in (*kinds.SEVERITIES, UNRATED) if name in counts}


def choices(rows: list[TriageRow], wanted: RecordFilter) -> dict[str, dict[str, int]]:
    """For each part of the filter, its values and what each would leave, given the other parts."""
    left = {name: admitted(rows, wanted, but=name) for name in Facets._fields}
    folders: Counter[str] = Counter()
    for folder, count in tally(left["folder"], "folder").items():
        folders.update(dict.fromkeys(_folders_offered(folder, wanted.folder), count))
    found = {
        "severity": by_severity(left["severity"]),
        "tool": dict(tally(left["tool"], "tool").most_common()),
        "rule": dict(tally(left["rule"], "rule").most_common()),
        "folder": dict(sorted(folders.items())),
    }
    for name, options in found.items():
        if chosen := getattr(wanted, name):
            options.setdefault(chosen, 0)
    return found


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
