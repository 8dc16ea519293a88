"""How much is open, and how far behind each group is. It only reads."""

from dataclasses import dataclass, field

from ledger.model import times
from ledger.model.kinds import SEVERITIES
from ledger.queue.failed_scans import FailedScan
from ledger.queue.leases import EXPIRED, groups
from ledger.queue.settings import DEFAULT_GROUP
from ledger.store.backlog import Backlog
from ledger.store.keys import EVERYONE
from ledger.store.reader import Reader, Where


@dataclass(slots=True, frozen=True)
class Parked:
    id: str
    title: str
    attempts: int
    failure: str


@dataclass(slots=True, frozen=True)
class GroupStatus:
    group: str
    depth: int
    """Not yet acknowledged and not parked. It includes `leased`."""
    leased: int
    parked: int
    oldest_age_seconds: float | None
    """Of all that it has not acknowledged, parked or not."""
    parked_findings: list[Parked]


@dataclass(slots=True)
class QueueStatus:
    open: int
    by_severity: dict[str, int]
    candidates: int
    groups: list[GroupStatus]
    inbox: int = 0
    """Findings that are not in the log yet."""
    degraded: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    """Why `fail_on` fails. Empty if it passes, or was not asked for."""
    failed_scans: list[FailedScan] = field(default_factory=list)
    """Those that no successful scan has followed."""
    unreadable_reports: list[str] = field(default_factory=list)


def read_status(reader: Reader, max_attempts: int) -> QueueStatus:
    with reader.connection.snapshot():
        counts = Backlog(reader).open_by_rank()
        rows_of = {name: name for name in groups(reader)} or {DEFAULT_GROUP: EVERYONE}
        return QueueStatus(
            open=sum(counts.values()),
            by_severity={name: counts.get(rank, 0) for rank, name in enumerate(SEVERITIES)},
            candidates=reader.count(Where(["finding"], ["candidate"])),
            groups=[_group(reader, name, rows, max_attempts) for name, rows in rows_of.items()],
        )


def _group(reader: Reader, name: str, rows: str, max_attempts: int) -> GroupStatus:
    now, backlog = times.now(), Backlog(reader)
    total, leased, oldest = backlog.totals(rows, now)
    stuck = backlog.stuck(rows, now, max_attempts)
    records = reader.stored(uid for uid, *_ in stuck)
    parked = [
        Parked(records[uid].id, records[uid].title, tries, code if state == "parked" else EXPIRED)
        for uid, tries, state, code in stuck
    ]
    age = round(max(times.days_between(oldest, now), 0) * 86_400, 3) if oldest else None
    return GroupStatus(name, total - len(parked), leased, len(parked), age, parked)
