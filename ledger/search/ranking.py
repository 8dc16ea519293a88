"""Orders the candidates."""

import math
from collections import Counter
from dataclasses import dataclass

from ledger.search.corpus import Corpus
from ledger.search.passages import Passage
from ledger.search.query import Question, Scope


@dataclass(slots=True)
class Match:
    passage: Passage
    score: float
    similarity: float = 0.0


def ranked(corpus: Corpus, question: Question, scope: Scope, limit: int) -> list[Match]:
    boosts = {term: 1 + math.log(count) for term, count in question.counts.items()}
    weights = {term: boost * corpus.rarity(term) for term, boost in boosts.items()}
    norm = math.hypot(*weights.values())
    best: dict[str, Match] = {}
    for passage in corpus.best(boosts, scope, max(50, 2 * limit)):
        counts = Counter(passage.weighted_terms().split())
        shared = weights.keys() & counts.keys()
        damping = 1.2 * (0.25 + 0.75 * passage.length / corpus.average_length)
        score = sum(weights[term] * counts[term] / (counts[term] + damping) for term in shared)
        own = {term: (1 + math.log(count)) * corpus.rarity(term) for term, count in counts.items()}
        cosine = (
            sum(weights[term] * own[term] for term in shared) / norm / math.hypot(*own.values())
        )
        if passage.uid not in best or score > best[passage.uid].score:
            best[passage.uid] = Match(passage, score * max(passage.weight, 0.001), cosine)
    return sorted(best.values(), key=lambda match: -match.score)
