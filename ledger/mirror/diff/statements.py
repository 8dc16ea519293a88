"""A statement is a checked draft, with the keyed fingerprints that it is recognised by."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import orjson

from ledger.model.drafts import Draft
from ledger.model.ids import id_key
from ledger.model.records import Record
from ledger.model.times import timestamp
from ledger.store.tally import DiskTally

TICKED = "ticked"
# How many files can use one key before a record's uid has to depend on its file's name.
_SHARED_SLOTS = 6


class Said(NamedTuple):
    """What a source says of one record."""

    content: str
    """A fingerprint."""
    status: str


Version = dict[str, Said]
"""What one version of a file says, by key."""


class Keys:
    """Keyed by the ledger's id, so that a fingerprint means nothing elsewhere."""

    def __init__(self, ledger_id: str) -> None:
        self._blank = hashlib.blake2b(key=ledger_id.encode()[:64], digest_size=13)

    def digest(self, *parts: object, length: int = 16) -> str:
        try:
            spelled = orjson.dumps(parts, option=orjson.OPT_SORT_KEYS)
        except TypeError:
            spelled = ascii(parts).encode()
        digest = self._blank.copy()
        digest.update(spelled)
        return digest.hexdigest()[:length]

    def source_uid(self, path: str) -> str:
        return "s" + self.digest("source", path, length=25)

    def service_uid(self, name: str) -> str:
        return "t" + self.digest("service", name, length=25)

    def uids(self, key: str, source_uid: str) -> Iterable[str]:
        """Where a record with this key may be, in the order that the places are taken."""
        yield "r" + key
        for slot in range(1, _SHARED_SLOTS):
            yield "r" + self.digest(key, slot, length=25)
        for slot in range(1000):
            yield "r" + self.digest(key, source_uid, slot, length=25)


@dataclass(slots=True)
class Statement:
    draft: Draft
    attributes: dict[str, Any]
    key: str
    content: str
    uid: str = ""
    record: Record | None = None
    is_borrowed: bool = False
    """The same entry stands in another file, which its record goes on belonging to."""
    has_moved: bool = False
    """It is only reported, and the file that first reported it is gone."""

    @property
    def status(self) -> str:
        return str(self.attributes["status"])

    @property
    def is_ticked(self) -> bool:
        return not self.draft.mirrored and TICKED in self.draft.tags

    @property
    def is_reported(self) -> bool:
        """Known by its words alone, wherever and however often it is written."""
        return not self.draft.mirrored and self.draft.id is None

    def likenesses(self, keys: Keys) -> list[str]:
        """Fingerprints of its heading and its text. An edit seldom changes both."""
        kind, text = self.attributes["kind"], self.attributes["text"]
        heading = (self.attributes["title"], self.attributes["created_at"])
        return [keys.digest(kind, heading, length=10), text and keys.digest(kind, text, length=10)]


def key_of(record: Record) -> str:
    return str(record.origin.get("key") or record.uid[1:])


class StatementMaker:
    """Makes the statements of one file. Remembers their keys on disk once there are many."""

    def __init__(self, keys: Keys) -> None:
        self._keys = keys
        self._recent: dict[str, int] = {}
        self._earlier: DiskTally | None = None

    def state(self, draft: Draft) -> Statement:
        """Raises `InvalidInput`."""
        attributes = draft.attributes()
        draft.updated_at = draft.updated_at and timestamp(draft.updated_at)
        content = self._keys.digest(attributes, draft.parent_key)
        statement = Statement(draft, attributes, self._key(draft, attributes), content)
        if not statement.is_reported and self._count(statement.key):
            # By title first, so that two records with one id can change places.
            statement.key = self._keys.digest(statement.key, attributes["title"], length=25)
            if repeats := self._count(statement.key):
                statement.key = self._keys.digest(statement.key, repeats, length=25)
        return statement

    def spill(self) -> None:
        """Frees the memory that the keys so far take."""
        self._earlier = self._earlier or DiskTally()
        self._earlier.update(self._recent)
        self._recent = {}

    def has_stated(self, key: str) -> bool:
        return self._times_stated(key) > 0

    def _count(self, key: str) -> int:
        earlier = self._times_stated(key)
        self._recent[key] = earlier + 1
        return earlier

    def _times_stated(self, key: str) -> int:
        if key in self._recent or self._earlier is None:
            return self._recent.get(key, 0)
        return self._earlier.count(key)

    def _key(self, draft: Draft, attributes: dict[str, Any]) -> str:
        kind, parent = attributes["kind"], draft.parent
        name = draft.key or (attributes["id"] and id_key(attributes["id"]))
        if not draft.mirrored and draft.id is None:
            # Carried from one hand-off to the next, it is one record. Under two tasks it is two.
            setting = attributes["fields"].get("thread") or (parent and id_key(parent))
            words = name or (attributes["title"], attributes["text"], attributes["fields"])
            return self._keys.digest(kind, words, setting, length=25)
        if name:
            near, whole = name[:-3], self._keys.digest(kind, name, length=18)
        else:
            at = attributes["created_at"]
            near = parent or (at and at[:10])
            whole = self._keys.digest(kind, attributes["title"], draft.text, at, parent, length=18)
        # Neighbours in a file start alike, so that they land together in the database's indexes.
        return self._keys.digest(near, length=7) + whole
