"""Makes a sound log of the remains. If nothing is lost, it is the same log, hash for hash."""

import os
from collections.abc import Iterator
from dataclasses import asdict
from itertools import groupby
from typing import Any

import orjson

from ledger.model import times
from ledger.model.catalogue import Verb
from ledger.model.events import EVENT_SCHEMA, GENESIS_HASH, Actor, body_digest, chain_hash
from ledger.model.evolve import SETTABLE
from ledger.model.ids import new_uid
from ledger.model.kinds import KINDS, STATUSES
from ledger.model.records import Record
from ledger.store.backend import Connection
from ledger.store.transaction import Transaction
from ledger.upkeep.erasure import delete_text
from ledger.upkeep.remains import Found, Remains
from ledger.upkeep.stored_events import Stored


class Mender:
    """A lost event leaves a `ledger.lost` in its place, so that positions keep their meaning."""

    def __init__(self, remains: Remains, ledger_id: str, known_length: int) -> None:
        self._remains = remains
        self._ledger_id = ledger_id
        self._known_length = known_length
        self._versions: dict[str, int] = {}
        self._skipped: dict[str, int] = {}
        self._hash = GENESIS_HASH
        self._missing: list[int] = []
        self._textless: list[int] = []
        self._unproven: list[int] = []
        self._harmed: set[str] = set()
        self._outcomes: list[str] = []
        self.from_copies = 0

    def events(self) -> Iterator[Stored]:
        for position, found in enumerate(self._remains.in_order(max(self._known_length, 1)), 1):
            event = self._kept(found) if found else self._stand_in(position)
            self._hash = chain_hash(self._hash, event.header, event.digest)
            yield event._replace(hash=self._hash)

    def recover_records(self, connection: Connection, unerased: set[str]) -> None:
        """The table of current state may still have what the lost events said."""
        transaction = Transaction(connection, Actor())
        wanted = self._harmed | (set(self._versions) if self._missing else set())
        recovered = set()
        for state in self._remains.last_states(set(self._missing), wanted):
            if state.erased:
                unerased.add(state.uid)
            elif self._recover(transaction, state):
                recovered.add(state.uid)
        for record in transaction.reader.stored(unerased).values():
            if not record.erased:
                delete_text(transaction, record)
        transaction.settle()
        for uid, record in transaction.reader.stored(sorted(self._harmed | recovered)).items():
            outcome = (
                "its last state was read from a table that no hash covers, so check it"
                if uid in recovered
                else "some of its history is gone, so check it"
            )
            self._outcomes.append(f"{record.id}: {outcome}")

    def losses(self) -> list[str]:
        kinds = (
            (self._missing, "lost"),
            (self._textless, "the text is lost"),
            (self._unproven, "kept, but its header cannot be checked, since it follows a gap"),
        )
        found = [f"{span}: {what}" for positions, what in kinds for span in _spans(positions)]
        return [*found, *self._outcomes]

    def _recover(self, transaction: Transaction, state: Record) -> bool:
        if state.kind not in KINDS or state.uid in self._remains.erased:
            return False
        values = {name: getattr(state, name) for name in SETTABLE}
        current = transaction.reader.stored([state.uid]).get(state.uid)
        if current is None:
            transaction.create({**values, "kind": state.kind}, uid=state.uid, actor=state.actor)
            return True
        known_version = current.version + self._skipped.get(state.uid, 0)
        if state.version < known_version + (state.uid not in self._harmed):
            return False
        return transaction.change(current, values, verb=Verb.SALVAGED).version != current.version

    def _kept(self, found: Found) -> Stored:
        event, stated = found.event, found.event.stated()
        uid, noun = stated["record"], stated["type"].partition(".")[0]
        self.from_copies += found.from_copy
        if not found.is_proven:
            self._unproven.append(event.position)
        version = self._versions[uid] = self._versions.get(uid, 0) + 1
        if stated["version"] != version:
            self._harmed.add(uid)
            self._skipped[uid] = stated["version"] - version
            if version == 1 and noun in KINDS:
                stated["data"].setdefault("status", STATUSES[noun][0])
            event = event._replace(header=_json({**stated, "version": version}))
        if event.position < self._remains.erased.get(uid, 0):
            return event._replace(salt=None, body=None)
        if event.body is not None:
            return event
        self._textless.append(event.position)
        self._harmed.add(uid)
        return _with_empty_body(event)

    def _stand_in(self, position: int) -> Stored:
        self._missing.append(position)
        version = self._versions["ledger"] = self._versions.get("ledger", 0) + 1
        header: dict[str, Any] = {
            "position": position,
            "id": "e" + new_uid()[1:],
            "type": (Verb.LOST if position > 1 else Verb.CREATED).of("ledger"),
            "record": "ledger",
            "version": version,
            "occurred_at": times.now(),
            "recorded_at": times.now(),
            "actor": asdict(Actor()),
            "data": {"ledger_id": self._ledger_id},
            "schema": EVENT_SCHEMA,
        }
        return _with_empty_body(Stored(position, _json(header), "", "", None, None))


def _with_empty_body(event: Stored) -> Stored:
    salt = os.urandom(16).hex()
    return event._replace(salt=salt, body="{}", digest=body_digest(salt, "{}"))


def _json(values: dict[str, Any]) -> str:
    return orjson.dumps(values).decode()


def _spans(positions: list[int]) -> Iterator[str]:
    for _, pairs in groupby(enumerate(positions), lambda pair: pair[1] - pair[0]):
        first, *rest = (position for _, position in pairs)
        yield f"events {first} to {rest[-1]}" if rest else f"event {first}"
