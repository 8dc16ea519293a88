"""Reads the current state, on the driver alone: hooks cannot afford to import SQLModel."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any, Literal, NamedTuple

import orjson

from ledger.errors import StoreDamaged
from ledger.model.evolve import record_from_json
from ledger.model.ids import NUMBERED_BY_FILE
from ledger.model.kinds import severity_rank
from ledger.model.records import SUPERSEDED_BY, Link, Record
from ledger.store import keys
from ledger.store.backend import Connection
from ledger.store.log import Log

Order = Literal["oldest", "newest", "severity", "changed"]

_ORDERS = {
    "oldest": "position",
    "newest": "created_at DESC, position DESC",
    "severity": "severity_rank, position",
    "changed": "changed DESC",
}
_VALUES_PER_QUERY = 500
_NO_LIMIT = 2**62


class Where(NamedTuple):
    """Which records. Each empty part matches all."""

    kinds: Collection[str] = ()
    statuses: Collection[str] = ()
    severity: str | None = None
    tag: str | None = None
    paths: Collection[str] = ()
    """Whose `path` or `paths` field has one of these."""
    retiring: bool = False
    source_uid: str | None = None

    def sql(self) -> tuple[str, list[Any]]:
        conditions, parameters = ["1 = 1"], list[Any]()
        for column, values in (("kind", self.kinds), ("status", self.statuses)):
            if values:
                conditions.append(f"{column} IN ({marks(values)})")
                parameters.extend(values)
        rank = severity_rank(self.severity) if self.severity else None
        for column, value in (("severity_rank", rank), ("source", self.source_uid)):
            if value is not None:
                conditions.append(f"{column} = ?")
                parameters.append(value)
        linked = "uid IN (SELECT record FROM links WHERE type = ?{})"
        for link_type, labels in (
            (keys.TAG, [self.tag] if self.tag else []),
            (keys.PATH, self.paths),
        ):
            if labels:
                conditions.append(linked.format(f" AND target IN ({marks(labels)})"))
                parameters.extend([link_type, *map(keys.label_key, labels)])
        if self.retiring:
            conditions.append(linked.format(""))
            parameters.append(keys.RETIRES)
        return " AND ".join(conditions), parameters


class Stream(NamedTuple):
    """Something with events that is no record. Its state is their data and bodies, merged."""

    uid: str
    version: int
    state: dict[str, Any]


def marks(values: Collection[object]) -> str:
    return ", ".join("?" * len(values))


def _record(state: str) -> Record:
    try:
        return record_from_json(orjson.loads(state))
    except (ValueError, TypeError, KeyError) as error:
        raise StoreDamaged(
            "The store is damaged: a record's current state is unreadable.",
            "`ledger rebuild` makes it again from the log.",
        ) from error


class Reader:
    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.log = Log(connection)

    def get(self, uid: str) -> Record | None:
        return self.get_many([uid]).get(uid)

    def get_many(self, uids: Iterable[str]) -> dict[str, Record]:
        found = self.stored(uids)
        self.name_references(found.values())
        return found

    def stored(self, uids: Iterable[str]) -> dict[str, Record]:
        """As in the table, where other records are known only by uid."""
        rows = self.rows_in("SELECT uid, state FROM records WHERE uid IN ({})", uids)
        return {uid: _record(state) for uid, state in rows}

    def records(
        self, where: Where, order: Order = "oldest", limit: int | None = None, offset: int = 0
    ) -> list[Record]:
        condition, parameters = where.sql()
        sql = f"SELECT state FROM records WHERE {condition} ORDER BY {_ORDERS[order]}"
        parameters += [_NO_LIMIT if limit is None else limit, offset]
        return self._records(f"{sql} LIMIT ? OFFSET ?", parameters)

    def count(self, where: Where) -> int:
        condition, parameters = where.sql()
        sql = f"SELECT count(*) FROM records WHERE {condition}"
        return int(self.connection.execute(sql, parameters)[0][0])

    def counts(self) -> dict[tuple[str, str], int]:
        """By kind and status."""
        sql = "SELECT kind, status, count(*) FROM records GROUP BY kind, status"
        return {(kind, status): count for kind, status, count in self.connection.execute(sql)}

    def changed_between(
        self, after: int, up_to: int, limit: int, *, newest_first: bool = False
    ) -> list[tuple[int, Record]]:
        """Records whose last event is in that range, each with that event's position."""
        rows = self.connection.execute(
            "SELECT changed, state FROM records WHERE changed > ? AND changed <= ? "
            f"ORDER BY changed {'DESC' if newest_first else ''} LIMIT ?",
            [after, up_to, limit],
        )
        return [(changed, _record(state)) for changed, state in rows]

    def count_changed_after(self, position: int) -> int:
        sql = "SELECT count(*) FROM records WHERE changed > ?"
        return int(self.connection.execute(sql, [position])[0][0])

    def with_keys(self, id_keys: Iterable[str]) -> dict[str, list[Record]]:
        """The records that go by each id key, oldest first."""
        rows = list(self.rows_in("SELECT alias, record FROM aliases WHERE alias IN ({})", id_keys))
        records = self.get_many(uid for _, uid in rows)
        found: dict[str, list[Record]] = {}
        for key, uid in rows:
            if uid in records:
                found.setdefault(key, []).append(records[uid])
        return {key: sorted(each, key=lambda one: one.position) for key, each in found.items()}

    def knows_prefix(self, prefix: str) -> bool:
        sql = "SELECT 1 FROM aliases WHERE prefix = ? LIMIT 1"
        return bool(self.connection.execute(sql, [prefix]))

    def highest_number(self, prefix: str) -> tuple[int, bool]:
        """The highest that an id with this prefix has, and whether a file gave it."""
        rows = self.connection.execute(
            "SELECT number, uid, source FROM aliases JOIN records ON uid = record WHERE prefix = ? "
            "AND number = (SELECT max(number) FROM aliases WHERE prefix = ?)",
            [prefix, prefix],
        )
        from_files = self.stored(uid for _, uid, source in rows if source).values()
        return rows[0][0] if rows else 0, any(NUMBERED_BY_FILE in r.origin for r in from_files)

    def pointing_at(self, targets: Iterable[str], types: Sequence[str] = ()) -> set[str]:
        """Uids of the records that link to one of these uids or id keys."""
        rows = self.rows_in("SELECT record, type FROM links WHERE target IN ({})", targets)
        labels = (keys.TAG, keys.PATH, keys.RETIRES)
        return {uid for uid, link in rows if (link in types if types else link not in labels)}

    def stream(self, uid: str) -> Stream | None:
        return next(iter(self._streams("uid", uid)), None)

    def streams(self, noun: str) -> list[Stream]:
        return self._streams("noun", noun)

    def rows_in(self, sql: str, values: Iterable[str]) -> Iterator[tuple[Any, ...]]:
        """Runs `sql`, whose `{}` stands for any number of values."""
        distinct = list(dict.fromkeys(values))
        for start in range(0, len(distinct), _VALUES_PER_QUERY):
            batch = distinct[start : start + _VALUES_PER_QUERY]
            yield from self.connection.execute(sql.format(marks(batch)), batch)

    def name_references(self, records: Collection[Record]) -> None:
        """Fill in the present ids of the records that these know by uid."""
        wanted = {
            uid
            for record in records
            for uid in (record.parent_uid, *record.successors, *(link.uid for link in record.links))
            if uid
        }
        ids = {uid: record.id for uid, record in self.stored(wanted).items()}
        for record in records:
            if record.parent_uid:
                record.parent = ids.get(record.parent_uid, record.parent_uid)
            if record.links or record.successors:
                record.links = [
                    Link(link.type, ids.get(link.uid or "", link.id), link.uid)
                    for link in record.links
                ]
                stated = [link.id for link in record.links if link.type == SUPERSEDED_BY]
                record.superseded_by = [ids.get(uid, uid) for uid in record.successors] or stated

    def _records(self, sql: str, parameters: Sequence[Any]) -> list[Record]:
        records = [_record(state) for (state,) in self.connection.execute(sql, parameters)]
        self.name_references(records)
        return records

    def _streams(self, column: str, value: str) -> list[Stream]:
        sql = f"SELECT uid, version, state FROM streams WHERE {column} = ? ORDER BY uid"
        rows = self.connection.execute(sql, [value])
        return [Stream(uid, version, orjson.loads(state)) for uid, version, state in rows]
