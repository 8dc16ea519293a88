"""What a record can be looked up by."""

from functools import lru_cache
from operator import attrgetter

from ledger.model.ids import id_key
from ledger.model.records import PARENT, Record
from ledger.model.redaction import encodable

TAG = "tag:"
PATH = "path:"
RETIRES = "retires:"
EVERYONE = "*"
"""The group that never claims. Its rows are the open findings, and a new group starts from them."""

# PostgreSQL refuses index keys over 2,704 bytes.
_LONGEST_KEY = 500
_pointers = attrgetter("links", "parent_uid", "parent", "tags", "retires", "fields")


def label_key(label: str) -> str:
    return encodable(label).lower()[:_LONGEST_KEY]


@lru_cache(maxsize=256)
def reference_key(spelling: str) -> str:
    return id_key(encodable(spelling)[:_LONGEST_KEY])


def alias_keys(record: Record | None) -> set[str]:
    if record is None:
        return set()
    return {reference_key(name) for name in (record.id, *record.aliases) if name != record.uid}


def link_keys(record: Record | None) -> set[tuple[str, str]]:
    """(target, type) for each thing that the record points at."""
    if record is None or not any(_pointers(record)):
        return set()
    keys = {(link.uid or reference_key(link.id), link.type[:_LONGEST_KEY]) for link in record.links}
    if parent := record.parent_uid or (record.parent and reference_key(record.parent)):
        keys.add((parent, PARENT))
    keys.update((label_key(tag), TAG) for tag in record.tags)
    keys.update((label_key(name), RETIRES) for name in record.retires)
    keys.update((label_key(path), PATH) for path in _paths(record))
    return keys


def _paths(record: Record) -> list[str]:
    several = record.fields.get("paths")
    named = [record.fields.get("path"), *(several if isinstance(several, list) else ())]
    return [path for path in named if isinstance(path, str)]
