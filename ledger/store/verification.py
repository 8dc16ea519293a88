"""Checks the hash chain, and that the current state is what the log adds up to."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import TYPE_CHECKING, Any

import orjson

from ledger.errors import StoreDamaged
from ledger.model.events import GENESIS_HASH, body_digest, chain_hash
from ledger.store import compiled
from ledger.store.head import Head
from ledger.store.reader import Reader

if TYPE_CHECKING:
    from ledger.store import Store

_PAGE = 1000
_MOST_NAMED = 1000


@dataclass(slots=True)
class Verification:
    ok: bool
    events: int
    problems: list[str] = field(default_factory=list)
    head: str = ""


def verify_store(store: "Store") -> Verification:
    from ledger.store.comparison import projection_problems

    recorded, head = store.recorded_head(), Head("", 0, "")
    problems: list[str] = []
    try:
        reader = store.unchecked_reader()
        with reader.connection.snapshot():
            head = reader.log.head()
            problems += _gathered(lambda: chain_problems(reader))
            problems += _gathered(lambda: _end_problems(reader, head, recorded))
            # The state is only worth comparing with a log that is sound.
            problems = problems or _gathered(lambda: projection_problems(reader))
        problems += _gathered(store.backend.faults)
    except StoreDamaged as damage:  # It cannot be opened, or even ending the read fails.
        problems.append(damage.cause)
    return Verification(not problems, head.position, list(dict.fromkeys(problems)), head.hash)


def _gathered(check: Callable[[], Iterable[str]]) -> list[str]:
    found: list[str] = []
    try:
        problems = iter(check())
        found.extend(islice(problems, _MOST_NAMED))
        if more := sum(1 for _ in problems):
            found.append(f"and {more:,} more like these")
    except StoreDamaged as damage:
        found.append(damage.cause)
    return found


def chain_problems(reader: Reader) -> Iterator[str]:
    expected, previous = 1, GENESIS_HASH
    for row in _stored_events(reader):
        position = row[0]
        if len(row) == 1:
            yield f"event {position} was changed or damaged: it cannot be read"
            expected, previous = position + 1, ""
            continue
        _, _, record, _, _, header, digest, stored_hash, salt, body = row
        if position < expected:
            yield f"event {position} was added before the start of the log"
            continue
        if position != expected:
            span = f"events {expected} to {position - 1} are" if position - expected > 1 else ""
            yield f"{span or f'event {expected} is'} missing"
        elif previous and chain_hash(previous, str(header), str(digest)) != stored_hash:
            yield f"event {position} was changed or moved: it does not match its hash"
        elif row[:5] != _columns_in(header):
            yield f"event {position} was changed: its columns differ from its hashed header"
        if body is None and not _was_erased(reader, record, position):
            yield f"event {position} has lost its text, and was not erased"
        elif body is not None and body_digest(str(salt), str(body)) != digest:
            yield f"event {position} was changed: its text does not match its digest"
        expected, previous = position + 1, str(stored_hash)


def _stored_events(reader: Reader) -> Iterator[tuple[Any, ...]]:
    """Of an event that cannot be read, only the position."""
    execute = reader.connection.execute
    after, size = -(2**63), _PAGE
    while True:
        try:
            rows = execute(compiled.STORED_ROWS, [after, after, size])
            size = min(size * 2, _PAGE)
        except StoreDamaged:
            if size > 1:
                size //= 2
                continue
            rows = execute(compiled.NEXT_POSITION, [after])
        if not rows or rows[0][0] is None:
            return
        if rows[-1][0] <= after:
            raise StoreDamaged(f"The events after event {after} are out of order.")
        yield from rows
        after = rows[-1][0]


def _was_erased(reader: Reader, record: str, position: int) -> bool:
    return bool(reader.connection.execute(compiled.WAS_ERASED, [record, position]))


def _columns_in(header: str) -> tuple[Any, ...] | None:
    try:
        stated = orjson.loads(header)
        return tuple(stated[name] for name in ("position", "id", "record", "version", "type"))
    except (ValueError, TypeError, KeyError):
        return None


def _end_problems(reader: Reader, head: Head, recorded: Head | None) -> Iterator[str]:
    """A log that was cut short, or swapped for another, is still a valid chain."""
    last_body = reader.connection.execute(compiled.LAST_BODY)[0][0] or 0
    lost = recorded.position if recorded and reader.log.has_lost(recorded) else None
    if lost or last_body > head.position or not head.position:
        yield (
            f"the log is truncated or replaced: event {lost or max(last_body, 1)} was committed, "
            f"and the log, which ends at event {head.position}, no longer has it"
        )
    first = next(reader.log.after(0, 1), None)
    if first and first.data.get("ledger_id") != head.ledger_id:
        yield "the ledger's id differs from the one in event 1"
