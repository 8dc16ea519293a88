"""Says once, at the next start, which follow-ups a newer hand-off has left out."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from ledger import Hit, Moment, Section, hookimpl
from ledger.files import write_atomically
from ledger.model import times

if TYPE_CHECKING:
    from ledger import Memory

_TOLD_UP_TO = "dropped-followups"
_SHOWN = 5
_MOST_EXAMINED = 200
_NEWS_FOR_DAYS = 31


@hookimpl
def on_decision_point(moment: Moment, memory: Memory) -> list[Section]:
    if moment.point != "session-start":
        return []
    marker = memory.location.store / _TOLD_UP_TO
    told = 0
    with suppress(OSError, ValueError):
        told = int(marker.read_bytes())
    news: dict[int, Hit] = {}
    for followup in memory.records("followup", "dropped", order="changed", limit=_MOST_EXAMINED):
        last = memory.history(followup)[-1]
        if (
            last.position <= told
            or times.days_between(last.recorded_at, times.now()) > _NEWS_FOR_DAYS
        ):
            break
        if last.data.get("dropped_by_hand_off"):
            news[last.position] = Hit.of(followup, why="a newer hand-off left it out")
    if not news:
        return []
    with suppress(OSError):  # Where nothing can be written, it is said again.
        write_atomically(marker, b"%d" % max(news))
    section = Section(
        "Dropped by a newer hand-off",
        list(news.values())[:_SHOWN],
        ["If one is still owed: `ledger set ID open`."],
        priority=25,
        compact=True,
        omitted=max(len(news) - _SHOWN, 0),
        more="ledger list --kind followup --status dropped",
    )
    return [section]
