"""init, import, sync, watch, trust, sources and forget."""

import gc
import os
import signal
import threading
from pathlib import Path
from typing import Annotated

import typer

from ledger import Ledger
from ledger.cli.commands.backups import offer_snapshot
from ledger.cli.gaps import offer_to_close, show_gaps
from ledger.mirror.reports import Discovery, Sources, Trusted
from ledger.model.sources import ImportReport
from ledger.model.times import day
from ledger.terminal import SET_UP, JsonFlag, emit, examples, opened, plain, say, styled, warn

_SKIPS_SHOWN = 20
# A batch of records holds no cycles, and at Python's default a tenth of the time goes on looking.
_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def init(as_json: JsonFlag = False) -> None:
    """Create the ledger, find the project's trackers, decisions and journals, and import them."""
    if not as_json:
        offer_snapshot()
    with opened(show_progress=True) as ledger:
        result = ledger.init()
    emit(result, as_json, _show_discovery)
    if not as_json:
        offer_to_close(result.gaps)


def import_(
    paths: Annotated[list[str], typer.Argument(help="Files or folders, or - for standard input.")],
    as_json: JsonFlag = False,
) -> None:
    """Import files in any known format, and mirror them from now on."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    with opened(show_progress=True) as ledger:
        result = ledger.import_(*(path if path == "-" else _from_here(path) for path in paths))
    emit(result, as_json, show_report)


def sync(
    force: Annotated[
        bool, typer.Option("--force", help="Let this checkout win, even where it is older.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Read the sources that have changed, look for new ones, and publish what is to be shared."""
    with opened(show_progress=True) as ledger:
        result = ledger.sync(force=force)
    emit(result, as_json, show_report)


def watch(
    poll: Annotated[
        bool, typer.Option("--poll", help="Do without file events, as on a Docker mount.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Sync on every save, until interrupted. Optional: every check catches up first."""
    stop = threading.Event()
    for name in (signal.SIGINT, signal.SIGTERM):
        signal.signal(name, lambda *_: _stop_gently(stop))
    with opened() as ledger:
        typer.echo(f"Watching {plain(ledger.location.root)}. Ctrl-C stops.", err=True)
        result = ledger.watch(
            None if as_json else lambda report: _show_news(ledger, report), poll=poll, stop=stop
        )
    emit(result, as_json, lambda total: say(f"Stopped, after {_count(total.events, 'event')}."))


def trust(as_json: JsonFlag = False) -> None:
    """Trust the shared folder, and allow the sources that lie outside the project."""
    with opened(show_progress=True) as ledger:
        result = ledger.trust()
    emit(result, as_json, _show_trusted)


def sources(as_json: JsonFlag = False) -> None:
    """List the mirrored files, those that were passed over, and what memory does not cover."""
    with opened() as ledger:
        result = ledger.sources()
    emit(result, as_json, _show_sources)


def forget(
    path: Annotated[str, typer.Argument(help="A mirrored file or folder, or a source's name.")],
    keep: Annotated[
        bool,
        typer.Option("--keep", help="Go on giving its records to agents, as the ledger's own."),
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Stop mirroring a file or folder, and take its records out of what agents are given."""
    with opened(show_progress=True) as ledger:
        result = ledger.forget(path if ledger.mirrored(path) else _from_here(path), keep=keep)
    fate = "stay in use" if keep else "stay in the log, but agents are no longer given them"
    emit(
        result,
        as_json,
        lambda _: say(f"{plain(path)} is no longer mirrored. Its records {fate}."),
    )


def _from_here(path: str) -> str:
    return path and str(Path(os.path.expanduser(path)).absolute())  # noqa: PTH111


def _stop_gently(stop: threading.Event) -> None:
    """The sync in hand is finished first, unless the signal comes twice."""
    if stop.is_set():
        raise KeyboardInterrupt
    # From another thread: this one may have been interrupted while it held the event's lock.
    threading.Thread(target=stop.set).start()


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' if number != 1 else ''}"


def show_report(report: ImportReport) -> None:
    for each in report.skipped[:_SKIPS_SHOWN]:
        say(styled("skipped", "yellow"), plain(each.path), styled(each.reason, dim=True))
    if (more := len(report.skipped) - _SKIPS_SHOWN) > 0:
        say(styled(f"and {more:,} more skipped; --json lists them all.", dim=True))
    for warning in report.warnings:
        warn(warning)
    counts = f"{report.added:,} added, {report.changed:,} changed, {report.unchanged:,} unchanged"
    say(styled(counts, bold=True), styled(f"({_count(report.events, 'event')})", dim=True))


def _show_news(ledger: Ledger, report: ImportReport) -> None:
    report.warnings += ledger.warnings
    ledger.warnings.clear()
    show_report(report)


def _show_discovery(result: Discovery) -> None:
    say("The ledger is in", styled(result.store, bold=True))
    for found in result.found:
        counts = _count(found.records, "record")
        if found.refreshed_at:
            counts += f", as of {day(found.refreshed_at)}"
        else:
            counts += f" in {_count(found.files, 'file')}"
        say(styled(f"  {found.format:<18}", "cyan"), counts)
    if result.commits:
        say(styled(f"  {'git history':<18}", "cyan"), _count(result.commits, "commit"))
    if not result.found:
        say("No tracker, decision record or journal was found. `ledger import PATH` adds one.")
    said_below = tuple(gap.message for gap in result.gaps)
    result.warnings = [each for each in result.warnings if not each.startswith(said_below)]
    show_report(result)
    show_gaps(result.gaps)


def _show_trusted(result: Trusted) -> None:
    for path in result.approved:
        say(styled("approved", "green"), plain(path))
    if not result.approved:
        say("Nothing was waiting for approval.")
    show_report(result)


def _show_sources(result: Sources) -> None:
    for source in result.sources:
        about = source.problem or f"{source.format}, {_count(source.records, 'record')}"
        say(plain(source.path), styled(about, "yellow" if source.problem else None, dim=True))
    if not result.sources:
        say("No sources. `ledger init` finds them, and `ledger import PATH` adds one.")
    show_gaps(result.gaps)


def register(app: typer.Typer) -> None:
    for name, command, *shown in (
        ("init", init, "ledger init"),
        (
            "import",
            import_,
            "ledger import docs/adr ../notes/DEVLOG.md",
            "ledger import - < a.jsonl",
        ),
        ("sync", sync, "ledger sync"),
        ("watch", watch, "ledger watch", "ledger watch --poll"),
        ("sources", sources, "ledger sources"),
        ("forget", forget, "ledger forget docs/old-notes"),
        ("trust", trust, "ledger trust"),
    ):
        app.command(name, rich_help_panel=SET_UP, epilog=examples(*shown))(command)
