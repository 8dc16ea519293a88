"""Runs the page on loopback until it is interrupted."""

import secrets
import signal
import socket
import sys
import threading
from collections.abc import Callable
from contextlib import closing, suppress

import uvicorn

from ledger import Ledger
from ledger.errors import LedgerError
from ledger.web.routes import build_app

LOOPBACK = "127.0.0.1"


def serve(ledger: Ledger, port: int, announce: Callable[[str], None]) -> None:
    """`announce` is given the address, with this run's token, once it accepts connections."""
    ledger.log(limit=0)  # A missing or damaged store is an error here, not on a page.
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        raise LedgerError(
            f"Cannot listen on port {port}: {error.strerror}.", "Leave out --port to take any."
        ) from error
    token, port = secrets.token_urlsafe(32), listener.getsockname()[1]
    app = build_app(ledger, token, port)
    # No access log: it would print the token.
    config = uvicorn.Config(app, log_level="warning", access_log=False, ws="none")
    # uvicorn passes the signal on once it has stopped, and the ledger must still be closed.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    with listener, closing(app.state.site), suppress(KeyboardInterrupt):
        announce(f"http://{LOOPBACK}:{port}/?token={token}")
        threading.Thread(target=app.state.site.warm_up, daemon=True).start()
        uvicorn.Server(config).run(sockets=[listener])
