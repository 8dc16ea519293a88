"""Which address leads to which page."""

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from ledger import Ledger
from ledger.errors import LedgerError, StoreError, UnknownRecord, VersionConflict
from ledger.web import actions, wording
from ledger.web.forms import taking_a_form
from ledger.web.guard import Guard
from ledger.web.pages import check, muted, overview, record, search, timeline, triage
from ledger.web.renderer import page
from ledger.web.site import Site

_STATUS_CODES = {UnknownRecord: 404, VersionConflict: 409, StoreError: 503}
_PAGES = {
    "/": overview.show,
    "/health": overview.health,
    "/triage": triage.show,
    "/search": search.show,
    "/check": check.show,
    "/timeline": timeline.show,
    "/muted": muted.show,
    "/records/{id}": record.show,
}
_ACTIONS = {
    "/check": check.run,
    "/set": actions.set_statuses,
    "/undo": actions.put_back,
    "/accept": actions.accept,
    "/mute": actions.mute,
    "/unmute": actions.unmute,
    "/records/{id}/status": actions.set_one_status,
}


def build_app(ledger: Ledger, token: str, port: int) -> Starlette:
    app = Starlette(
        routes=[
            *(Route(path, show) for path, show in _PAGES.items()),
            *(Route(path, taking_a_form(act), methods=["POST"]) for path, act in _ACTIONS.items()),
            Mount("/static", StaticFiles(packages=[("ledger.web", "static")])),
        ],
        middleware=[Middleware(Guard, token=token, port=port)],
        exception_handlers={LedgerError: _explain, HTTPException: _explain},
    )
    app.state.site = Site(ledger)
    return app


def _explain(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return page(request, "error", error.status_code, message=f"{error.detail}.")
    assert isinstance(error, LedgerError)
    codes = (code for kind, code in _STATUS_CODES.items() if isinstance(error, kind))
    return page(request, "error", next(codes, 400), message=wording.explanation(error))
