"""Keys for records that share an id within one file."""

from collections import Counter

from ledger.model.ids import slug


class DistinctKeys:
    def __init__(self) -> None:
        self._taken: Counter[str] = Counter()

    def take(self, key: str, title: str) -> str:
        """The first record keeps its key. Later ones add their title, which outlasts reordering."""
        if self._taken[key]:
            key = f"{key}~{slug(title)}"
        self._taken[key] += 1
        return key if self._taken[key] == 1 else f"{key}~{self._taken[key]}"
