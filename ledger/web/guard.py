"""Lets in only the person who started the server: not other users, and not other web pages."""

import secrets

from starlette.middleware.base import BaseHTTPMiddleware, RequestResponseEndpoint
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class Guard(BaseHTTPMiddleware):
    def __init__(self, app: ASGIApp, token: str, port: int) -> None:
        super().__init__(app)
        self._token = token
        self._hosts = {f"{name}:{port}" for name in ("127.0.0.1", "localhost")}
        # Browsers share cookies between ports, so two ledgers need two names.
        self._cookie = f"ledger-{port}"

    async def dispatch(self, request: Request, call_next: RequestResponseEndpoint) -> Response:
        in_address = self._is_token(request.query_params.get("token"))
        if refusal := self._refusal(request, in_address):
            return PlainTextResponse(refusal, 403, _HEADERS)
        response = await call_next(request)
        response.headers.update(_HEADERS)
        if in_address:
            response.set_cookie(self._cookie, self._token, httponly=True, samesite="strict")
        return response

    def _refusal(self, request: Request, token_in_address: bool) -> str | None:
        host, origin = request.headers.get("host"), request.headers.get("origin")
        if host not in self._hosts:
            return "This page answers only at 127.0.0.1 and localhost."
        if origin not in (None, f"http://{host}"):
            return "Requests from other sites are refused."
        if token_in_address:
            return None
        if not self._is_token(request.cookies.get(self._cookie)):
            return (
                "This page has no key, or one from before the server was restarted. "
                "Open the address that `ledger ui` printed."
            )
        # A page on another local port is sent the cookie too, and only its Origin gives it away.
        if origin is None and request.method not in ("GET", "HEAD"):
            return "A change must come from this page."
        return None

    def _is_token(self, given: str | None) -> bool:
        return secrets.compare_digest((given or "").encode(errors="replace"), self._token.encode())
