"""What a record's date says about whether it is the one that is wanted."""

import re
from collections.abc import Collection
from itertools import pairwise

from ledger.model.times import to_datetime
from ledger.search.passages import CURATED
from ledger.search.query import Question
from ledger.search.ranking import Match

_SITTING_SECONDS = 120
_PAUSE_SECONDS = 600
_BY_SITTING, _BY_RECORD = 0.35, 0.15
_OPENER_BONUS = 1.6
_CURATED_FLOOR = 0.3
_FOR_A_QUESTION = 0.05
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
    sittings = records = 1
    for (at, match), (earlier, _) in pairwise([*dated, (-1e18, None)]):
        assert match is not None
        factor = sittings**-_BY_SITTING * records**-_BY_RECORD
        if match.passage.kind in CURATED:
            factor = max(factor, _CURATED_FLOOR)
        if at - earlier > _PAUSE_SECONDS and earlier > -1e18:
            factor *= _OPENER_BONUS
        match.score *= factor**strength
        sittings += at - earlier > _SITTING_SECONDS
        records += at > earlier


def favour_named_dates(matches: Collection[Match], question: Question) -> None:
    """ "What broke in March?" A plan's dates are only its own."""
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
