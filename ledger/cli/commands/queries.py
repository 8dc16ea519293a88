"""show, list, log and recall."""

from collections.abc import Iterable
from typing import Annotated

import typer

from ledger import Event
from ledger.api.results import Events, Listing, Shown
from ledger.cli.display import (
    event_line,
    flat,
    record_line,
    show_degraded,
    show_hit,
    show_records,
    show_text,
)
from ledger.model.times import day
from ledger.search import Recalled
from ledger.terminal import (
    READ,
    IdArgument,
    JsonFlag,
    emit,
    examples,
    opened,
    print_json,
    read_text,
    say,
    styled,
)

KindOption = Annotated[list[str] | None, typer.Option(help="Only this kind. Repeatable.")]
LimitOption = Annotated[int | None, typer.Option(help="At most this many.")]


def show(
    id: IdArgument,
    as_of: Annotated[str | None, typer.Option(metavar="TIME", help="As it stood then.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Show a record with its live status and its history."""
    with opened() as ledger:
        emit(ledger.show(id, as_of=as_of), as_json, _show_record)


def list_records(
    kind: KindOption = None,
    status: Annotated[list[str] | None, typer.Option(help="Only this status. Repeatable.")] = None,
    tag: Annotated[str | None, typer.Option(help="Only with this tag.")] = None,
    limit: LimitOption = None,
    as_json: JsonFlag = False,
) -> None:
    """List records, all of them unless you set a limit."""
    with opened() as ledger:
        emit(ledger.list(kind, status, tag=tag, limit=limit), as_json, _show_listing)


def log(
    after: Annotated[int, typer.Option(metavar="POSITION", help="Start after this event.")] = 0,
    follow: Annotated[
        bool, typer.Option("--follow", help="Keep printing. With --json, one event a line.")
    ] = False,
    limit: LimitOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Show the events, oldest first, with what memory said at each decision."""
    with opened() as ledger:

        def show_events(events: Iterable[Event]) -> None:
            for event in events:
                say(event_line(event, ledger.id_of(event.record) or ""))

        def show_page(page: Events) -> None:
            show_events(page.events)
            if page.total > len(page.events):
                say(styled(f"{len(page.events):,} of {page.total:,} shown.", dim=True))

        if not follow:
            emit(ledger.log(after, limit=limit), as_json, show_page)
        elif as_json:
            for event in ledger.follow(after):
                print_json(event)
        else:
            show_events(ledger.follow(after))


def recall(
    query: Annotated[str, typer.Argument(help="Any text, or - for standard input.")],
    limit: Annotated[int, typer.Option(help="At most this many.")] = 10,
    kind: KindOption = None,
    since: Annotated[str | None, typer.Option(metavar="TIME", help="Created from then.")] = None,
    before: Annotated[str | None, typer.Option(metavar="TIME", help="Created before.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Search memory. Every hit has its live status."""
    text = read_text(query) if query == "-" else query
    with opened() as ledger:
        emit(ledger.recall(text, limit, kind=kind, since=since, before=before), as_json, _show_hits)


def _show_record(record: Shown) -> None:
    say(record_line(record))
    details = {
        "reason": record.reason,
        "file says": record.raw_status,
        "source": record.source,
        "recorded": f"{day(record.created_at)} by {record.actor}",
        "updated": day(record.updated_at),
        "also known as": ", ".join(record.aliases),
        "parent": record.parent,
        "children": ", ".join(record.children),
        "links": ", ".join(f"{link.type} {link.id}" for link in record.links),
        "retires": ", ".join(record.retires),
        "tags": ", ".join(record.tags),
        "muted": ", ".join(record.muted),
        **{name.replace("_", " "): value for name, value in record.fields.items()},
        "uid": record.uid,
    }
    for name, value in details.items():
        if value:
            shown = ", ".join(map(_named, value)) if isinstance(value, list) else str(value)
            say(styled(f"  {flat(name):<14}", dim=True), flat(shown))
    if record.text.strip():
        say()
        show_text(record.text)
    say(styled("\nHistory", bold=True))
    for event in record.history:
        say(event_line(event))
    show_degraded(record.degraded)


def _named(item: object) -> str:
    """Such as an option that a decision rules out. `--json` has the rest of it."""
    return str(item.get("name", item) if isinstance(item, dict) else item)


def _show_listing(listing: Listing) -> None:
    show_records(listing.records, listing.total)
    show_degraded(listing.degraded)


def _show_hits(recalled: Recalled) -> None:
    for hit in recalled.hits:
        show_hit(hit)
    if recalled.total > len(recalled.hits):
        say(styled(f"The best {len(recalled.hits)} of {recalled.total:,} matches.", dim=True))
    elif not recalled.hits:
        say("Nothing in memory matches.")
    show_degraded(recalled.degraded)


def register(app: typer.Typer) -> None:
    for name, command, usage in (
        ("recall", recall, ("ledger recall 'tenant isolation'", "ledger recall - < plan.md")),
        ("show", show, ("ledger show 'ADR 12'", "ledger show id-131 --as-of 2026-07-01")),
        ("list", list_records, ("ledger list --kind task --status in_progress",)),
        ("log", log, ("ledger log --after 120", "ledger log --follow")),
    ):
        app.command(name, rich_help_panel=READ, epilog=examples(*usage))(command)
