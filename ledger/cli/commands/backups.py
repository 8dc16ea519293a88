"""export, restore, snapshots, salvage and erase."""

import sys
from typing import Annotated

import typer

from ledger import Ledger
from ledger.api.snapshots import as_argument
from ledger.errors import InvalidInput
from ledger.terminal import (
    UPKEEP,
    IdArgument,
    JsonFlag,
    emit,
    examples,
    opened,
    plain,
    say,
    styled,
    warn,
)
from ledger.upkeep.outcomes import Erased, Restored, Salvaged, Snapshots

GlobalFlag = Annotated[
    bool, typer.Option("--global", help="The personal ledger, instead of the project's.")
]
_IDS_SHOWN = 20


def export(
    file: Annotated[str, typer.Argument(help="Where to write, or - for standard output.")],
    personal: GlobalFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Back up every event as JSONL. Writers need not stop."""
    if file == "-" and as_json:
        raise InvalidInput("Standard output cannot hold both the export and --json.")
    with opened(show_progress=True) as ledger:
        result = chosen(ledger, personal).export(file)
    if file != "-":
        told = f"Exported {result.events:,} events to {plain(result.path)}, head {result.head[:16]}"
        emit(result, as_json, lambda _: say(told))


def restore(
    file: Annotated[str, typer.Argument(help="An export or a snapshot, or - for standard input.")],
    personal: GlobalFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Load an export or a snapshot where nothing has been recorded yet."""
    with opened(show_progress=True) as ledger:
        result = chosen(ledger, personal).restore(file)
    emit(result, as_json, _show_restored)


def snapshots(as_json: JsonFlag = False) -> None:
    """List this project's automatic snapshots, those of earlier clones too."""
    with opened() as ledger:
        result = ledger.snapshots()
    emit(result, as_json, _show_snapshots)


def salvage(
    exports: Annotated[
        list[str] | None, typer.Argument(help="Exports to fill gaps from, besides the snapshots.")
    ] = None,
    personal: GlobalFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Make a sound ledger from what is readable of a damaged one, which is kept."""
    with opened(show_progress=True) as ledger:
        result = chosen(ledger, personal).salvage(*exports or ())
    emit(result, as_json, _show_salvaged)


def erase(
    id: IdArgument,
    yes: Annotated[bool, typer.Option("--yes", help="Confirm: it cannot be undone.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Destroy a record's text for good, in every version and every file of the ledger."""
    if not yes:
        raise InvalidInput(
            "Erasing cannot be undone, so it needs --yes. Nothing was changed.",
            "`ledger show ID` shows what would go.",
        )
    with opened(show_progress=True) as ledger:
        result = ledger.erase(id)
    emit(result, as_json, _show_erased)


def chosen(ledger: Ledger, personal: bool) -> Ledger:
    if not personal:
        return ledger
    ledger.personal.progress = ledger.progress
    return ledger.personal


def offer_snapshot() -> None:
    """Before `init`, on a terminal. Anywhere else `init` names the command."""
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        return
    with opened() as ledger:
        found = None if ledger.exists else ledger.earlier_snapshot()
    if found and typer.confirm(
        f"A snapshot has this project's earlier ledger: {found.events:,} events from "
        f"{plain(found.project)}, saved {found.saved_at[:10]}. Restore it?",
        default=True,
    ):
        restore(found.path)


def _show_restored(result: Restored) -> None:
    for warning in result.warnings:
        warn(warning)
    counts = f"{result.records:,} records from {result.events:,} events"
    say(f"Restored {counts}, head {result.head[:16]}")


def _show_snapshots(result: Snapshots) -> None:
    for each in result.snapshots:
        say(each.saved_at[:16], f"{each.events:>9,} events", styled(each.project, dim=True))
        say(" ", plain(each.path))
    if not result.snapshots:
        say("This project has no snapshot on this machine.")


def _show_salvaged(result: Salvaged) -> None:
    if result.original is None:
        say(f"The log of {result.events:,} events is sound, so nothing was changed.")
        return
    say(f"Salvaged {result.events:,} events, {result.from_copies:,} of them from copies.")
    for loss in result.lost:
        say(styled("loss:", "yellow", bold=True), plain(loss))
    if not result.lost:
        say(f"Nothing was lost: the head is still {result.head[:16]}.")
    say("The original is kept in", plain(result.original))
    if result.export:
        path = plain(as_argument(result.export))
        say(f"With LEDGER_URL naming a new database, run `ledger restore {path}`.")


def _show_erased(result: Erased) -> None:
    done = f"the text of {result.events:,} event(s)" if result.events else "it was erased before"
    say(styled(f"Erased {result.id}:", bold=True), f"{done}.")
    for label, ids in (
        ("Some of its text is also in", result.quoted_by),
        ("These belong to it, and stay", result.children),
    ):
        if ids:
            more = len(ids) - _IDS_SHOWN
            rest = f"and {more:,} more" if more > 0 else ""
            say(styled(f"{label}:", "yellow"), plain(", ".join(ids[:_IDS_SHOWN])), rest)
    say("Erasure does not reach:")
    for place in result.out_of_reach:
        say("  -", plain(place))


def register(app: typer.Typer) -> None:
    for command, *shown in (
        (export, "ledger export backup.jsonl", "ledger export - | gzip > backup.jsonl.gz"),
        (restore, "ledger restore backup.jsonl", "gunzip < backup.jsonl.gz | ledger restore -"),
        (snapshots, "ledger snapshots"),
        (salvage, "ledger salvage", "ledger salvage backup.jsonl"),
        (erase, "ledger erase F-12 --yes"),
    ):
        app.command(rich_help_panel=UPKEEP, epilog=examples(*shown))(command)
