"""add, mute and unmute."""

from typing import Annotated

import typer

from ledger.api.results import Written
from ledger.cli.display import flat, record_line, show_verdict
from ledger.errors import InvalidInput
from ledger.model.kinds import KINDS, SEVERITIES
from ledger.model.records import SUPERSEDES, Link
from ledger.terminal import (
    RECORD,
    IdArgument,
    JsonFlag,
    emit,
    examples,
    opened,
    read_text,
    say,
    styled,
)

Repeated = list[str] | None
ReasonOption = Annotated[str | None, typer.Option(help="Why it has this status.")]
AtOption = Annotated[str | None, typer.Option(metavar="TIME", help="When it happened (ISO 8601).")]
CodeOption = Annotated[str | None, typer.Option(help="Only this notice code, as unread-record.")]


def add(
    kind: Annotated[str, typer.Argument(help=f"One of: {', '.join(KINDS)}.")],
    title: Annotated[str, typer.Argument(help="One line, or - to read it all from stdin.")],
    id: Annotated[str | None, typer.Option(help="Its id. The default is the next free.")] = None,
    text: Annotated[str, typer.Option(help="The full text, or - for standard input.")] = "",
    status: Annotated[str | None, typer.Option(help="The default is the kind's first.")] = None,
    reason: ReasonOption = None,
    parent: Annotated[str | None, typer.Option(help="The record that it belongs to.")] = None,
    tag: Annotated[Repeated, typer.Option(help="Repeatable.")] = None,
    severity: Annotated[str | None, typer.Option(help=f"{', '.join(SEVERITIES)}.")] = None,
    at: AtOption = None,
    retires: Annotated[Repeated, typer.Option(metavar="NAME", help="A name that it ends.")] = None,
    supersedes: Annotated[Repeated, typer.Option(metavar="ID", help="What it replaces.")] = None,
    field: Annotated[Repeated, typer.Option(metavar="KEY=VALUE", help="Repeatable.")] = None,
    personal: Annotated[
        bool, typer.Option("--global", help="Keep it in your personal ledger, for all projects.")
    ] = False,
    key: Annotated[str | None, typer.Option(help="A retry with this key adds nothing.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Record a task, decision, finding, lesson or note."""
    if title == "-":
        title, text = ("", "-") if text in ("", "-") else (read_text("-"), text)
    with opened() as ledger:
        written = ledger.add(
            kind,
            title,
            id=id,
            text=read_text(text) if text == "-" else text,
            status=status,
            reason=reason,
            parent=parent,
            tags=tag or (),
            severity=severity,
            at=at,
            retires=retires or (),
            links=[Link(SUPERSEDES, older) for older in supersedes or ()],
            fields=dict(map(_key_and_value, field or ())),
            personal=personal,
            key=key,
        )
    emit_written(written, as_json)


def mute(id: IdArgument, code: CodeOption = None, as_json: JsonFlag = False) -> None:
    """Stop a record from holding or reminding any agent."""
    with opened() as ledger:
        emit_written(ledger.mute(id, code), as_json)


def unmute(id: IdArgument, code: CodeOption = None, as_json: JsonFlag = False) -> None:
    """Undo `mute`."""
    with opened() as ledger:
        emit_written(ledger.unmute(id, code), as_json)


def emit_written(written: Written, as_json: bool) -> None:
    held = written.verdict is not None and written.verdict.action == "hold"
    emit(written, as_json, _show_written, failed=held)


def _show_written(written: Written) -> None:
    if written.verdict and (written.verdict.context or written.verdict.degraded):
        show_verdict(written.verdict)
        say()
    muted = f"(muted: {flat(', '.join(written.muted))})" if written.muted else ""
    colour = "green" if written.stored == "recorded" else "yellow"
    say(styled(f"{written.stored}:", colour), record_line(written), muted)
    for record in written.reported:
        say(f"  and {record_line(record)}")
    if written.open_followups:
        say(styled("It leaves these follow-ups open:", "yellow"))
    for followup in written.open_followups:
        say(f"  {record_line(followup)}")


def _key_and_value(field: str) -> tuple[str, str]:
    key, equals, value = field.partition("=")
    if not (equals and key.strip()):
        raise InvalidInput(f"--field takes KEY=VALUE, not {field!r}.")
    return key.strip(), value


def register(app: typer.Typer) -> None:
    adding = (
        "ledger add task 'Add updated_at to mentions' --id id-131",
        "ledger add decision 'One tenant per database' --status accepted --supersedes DR-047",
        "ledger add finding 'IDOR in export' --severity high --field path=api/export.py",
    )
    for name, command, usage in (
        ("add", add, adding),
        ("mute", mute, ("ledger mute DR-012", "ledger mute id-131 --code stale-citation")),
        ("unmute", unmute, ("ledger unmute DR-012",)),
    ):
        app.command(name, rich_help_panel=RECORD, epilog=examples(*usage))(command)
