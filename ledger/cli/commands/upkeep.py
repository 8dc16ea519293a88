"""verify, rebuild and doctor."""

from typing import Annotated

import typer

from ledger.cli.commands.backups import GlobalFlag, chosen
from ledger.cli.gaps import show_gaps
from ledger.store.verification import Verification
from ledger.terminal import UPKEEP, JsonFlag, emit, examples, opened, plain, say, styled
from ledger.upkeep.outcomes import Diagnosis


def verify(personal: GlobalFlag = False, as_json: JsonFlag = False) -> None:
    """Check that no event was changed or lost. Exits 1 on a fault."""
    with opened(show_progress=True) as ledger:
        result = chosen(ledger, personal).verify()
    emit(result, as_json, _show_verification, failed=not result.ok)


def rebuild(personal: GlobalFlag = False, as_json: JsonFlag = False) -> None:
    """Make the current state and the search index again from the log."""
    with opened(show_progress=True) as ledger:
        result = chosen(ledger, personal).rebuild()
    emit(result, as_json, lambda r: say(f"Rebuilt {r.records:,} records from {r.events:,} events."))


def doctor(
    prune: Annotated[
        bool, typer.Option("--prune", help="Remove what it reports as left behind.")
    ] = False,
    keep_days: Annotated[
        float, typer.Option(help="With --prune: spare a deleted clone's snapshots this long.")
    ] = 30,
    as_json: JsonFlag = False,
) -> None:
    """Check the log, index, sources, backlogs, hooks, plugins and snapshots. Exits 1 on a fault."""
    with opened(show_progress=True) as ledger:
        result = ledger.doctor(prune=prune, keep_days=keep_days)
    emit(result, as_json, _show_diagnosis, failed=not result.ok)


def _show_diagnosis(result: Diagnosis) -> None:
    for note in result.notes:
        say(styled("ok:", "green", bold=True), plain(note))
    for label, found in (("pruned:", result.pruned), ("left behind:", result.leftovers)):
        for each in found:
            size = f" ({each.size / 1000:,.0f} kB)" if each.size >= 1000 else ""
            say(styled(label, "yellow", bold=True), plain(f"{each.message}{size}."))
    if result.leftovers and not result.pruned:
        say("`ledger doctor --prune` removes what is left behind.")
    show_gaps(result.gaps)
    for problem in result.problems:
        say(styled("fault:", "red", bold=True), plain(problem))


def _show_verification(result: Verification) -> None:
    for problem in result.problems:
        say(styled("fault:", "red", bold=True), plain(problem))
    if result.ok:
        say(styled("ok:", "green", bold=True), f"{result.events:,} events, head {result.head[:16]}")
    else:
        say("Nothing was changed. `ledger doctor` names a safe fix.")


def register(app: typer.Typer) -> None:
    app.command(rich_help_panel=UPKEEP, epilog=examples("ledger verify --json"))(verify)
    app.command(rich_help_panel=UPKEEP, epilog=examples("ledger rebuild"))(rebuild)
    app.command(rich_help_panel=UPKEEP, epilog=examples("ledger doctor", "ledger doctor --prune"))(
        doctor
    )
