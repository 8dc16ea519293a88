"""Warns of paths, symbols and commits that are no longer as a text or a record has them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ledger import Degraded, Moment, Notice, Record, hookimpl

if TYPE_CHECKING:
    from ledger import Memory

_RECORDS_CHECKED = 12
_RECALLED_CHECKED = 2


@hookimpl(trylast=True)
def on_decision_point(moment: Moment, memory: Memory) -> list[Notice | Degraded] | None:
    if moment.point not in ("plan", "ratify", "dispatch"):
        return None
    from ledger_checks.drift.notices import drift

    records = _records_in_view(moment, memory)
    found = drift(moment, memory, records[:_RECORDS_CHECKED])
    if unread := [record.id for record, _ in records[_RECORDS_CHECKED:]]:
        share = f"{_RECORDS_CHECKED} of {len(records)} records"
        found.append(Degraded(f"code drift was checked in {share}: not from {unread[0]} on"))
    return found


def _records_in_view(moment: Moment, memory: Memory) -> list[tuple[Record, str]]:
    """All the text of what is cited, and the passage of what is recalled."""
    from ledger_checks.drift.recalling import recalled_by_code
    from ledger_checks.drift.references import references_in

    own = [moment.subject.uid] if moment.subject else []
    cited = [each.record for each in memory.mentions if each.record]
    recalled = [
        *recalled_by_code(moment, memory).hits[:_RECALLED_CHECKED],
        *memory.related(moment.text, limit=50, exclude=own).hits[:_RECALLED_CHECKED],
    ]
    recalled = [each for each in recalled if not memory.was_shown(each)]
    texts = [*((each, each.text) for each in cited), *((each, each.passage) for each in recalled)]
    found: dict[str, tuple[Record, str]] = {}
    for record, text in texts:
        if _describes_the_code(record) and record.uid not in own:
            found.setdefault(record.uid, (record, f"{record.title}\n\n{text or record.text}"))
    return [(record, text) for record, text in found.values() if references_in(text)]


def _describes_the_code(record: Record) -> bool:
    """Work that is still to do, or was never done, names files that need not exist."""
    if record.kind in ("task", "followup", "plan"):
        return record.status == "done"
    is_commit = bool(record.fields.get("commit"))
    return not (record.is_withdrawn or record.retires or is_commit or record.status == "proposed")
