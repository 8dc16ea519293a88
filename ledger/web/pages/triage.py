"""Long lists of what needs the owner, to filter and to act on."""

from starlette.requests import Request
from starlette.responses import Response

from ledger import Ledger, Record
from ledger.errors import InvalidInput
from ledger.model import kinds
from ledger.model.record_filter import Facets, RecordFilter
from ledger.web import triage_rows
from ledger.web.pager import PAGE_SIZE, Page, number_within, offset_of
from ledger.web.renderer import page
from ledger.web.site import site_of
from ledger.web.status_lines import places_to_edit
from ledger.web.triage_rows import CLOSED, KINDS, TriageRow, awaiting


def show(request: Request) -> Response:
    site, given = site_of(request), request.query_params
    ledger, kind = site.ledger, kinds.parse_kind(given.get("kind") or "finding")
    if kind not in KINDS:
        raise InvalidInput("Findings, follow-ups, incidents and decisions can be triaged.")
    state = given.get("status") or awaiting(kind)
    state = state if state == CLOSED else kinds.parse_status(kind, state)
    wanted = RecordFilter(*(given.get(name, "") for name in Facets._fields))
    degraded = ledger.list(kind, limit=0).degraded
    everything, up_to = site.rows.current(ledger)
    unfiltered = triage_rows.in_state(everything, kind, state)
    rows = triage_rows.most_urgent_first(triage_rows.admitted(unfiltered, wanted))
    number = number_within(request, len(rows))
    records = records_of(ledger, rows[offset_of(number) :][:PAGE_SIZE])
    return page(
        request,
        "triage",
        degraded=degraded,
        kind=kind,
        state=state,
        tabs={each: awaiting(each) for each in KINDS},
        counts=triage_rows.sizes(everything),
        wanted=wanted,
        is_filtered=wanted != RecordFilter(),
        choices=triage_rows.choices(unfiltered, wanted),
        unfiltered=len(unfiltered),
        changeable=sum(not row.is_in_a_file for row in rows),
        up_to=up_to,
        found=Page(records, number, len(rows)),
        places=places_to_edit(ledger, records),
    )


def records_of(ledger: Ledger, rows: list[TriageRow]) -> list[Record]:
    memory = ledger.memory
    return [record for row in rows if (record := memory.get(row.uid))]
