"""The queue's tables. A delivery has a row only until it is acknowledged, so history is free."""

import hashlib
from itertools import groupby
from operator import itemgetter
from typing import Any

from ledger.model.catalogue import Verb
from ledger.model.events import Event
from ledger.model.kinds import severity_rank
from ledger.model.records import Record
from ledger.store import compiled
from ledger.store.backend import Connection
from ledger.store.sql import Sql

NOUN = "delivery"

_AFTER_A_FAILURE = (compiled.DROP_IF_CLOSED, compiled.START_AFRESH_IF_REOPENED)
_EFFECTS: dict[str, tuple[Sql, ...]] = {
    Verb.SUBSCRIBED: (compiled.INSERT_GROUP, compiled.COPY_BACKLOG),
    Verb.UNSUBSCRIBED: (compiled.DELETE_GROUP, compiled.DELETE_BACKLOG),
    Verb.CLAIMED: (compiled.LEASE,),
    Verb.EXTENDED: (compiled.EXTEND_LEASE,),
    Verb.ACKNOWLEDGED: (compiled.DROP_UNLESS_REOPENED, compiled.START_AFRESH_IF_REOPENED),
    Verb.FAILED: (compiled.BACK_OFF, *_AFTER_A_FAILURE),
    Verb.PARKED: (compiled.PARK, *_AFTER_A_FAILURE),
    Verb.RETRIED: (compiled.START_AFRESH,),
}


def wording_key(title: str, path: object) -> str:
    """Finds a finding by what it says. Only the projection holds it, and erasure removes it."""
    said = f"{' '.join(title.casefold().split()).rstrip('.')}\n{path or ''}"
    return hashlib.sha256(said.encode()).hexdigest()[:32]


def fingerprints(record: Record | None) -> set[str]:
    if record is None:
        return set()
    keys = set(record.origin.get("scans", ()))
    if "fingerprint" in record.origin:
        keys.add(record.origin["fingerprint"])
    elif not record.erased:
        keys.add(wording_key(record.title, record.fields.get("path")))
    return keys


class QueueProjector:
    """Runs its statements in the log's order and reads no other table, so batches do not matter."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._steps: list[tuple[str, tuple[Any, ...]]] = []
        self._keys: list[tuple[str, tuple[Any, ...]]] = []

    def apply_to_finding(self, before: Record | None, after: Record, event: Event) -> None:
        uid, rank = after.uid, severity_rank(after.severity)
        if _is_due(after) and not _is_due(before):
            self._steps.append(
                (compiled.OPEN_FINDING, (uid, rank, event.position, event.recorded_at))
            )
        elif _is_due(before) and not _is_due(after):
            self._steps += [(sql, (uid,)) for sql in (compiled.DROP_UNLEASED, compiled.MARK_CLOSED)]
        elif before and before.severity != after.severity:
            self._steps.append((compiled.RERANK, (rank, uid)))
        had, has = fingerprints(before), fingerprints(after)
        self._keys += [(compiled.DELETE_FINGERPRINT, (key, uid)) for key in had - has]
        self._keys += [(compiled.INSERT_FINGERPRINT, (key, uid)) for key in has - had]

    def apply_to_delivery(self, event: Event) -> None:
        values = {**event.data, "position": event.position}
        self._steps += [(sql, sql.bind(values)) for sql in _EFFECTS.get(event.verb, ())]

    def flush(self) -> None:
        if not (self._steps or self._keys):
            return
        for sql, steps in groupby([*self._steps, *self._keys], key=itemgetter(0)):
            self._connection.execute_many(sql, [parameters for _, parameters in steps])
        self._steps, self._keys = [], []


def _is_due(record: Record | None) -> bool:
    return record is not None and record.status == "open" and not record.erased
