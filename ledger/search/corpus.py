"""All that can be searched: the index, and the records that it has not reached."""

import heapq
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

_Scanned = tuple[Passage, frozenset[str]]


class Corpus:
    """The index may be missing. With no reader there is only the index."""

    def __init__(self, index: Snapshot | None) -> None:
        self.index = index
        self.unscanned = 0
        self._start = index.cursor.head.position if index else 0
        self._tail: list[_Scanned] = []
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
        """Candidates, in no order. There are fewer than `limit` only if there are no more."""
        found = self._scanned(boosts.keys(), scope)
        if len(found) > _PAGE + limit:
            worth = {term: boost * self.rarity(term) for term, boost in boosts.items()}
            found.sort(key=lambda each: -each[0].weight * _overlap(worth, each[1]))
        indexed = self.index.best(boosts, self._current(scope), limit) if self.index else []
        return [passage for passage, _ in found[: _PAGE + limit]] + indexed

    def newest(self, terms: Collection[str], scope: Scope, limit: int) -> tuple[list[Passage], int]:
        """The latest records that have one of the terms, and how many have."""
        scanned = {passage.uid: passage for passage, _ in self._scanned(terms, scope)}
        found = heapq.nlargest(limit, scanned.values(), key=lambda each: each.created_at)
        if not self.index:
            return found, len(scanned)
        indexed, count = self.index.newest(terms, self._current(scope), limit)
        return found + indexed, len(scanned) + count

    def relatives(self, seeds: Collection[Passage], scope: Scope) -> list[Passage]:
        families = {seed.family for seed in seeds}
        found = [
            each
            for each, _ in self._tail
            if each.family in families and scope.admits(each.kind, each.created_at)
        ]
        if self.index and seeds:
            found += self.index.relatives(seeds, self._current(scope))
        return found

    def at(self, positions: Collection[int], scope: Scope) -> list[Passage]:
        """The first passage of each of these records."""
        found = [each for each, _ in self._tail if each.position in positions and not each.part]
        if self.index and positions:
            found += self.index.at(positions, self._current(scope))
        return found

    def _current(self, scope: Scope) -> Scope:
        return replace(scope, outdated=self._outdated) if self._outdated else scope

    def _scanned(self, terms: Collection[str], scope: Scope) -> list[_Scanned]:
        wanted = set(terms)
        return [
            (passage, has)
            for passage, has in self._tail
            if not wanted.isdisjoint(has) and scope.admits(passage.kind, passage.created_at)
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


def _overlap(worth: Mapping[str, float], terms: frozenset[str]) -> float:
    return sum(worth[term] for term in worth.keys() & terms) / math.log(len(terms) + 2)
