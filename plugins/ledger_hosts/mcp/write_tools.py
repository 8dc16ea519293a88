"""The tools that append to the log. Their docstrings are what the model is told."""

from typing import Annotated, Any, Literal

from mcp.server.mcpserver import Context
from mcp.types import CallToolResult
from pydantic import Field

from ledger import Ledger, Verdict, Written
from ledger.model import kinds
from ledger.model.framing import one_line
from ledger.model.redaction import is_redaction_notice
from ledger_hosts.mcp import results
from ledger_hosts.mcp.read_tools import KINDS, Id
from ledger_hosts.mcp.visit import Visit, absence

Point = Literal["plan", "ratify", "answer", "prompt", "tool-error", "session-start"]
_STATUSES = "; ".join(f"{kind}: {', '.join(each)}" for kind, each in kinds.STATUSES.items())
_FIELDS = (
    "A finding's path, line and evidence; an incident's symptom, root_cause and fix; "
    "a lesson's evidence and applies_when."
)
_HEADINGS = {
    "pass": "pass: memory has no objection.",
    "warn": "warn: go on, and take note of this.",
    "hold": "hold: revise it first.",
}


class WritingTools:
    def __init__(self, visit: Visit) -> None:
        self._visit = visit

    def check(
        self,
        context: Context,
        text: Annotated[str, Field(description="The whole text, as you would present it.")],
        point: Point = "plan",
    ) -> CallToolResult:
        """Check a plan against this project's memory before the user sees it.

        It finds closed tasks, superseded decisions, retired names and records that you have not
        read. `action` is pass, warn or hold; on hold, revise the text. The check is logged.
        Other points: `ratify` for a decision, `answer` for a reply, `prompt` for a request,
        `tool-error` for an error's output, `session-start` (empty text) for the work in progress.
        """
        with self._visit.open(context) as ledger:
            if absent := absence(ledger):
                return results.verdict_result(Verdict(point), "", ["Nothing was checked.", *absent])
            verdict = ledger.check(text, point, self._visit.session)
            return results.verdict_result(verdict, _HEADINGS[verdict.action], ledger.warnings)

    def record(
        self,
        context: Context,
        kind: Annotated[str, Field(description=KINDS)],
        title: Annotated[str, Field(description="One line that makes sense alone.")],
        text: Annotated[str, Field(description="The details, and why.")] = "",
        id: Annotated[str | None, Field(description="Leave it out to be given one.")] = None,
        status: Annotated[str | None, Field(description="See `set_status`.")] = None,
        parent: Annotated[str | None, Field(description="The id that it belongs to.")] = None,
        severity: Annotated[str | None, Field(description=", ".join(kinds.SEVERITIES))] = None,
        tags: list[str] | None = None,
        retires: Annotated[
            list[str] | None, Field(description="Names that a decision takes out of use.")
        ] = None,
        fields: Annotated[dict[str, Any] | None, Field(description=_FIELDS)] = None,
    ) -> CallToolResult:
        """Save something that a later session must know to this project's memory, in your name.

        Record a finding as soon as you see it. A decision starts as proposed; one given as
        accepted is checked first, and stays proposed if it is held. For a fact about the user,
        use `remember`: a project's memory may be shared with a team.
        """
        with self._visit.open(context) as ledger:
            written = ledger.add(
                kind,
                title,
                text=text,
                id=id,
                status=status,
                parent=parent,
                severity=severity,
                tags=tags or (),
                retires=retires or (),
                fields=fields,
            )
            return _receipt(written, ledger)

    def set_status(
        self,
        context: Context,
        id: Id,
        status: Annotated[str, Field(description=_STATUSES)],
        reason: Annotated[
            str | None, Field(description="Why. Needed to resolve or dismiss a finding.")
        ] = None,
        by: Annotated[str | None, Field(description="The id that supersedes it.")] = None,
    ) -> CallToolResult:
        """Change a record's status, in your name: finish a task, resolve a finding, and so on.

        Accepting a decision or approving a plan is checked first, and does not happen if it is
        held. A record that mirrors a file is changed by editing that file.
        """
        with self._visit.open(context) as ledger:
            return _receipt(ledger.set(id, status, reason=reason, by=by), ledger)

    def remember(
        self,
        context: Context,
        text: Annotated[str, Field(description="One fact, as a sentence that makes sense alone.")],
    ) -> CallToolResult:
        """Keep a personal fact or preference that the user told you, for every project.

        It stays on this machine and never enters a project's memory.
        """
        with self._visit.open(context) as ledger:
            return _receipt(ledger.remember(text), ledger)


def _receipt(written: Written, ledger: Ledger) -> CallToolResult:
    entry, verdict = results.entry_of(written), written.verdict
    is_held = verdict is not None and verdict.action == "hold"
    outcome = "held" if is_held else written.stored
    left_open = results.few([each.id for each in written.open_followups])
    warnings = [*ledger.warnings, *(verdict.degraded if verdict else ())]
    lines = [
        one_line(f"{outcome}: {written.kind} {written.id} is {written.status}."),
        *(
            [one_line(f"Follow-ups that are still open: {', '.join(left_open)}.")]
            if left_open
            else []
        ),
        verdict.context if verdict else "",
        *results.warning_lines(warnings),
    ]
    data = {
        **entry,
        "stored": written.stored,
        "held": is_held,
        "verdict": results.verdict_data(verdict) if verdict else None,
        "open_followups": left_open,
        "redacted": [*filter(is_redaction_notice, warnings)],
        "degraded": results.faults_in(warnings),
    }
    return results.raw_result(["\n".join(filter(None, lines))], data)
