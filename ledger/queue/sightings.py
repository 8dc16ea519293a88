"""What both ways of reporting share: finding a known finding, and counting its sightings."""

from collections.abc import Iterable
from typing import Any

from ledger.model.catalogue import Verb
from ledger.model.records import Record
from ledger.store.reader import Reader

Values = dict[str, Any]


def with_fingerprints(reader: Reader, keys: Iterable[str]) -> dict[str, list[Record]]:
    """The findings that have each key, oldest first."""
    sql = "SELECT fingerprint, record FROM fingerprints WHERE fingerprint IN ({})"
    rows = list(reader.rows_in(sql, keys))
    records = reader.stored(uid for _, uid in rows)
    found: dict[str, list[Record]] = {}
    for key, uid in sorted(rows, key=lambda row: records[row[1]].position):
        found.setdefault(key, []).append(records[uid])
    return found


def sighted(record: Record, fields: Values) -> Values:
    """Its fields after one more sighting."""
    return {**record.fields, **fields, "sightings": record.fields.get("sightings", 1) + 1}


def sighting_verb(record: Record, changes: Values) -> Verb:
    return Verb.REOPENED if record.is_closed and changes.get("status") == "open" else Verb.SIGHTED
