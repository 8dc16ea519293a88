"""The store of quotes: the owner's words, which stay on this machine."""

from __future__ import annotations

import os
from collections.abc import Iterable
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ledger.errors import InvalidInput, LedgerError, StoreDamaged, StoreUnavailable
from ledger.model.drafts import Draft
from ledger.model.events import Actor
from ledger.model.framing import one_line
from ledger.model.redaction import storable
from ledger.quote_spool import ID_PREFIX, QUOTE, RULING, Quote, Spool

if TYPE_CHECKING:
    from ledger.api.parts import Parts
    from ledger.model.records import Hit, Record
    from ledger.search import Recalled

_TITLE_LENGTH, _ID_LENGTH = 160, 10
_LOCK_SECONDS = 2.0
# A chat says much in passing, so a quote counts for less than a record, unless it is a ruling.
_PLAIN_WEIGHT, _RULING_WEIGHT = 0.8, 1.3
_WEIGHED = 30
_PLACE_OF_A_CLOSE_ONE, _ONE_SUBJECT = 2, 200


class Quotes:
    """`Ledger.quotes`."""

    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self._spool = Spool(parts.location.store)

    @property
    def is_on(self) -> bool:
        return self._spool.is_on

    def switch(self, on: bool) -> None:
        """For this project on this machine. What has been kept stays."""
        self._spool.switch(on)

    def latest(self, limit: int | None = None) -> tuple[list[Record], int]:
        """Newest first, and how many there are."""
        from ledger.store.reader import Where

        if (store := opened(self._parts)) is None:
            return [], 0
        reader, where = store.store.reader, Where(tag=QUOTE)
        found = reader.records(where, "newest", limit)
        return [each for each in found if not each.erased], reader.count(where)

    def keep(self, quotes: Iterable[Quote]) -> int:
        """Many at once. Returns how many were new."""
        return _append(self._parts, [each._replace(text=storable(each.text)) for each in quotes])

    def index(self) -> None:
        """After `keep`, so that no hook has to."""
        if store := opened(self._parts):
            store.search.catch_up(self._parts.progress)

    def erase(self) -> int:
        """All of them, even from a damaged store. Returns how many could be counted."""
        import shutil

        count = 0
        with suppress(LedgerError):
            count = self.latest(0)[1]
        self._parts.close_quotes()
        if self._spool.folder.exists():
            self._spool.note_erasure()
            shutil.rmtree(self._spool.folder)
        return count


def has_quotes(parts: Parts) -> bool:
    return not parts.is_personal and Spool(parts.location.store).folder.is_dir()


def opened(parts: Parts) -> Parts | None:
    """With everything that was waiting. None where nothing has been said."""
    spool = Spool(parts.location.store)
    if not has_quotes(parts):
        return None
    try:
        if os.access(spool.folder, os.W_OK):
            # Another process has the store, and what waits here is safe until the next reading.
            with suppress(StoreUnavailable):
                _drain(parts, spool)
        return parts.quotes if parts.quotes.store.exists() and parts.quotes.store.reader else None
    except StoreDamaged as error:
        fault = f"quotes were not read: {error.cause} `ledger quotes --erase` starts them afresh."
        parts.warnings += [] if fault in parts.warnings else [fault]
        return None


def _drain(parts: Parts, spool: Spool) -> None:
    waiting: dict[Path, Quote] = {}
    for path in spool.waiting():
        try:
            waiting[path] = spool.read(path)
        except FileNotFoundError:
            continue  # Another process took it.
        except (ValueError, InvalidInput, OSError) as error:
            parts.warnings.append(f"{path} is not a quote ({error}); delete it")
    _append(parts, sorted(waiting.values(), key=lambda each: each.at))
    for path in waiting:
        path.unlink(missing_ok=True)


def _append(parts: Parts, quotes: list[Quote]) -> int:
    new = {each.uid: each for each in quotes if each.text}
    if not new:
        return 0
    with parts.quotes.store.transaction(Actor(), _LOCK_SECONDS) as transaction:
        for uid in transaction.reader.stored(new):
            del new[uid]
        for uid, quote in new.items():
            role: Any = "agent" if quote.agent else "owner"
            actor = Actor(role, quote.agent, quote.session)
            transaction.create(_draft(quote).attributes(), uid=uid, actor=actor)
    return len(new)


def _draft(quote: Quote) -> Draft:
    title, name = one_line(quote.text, _TITLE_LENGTH), ID_PREFIX + quote.uid[1:][:_ID_LENGTH]
    at = quote.at or None
    return Draft("journal", title or "…", quote.text, name, tags=[*quote.tags], created_at=at)


def add_quotes(parts: Parts, recalled: Recalled, query: str, limit: int, **period: Any) -> None:
    """Puts the matching quotes among a recall's hits, in an order that `limit` does not change."""
    from ledger.store.reader import Where

    try:
        if (store := opened(parts)) is None:
            return
        among = store.store.reader.positions(Where(tag=QUOTE))
        found = store.search.recall(query, limit=max(limit, _WEIGHED), among=among, **period)
        close = {hit.uid for hit in store.search.related(query).hits}
    except LedgerError as error:
        recalled.degraded.append(f"your quotes were not searched: {error}")
        return
    quotes = [_weighted(hit) for hit in found.hits]
    quotes[:_WEIGHED] = sorted(quotes[:_WEIGHED], key=lambda hit: -hit.score)
    for earlier, hit in pairwise(quotes):
        hit.score = min(hit.score, earlier.score)
    close &= {hit.uid for hit in quotes[:_WEIGHED]}
    hits = sorted([*recalled.hits, *quotes], key=lambda hit: -hit.score)
    # Scores from two indexes only roughly compare, so a quote that is close is sure of a place.
    if best := next((hit for hit in hits if hit.uid in close and hit.personal), None):
        place = min(hits.index(best), _PLACE_OF_A_CLOSE_ONE)
        best.score = hits[place].score
        hits.insert(place, hits.pop(hits.index(best)))
    recalled.hits = hits[:limit]
    recalled.total += found.total
    recalled.degraded += found.degraded


def _weighted(hit: Hit) -> Hit:
    hit.score *= _RULING_WEIGHT if RULING in hit.tags else _PLAIN_WEIGHT
    # A long turn wanders over many subjects.
    hit.score *= (_ONE_SUBJECT / max(len(hit.text), _ONE_SUBJECT)) ** 0.3
    hit.personal = True
    return hit


def holding(parts: Parts, words: str, session: str | None) -> list[str]:
    """The uids of a session's quotes that have these words."""
    if not words or (store := opened(parts)) is None:
        return []
    said = " ".join(words.split())
    return [
        hit.uid
        for hit in store.search.recall(words).hits
        if hit.actor.session == session and said in " ".join(hit.text.split())
    ]
