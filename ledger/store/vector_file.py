"""The disposable file of embeddings. Its errors are the driver's, and never the store's."""

import os
import sqlite3
from collections.abc import Iterable
from pathlib import Path

from ledger.files import open_private
from ledger.store import compiled

Embedding = tuple[int, int, str, str, bytes]
"""A record's position, that of its last event, its kind, when it was made, and its vector."""


class VectorFile:
    def __init__(self, path: Path) -> None:
        os.close(open_private(path, os.O_RDONLY))
        self._database = sqlite3.connect(path)
        try:
            self._database.execute("PRAGMA synchronous=OFF")
            self._database.execute(compiled.CREATE_VECTORS)
        except sqlite3.Error:
            self.close()
            raise

    def is_empty(self) -> bool:
        return not self._database.execute(compiled.ANY_VECTOR).fetchall()

    def put(self, embeddings: Iterable[Embedding]) -> None:
        with self._database:
            self._database.executemany(compiled.REPLACE_VECTOR, embeddings)

    def changed_after(self, position: int) -> Iterable[Embedding]:
        return self._database.execute(compiled.VECTORS_CHANGED, [position])

    def close(self) -> None:
        self._database.close()
