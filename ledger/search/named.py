"""The records that a query names by id. They come from the alias table, whatever the index says."""

import re

from ledger.model.records import Hit
from ledger.search.hits import excerpt
from ledger.search.passages import searched_kind
from ledger.search.query import Scope
from ledger.store import lookup
from ledger.store.keys import reference_key
from ledger.store.reader import Reader

_LONGEST_ID = 200
_ID = re.compile(
    r"\{[\d.]+\}|\b[A-Z]{2,6} \d+(?:\.\d+)*\b|\b[^\W\d_]\w*(?:[-.:]\w+)+|\b[A-Za-z]+\d+\b"
)


def named_in(query: str, reader: Reader, scope: Scope) -> list[Hit]:
    records = lookup.resolve(reader, query) if 0 < len(query.strip()) <= _LONGEST_ID else []
    if not records:
        keys = [reference_key(each) for each in dict.fromkeys(_ID.findall(query))]
        found = reader.with_keys(keys)
        records = [record for key in keys for record in found.get(key, ())]
    return [
        Hit.of(record, passage=excerpt(record, 0, {}), why="named by its id")
        for record in {each.uid: each for each in records}.values()
        if not record.erased and scope.admits(searched_kind(record), record.created_at)
    ]
