"""Says once, at the next start, which follow-ups a newer hand-off has left out."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ledger import Hit, Moment, Section, hookimpl
from ledger.model import times

if TYPE_CHECKING:
    from ledger import Memory

_SHOWN = 5
_MOST_EXAMINED = 200
_NEWS_FOR_DAYS = 31


@hookimpl
def on_decision_point(moment: Moment, memory: Memory) -> list[Section]:
    if moment.point != "session-start":
        return []
    dropped = memory.records("followup", "dropped", order="changed", limit=_MOST_EXAMINED)
    told_until = (dropped and memory.last_session_start) or ""
    news: list[Hit] = []
    for followup in dropped:
        last = memory.history(followup)[-1]
        age = times.days_between(last.recorded_at, times.now())
        if last.recorded_at <= told_until or age > _NEWS_FOR_DAYS:
            break
        if last.data.get("dropped_by_hand_off"):
            news.append(Hit.of(followup, why="a newer hand-off left it out"))
    if not news:
        return []
    section = Section(
        "Dropped by a newer hand-off",
        news[:_SHOWN],
        ["If one is still owed: `ledger set ID open`."],
        priority=25,
        compact=True,
        omitted=max(len(news) - _SHOWN, 0),
        more="ledger list --kind followup --status dropped",
    )
    return [section]
