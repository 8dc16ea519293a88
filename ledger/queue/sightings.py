"""What both ways of reporting share: counting the sightings of a known finding."""

from typing import Any

from ledger.model.catalogue import Verb
from ledger.model.records import Record

Values = dict[str, Any]


def sighted(record: Record, fields: Values) -> Values:
    """Its fields after one more sighting."""
    return {**record.fields, **fields, "sightings": record.fields.get("sightings", 1) + 1}


def sighting_verb(record: Record, changes: Values) -> Verb:
    return Verb.REOPENED if record.is_closed and changes.get("status") == "open" else Verb.SIGHTED
