"""What the other files say, for telling a record that has moved from one that only looks alike."""

from collections.abc import Callable
from dataclasses import dataclass, field

from ledger.errors import UnreadableSource
from ledger.mirror import registry
from ledger.mirror.reading import Reading
from ledger.mirror.statements import key_of
from ledger.model.records import Record
from ledger.store.reader import Reader

_MOST_ORPHANS = 20_000


@dataclass
class Neighbours:
    read: Callable[[str], Reading]
    is_gone: Callable[[str], bool]
    present: dict[str, str] = field(default_factory=dict)
    """The path of each file that is here, by its source's uid."""
    changed: set[str] = field(default_factory=set)
    absent: set[str] = field(default_factory=set)
    """Uids of the sources that have records, but no file here."""
    _stated: dict[str, set[str] | None] = field(default_factory=dict)
    _orphans: list[str] | None = None

    def is_orphan(self, record: Record) -> bool:
        if record.source_uid not in self.absent:
            return False
        return record.source is None or not record.mirrored or self.is_gone(record.source.path)

    def has_left(self, record: Record) -> bool:
        """Whether its own file no longer states it."""
        path = self.present.get(record.source_uid or "")
        if path is None:
            return self.is_orphan(record)
        if path not in self.changed and not record.erased:
            return record.missing_from_source
        if path not in self._stated:
            self._stated[path] = self._keys_in(path)
        stated = self._stated[path]
        return stated is not None and key_of(record) not in stated

    def orphans(self, reader: Reader) -> list[Record]:
        if self._orphans is None:
            found: list[Record] = []
            for source_uid in self.absent:
                found += registry.records_of(reader, source_uid, limit=_MOST_ORPHANS - len(found))
            self._orphans = [record.uid for record in found if "like" in record.origin]
        return [
            record for record in reader.stored(self._orphans).values() if self.is_orphan(record)
        ]

    def _keys_in(self, path: str) -> set[str] | None:
        """None where it cannot be told."""
        try:
            reading = self.read(path)
            keys = {each.key for each in reading.first_batch}
        except UnreadableSource:
            return None
        return None if reading.is_huge or reading.may_lack_records else keys
