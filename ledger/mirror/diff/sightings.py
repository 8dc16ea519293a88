"""A finding that a file states once more is another report of it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from ledger.mirror.diff.statements import Statement
from ledger.model.kinds import severity_rank
from ledger.model.records import Record

Values = dict[str, Any]

_DAY = len("2026-03-01")


class Mention(NamedTuple):
    statement: Statement
    entry: Statement | None
    """The journal entry that it stands in. Its uid outlasts edits, moves and copies."""


def first_sightings(mentions: Sequence[Mention], values: Values) -> Values:
    """`values` for a new finding, with all that its mentions add."""
    origin = values["origin"] | _noted(mentions, {})
    return values | {"severity": _highest(mentions), "origin": origin}


def later_sightings(
    mentions: Sequence[Mention],
    record: Record,
    origin: Mapping[str, Any],
    *,
    is_piped: bool,
    is_its_file: bool,
) -> Values:
    """What changes in a known finding. What is piped in with no time is reported just now."""
    changes: Values = {}
    if severity_rank(severity := _highest(mentions)) < severity_rank(record.severity):
        changes["severity"] = severity
    known, written = Counter[str](record.origin.get("written", {})), _by_time(mentions)
    new = written - known
    if not is_its_file:
        # Counting cannot tell another journal's entry from one that has the same date.
        new |= _by_time([each for each in mentions if _is_in_new_entry(each, record)])
    if new:
        changes["origin"] = {**origin} | _noted(mentions, record.origin)
        count = record.fields.get("sightings", 1) + new.total()
        changes["fields"] = record.fields | {"sightings": count}
    # An older entry that is only now read does not say that it has come back.
    since = max(known, default=record.created_at)[:_DAY]
    is_news = any(not at or at >= since for at in new) or (is_piped and "" in written)
    is_open = any(each.statement.status == "open" for each in mentions)
    if is_open and (record.status == "candidate" or (record.status == "resolved" and is_news)):
        changes |= {"status": "open", "reason": "It was reported again."}
    return changes


def _is_in_new_entry(mention: Mention, record: Record) -> bool:
    entry = mention.entry
    if entry is None or entry.uid in record.origin.get("entries", ()):
        return False
    return entry.record is None or entry.record.origin.get("content") != entry.content


def _noted(mentions: Sequence[Mention], origin: Mapping[str, Any]) -> Values:
    written = Counter[str](origin.get("written", {})) | _by_time(mentions)
    entries = {*origin.get("entries", ()), *(each.entry.uid for each in mentions if each.entry)}
    return {"written": dict(written)} | ({"entries": sorted(entries)} if entries else {})


def _by_time(mentions: Sequence[Mention]) -> Counter[str]:
    return Counter(each.statement.attributes["created_at"] or "" for each in mentions)


def _highest(mentions: Sequence[Mention]) -> str:
    return str(min((each.statement.attributes["severity"] for each in mentions), key=severity_rank))
