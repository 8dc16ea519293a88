"""Names that mean the same record on every machine.

A record that someone made has one uid everywhere. One that came from a file has another uid in
each ledger, so it goes by its kind and the id that its file gives it, or else by its words.
After a `~` comes a hash of its file's path, which only tells namesakes apart.
"""

import hashlib
import re
import zlib

from ledger.mirror import STANDARD_INPUT
from ledger.model.ids import NUMBERED_BY_FILE, has_own_prefix, id_key, is_uid
from ledger.model.records import Record
from ledger.share.change import SHARED
from ledger.store.keys import reference_key
from ledger.store.reader import Reader, Where

_KNOWN_BY_TITLE = ("followup", "finding")


def is_from_file(record: Record) -> bool:
    """Or from git or a service. What was piped to `import -` is in no clone's files."""
    if record.actor.role != "file" or SHARED in record.origin:
        return False
    if record.source is None:
        return record.erased or "commit" in record.tags
    return record.source.path != STANDARD_INPUT


def handle_of(record: Record) -> str:
    if not is_from_file(record):
        return record.uid
    path = record.source.path if record.source else ""
    return f"{_name_of(record)}~{zlib.crc32(path.encode()):08x}"


def _name_of(record: Record) -> str:
    is_numbered_here = has_own_prefix(record.id.removeprefix("L")) or record.kind == "lesson"
    if NUMBERED_BY_FILE in record.origin or not is_numbered_here:
        return f"{record.kind}@{record.scope or ''}@{record.id}"
    words = (
        " ".join(re.findall(r"\w+", record.title.casefold())),
        "" if record.kind in _KNOWN_BY_TITLE else record.text,
        record.fields.get("thread") or id_key(record.parent or ""),
        *(str(record.fields.get(name, "")) for name in ("path", "rule", "commit")),
    )
    digest = hashlib.sha256("\n".join(words).encode()).hexdigest()
    return f"{record.kind}#{digest[:24]}"


def id_in(handle: str) -> str | None:
    """The id that a file gives the record, if the handle has one."""
    return handle.rpartition("~")[0].split("@", 2)[2] if handle.count("@") > 1 else None


class Handles:
    """Finds the uids that handles have in this ledger."""

    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._found: dict[str, list[tuple[str, str]]] = {}
        """By name, the handle and uid of each record that has it."""
        self._indexed: set[str] = set()

    def uid_of(self, handle: str) -> str | None:
        """None while no record here has it, or several do."""
        if is_uid(handle):
            return handle
        name = handle.rpartition("~")[0]
        if (record_id := id_in(handle)) is None:
            self._index(handle.partition("#")[0])
        elif name not in self._found:
            key = reference_key(record_id)
            self._found[name] = [
                (handle_of(each), each.uid)
                for each in self._reader.with_keys([key]).get(key, ())
                if is_from_file(each) and _name_of(each) == name
            ]
        found = self._found.get(name, [])
        found = [each for each in found if each[0] == handle] or found
        return found[0][1] if len(found) == 1 else None

    def _index(self, kind: str) -> None:
        if kind in self._indexed:
            return
        self._indexed.add(kind)
        uids = [each.uid for each in self._reader.records(Where([kind])) if is_from_file(each)]
        # As stored, where `parent` is still what the file wrote.
        for record in self._reader.stored(uids).values():
            if not (record.erased or id_in(handle := handle_of(record))):
                self._found.setdefault(_name_of(record), []).append((handle, record.uid))
