"""Turns a page's values into HTML."""

from typing import Any
from urllib.parse import urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined
from starlette.requests import Request
from starlette.responses import HTMLResponse

from ledger.model import kinds, times
from ledger.model.record_filter import Facets
from ledger.model.standing import standing_of
from ledger.web import markup, wording
from ledger.web.site import site_of

_TEMPLATES = Environment(
    loader=PackageLoader("ledger.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters |= {
    "markdown": markup.markdown,
    "with_code": markup.with_code,
    "as_written": markup.as_written,
    "outside_link": markup.outside_link,
    "highlighted": markup.highlighted,
    "standing": standing_of,
    "live_status": markup.status_of,
    "facets": Facets.of,
    "day": times.day,
    "minute": lambda stamp: f"{stamp[:10]} {stamp[11:16]} UTC",
    "thousands": "{:,}".format,
}
_TEMPLATES.globals |= {"kinds": kinds, "wording": wording}


def page(request: Request, template: str, status_code: int = 200, **values: Any) -> HTMLResponse:
    site = site_of(request)
    ledger, given = site.ledger, request.query_params
    query = {name: value for name, value in given.items() if name not in ("token", "done")}

    def here(**changes: object) -> str:
        kept = {name: value for name, value in (query | changes).items() if value}
        return f"{request.url.path}?{urlencode(kept)}".removesuffix("?")

    warnings = [site.settings_fault, *values.pop("degraded", ()), *ledger.warnings]
    ledger.warnings.clear()
    html = _TEMPLATES.get_template(f"{template}.html").render(
        project=ledger.location.root.name,
        path=request.url.path,
        query=query,
        here=here,
        warnings=[*dict.fromkeys(filter(None, warnings))],
        gate=ledger.config.gate,
        done=given.get("done"),
        outcome=site.outcomes.to_show(given.get("done"), ledger) if status_code == 200 else None,
        **values,
    )
    return HTMLResponse(html, status_code)
