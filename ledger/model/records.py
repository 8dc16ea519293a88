"""A record is what its events add up to."""

from dataclasses import dataclass, field, fields
from operator import attrgetter
from typing import TYPE_CHECKING, Any, Self

from ledger.model.events import Actor
from ledger.model.kinds import CLOSED, WITHDRAWN

if TYPE_CHECKING:
    from ledger.model.origin import Origin
else:
    # Before Python 3.12, pydantic refuses a class that holds a `typing.TypedDict`.
    Origin = dict[str, Any]

SUPERSEDES = "supersedes"
SUPERSEDED_BY = "superseded-by"
PARTLY_SUPERSEDES = "partly-supersedes"
PARTLY_SUPERSEDED_BY = "partly-superseded-by"
SUPERSESSION = (SUPERSEDES, SUPERSEDED_BY, PARTLY_SUPERSEDES, PARTLY_SUPERSEDED_BY)
PARENT = "parent"


@dataclass(slots=True, frozen=True)
class Link:
    """A typed reference. A file's link has only the id it wrote, which need not exist yet."""

    type: str
    id: str
    uid: str | None = None


@dataclass(slots=True, frozen=True)
class SourceRef:
    """Where its file states it."""

    path: str
    line: int | None = None

    def __str__(self) -> str:
        return f"{self.path}:{self.line}" if self.line else self.path


@dataclass(slots=True)
class Record:
    """Its state after its last event."""

    uid: str
    id: str
    kind: str
    status: str
    created_at: str
    updated_at: str
    title: str = ""
    text: str = ""
    aliases: list[str] = field(default_factory=list)
    raw_status: str | None = None
    superseded_by: list[str] = field(default_factory=list)
    parent: str | None = None
    links: list[Link] = field(default_factory=list)
    retires: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    severity: str | None = None
    fields: dict[str, Any] = field(default_factory=dict)
    actor: Actor = field(default_factory=Actor)
    version: int = 0
    missing_from_source: bool = False
    source: SourceRef | None = None

    status_at: str | None = None
    """When it took this status, if that is known."""
    reason: str | None = None
    """Why it took this status."""
    scope: str | None = None
    """Where its id is unique: a tracker's tag or a folder of decisions."""
    mirrored: bool = False
    """Its status belongs to its file."""
    unmerged_on: str | None = None
    """The branch that its latest state comes from, until the default branch agrees."""
    muted: list[str] = field(default_factory=list)
    """Notice codes that the owner has silenced for it; `*` is all of them."""
    erased: bool = False
    position: int = 0
    """Of its first event. Neighbours are in this order."""

    parent_uid: str | None = None
    successors: list[str] = field(default_factory=list)
    """Uids of the records that replace it, whichever side said so."""
    partial_successors: list[str] = field(default_factory=list)
    stated_status: str | None = None
    """Its own status, while a newer record overrules it."""
    source_uid: str | None = None
    origin: Origin = field(default_factory=dict)  # type: ignore[assignment]
    """Bookkeeping of whatever made it. Permanent, so never text."""

    @property
    def is_closed(self) -> bool:
        return self.status in CLOSED

    @property
    def is_withdrawn(self) -> bool:
        return self.status in WITHDRAWN

    @property
    def is_gate_draft(self) -> bool:
        """A plan that was only ever checked. It is on the log, but it is not memory."""
        return self.status == "presented" and bool(self.origin.get("gate"))

    def is_muted(self, code: str | None = None) -> bool:
        return "*" in self.muted or code in self.muted

    @classmethod
    def of(cls, record: "Record", **extra: Any) -> Self:
        """A copy of `record` as this class, with `extra` for the fields that it adds."""
        return cls(*_attributes_of(record), **extra)


_attributes_of = attrgetter(*(each.name for each in fields(Record)))


@dataclass(slots=True)
class Hit(Record):
    """A record that a search or a check brought up, with its live status."""

    score: float = 0.0
    passage: str = ""
    why: str = ""
    similarity: float = 0.0
    """From 0 to 1 and, unlike `score`, comparable between ledgers."""
    provenance: str = ""
    """Who recorded it, when and where, and whether it is only history."""
    personal: bool = False
    """It comes from the personal ledger, so nothing about it may be stored in a project's."""
