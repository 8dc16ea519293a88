"""Every type of event. A type is `noun.verb`, and `schema/events.json` is made from this.

To add one, name its verb in `Verb` and give it a row in `CATALOGUE`. The log takes no other.
"""

from enum import StrEnum, auto
from typing import NamedTuple

from ledger.model.kinds import KINDS


class Verb(StrEnum):
    # Of any record.
    RECORDED = auto()
    REVISED = auto()
    TRANSITIONED = auto()
    LINKED = auto()
    SUPERSEDED = auto()
    REINSTATED = auto()
    MUTED = auto()
    UNMUTED = auto()
    ERASED = auto()
    SALVAGED = auto()
    OVERRULED = auto()
    # Of a mirrored record.
    MOVED = auto()
    MERGED = auto()
    VANISHED = auto()
    REAPPEARED = auto()
    RELEASED = auto()
    # At the gate. For a plan, `Verb(status)` is the verb that gives it that status.
    PRESENTED = auto()
    APPROVED = auto()
    REJECTED = auto()
    ABANDONED = auto()
    RATIFIED = auto()
    HELD = auto()
    # Of a finding.
    REPORTED = auto()
    SIGHTED = auto()
    REOPENED = auto()
    # Of a delivery.
    SUBSCRIBED = auto()
    UNSUBSCRIBED = auto()
    CLAIMED = auto()
    EXTENDED = auto()
    ACKNOWLEDGED = auto()
    FAILED = auto()
    PARKED = auto()
    RETRIED = auto()
    # Of the other streams.
    CREATED = auto()
    LOST = auto()
    ADDED = auto()
    FORGOTTEN = auto()
    DIVERGED = auto()
    ENDED = auto()
    READ = auto()
    IMPORTED = auto()
    RECOVERED = auto()
    WAIVED = auto()
    REFRESHED = auto()

    def of(self, noun: str) -> str:
        """The event type: `Verb.HELD.of("plan")` is `plan.held`."""
        return f"{noun}.{self}"


class EventType(NamedTuple):
    nouns: tuple[str, ...]
    verb: Verb
    meaning: str
    data: str = ""
    """Its own permanent keys. A record's event also has each attribute that it changes."""


_PLAN, _FINDING, _DELIVERY = ("plan",), ("finding",), ("delivery",)
_FAILURE = "group finding attempt failure until"
_FIRST_VERBS = {"finding": Verb.REPORTED, "plan": Verb.PRESENTED}
_RECORDED = tuple(kind for kind in KINDS if kind not in _FIRST_VERBS)

CATALOGUE = (
    EventType(_RECORDED, Verb.RECORDED, "A new record."),
    EventType(KINDS, Verb.REVISED, "Something other than its status changed."),
    EventType(KINDS, Verb.TRANSITIONED, "Its status changed.", "from batch"),
    EventType(KINDS, Verb.LINKED, "Its successors changed, and its status did not."),
    EventType(KINDS, Verb.SUPERSEDED, "A newer record replaced it.", "from"),
    EventType(KINDS, Verb.REINSTATED, "What replaced it no longer does.", "from"),
    EventType(KINDS, Verb.MUTED, "The owner silenced notices about it."),
    EventType(KINDS, Verb.UNMUTED, "The owner took a mute back."),
    EventType(KINDS, Verb.ERASED, "The bodies of its earlier events were deleted.", "id"),
    EventType(KINDS, Verb.SALVAGED, "Its last state was read from a damaged store."),
    EventType(KINDS, Verb.OVERRULED, "Another machine changed it, and lost to a later change."),
    EventType(KINDS, Verb.MOVED, "It says the same in another place."),
    EventType(KINDS, Verb.MERGED, "The default branch now says what a side branch said."),
    EventType(KINDS, Verb.VANISHED, "Its source no longer has it. It keeps its status."),
    EventType(KINDS, Verb.REAPPEARED, "Its source has it again."),
    EventType(KINDS, Verb.RELEASED, "Its source was forgotten, so the ledger owns its status."),
    EventType(_PLAN, Verb.PRESENTED, "A plan was checked, or first recorded.", "verdict"),
    EventType(_PLAN, Verb.APPROVED, "A plan was approved.", "verdict"),
    EventType(_PLAN, Verb.REJECTED, "A plan was turned down.", "verdict"),
    EventType(_PLAN, Verb.ABANDONED, "A plan was given up.", "verdict"),
    EventType(("decision",), Verb.RATIFIED, "A decision passed the gate.", "verdict"),
    EventType(("decision", "plan"), Verb.HELD, "The gate kept it from being accepted.", "verdict"),
    EventType(_FINDING, Verb.REPORTED, "A new finding."),
    EventType(_FINDING, Verb.SIGHTED, "A known finding was reported again."),
    EventType(_FINDING, Verb.REOPENED, "A closed finding came back.", "from"),
    EventType(_DELIVERY, Verb.SUBSCRIBED, "A group made its first claim.", "group"),
    EventType(_DELIVERY, Verb.UNSUBSCRIBED, "A group was removed, with its backlog.", "group"),
    EventType(_DELIVERY, Verb.CLAIMED, "A finding was leased.", "group finding attempt until"),
    EventType(_DELIVERY, Verb.EXTENDED, "A lease was given a new end.", "group finding until"),
    EventType(_DELIVERY, Verb.ACKNOWLEDGED, "The group has it.", "group finding attempt"),
    EventType(_DELIVERY, Verb.FAILED, "An attempt failed, and another will follow.", _FAILURE),
    EventType(_DELIVERY, Verb.PARKED, "The last attempt failed.", _FAILURE),
    EventType(_DELIVERY, Verb.RETRIED, "A delivery was given its attempts back.", "group finding"),
    EventType(("ledger",), Verb.CREATED, "The first event of every log.", "ledger_id"),
    EventType(("ledger",), Verb.LOST, "Stands for an event that was not salvaged.", "ledger_id"),
    EventType(("source",), Verb.ADDED, "A source is mirrored from now on.", "mirrored"),
    EventType(("source",), Verb.FORGOTTEN, "A source is no longer mirrored.", "mirrored"),
    EventType(("service",), Verb.REFRESHED, "A source that is no file had news.", "mirrored at"),
    EventType(("service",), Verb.FORGOTTEN, "It is no longer mirrored.", "mirrored"),
    EventType(("branch",), Verb.DIVERGED, "A side branch changed a source.", "live by"),
    EventType(("branch",), Verb.ENDED, "That branch was merged or deleted.", "live"),
    EventType(("history",), Verb.READ, "Commits were read up to these.", "tips"),
    EventType(
        ("notice",), Verb.MUTED, "One about no record was marked wrong.", "code muted context"
    ),
    EventType(("notice",), Verb.UNMUTED, "That was taken back.", "muted"),
    EventType(("scan",), Verb.IMPORTED, "A scanner's report was taken in."),
    EventType(("scanner",), Verb.FAILED, "Its last scan of a scope failed.", "scope failed"),
    EventType(("scanner",), Verb.RECOVERED, "A later scan succeeded.", "scope failed"),
    EventType(("scanner",), Verb.WAIVED, "The owner let the failure go.", "scope failed"),
)
EVENT_TYPES = {each.verb.of(noun): each for each in CATALOGUE for noun in each.nouns}


def first_verb(kind: str) -> Verb:
    return _FIRST_VERBS.get(kind, Verb.RECORDED)
