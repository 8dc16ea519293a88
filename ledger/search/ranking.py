"""Gathers candidates and orders them. The index and the scan are scored by the same formula."""

import heapq
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from ledger.search.corpus import Corpus
from ledger.search.passages import CURATED, Passage
from ledger.search.query import Question, Scope

_ASKED_TERMS = 96
_SATURATION = 1.4
_WHOLE_TITLE_BONUS = 2.0
_JOURNAL_WEIGHT = 0.8
_NOISE_WEIGHT = 1e-6
_CURATED_PLACES = 15


@dataclass(slots=True)
class Match:
    """A record, by its best passage."""

    passage: Passage
    counts: Mapping[str, int]
    shared: set[str]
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
        self._by_length = 0.4 + 0.45 * question.planlike

    def candidates(self, scope: Scope, limit: int) -> list[Passage]:
        """However many notes match better, the best curated records are among them."""
        found = self.corpus.best(self.boosts, scope, limit)
        kinds = CURATED.intersection(scope.kinds) if scope.kinds else CURATED
        curated = sum(each.kind in CURATED for each in found)
        if kinds and len(found) >= limit and curated < _CURATED_PLACES:
            found += self.corpus.best(self.boosts, replace(scope, kinds=kinds), _CURATED_PLACES)
        return found

    def match(self, passage: Passage) -> Match:
        terms = passage.weighted_terms().split()
        counts, weights = Counter(terms), self.weights
        shared = weights.keys() & counts.keys()
        relative_length = len(terms) / self.corpus.average_length
        damping = _SATURATION * (1 - self._by_length + self._by_length * relative_length)
        score = sum(weights[term] * counts[term] / (counts[term] + damping) for term in shared)
        return Match(passage, counts, shared, score * self._title_bonus(passage, shared))

    def matches(self, passages: Iterable[Passage]) -> dict[str, Match]:
        """By uid."""
        best: dict[str, Match] = {}
        for passage in {(each.uid, each.part): each for each in passages}.values():
            match = self.match(passage)
            if passage.uid not in best or match.score > best[passage.uid].score:
                best[passage.uid] = match
        return best

    def _title_bonus(self, passage: Passage, shared: set[str]) -> float:
        heading = set(passage.heading.split())
        if heading.isdisjoint(shared):
            return 1.0
        rarity = self.corpus.rarity
        covered = sum(map(rarity, heading & shared)) / (sum(map(rarity, heading)) + 1)
        return float(_WHOLE_TITLE_BONUS**covered)


def standing(passage: Passage) -> float:
    """Curated records come before notes, notes before commits, and noise last."""
    return (passage.weight or _NOISE_WEIGHT) * (_JOURNAL_WEIGHT if passage.kind == "journal" else 1)


def in_order(matches: Iterable[Match]) -> list[Match]:
    """Of equals, the later record first."""
    return sorted(matches, key=lambda each: (round(each.score, 9), each.passage.position))[::-1]
