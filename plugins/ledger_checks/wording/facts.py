"""How a notice words what the ledger knows of a record."""

from collections.abc import Sequence

from ledger import Record
from ledger.model.framing import quoted
from ledger.model.times import day

_TITLE, _REASON, _EXCERPT = 80, 140, 110


def named(record: Record) -> str:
    return f"{record.id} {quoted(record.title, _TITLE)}"


def excerpt(text: str) -> str:
    return quoted(text, _EXCERPT)


def status_facts(record: Record, chain: Sequence[Record] = ()) -> str:
    """As in: superseded since 2026-07-12; DR-060 "Title" (accepted) stands in its place."""
    facts = record.status
    if record.status_at:
        facts += f" since {day(record.status_at)}"
    if record.kind == "plan" and record.status != "superseded":
        facts += ", a draft that was never shipped"
    if record.unmerged_on:
        facts += f" on branch {record.unmerged_on}, unmerged"
    if chain:
        through = f", by way of {', '.join(each.id for each in chain[:-1][:3])}" * (len(chain) > 1)
        facts += f", replaced by {named(chain[-1])} ({chain[-1].status}){through}"
    elif record.superseded_by:
        facts += f", replaced by {', '.join(record.superseded_by)}"
    if record.reason:
        facts += f" (reason: {quoted(record.reason, _REASON)})"
    return facts
