"""Gives arriving records their short ids. One that was shown here keeps its meaning."""

import re
from collections.abc import Iterable

from ledger.model.ids import ID_PREFIXES
from ledger.share.change import SHARED, Change
from ledger.share.folder import SharedFolder, tag_of
from ledger.store.keys import reference_key
from ledger.store.reader import Reader


class ShortIds:
    """Knows who holds each name that one batch of changes may want."""

    def __init__(self, reader: Reader, changes: Iterable[Change]) -> None:
        keys = (reference_key(name) for each in changes for name in _wanted_by(each))
        self._holders = {key: found[0].uid for key, found in reader.with_keys(keys).items()}

    def claim(self, name: str, uid: str) -> bool:
        """Whether that name was free. It no longer is."""
        is_free = self.holder_of(name) is None
        self._holders.setdefault(reference_key(name), uid)
        return is_free

    def holder_of(self, name: str) -> str | None:
        return self._holders.get(reference_key(name))


def is_plain(record_id: str) -> bool:
    """As a ledger with no tag numbers its records."""
    prefix, _, number = record_id.partition("-")
    return prefix in ID_PREFIXES.values() and number.isdecimal()


def tagged_id(record_id: str, writer: str) -> str:
    """`DEC-1` becomes `DEC-KQX-1`, and a name of words takes the tag at its end."""
    if numbered := re.fullmatch(r"(.+)-(\d+)", record_id):
        return f"{numbered[1]}-{tag_of(writer)}-{numbered[2]}"
    return f"{record_id}-{tag_of(writer).lower()}"


def writer_of(reader: Reader, folder: SharedFolder, uid: str) -> str:
    """The one that first recorded it."""
    shared = reader.log.of_record(uid)[0].data.get(SHARED)
    return str(shared["writer"]) if shared else folder.writer(reader.log.ledger_id)


def _wanted_by(change: Change) -> list[str]:
    own = change.values.get("id")
    tagged = own and tagged_id(own, change.writer)
    return [each for each in (own, tagged, change.name, *change.values.get("aliases", ())) if each]
