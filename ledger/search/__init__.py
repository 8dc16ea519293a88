"""Finds records by their words. The index only proposes: every status is read from the store."""

import math
import os
import threading
import time
from collections.abc import Callable, Collection, Container
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from ledger.config import Config
from ledger.model.records import Hit, Record
from ledger.progress import Progress, unwatched
from ledger.store import Store
from ledger.store.reader import Reader

if TYPE_CHECKING:
    from ledger.search.corpus import Corpus
    from ledger.search.follower import Follower
    from ledger.search.matches import Ranked
    from ledger.search.scorer import Scorer
    from ledger.search.semantic import Semantic

    Rank = Callable[[Scorer, Reader | None], Ranked]

_REMEMBERED_ANSWERS = 8


@dataclass(slots=True)
class Recalled:
    """One page of a ranking."""

    hits: list[Hit] = field(default_factory=list)
    total: int = 0
    degraded: list[str] = field(default_factory=list)


class Search:
    """Opens on first use. Safe to share between threads."""

    def __init__(self, store: Store, config: Config) -> None:
        self._store = store
        self._semantic: Semantic | None = None
        # Not a setting: a config can arrive with a clone, and this can start a download.
        if model := os.environ.get("LEDGER_SEMANTIC_MODEL"):
            from ledger.search import semantic

            self._semantic = semantic.Semantic(model, store.folder / "index")
        self._turn = threading.RLock()

    def recall(
        self,
        query: str,
        *,
        limit: int = 10,
        offset: int = 0,
        kinds: Collection[str] = (),
        since: str | None = None,
        before: str | None = None,
        among: Container[int] | None = None,
        deadline: float = math.inf,
    ) -> Recalled:
        """The best matches, however weak. `since` is inclusive and `before` is not.

        `among` has the positions of the only records that are wanted.
        """
        from ledger.search.hits import hits_of
        from ledger.search.named_records import named_in
        from ledger.search.passages import DRAFT
        from ledger.search.query import Scope
        from ledger.search.searches import best_matches
        from ledger.search.slices import slice_of

        scope = Scope(["plan", DRAFT] if {*kinds} == {"plan"} else kinds, since, before)
        degraded, unembedded = list[str](), list[str]()
        reader = self._store.reachable_reader(degraded)
        named = named_in(query, reader, scope) if reader else []
        named = [hit for hit in named if among is None or hit.position in among]
        wanted = range(max(offset - len(named), 0), max(offset + limit - len(named), 0))
        top = 0.0

        def rank(scorer: "Scorer", reader: Reader | None) -> "Ranked":
            nonlocal top
            cosines = {}
            # A caller with a deadline is a frequent hook, which cannot afford to load a model.
            if self._semantic and reader and deadline == math.inf and query.strip():
                cosines = self._semantic.nearest(reader, query, scope, unembedded)
            front = best_matches(scorer, scope, reader, cosines)
            top = front.matches[0].score if front.matches else 0.0
            return slice_of(front, {hit.position for hit in named}, wanted, among, scorer, scope)

        scorer, (matches, total) = self._ranked(query, reader, deadline, rank, degraded)
        for hit in named:
            hit.score = top + 1
        hits = hits_of(matches, reader, scorer.question, scorer.weights)
        return Recalled([*named[offset : offset + limit], *hits], total, degraded + unembedded)

    def related(
        self,
        text: str,
        *,
        limit: int = 5,
        kinds: Collection[str] = (),
        exclude: Collection[str] = (),
        deadline: float = math.inf,
        sift: Callable[[list[Hit]], list[Hit]] = list,
    ) -> Recalled:
        """Only what is close enough to be worth showing, which is often nothing.

        `sift` keeps some of the hits, and sees them without their passages. The total is as before.
        """
        from ledger.search.hits import hits_of
        from ledger.search.query import Scope
        from ledger.search.searches import close_matches

        def rank(scorer: "Scorer", reader: Reader | None) -> "Ranked":
            # Several plugins ask the same thing at one decision point.
            asked, answers = (text, limit, (*kinds,), (*exclude,)), scorer.corpus.answers
            if asked not in answers:
                if len(answers) >= _REMEMBERED_ANSWERS:
                    answers.clear()
                answers[asked] = close_matches(scorer, Scope(kinds), limit, reader, exclude)
            return answers[asked]

        degraded = list[str]()
        reader = self._store.reachable_reader(degraded)
        scorer, (matches, total) = self._ranked(text, reader, deadline, rank, degraded)
        hits = hits_of(matches[:limit], reader, scorer.question, scorer.weights, sift)
        return Recalled(hits, total, degraded)

    def alike_in_meaning(
        self, text: str, kinds: Collection[str], deadline: float = math.inf
    ) -> Recalled:
        """Close in other words, the closest first. Nothing without a semantic model."""
        degraded = list[str]()
        if not (self._semantic and (reader := self._store.reachable_reader(degraded))):
            return Recalled()
        from ledger.search.hits import hits_of
        from ledger.search.query import Scope
        from ledger.search.searches import meaning_matches

        scope, now = Scope(kinds), time.monotonic()
        with self._turn:
            cosines = self._semantic.nearest(
                reader, text, scope, degraded, now + (deadline - now) / 4
            )
        scorer, (matches, total) = self._ranked(
            text, reader, deadline, lambda each, _: meaning_matches(each, scope, cosines), degraded
        )
        return Recalled(hits_of(matches, reader, scorer.question, scorer.weights), total, degraded)

    def naming(self, name: str, limit: int, deadline: float, degraded: list[str]) -> list[Record]:
        """The likeliest records to name a path or a symbol, at a fraction of a recall's cost."""
        from ledger.search.searches import code_matches

        reader = self._store.reader
        _, (matches, _) = self._ranked(
            name, reader, deadline, lambda scorer, _: code_matches(scorer, limit), degraded
        )
        uids = [match.passage.uid for match in matches[:limit]]
        records = reader.get_many(uids)
        return [records[uid] for uid in uids if uid in records and not records[uid].erased]

    def catch_up(self, progress: Progress = unwatched) -> None:
        with self._turn:
            self._follower.catch_up(progress)
            if self._semantic:
                self._store.problems += self._semantic.catch_up(self._store.reader, progress)

    def rebuild(self, progress: Progress = unwatched) -> None:
        with self._turn:
            self._follower.catch_up(progress, from_nothing=True)

    def check(self) -> list[str]:
        with self._turn:
            return self._follower.check()

    def lag(self) -> int:
        with self._turn:
            return self._follower.lag()

    def close(self) -> None:
        with self._turn:
            self.__dict__.pop("_follower", None)

    @cached_property
    def _follower(self) -> "Follower":
        from ledger.search.follower import Follower

        return Follower(self._store)

    def _ranked(
        self, text: str, reader: Reader | None, deadline: float, rank: "Rank", degraded: list[str]
    ) -> "tuple[Scorer, Ranked]":
        from ledger.search.query import question_of
        from ledger.search.scorer import Scorer

        question = question_of(text)

        def search(corpus: "Corpus") -> "tuple[Scorer, Ranked]":
            scorer = Scorer(corpus, question)
            return scorer, rank(scorer, reader)

        with self._turn:
            follower = self._follower
            found, faults = (
                follower.read(reader, deadline, search) if reader else follower.read_alone(search)
            )
        degraded += faults
        return found
