"""Turns a page's values into HTML."""

from typing import Any
from urllib.parse import urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined
from starlette.requests import Request
from starlette.responses import HTMLResponse

from ledger import Ledger
from ledger.model import kinds, times
from ledger.model.standing import standing_of
from ledger.web import graph, markup

_TEMPLATES = Environment(
    loader=PackageLoader("ledger.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters |= {
    "markdown": markup.markdown,
    "highlighted": markup.highlighted,
    "standing": standing_of,
    "live_status": markup.status_of,
    "day": times.day,
    "minute": lambda stamp: f"{stamp[:10]} {stamp[11:16]} UTC",
    "thousands": "{:,}".format,
}
_TEMPLATES.globals |= {"kinds": kinds, "node_size": (graph.NODE_WIDTH, graph.NODE_HEIGHT)}


def ledger_of(request: Request) -> Ledger:
    ledger: Ledger = request.app.state.ledger
    return ledger


def page(request: Request, template: str, status_code: int = 200, **values: Any) -> HTMLResponse:
    ledger = ledger_of(request)
    query = {name: value for name, value in request.query_params.items() if name != "token"}

    def here(**changes: object) -> str:
        kept = {name: value for name, value in (query | changes).items() if value}
        return f"{request.url.path}?{urlencode(kept)}".removesuffix("?")

    warnings = [*dict.fromkeys([*values.pop("degraded", ()), *ledger.warnings])]
    ledger.warnings.clear()
    html = _TEMPLATES.get_template(f"{template}.html").render(
        project=ledger.location.root.name,
        path=request.url.path,
        query=query,
        here=here,
        warnings=warnings,
        **values,
    )
    return HTMLResponse(html, status_code)
