"""A cache for the innermost loops, where even `functools.cache` costs too much."""

from collections.abc import Callable
from typing import TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")

_MOST_ENTRIES = 60_000


class Memo(dict[Key, Value]):
    """`memo[key]` is `compute(key)`. It starts afresh when it is full."""

    def __init__(self, compute: Callable[[Key], Value]) -> None:
        self._compute = compute

    def __missing__(self, key: Key) -> Value:
        if len(self) >= _MOST_ENTRIES:
            self.clear()
        value = self[key] = self._compute(key)
        return value
