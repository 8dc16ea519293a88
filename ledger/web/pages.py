"""The pages that only read."""

from starlette.requests import Request
from starlette.responses import Response

from ledger import Ledger, Record
from ledger.gate.provenance import add_provenance
from ledger.model.records import Hit
from ledger.web import timeline
from ledger.web.graph import graph_of
from ledger.web.paging import PAGE_SIZE, Page, number_in, offset_of
from ledger.web.rendering import ledger_of, page

_AT_A_GLANCE = 5
# The index does not know statuses, so that filter works on the best matches.
_FILTERED_MATCHES = 500


def overview(request: Request) -> Response:
    ledger = ledger_of(request)
    summary, memory = ledger.summary(), ledger.memory
    return page(
        request,
        "overview",
        summary=summary,
        degraded=summary.degraded,
        queue=ledger.findings.status(),
        findings=memory.records("finding", "open", order="severity", limit=_AT_A_GLANCE),
        followups=memory.records("followup", "open", order="newest", limit=_AT_A_GLANCE),
        holds=timeline.recent_holds(ledger, _AT_A_GLANCE),
    )


def search(request: Request) -> Response:
    ledger, given = ledger_of(request), request.query_params
    words, number = given.get("q", "").strip(), number_in(request, "page") or 1
    kind, status = given.get("kind") or None, given.get("status") or None
    start = offset_of(number)
    if not words:
        listing = ledger.list(kind, status, limit=PAGE_SIZE, offset=start, order="changed")
        hits = [Hit.of(record) for record in listing.records]
        add_provenance(None, hits)
        found = Page(hits, number, listing.total)
        return page(request, "search", found=found, degraded=listing.degraded, searched=None)
    limit = _FILTERED_MATCHES if status else start + PAGE_SIZE
    since, before = given.get("since") or None, given.get("before") or None
    recalled = ledger.recall(words, limit, kind=kind, since=since, before=before)
    hits = [hit for hit in recalled.hits if status in (None, hit.status)]
    found = Page(hits[start : start + PAGE_SIZE], number, len(hits) if status else recalled.total)
    searched = limit if status and recalled.total > limit else None
    return page(request, "search", found=found, degraded=recalled.degraded, searched=searched)


def record(request: Request) -> Response:
    ledger, record_id = ledger_of(request), request.path_params["id"]
    now = ledger.show(record_id)
    as_of = request.query_params.get("as_of") or None
    shown = ledger.show(record_id, as_of=as_of) if as_of else now
    number = number_in(request, "page") or 1
    newest_first = shown.history[::-1][offset_of(number) :][:PAGE_SIZE]
    history = Page(timeline.entries_of(ledger, newest_first), number, len(shown.history))
    return page(
        request,
        "record",
        record=shown,
        now=now,
        as_of=as_of,
        history=history,
        graph=graph_of(shown, ledger.memory),
        degraded=now.degraded,
    )


def events(request: Request) -> Response:
    ledger = ledger_of(request)
    degraded = ledger.list(limit=0, kind="plan").degraded
    until = request.query_params.get("until") or None
    stretch = timeline.stretch(ledger, number_in(request, "before"), until)
    return page(request, "timeline", stretch=stretch, degraded=degraded)


def triage(request: Request) -> Response:
    ledger, number = ledger_of(request), number_in(request, "page") or 1
    kind = request.query_params.get("kind") or "finding"
    status = request.query_params.get("status") or "open"
    found, degraded = _awaiting(ledger, kind, status, number)
    counts = {
        (each, state): ledger.memory.count(each, state)
        for each in ("finding", "followup")
        for state in ("open", "candidate")
    }
    return page(
        request, "triage", found=found, chosen=(kind, status), counts=counts, degraded=degraded
    )


def health(request: Request) -> Response:
    return page(request, "health", report=ledger_of(request).doctor())


def _awaiting(
    ledger: Ledger, kind: str, status: str, number: int
) -> tuple[Page[Record], list[str]]:
    listing = ledger.list(
        kind,
        status,
        limit=PAGE_SIZE,
        offset=offset_of(number),
        order="severity" if kind == "finding" else "newest",
    )
    return Page(listing.records, number, listing.total), listing.degraded
