"""`ledger mcp`."""

from pathlib import Path
from typing import Annotated

import typer

from ledger import LedgerError, hookimpl
from ledger.terminal import SET_UP, examples

ProjectOption = Annotated[
    Path | None, typer.Option(help="The project's folder, for a client that starts elsewhere.")
]
JsonFlag = Annotated[bool, typer.Option("--json", help="Changes nothing: the protocol is JSON.")]


def mcp(project: ProjectOption = None, as_json: JsonFlag = False) -> None:
    """Serve the ledger to an MCP client over standard input and output. Hosts run this."""
    try:
        from ledger_hosts.mcp.server import build_server
    except ImportError as error:
        raise LedgerError(
            f"The MCP server needs the `mcp` extra: {error}.",
            "Install recall-ledger again with [mcp].",
        ) from error
    build_server(project or Path()).run()


@hookimpl
def register_commands(app: typer.Typer) -> None:
    shown = examples("ledger mcp", "ledger mcp --project ~/code/shop")
    app.command(rich_help_panel=SET_UP, epilog=shown)(mcp)
