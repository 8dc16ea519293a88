"""Checks a pasted plan. The result has an address, so that Back and reload keep it."""

from urllib.parse import urlencode

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from ledger import Memory, Verdict
from ledger.web.entries import Entries
from ledger.web.forms import Form
from ledger.web.marked_plans import marked_plan
from ledger.web.renderer import page
from ledger.web.site import site_of


def run(request: Request, form: Form) -> Response:
    site, text = site_of(request), form.get("text", "").replace("\r\n", "\n")
    ledger = site.ledger
    name = site.checks.add((text, ledger.check(text), ledger.config.gate != "off"), ledger)
    query = {**request.query_params, "result": name}
    return RedirectResponse(f"/check?{urlencode(query)}", 303)


def show(request: Request) -> Response:
    site, name = site_of(request), request.query_params.get("result")
    ledger = site.ledger
    checked = site.checks.to_show(name, ledger)
    if checked is None or _quotes_erased_private(checked[1], ledger.memory):
        return page(request, "check", text="", verdict=None, is_gone=bool(name))
    text, verdict, was_checked = checked
    raised = Entries(ledger).raised_in(verdict.stored(), verdict.notices)
    mentions = ledger.memory.mentions_in(text)
    return page(
        request,
        "check",
        text=text,
        verdict=verdict,
        was_checked=was_checked,
        raised=raised,
        plan=marked_plan(text, mentions, verdict.notices),
        degraded=verdict.degraded,
    )


def _quotes_erased_private(verdict: Verdict, memory: Memory) -> bool:
    """Personal facts and quotes have logs of their own."""
    private = [each for each in (memory.personal, memory.quotes) if each]
    return not all(
        any((record := each.get(hit.uid)) and not record.erased for each in private)
        for hit in verdict.recalled
        if hit.personal
    )
