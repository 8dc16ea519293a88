"""why."""

from typing import Annotated

import typer

from ledger.api.results import Audit, DecisionPoint, ShownRecord
from ledger.cli.display import flat, show_degraded
from ledger.terminal import READ, JsonFlag, emit, examples, opened, say, styled

_RECENT = 20


def why(
    session: Annotated[str | None, typer.Option(help="Only this session, in full.")] = None,
    limit: Annotated[
        int | None, typer.Option(help=f"The newest so many. Without a session, {_RECENT}.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Show what agents were given at each decision point, and why."""
    with opened() as ledger:
        audit = ledger.why(session, limit=_RECENT if limit is None and not session else limit)
    emit(audit, as_json, _show_audit)


def _show_audit(audit: Audit) -> None:
    for point in reversed(audit.points):
        _show_point(point)
    if audit.total > len(audit.points):
        rest = f"The newest {len(audit.points):,} of {audit.total:,}. --limit shows more."
        say(styled(rest, dim=True))
    elif not audit.points:
        say("Nothing was shown to an agent.")
    show_degraded(audit.degraded)


def _show_point(point: DecisionPoint) -> None:
    whom = [f"session {point.session}" if point.session else "no session", point.agent]
    say(
        styled(point.at[:19].replace("T", " "), dim=True),
        styled(f"{point.point}: {point.action}", bold=True),
        flat(f"({', '.join(filter(None, whom))})"),
    )
    for notice in point.notices:
        code = styled(f"  {notice.code}", "red" if notice.hold else "yellow")
        say(code, flat(notice.id or ""), "(held)" if notice.hold else "")
    for record in point.shown:
        _show_record(record)
    if point.omitted:
        say(styled(f"  {point.omitted:,} more left out for space.", dim=True))


def _show_record(record: ShownRecord) -> None:
    status = record.status_then or "unknown"
    if record.status_now != record.status_then:
        status += f" then, {record.status_now or 'gone'} now"
    say(styled(f"  {record.id or record.uid}", bold=True), flat(f"({status}) {record.title}"))
    details = (
        record.why,
        f"score {record.score:g}" if record.score else "",
        f"recorded by {record.recorded_by}" if record.recorded_by else "",
    )
    say(styled(f"      {flat('; '.join(filter(None, details)))}", dim=True))


def register(app: typer.Typer) -> None:
    usage = examples("ledger why", "ledger why --session s1 --json")
    app.command(rich_help_panel=READ, epilog=usage)(why)
