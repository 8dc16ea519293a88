"""The pages that change something. The rules are those of `Ledger`, as for the command line."""

from urllib.parse import parse_qsl

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from ledger.errors import InvalidInput
from ledger.web.markup import with_citations
from ledger.web.rendering import ledger_of, page

_LARGEST_FORM = 16_000_000


async def check(request: Request) -> Response:
    if request.method != "POST":
        return page(request, "check", text="", verdict=None)
    return await run_in_threadpool(_check, request, await _fields(request))


async def set_status(request: Request) -> Response:
    return await run_in_threadpool(_set_status, request, await _fields(request))


def _check(request: Request, form: dict[str, str]) -> Response:
    ledger, text = ledger_of(request), form.get("text", "").replace("\r\n", "\n")
    verdict = ledger.check(text)
    marked = with_citations(text, ledger.memory.mentions_in(text))
    return page(
        request, "check", text=text, verdict=verdict, marked=marked, degraded=verdict.degraded
    )


def _set_status(request: Request, form: dict[str, str]) -> Response:
    version = form.get("version", "")
    written = ledger_of(request).set(
        request.path_params["id"],
        form.get("status", ""),
        reason=form.get("reason", "").strip() or None,
        expected_version=int(version) if version.isdecimal() else None,
    )
    if written.verdict and written.verdict.action == "hold":
        reasons = " ".join(each.message for each in written.verdict.notices if each.hold)
        raise InvalidInput(f"{written.id} was held. {reasons}")
    back = form.get("back", "")
    return RedirectResponse(back if back.startswith("/triage") else f"/records/{written.uid}", 303)


async def _fields(request: Request) -> dict[str, str]:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > _LARGEST_FORM:
            raise InvalidInput(f"The form is over the limit of {_LARGEST_FORM:,} bytes.")
    return dict(parse_qsl(body.decode(errors="replace")))
