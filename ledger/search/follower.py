"""Keeps the index behind the log by only a little, and heals it."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple, TypeVar

from ledger.errors import StoreUnavailable
from ledger.progress import Progress, unwatched
from ledger.search import integrity
from ledger.search.corpus import Corpus
from ledger.search.index import IndexView
from ledger.search.integrity import META, IndexFault, IndexFiles, OtherFormat, faults
from ledger.store import Store
from ledger.store.head import Head
from ledger.store.reader import Reader, Where

# Beyond either, a commit costs less than every process scanning the same records again.
_SCANNED_RECORDS = 32
_SCANNED_CHARACTERS = 40_000
_SLICE_SECONDS = 4.0
_SCAN_SECONDS = 0.25
_WAIT_SECONDS = 600.0

Found = TypeVar("Found")


class _Prepared(NamedTuple):
    head: Head
    deadline: float
    corpus: Corpus
    degraded: list[str]


class Follower:
    """For one thread at a time."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self.folder = store.folder / "index"
        self._built = store.folder / "index.built"
        """Tells an index that was deleted from one that was never needed."""
        self._files: IndexFiles = {}
        self._index: IndexView | None = None
        self._latest: _Prepared | None = None

    def read(
        self, reader: Reader, deadline: float, search: Callable[[Corpus], Found]
    ) -> tuple[Found, list[str]]:
        """What `search` finds, and what was wrong."""
        try:
            corpus, degraded = self._corpus(reader, deadline)
            with faults():
                return search(corpus), degraded
        except IndexFault as fault:
            self.check()
            corpus = Corpus(None)
            corpus.scan(reader, reader.log.head().position, _share(deadline, _SCAN_SECONDS))
            refusal = "`ledger rebuild` makes it again."
            return search(corpus), _shortfall(reader, corpus, f"damaged ({fault})", refusal)

    def read_alone(self, search: Callable[[Corpus], Found]) -> tuple[Found, list[str]]:
        """From the index as it is, when the log is out of reach."""
        index, fault = self._usable(None)
        try:
            if index:
                with faults():
                    return search(Corpus(index)), []
        except IndexFault as error:
            fault = f"damaged ({error})"
        return search(Corpus(None)), [
            f"The search index is {fault or 'missing'}: nothing is found."
        ]

    def _corpus(self, reader: Reader, deadline: float) -> tuple[Corpus, list[str]]:
        index, fault = self._usable(reader)
        head = reader.log.head()
        if (latest := self._latest) and latest.head == head:
            # The searches of one decision point share a deadline, and one slice of indexing.
            if latest.deadline == deadline != math.inf:
                return latest.corpus, [*latest.degraded]
            if index and not latest.corpus.unscanned:
                return latest.corpus, []
        refusal = ""
        if index is None or self._is_due(reader, index.cursor.head.position, head.position):
            try:
                self._advance(reader, _share(deadline, _SLICE_SECONDS), 0, suspect=bool(fault))
            except (StoreUnavailable, IndexFault) as error:
                refusal = str(error)
            index = self._usable(reader)[0]
        corpus = Corpus(index)
        with faults():
            corpus.scan(reader, reader.log.head().position, _share(deadline, _SCAN_SECONDS))
        degraded = _shortfall(reader, corpus, fault, refusal)
        self._latest = _Prepared(head, deadline, corpus, degraded)
        return corpus, [*degraded]

    def _is_due(self, reader: Reader, cursor: int, head: int) -> bool:
        tail = reader.changed_between(cursor, head, _SCANNED_RECORDS + 1) if head > cursor else []
        texts = [record.text for _, record in tail if not record.is_gate_draft]
        if texts and self._store.is_team:
            return True  # With the server down there is no scan: only the index can answer.
        return len(tail) > _SCANNED_RECORDS or sum(map(len, texts)) > _SCANNED_CHARACTERS

    def catch_up(self, progress: Progress, *, from_nothing: bool = False) -> None:
        reader = self._store.reader
        index = None if from_nothing else self._usable(reader)[0]
        if index and not reader.count_changed_after(index.cursor.head.position):
            return
        try:
            if from_nothing:
                with self._locked(_WAIT_SECONDS):
                    self._discard()
            self._advance(reader, math.inf, _WAIT_SECONDS, progress=progress)
        except IndexFault as error:
            raise StoreUnavailable(
                f"Cannot write the search index in {self.folder}: {error}.",
                "The records are safe, and recall still finds them.",
            ) from error

    def check(self) -> list[str]:
        reader = self._store.reachable_reader([])
        fault = self._usable(reader, thorough=True)[1]
        if not fault:
            return []
        try:
            with self._locked(0):
                if fault := self._usable(reader, thorough=True)[1]:
                    self._discard()
        except (StoreUnavailable, IndexFault) as error:
            return [f"The search index is {fault}, and cannot be replaced now: {error}"]
        return [f"The search index is {fault}. The next searches make it again."] if fault else []

    def lag(self) -> int:
        reader = self._store.reader
        index = self._usable(reader)[0]
        return reader.count_changed_after(index.cursor.head.position if index else 0)

    def close(self) -> None:
        self._files, self._index, self._latest = {}, None, None

    def _usable(
        self, reader: Reader | None, *, thorough: bool = False
    ) -> tuple[IndexView | None, str]:
        """The index, or else what is wrong with it."""
        while True:
            files: IndexFiles = {}
            try:
                with faults():
                    files = integrity.listing(self.folder)
                    index = self._opened(files, thorough)
                if index is None:
                    return None, "missing" if self._built.exists() else ""
                if reader and not reader.log.holds(index.cursor.head):
                    self.close()
                    return None, "made for another ledger"
                return index, ""
            except OtherFormat:
                return None, "made by another release"
            except IndexFault as fault:
                self.close()
                # Another process may have committed while this one was reading.
                if not files or integrity.listing(self.folder).get(META) == files.get(META):
                    return None, f"damaged ({fault})"

    def _opened(self, files: IndexFiles, thorough: bool) -> IndexView | None:
        # Checked on every call: reading a mapped file that has been cut short kills the process.
        if thorough or files != self._files:
            self.close()
            if META in files and integrity.verify(self.folder, files, thorough=thorough):
                self._index = IndexView(self.folder, files)
            self._files = files
        return self._index

    def _advance(
        self,
        reader: Reader,
        deadline: float,
        wait: float,
        *,
        suspect: bool = False,
        progress: Progress = unwatched,
    ) -> None:
        from ledger.search.indexer import advance

        with self._locked(wait):
            index = self._usable(reader, thorough=suspect)[0]
            if index is None:
                self._discard()
            advance(self.folder, index, reader, deadline, progress)
            self._built.touch(0o600)

    @contextmanager
    def _locked(self, wait: float) -> Iterator[None]:
        from ledger.store.lock import WriteLock

        with WriteLock(self._store.folder / "index.lock").held(wait), faults():
            yield

    def _discard(self) -> None:
        import shutil

        self.close()
        if self.folder.is_symlink() or self.folder.is_file():
            self.folder.unlink()
        elif self.folder.exists():
            shutil.rmtree(self.folder)


def _share(deadline: float, most: float) -> float:
    """A caller with no deadline wants a whole answer."""
    now = time.monotonic()
    return deadline if deadline == math.inf else now + min((deadline - now) * 0.4, most)


def _shortfall(reader: Reader, corpus: Corpus, fault: str, refusal: str) -> list[str]:
    if not (fault or corpus.unscanned):
        return []
    state = f"The search index was {fault}" if fault else "The search index is behind"
    if not corpus.unscanned:
        outcome = "every record was read instead" if refusal else "it has been made again"
        return [f"{state}; {outcome}, and this answer is complete."]
    share = 100 - math.ceil(100 * corpus.unscanned / max(reader.count(Where()), 1))
    remedy = refusal or "Each search indexes more; `ledger sync` finishes it."
    return [f"{state}, so this answer covers {share}% of the records. {remedy}"]
