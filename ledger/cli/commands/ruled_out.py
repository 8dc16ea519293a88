"""ruled-out."""

import typer

from ledger.api.results import Rejections
from ledger.cli.display import flat, show_degraded
from ledger.terminal import READ, JsonFlag, emit, examples, opened, say, styled


def ruled_out(as_json: JsonFlag = False) -> None:
    """List what was rejected, forbidden, retired or removed, with the reason and the place."""
    with opened() as ledger:
        emit(ledger.ruled_out(), as_json, _show)


def _show(found: Rejections) -> None:
    for each in found.rejections:
        standing = each.kind if each.is_settled else f"{each.kind}, proposed"
        place = styled(f"({standing}; {each.place})", dim=True)
        say(f"{styled(flat(each.name), bold=True)}  {place}")
        if each.reason:
            say(f"    {flat(each.reason)}")
    if not found.rejections:
        say("Nothing is known to be ruled out.")
    show_degraded(found.degraded)


def register(app: typer.Typer) -> None:
    epilog = examples("ledger ruled-out", "ledger ruled-out --json")
    app.command("ruled-out", rich_help_panel=READ, epilog=epilog)(ruled_out)
