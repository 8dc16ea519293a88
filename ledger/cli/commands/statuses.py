"""set and undo."""

import shlex
from dataclasses import dataclass
from typing import Annotated

import typer

from ledger import Ledger
from ledger.api.results import Changed, Written
from ledger.cli.commands.records import AtOption, ReasonOption, emit_written
from ledger.cli.display import record_line, show_records, show_verdict
from ledger.errors import InvalidInput
from ledger.model import kinds
from ledger.model.record_filter import UNRATED, Facets, RecordFilter
from ledger.model.records import Record
from ledger.terminal import RECORD, JsonFlag, emit, examples, opened, plain, say, styled

_SHOWN = 20
_FILTER = "Or pick by a filter, in place of ids"


@dataclass(slots=True)
class Preview:
    """What a filter picks. Nothing has changed."""

    records: list[Record]
    total: int
    status: str
    preview: bool = True


def set_status(
    words: Annotated[
        list[str],
        typer.Argument(metavar="[ID[,ID...]] STATUS", help="A status of the records' kind."),
    ],
    reason: ReasonOption = None,
    by: Annotated[str | None, typer.Option(metavar="ID", help="What supersedes it.")] = None,
    at: AtOption = None,
    expected_version: Annotated[
        int | None, typer.Option(help="Refuse if the record has changed since this version.")
    ] = None,
    kind: Annotated[
        str, typer.Option(help="Needed if several kinds have STATUS.", rich_help_panel=_FILTER)
    ] = "",
    now: Annotated[
        str, typer.Option("--from", help="Their present status.", rich_help_panel=_FILTER)
    ] = "",
    severity: Annotated[str, typer.Option(help="Exactly this.", rich_help_panel=_FILTER)] = "",
    tool: Annotated[str, typer.Option(help="The scanner.", rich_help_panel=_FILTER)] = "",
    rule: Annotated[str, typer.Option(help="The scanner's rule.", rich_help_panel=_FILTER)] = "",
    folder: Annotated[str, typer.Option(help="Or one inside it.", rich_help_panel=_FILTER)] = "",
    yes: Annotated[
        bool, typer.Option("--yes", help="Change them, not only list.", rich_help_panel=_FILTER)
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Change the status of a record, or of several at once."""
    *given, status = words
    if bool(given) == any((kind, now, severity, tool, rule, folder)):
        raise InvalidInput(
            "Give ids or a filter, not both." if given else "Nothing says which records to set.",
            "Write `ledger set ID[,ID...] STATUS`, or `ledger set STATUS --rule RULE`.",
        )
    with opened() as ledger:
        ids = _ids_in(given, ledger)
        if len(ids) == 1:
            written = ledger.set(
                ids[0], status, reason=reason, by=by, at=at, expected_version=expected_version
            )
            return emit_written(written, as_json)
        if expected_version is not None:
            raise InvalidInput("--expected-version is for one record.")
        if not given:
            if severity.lower() not in ("", UNRATED):
                severity = kinds.parse_severity(severity)
            kind = kinds.parse_kind(kind) if kind else _kind_with(status)
            now = kinds.parse_status(kind, now) if now else kinds.default_status(kind)
            picked = _picked(ledger, kind, now, RecordFilter(severity, tool, rule, folder))
            if not yes:
                preview = Preview(picked, len(picked), kinds.parse_status(kind, status))
                return emit(preview, as_json, _show_preview)
            ids = [each.uid for each in picked]
        changed = ledger.set_many(ids, status, reason=reason, by=by, at=at, only_from=now or None)
    is_held = any(each.verdict and each.verdict.action == "hold" for each in changed.records)
    return emit(changed, as_json, _show_changed, failed=is_held)


def undo(
    ids: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[ID[,ID...]]", help="The default is all that the last set changed."
        ),
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Put records back as they were before their status was last set."""
    with opened() as ledger:
        changed = ledger.undo(_ids_in(ids or [], ledger))
    emit(changed, as_json, _show_changed)


def _ids_in(given: list[str], ledger: Ledger) -> list[str]:
    """A comma divides ids, unless some record's own id has it."""
    ids = [
        part.strip()
        for each in given
        for part in ([each] if "," not in each or ledger.memory.get(each) else each.split(","))
        if part.strip()
    ]
    if given and not ids:
        raise InvalidInput("No id is given.")
    return ids


def _kind_with(status: str) -> str:
    status = kinds.parse_any_status(status)
    having = [kind for kind in kinds.KINDS if status in kinds.STATUSES[kind]]
    if "finding" in having or len(having) == 1:
        return "finding" if "finding" in having else having[0]
    raise InvalidInput(f"Several kinds can be {status}.", f"Give --kind: {', '.join(having)}.")


def _picked(ledger: Ledger, kind: str, status: str, wanted: RecordFilter) -> list[Record]:
    records = ledger.list(kind, status, order="severity").records
    return [each for each in records if not each.erased and wanted.admits(Facets.of(each))]


def _show_preview(preview: Preview) -> None:
    show_records(preview.records[:_SHOWN], preview.total, "No record matches.")
    if mirrored := sum(each.mirrored and not each.missing_from_source for each in preview.records):
        say(f"{mirrored:,} of them belong to their files, and would be left alone.")
    if preview.total - mirrored:
        count = f"{preview.total - mirrored:,}"
        say(styled(f"Nothing has changed. --yes makes {count} {preview.status}.", "yellow"))


def _show_changed(changed: Changed) -> None:
    for record in changed.records[:_SHOWN]:
        if record.verdict and record.verdict.context:
            show_verdict(record.verdict)
        say(record_line(record))
    for each in changed.left_alone[:_SHOWN]:
        say(styled("left alone:", "yellow"), plain(each.reason))
    done = [
        each
        for each in changed.records
        if each.stored == "recorded" and not (each.verdict and each.verdict.action == "hold")
    ]
    others = changed.total + len(changed.left_alone) - len(done)
    summary = f"{len(done):,} changed" + (f", {others:,} not" if others else "")
    say(styled(f"{summary}.", "green"), plain(_way_back(done)))


def _way_back(done: list[Written]) -> str:
    if done and all(each.status == "accepted" for each in done):
        # Each was a commit of its own, and without ids only the last would be undone.
        return f"`ledger undo {shlex.quote(','.join(each.id for each in done))}` takes it back."
    # One of these may have been accepted or approved before, which undo never restores.
    is_unsure = any(each.kind in ("decision", "plan") for each in done)
    return "`ledger undo` takes it back." if done and not is_unsure else ""


def register(app: typer.Typer) -> None:
    setting = (
        "ledger set id-131 done",
        "ledger set DR-047 superseded --by DR-060",
        "ledger set FND-3,FND-4 resolved --reason 'Escaped now'",
        "ledger set dismissed --rule B101 --folder tests --reason 'Tests may assert' --yes",
    )
    app.command("set", rich_help_panel=RECORD, epilog=examples(*setting))(set_status)
    app.command(rich_help_panel=RECORD, epilog=examples("ledger undo", "ledger undo FND-3"))(undo)
