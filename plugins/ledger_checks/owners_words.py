"""Shows a plan what the owner once said on its subject, when that is close."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ledger import Section, hookimpl
from ledger.model.verdicts import PLAN_POINTS

if TYPE_CHECKING:
    from ledger import Hit, Memory, Moment

_CONSIDERED = 10
# Most turns only ask for work, which a later plan may well resemble. A ruling matters sooner.
_CLOSE, _CLOSE_FOR_A_RULING = 0.5, 0.3
_FEWEST_WORDS = 6


@hookimpl
def on_decision_point(moment: Moment, memory: Memory) -> list[Section] | None:
    if moment.point not in PLAN_POINTS or not moment.text.strip() or memory.quotes is None:
        return None
    found = memory.quotes.close_records(limit=_CONSIDERED).hits
    close = [hit for hit in found if _is_worth_showing(hit, moment)]
    if not close:
        return None
    best = max(close, key=lambda hit: hit.similarity + _CLOSE - _bar(hit))
    best.personal = True
    return [Section("The owner once said", [best], priority=46)]


def _is_worth_showing(hit: Hit, moment: Moment) -> bool:
    # A sub-agent shares its session's id, but has not heard what was said in it.
    is_heard = moment.session and hit.actor.session == moment.session and not moment.agent
    says_something = "quote" in hit.tags and len(hit.text.split()) >= _FEWEST_WORDS
    return says_something and not is_heard and hit.similarity >= _bar(hit)


def _bar(hit: Hit) -> float:
    return _CLOSE_FOR_A_RULING if "ruling" in hit.tags else _CLOSE
