"""show, list, log and recall."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from typing import get_args

from ledger.api.parts import Parts
from ledger.api.past_states import state_at
from ledger.api.quotes import add_quotes, has_quotes
from ledger.api.refresh import catch_up, drain_inbox, settle_in
from ledger.api.results import Events, Listing, Rejections, Shown, Summary
from ledger.errors import InvalidInput, UnknownRecord
from ledger.gate.memory import Memory, Names, names
from ledger.gate.provenance import add_provenance
from ledger.model import kinds, times
from ledger.model.events import Event
from ledger.model.records import PARENT, Hit, Record
from ledger.model.redaction import encodable
from ledger.model.rejections import RejectionKind
from ledger.model.times import Time
from ledger.plugins import CHECKS
from ledger.search import Recalled
from ledger.store import lookup
from ledger.store.reader import Order, Where

_REWEIGHED, _AGENTS_WEIGHT = 20, 0.6


def show(parts: Parts, id: str, *, as_of: Time | None = None) -> Shown:

    moment = times.end_of(as_of) if as_of else None
    parts = parts.holder_of(id)
    degraded = catch_up(parts)
    reader = parts.store.reader
    record = parts.mirror.placed(lookup.one(reader, id))
    history = reader.log.of_record(record.uid)
    children = lookup.referrers(reader, record, [PARENT])
    if moment:
        if not (then := state_at(Memory(parts.shelf), record, moment)):
            raise UnknownRecord(f"{record.id} did not exist until {history[0].occurred_at}.")
        record, history = then
        reader.name_references([record])
    ids = [each.id for each in children if not moment or each.created_at <= moment]
    read_at = None if moment else parts.mirror.refreshed_at(record)
    return Shown.of(record, history=history, children=ids, degraded=degraded, status_as_of=read_at)


def listing(
    parts: Parts,
    kind: Names | None = None,
    status: Names | None = None,
    *,
    tag: str | None = None,
    limit: int | None = None,
    offset: int = 0,
    order: Order = "oldest",
    since: Time | None = None,
    before: Time | None = None,
) -> Listing:

    _check_counts(limit=limit, offset=offset)
    wanted = _kinds(kind)
    statuses = [kinds.parse_any_status(each) for each in names(status or ())]
    if len(wanted) == 1:
        statuses = [s if s == kinds.UNKNOWN else kinds.parse_status(*wanted, s) for s in statuses]
    earliest, latest = (times.timestamp(each) if each else None for each in (since, before))
    degraded = catch_up(parts)
    reader, where = (
        parts.store.reader,
        Where(wanted, statuses, tag=tag, since=earliest, before=latest),
    )
    with reader.connection.snapshot():
        records = reader.records(where, order, limit, offset)
        return Listing(records, reader.count(where), degraded)


def symptoms(parts: Parts) -> Listing:
    incidents = listing(parts, "incident")
    incidents.records.sort(key=lambda each: symptom_of(each).casefold().lstrip("`\"'"))
    return incidents


def ruled_out(parts: Parts) -> Rejections:
    degraded = catch_up(parts)
    memory = Memory(parts.shelf, degraded=degraded)
    found = [*memory.ruled_out(), *memory.removed_files()]
    found.sort(key=lambda each: get_args(RejectionKind).index(each.kind))
    return Rejections(found, len(found), degraded)


def summary(parts: Parts) -> Summary:

    degraded = [*catch_up(parts), *parts.plugins.problems(CHECKS)]
    reader = parts.store.reader
    records: dict[str, dict[str, int]] = {}
    for (kind, status), count in reader.counts().items():
        records.setdefault(kind, {})[status] = count
    return Summary(reader.log.head().position, records, parts.search.lag(), degraded)


def log(parts: Parts, after: int = 0, *, limit: int | None = None) -> Events:

    _check_counts(after=after, limit=limit)
    parts.warnings += [*settle_in(parts), *drain_inbox(parts)]
    log = parts.store.reader.log
    head = log.head().position
    last = head if limit is None else min(head, after + limit)
    return Events([*log.after(after, last)], max(head - after, 0))


def follow(parts: Parts, after: int = 0) -> Iterator[Event]:
    _check_counts(after=after)
    return parts.store.follow(after)


def recall(
    parts: Parts,
    query: str,
    limit: int = 10,
    *,
    kind: Names | None = None,
    since: Time | None = None,
    before: Time | None = None,
    status: Names | None = None,
    offset: int = 0,
) -> Recalled:
    _check_counts(limit=limit, offset=offset)
    statuses = [kinds.parse_any_status(each) for each in names(status or ())]
    wanted = _kinds(kind)
    earliest, latest = (times.timestamp(each) if each else None for each in (since, before))
    behind = catch_up(parts)
    among = parts.store.reader.positions(Where(wanted, statuses)) if statuses else None
    with_quotes = not statuses and (not wanted or "journal" in wanted) and has_quotes(parts)
    recalled = parts.search.recall(
        encodable(query),
        limit=max(limit + offset, _REWEIGHED) if with_quotes else limit,
        offset=0 if with_quotes else offset,
        kinds=wanted,
        since=earliest,
        before=latest,
        among=among,
    )
    if with_quotes:
        _lower_agents_prose(recalled.hits)
        add_quotes(parts, recalled, encodable(query), limit + offset, since=earliest, before=latest)
        recalled.hits = recalled.hits[offset : offset + limit]
    recalled.degraded += behind
    add_provenance(parts.store.reachable_reader(recalled.degraded), recalled.hits)
    return recalled


def _lower_agents_prose(hits: list[Hit]) -> None:
    """What agents said in the same chats is wordier, and must not bury what the owner said."""
    for hit in hits[:_REWEIGHED]:
        if "captured" in hit.tags and hit.kind in ("journal", "followup"):
            hit.score *= _AGENTS_WEIGHT
    hits[:_REWEIGHED] = sorted(hits[:_REWEIGHED], key=lambda hit: -hit.score)
    for earlier, hit in pairwise(hits):
        hit.score = min(hit.score, earlier.score)


def symptom_of(incident: Record) -> str:
    return " ".join((incident.fields.get("symptom") or incident.title).split())


def _kinds(kind: Names | None) -> tuple[str, ...]:
    return tuple(kinds.parse_kind(each) for each in names(kind or ()))


def _check_counts(**counts: int | None) -> None:
    for name, count in counts.items():
        if count is not None and not 0 <= count < 2**60:
            raise InvalidInput(f"{name} must be a whole number from 0 up, not {count}.")
