"""A record that a search found, and the order of those found."""

from collections.abc import Iterable

from ledger.search.passages import Passage

_JOURNAL_WEIGHT = 0.8
_NOISE_WEIGHT = 1e-6


class Match:
    """A record, by its best passage."""

    __slots__ = ("passage", "reasons", "score", "shared", "similarity")

    def __init__(self, passage: Passage, shared: dict[str, int], score: float) -> None:
        self.passage = passage
        self.shared = shared
        """How often it has each of the question's terms that it has."""
        self.score = score
        self.similarity = 0.0
        self.reasons: list[str] = []


Ranked = tuple[list[Match], int]
"""The best first, and how many there are in all."""


def standing(passage: Passage) -> float:
    """Curated records come before notes, notes before commits, and noise last."""
    return (passage.weight or _NOISE_WEIGHT) * (_JOURNAL_WEIGHT if passage.kind == "journal" else 1)


def in_order(matches: Iterable[Match]) -> list[Match]:
    """Of equals, the later record first."""
    return sorted(matches, key=lambda each: (round(each.score, 9), each.passage.position))[::-1]
