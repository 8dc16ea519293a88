"""Loosely typed values from JSON and front matter."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from ledger.text.dates import parse_date

_NOTHING = ("null", "~")


@lru_cache(maxsize=1024)
def plain_key(key: str) -> str:
    """One spelling for `createdAt`, `created_at` and `Created at`."""
    return "".join(filter(str.isalnum, key)).lower()


class LooseRow:
    """A mapping whose keys ignore case and separators. Getters take the first key that is set."""

    __slots__ = ("_values", "raw")

    def __init__(self, raw: Mapping[str, Any]) -> None:
        self.raw = raw
        self._values = {plain_key(key): value for key, value in raw.items()}

    def __bool__(self) -> bool:
        return bool(self._values)

    def __contains__(self, key: str) -> bool:
        return plain_key(key) in self._values

    def get(self, *keys: str) -> Any:
        for key in keys:
            value = self._values.get(plain_key(key))
            if value not in (None, "", [], {}, *_NOTHING):
                return value
        return None

    def text(self, *keys: str) -> str:
        return as_text(self.get(*keys))

    def date(self, *keys: str, day_first: bool = False) -> str | None:
        return parse_date(self.get(*keys), day_first)

    def items(self, *keys: str) -> list[Any]:
        value = self.get(*keys)
        if value is None:
            return []
        return value if isinstance(value, list) else [value]

    def names(self, *keys: str) -> list[str]:
        """A list of short texts, which may have been typed as one with commas."""
        value = self.get(*keys)
        parts = value.split(",") if isinstance(value, str) else self.items(*keys)
        return [name for part in parts if (name := as_text(part))]


def as_text(value: object) -> str:
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, list):
        return "\n".join(filter(None, map(as_text, value)))
    if isinstance(value, dict):
        return "\n".join(f"{key}: {as_text(each)}" for key, each in value.items())
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)
