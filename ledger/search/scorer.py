"""Gathers candidates and scores them. The index and the scan are scored by the same formula."""

import heapq
from collections.abc import Iterable

from ledger.search.corpus import Corpus
from ledger.search.matches import Match
from ledger.search.passages import CURATED, Passage
from ledger.search.query import Question, Scope

_ASKED_TERMS = 96
_SATURATION = 1.4
_WHOLE_TITLE_BONUS = 2.0
_CURATED_PLACES = 15


class Scorer:
    """BM25, and a bonus for how much of a record's title the question covers."""

    def __init__(self, corpus: Corpus, question: Question) -> None:
        self.corpus = corpus
        self.question = question
        self.weights = {
            term: question.emphasis(term) * corpus.rarity(term) for term in question.counts
        }
        known = [term for term in self.weights if corpus.frequency(term)] or list(self.weights)
        asked = heapq.nlargest(_ASKED_TERMS, known, key=self.weights.__getitem__)
        self.boosts = {term: question.emphasis(term) for term in asked}
        """What the index is asked for. Every term counts in the score."""
        # Any long record shares many words with a plan, but few share the words of a question.
        by_length = 0.4 + 0.45 * question.planlike
        self._fixed_damping = _SATURATION * (1 - by_length)
        self._damping_per_term = _SATURATION * by_length / corpus.average_length

    def candidates(self, scope: Scope, limit: int) -> list[Passage]:
        """However many notes match better, the best curated records are among them."""
        found = self.corpus.best(self.boosts, scope, limit)
        kinds = CURATED.intersection(scope.kinds) if scope.kinds else CURATED
        curated = sum(each.kind in CURATED for each in found)
        if kinds and len(found) >= limit and curated < _CURATED_PLACES:
            found += self.corpus.best(self.boosts, scope._replace(kinds=kinds), _CURATED_PLACES)
        return found

    def match(self, passage: Passage) -> Match:
        terms, weights = passage.weighted_terms().split(), self.weights
        damping = self._fixed_damping + self._damping_per_term * len(terms)
        shared: dict[str, int] = {}
        for term in filter(weights.__contains__, terms):
            shared[term] = shared.get(term, 0) + 1
        score = 0.0
        for term, count in shared.items():
            score += weights[term] * count / (count + damping)
        heading = set(passage.heading.split())
        if in_title := heading.intersection(shared):
            rarity = self.corpus.rarity
            covered = sum(map(rarity, in_title)) / (sum(map(rarity, heading)) + 1)
            score *= _WHOLE_TITLE_BONUS**covered
        return Match(passage, shared, score)

    def words_alone(self, passage: Passage) -> float:
        """On the scale of the index's own scores."""
        return self.match(passage).score * (_SATURATION + 1)

    def matches(self, passages: Iterable[Passage]) -> dict[str, Match]:
        """By uid."""
        best: dict[str, Match] = {}
        for passage in {(each.uid, each.part): each for each in passages}.values():
            match = self.match(passage)
            if passage.uid not in best or match.score > best[passage.uid].score:
                best[passage.uid] = match
        return best
