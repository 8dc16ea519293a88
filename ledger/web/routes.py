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
from ledger.web import forms, pages
from ledger.web.guard import Guard
from ledger.web.rendering import page

_STATUS_CODES = {UnknownRecord: 404, VersionConflict: 409, StoreError: 503}


def build_app(ledger: Ledger, token: str, port: int) -> Starlette:
    app = Starlette(
        routes=[
            Route("/", pages.overview),
            Route("/search", pages.search),
            Route("/check", forms.check, methods=["GET", "POST"]),
            Route("/timeline", pages.events),
            Route("/triage", pages.triage),
            Route("/health", pages.health),
            Route("/records/{id}", pages.record),
            Route("/records/{id}/status", forms.set_status, methods=["POST"]),
            Mount("/static", StaticFiles(packages=[("ledger.web", "static")])),
        ],
        middleware=[Middleware(Guard, token=token, port=port)],
        exception_handlers={LedgerError: _explain, HTTPException: _explain},
    )
    app.state.ledger = ledger
    return app


def _explain(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return page(request, "error", error.status_code, message=f"{error.detail}.")
    codes = (code for kind, code in _STATUS_CODES.items() if isinstance(error, kind))
    return page(request, "error", next(codes, 400), message=str(error))
