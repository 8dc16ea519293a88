"""One vector a record, kept among the index's files so that whatever removes those removes it."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np

from ledger.model.records import Record
from ledger.progress import Progress
from ledger.search.passages import searched_kind, searched_text
from ledger.search.query import Scope
from ledger.search.semantic import NoModel
from ledger.search.semantic.embedder import Embedder
from ledger.store.reader import Reader
from ledger.store.vector_file import Embedding, VectorFile

_PAGE = 32
_NEAREST = 40


class Vectors:
    def __init__(self, embedder: Embedder, folder: Path) -> None:
        self._embedder = embedder
        # The dot keeps it out of the listing by which a change to the index is noticed.
        self._path = folder / f".vectors-{embedder.fingerprint}"
        self._forget()

    def advance(self, reader: Reader, deadline: float, progress: Progress) -> int:
        """Embed what has changed, oldest first. Returns how many records are left."""
        with self._database() as database:
            if database.is_empty():
                self._forget()
            self._load(database)
            head = reader.log.head().position
            total, done = reader.count_changed_after(self._cursor), 0
            while page := reader.changed_between(self._cursor, head, _PAGE):
                if time.monotonic() > deadline:
                    return total - done
                rows = [self._row(changed, record) for changed, record in page]
                database.put(rows)
                self._load(database)
                done += len(page)
                progress("Embedding", done, max(done, total))
        return 0

    def nearest(self, text: str, scope: Scope) -> dict[int, float]:
        cosines = self._matrix[: len(self._labels)] @ self._embedder.vector(text)
        found = {}
        for place in np.argsort(-cosines):
            position, kind, created_at = self._labels[place]
            if scope.admits(kind, created_at):
                found[position] = float(cosines[place])
                if len(found) == _NEAREST:
                    break
        return found

    def _forget(self) -> None:
        self._cursor = 0
        self._places: dict[int, int] = {}
        self._labels: list[tuple[int, str, str]] = []
        self._matrix = np.zeros((_PAGE, self._embedder.width), np.float32)

    def _row(self, changed: int, record: Record) -> Embedding:
        vector = np.zeros(self._embedder.width, np.float32)
        if not (record.erased or record.is_gate_draft):
            vector = self._embedder.vector(f"{record.title}\n{searched_text(record)}")
        packed = vector.astype("<f2").tobytes()
        return record.position, changed, searched_kind(record), record.created_at, packed

    def _load(self, database: VectorFile) -> None:
        for position, changed, kind, created_at, vector in database.changed_after(self._cursor):
            place = self._places.setdefault(position, len(self._labels))
            if place == len(self._matrix):
                self._matrix = np.concatenate([self._matrix, np.zeros_like(self._matrix)])
            self._matrix[place] = np.frombuffer(vector, "<f2")
            self._labels[place : place + 1] = [(position, kind, created_at)]
            self._cursor = changed

    @contextmanager
    def _database(self) -> Iterator[VectorFile]:
        try:
            with closing(VectorFile(self._path)) as database:
                yield database
        except (OSError, ValueError, sqlite3.Error) as error:
            self._forget()
            raise NoModel(
                f"Cannot use {self._path}: {error}.", "`ledger rebuild` makes it again."
            ) from error
