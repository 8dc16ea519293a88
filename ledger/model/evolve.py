"""How an event changes a record, and which attributes are permanent and which are text."""

from dataclasses import fields
from operator import itemgetter
from typing import Any

from ledger.model.events import Actor, Event
from ledger.model.ids import is_opaque
from ledger.model.records import Link, Record, SourceRef

PERMANENT = frozenset(
    {
        "status",
        "status_at",
        "stated_status",
        "severity",
        "created_at",
        "links",
        "parent_uid",
        "successors",
        "partial_successors",
        "missing_from_source",
        "mirrored",
        "unmerged_on",
        "muted",
        "source_uid",
        "origin",
    }
)
ERASABLE = frozenset(
    {
        "id",
        "aliases",
        "title",
        "text",
        "raw_status",
        "reason",
        "parent",
        "retires",
        "tags",
        "fields",
        "source",
        "scope",
    }
)
SETTABLE = PERMANENT | ERASABLE
_ATTRIBUTES = dict.fromkeys(each.name for each in fields(Record)).keys()
_in_order = itemgetter(*_ATTRIBUTES)


def plain(name: str, value: Any) -> Any:
    """An attribute's value as JSON has it."""
    if name == "links":
        # With a uid the id is looked up on reading: a slug is the other record's text.
        return [{"type": link.type, "id": link.uid or link.id, "uid": link.uid} for link in value]
    if name == "source" and value is not None:
        return {"path": value.path, "line": value.line}
    return value


def _typed(name: str, value: Any) -> Any:
    if name == "links":
        return [Link(**link) for link in value]
    if name == "source" and value is not None:
        return SourceRef(**value)
    return value


def record_from_json(state: dict[str, Any]) -> Record:
    # By position is five times as fast. An earlier release stored fewer attributes.
    record = Record(*_in_order(state)) if {*state} == _ATTRIBUTES else Record(**state)
    record.actor = Actor(**state["actor"])
    if record.links:
        record.links = _typed("links", record.links)
    record.source = _typed("source", record.source)
    return record


def split(changes: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """The permanent part and the body of the event that makes these changes."""
    data: dict[str, Any] = {}
    body: dict[str, Any] = {}
    for name, value in changes.items():
        # An opaque id outlives erasure, so that it is never given to another record.
        permanent = name in PERMANENT or (name == "id" and is_opaque(value))
        (data if permanent else body)[name] = plain(name, value)
    return data, body


def evolve(before: Record | None, event: Event) -> Record:
    """The record after `event`. Other keys, such as a verdict, stay in the log."""
    if before is None:
        record = Record(
            uid=event.record,
            id=event.record,
            kind=event.noun,
            status="",
            created_at=event.occurred_at,
            updated_at=event.occurred_at,
            actor=event.actor,
            position=event.position,
        )
    else:
        from ledger.model.catalogue import Verb

        record = _without_text(before) if event.verb == Verb.ERASED else Record.of(before)
    for part in (event.data, event.body or {}):
        for name, value in part.items():
            if name in SETTABLE:
                setattr(record, name, _typed(name, value))
    record.version = event.version
    record.updated_at = max(record.updated_at, event.occurred_at, event.data.get("updated_at", ""))
    return record


def _without_text(record: Record) -> Record:
    return Record(
        uid=record.uid,
        id=record.id if is_opaque(record.id) else record.uid,
        kind=record.kind,
        updated_at=record.updated_at,
        actor=record.actor,
        position=record.position,
        erased=True,
        **{name: getattr(record, name) for name in PERMANENT},
    )
