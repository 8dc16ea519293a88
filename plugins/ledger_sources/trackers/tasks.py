"""What every tracker's records share: distinct keys, labelled text and link types."""

import re
from collections import Counter
from collections.abc import Iterable

from ledger.model.ids import slug

DEPENDS_ON = "depends-on"
BLOCKS = "blocks"
RELATED = "related"


class DistinctKeys:
    """For records that share an id within one file."""

    def __init__(self) -> None:
        self._taken: Counter[str] = Counter()

    def take(self, key: str, title: str) -> str:
        """The first record keeps its key. Later ones add their title, which outlasts reordering."""
        if self._taken[key]:
            key = f"{key}~{slug(title)}"
        self._taken[key] += 1
        return key if self._taken[key] == 1 else f"{key}~{self._taken[key]}"


def sections(opening: str, labelled: Iterable[tuple[str, str]]) -> str:
    """One Markdown text from a tracker's separate fields."""
    parts = [opening, *(f"## {label}\n\n{text}" for label, text in labelled if text)]
    return "\n\n".join(filter(None, parts))


def link_type(words: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", words))).lower()
