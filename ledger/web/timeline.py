"""Events and decision points as one list, each with what memory said."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from ledger import Event, Ledger, Record
from ledger.api.auditing import DecisionPoint
from ledger.web.paging import PAGE_SIZE

# These two are events as well, and are shown as that.
_ON_THE_LOG = ("plan", "ratify")
_POINTS_SEARCHED = 2000
_POINTS_PER_PAGE = 4 * PAGE_SIZE


@dataclass(slots=True, frozen=True)
class Told:
    how: str
    record: Record | None
    held: bool = False
    why: str = ""


@dataclass(slots=True, frozen=True)
class Entry:
    at: str
    what: str
    who: str
    record: Record | None = None
    action: str = ""
    change: str = ""
    detail: str = ""
    told: list[Told] = field(default_factory=list)
    omitted: int = 0


@dataclass(slots=True, frozen=True)
class Stretch:
    entries: list[Entry]
    older: int | None
    """The position that the next page starts before."""
    left_out: int


def stretch(ledger: Ledger, before: int | None) -> Stretch:
    """A page of events, and the decision points that fell between them."""
    events = ledger.memory.latest_events(PAGE_SIZE, before=before)
    older = events[-1].position if events and events[-1].position > 1 else None
    start = events[-1].recorded_at if older else ""
    following = ledger.log(before - 1, limit=1).events if before else []
    audit = ledger.why(limit=_POINTS_SEARCHED)
    points = [
        each
        for each in audit.points
        if each.point not in _ON_THE_LOG
        and start <= each.at
        and not (following and each.at >= following[0].recorded_at)
    ]
    unsearched = audit.total - len(audit.points) if points and audit.points[-1].at >= start else 0
    writer = _Entries(ledger)
    entries = [*map(writer.of_event, events), *map(writer.of_point, points[:_POINTS_PER_PAGE])]
    entries.sort(key=lambda each: each.at, reverse=True)
    return Stretch(entries, older, len(points[_POINTS_PER_PAGE:]) + unsearched)


def entries_of(ledger: Ledger, events: Iterable[Event]) -> list[Entry]:
    """A record's history, dated by when things happened rather than when they were read."""
    writer = _Entries(ledger)
    return [writer.of_event(event, event.occurred_at) for event in events]


def recent_holds(ledger: Ledger, limit: int) -> list[Entry]:
    writer = _Entries(ledger)
    types = ("plan.presented", "plan.held", "decision.held")
    events = ledger.memory.latest_events(_POINTS_SEARCHED, types)
    held_events = [each for each in events if each.data.get("verdict", {}).get("action") == "hold"]
    held_points = [
        each
        for each in ledger.why(limit=_POINTS_SEARCHED).points
        if each.action == "hold" and each.point not in _ON_THE_LOG
    ]
    entries = [
        *map(writer.of_event, held_events[:limit]),
        *map(writer.of_point, held_points[:limit]),
    ]
    for entry in entries:
        entry.told[:] = [told for told in entry.told if told.held]
    return sorted(entries, key=lambda each: each.at, reverse=True)[:limit]


class _Entries:
    def __init__(self, ledger: Ledger) -> None:
        self._find = cache(ledger.memory.get)

    def of_event(self, event: Event, at: str | None = None) -> Entry:
        body, verdict = event.body or {}, event.data.get("verdict") or {}
        record = self._find(event.record) or self._record(event.data.get("finding"))
        return Entry(
            at or event.recorded_at,
            event.type,
            _who(str(event.actor), event.actor.session),
            record,
            verdict.get("action", ""),
            " → ".join(event.data[key] for key in ("from", "status") if event.data.get(key)),
            str(body.get("reason") or body.get("path") or ""),
            _once_each(self._told_in(verdict)) if verdict else [],
            verdict.get("omitted", 0),
        )

    def of_point(self, point: DecisionPoint) -> Entry:
        told = [
            *(Told(each.code, self._record(each.id), each.hold) for each in point.notices),
            *(
                Told("shown", None, why=f"{each.title} (personal)")
                if each.personal
                else Told("shown", self._find(each.uid), why=each.why)
                for each in point.shown
            ),
        ]
        who = _who(f"to {point.agent or 'the agent'}", point.session)
        return Entry(
            point.at, point.point, who, None, point.action, "", "", _once_each(told), point.omitted
        )

    def _told_in(self, verdict: dict[str, Any]) -> Iterator[Told]:
        for each in verdict["notices"]:
            yield Told(each["code"], self._record(each["uid"]), each["hold"])
        for how, key in (("cited", "citations"), ("recalled", "recalled")):
            yield from (Told(how, self._find(each["uid"])) for each in verdict[key] if each["uid"])
        if verdict["personal"]:
            yield Told(f"{verdict['personal']} from a personal ledger", None)

    def _record(self, name: str | None) -> Record | None:
        return self._find(name) if name else None


def _who(actor: str, session: str | None) -> str:
    return f"{actor}, session {session}" if session else actor


def _once_each(told: Iterable[Told]) -> list[Told]:
    """A record that was cited, caught and recalled is listed for the first of those."""
    first: dict[tuple[str, ...], Told] = {}
    for each in told:
        first.setdefault((each.record.uid,) if each.record else (each.how, each.why), each)
    return list(first.values())
