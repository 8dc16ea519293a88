"""check, ratify and brief."""

from typing import Annotated

import typer

from ledger.cli.display import show_degraded, show_verdict
from ledger.model.verdicts import POINTS, Verdict
from ledger.terminal import (
    DECIDE,
    IdArgument,
    JsonFlag,
    emit,
    examples,
    opened,
    read_text,
    say,
)

SessionOption = Annotated[
    str | None, typer.Option(help="The agent's session. In one, a reason holds only once.")
]


def check(
    file: Annotated[str, typer.Argument(help="The text to check, or - for standard input.")],
    point: Annotated[str, typer.Option(help=f"One of: {', '.join(POINTS)}.")] = "plan",
    session: SessionOption = None,
    agent: Annotated[str | None, typer.Option(help="A sub-agent within the session.")] = None,
    path: Annotated[list[str] | None, typer.Option(help="A file that the text is about.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Check a plan against memory. Exits 1 if it is held."""
    text = read_text(file)
    with opened() as ledger:
        verdict = ledger.check(text, point, session, agent=agent, paths=path or (), interrupt=True)
    # At these points the context is the whole answer: there is nothing to pass or hold.
    show = _show_context if point in ("session-start", "dispatch") else show_verdict
    emit(verdict, as_json, show, failed=verdict.action == "hold")


def ratify(
    id: IdArgument,
    session: SessionOption = None,
    follow_up: Annotated[
        list[str] | None, typer.Option(help="Something that the decision obliges. Repeatable.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Accept it despite a hold.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Accept a decision, unless memory holds it. Exits 1 if it is held."""
    with opened() as ledger:
        verdict = ledger.ratify(id, session=session, follow_ups=follow_up or (), force=force)
        decision = ledger.show(id)

    def show(verdict: Verdict) -> None:
        show_verdict(verdict)
        overrule = " --force overrules the hold." * (verdict.action == "hold")
        say(f"\n{decision.id} is {decision.status}.{overrule}")

    emit(verdict, as_json, show, failed=verdict.action == "hold")


def brief(
    task: Annotated[str, typer.Argument(help="A task's id, a description, or - for stdin.")],
    session: SessionOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Print the grounding block to give an agent along with a task."""
    with opened() as ledger:
        verdict = ledger.brief(read_text(task) if task == "-" else task, session=session)
    emit(verdict, as_json, _show_context)


def _show_context(verdict: Verdict) -> None:
    say(verdict.context or "Memory has nothing to add.")
    show_degraded(verdict.degraded)


def register(app: typer.Typer) -> None:
    for command, usage in (
        (check, ("ledger check plan.md", "ledger check - --point answer --session s1")),
        (ratify, ("ledger ratify DR-061", "ledger ratify DR-061 --follow-up 'Update the guide'")),
        (brief, ("ledger brief id-131", "ledger brief 'Add a settings page to the navigation'")),
    ):
        app.command(rich_help_panel=DECIDE, epilog=examples(*usage))(command)
