"""Events and decision points as one list, each with what memory said."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from ledger import Event, Ledger, Record
from ledger.model.catalogue import Verb
from ledger.web.paging import PAGE_SIZE
from ledger.web.points import Point, latest_points

_VERDICTS_SEARCHED = 2000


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
    older: dict[str, int | str] | None
    """The arguments of `stretch` for the next page."""


def stretch(ledger: Ledger, before: int | None, until: str | None) -> Stretch:
    """A page of the events before a position, and of the decision points before a time."""
    events = ledger.memory.latest_events(PAGE_SIZE + 1, before=before)
    points = latest_points(ledger.location.store, PAGE_SIZE + 1, ledger.warnings, until=until)
    stamps = [*(each.recorded_at for each in events), *(each["at"] for each in points)]
    start = min(sorted(stamps, reverse=True)[:PAGE_SIZE], default="")
    # By position and not by time, since the clocks of those who wrote them can differ.
    taken = min(sum(each.recorded_at >= start for each in events), PAGE_SIZE)
    writer = _Entries(ledger)
    entries = [
        *map(writer.of_event, events[:taken]),
        *(writer.of_point(each) for each in points if each["at"] >= start),
    ]
    entries.sort(key=lambda each: each.at, reverse=True)
    if len(stamps) <= PAGE_SIZE:
        return Stretch(entries, None)
    following = events[taken].position + 1 if taken < len(events) else 1
    return Stretch(entries, {"before": following, "until": min(start, until or start)})


def entries_of(ledger: Ledger, events: Iterable[Event]) -> list[Entry]:
    """A record's history, dated by when things happened rather than when they were read."""
    writer = _Entries(ledger)
    return [writer.of_event(event, event.occurred_at) for event in events]


def recent_holds(ledger: Ledger, limit: int) -> list[Entry]:
    writer = _Entries(ledger)
    types = (Verb.PRESENTED.of("plan"), Verb.HELD.of("plan"), Verb.HELD.of("decision"))
    events = ledger.memory.latest_events(_VERDICTS_SEARCHED, types)
    held_events = [each for each in events if each.data.get("verdict", {}).get("action") == "hold"]
    held_points = latest_points(ledger.location.store, limit, ledger.warnings, only_holds=True)
    entries = [
        *map(writer.of_event, held_events[:limit]),
        *map(writer.of_point, held_points[:limit]),
    ]
    for entry in entries:
        entry.told[:] = [told for told in entry.told if told.held]
    return sorted(entries, key=lambda each: each.at, reverse=True)[:limit]


class _Entries:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._find = cache(ledger.memory.get)

    def of_event(self, event: Event, at: str | None = None) -> Entry:
        body, verdict = event.body or {}, event.data.get("verdict") or {}
        record = self._find(event.record) or self._record(event.data.get("finding"))
        detail = str(body.get("reason") or body.get("path") or "")
        return Entry(
            at or event.recorded_at,
            event.type,
            _who(str(event.actor), event.actor.session),
            record,
            verdict.get("action", ""),
            " → ".join(event.data[key] for key in ("from", "status") if event.data.get(key)),
            "the whole project" if detail == "." else detail,
            _once_each(self._told_in(verdict)) if verdict else [],
            verdict.get("omitted", 0),
        )

    def of_point(self, point: Point) -> Entry:
        told = [*self._notices_in(point), *map(self._shown, point["shown"])]
        return Entry(
            point["at"],
            point["point"],
            _who(f"to {point.get('agent') or 'the agent'}", point.get("session")),
            action=point["action"],
            told=_once_each(told),
            omitted=point.get("omitted", 0),
        )

    def _shown(self, shown: dict[str, Any]) -> Told:
        if not shown.get("personal"):
            return Told("shown", self._find(shown["uid"]), why=shown.get("why") or "")
        personal = self._ledger.personal
        record = personal.memory.get(shown["uid"]) if personal.exists else None
        title = record.title if record and not record.erased else "(erased)"
        return Told("shown", None, why=f"{title} (personal)")

    def _notices_in(self, verdict: dict[str, Any]) -> Iterator[Told]:
        for each in verdict["notices"]:
            yield Told(each["code"], self._record(each["uid"]), each["hold"])

    def _told_in(self, verdict: dict[str, Any]) -> Iterator[Told]:
        yield from self._notices_in(verdict)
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
