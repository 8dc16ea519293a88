"""Replays the log into a scratch database, and holds every projection against that."""

from collections.abc import Iterator
from contextlib import closing
from typing import Any

import orjson
from sqlalchemy import bindparam
from sqlmodel import func, select, tuple_

from ledger.errors import StoreDamaged
from ledger.model.evolve import record_from_json
from ledger.store import ddl, tables
from ledger.store.backend import Connection
from ledger.store.compiler import compile_sql
from ledger.store.projections import BATCH, Projector
from ledger.store.reader import Reader
from ledger.store.sqlite_connection import SqliteConnection

Values = tuple[Any, ...]

_PAGE = 1000
_REBUILD = "`ledger rebuild` makes it again from the log"
_SCRATCH_MEMORY_KIB = 128_000


def projection_problems(reader: Reader) -> Iterator[str]:
    with closing(SqliteConnection(None, "rwc")) as scratch:
        scratch.execute(f"PRAGMA cache_size=-{_SCRATCH_MEMORY_KIB}")
        with scratch.transaction():
            _replay(reader, scratch)
            for row in tables.PROJECTIONS:
                try:
                    yield from _differences(row, reader.connection, scratch)
                except StoreDamaged:
                    yield f"the table {tables.table_of(row).name} cannot be read; {_REBUILD}"
                    return


def _replay(reader: Reader, scratch: Connection) -> None:
    ddl.reset(scratch, tables.PROJECTIONS, "sqlite")
    projector = Projector(Reader(scratch))
    for event in reader.log.after(0):
        projector.apply(event)
        if event.position % BATCH == 0:
            projector.flush()
    projector.flush()


def _differences(
    row: type[tables.TableRow], live: Connection, scratch: Connection
) -> Iterator[str]:
    table = tables.table_of(row)
    names = table.columns.keys()
    places = [names.index(column.name) for column in table.primary_key]
    key = tuple_(*table.primary_key)
    given = tuple_(*(bindparam(column.name) for column in table.primary_key))
    first = table.select().order_by(*table.primary_key).limit(_PAGE)
    with_key = compile_sql(table.select().where(key == given))
    following = compile_sql(first.where(key > given))
    seen = wrong = 0
    page = live.execute(compile_sql(first))
    while page:
        for stored in page:
            identity = [stored[place] for place in places]
            replayed = scratch.execute(with_key, identity)
            seen += bool(replayed)
            if replayed and _agree(row, stored, replayed[0]):
                continue
            if replayed and row is tables.RecordRow:
                name = orjson.loads(replayed[0][-1])["id"]
                yield f"the current state of {name} differs from its events; {_REBUILD}"
            else:
                wrong += 1
        page = live.execute(following, identity) if len(page) == _PAGE else []
    missing = scratch.execute(compile_sql(select(func.count()).select_from(table)))[0][0] - seen
    if wrong or missing:
        yield f"the table {table.name} has {wrong} wrong and {missing} missing row(s); {_REBUILD}"


def _agree(row: type[tables.TableRow], stored: Values, replayed: Values) -> bool:
    if stored == replayed:
        return True
    if row not in (tables.RecordRow, tables.StreamRow) or stored[:-1] != replayed[:-1]:
        return False
    # The same state need not be the same JSON: another release may have written it.
    try:
        ours, theirs = orjson.loads(stored[-1]), orjson.loads(replayed[-1])
        if row is tables.RecordRow:
            return record_from_json(ours) == record_from_json(theirs)
        return bool(ours == theirs)
    except (ValueError, TypeError, KeyError):
        return False
