"""What a record's date says about whether it is the one that is wanted."""

import re
from collections.abc import Collection

from ledger.model.times import to_datetime
from ledger.search.passages import CURATED
from ledger.search.query import Question
from ledger.search.scorer import Match

_SITTING_SECONDS = 120
_PAUSE_SECONDS = 600
_BY_SITTING, _BY_RECORD = 0.25, 0.25
_BASE_SHARE = 0.05
_OPENER_BONUS = 1.6
_CURATED_FLOOR = 0.35
_FOR_A_QUESTION = 0.02
_NAMED_DATE_BONUS = 2.0

_MONTHS = "January February March April May June July August September October November December"
_DATES = (
    rf"\b(?!May [A-Za-z])({_MONTHS.replace(' ', '|')})\b(?:[ ,]+\d\d?\w?\w?\b)?(?:[ ,]+(\d{{4}}))?"
    r"|\b(\d{4}-\d\d(?:-\d\d)?)\b"
)


def favour_recent(matches: Collection[Match], question: Question) -> None:
    """Age is counted in later work, not in days, so a project that was left alone forgets nothing.

    Records written in one sitting age together, and the first of a run usually frames the rest.
    """
    strength = max(question.planlike, _FOR_A_QUESTION)
    dated = [(to_datetime(each.passage.created_at).timestamp(), each) for each in matches]
    dated.sort(key=lambda each: each[0], reverse=True)
    base = _BASE_SHARE * question.planlike * max((each.score for each in matches), default=0.0)
    sittings = records = 1
    for place, (at, match) in enumerate(dated, 1):
        pause = at - dated[place][0] if place < len(dated) else 0
        factor = sittings**-_BY_SITTING * records**-_BY_RECORD
        if match.passage.kind in CURATED:
            factor = max(factor, _CURATED_FLOOR)
        if pause > _PAUSE_SECONDS:
            factor *= _OPENER_BONUS
        match.score = (match.score + base) * factor**strength
        sittings += pause > _SITTING_SECONDS
        records += pause > 0


def favour_named_dates(matches: Collection[Match], question: Question) -> None:
    """As in "What broke in March?". The dates in a plan say nothing of what it needs."""
    if question.planlike == 1 or not any(each in question.text for each in ("-", *_MONTHS.split())):
        return
    periods = [
        exact or f"{year}-{_MONTHS.split().index(month) + 1:02}-"
        for month, year, exact in re.findall(_DATES, question.text)
    ]
    for match in matches:
        if any(period in match.passage.created_at[:10] for period in periods):
            match.score *= _NAMED_DATE_BONUS
            match.reasons.append("from the date named")
