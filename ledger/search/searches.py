"""The searches, over one corpus."""

import heapq
from collections.abc import Collection, Mapping

from ledger.search.closeness import WORTH_SHOWING, closeness_to
from ledger.search.links import follow_links
from ledger.search.matches import Match, Ranked, in_order, standing
from ledger.search.neighbours import add_context
from ledger.search.passages import CURATED
from ledger.search.query import Question, Scope
from ledger.search.recency import favour_named_dates, favour_recent
from ledger.search.scorer import Scorer
from ledger.search.slices import Front
from ledger.search.terms import CODE
from ledger.search.weights import inherent_weight, says_little
from ledger.store.reader import Reader

_CANDIDATES = 40
_FEWEST_IN_FRONT = 25
_NEWEST = 50
_FOR_THE_GATE = 30
_BY_CODE = 10
_PROTECTED = 3
_MEANING_WEIGHT = 0.4
_UNRELATED_COSINE, _ALIKE_COSINE = 0.2, 0.4


def best_matches(
    scorer: Scorer, scope: Scope, reader: Reader | None, cosines: Mapping[int, float]
) -> Front:
    """`cosines` has the records that are nearest in meaning, by position, if there is a model."""
    question = scorer.question
    wanted = _CANDIDATES + round(20 * question.planlike)
    passages = scorer.candidates(scope, wanted)
    total = None
    if len(passages) >= wanted:
        places = max(round(_NEWEST * question.planlike), 5)
        newest, total = scorer.corpus.newest(scorer.weights, scope, places)
        # Long records can take many of the places each.
        fewest = min(_FEWEST_IN_FRONT, total)
        while len({each.uid for each in passages}) < fewest and len(passages) >= wanted:
            wanted *= 4
            passages = scorer.candidates(scope, wanted)
        passages += newest
    matches = scorer.matches(passages)
    if cosines:
        _add_meaning(matches, scorer, scope, cosines)
    closest = heapq.nlargest(_PROTECTED, matches.values(), key=_on_its_own)
    add_context(matches, scorer, scope)
    _apply_priors(matches.values(), question)
    if reader and question.planlike:
        follow_links(matches.values(), matches, scorer, scope, reader)
    favour_named_dates(matches.values(), question)
    if question.planlike:
        _keep_in_front(closest, matches.values())
    # Noise comes after every other match, and some of those are not here.
    kept = (each for each in matches.values() if each.passage.weight or total is None)
    return Front(in_order(kept), total)


def close_matches(
    scorer: Scorer, scope: Scope, limit: int, reader: Reader | None, exclude: Collection[str]
) -> Ranked:
    """Only those worth showing. Half of the places are kept for curated records."""
    closeness = closeness_to(scorer.question, scorer.corpus)
    scorer.boosts = {
        term: boost * inherent_weight(term)
        for term, boost in scorer.boosts.items()
        if not says_little(term)
    }
    passages = scorer.candidates(scope, max(_FOR_THE_GATE, limit) + len(exclude))
    if closeness.cited:
        passages += scorer.corpus.best(closeness.cited, scope, _BY_CODE)
    matches = scorer.matches(each for each in passages if each.weight and each.uid not in exclude)
    for match in matches.values():
        match.similarity = closeness.of(match) * match.passage.weight
    _apply_priors(matches.values(), scorer.question)
    shown = [each for each in matches.values() if each.similarity >= WORTH_SHOWING]
    if shown and reader and scorer.question.planlike:
        for match in follow_links(shown, matches, scorer, scope, reader):
            # Being cited by a close record makes up for half the distance.
            similarity = match.similarity or closeness.of(match) * match.passage.weight
            if WORTH_SHOWING / 2 <= similarity < WORTH_SHOWING and match.passage.uid not in exclude:
                match.similarity = WORTH_SHOWING
                shown.append(match)
    ordered = in_order(shown)
    curated = [each for each in ordered if each.passage.kind in CURATED][: (limit + 1) // 2]
    others = [each for each in ordered if each not in curated][: limit - len(curated)]
    return in_order([*curated, *others]), len(shown)


def meaning_matches(scorer: Scorer, scope: Scope, cosines: Mapping[int, float]) -> Ranked:
    near = {position: cosine for position, cosine in cosines.items() if cosine >= _ALIKE_COSINE}
    matches = scorer.matches(scorer.corpus.at(near, scope)).values() if near else ()
    for match in matches:
        match.score, match.similarity = near[match.passage.position], WORTH_SHOWING
        match.reasons.append("close in meaning")
    return in_order(matches), len(matches)


def code_matches(scorer: Scorer, limit: int) -> Ranked:
    """For a path or a symbol. Asking only for its whole names spares the many with its words."""
    scorer.boosts = {t: b for t, b in scorer.boosts.items() if t.startswith(CODE)} or scorer.boosts
    passages = scorer.candidates(Scope(), limit)
    if len(passages) >= limit:
        passages += scorer.corpus.newest(scorer.boosts, Scope(), limit // 2)[0]
    matches = scorer.matches(passages).values()
    _apply_priors(matches, scorer.question)
    return in_order(matches), len(matches)


def _add_meaning(
    matches: dict[str, Match], scorer: Scorer, scope: Scope, cosines: Mapping[int, float]
) -> None:
    floor, top = max(min(cosines.values()), _UNRELATED_COSINE), max(cosines.values())
    if len(cosines) < _CANDIDATES:
        floor = _UNRELATED_COSINE
    near = {position: cosine for position, cosine in cosines.items() if cosine > floor}
    most = _MEANING_WEIGHT * max((each.score for each in matches.values()), default=1.0)
    for uid, alone in scorer.matches(scorer.corpus.at(near, scope)).items():
        match = matches.setdefault(uid, alone)
        match.score += most * (near[match.passage.position] - floor) / (top - floor)
        match.reasons.append("close in meaning")


def _apply_priors(matches: Collection[Match], question: Question) -> None:
    favour_recent(matches, question)
    for match in matches:
        match.score *= standing(match.passage)


def _keep_in_front(closest: list[Match], matches: Collection[Match]) -> None:
    """However old they are, the records that share the most with a plan get every other place."""
    for number, match in enumerate(closest):
        rivals = heapq.nlargest(2 * number + 1, (each.score for each in matches))
        if len(rivals) < len(matches) or not number:
            match.score = max(match.score, rivals[-1] * 1.000001)


def _on_its_own(match: Match) -> float:
    return match.score * standing(match.passage)
