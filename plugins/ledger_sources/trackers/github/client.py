"""Asks GitHub's REST API, one request at a time and by a deadline."""

import re
import threading
import time
from concurrent.futures import Future
from email.message import Message
from http import HTTPStatus
from http.client import HTTPException
from typing import Any, NamedTuple
from urllib.error import HTTPError
from urllib.parse import urljoin, urlsplit
from urllib.request import HTTPRedirectHandler, Request, build_opener

import orjson

from ledger import __version__
from ledger.errors import LedgerError

_NEXT = re.compile(r'<([^<>]+)>\s*;\s*rel="next"')
_REDIRECTS = (301, 302, 307, 308)
_MOST_REDIRECTS = 3
_LARGEST_REPLY = 64_000_000
_DEFAULT_PAUSE = 60
_HOW_TO_LOG_IN = "Set GH_TOKEN, or run `gh auth login`."


class GitHubFailed(LedgerError):
    def __init__(self, cause: str, wait_until: float = 0.0) -> None:
        super().__init__(cause)
        self.wait_until = wait_until


class ApiPage(NamedTuple):
    rows: list[dict[str, Any]]
    next: str | None
    etag: str | None


class _Reply(NamedTuple):
    status: int
    headers: Message
    body: bytes


class _NoRedirects(HTTPRedirectHandler):
    """urllib would send the token on to any host."""

    def redirect_request(self, *arguments: Any, **options: Any) -> None:
        return None


class Client:
    def __init__(self, url: str, token: str | None, deadline: float) -> None:
        if token and not (token.isascii() and token.isprintable()):
            raise GitHubFailed(f"the token has characters that no token has. {_HOW_TO_LOG_IN}")
        self._origin = urlsplit(url)[:2]
        self._token = token
        self._deadline = deadline

    def page(self, url: str, etag: str | None = None) -> ApiPage:
        """With the `etag` of an earlier reply, a page that is the same comes back empty."""
        for _ in range(_MOST_REDIRECTS):
            reply = self._get(url, etag)
            if reply.status not in _REDIRECTS:
                break
            url = urljoin(url, reply.headers.get("location", ""))
        if reply.status == HTTPStatus.NOT_MODIFIED:
            return ApiPage([], None, etag)
        if reply.status != HTTPStatus.OK:
            raise self._refusal(reply)
        rows = _json(reply.body)
        if not (isinstance(rows, list) and all(isinstance(row, dict) for row in rows)):
            raise GitHubFailed("its reply is not a list of issues.")
        following = _NEXT.search(reply.headers.get("link", ""))
        return ApiPage(
            rows, urljoin(url, following[1]) if following else None, reply.headers["etag"]
        )

    def _get(self, url: str, etag: str | None) -> _Reply:
        if urlsplit(url)[:2] != self._origin:
            raise GitHubFailed(f"it pointed to {urlsplit(url).netloc}, which was not followed.")
        headers = {
            "Accept": "application/vnd.github+json",
            "X-GitHub-Api-Version": "2022-11-28",
            "User-Agent": f"recall-ledger/{__version__}",
            **({"Authorization": f"Bearer {self._token}"} if self._token else {}),
            **({"If-None-Match": etag} if etag else {}),
        }
        seconds = self._deadline - time.monotonic()
        reply: Future[_Reply] = Future()
        # A socket's time-out covers neither the name's look-up nor a reply that trickles.
        if seconds > 0:
            arguments = (Request(url, headers=headers), seconds, reply)
            threading.Thread(target=_send, args=arguments, daemon=True).start()
        try:
            return reply.result(max(seconds, 0))
        except TimeoutError:
            raise GitHubFailed("it did not answer in time. `ledger sync` reads on.") from None
        except (OSError, HTTPException, ValueError) as error:
            cause = getattr(error, "reason", error)
            raise GitHubFailed(f"{self._origin[1]} cannot be reached: {cause}.") from None

    def _refusal(self, reply: _Reply) -> GitHubFailed:
        body = _json(reply.body)
        message = str(body.get("message", ""))[:200] if isinstance(body, dict) else ""
        answered = f"it answered {reply.status}" + (f" ({message})." if message else ".")
        if resume := _end_of_limit(reply, message):
            return GitHubFailed(rate_limited(resume), resume)
        if reply.status == HTTPStatus.NOT_FOUND:
            answered += " The repository does not exist, or is private."
        is_about_access = reply.status in (401, 403, 404)
        return GitHubFailed(f"{answered} {_HOW_TO_LOG_IN}" if is_about_access else answered)


def rate_limited(resume: float) -> str:
    return f"its rate limit is reached until {time.strftime('%H:%M UTC', time.gmtime(resume))}."


def _send(request: Request, seconds: float, reply: Future[_Reply]) -> None:
    try:
        try:
            response = build_opener(_NoRedirects).open(request, timeout=seconds + 1)
        except HTTPError as refusal:
            response = refusal
        with response:
            reply.set_result(
                _Reply(response.status, response.headers, response.read(_LARGEST_REPLY))
            )
    except Exception as error:
        reply.set_exception(error)


def _json(body: bytes) -> object:
    try:
        return orjson.loads(body)
    except orjson.JSONDecodeError:
        return None


def _end_of_limit(reply: _Reply, message: str) -> float | None:
    if reply.status not in (HTTPStatus.FORBIDDEN, HTTPStatus.TOO_MANY_REQUESTS):
        return None
    after, reset = (reply.headers.get(name, "") for name in ("retry-after", "x-ratelimit-reset"))
    if after.isdecimal():
        return time.time() + int(after)
    if reply.headers["x-ratelimit-remaining"] == "0" and reset.isdecimal():
        return float(reset)
    is_limit = reply.status == HTTPStatus.TOO_MANY_REQUESTS or "rate limit" in message.lower()
    return time.time() + _DEFAULT_PAUSE if is_limit else None
