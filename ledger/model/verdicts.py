"""A decision point, and what memory says at it."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal

from ledger.model.records import Hit, Record

POINTS = (
    "session-start",
    "prompt",
    "plan-draft",
    "plan",
    "ratify",
    "dispatch",
    "answer",
    "tool-error",
    "file-edit",
    "session-end",
)
# Where the text says what is going to be done. A draft is not yet in front of the owner.
PLAN_POINTS = frozenset({"plan-draft", "plan", "ratify", "dispatch"})
HOLDING_POINTS = frozenset({"plan", "ratify", "answer"})
# These come so often that an agent is told nothing twice.
QUIET_POINTS = frozenset({"prompt", "plan-draft", "tool-error", "file-edit"})
# Reasons that being shown the record settles, as opposed to a fault in the text.
UNREAD_CODES = frozenset({"unread-record", "open-finding", "open-followup"})

# What the ledger cannot see is worth saying once, however long the session.
ONCE_CODES = frozenset({"untracked-id"})

Action = Literal["pass", "warn", "hold"]
Standing = Literal[
    "live",
    "closed",
    "superseded",
    "partly-superseded",
    "rejected",
    "unratified",
    "unstated",
    "ambiguous",
    "not-found",
]


@dataclass(slots=True, frozen=True)
class Moment:
    """An agent is about to act on `text`."""

    point: str
    text: str
    session: str | None = None
    agent: str | None = None
    deadline: float = float("inf")
    """On the clock of `time.monotonic`."""
    paths: tuple[str, ...] = ()
    """Files that it is about: the one being edited, or the plan file being written."""
    subject: Record | None = None
    """The record that the text belongs to: the decision being ratified, the task briefed."""
    read_conversation: Callable[[], str] = str

    @property
    def conversation(self) -> str:
        """What the person has said in this session, where the host knows. It is never stored."""
        return self.read_conversation()

    @property
    def remaining(self) -> float:
        return self.deadline - time.monotonic()


@dataclass(slots=True, frozen=True)
class Citation:
    text: str
    id: str | None
    status: str | None
    standing: Standing
    successor: str | None = None
    uid: str | None = None
    status_at: str | None = None


@dataclass(slots=True, frozen=True)
class Mention:
    """One place where a text names an id. All of an id's mentions make one citation."""

    start: int
    end: int
    citation: Citation
    record: Record | None = None
    chain: tuple[Record, ...] = ()
    """What replaced the record, in order. The last is the citation's `successor`."""
    candidates: tuple[Record, ...] = ()
    """The records that an ambiguous id could mean."""


@dataclass(slots=True, frozen=True)
class Notice:
    """A warning that the owner would want to read or, with `hold`, a reason to send the text back.

    `uid` is for an `id` that several records share.
    """

    code: str
    message: str
    id: str | None = None
    hold: bool = False
    uid: str | None = None


class Remark(Notice):
    """Context for the agent alone. It leaves the verdict `pass`, and is not among its notices."""

    __slots__ = ()

    @property
    def plain(self) -> Notice:
        return Notice(self.code, self.message, self.id, uid=self.uid)


@dataclass(slots=True, frozen=True)
class PrivateNotice(Notice):
    """It quotes the personal ledger or the conversation, so its message is never kept."""


@dataclass(slots=True, frozen=True)
class Section:
    """Hits under a heading of their own, or guidance. Unlike a notice it never makes a warning."""

    title: str
    hits: list[Hit] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)
    """The plugin's own words. Stored text goes in `hits`, which are quoted and attributed."""
    priority: int = 50
    """Lower comes first, and is the last to be left out. Plain hits have 50."""
    compact: bool = False
    """One line a hit, with its tags and without its passage."""
    omitted: int = 0
    """Records that belong here and that the plugin itself left out."""
    more: str = ""
    """The command that shows the rest."""
    most: int | None = None
    """How many hits to show, of those that no earlier section has. The rest count as omitted."""
    passages: int | None = None
    """How many of the first hits come with their passage. By default, all."""
    is_answer: bool = False
    """The person asked for exactly this, so it is given even to an agent that has seen it."""


@dataclass(slots=True, frozen=True)
class Degraded:
    """A plugin's word that part of its work could not be done."""

    message: str


Contribution = Notice | Hit | Section | Degraded


@dataclass(slots=True)
class Verdict:
    point: str
    action: Action = "pass"
    citations: list[Citation] = field(default_factory=list)
    recalled: list[Hit] = field(default_factory=list)
    omitted: int = 0
    notices: list[Notice] = field(default_factory=list)
    degraded: list[str] = field(default_factory=list)
    context: str = ""
    remarks: list[Notice] = field(default_factory=list)
    """What only the agent is told. Each is in the context, and none bears on the action."""

    _kept_as: str = field(default="", repr=False, compare=False)
    """The name under which this machine keeps its words."""

    def stored(self) -> dict[str, Any]:
        """For the log: no text, so that no record hides in another's event."""
        return {
            "point": self.point,
            "action": self.action,
            "citations": [
                {"uid": each.uid, "status": each.status, "standing": each.standing}
                for each in self.citations
            ],
            "recalled": [
                {"uid": hit.uid, "version": hit.version, "score": round(hit.score, 4)}
                for hit in self.recalled
                if not hit.personal
            ],
            "personal": sum(hit.personal for hit in self.recalled),
            "notices": [
                {"code": each.code, "uid": each.uid, "hold": each.hold} for each in self.notices
            ],
            "omitted": self.omitted,
            "degraded": len(self.degraded),
            **({"context": self._kept_as} if self._kept_as else {}),
        }
