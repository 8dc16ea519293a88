"""why: what agents were shown."""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce
from typing import Any

from ledger.api.parts import Parts
from ledger.api.quotes import opened
from ledger.api.results import Audit, DecisionPoint, RaisedNotice, ShownRecord
from ledger.errors import InvalidInput, StoreUnavailable
from ledger.gate import sessions
from ledger.model.catalogue import Verb
from ledger.model.events import Event
from ledger.model.evolve import evolve
from ledger.model.kinds import STATUSES
from ledger.model.records import Record

JUDGED = (
    *(Verb(status).of("plan") for status in STATUSES["plan"]),
    Verb.HELD.of("plan"),
    Verb.RATIFIED.of("decision"),
    Verb.HELD.of("decision"),
)
_ALL = 2**62

Entry = dict[str, Any]


def why(parts: Parts, session: str | None = None, *, limit: int | None = None) -> Audit:

    if limit is not None and limit < 0:
        raise InvalidInput(f"limit must be a whole number from 0 up, not {limit}.")
    degraded: list[str] = []
    entries = [*_in_session_files(parts, session, degraded)]
    in_files = {entry.get("session") for entry in entries}
    entries += [
        _entry_of(event)
        for event in _judgements(parts, degraded)
        if event.actor.session not in in_files and session in (None, event.actor.session)
    ]
    entries.sort(key=lambda entry: entry["at"], reverse=True)
    records = _records_in(parts, entries[:limit], degraded)
    points = [_point(parts, entry, records) for entry in entries[:limit]]
    return Audit(points, len(entries), [*dict.fromkeys(degraded)])


def _in_session_files(parts: Parts, session: str | None, degraded: list[str]) -> Iterator[Entry]:
    for path in sessions.session_files(parts.store.folder, session):
        try:
            entries = sessions.read_entries(path)
        except OSError as error:
            degraded.append(f"{path} cannot be read ({error.strerror})")
            continue
        yield from (entry for entry in entries if {"at", "point", "action"} <= entry.keys())


def _judgements(parts: Parts, degraded: list[str]) -> list[Event]:
    """The verdicts on the log, but for those on files, which no one was waiting for."""
    try:
        events = parts.store.reader.log.latest(_ALL, types=JUDGED)
    except StoreUnavailable as error:
        degraded.append(error.cause)
        return []
    return [each for each in events if "verdict" in each.data and each.actor.role != "file"]


def _records_in(parts: Parts, entries: list[Entry], degraded: list[str]) -> dict[str, Record]:
    named = [each for entry in entries for key in ("shown", "notices") for each in entry[key]]
    records: dict[str, Record] = {}
    quotes = [(each, True) for each in filter(None, [opened(parts)])]
    for ledger, personal in ((parts, False), (parts.personal, True), *quotes):
        uids = [e["uid"] for e in named if e["uid"] and e.get("personal", False) == personal]
        if uids and (not personal or ledger.store.exists()):
            try:
                records |= ledger.store.reader.get_many(uids)
            except StoreUnavailable as error:
                degraded.append(error.cause)
    return records


def _point(parts: Parts, entry: Entry, records: dict[str, Record]) -> DecisionPoint:

    ids = {
        each["uid"]: record.id for each in entry["notices"] if (record := records.get(each["uid"]))
    }
    return DecisionPoint(
        at=entry["at"],
        session=entry.get("session"),
        agent=entry.get("agent"),
        point=entry["point"],
        action=entry["action"],
        notices=[
            RaisedNotice(each["code"], ids.get(each["uid"]), each["hold"])
            for each in entry["notices"]
        ],
        shown=[_shown(parts, each, records.get(each["uid"])) for each in _once(entry["shown"])],
        omitted=entry.get("omitted", 0),
    )


def _shown(parts: Parts, shown: Entry, record: Record | None) -> ShownRecord:

    personal = shown.get("personal", False)
    return ShownRecord(
        uid=shown["uid"],
        id=record.id if record else None,
        kind=record.kind if record else None,
        title="" if record is None else "(erased)" if record.erased else record.title,
        status_then=shown.get("status") or _status_at(parts, record, shown["version"]),
        status_now=record.status if record else None,
        score=shown.get("score"),
        why=shown.get("why") or ("from your personal ledger" if personal else "recalled"),
        recorded_by=str(record.actor) if record else None,
        personal=personal,
    )


def _status_at(parts: Parts, record: Record | None, version: int) -> str | None:
    if record is None or record.version == version:
        return record.status if record else None
    first, *rest = parts.store.reader.log.of_record(record.uid)
    return reduce(evolve, (e for e in rest if e.version <= version), evolve(None, first)).status


def _once(shown: list[Entry]) -> list[Entry]:
    """A record can be both cited and recalled."""
    merged: dict[str, Entry] = {}
    for each in shown:
        earlier = merged.get(each["uid"], {})
        why = "; ".join(filter(None, (earlier.get("why"), each.get("why"))))
        merged[each["uid"]] = {**earlier, **each, "why": why}
    return list(merged.values())


def _entry_of(event: Event) -> Entry:
    """A verdict on the log, in the shape of a session file's line."""
    verdict = event.data["verdict"]
    cited = [{**each, "why": "cited"} for each in verdict["citations"] if each["uid"]]
    return {
        **verdict,
        "at": event.recorded_at,
        "session": event.actor.session,
        "agent": str(event.actor),
        "shown": [*cited, *verdict["recalled"]],
    }
