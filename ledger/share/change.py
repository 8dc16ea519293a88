"""A change: what one event did to one record, in the form that travels."""

import hashlib
from dataclasses import dataclass, field
from typing import Any

from ledger.model.catalogue import Verb
from ledger.model.events import Actor

Values = dict[str, Any]

SHARED = "shared"
"""In a received event's `data`, who wrote it and where. In a record's `origin`, the machine."""
STATUS = ("status", "status_at", "reason")
"""These win or lose together."""
OF_FILE_RECORDS = (*STATUS, "muted", "severity")
"""The rest of such a record is what its file says, which every clone can read."""
CHANGEABLE = (
    *OF_FILE_RECORDS,
    *("title", "text", "tags", "fields", "retires", "links", "parent", "parent_uid"),
)
SET_ONCE = ("id", "aliases", "created_at", "raw_status", "scope")


@dataclass(slots=True)
class Change:
    id: str
    record: str
    """A uid or, for a record that came from a file, its handle."""
    type: str
    at: str
    stamp: str
    """Its place in the order: its time, or just after the last change that its writer knew."""
    actor: Actor
    values: Values
    is_first: bool = False
    previous_status: str | None = None
    closes: list[str] = field(default_factory=list)
    """For a finding: the openings of it that its writer knew of."""
    name: str | None = None
    """The id that its writer's ledger gave a record that came from a file."""
    is_blank: bool = False
    """Its text was taken out of the file."""
    writer: str = ""
    machine: str = ""

    @property
    def kind(self) -> str:
        return self.type.partition(".")[0]

    @property
    def is_erasure(self) -> bool:
        return self.type.partition(".")[2] == Verb.ERASED

    @property
    def order(self) -> tuple[str, str]:
        return self.stamp, self.id


def derived_id(*parts: str) -> str:
    return "e" + hashlib.sha256("\n".join(parts).encode()).hexdigest()[:25]
