"""Reads what a form sent."""

from collections.abc import Awaitable, Callable
from urllib.parse import parse_qsl

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import ImmutableMultiDict
from starlette.requests import Request
from starlette.responses import Response

from ledger.errors import InvalidInput

Form = ImmutableMultiDict[str, str]
_LARGEST_FORM = 16_000_000


def taking_a_form(
    handler: Callable[[Request, Form], Response],
) -> Callable[[Request], Awaitable[Response]]:
    async def endpoint(request: Request) -> Response:
        body = bytearray()
        async for chunk in request.stream():
            body += chunk
            if len(body) > _LARGEST_FORM:
                raise InvalidInput(f"The form is over the limit of {_LARGEST_FORM:,} bytes.")
        form = Form(parse_qsl(body.decode(errors="replace")))
        return await run_in_threadpool(handler, request, form)

    return endpoint
