"""Gathers candidates and orders them. The index and the scan are scored by the same formula."""

import heapq
from collections.abc import Iterable
from dataclasses import dataclass, field

from ledger.search.corpus import Corpus
from ledger.search.passages import CURATED, Passage
from ledger.search.query import Question, Scope

_ASKED_TERMS = 96
_SATURATION = 1.4
_WHOLE_TITLE_BONUS = 2.0
_JOURNAL_WEIGHT = 0.8
_NOISE_WEIGHT = 1e-6
_CURATED_PLACES = 15


@dataclass(slots=True, eq=False)
class Match:
    """A record, by its best passage."""

    passage: Passage
    shared: dict[str, int]
    """How often it has each of the question's terms that it has."""
    score: float
    similarity: float = 0.0
    reasons: list[str] = field(default_factory=list)


Ranked = tuple[list[Match], int]
"""The best first, and how many there are in all."""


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

    def matches(self, passages: Iterable[Passage]) -> dict[str, Match]:
        """By uid."""
        best: dict[str, Match] = {}
        for passage in {(each.uid, each.part): each for each in passages}.values():
            match = self.match(passage)
            if passage.uid not in best or match.score > best[passage.uid].score:
                best[passage.uid] = match
        return best


def standing(passage: Passage) -> float:
    """Curated records come before notes, notes before commits, and noise last."""
    return (passage.weight or _NOISE_WEIGHT) * (_JOURNAL_WEIGHT if passage.kind == "journal" else 1)


def in_order(matches: Iterable[Match]) -> list[Match]:
    """Of equals, the later record first."""
    return sorted(matches, key=lambda each: (round(each.score, 9), each.passage.position))[::-1]
