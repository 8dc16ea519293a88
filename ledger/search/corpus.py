"""All that can be searched: the index, and the records that it has not reached."""

import heapq
import math
import time
from collections import Counter
from collections.abc import Callable, Collection, Mapping
from typing import TYPE_CHECKING

from ledger.model.records import Record
from ledger.search.index import IndexView
from ledger.search.matches import Ranked
from ledger.search.memo import Memo
from ledger.search.passages import DRAFT, TERMS, Passage, passages_of
from ledger.search.query import Scope
from ledger.store.reader import Reader

if TYPE_CHECKING:
    from ledger.search.closeness import Closeness

_PAGE = 100
_MOST_SCANNED = 20_000

_Scanned = tuple[Passage, frozenset[str]]


class _Tally:
    """The index's statistics, with those of what was scanned."""

    def __init__(self, index: IndexView | None) -> None:
        self._index = index
        self._scanned: Counter[str] = Counter()
        self.passages = index.cursor.passages if index else 0
        self.terms = index.cursor.terms if index else 0

    def count(self, passage: Passage, distinct: frozenset[str], sign: int) -> None:
        if passage.field == TERMS:
            (self._scanned.update if sign > 0 else self._scanned.subtract)(distinct)
            self.passages += sign
            self.terms += sign * passage.length

    def frequency(self, term: str) -> int:
        indexed = self._index.frequency(term) if self._index else 0
        return min(indexed + self._scanned.get(term, 0), self.passages)

    def rarity(self, term: str) -> float:
        frequency = self.frequency(term)
        return math.log(1 + (self.passages - frequency + 0.5) / (frequency + 0.5))


class Corpus:
    """The index may be missing. With no reader there is only the index."""

    def __init__(self, index: IndexView | None) -> None:
        self.index = index
        self.unscanned = 0
        self.answers: dict[object, Ranked] = {}
        """For its users to keep results in: it is replaced whenever the log moves on."""
        self.compared: tuple[str, Closeness] | None = None
        self._start = index.cursor.head.position if index else 0
        self._tail: list[_Scanned] = []
        self._drafts: list[Record] = []
        self._outdated: set[int] = set()
        self._tally = tally = _Tally(index)
        # Not this object's own methods: a cycle would keep the index's files mapped.
        self.frequency = Memo(tally.frequency).__getitem__
        """How many passages have a term. Like `rarity`, it is for after any scan."""
        self.rarity = Memo(tally.rarity).__getitem__

    def scan(self, reader: Reader, up_to: int, deadline: float) -> None:
        """Read what came after the index's cursor, newest first."""
        behind, scanned = reader.count_changed_after(self._start), 0
        while page := reader.changed_between(self._start, up_to, _PAGE, newest_first=True):
            for changed, record in page:
                if record.is_gate_draft:
                    self._drafts.append(record)  # Long, and hardly ever asked for.
                else:
                    self._add(record)
                up_to, scanned = changed - 1, scanned + 1
            if time.monotonic() > deadline or scanned >= _MOST_SCANNED:
                self.unscanned = max(behind - scanned, 0)
                return

    @property
    def size(self) -> int:
        return self._tally.passages

    @property
    def average_length(self) -> float:
        return max(self._tally.terms, 1) / max(self.size, 1)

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

    def count_among(self, positions: Collection[int], terms: Collection[str], scope: Scope) -> int:
        """How many of these records have one of the terms."""
        if not positions:
            return 0
        scanned = {passage.position for passage, _ in self._scanned(terms, scope)}
        count = len(scanned.intersection(positions))
        if self.index:
            count += self.index.count_among(positions, terms, self._current(scope))
        return count

    def every_match(
        self, boosts: Mapping[str, float], scope: Scope, score: Callable[[Passage], float]
    ) -> list[int]:
        """Their positions, the best first and noise last. `score` is for what is not indexed."""
        scored = [
            (bool(passage.weight), score(passage), passage.position)
            for passage, _ in self._scanned(boosts.keys(), scope)
        ]
        if self.index:
            scored += self.index.every_match(boosts, self._current(scope))
        return list(dict.fromkeys(position for _, _, position in sorted(scored, reverse=True)))

    def whole(self, positions: Collection[int], scope: Scope) -> list[Passage]:
        """Every passage of these records."""
        wanted = set(positions)
        found = [each for each, _ in self._tail if each.position in wanted]
        if self.index and positions:
            found += self.index.whole(wanted, self._current(scope))
        return found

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
        return scope._replace(outdated=self._outdated) if self._outdated else scope

    def _scanned(self, terms: Collection[str], scope: Scope) -> list[_Scanned]:
        while self._drafts and scope.admits_kind(DRAFT):
            self._add(self._drafts.pop())
        wanted = set(terms)
        return [
            (passage, has)
            for passage, has in self._tail
            if not wanted.isdisjoint(has) and scope.admits(passage.kind, passage.created_at)
        ]

    def _add(self, record: Record) -> None:
        position, passages = record.position, passages_of(record)
        if self.index and position <= self._start:
            before = self.index.of_record(position)
            if before == passages:
                return
            self._outdated.add(position)
            for passage in before:
                self._tally.count(passage, _distinct(passage), -1)
        for passage in passages:
            distinct = _distinct(passage)
            self._tail.append((passage, distinct))
            self._tally.count(passage, distinct, 1)


def _distinct(passage: Passage) -> frozenset[str]:
    return frozenset(f"{passage.heading} {passage.body}".split())


def _overlap(worth: Mapping[str, float], terms: frozenset[str]) -> float:
    return sum(worth[term] for term in worth.keys() & terms) / math.log(len(terms) + 2)
