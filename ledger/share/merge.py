"""The rule by which changes settle, whatever order they arrive in.

For each attribute the latest change wins, and a change made after seeing another is always the
later. A finding is the exception: it is open while it has an opening that no closer knew of, and
it has the highest severity that anyone gave it.
"""

from collections.abc import Iterable, Iterator
from datetime import timedelta

from ledger.model import times
from ledger.model.catalogue import Verb
from ledger.model.events import Event
from ledger.model.evolve import evolve, plain
from ledger.model.records import Record
from ledger.share.change import (
    CHANGEABLE,
    OF_FILE_RECORDS,
    SET_ONCE,
    SHARED,
    STATUS,
    Change,
    Values,
    derived_id,
)
from ledger.share.handles import handle_of, is_from_file
from ledger.share.privacy import is_ready, without_quote

OVERRULED = "overruled"
"""In a received event: the values that it gave and that lost."""

# Every machine works these out for itself.
_DERIVED = (Verb.SUPERSEDED, Verb.REINSTATED, Verb.LINKED, Verb.ERASED, Verb.MERGED)


class Merged:
    """All the changes to one record that this machine knows."""

    def __init__(self) -> None:
        self.ids: set[str] = set()
        self.stamp = ""
        self.last_unmerged: tuple[str, str] = ("", "")
        """The order of the latest change that came from a side branch."""
        self._latest: dict[str, tuple[str, str]] = {}
        self._openings: dict[str, Change] = {}
        self._closed: set[str] = set()
        self._last_closing: Change | None = None

    def add(self, change: Change) -> Values:
        """The values that the record takes as a result. They need not be this change's own."""
        self.ids.add(change.id)
        self.stamp = max(self.stamp, change.stamp)
        won: Values = {}
        for name, value in change.values.items():
            if change.kind == "finding" and name in (*STATUS, "severity"):
                continue
            if change.order > self._latest.get(name, ("", "")):
                self._latest[name], won[name] = change.order, value
        if change.kind == "finding" and "status" in change.values:
            won |= self._add_to_finding(change)
        return won

    def is_latest(self, name: str, change: Change) -> bool:
        return self._latest.get(name, change.order) == change.order

    def next_stamp(self, now: str) -> str:
        if now > self.stamp:
            return now
        return times.timestamp(times.to_datetime(self.stamp) + timedelta(microseconds=1))

    def replay(self, history: Iterable[Event]) -> Iterator[tuple[Event, Change]]:
        """Takes in a record's events, and yields those made here, with the change that each is."""
        record: Record | None = None
        for event in history:
            before, record = record, evolve(record, event)
            if SHARED in event.data:
                self.note_received(_received(event), event.data[SHARED].get("branch"))
            elif change := self._made_here(event, before, record):
                self.add(change)
                yield event, change

    def note_received(self, change: Change, branch: str | None) -> Values:
        if branch:
            self.last_unmerged = max(self.last_unmerged, change.order)
        return self.add(change)

    def _add_to_finding(self, change: Change) -> Values:
        before = self._standing()
        if change.values["status"] == "open":
            self._openings[change.id] = change
        else:
            self._closed.update(change.closes)
            if self._last_closing is None or change.order > self._last_closing.order:
                self._last_closing = change
        after = self._standing()
        return {name: after.values.get(name) for name in STATUS if after and after is not before}

    def _standing(self) -> Change | None:
        unanswered = [each for id, each in self._openings.items() if id not in self._closed]
        return max(unanswered, key=lambda each: each.order, default=self._last_closing)

    def _made_here(self, event: Event, before: Record | None, record: Record) -> Change | None:
        from_file = is_from_file(record)
        is_first = not from_file and not self.ids
        if is_first:
            names = [*SET_ONCE, *CHANGEABLE] if is_ready(record) else []
        elif before is None or event.verb in _DERIVED:
            return None
        else:
            names = self._changed(event, before, record)
        values = {name: _stated(record, name) for name in names}
        if is_first:
            values = {name: value for name, value in values.items() if value}
        if not values:
            return None
        is_closing = record.kind == "finding" and values.get("status") not in (None, "open")
        return Change(
            # A retry key is the same on two machines that record the same words.
            id=event.id if event.id[0] == "e" else derived_id(event.id, record.uid),
            record=handle_of(record),
            type=event.type,
            at=event.occurred_at,
            stamp=self.next_stamp(event.recorded_at),
            actor=event.actor,
            values=values,
            is_first=is_first,
            previous_status=event.data.get("from"),
            closes=sorted(self._openings) if is_closing else [],
            name=record.id if from_file else None,
        )

    def _changed(self, event: Event, before: Record, record: Record) -> list[str]:
        touched = {*event.data, *(event.body or ())}
        is_open_again = event.verb == Verb.SIGHTED and record.status == "open"
        if is_open_again or not touched.isdisjoint((*STATUS, "stated_status")):
            touched.update(STATUS)
        if not is_from_file(record):
            return [name for name in CHANGEABLE if name in touched]
        if event.actor.role == "file":
            # Once someone has changed it, a fresh clone could not tell which came last.
            if not self.ids or record.mirrored:
                return []
            if handle_of(before) != handle_of(record):
                touched.update(OF_FILE_RECORDS)
        return [name for name in OF_FILE_RECORDS if name in touched]


def _stated(record: Record, name: str) -> object:
    if name == "status":
        return record.stated_status or record.status
    if name == "fields" and record.kind == "decision":
        return {key: value for key, value in record.fields.items() if key != "quote"}
    if name == "text" and record.kind == "decision":
        return without_quote(record)
    return plain(name, getattr(record, name))


def _received(event: Event) -> Change:
    shared, body = event.data[SHARED], event.body or {}
    said = {**event.data, **body}
    if "stated_status" in said:
        said |= {"status": said["stated_status"], "status_at": None}
    said |= {**shared.get(OVERRULED, {}), **body.get(OVERRULED, {})}
    if "status" in said:
        said = {**dict.fromkeys(STATUS), **said}
    values = {name: said[name] for name in CHANGEABLE if name in said}
    return Change(
        shared["id"],
        event.record,
        event.type,
        event.occurred_at,
        shared["stamp"],
        event.actor,
        values,
        closes=shared.get("closes", []),
    )
