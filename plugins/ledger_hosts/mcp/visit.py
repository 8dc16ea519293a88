"""One client's stay: which project it is in, and who it is to the ledger."""

import os
from pathlib import Path

from mcp.server.mcpserver import Context

from ledger import Actor, Ledger
from ledger.errors import NotInitialised
from ledger.location import locate
from ledger.model.framing import one_line

_LONGEST_NAME = 80


class Visit:
    def __init__(self, folder: Path) -> None:
        locate(folder)  # A folder that does not exist is an error now, not at every call.
        self._folder = folder.expanduser().resolve()
        self.session = f"mcp-{os.urandom(8).hex()}"

    def open(self, context: Context) -> Ledger:
        """Afresh for each call, so that a later `ledger init` or a changed setting counts."""
        client = context.session.client_params
        name = one_line(client.client_info.name, _LONGEST_NAME) if client else ""
        actor = Actor("agent", name or "mcp", self.session)
        return Ledger.open(self._folder, create=False, actor=actor)


def absence(ledger: Ledger) -> list[str]:
    """Why the project has no ledger to read. Empty if it has one."""
    try:
        if not ledger.exists:
            ledger.summary()
    except NotInitialised as error:
        return [explained(error)]
    return []


def explained(error: NotInitialised) -> str:
    return f"{error} Ask the user first. `facts` and `remember` work without one."
