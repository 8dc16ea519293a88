"""An event exactly as it is stored, and the checks that a run of them must pass."""

import itertools
import re
from collections.abc import Iterator
from datetime import datetime
from typing import Any, NamedTuple

import orjson

from ledger.errors import FormatTooNew
from ledger.model.catalogue import Verb
from ledger.model.events import EVENT_SCHEMA, GENESIS_HASH, body_digest, chain_hash
from ledger.model.records import Record
from ledger.store.backend import Connection
from ledger.store.log import Log

LEDGER_ID = re.compile(r"[0-9a-f]{32}")
_PAGE = 200
_HEADER = {
    **dict.fromkeys(("position", "version", "schema"), int),
    **dict.fromkeys(("id", "type", "record", "occurred_at", "recorded_at"), str),
    **dict.fromkeys(("actor", "data"), dict),
}


class Unsound(Exception):
    """These are not the events that were written. The message has no full stop."""


class Stored(NamedTuple):
    """`salt` and `body` come last, so that a snapshot's line can be blanked from there on."""

    position: int
    header: str
    digest: str
    hash: str
    salt: str | None
    body: str | None

    def stated(self) -> dict[str, Any]:
        """The header's values."""
        try:
            stated: dict[str, Any] = orjson.loads(self.header)
            if stated["schema"] > EVENT_SCHEMA:
                raise FormatTooNew(
                    f"Event {self.position} was written by a later release.",
                    "Upgrade recall-ledger.",
                )
            is_whole = all(type(stated[name]) is kind for name, kind in _HEADER.items())
        except (ValueError, TypeError, KeyError):
            is_whole = False
        if not is_whole or stated["position"] != self.position:
            raise Unsound(f"event {self.position} has an unreadable header")
        return stated

    def follows(self, previous: str) -> bool:
        return chain_hash(previous, str(self.header), str(self.digest)) == self.hash


def stored_after(connection: Connection, position: int) -> Iterator[Stored]:
    while rows := Log(connection).stored_after(position, _PAGE):
        yield from map(Stored._make, rows)
        if len(rows) < _PAGE or rows[-1][0] <= position:
            return
        position = rows[-1][0]


class Chain:
    """Is given each event in turn, and raises Unsound at the first that does not belong."""

    def __init__(self, position: int = 0, hash: str = GENESIS_HASH) -> None:
        self.position = position
        self.hash = hash
        self.textless: dict[str, int] = {}
        """Records that lack a body and have not been erased yet, with the first such event."""

    def add(self, event: Stored) -> dict[str, Any]:
        """Returns the header's values."""
        if event.position != self.position + 1:
            raise Unsound(f"event {self.position + 1} is missing or out of order")
        if not event.follows(self.hash):
            raise Unsound(f"event {event.position} does not match its hash")
        stated = event.stated()
        if is_erasure(stated):
            self.textless.pop(stated["record"], None)
        if event.body is None:
            self.textless.setdefault(stated["record"], event.position)
        elif body_digest(str(event.salt), str(event.body)) != event.digest:
            raise Unsound(f"the text of event {event.position} does not match its digest")
        self.position, self.hash = event.position, event.hash
        return stated

    def insist_on_text(self) -> None:
        if self.textless:
            first = min(self.textless.values())
            raise Unsound(f"event {first} has lost its text, and was not erased")


def check_shape(record: Record) -> None:
    """Only what no reader could get past: a real backup must never be refused."""
    lists = (record.aliases, record.tags, record.retires, record.muted, record.successors)
    texts = (record.id, record.title, record.text, record.status, record.reason or "")
    if not (
        all(isinstance(each, list) for each in lists)
        and all(isinstance(each, str) for each in itertools.chain(texts, *lists))
        and all(isinstance(each, dict) for each in (record.fields, record.origin))
    ):
        raise Unsound(f"the record {record.uid} has a value of the wrong type")
    try:
        for stamp in (record.created_at, record.updated_at, record.status_at or record.created_at):
            datetime.fromisoformat(stamp)
    except (ValueError, TypeError):
        raise Unsound(f"the record {record.uid} has an unreadable time") from None


def is_erasure(stated: dict[str, Any]) -> bool:
    return str(stated["type"]).endswith(f".{Verb.ERASED}")
