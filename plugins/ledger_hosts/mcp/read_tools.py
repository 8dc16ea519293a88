"""The tools that only read. Their docstrings are what the model is told."""

import os
from typing import Annotated, Literal

from mcp.server.mcpserver import Context
from mcp.types import CallToolResult
from pydantic import Field

from ledger import Hit, Ledger, Record, Verdict
from ledger.model import kinds
from ledger_hosts.mcp import details
from ledger_hosts.mcp.results import page, verdict_result
from ledger_hosts.mcp.visit import Visit, absence

Id = Annotated[str, Field(description="A record's id in any spelling, such as DR-47, or its uid.")]
Limit = Annotated[int, Field(ge=1, description="The most to return. Long results are paged.")]
Offset = Annotated[int, Field(ge=0, le=10**8, description="`next_offset` of the last result.")]
Day = Annotated[str | None, Field(description="An ISO date or time, such as 2026-07-12.")]
KINDS = f"One of: {', '.join(kinds.KINDS)}."
_LONGEST_PAGE = 100


class ReadingTools:
    def __init__(self, visit: Visit) -> None:
        self._visit = visit

    def recall(
        self,
        context: Context,
        query: Annotated[str, Field(description="Words, an error message, a path or an id.")],
        kind: Annotated[str | None, Field(description=KINDS)] = None,
        since: Day = None,
        before: Day = None,
        limit: Limit = 10,
        offset: Offset = 0,
    ) -> CallToolResult:
        """Search this project's memory: tasks, decisions, plans, findings, incidents and notes.

        Use it before you decide or debug something that may have come up before. The best match
        is first, however weak, with its status as of now and where it came from.
        """
        with self._visit.open(context) as ledger:
            if absent := absence(ledger):
                return page("hits", [], 0, 0, absent)
            end = offset + min(limit, _LONGEST_PAGE)
            found = ledger.recall(query, end, kind=kind, since=since, before=before)
            degraded = [*found.degraded, *ledger.warnings]
            return page("hits", found.hits[offset:], offset, found.total, degraded)

    def show(
        self, context: Context, id: Id, as_of: Day = None, offset: Offset = 0
    ) -> CallToolResult:
        """One record in full: its live status, text, links, children and latest history.

        Use it before you rely on an id. `as_of` shows the record as it stood then.
        """
        with self._visit.open(context) as ledger:
            shown = ledger.show(id, as_of=as_of)
            record = shown if as_of else with_provenance(ledger, shown)
            degraded = [*shown.degraded, *ledger.warnings]
            return details.in_full(record, shown.history, shown.children, offset, degraded)

    def brief(
        self,
        context: Context,
        task: Annotated[str, Field(description="A task's id, or the brief that you wrote.")],
    ) -> CallToolResult:
        """The grounding block for a piece of work: live statuses, related records, what to verify.

        Add it to a sub-agent's prompt, or read it before you start the task yourself.
        """
        with self._visit.open(context) as ledger:
            if absent := absence(ledger):
                return verdict_result(Verdict("dispatch"), "", absent)
            # What a sub-agent is shown must not count as shown to its parent.
            agent = f"brief-{os.urandom(4).hex()}"
            verdict = ledger.brief(task, session=self._visit.session, agent=agent)
            heading = "" if verdict.context else "Memory has nothing to add."
            return verdict_result(verdict, heading, ledger.warnings)

    def findings(
        self,
        context: Context,
        status: Literal["open", "candidate", "resolved", "dismissed"] = "open",
        severity: Annotated[
            str | None, Field(description=f"This or worse: {', '.join(kinds.SEVERITIES)}.")
        ] = None,
        limit: Limit = 20,
        offset: Offset = 0,
    ) -> CallToolResult:
        """List the bugs and security findings reported in this project, the most severe first.

        Report one with `record`, and resolve or dismiss one with `set_status`.
        """
        mildest = kinds.severity_rank(kinds.parse_severity(severity or "info"))
        with self._visit.open(context) as ledger:
            if absent := absence(ledger):
                return page("records", [], 0, 0, absent)
            listing = ledger.list("finding", status, order="severity")
            found = [each for each in listing.records if not each.erased and _rank(each) <= mildest]
            window = found[offset : offset + limit]
            degraded = [*listing.degraded, *ledger.warnings]
            return page("records", window, offset, len(found), degraded)

    def facts(
        self,
        context: Context,
        topic: Annotated[str | None, Field(description="Leave it out to get every fact.")] = None,
        limit: Limit = 50,
        offset: Offset = 0,
    ) -> CallToolResult:
        """What the user has asked to have remembered about themselves, in any project.

        Use it before you say that you do, or do not, remember something about them.
        """
        with self._visit.open(context) as ledger:
            found = ledger.facts(topic)
            window = found.records[offset : offset + limit]
            return page("records", window, offset, found.total, [*found.degraded, *ledger.warnings])


def with_provenance(ledger: Ledger, record: Record) -> Record:
    """Only a hit carries caveats such as "a note of a task that is done"."""
    hits = ledger.recall(record.id, 5).hits if ledger.exists else []
    known = next((hit for hit in hits if hit.uid == record.uid), None)
    return Hit.of(record, provenance=known.provenance) if known else record


def _rank(finding: Record) -> int:
    return kinds.severity_rank(finding.severity)
