"""What needs the owner, how the gate is doing, and what memory covers."""

from starlette.requests import Request
from starlette.responses import Response

from ledger.web import triage_rows
from ledger.web.chart import chart_of
from ledger.web.entries import Entries
from ledger.web.pages.triage import records_of
from ledger.web.points import recent_checks
from ledger.web.renderer import page
from ledger.web.site import ledger_of, site_of
from ledger.web.status_lines import places_to_edit
from ledger.web.triage_rows import KINDS, awaiting

_AT_A_GLANCE = 4


def show(request: Request) -> Response:
    site = site_of(request)
    ledger = site.ledger
    summary = ledger.summary()
    rows = site.rows.current(ledger)[0]
    waiting = {kind: triage_rows.in_state(rows, kind, awaiting(kind)) for kind in KINDS}
    first = {
        kind: records_of(ledger, triage_rows.most_urgent_first(each)[:_AT_A_GLANCE])
        for kind, each in waiting.items()
    }
    checks, entries = recent_checks(ledger), Entries(ledger)
    raised = [each for each in checks if each["action"] != "pass"]
    return page(
        request,
        "overview",
        summary=summary,
        degraded=summary.degraded,
        queue=ledger.findings.status(),
        counts=triage_rows.sizes(rows),
        first=first,
        places=places_to_edit(ledger, [*first["decision"], *first["incident"]]),
        severities=triage_rows.by_severity(waiting["finding"]),
        raised=[entries.of_point(each) for each in raised[:_AT_A_GLANCE]],
        chart=chart_of(checks, entries.is_marked_wrong),
        coverage=ledger.coverage(),
    )


def health(request: Request) -> Response:
    return page(request, "health", report=ledger_of(request).doctor())
