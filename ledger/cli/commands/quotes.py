"""quotes."""

from typing import Annotated

import typer

from ledger.cli.display import flat
from ledger.model.times import day
from ledger.terminal import READ, JsonFlag, emit, examples, opened, say, styled


def quotes(
    on: Annotated[
        bool | None, typer.Option("--on/--off", help="Keep your words from now on, or stop.")
    ] = None,
    erase: Annotated[bool, typer.Option("--erase", help="Erase every quote, for good.")] = False,
    limit: Annotated[int, typer.Option(min=0, help="How many to list.")] = 20,
    as_json: JsonFlag = False,
) -> None:
    """List, stop or erase the quotes of what you typed to agents. They stay on this machine."""
    with opened() as ledger:
        if on is not None:
            ledger.quotes.switch(on)
        erased = ledger.quotes.erase() if erase else 0
        records, total = ledger.quotes.latest(limit if on is None else 0)
        is_on = ledger.quotes.is_on

    def show(_: object) -> None:
        for each in records:
            say(
                styled(each.id, bold=True), styled(day(each.created_at), dim=True), flat(each.title)
            )
        if erase:
            say(f"Erased {erased:,} quote(s). The hosts' own transcripts are untouched.")
            say("So are decisions made of your words: `ledger list --tag captured` shows them.")
        say(f"{total:,} quote(s) on this machine. Keeping them is {'on' if is_on else 'off'}.")

    emit({"records": records, "total": total, "on": is_on, "erased": erased}, as_json, show)


def register(app: typer.Typer) -> None:
    usage = examples("ledger quotes", "ledger quotes --off --erase")
    app.command(rich_help_panel=READ, epilog=usage)(quotes)
