"""What the ledger's methods return, beyond records and verdicts.

Methods import these as they run: making the classes would slow every hook, and few need one.
"""

from dataclasses import dataclass, field
from typing import Literal

from ledger.model.events import Event
from ledger.model.records import Record
from ledger.model.rejections import Rejection
from ledger.model.verdicts import Verdict


@dataclass(slots=True)
class Written(Record):
    """A record after a write. A queued one has no id of the ledger's own yet."""

    stored: Literal["recorded", "queued", "unchanged"] = "recorded"
    verdict: Verdict | None = None
    """Where the write passed the gate. After a hold, a decision is still only proposed."""
    open_followups: list[Record] = field(default_factory=list)
    """What a task that has just closed leaves open."""
    reported: list[Record] = field(default_factory=list)
    """The follow-ups, findings and lessons that a new journal entry's text reports."""


@dataclass(slots=True)
class LeftAlone:
    id: str
    reason: str


@dataclass(slots=True)
class Changed:
    records: list[Written]
    total: int
    left_alone: list[LeftAlone] = field(default_factory=list)


@dataclass(slots=True)
class Shown(Record):
    history: list[Event] = field(default_factory=list)
    children: list[str] = field(default_factory=list)
    degraded: list[str] = field(default_factory=list)
    status_as_of: str | None = None
    """When its source was last read, if that is no file."""


@dataclass(slots=True)
class Listing:
    records: list[Record]
    total: int
    degraded: list[str] = field(default_factory=list)


@dataclass(slots=True)
class Rejections:
    rejections: list[Rejection]
    total: int
    degraded: list[str] = field(default_factory=list)


@dataclass(slots=True)
class Events:
    events: list[Event]
    total: int


@dataclass(slots=True)
class Summary:
    events: int
    records: dict[str, dict[str, int]]
    """Counts by kind, then status."""
    unindexed: int
    degraded: list[str]


@dataclass(slots=True)
class Rebuilt:
    events: int
    records: int


@dataclass(slots=True)
class ShownRecord:
    """A record that has since left the ledger has only its uid and its status then."""

    uid: str
    id: str | None
    kind: str | None
    title: str
    status_then: str | None
    status_now: str | None
    score: float | None
    why: str
    recorded_by: str | None
    personal: bool


@dataclass(slots=True)
class RaisedNotice:
    """A notice's message is never stored, since it can quote the text that was checked."""

    code: str
    id: str | None
    hold: bool


@dataclass(slots=True)
class DecisionPoint:
    at: str
    session: str | None
    agent: str | None
    point: str
    action: str
    notices: list[RaisedNotice]
    shown: list[ShownRecord]
    omitted: int
    """Records that were left out for space."""


@dataclass(slots=True)
class Audit:
    points: list[DecisionPoint]
    total: int
    degraded: list[str] = field(default_factory=list)
