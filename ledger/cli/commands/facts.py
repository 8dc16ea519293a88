"""remember and facts."""

from typing import Annotated

import typer

from ledger.api.results import Listing, Written
from ledger.cli.display import flat, show_degraded
from ledger.terminal import READ, RECORD, JsonFlag, emit, examples, opened, read_text, say, styled

_OUTCOMES = {"recorded": "Remembered", "unchanged": "Already known", "queued": "Queued"}


def remember(
    text: Annotated[list[str], typer.Argument(help="The fact, or - for standard input.")],
    tag: Annotated[list[str] | None, typer.Option(help="A topic for it. Repeatable.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Keep a personal fact. It is yours in every project, and enters none of their ledgers."""
    with opened() as ledger:
        fact = read_text("-") if text == ["-"] else " ".join(text)
        written = ledger.remember(fact, tags=tag or ())

    def show(fact: Written) -> None:
        say(f"{_OUTCOMES[fact.stored]}:", styled(fact.id, bold=True), flat(fact.title))

    emit(written, as_json, show)


def facts(
    topic: Annotated[list[str] | None, typer.Argument(help="Only the facts about this.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """List your personal facts: all of them, however many there are."""
    with opened() as ledger:
        listing = ledger.facts(" ".join(topic or ()))

    def show(listing: Listing) -> None:
        width = max((len(fact.id) for fact in listing.records), default=0)
        for fact in listing.records:
            say(styled(fact.id.ljust(width), bold=True), "", flat(fact.text or fact.title))
        count = f"{listing.total:,} fact{'s' if listing.total != 1 else ''}"
        hint = "`ledger facts` lists them all." if topic else "`ledger remember TEXT` keeps one."
        about = f" about {' '.join(topic)}" if topic else ""
        say(styled(f"{count}{about}.", dim=True), hint if topic or not listing.total else "")
        show_degraded(listing.degraded)

    emit(listing, as_json, show)


def register(app: typer.Typer) -> None:
    usage = examples('ledger remember "Ana\'s birthday is 3 May"')
    app.command(rich_help_panel=RECORD, epilog=usage)(remember)
    usage = examples("ledger facts", "ledger facts birthdays")
    app.command(rich_help_panel=READ, epilog=usage)(facts)
