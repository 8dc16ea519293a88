"""A draft is a record as someone states it, before the ledger has checked and stored it."""

from dataclasses import dataclass, field
from typing import Any

from ledger.errors import InvalidInput
from ledger.model import kinds
from ledger.model.fields import typed_fields
from ledger.model.records import Link
from ledger.model.redaction import redact
from ledger.model.times import Time, timestamp

MAX_ID_LENGTH = 200
_DERIVED_TITLE_LENGTH = 100
_SEARCHED_FOR_TITLE = 1000


@dataclass(slots=True)
class Draft:
    """Only `kind`, and `title` or `text`, are required."""

    kind: str
    title: str = ""
    text: str = ""
    id: str | None = None
    """The id that people type. Without one the ledger gives it the next of its own."""
    aliases: list[str] = field(default_factory=list)
    status: str | None = None
    raw_status: str | None = None
    reason: str | None = None
    parent: str | None = None
    links: list[Link] = field(default_factory=list)
    retires: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    severity: str | None = None
    fields: dict[str, Any] = field(default_factory=dict)
    created_at: Time | None = None
    updated_at: Time | None = None
    status_at: Time | None = None
    scope: str | None = None

    line: int | None = None
    key: str | None = None
    """What tells it apart within its source, across edits. The default is its id or content."""
    parent_key: str | None = None
    """The `key` of a parent in the same file, for a parent that has no id."""
    mirrored: bool = True
    """False when the file only reports it, so that people close it in the ledger."""

    def attributes(self) -> dict[str, Any]:
        """The record attributes that it states, checked and in their stored form."""
        kind = kinds.parse_kind(self.kind)
        title = " ".join(self.title.split()) or _first_line(self.text)
        if not title:
            raise InvalidInput(f"A {kind} needs a title or a text.")
        record_id = _checked_id(self.id) if self.id is not None else None
        return {
            "kind": kind,
            "id": record_id,
            "title": title,
            "text": self.text,
            "aliases": list(dict.fromkeys(map(_checked_id, self.aliases))),
            "status": self._status(kind),
            "raw_status": self.raw_status,
            "reason": self.reason,
            "parent": self.parent,
            "links": list(dict.fromkeys(self.links)),
            "retires": _distinct(self.retires),
            "tags": _distinct(self.tags),
            "severity": self._severity(kind),
            "fields": typed_fields(kind, self.fields),
            "created_at": timestamp(self.created_at) if self.created_at else None,
            "status_at": timestamp(self.status_at) if self.status_at else None,
            "scope": self.scope,
        }

    def _status(self, kind: str) -> str:
        if self.status is None:
            return kinds.default_status(kind)
        if self.status == kinds.UNKNOWN and self.mirrored:
            return kinds.UNKNOWN
        return kinds.parse_status(kind, self.status)

    def _severity(self, kind: str) -> str | None:
        if self.severity:
            return kinds.parse_severity(self.severity)
        return "medium" if kind == "finding" else None


def _checked_id(record_id: str) -> str:
    record_id = record_id.strip()
    if not record_id or len(record_id) > MAX_ID_LENGTH or not record_id.isprintable():
        raise InvalidInput(
            f"{record_id[:40]!r} cannot be an id.",
            f"An id is one line of 1 to {MAX_ID_LENGTH} characters.",
        )
    return record_id


def _distinct(names: list[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, map(str.strip, names)))) if names else []


def _first_line(text: str) -> str:
    # Redacted before it is cut: half a secret no longer looks like one.
    start = redact(text.strip()[:_SEARCHED_FOR_TITLE])
    lines = (line.lstrip("# ") for line in start.split("\n"))
    line = " ".join(next((each for each in lines if each.strip("-=`* ")), start).split())
    if len(line) <= _DERIVED_TITLE_LENGTH:
        return line
    return line[:_DERIVED_TITLE_LENGTH].rsplit(" ", 1)[0] + "…"
