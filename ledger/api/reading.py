"""show, list, log and recall."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import reduce
from typing import TYPE_CHECKING

from ledger.api.base import LedgerBase
from ledger.errors import InvalidInput, UnknownRecord
from ledger.gate.memory import Names, names
from ledger.gate.provenance import add_provenance
from ledger.model import kinds, times
from ledger.model.events import Event
from ledger.model.evolve import evolve
from ledger.model.records import PARENT, SUPERSEDED_BY, Record
from ledger.model.redaction import encodable
from ledger.model.times import Time
from ledger.plugins import CHECKS
from ledger.search import Recalled
from ledger.store import lookup
from ledger.store.reader import Order, Where

if TYPE_CHECKING:
    from ledger.api.results import Events, Listing, Shown, Summary


class Reading(LedgerBase):
    def show(self, id: str, *, as_of: Time | None = None) -> Shown:
        """A record with its history. An id that the project lacks is sought in the personal one."""
        from ledger.api.results import Shown

        moment = times.end_of(as_of) if as_of else None
        if self._is_only_personal(id):
            return self.personal.show(id, as_of=as_of)
        degraded = self._catch_up(math.inf)
        reader = self._store.reader
        record = self._mirror.placed(lookup.one(reader, id))
        history = reader.log.of_record(record.uid)
        children = lookup.referrers(reader, record, [PARENT])
        if moment:
            record, history = _as_of(record, history, moment)
            reader.name_references([record])
        ids = [each.id for each in children if not moment or each.created_at <= moment]
        return Shown.of(record, history=history, children=ids, degraded=degraded)

    def id_of(self, uid: str) -> str | None:
        """The id of the record that an event or a stored verdict names. None for other streams."""
        record = self._store.reader.stored([uid]).get(uid)
        return record.id if record else None

    def list(
        self,
        kind: Names | None = None,
        status: Names | None = None,
        *,
        tag: str | None = None,
        limit: int | None = None,
        offset: int = 0,
        order: Order = "oldest",
    ) -> Listing:
        """Every matching record, unless `limit` is given. `total` counts them all."""
        from ledger.api.results import Listing

        _check_counts(limit=limit, offset=offset)
        wanted = _kinds(kind)
        statuses = [kinds.parse_any_status(each) for each in names(status or ())]
        if len(wanted) == 1:
            statuses = [
                s if s == kinds.UNKNOWN else kinds.parse_status(*wanted, s) for s in statuses
            ]
        degraded = self._catch_up(math.inf)
        reader, where = self._store.reader, Where(wanted, statuses, tag=tag)
        with reader.connection.snapshot():
            records = reader.records(where, order, limit, offset)
            return Listing(records, reader.count(where), degraded)

    def symptoms(self) -> Listing:
        """Every incident, in the order of its symptom."""
        incidents = self.list("incident")
        incidents.records.sort(key=lambda each: symptom_of(each).casefold().lstrip("`\"'"))
        return incidents

    def summary(self) -> Summary:
        """How much there is, and what is behind. Unlike `doctor`, it is quick at any size."""
        from ledger.api.results import Summary

        degraded = [*self._catch_up(math.inf), *self._plugins.problems(CHECKS)]
        reader = self._store.reader
        records: dict[str, dict[str, int]] = {}
        for (kind, status), count in reader.counts().items():
            records.setdefault(kind, {})[status] = count
        return Summary(reader.log.head().position, records, self._search.lag(), degraded)

    def log(self, after: int = 0, *, limit: int | None = None) -> Events:
        """The events past position `after`, oldest first. `total` counts them all."""
        from ledger.api.results import Events

        _check_counts(after=after, limit=limit)
        self.warnings += self._drain(math.inf)
        log = self._store.reader.log
        head = log.head().position
        last = head if limit is None else min(head, after + limit)
        return Events([*log.after(after, last)], max(head - after, 0))

    def follow(self, after: int = 0) -> Iterator[Event]:
        """As `log`, then each new event as it commits, for ever."""
        _check_counts(after=after)
        return self._store.follow(after)

    def recall(
        self,
        query: str,
        limit: int = 10,
        *,
        kind: Names | None = None,
        since: Time | None = None,
        before: Time | None = None,
    ) -> Recalled:
        """The best matches with their live status. `before` also stands in for "now"."""
        _check_counts(limit=limit)
        wanted = _kinds(kind)
        earliest, latest = (times.timestamp(each) if each else None for each in (since, before))
        behind = self._catch_up(math.inf)
        recalled = self._search.recall(
            encodable(query), limit=limit, kinds=wanted, since=earliest, before=latest
        )
        recalled.degraded += behind
        add_provenance(self._store.reachable_reader(recalled.degraded), recalled.hits)
        return recalled


def symptom_of(incident: Record) -> str:
    return " ".join((incident.fields.get("symptom") or incident.title).split())


def _kinds(kind: Names | None) -> tuple[str, ...]:
    return tuple(kinds.parse_kind(each) for each in names(kind or ()))


def _check_counts(**counts: int | None) -> None:
    for name, count in counts.items():
        if count is not None and not 0 <= count < 2**60:
            raise InvalidInput(f"{name} must be a whole number from 0 up, not {count}.")


def _as_of(record: Record, history: list[Event], moment: str) -> tuple[Record, list[Event]]:
    if history[0].occurred_at > moment:
        raise UnknownRecord(f"{record.id} did not exist until {history[0].occurred_at}.")
    earlier = [event for event in history if _took_effect(event) <= moment]
    then = reduce(evolve, earlier[1:], evolve(None, earlier[0]))
    if then.status_at and then.status_at > moment and (then.is_closed or then.is_withdrawn):
        # Imported already closed. Its file says when that happened, but not what it was before.
        then.status = kinds.default_status(then.kind) if then.is_closed else kinds.UNKNOWN
        then.status_at = then.reason = then.raw_status = None
        then.successors, then.links = (
            [],
            [link for link in then.links if link.type != SUPERSEDED_BY],
        )
    return then, earlier


def _took_effect(event: Event) -> str:
    """A status can be learnt late: from a file, or from a successor with an earlier date."""
    dated: str | None = event.data.get("status_at") if "status" in event.data else None
    return min(event.occurred_at, dated or event.occurred_at)
