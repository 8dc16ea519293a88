"""One record in full, a page at a time."""

from collections.abc import Iterable, Sequence

from mcp.types import CallToolResult

from ledger import Event, Record
from ledger.model.framing import one_line, quoted
from ledger_hosts.mcp.results import entry_of, few, lines_of, result

_TEXT_PAGE = 10_000
_SHORT = 200
_LATEST_EVENTS = 10


def in_full(
    record: Record,
    history: Sequence[Event],
    children: Sequence[str],
    offset: int,
    degraded: Iterable[str],
) -> CallToolResult:
    entry = entry_of(record)
    entry.pop("passage", None)
    lists = {
        "parent": [record.parent] if record.parent else [],
        "children": children,
        "links": [f"{link.type} {link.id}" for link in record.links],
        "aliases": record.aliases,
        "tags": record.tags,
        "retires": record.retires,
    }
    related = {
        name: few([one_line(each, _SHORT) for each in names])
        for name, names in lists.items()
        if names
    }
    events = [
        one_line(f"{each.occurred_at} {each.type} by {each.actor}", _SHORT)
        for each in history[-_LATEST_EVENTS:]
    ]
    earlier = len(history) - len(events)
    body = _body(record)
    text, end = body[offset : offset + _TEXT_PAGE], offset + _TEXT_PAGE
    omitted = len(body[end:])
    lines = [
        *lines_of(entry),
        *(f"  > {one_line(line)}".rstrip() for line in text.splitlines()),
        *([f"{omitted} more characters. Call again with offset={end}."] if omitted > 0 else []),
        *(f"{name}: {', '.join(map(quoted, names))}" for name, names in related.items()),
        f"History, without the first {earlier} events:" if earlier else "History:",
        *(f"- {each}" for each in events),
    ]
    paging = {"omitted": omitted, "next_offset": end if omitted else None}
    past = {"history": events, "earlier_events": earlier}
    data = {**entry, **related, "parent": record.parent, "text": text, **paging, **past}
    return result(lines, data, degraded)


def _body(record: Record) -> str:
    """Fields and a reason can be as long as a text, so they are paged with it."""
    fields = dict(record.fields)
    if len(record.reason or "") > _SHORT:
        fields["reason"] = record.reason
    stated = "\n".join(f"{name}: {value}" for name, value in fields.items())
    return "\n\n".join(filter(None, (record.text, stated)))
