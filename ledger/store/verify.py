"""Checks the hash chain, and that the current state is what the log adds up to."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import reduce
from pathlib import Path
from typing import Any

import orjson

from ledger.errors import StoreDamaged
from ledger.model.events import GENESIS_HASH, body_digest, chain_hash
from ledger.model.evolve import evolve
from ledger.model.kinds import KINDS
from ledger.store.head import read_head
from ledger.store.keys import alias_keys, link_keys
from ledger.store.reader import Reader

_PAGE = 1000
_REBUILD = "`ledger rebuild` makes it again from the log"


@dataclass(slots=True)
class Verification:
    ok: bool
    events: int
    problems: list[str] = field(default_factory=list)
    head: str = ""


def verify(reader: Reader, folder: Path) -> Verification:
    recorded = read_head(folder)
    with reader.connection.snapshot():
        head = reader.log.head()
        problems = _gathered(chain_problems(reader))
        if recorded and not reader.log.holds(recorded):
            problems.append(
                f"the log is truncated or replaced: event {recorded.position} was committed, "
                f"and the log, which ends at event {head.position}, no longer has it"
            )
        problems = problems or _gathered(_projection_problems(reader))
    return Verification(not problems, head.position, problems, head.hash)


def _gathered(problems: Iterator[str]) -> list[str]:
    found: list[str] = []
    try:
        found.extend(problems)
    except StoreDamaged as damage:
        found.append(damage.cause)
    return found


def _pages(reader: Reader, sql: str) -> Iterator[tuple[Any, ...]]:
    """`sql` selects a position first, and takes the one to start after."""
    position = 0
    while rows := reader.connection.execute(f"{sql} ORDER BY 1 LIMIT {_PAGE}", [position]):
        yield from rows
        position = rows[-1][0]


def chain_problems(reader: Reader) -> Iterator[str]:
    erased_at = dict(
        reader.connection.execute(
            "SELECT record, max(position) FROM events WHERE type LIKE ? GROUP BY record",
            ["%.erased"],
        )
    )
    expected, previous = 1, GENESIS_HASH
    for row in _pages(
        reader,
        "SELECT e.position, e.id, e.record, e.version, e.type, e.header, e.digest, e.hash, b.salt, "
        "b.body FROM events e LEFT JOIN bodies b ON b.position = e.position WHERE e.position > ?",
    ):
        position, _, record, _, _, header, digest, stored_hash, salt, body = row
        if position != expected:
            span = f"events {expected} to {position - 1} are" if position - expected > 1 else ""
            yield f"{span or f'event {expected} is'} missing"
        elif chain_hash(previous, str(header), str(digest)) != stored_hash:
            yield f"event {position} was changed or moved: it does not match its hash"
        elif row[:5] != _columns_in(header):
            yield f"event {position} was changed: its columns differ from its hashed header"
        if body is None and erased_at.get(record, 0) <= position:
            yield f"event {position} has lost its text, and was not erased"
        elif body is not None and body_digest(str(salt), str(body)) != digest:
            yield f"event {position} was changed: its text does not match its digest"
        expected, previous = position + 1, str(stored_hash)


def _columns_in(header: str) -> tuple[Any, ...]:
    stated = orjson.loads(header)
    return tuple(stated[name] for name in ("position", "id", "record", "version", "type"))


def _projection_problems(reader: Reader) -> Iterator[str]:
    from ledger.store.projections import record_row

    rows = {"records": 0, "aliases": 0, "links": 0}
    firsts = "SELECT position, record, type FROM events WHERE version = 1 AND position > ?"
    for _, uid, event_type in _pages(reader, firsts):
        if event_type.partition(".")[0] not in KINDS:
            continue
        events = reader.log.of_record(uid)
        record = reduce(evolve, events[1:], evolve(None, events[0]))
        stored = reader.connection.execute("SELECT * FROM records WHERE uid = ?", [uid])
        columns = record_row(record, events[-1].position)[:-1]
        if not stored or stored[0][:-1] != columns or reader.stored([uid])[uid] != record:
            yield f"the current state of {record.id} differs from its events; {_REBUILD}"
        rows["records"] += 1
        rows["aliases"] += len(alias_keys(record))
        rows["links"] += len(link_keys(record))
    for table, expected in rows.items():
        count = reader.connection.execute(f"SELECT count(*) FROM {table}")[0][0]
        if count != expected:
            yield f"the table {table} has {count} rows, and should have {expected}; {_REBUILD}"
