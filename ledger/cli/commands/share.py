"""share."""

import os
import sys
from collections import Counter
from typing import Annotated

import typer

from ledger.api.shared_folder import Sharing
from ledger.cli.display import flat
from ledger.errors import InvalidInput
from ledger.terminal import SET_UP, JsonFlag, emit, examples, opened, plain, say, styled, warn

_LISTED = 30


def share(
    folder: Annotated[
        str | None, typer.Argument(help="By default .ledger/shared, committed with the code.")
    ] = None,
    findings: Annotated[
        bool,
        typer.Option("--findings", help="Also findings. Whoever can read the folder sees them."),
    ] = False,
    no_findings: Annotated[
        bool, typer.Option("--no-findings", help="Stop sharing findings recorded here.")
    ] = False,
    off: Annotated[bool, typer.Option("--off", help="Stop on this machine.")] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="List all that would be published, and stop.")
    ] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Share what people and agents record, through files that git or a synced drive carries."""
    if (off and (folder or findings or no_findings or dry_run)) or (findings and no_findings):
        raise InvalidInput("Those options contradict one another.", "See `ledger share -h`.")
    wanted = True if findings else False if no_findings else None
    path = folder and os.path.abspath(os.path.expanduser(folder))  # noqa: PTH100, PTH111
    with opened() as ledger:
        if off:
            emit(ledger.stop_sharing(), as_json, _show_stopped)
            return
        preview = ledger.share(path, findings=wanted, dry_run=True)
        for warning in preview.warnings:
            warn(warning)
        if dry_run:
            emit(preview, as_json, lambda each: _show_preview(each, len(each.published)))
            return
        _show_preview(preview, _LISTED)
        asks = sys.stdin.isatty() and not (yes or as_json) and (preview.published or findings)
        if asks and not typer.confirm("Publish?"):
            say("Nothing was published.")
            return
        result = ledger.share(path, findings=wanted)
    emit(result, as_json, lambda each: _show_result(each, preview.warnings))


def _show_preview(preview: Sharing, most: int) -> None:
    if preview.published:
        kinds = Counter(each.kind for each in preview.published)
        counts = ", ".join(f"{count:,} {kind}" for kind, count in kinds.most_common())
        say(f"To publish in {plain(preview.folder)} ({counts}):")
        for each in preview.published[-most:]:
            part = ", its status only" if each.is_from_file else ""
            what = styled(f"{each.kind}, {each.status}{part}", dim=True)
            say(" ", styled(each.id, bold=True), what, flat(each.title))
        if (more := len(preview.published) - most) > 0:
            say(f"  and {more:,} older. `ledger share --dry-run` lists all.")
        say("Each goes with its history, and with its author, branch and machine.")
    else:
        say(f"Nothing here is waiting to be published in {plain(preview.folder)}.")
    for reason, count in preview.kept_back.items():
        say(f"Kept on this machine: {count:,} {reason}.")


def _show_result(result: Sharing, said: list[str]) -> None:
    for each in result.skipped:
        say(styled("skipped", "yellow"), plain(each.path), styled(each.reason, dim=True))
    for warning in result.warnings:
        if warning not in said:
            warn(warning)
    say(
        f"Sharing through {plain(result.folder)}: {len(result.published):,} published, "
        f"{result.added:,} added, {result.changed:,} changed."
    )
    if not os.path.isabs(result.folder):  # noqa: PTH117
        say("Commit that folder with the code. The ledger never commits or pushes.")


def _show_stopped(result: Sharing) -> None:
    if not result.folder:
        say("Sharing is off.")
        return
    say(f"This machine no longer reads or writes {plain(result.folder)}.")
    say("Its files stay, and so does all that was received. `ledger share` starts again.")


def register(app: typer.Typer) -> None:
    epilog = examples("ledger share", "ledger share ../team-memory --findings")
    app.command(rich_help_panel=SET_UP, epilog=epilog)(share)
