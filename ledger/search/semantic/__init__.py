"""The `semantic` extra: finds records by meaning, for processes that can afford to load a model."""

import math
import time
from pathlib import Path
from typing import TYPE_CHECKING

from ledger.errors import LedgerError
from ledger.progress import Progress, unwatched
from ledger.search.query import Scope
from ledger.store.reader import Reader

if TYPE_CHECKING:
    from ledger.search.semantic.vectors import Vectors

_SECONDS_PER_SEARCH = 30.0


class NoModel(LedgerError):
    """The model or its vectors cannot be used."""


class Semantic:
    """For one thread at a time."""

    def __init__(self, model: str, folder: Path) -> None:
        self._model = model
        self._folder = folder
        self._vectors: Vectors | None = None
        self._fault = ""

    def nearest(
        self,
        reader: Reader,
        text: str,
        scope: Scope,
        degraded: list[str],
        deadline: float = math.inf,
    ) -> dict[int, float]:
        """The closest records' positions, with their cosines."""
        try:
            vectors = self._loaded()
            stop = min(time.monotonic() + _SECONDS_PER_SEARCH, deadline)
            if behind := vectors.advance(reader, stop, unwatched):
                degraded.append(f"{behind} records are matched by their words only, so far.")
            return vectors.nearest(text, scope)
        except NoModel as error:
            degraded.append(f"Recall matched words only, not meaning. {error}")
            return {}

    def catch_up(self, reader: Reader, progress: Progress) -> list[str]:
        try:
            self._loaded().advance(reader, math.inf, progress)
        except NoModel as error:
            return [f"Records were not embedded. {error}"]
        return []

    def _loaded(self) -> "Vectors":
        """A model that failed to load is not tried again: that can mean a long time-out."""
        if self._vectors is None and not self._fault:
            try:
                from ledger.search.semantic.embedder import Embedder
                from ledger.search.semantic.vectors import Vectors

                self._vectors = Vectors(Embedder(self._model), self._folder)
            except ImportError as error:
                self._fault = f"{error.name} is missing: install `recall-ledger[semantic]`."
            except Exception as error:  # The hub, the tokenizer and ONNX share no narrower class.
                cause = str(error).strip().partition("\n")[0][:200]
                self._fault = f"Cannot load {self._model}, the semantic model: {cause}"
        if self._vectors is None:
            raise NoModel(self._fault)
        return self._vectors
