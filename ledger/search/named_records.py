"""The records that a query names by id. They come from the alias table, whatever the index says."""

from ledger.model.records import Hit, Record
from ledger.search.hits import excerpt
from ledger.search.passages import searched_kind
from ledger.search.query import Scope
from ledger.store import lookup
from ledger.store.reader import Reader
from ledger.text.ids import candidate_groups

_LONGEST_ID = 200


def named_in(query: str, reader: Reader, scope: Scope) -> list[Hit]:
    whole = lookup.resolve(reader, query) if 0 < len(query.strip()) <= _LONGEST_ID else []
    records = {each.uid: each for each in whole or _mentioned(query, reader)}
    return [
        Hit.of(record, passage=excerpt(record, 0, {}), why="named by its id")
        for record in records.values()
        # A plan that was only checked is left out of searches, unless its id is all that is asked.
        if scope.admits(record.kind if whole else searched_kind(record), record.created_at)
        and not record.erased
    ]


def _mentioned(query: str, reader: Reader) -> list[Record]:
    keys = list(dict.fromkeys(group[0].key for group in candidate_groups(query)))
    found = reader.with_keys(keys)
    return [record for key in keys for record in found.get(key, ())]
