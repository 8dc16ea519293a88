"""Reads the current state, on the driver alone: hooks cannot afford to import SQLModel."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any, Literal, NamedTuple

import orjson

from ledger.errors import StoreDamaged
from ledger.model.evolve import record_from_json
from ledger.model.ids import NUMBERED_BY_FILE
from ledger.model.kinds import severity_rank
from ledger.model.records import SUPERSEDED_BY, Link, Record
from ledger.store import compiled, keys
from ledger.store.backend import Connection
from ledger.store.checkout_view import CheckoutView
from ledger.store.log import Log
from ledger.store.sql import Sql

Order = Literal["oldest", "newest", "severity", "changed"]

_ORDERS = {
    "oldest": compiled.BY_OLDEST,
    "severity": compiled.BY_SEVERITY,
    "changed": compiled.BY_CHANGED,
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
    since: str | None = None
    before: str | None = None

    def sql(self) -> tuple[str, list[Any]]:
        conditions: list[str] = [compiled.RETIRES_A_NAME if self.retiring else compiled.IS_ANY]
        parameters: list[Any] = []
        for condition, values in (
            (compiled.IS_OF_KINDS, self.kinds),
            (compiled.IS_IN_STATUSES, self.statuses),
            (compiled.IS_OF_SEVERITIES, [severity_rank(self.severity)] if self.severity else []),
            (compiled.IS_OF_SOURCES, [] if self.source_uid is None else [self.source_uid]),
            (compiled.HAS_TAGS, [keys.label_key(self.tag)] if self.tag else []),
            (compiled.HAS_PATHS, [keys.label_key(path) for path in self.paths]),
        ):
            if values:
                conditions.append(condition.among(values))
                parameters.extend(values)
        for condition, time in (
            (compiled.IS_CREATED_SINCE, self.since),
            (compiled.IS_CREATED_BEFORE, self.before),
        ):
            if time:
                conditions.append(condition)
                parameters.append(time)
        return " AND ".join(conditions), parameters


class Stream(NamedTuple):
    """Something with events that is no record. Its state is their data and bodies, merged."""

    uid: str
    version: int
    state: dict[str, Any]


def _record(state: str) -> Record:
    try:
        return record_from_json(orjson.loads(state))
    except (ValueError, TypeError, KeyError) as error:
        raise _unreadable_state() from error


def _unreadable_state() -> StoreDamaged:
    return StoreDamaged(
        "The store is damaged: a record's current state is unreadable.",
        "`ledger rebuild` makes it again from the log.",
    )


class Reader:
    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.view = CheckoutView()
        """It applies to all that is not read "as stored"."""
        self.log = Log(connection)

    def get(self, uid: str) -> Record | None:
        return self.get_many([uid]).get(uid)

    def get_many(self, uids: Iterable[str]) -> dict[str, Record]:
        found = self.stored(uids)
        self._present(found.values())
        return found

    def stored(self, uids: Iterable[str]) -> dict[str, Record]:
        """As in the table, where other records are known only by uid."""
        rows = self.rows_in(compiled.RECORDS_WITH_UIDS, uids)
        return {uid: _record(state) for uid, state in rows}

    def records(
        self, where: Where, order: Order = "oldest", limit: int | None = None, offset: int = 0
    ) -> list[Record]:
        condition, parameters = self._sql(where)
        if order == "newest":
            sql = compiled.NEWEST_WHERE.format(condition)
        else:
            sql = compiled.RECORDS_WHERE.format(condition, _ORDERS[order])
        parameters += [_NO_LIMIT if limit is None else limit, offset]
        return self._records(sql, parameters)

    def latest_texts(self, limit: int) -> list[str]:
        """The title and text of the records that changed last, without the cost of the rest."""
        condition, parameters = Where().sql()
        sql = compiled.RECORDS_WHERE.format(condition, _ORDERS["changed"])
        rows = self.connection.execute(sql, [*parameters, limit, 0])
        try:
            states = (orjson.loads(state) for (state,) in rows)
            return [f"{each['title']}\n{each.get('text', '')}" for each in states]
        except (ValueError, TypeError, KeyError) as error:
            raise _unreadable_state() from error

    def count(self, where: Where) -> int:
        condition, parameters = self._sql(where)
        sql = compiled.COUNT_WHERE.format(condition)
        return int(self.connection.execute(sql, parameters)[0][0])

    def positions(self, where: Where) -> set[int]:
        condition, parameters = self._sql(where)
        rows = self.connection.execute(compiled.POSITIONS_WHERE.format(condition), parameters)
        return {position for (position,) in rows}

    def counts(self) -> dict[tuple[str, str], int]:
        """By kind and status."""
        rows = self.connection.execute(compiled.COUNTS)
        counts = {(kind, status): count for kind, status, count in rows}
        for record, stored in self._shown_otherwise():
            counts[record.kind, stored] -= 1
            counts[record.kind, record.status] = counts.get((record.kind, record.status), 0) + 1
        return {key: count for key, count in counts.items() if count}

    def statuses_of(self, uids: Iterable[str]) -> dict[str, str]:
        """As stored."""
        return dict(self.rows_in(compiled.STATUSES_OF_UIDS, uids))

    def sources_changed_after(self, position: int) -> dict[str, int]:
        """Each with the position of the last event of its records."""
        rows = self.connection.execute(compiled.SOURCES_CHANGED, [position])
        return dict(sorted(rows, key=lambda row: row[1]))

    def changed_between(
        self, after: int, up_to: int, limit: int, *, newest_first: bool = False
    ) -> list[tuple[int, Record]]:
        """Records whose last event is in that range, each with that event's position."""
        sql = compiled.CHANGED_NEWEST_FIRST if newest_first else compiled.CHANGED_OLDEST_FIRST
        rows = self.connection.execute(sql, [after, up_to, limit])
        return [(changed, _record(state)) for changed, state in rows]

    def count_changed_after(self, position: int) -> int:
        return int(self.connection.execute(compiled.COUNT_CHANGED, [position])[0][0])

    def uids_changed_after(self, position: int) -> set[str]:
        return {uid for (uid,) in self.connection.execute(compiled.UIDS_CHANGED, [position])}

    def source_uids(self) -> set[str]:
        """Of every source that has records."""
        return {uid for (uid,) in self.connection.execute(compiled.SOURCES)}

    def has_records_of(self, source_uid: str) -> bool:
        return bool(self.connection.execute(compiled.ANY_OF_SOURCE, [source_uid]))

    def records_of(self, source_uid: str, after: int = 0, limit: int = 2000) -> list[Record]:
        """Those whose position is past `after`, oldest first, as stored."""
        rows = self.connection.execute(compiled.RECORDS_OF_SOURCE, [source_uid, after, limit])
        return [_record(state) for (state,) in rows]

    def positions_of(self, id_keys: Iterable[str], uids: Iterable[str]) -> list[tuple[str, int]]:
        """Each of these names, with the position of each record that goes by it."""
        by_key = self.rows_in(compiled.POSITIONS_BY_KEY, id_keys)
        return [*by_key, *self.rows_in(compiled.POSITIONS_BY_UID, uids)]

    def with_keys(self, id_keys: Iterable[str]) -> dict[str, list[Record]]:
        """The records that go by each id key, oldest first."""
        rows = list(self.rows_in(compiled.ALIASES_WITH_KEYS, id_keys))
        records = self.get_many(uid for _, uid in rows)
        found: dict[str, list[Record]] = {}
        for key, uid in rows:
            if uid in records:
                found.setdefault(key, []).append(records[uid])
        return {
            key: self.view.meant(sorted(each, key=lambda one: one.position))
            for key, each in found.items()
        }

    def knows_prefix(self, prefix: str) -> bool:
        return bool(self.connection.execute(compiled.ANY_WITH_PREFIX, [prefix]))

    def highest_number(self, prefix: str) -> tuple[int, bool]:
        """The highest that an id with this prefix has, and whether a file gave it."""
        rows = self.connection.execute(compiled.HIGHEST_NUMBERS, [prefix, prefix])
        from_files = self.stored(uid for _, uid, source in rows if source).values()
        return rows[0][0] if rows else 0, any(NUMBERED_BY_FILE in r.origin for r in from_files)

    def pointing_at(self, targets: Iterable[str], types: Sequence[str] = ()) -> set[str]:
        """Uids of the records that link to one of these uids or id keys."""
        rows = self.rows_in(compiled.LINKS_TO, targets)
        labels = (keys.TAG, keys.PATH, keys.RETIRES)
        return {uid for uid, link in rows if (link in types if types else link not in labels)}

    def stream(self, uid: str) -> Stream | None:
        return next(iter(self._streams(compiled.STREAM_WITH_UID, uid)), None)

    def streams(self, noun: str) -> list[Stream]:
        return self._streams(compiled.STREAMS_OF_NOUN, noun)

    def rows_in(self, sql: Sql, values: Iterable[str]) -> Iterator[tuple[Any, ...]]:
        """Runs a query that has `among`, for any number of values."""
        distinct = list(dict.fromkeys(values))
        for start in range(0, len(distinct), _VALUES_PER_QUERY):
            batch = distinct[start : start + _VALUES_PER_QUERY]
            yield from self.connection.execute(sql.among(batch), batch)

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

    def _present(self, records: Collection[Record]) -> None:
        self.name_references(records)
        for record in records if self.view.own else ():
            self.view.adjust(record)

    def _shown_otherwise(self) -> list[tuple[Record, str]]:
        """The records that have another status in this checkout, each with its stored one."""
        own = self.view.own
        stored = self.statuses_of(own)
        records = self.get_many(uid for uid, status in stored.items() if status != own.get(uid))
        return [(each, stored[uid]) for uid, each in records.items() if each.status != stored[uid]]

    def _sql(self, where: Where) -> tuple[str, list[Any]]:
        if not (where.statuses and (adjusted := self._shown_otherwise())):
            return where.sql()
        condition, parameters = where._replace(statuses=()).sql()
        others = [each.uid for each, _ in adjusted]
        joining = [each.uid for each, _ in adjusted if each.status in where.statuses] or [""]
        in_status, uids = compiled.IS_IN_STATUSES.among(where.statuses), compiled.IS_OF_UIDS
        either = f"{in_status} AND NOT {uids.among(others)} OR {uids.among(joining)}"
        return f"{condition} AND ({either})", [*parameters, *where.statuses, *others, *joining]

    def _records(self, sql: str, parameters: Sequence[Any]) -> list[Record]:
        records = [_record(state) for (state,) in self.connection.execute(sql, parameters)]
        self._present(records)
        return records

    def _streams(self, sql: str, value: str) -> list[Stream]:
        rows = self.connection.execute(sql, [value])
        return [Stream(uid, version, orjson.loads(state)) for uid, version, state in rows]
