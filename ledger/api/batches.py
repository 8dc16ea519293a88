"""set for several records in one commit, and undo."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

from ledger.api.parts import Parts
from ledger.api.refresh import catch_up
from ledger.api.results import Changed, LeftAlone, Written
from ledger.api.statuses import GATED, changes_for, check_settable, set_status
from ledger.errors import InvalidInput, LedgerError
from ledger.model import kinds, times
from ledger.model.catalogue import Verb
from ledger.model.events import Event
from ledger.model.evolve import evolve
from ledger.model.records import Record
from ledger.store import lookup
from ledger.store.reader import Reader

_SEARCHED_AT_ONCE = 500
_SET_BY_HAND = (
    *(Verb.TRANSITIONED.of(kind) for kind in kinds.KINDS),
    Verb.RATIFIED.of("decision"),
)

Changes = dict[str, Any]


def set_many(
    parts: Parts,
    ids: Sequence[str],
    status: str,
    reason: str | None,
    by: str | None,
    at: times.Time | None,
    only_from: str | None,
) -> Changed:
    when = times.timestamp(at) if at else None
    parts, uids = _resolved(parts, ids)

    def changes(reader: Reader, record: Record) -> Changes:
        wanted = kinds.parse_status(record.kind, status)
        if record.status != wanted:
            check_settable(parts, record)
        return changes_for(reader, record, wanted, reason, by)

    if kinds.parse_any_status(status) not in GATED:
        return _apply(parts, uids, changes, only_from, when)
    planned, left_alone = _plan(parts.store.reader, uids, changes, only_from)
    # The gate judges outside the lock, so each of these is a commit of its own.
    written = [
        set_status(parts, record.uid, status, reason, by, at, None, None) for record, _ in planned
    ]
    return Changed(written, len(written), left_alone)


def undo(parts: Parts, ids: Sequence[str], only_from: str | None) -> Changed:
    parts, uids = _resolved(parts, ids)
    last = {} if ids else {each.record: each for each in _last_change(parts)}
    if not (uids or last):
        raise InvalidInput("You have set no status here, so there is nothing to undo.")

    def changes(reader: Reader, record: Record) -> Changes:
        check_settable(parts, record)
        history = reader.log.of_record(record.uid)
        change = [each for each in history if "status" in each.data][-1]
        if last and change.position != last[record.uid].position:
            raise InvalidInput(f"{record.id} has changed since, to {record.status}.")
        return _before(record, history, change)

    return _apply(parts, uids or list(last), changes, only_from, None, lenient=not ids)


def _resolved(parts: Parts, ids: Sequence[str]) -> tuple[Parts, list[str]]:
    parts = parts.holder_of(ids[0]) if ids else parts
    parts.warnings += catch_up(parts)
    reader = parts.store.reader
    known = reader.stored(ids)
    uids = (each if each in known else lookup.one(reader, each).uid for each in ids)
    return parts, list(dict.fromkeys(uids))


def _plan(
    reader: Reader,
    uids: list[str],
    changes: Callable[[Reader, Record], Changes],
    only_from: str | None,
    lenient: bool = False,
) -> tuple[list[tuple[Record, Changes]], list[LeftAlone]]:
    """All or nothing. With `only_from` or `lenient`, what cannot change is left out and named."""
    left_alone: list[LeftAlone] = []
    planned: list[tuple[Record, Changes]] = []
    records = reader.get_many(uids)
    for record in map(records.__getitem__, uids):
        if only_from and record.status != only_from:
            left_alone.append(LeftAlone(record.id, f"{record.id} is now {record.status}."))
            continue
        try:
            planned.append((record, changes(reader, record)))
        except LedgerError as error:
            if not (lenient or (only_from and (record.erased or record.mirrored))):
                raise
            left_alone.append(LeftAlone(record.id, str(error)))
    return planned, left_alone


def _apply(
    parts: Parts,
    uids: list[str],
    changes: Callable[[Reader, Record], Changes],
    only_from: str | None,
    at: str | None,
    lenient: bool = False,
) -> Changed:
    with parts.store.transaction(parts.actor) as transaction:
        planned, left_alone = _plan(transaction.reader, uids, changes, only_from, lenient)
        changing = [(record, wanted) for record, wanted in planned if wanted]
        data = {"batch": transaction.head.position + 1} if len(changing) > 1 else None
        for record, wanted in changing:
            transaction.change(record, wanted, at=at, data=data)
    now = parts.store.reader.get_many(record.uid for record, _ in planned)
    written = [
        Written.of(now[record.uid], stored="recorded" if wanted else "unchanged")
        for record, wanted in planned
    ]
    return Changed(written, len(written), left_alone)


def _last_change(parts: Parts) -> list[Event]:
    """The events of this actor's latest change of status: never a teammate's, or a file's."""
    reader, actor, before = parts.store.reader, parts.actor, None
    while events := reader.log.latest(_SEARCHED_AT_ONCE, before=before, types=_SET_BY_HAND):
        for event in events:
            is_ours = (event.actor.role, event.actor.name) == (actor.role, actor.name)
            if is_ours and "from" in event.data:
                first = event.data.get("batch", event.position)
                return list(reader.log.after(first - 1, event.position))
        before = events[-1].position
    return []


def _before(record: Record, history: list[Event], change: Event) -> Changes:
    if change is history[0]:
        if not record.is_closed:
            raise InvalidInput(f"{record.id} has always been {record.status}.")
        return {"status": kinds.default_status(record.kind), "reason": None}
    first, *others = (each for each in history if each.version < change.version)
    then = reduce(evolve, others, evolve(None, first))
    if then.status in GATED or "superseded" in (then.status, record.status):
        raise InvalidInput(
            f"{record.id} was {then.status}, and cannot simply be put back.",
            "Set its status, so that the gate and its successors are heeded.",
        )
    return {"status": then.status, "reason": then.reason, "status_at": then.status_at}
