"""What is asked for, and among which records."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

from ledger.search.passages import DRAFT
from ledger.search.terms import terms

_SHORT, _LONG = 6, 12
_REPEATS = 8


@dataclass(slots=True, frozen=True)
class Scope:
    kinds: Collection[str] = ()
    since: str | None = None
    before: str | None = None
    outdated: Collection[int] = ()
    """Positions of the records that have changed since they were indexed."""

    def admits_kind(self, kind: str) -> bool:
        return kind in self.kinds if self.kinds else kind != DRAFT

    def admits(self, kind: str, created_at: str) -> bool:
        return (
            self.admits_kind(kind)
            and (not self.since or created_at >= self.since)
            and (not self.before or created_at < self.before)
        )


class Question:
    def __init__(self, text: str) -> None:
        self.text = text
        self.counts = Counter(terms(text))
        is_question = "\n" not in text.strip() and text.rstrip().endswith("?")
        short = _SHORT * 2 if is_question else _SHORT
        self.planlike = min(max(len(self.counts) - short, 0) / (_LONG - _SHORT), 1.0)
        """From 0 for a few words to 1 for a whole plan, which is about the work in hand."""

    def emphasis(self, term: str) -> float:
        count = self.counts[term]
        return count * (_REPEATS + 1) / (count + _REPEATS)
