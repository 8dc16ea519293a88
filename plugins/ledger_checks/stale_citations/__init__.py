"""Holds a text that leans on a closed task or a withdrawn decision."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ledger import Degraded, Moment, Notice, hookimpl
from ledger.model.verdicts import PLAN_POINTS

if TYPE_CHECKING:
    from ledger import Memory

_SOUND = ("live", "unstated", "unratified")


@hookimpl(tryfirst=True)
def on_decision_point(moment: Moment, memory: Memory) -> list[Notice | Degraded] | None:
    if moment.point not in PLAN_POINTS and moment.point != "answer":
        return None
    if all(mention.citation.standing in _SOUND for mention in memory.mentions):
        return None
    from ledger_checks.stale_citations.notices import stale_citations

    return stale_citations(moment, memory.mentions)
