"""What the upkeep commands answer."""

from dataclasses import dataclass, field
from typing import Literal

from ledger.model.coverage import Gap


@dataclass(slots=True, frozen=True)
class Exported:
    path: str
    events: int
    head: str


@dataclass(slots=True)
class Restored:
    events: int
    records: int
    head: str
    warnings: list[str] = field(default_factory=list)


@dataclass(slots=True, frozen=True)
class Snapshot:
    path: str
    ledger_id: str
    events: int
    head: str
    saved_at: str
    project: str
    """The folder that it was taken in."""


@dataclass(slots=True, frozen=True)
class Snapshots:
    snapshots: list[Snapshot]
    total: int


@dataclass(slots=True)
class Erased:
    uid: str
    id: str
    kind: str
    events: int
    """How many lost their text now. None do when an erasure is run again."""
    quoted_by: list[str] = field(default_factory=list)
    """Ids of other records that have some of the same text."""
    children: list[str] = field(default_factory=list)
    out_of_reach: list[str] = field(default_factory=list)


@dataclass(slots=True)
class Salvaged:
    events: int
    head: str
    original: str | None = None
    """Where the damaged store is kept. None if it was sound, and nothing was done."""
    export: str | None = None
    """On a server, the file that holds the result."""
    from_copies: int = 0
    """Events that only a snapshot or an export still had whole."""
    lost: list[str] = field(default_factory=list)


@dataclass(slots=True, frozen=True)
class Leftover:
    kind: Literal["cache", "snapshot", "partial", "lease"]
    message: str
    size: int = 0
    """In bytes."""


@dataclass(slots=True)
class Diagnosis:
    ok: bool
    events: int
    problems: list[str] = field(default_factory=list)
    """Each ends with its safe fix."""
    notes: list[str] = field(default_factory=list)
    """What was found in order, and the size and age of each backlog."""
    gaps: list[Gap] = field(default_factory=list)
    """What memory does not cover. That is no fault."""
    leftovers: list[Leftover] = field(default_factory=list)
    """What nothing uses any more, and is still there."""
    pruned: list[Leftover] = field(default_factory=list)
