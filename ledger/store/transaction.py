"""The only way into the log. Events, projections and derived supersessions commit together."""

import os
from collections import Counter
from collections.abc import Callable
from typing import Any

import orjson

from ledger.errors import InvalidInput, UnknownRecord, VersionConflict
from ledger.model import times
from ledger.model.catalogue import EVENT_TYPES, Verb, first_verb
from ledger.model.events import Actor, Event, body_digest, chain_hash
from ledger.model.evolve import plain, split
from ledger.model.ids import ID_PREFIXES, NUMBERED_BY_FILE, has_own_prefix, new_uid, slug, split_key
from ledger.model.records import Record
from ledger.model.redaction import redaction_notice, redactions, storable
from ledger.store import compiled, supersession
from ledger.store.backend import Connection
from ledger.store.head import Head
from ledger.store.keys import alias_keys, reference_key
from ledger.store.limits import check_size, check_sizes
from ledger.store.log import insert_stored
from ledger.store.projections import BATCH, Projector
from ledger.store.reader import Reader

_NAMED = 5

Values = dict[str, Any]
Numbers = dict[str, tuple[int, bool]]
"""By prefix, the highest number in an id, and whether a file gave it."""


class Transaction:
    """It applies no rule about who may change what: that is for its callers."""

    def __init__(
        self,
        connection: Connection,
        actor: Actor,
        start: Head | None = None,
        numbers: Numbers | None = None,
    ) -> None:
        """`start` and `numbers` are read from the store, unless the caller knows them."""
        self.connection = connection
        self.actor = actor
        self._reader = Reader(connection)
        self._projector = Projector(self._reader)
        self._events: list[tuple[Any, ...]] = []
        self._bodies: list[tuple[Any, ...]] = []
        self.redacted: dict[str, Counter[str]] = {}
        """By uid, how many secrets of each kind were taken out."""
        self._unsettled: set[str] = set()
        self._unheard_of: set[str] = set()
        """New records that link to nothing, under a number that nobody can have cited yet."""
        self._highest_numbers = numbers or {}
        self._has_only_numbered = True
        self.id_tag: Callable[[str], str] | None = None
        self.start = self.head = start or self._reader.log.head()

    @property
    def appended(self) -> int:
        return self.head.position - self.start.position

    @property
    def reader(self) -> Reader:
        """Sees all that was appended before this was asked for."""
        self._flush()
        return self._reader

    def create(
        self,
        attributes: Values,
        *,
        uid: str | None = None,
        verb: Verb | None = None,
        event_id: str | None = None,
        data: Values | None = None,
        actor: Actor | None = None,
    ) -> Record:
        """Start a record from `Draft.attributes()`, and any others that `evolve` can set."""
        stated = {name: value for name, value in attributes.items() if value}
        kind, uid = stated.pop("kind"), uid or new_uid()
        at = stated.pop("created_at", None)
        if not stated.get("id"):
            stated["id"] = self._next_id(kind, stated["title"])
            if not (kind == "lesson" or stated.get("links") or stated.get("aliases")):
                self._unheard_of.add(uid)
        elif stated.get("mirrored") and has_own_prefix(stated["id"]):
            stated["origin"] = {**stated.get("origin", {}), NUMBERED_BY_FILE: True}
        permanent, body = split(stated)
        event = self.append(
            uid,
            1,
            f"{kind}.{verb or first_verb(kind)}",
            {**permanent, **(data or {})},
            body,
            at=at,
            event_id=event_id,
            actor=actor,
        )
        record = self._current(event.record)
        self._note_numbers(record)
        return record

    def change(
        self,
        record: Record,
        changes: Values,
        *,
        verb: Verb | None = None,
        at: str | None = None,
        event_id: str | None = None,
        data: Values | None = None,
        body: Values | None = None,
        actor: Actor | None = None,
    ) -> Record:
        """Append what differs, if anything does or there is `data` or `body` to log.

        `record` must be at its current version. The result names other records by uid alone.
        """
        current = self._current(record.uid)
        if current.version != record.version:
            raise VersionConflict(
                f"{current.id} is at version {current.version}, not {record.version}.",
                "Read it again, then retry.",
            )
        if current.erased and verb != Verb.ERASED:
            raise InvalidInput(f"{current.id} has been erased, and cannot change.")
        different = differences(current, changes)
        if not (different or data or body):
            return current
        at = at or times.now()
        verb = verb or (Verb.TRANSITIONED if "status" in different else Verb.REVISED)
        permanent, text = split(different)
        if "status" in different:
            permanent = {"from": current.status, **permanent}
            if "status_at" not in changes:
                permanent["status_at"] = at
        self.append(
            record.uid,
            current.version + 1,
            f"{current.kind}.{verb}",
            {**permanent, **(data or {})},
            {**text, **(body or {})},
            at=at,
            event_id=event_id,
            actor=actor,
        )
        return self._current(record.uid)

    def note(
        self, uid: str, event_type: str, data: Values | None = None, body: Values | None = None
    ) -> Event:
        """Append to a stream that is no record. Its noun is that of `event_type`."""
        stream = self._projector.stream(uid)
        return self.append(uid, stream.version + 1 if stream else 1, event_type, data, body)

    def append(
        self,
        uid: str,
        version: int,
        event_type: str,
        data: Values | None = None,
        body: Values | None = None,
        *,
        at: str | None = None,
        event_id: str | None = None,
        actor: Actor | None = None,
    ) -> Event:
        """Nothing reaches the log except through here, so this is where secrets are removed."""
        if event_type not in EVENT_TYPES:
            raise ValueError(f"{event_type} is not in the catalogue, ledger/model/catalogue.py")
        check_sizes(data, body)
        recorded_at = times.now()
        header: Values = {
            "position": self.head.position + 1,
            "id": event_id or "e" + new_uid()[1:],
            "type": event_type,
            "record": uid,
            "version": version,
            "occurred_at": at or recorded_at,
            "recorded_at": recorded_at,
            "actor": actor or self.actor,
            "data": storable(data or {}),
        }
        event = Event(**header, body=storable(body or {}))
        header["schema"] = event.schema
        stored_header = orjson.dumps(header).decode()
        stored_body = orjson.dumps(event.body).decode()
        check_size(len(stored_header) + len(stored_body))
        if "[redacted " in stored_body:
            self.note_redactions(uid, body, event.body)
        salt = os.urandom(16).hex()
        digest = body_digest(salt, stored_body)
        event.hash = chain_hash(self.head.hash, stored_header, digest)

        if len(self._events) >= BATCH:
            self._flush()
        self._projector.apply(event)
        self._events.append(
            (event.position, event.id, uid, version, event_type, stored_header, digest, event.hash)
        )
        self._bodies.append((event.position, salt, stored_body))
        self.head = Head(self.head.ledger_id, event.position, event.hash)
        return event

    def note_redactions(self, uid: str, given: object, stored: object) -> None:
        if found := redactions(given, stored):
            self.redacted[uid] = self.redacted.get(uid, Counter()) + found

    def redaction_notice(self) -> str:
        ids = [each.id for each in self.reader.stored(list(self.redacted)[:_NAMED]).values()]
        more = len(self.redacted) - len(ids)
        where = ", ".join([*ids, f"{more:,} more"] if more else ids)
        return redaction_notice(sum(self.redacted.values(), Counter()), where)

    def lasting_numbers(self) -> Numbers:
        """Those that the next transaction can rely on. Any other change may have moved an id."""
        return self._highest_numbers if self._has_only_numbered else {}

    def delete_bodies(self, record: Record) -> int:
        """Those up to this version, which a later event must have erased. Returns how many."""
        self._flush()
        own = [record.uid, record.version]
        count = self.connection.execute(compiled.COUNT_OWN_BODIES, own)[0][0]
        self.connection.execute(compiled.DELETE_OWN_BODIES, own)
        return int(count)

    def settle(self) -> None:
        """Append the supersessions that follow from the changes so far. A commit does this too."""
        self._flush()
        if not self._unsettled:
            return
        unsettled, self._unsettled = self._unsettled, set()
        supersession.settle(self, unsettled)
        self._flush()
        self._unsettled.clear()

    def _flush(self) -> None:
        if not self._events:
            return
        insert_stored(self.connection, self._events, self._bodies)
        self._events, self._bodies = [], []
        unheard_of, self._unheard_of = self._unheard_of, set()
        changes = [
            (before, after)
            for before, after in self._projector.flush()
            if after.version > 1 or after.uid not in unheard_of
        ]
        if changes:
            self._has_only_numbered = False
            self._unsettled |= supersession.affected_by(self._reader, changes)

    def _current(self, uid: str) -> Record:
        record = self._projector.record(uid)
        if record is None:
            raise UnknownRecord(f"No record has the uid {uid}.")
        return record

    def _next_id(self, kind: str, title: str) -> str:
        if kind == "lesson":
            name = slug(storable(title))
            if "-" in name and not self.reader.with_keys([reference_key(name)]):
                return name
        prefix = ID_PREFIXES[kind]
        if tag := self.id_tag and self.id_tag(self.head.ledger_id):
            # Past the plain numbers too: other machines add this tag to one that clashes.
            highest = max(self._highest(each)[0] for each in (prefix, f"{prefix}-{tag}"))
            return f"{prefix}-{tag}-{highest + 1}"
        if self._highest(prefix)[1]:
            prefix = f"L{prefix}"  # The file's author will take the next number.
        return f"{prefix}-{self._highest(prefix)[0] + 1}"

    def _highest(self, prefix: str) -> tuple[int, bool]:
        key = prefix.lower()
        if key not in self._highest_numbers:
            self._highest_numbers[key] = self.reader.highest_number(key)
        return self._highest_numbers[key]

    def _note_numbers(self, record: Record) -> None:
        if self._highest_numbers:
            for prefix, number in map(split_key, alias_keys(record)):
                if prefix in self._highest_numbers and number is not None:
                    taken = number, NUMBERED_BY_FILE in record.origin
                    self._highest_numbers[prefix] = max(self._highest_numbers[prefix], taken)


def differences(record: Record, changes: Values) -> Values:
    """Those of `changes` that would alter the record once stored."""
    if record.stated_status is not None and "stated_status" not in changes:
        # A newer record has overruled it, whatever its own file goes on saying.
        changes = {
            "stated_status" if name == "status" else name: value
            for name, value in changes.items()
            if name != "status_at"
        }
    return {
        name: value
        for name, value in changes.items()
        if (stored := plain(name, getattr(record, name))) != (wanted := plain(name, value))
        and stored != storable(wanted)
    }
