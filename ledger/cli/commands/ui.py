"""ui: the local web page."""

from typing import Annotated

import typer

from ledger import Ledger
from ledger.errors import LedgerError
from ledger.terminal import READ, JsonFlag, emit, examples, opened, say

PortOption = Annotated[int, typer.Option(min=0, max=65535, help="The default is any free port.")]
NoBrowserFlag = Annotated[bool, typer.Option("--no-browser", help="Only print the address.")]


def ui(port: PortOption = 0, no_browser: NoBrowserFlag = False, as_json: JsonFlag = False) -> None:
    """See what needs you, what is true now and what your agents were told, in a browser."""
    with opened() as ledger:
        serve_page(ledger, port, no_browser, as_json)


def serve_page(ledger: Ledger, port: int, no_browser: bool, as_json: bool) -> None:
    try:
        from ledger.web.server import serve
    except ModuleNotFoundError as error:
        raise LedgerError(
            f"The web page needs the `ui` extra: {error.name} is not installed.",
            "Install recall-ledger again with [ui].",
        ) from error

    def announce(url: str) -> None:
        emit({"url": url}, as_json, lambda _: say(url))
        typer.echo("That address is the key to this ledger until Ctrl+C stops it.", err=True)
        if not no_browser:
            typer.launch(url)

    serve(ledger, port, announce)


def register(app: typer.Typer) -> None:
    usage = examples("ledger ui", "ledger ui --port 8700 --no-browser")
    app.command(rich_help_panel=READ, epilog=usage)(ui)
