"""Tells of paths, symbols and commits that are not as a text, or a record it cites, has them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ledger import Degraded, hookimpl
from ledger.model.verdicts import PLAN_POINTS

if TYPE_CHECKING:
    from ledger import Memory, Moment, Notice, Record

_RECORDS_CHECKED = 12


@hookimpl(trylast=True)
def on_decision_point(moment: Moment, memory: Memory) -> list[Notice | Degraded] | None:
    if moment.point not in PLAN_POINTS:
        return None
    from ledger_checks.code_drift.notices import drift

    records = _cited_records(moment, memory)
    found = drift(moment, memory, records[:_RECORDS_CHECKED])
    if unread := records[_RECORDS_CHECKED:]:
        share = f"{_RECORDS_CHECKED} of {len(records)} records"
        found.append(Degraded(f"code drift was checked in {share}: not from {unread[0].id} on"))
    return found


def _cited_records(moment: Moment, memory: Memory) -> list[Record]:
    from ledger.text.paths import references_in

    cited = {each.record.uid: each.record for each in memory.mentions if each.record}
    if moment.subject:
        cited.pop(moment.subject.uid, None)
    return [
        record
        for record in cited.values()
        if _describes_the_code(record) and references_in(f"{record.title}\n\n{record.text}")
    ]


def _describes_the_code(record: Record) -> bool:
    """Work that is still to do, or was never done, names files that need not exist."""
    if record.kind in ("task", "followup", "plan"):
        return record.status == "done"
    is_commit = bool(record.fields.get("commit"))
    return not (record.is_withdrawn or record.retires or is_commit or record.status == "proposed")
