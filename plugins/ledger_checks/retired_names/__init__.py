"""Holds a plan that uses a retired name, or rebuilds something that was deleted on purpose."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ledger import Moment, Notice, Section, hookimpl
from ledger.model.verdicts import PLAN_POINTS

if TYPE_CHECKING:
    from ledger import Memory

_NOT_IN_FORCE = ("proposed", "presented", "candidate", "cancelled", "abandoned", "dropped")


@hookimpl
def on_decision_point(moment: Moment, memory: Memory) -> list[Notice | Section] | None:
    if moment.point not in PLAN_POINTS:
        return None
    retiring = [
        record
        for record in memory.records(retiring=True)
        if not record.is_withdrawn and record.status not in _NOT_IN_FORCE
        if not record.missing_from_source
        and not (moment.subject and moment.subject.uid == record.uid)
    ]
    if not retiring:
        return None
    from ledger_checks.retired_names.uses import retired_names

    return retired_names(moment, memory, retiring)
