"""Finds records by their words. The index only proposes: every status is read from the store."""

import math
import threading
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from ledger.config import Config
from ledger.model.records import Hit
from ledger.progress import Progress, unwatched
from ledger.search.passages import DRAFT
from ledger.search.query import Question, Scope
from ledger.store import Store, lookup

if TYPE_CHECKING:
    from ledger.search.follower import Follower


@dataclass(slots=True)
class Recalled:
    hits: list[Hit] = field(default_factory=list)
    total: int = 0
    degraded: list[str] = field(default_factory=list)


class Search:
    """Opens on first use. Safe to share between threads."""

    def __init__(self, store: Store, config: Config) -> None:
        self._store = store
        self._config = config
        self._turn = threading.RLock()

    def recall(
        self,
        query: str,
        *,
        limit: int = 10,
        kinds: Collection[str] = (),
        since: str | None = None,
        before: str | None = None,
        deadline: float = math.inf,
    ) -> Recalled:
        scope = Scope([*kinds, DRAFT] if "plan" in kinds else kinds, since, before)
        found = self._search(query, scope, limit, deadline)
        named = [Hit.of(each, why="id") for each in lookup.resolve(self._store.reader, query)]
        uids = {hit.uid for hit in named}
        hits = [hit for hit in named if not hit.erased]
        hits += [hit for hit in found.hits if hit.uid not in uids]
        return Recalled(hits[:limit], len(hits), found.degraded)

    def related(
        self,
        text: str,
        *,
        limit: int = 5,
        kinds: Collection[str] = (),
        exclude: Collection[str] = (),
        deadline: float = math.inf,
    ) -> Recalled:
        found = self._search(text, Scope(kinds), limit, deadline)
        hits = [hit for hit in found.hits if hit.similarity > 0.15 and hit.uid not in exclude]
        return Recalled(hits[:limit], len(hits), found.degraded)

    def catch_up(self, progress: Progress = unwatched) -> None:
        with self._turn:
            self._follower.catch_up(progress)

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

    def _search(self, text: str, scope: Scope, limit: int, deadline: float) -> Recalled:
        from ledger.search.ranking import ranked

        reader = self._store.reader
        with self._turn:
            corpus, degraded = self._follower.corpus(reader, deadline)
            matches = ranked(corpus, Question(text), scope, limit)
        records = reader.get_many(match.passage.uid for match in matches)
        hits = [
            Hit.of(
                records[match.passage.uid],
                score=match.score,
                passage=match.passage.opening,
                why="shares words",
                similarity=match.similarity,
            )
            for match in matches
        ]
        return Recalled(hits, len(hits), degraded)
