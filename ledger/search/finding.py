"""The two searches, over one corpus."""

from collections.abc import Collection

from ledger.search.closeness import VERY_CLOSE, WORTH_SHOWING, Closeness, inherent_weight
from ledger.search.neighbours import add_context
from ledger.search.query import Scope
from ledger.search.ranking import Match, Ranked, Scorer, in_order, standing
from ledger.search.timing import favour_named_dates, favour_recent

_CANDIDATES = 40
_NEWEST = 30
_FOR_THE_GATE = 30
_BY_CODE = 10


def best_matches(scorer: Scorer, scope: Scope, limit: int) -> Ranked:
    question = scorer.question
    wanted = max(_CANDIDATES + round(20 * question.planlike), limit + limit // 2)
    passages = scorer.candidates(scope, wanted)
    total = 0
    if len(passages) >= wanted:
        places = max(round(_NEWEST * question.planlike), 5)
        newest, total = scorer.corpus.newest(scorer.weights, scope, places)
        # Long records can take many of the places each.
        while len({each.uid for each in passages}) < min(limit, total) and len(passages) >= wanted:
            wanted *= 4
            passages = scorer.candidates(scope, wanted)
        passages += newest
    matches = scorer.matches(passages)
    closest = max(matches.values(), key=_on_its_own, default=None)
    add_context(matches, scorer, scope)
    for match in matches.values():
        match.score *= standing(match.passage)
    favour_recent(matches.values(), question)
    favour_named_dates(matches.values(), question)
    if closest and question.planlike:
        # However old it is, the record that shares the most with a plan stays in front.
        closest.score = max(each.score for each in matches.values()) * 1.001
    return in_order(matches.values()), max(total, len(matches))


def close_matches(scorer: Scorer, scope: Scope, limit: int, exclude: Collection[str]) -> Ranked:
    """Those worth showing, the very close ones first."""
    closeness = Closeness(scorer.corpus, scorer.question)
    scorer.boosts = {
        term: boost * weight
        for term, boost in scorer.boosts.items()
        if (weight := inherent_weight(term)) > 0.2
    }
    passages = scorer.candidates(scope, max(_FOR_THE_GATE, limit) + len(exclude))
    if closeness.cited:
        passages += scorer.corpus.best(closeness.cited, scope, _BY_CODE)
    matches = scorer.matches(each for each in passages if each.weight and each.uid not in exclude)
    for match in matches.values():
        match.similarity = closeness.of(match) * match.passage.weight
        match.score *= standing(match.passage)
    favour_recent(matches.values(), scorer.question)
    shown = in_order(each for each in matches.values() if each.similarity >= WORTH_SHOWING)
    return shown, len(shown)


def _on_its_own(match: Match) -> float:
    return match.score * standing(match.passage)
