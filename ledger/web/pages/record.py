"""One record, now or as it stood on a date."""

from urllib.parse import urlencode

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from ledger import Memory, Record
from ledger.errors import AmbiguousId, UnknownRecord
from ledger.model import times
from ledger.web.entries import Entries
from ledger.web.graph import graph_of
from ledger.web.pager import PAGE_SIZE, Page, number_within, offset_of
from ledger.web.renderer import page
from ledger.web.site import ledger_of
from ledger.web.status_lines import places_to_edit


def show(request: Request) -> Response:
    ledger, record_id = ledger_of(request), request.path_params["id"]
    try:
        now = shown = ledger.show(record_id)
    except AmbiguousId:
        return RedirectResponse(f"/search?{urlencode({'q': record_id})}", 303)
    as_of, too_early = request.query_params.get("as_of") or None, None
    try:
        shown = ledger.show(now.uid, as_of=as_of) if as_of else now
    except UnknownRecord:
        as_of, too_early = None, as_of
    number, entries = number_within(request, len(shown.history)), Entries(ledger)
    events = shown.history[::-1][offset_of(number) :][:PAGE_SIZE]
    # Dated by when things happened, rather than when they were read.
    history = [entries.of_event(each, each.occurred_at) for each in events]
    first = shown.history[0]
    read_on = times.day(first.recorded_at)
    if first in events and first.actor.role == "file" and times.day(first.occurred_at) < read_on:
        # The status in this event is that of the day when it was read.
        status, history[-1].change = history[-1].change, ""
        history[-1].detail = f"Its file was first read on {read_on}, and by then it was {status}."
    return page(
        request,
        "record",
        record=shown,
        now=now,
        as_of=as_of,
        too_early=too_early,
        degraded=now.degraded,
        places=places_to_edit(ledger, [now]),
        graph=graph_of(
            shown, _memory_with(now, ledger.memory), times.end_of(as_of) if as_of else None
        ),
        history=Page(history, number, len(shown.history)),
    )


def _memory_with(record: Record, memory: Memory) -> Memory:
    if memory.get(record.uid):
        return memory
    private = (each for each in (memory.personal, memory.quotes) if each and each.get(record.uid))
    return next(private, memory)
