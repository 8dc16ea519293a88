"""Holds a text that leans on a closed task or a withdrawn decision."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ledger import Degraded, Moment, Notice, hookimpl

if TYPE_CHECKING:
    from ledger import Memory

_POINTS = ("plan", "ratify", "answer", "dispatch")
_SOUND = ("live", "unstated", "unratified")


@hookimpl(tryfirst=True)
def on_decision_point(moment: Moment, memory: Memory) -> list[Notice | Degraded] | None:
    if moment.point not in _POINTS:
        return None
    if all(mention.citation.standing in _SOUND for mention in memory.mentions):
        return None
    from ledger_checks.wording.citing import stale_citations

    return stale_citations(moment, memory.mentions)
