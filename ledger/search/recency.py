"""What a record's date says about whether it is the one that is wanted."""

from collections.abc import Collection

from ledger.model.times import to_datetime
from ledger.search.matches import Match
from ledger.search.passages import CURATED
from ledger.search.query import Question
from ledger.text.dates import periods

_SITTING_SECONDS = 120
_PAUSE_SECONDS = 600
_BY_SITTING, _BY_RECORD = 0.25, 0.25
_BASE_SHARE = 0.05
_OPENER_BONUS = 1.6
_CURATED_FLOOR = 0.35
_FOR_A_QUESTION = 0.02
_NAMED_DATE_BONUS = 2.0
_NAMED = "from the date named"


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
    if question.planlike == 1:
        return
    for period in periods(question.text):
        written = question.text[period.start : period.end]
        # A thing is often written down some days later, so only a day in digits is taken exactly.
        part = written if "-" in written else f"{period.year or ''}-{period.month or 0:02}-"
        for match in matches:
            if part in match.passage.created_at[:10] and _NAMED not in match.reasons:
                match.score *= _NAMED_DATE_BONUS
                match.reasons.append(_NAMED)
