"""A finding that a file states once more is another report of it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from ledger.mirror.diff.statements import Statement
from ledger.model.kinds import severity_rank
from ledger.model.records import Record
from ledger.model.times import day

Values = dict[str, Any]


def first_sightings(mentions: Sequence[Statement], values: Values) -> Values:
    """`values` for a new finding, with all that its mentions add."""
    origin = values["origin"] | {"written": dict(_by_time(mentions))}
    return values | {"severity": _highest(mentions), "origin": origin}


def later_sightings(
    mentions: Sequence[Statement], record: Record, origin: Mapping[str, Any], *, is_piped: bool
) -> Values:
    """What changes in a known finding. What is piped in with no time is reported just now."""
    changes: Values = {}
    if severity_rank(severity := _highest(mentions)) < severity_rank(record.severity):
        changes["severity"] = severity
    known, written = Counter[str](record.origin.get("written", {})), _by_time(mentions)
    new = written - known
    if new:
        changes["origin"] = {**origin} | {"written": dict(known | written)}
        count = record.fields.get("sightings", 1) + new.total()
        changes["fields"] = record.fields | {"sightings": count}
    # An older entry that is only now read does not say that it has come back.
    since = max(known, default=day(record.created_at))
    is_news = any(not at or at >= since for at in new) or (is_piped and "" in written)
    is_open = any(each.status == "open" for each in mentions)
    if is_open and (record.status == "candidate" or (record.status == "resolved" and is_news)):
        changes |= {"status": "open", "reason": "It was reported again."}
    return changes


def _by_time(mentions: Sequence[Statement]) -> Counter[str]:
    return Counter(each.attributes["created_at"] or "" for each in mentions)


def _highest(mentions: Sequence[Statement]) -> str:
    return str(min((each.attributes["severity"] for each in mentions), key=severity_rank))
