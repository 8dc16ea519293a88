"""connect and disconnect."""

from typing import Annotated

import typer

from ledger.cli.commands.sources import show_report
from ledger.terminal import SET_UP, JsonFlag, emit, examples, opened, plain, say

ServiceName = Annotated[str, typer.Argument(help="github or beads.")]


def connect(
    service: ServiceName,
    target: Annotated[
        str | None,
        typer.Argument(help="OWNER/NAME, or the folder with .beads. By default, this project's."),
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Follow a tracker that is no file, from this machine."""
    with opened(show_progress=True) as ledger:
        result = ledger.connect(service, target)
    emit(result, as_json, show_report)


def disconnect(service: ServiceName, as_json: JsonFlag = False) -> None:
    """Stop following a tracker."""
    with opened(show_progress=True) as ledger:
        result = ledger.disconnect(service)
    emit(result, as_json, lambda _: say(f"{plain(service)} is no longer followed."))


def register(app: typer.Typer) -> None:
    shown = examples(
        "ledger connect github", "ledger connect github OWNER/NAME", "ledger connect beads"
    )
    app.command(rich_help_panel=SET_UP, epilog=shown)(connect)
    app.command(rich_help_panel=SET_UP, epilog=examples("ledger disconnect github"))(disconnect)
