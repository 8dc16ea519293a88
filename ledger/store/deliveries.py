"""The queue's tables. A delivery has a row only until it is acknowledged, so history is free."""

import hashlib
from itertools import groupby
from operator import itemgetter
from typing import Any

from ledger.model.events import Event
from ledger.model.kinds import severity_rank
from ledger.model.records import Record
from ledger.store.backend import Connection

NOUN = "delivery"
EVERYONE = "*"
"""The group that never claims. Its rows are the open findings, and a new group starts from them."""

_COLUMNS = (
    "group_name, finding, severity_rank, position, opened_at, state, attempts, due_at, meanwhile"
)
_UNTRIED = "'waiting', 0, '', ''"
_NEW_ROW = "CAST(? AS TEXT), CAST(? AS BIGINT), CAST(? AS BIGINT), CAST(? AS TEXT)"
# Only a leased row outlives its finding's closing, so that its holder can still answer.
_OPEN = (
    f"INSERT INTO deliveries ({_COLUMNS}) SELECT name, {_NEW_ROW}, {_UNTRIED} "
    f"FROM (SELECT name FROM consumer_groups UNION ALL SELECT '{EVERYONE}') AS names WHERE 1 = 1 "
    "ON CONFLICT (finding, group_name) DO UPDATE SET meanwhile = 'reopened', "
    "severity_rank = excluded.severity_rank, opened_at = excluded.opened_at"
)
_CLOSE = (
    "DELETE FROM deliveries WHERE finding = ? AND state <> 'leased'",
    "UPDATE deliveries SET meanwhile = 'closed' WHERE finding = ?",
)
_RERANK = "UPDATE deliveries SET severity_rank = ? WHERE finding = ?"
_ADD_KEY = "INSERT INTO fingerprints (fingerprint, record) VALUES (?, ?)"
_DROP_KEY = "DELETE FROM fingerprints WHERE fingerprint = ? AND record = ?"

_ROW = "finding = ? AND group_name = ?"
_AFRESH = "UPDATE deliveries SET state = 'waiting', attempts = 0, due_at = '', meanwhile = ''"
_IF_CLOSED = (f"DELETE FROM deliveries WHERE {_ROW} AND meanwhile = 'closed'", "finding group")
_IF_REOPENED = (f"{_AFRESH} WHERE {_ROW} AND meanwhile = 'reopened'", "finding group")


def _ending(state: str) -> tuple[tuple[str, str], ...]:
    update = f"UPDATE deliveries SET state = '{state}', due_at = ?, failure = ? WHERE {_ROW}"
    return (update, "until failure finding group"), _IF_CLOSED, _IF_REOPENED


# verb -> its statements, each with the names of the event's values that it takes
_EFFECTS: dict[str, tuple[tuple[str, str], ...]] = {
    "subscribed": (
        ("INSERT INTO consumer_groups (name) VALUES (?)", "group"),
        (
            f"INSERT INTO deliveries ({_COLUMNS}) SELECT CAST(? AS TEXT), finding, severity_rank, "
            f"position, opened_at, {_UNTRIED} FROM deliveries WHERE group_name = '{EVERYONE}'",
            "group",
        ),
    ),
    "unsubscribed": (
        ("DELETE FROM consumer_groups WHERE name = ?", "group"),
        ("DELETE FROM deliveries WHERE group_name = ?", "group"),
    ),
    "claimed": (
        (
            "UPDATE deliveries SET state = 'leased', attempts = ?, due_at = ?, token = ? "
            f"WHERE {_ROW}",
            "attempt until position finding group",
        ),
    ),
    "extended": ((f"UPDATE deliveries SET due_at = ? WHERE {_ROW}", "until finding group"),),
    "acknowledged": (
        (f"DELETE FROM deliveries WHERE {_ROW} AND meanwhile <> 'reopened'", "finding group"),
        _IF_REOPENED,
    ),
    "failed": _ending("waiting"),
    "parked": _ending("parked"),
    "retried": ((f"{_AFRESH} WHERE {_ROW}", "finding group"),),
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
            self._steps.append((_OPEN, (uid, rank, event.position, event.recorded_at)))
        elif _is_due(before) and not _is_due(after):
            self._steps += [(sql, (uid,)) for sql in _CLOSE]
        elif before and before.severity != after.severity:
            self._steps.append((_RERANK, (rank, uid)))
        had, has = fingerprints(before), fingerprints(after)
        self._keys += [(_DROP_KEY, (key, uid)) for key in had - has]
        self._keys += [(_ADD_KEY, (key, uid)) for key in has - had]

    def apply_to_delivery(self, event: Event) -> None:
        values = {**event.data, "position": event.position}
        for sql, names in _EFFECTS.get(event.verb, ()):
            self._steps.append((sql, tuple(values[name] for name in names.split())))

    def flush(self) -> None:
        for sql, steps in groupby([*self._steps, *self._keys], key=itemgetter(0)):
            self._connection.execute_many(sql, [parameters for _, parameters in steps])
        self._steps, self._keys = [], []


def _is_due(record: Record | None) -> bool:
    return record is not None and record.status == "open" and not record.erased
