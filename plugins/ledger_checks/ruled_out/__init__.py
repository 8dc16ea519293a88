"""Holds a plan that proposes, by name, something that was ruled out."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ledger import hookimpl
from ledger.model.verdicts import PLAN_POINTS, Contribution, Moment

if TYPE_CHECKING:
    from ledger import Memory


@hookimpl
def on_decision_point(moment: Moment, memory: Memory) -> Iterator[Contribution]:
    if moment.point == "file-edit" or (moment.point in PLAN_POINTS and moment.text.strip()):
        from ledger_checks.ruled_out.removed_files import files_brought_back

        yield from files_brought_back(moment, memory)
    if moment.point in PLAN_POINTS and (rejections := memory.ruled_out()):
        from ledger_checks.ruled_out.revivals import revivals

        yield from revivals(moment, memory, rejections)
    if moment.point in ("session-start", "dispatch"):
        from ledger_checks.ruled_out.short_list import short_list

        yield from short_list(memory)
