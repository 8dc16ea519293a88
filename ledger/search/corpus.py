"""All that can be searched: the index, and the records that it has not reached."""

import math
import time
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import replace

from ledger.search.index import Snapshot
from ledger.search.passages import DRAFT, Passage, passages_of
from ledger.search.query import Scope
from ledger.store.reader import Reader

_PAGE = 100
_MOST_SCANNED = 20_000


class Corpus:
    """The index may be missing. With no reader there is only the index."""

    def __init__(self, index: Snapshot | None) -> None:
        self.index = index
        self.unscanned = 0
        self._start = index.cursor.head.position if index else 0
        self._tail: list[tuple[Passage, frozenset[str]]] = []
        self._outdated: set[int] = set()
        self._frequencies: Counter[str] = Counter()
        self.size = index.cursor.passages if index else 0
        self._terms = index.cursor.terms if index else 0

    def scan(self, reader: Reader, up_to: int, deadline: float) -> None:
        """Read what came after the index's cursor, newest first."""
        behind, scanned = reader.count_changed_after(self._start), 0
        while page := reader.changed_between(self._start, up_to, _PAGE, newest_first=True):
            for changed, record in page:
                self._add(record.position, passages_of(record))
                up_to, scanned = changed - 1, scanned + 1
            if time.monotonic() > deadline or scanned >= _MOST_SCANNED:
                self.unscanned = max(behind - scanned, 0)
                return

    @property
    def average_length(self) -> float:
        return max(self._terms, 1) / max(self.size, 1)

    def frequency(self, term: str) -> int:
        indexed = self.index.frequency(term) if self.index else 0
        return min(indexed + self._frequencies.get(term, 0), self.size)

    def rarity(self, term: str) -> float:
        frequency = self.frequency(term)
        return math.log(1 + (self.size - frequency + 0.5) / (frequency + 0.5))

    def best(self, boosts: Mapping[str, float], scope: Scope, limit: int) -> list[Passage]:
        """Candidates, in no order."""
        found = self._scanned(boosts.keys(), scope)
        if self.index and boosts:
            found += self.index.best(boosts, self._current(scope), limit)
        return found

    def newest(self, terms: Collection[str], scope: Scope, limit: int) -> tuple[list[Passage], int]:
        """The latest matches that `best` may lack, and how many records match in all."""
        scanned = len({each.uid for each in self._scanned(terms, scope)})
        if not (self.index and terms):
            return [], scanned
        found, count = self.index.newest(terms, self._current(scope), limit)
        return found, count + scanned

    def relatives(self, seeds: Collection[Passage], scope: Scope) -> list[Passage]:
        families = {seed.family for seed in seeds}
        found = [each for each, _ in self._tail if each.family in families and scope.admits(each)]
        if self.index and seeds:
            found += self.index.relatives(seeds, self._current(scope))
        return found

    def _current(self, scope: Scope) -> Scope:
        return replace(scope, outdated=self._outdated)

    def _scanned(self, terms: Collection[str], scope: Scope) -> list[Passage]:
        return [
            each for each, has in self._tail if not has.isdisjoint(terms) and scope.admits(each)
        ]

    def _add(self, position: int, passages: list[Passage]) -> None:
        if self.index and position <= self._start:
            before = self.index.of_record(position)
            if before == passages:
                return
            self._outdated.add(position)
            for passage in before:
                self._count(passage, _distinct(passage), -1)
        for passage in passages:
            distinct = _distinct(passage)
            self._tail.append((passage, distinct))
            self._count(passage, distinct, 1)

    def _count(self, passage: Passage, distinct: frozenset[str], sign: int) -> None:
        if passage.kind != DRAFT:
            (self._frequencies.update if sign > 0 else self._frequencies.subtract)(distinct)
            self.size += sign
            self._terms += sign * passage.length


def _distinct(passage: Passage) -> frozenset[str]:
    return frozenset(f"{passage.heading} {passage.body}".split())
