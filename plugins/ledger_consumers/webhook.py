"""POSTs each finding as JSON, signed with HMAC-SHA256."""

import contextlib
import hmac
import os
import socket
import threading
import time
from dataclasses import dataclass, field
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from urllib.parse import SplitResult, urlsplit

import orjson

from ledger import InvalidInput, __version__, hookimpl
from ledger.files import private_folder, write_atomically
from ledger.location import personal_folder
from ledger.model.consumers import Consumer, Delivery, DeliveryFailed, Handler

SECRET_VARIABLE = "LEDGER_WEBHOOK_SECRET"
SECRET_FILE = "webhook-secret"


class Webhook:
    name = "webhook"

    def handler(self, target: str, timeout: float) -> Handler:
        return _Sender(_checked_url(target), _secret(), timeout)


@hookimpl
def register_consumers() -> list[Consumer]:
    return [Webhook()]


@dataclass(slots=True, frozen=True)
class _Sender:
    """No message shows the URL's path, which is often a secret itself."""

    url: SplitResult = field(repr=False)
    secret: bytes = field(repr=False)
    timeout: float

    def __call__(self, delivery: Delivery) -> None:
        host, started = self.url.netloc, time.monotonic()
        body = orjson.dumps(delivery.finding)
        try:
            status = self._post(body, self._headers(delivery, body))
        except (OSError, HTTPException) as error:
            if isinstance(error, TimeoutError) or time.monotonic() - started >= self.timeout:
                cause = f"{host} did not answer in {self.timeout:g} s."
                raise DeliveryFailed("timeout", cause) from None
            raise DeliveryFailed("unreachable", f"Cannot reach {host}: {error}.") from None
        if not 200 <= status < 300:
            redirect = " Redirects are not followed." if 300 <= status < 400 else ""
            raise DeliveryFailed(f"http-{status}", f"{host} answered {status}.{redirect}")

    def _headers(self, delivery: Delivery, body: bytes) -> dict[str, str]:
        stamp = str(int(time.time()))
        signature = hmac.new(self.secret, stamp.encode() + b"." + body, "sha256").hexdigest()
        return {
            "Content-Type": "application/json",
            "User-Agent": f"recall-ledger/{__version__}",
            "X-Ledger-Timestamp": stamp,
            "X-Ledger-Signature": f"sha256={signature}",
            "X-Ledger-Group": delivery.group,
            "X-Ledger-Token": delivery.token,
            "X-Ledger-Attempt": str(delivery.attempt),
        }

    def _post(self, body: bytes, headers: dict[str, str]) -> int:
        connect = HTTPSConnection if self.url.scheme == "https" else HTTPConnection
        connection = connect(self.url.netloc, timeout=self.timeout)
        path = (self.url.path or "/") + (f"?{self.url.query}" if self.url.query else "")
        # A socket's time-out starts again with every byte, so a trickle would never reach it.
        was_cut = threading.Event()
        deadline = threading.Timer(self.timeout, _cut, [connection, was_cut])
        deadline.daemon = True
        deadline.start()
        try:
            connection.request("POST", path, body, headers)
            with connection.getresponse() as response:
                if was_cut.is_set():
                    raise TimeoutError
                return response.status
        finally:
            deadline.cancel()
            connection.close()


def _cut(connection: HTTPConnection, was_cut: threading.Event) -> None:
    # Set first: the cut ends the headers, and what came before it then reads as a whole answer.
    was_cut.set()
    if stream := connection.sock:
        with contextlib.suppress(OSError):  # It has just closed by itself.
            stream.shutdown(socket.SHUT_RDWR)


def _checked_url(target: str) -> SplitResult:
    try:
        url = urlsplit(target)
        usable = url.scheme in ("http", "https") and url.hostname and url.port != 0
    except ValueError as error:
        raise InvalidInput(f"The webhook's URL is not valid: {error}.") from None
    if not (usable and target.isascii() and target.isprintable() and " " not in target):
        raise InvalidInput("A webhook needs an http:// or https:// URL, percent-encoded.")
    if "@" in url.netloc:
        raise InvalidInput(
            "A webhook's URL cannot hold a password.",
            f"Set {SECRET_VARIABLE} and check the signature.",
        )
    return url


def _secret() -> bytes:
    """Without the variable, the user's own, made on first use: nothing is ever sent unsigned."""
    if given := os.environ.get(SECRET_VARIABLE):
        return os.fsencode(given)
    from filelock import FileLock

    path = private_folder(personal_folder()) / SECRET_FILE
    with FileLock(path.with_suffix(".lock")):
        if not (path.exists() and path.read_bytes().strip()):
            write_atomically(path, os.urandom(32).hex().encode(), durable=True)
        return path.read_bytes().strip()
