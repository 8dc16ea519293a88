"""Search, and the list of all records."""

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from ledger.gate.provenance import add_provenance
from ledger.model import kinds
from ledger.model.records import Hit
from ledger.web.pager import PAGE_SIZE, Page, last_number, number_in, offset_of
from ledger.web.renderer import page
from ledger.web.site import ledger_of

_FILTERS = ("kind", "status", "since", "before")


def show(request: Request) -> Response:
    ledger, given = ledger_of(request), request.query_params
    words, number = given.get("q", "").strip(), number_in(request, "page") or 1
    kind, status, since, before = (given.get(name) or None for name in _FILTERS)
    values = {"words": words, "is_filtered": any((kind, status, since, before)), "never": False}
    if kind and status:
        kind, status = kinds.parse_kind(kind), kinds.parse_any_status(status)
        if status not in (*kinds.STATUSES[kind], kinds.UNKNOWN):
            values |= {"never": True, "kind": kind, "status": status}
            return page(request, "search", 200, found=Page([], 1, 0), **values)

    def find(number: int) -> tuple[Page[Hit], list[str]]:
        start = offset_of(number)
        if words:
            found = ledger.recall(
                words, PAGE_SIZE, kind=kind, since=since, before=before, status=status, offset=start
            )
            return Page(found.hits, number, found.total), found.degraded
        listing = ledger.list(
            kind, status, limit=PAGE_SIZE, offset=start, order="changed", since=since, before=before
        )
        hits = [Hit.of(record) for record in listing.records]
        add_provenance(None, hits)
        return Page(hits, number, listing.total), listing.degraded

    found, degraded = find(number)
    if words and "mentions" not in given and (record := ledger.memory.get(words)):
        return RedirectResponse(f"/records/{record.uid}", 303)
    if number > last_number(found.total):
        found, degraded = find(last_number(found.total))
    return page(request, "search", 200, found=found, degraded=degraded, **values)
