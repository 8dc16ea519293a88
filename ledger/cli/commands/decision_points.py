"""check, ratify and brief."""

from typing import TYPE_CHECKING, Annotated

import typer

from ledger.cli.display import show_degraded, show_verdict
from ledger.errors import InvalidInput
from ledger.model.verdicts import POINTS, Verdict
from ledger.terminal import (
    DECIDE,
    IdArgument,
    JsonFlag,
    emit,
    examples,
    opened,
    plain,
    read_text,
    say,
    styled,
)

if TYPE_CHECKING:
    from ledger.api.file_checks import Verdicts

SessionOption = Annotated[
    str | None, typer.Option(help="The agent's session. In one, a reason holds only once.")
]


def check(
    file: Annotated[
        list[str] | None, typer.Argument(help="The texts to check, or - for standard input.")
    ] = None,
    point: Annotated[str, typer.Option(help=f"One of: {', '.join(POINTS)}.")] = "plan",
    session: SessionOption = None,
    agent: Annotated[str | None, typer.Option(help="A sub-agent within the session.")] = None,
    path: Annotated[list[str] | None, typer.Option(help="A file that the text is about.")] = None,
    changed: Annotated[
        str | None,
        typer.Option(
            metavar="REF", help="Check the plans and decisions changed since this commit."
        ),
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Check plans against memory. Exits 1 if one is held."""
    files = file or []
    if not files and changed is None:
        raise InvalidInput("There is nothing to check.", "Name a file, or give --changed REF.")
    # At these points the context is the whole answer: there is nothing to pass or hold.
    show = _show_context if point in ("session-start", "dispatch") else show_verdict
    with opened() as ledger:
        found = ledger.check_files(
            files, point, session, changed=changed, agent=agent, paths=path or (), interrupt=True
        )

    def show_each(found: "Verdicts") -> None:
        for each in found.verdicts:
            say(styled(f"\n{each.path}", bold=True))
            show(each)
        if not found.verdicts:
            say(f"No plan or decision has changed since {plain(changed)}.")

    if len(files) == 1 and changed is None:
        emit(found.verdicts[0], as_json, show, failed=found.action == "hold")
    else:
        emit(found, as_json, show_each, failed=found.action == "hold")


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
        overrule = " --force overrules the hold." if verdict.action == "hold" else ""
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
        (
            check,
            (
                "ledger check plan.md",
                "ledger check --changed origin/main",
                "ledger check - --point answer --session s1",
            ),
        ),
        (ratify, ("ledger ratify DR-061", "ledger ratify DR-061 --follow-up 'Update the guide'")),
        (brief, ("ledger brief id-131", "ledger brief 'Add a settings page to the navigation'")),
    ):
        app.command(rich_help_panel=DECIDE, epilog=examples(*usage))(command)
