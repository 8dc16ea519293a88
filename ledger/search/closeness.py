"""How close a record is to a text, on a scale that means the same in every ledger.

BM25 only says which record is closest. A cosine can also say that none of them is close.
"""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from functools import cache, cached_property
from itertools import repeat
from operator import mul

from ledger.search.corpus import Corpus
from ledger.search.matches import Match
from ledger.search.passages import CURATED
from ledger.search.query import Question
from ledger.search.terms import CODE, terms
from ledger.search.weights import inherent_weight, known_weights
from ledger.text.sentences import sentences

WORTH_SHOWING = 0.2
VERY_CLOSE = 0.5

_STEP_CHARACTERS = 120
_FEW_NAMES = 6
_LEAST_RARITY = 0.4
_SHORT_TERMS, _LONG_TERMS = 20, 200
# The cosines that count as worth showing and as very close, for a short text and for a long one.
_SHOWING = (0.095, 0.112)
_CLOSE = (0.14, 0.32)
# The more records and the more steps are compared, the better the best accident.
_LUCK_OF_RECORDS, _LUCK_OF_STEPS = 0.035, 0.2


class _Text:
    """A text, or one step of it, as a vector of length one at most."""

    def __init__(
        self, counts: Mapping[str, int], weights: Mapping[str, float], luck: float
    ) -> None:
        self._counts = counts
        raw = {term: weights[term] * (1 + math.log(count)) for term, count in counts.items()}
        length = math.hypot(*raw.values(), 1)
        self.vector = {term: weight / length for term, weight in raw.items()}
        # Long texts of one project are all somewhat alike.
        size = math.log(max(len(counts), _SHORT_TERMS) / _SHORT_TERMS, _LONG_TERMS / _SHORT_TERMS)
        self._showing = _between(*_SHOWING, min(size, 1)) * luck
        self._close = max(_between(*_CLOSE, min(size, 1)), self._showing * 1.25)

    def similarity(self, record: Mapping[str, float], subject: Collection[str]) -> float:
        """`subject` has the telling terms of the record's title."""
        products = {term: self.vector[term] * record[term] for term in record.keys() & self.vector}
        if not products:
            return 0.0
        # One shared word is as often a coincidence as a topic, unless both dwell on it.
        _, chief = max(zip(products.values(), products, strict=True))
        doubt = 0.15 if chief in subject and self._counts[chief] > 1 else 0.5
        cosine = sum(products.values()) - doubt * products[chief]
        if cosine < self._showing:
            return WORTH_SHOWING * cosine / self._showing
        if cosine < self._close:
            share = (cosine - self._showing) / (self._close - self._showing)
            return _between(WORTH_SHOWING, VERY_CLOSE, share)
        return _between(VERY_CLOSE, 1, min((cosine - self._close) / (1 - self._close), 1))


class Closeness:
    def __init__(self, corpus: Corpus, question: Question) -> None:
        # Not the corpus, which keeps this: a cycle would keep the index's files mapped.
        self._size, self._frequency = corpus.size, corpus.frequency
        self._weights = {term: self._weight(term) for term in question.counts}
        luck = 1 + _LUCK_OF_RECORDS * math.log(max(corpus.size, 1))
        self._whole = _Text(question.counts, self._weights, luck)
        self._luck, self._text = luck, question.text
        code = [term for term in question.counts if term.startswith(CODE)]
        # Among the many names of a code listing, some are the language's own.
        dilution = min(1.0, math.sqrt(_FEW_NAMES / max(len(code), 1)))
        self.cited = {
            term: strength * (1.0 if "/" in term else dilution)
            for term in code
            if (strength := self._strength(term))
        }
        """The paths and symbols in the text, each with how surely it marks a record as related."""

    def of(self, match: Match) -> float:
        if not match.shared:
            return 0.0
        known = known_weights()
        counts = Counter(match.passage.weighted_terms().split())
        inherent = map(known.get, counts, repeat(1.0))
        length = math.hypot(*map(mul, inherent, map(_damped, counts.values())), 1)
        record = {
            term: inherent_weight(term) * _damped(count) / length
            for term, count in match.shared.items()
        }
        subject = {term for term in match.passage.heading.split() if term not in known}
        similarity = self._whole.similarity(record, subject)
        if match.passage.kind in CURATED and self._steps:
            handicap = 1 + _LUCK_OF_STEPS * math.log(len(self._steps))
            handicapped = {term: weight / handicap for term, weight in record.items()}
            for step in self._steps:
                if not step.vector.keys().isdisjoint(subject):
                    similarity = max(similarity, step.similarity(handicapped, subject))
        # Shared code makes a record worth showing, but never very close.
        cited = WORTH_SHOWING * sum(self.cited.get(term, 0.0) for term in match.shared)
        return max(similarity, min(similarity + cited, (WORTH_SHOWING + VERY_CLOSE) / 2))

    @cached_property
    def _steps(self) -> list[_Text]:
        steps = [Counter(terms(step)) for step in _steps_of(self._text)]
        return [_Text(step, self._weights, self._luck) for step in steps if len(steps) > 1]

    def _weight(self, term: str) -> float:
        size = self._size + 20
        rarity = math.log(1 + size / max(self._frequency(term), 1)) / math.log(1 + size)
        return inherent_weight(term) * max(float(rarity**0.6), _LEAST_RARITY)

    def _strength(self, term: str) -> float:
        frequency = self._frequency(term)
        if not frequency or inherent_weight(term) < 1:
            return 0.0
        name = re.sub(r"\.\w+$", "", term)
        parts = [inherent_weight(part) for part in terms(re.sub(r"[\W_]", " ", name))]
        is_distinctive = len(parts) > 2 or 1.0 in parts
        is_folder = "/" in term and name == term
        strength = (1.0 if is_distinctive else 0.3) * (0.5 if is_folder else 1.0)
        return strength * min(1.0, 2 / math.log2(frequency + 1))


def closeness_to(question: Question, corpus: Corpus) -> Closeness:
    """One decision point compares its text with one kind of record after another."""
    if corpus.compared is None or corpus.compared[0] != question.text:
        corpus.compared = question.text, Closeness(corpus, question)
    return corpus.compared[1]


def _between(low: float, high: float, share: float) -> float:
    return low + (high - low) * share


@cache
def _damped(count: int) -> float:
    return 1 + math.log(count)


def _steps_of(text: str) -> Iterator[str]:
    """A sentence or two at a time: one step of a long plan can run into a decision."""
    step = ""
    for sentence in sentences(text, typed=True):
        step += f" {sentence}"
        if len(step) >= _STEP_CHARACTERS:
            yield step
            step = ""
    if step.strip():
        yield step
