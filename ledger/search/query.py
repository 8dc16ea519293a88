"""What is asked for, and among which records."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

from ledger.search.passages import DRAFT, Passage
from ledger.search.terms import terms


@dataclass(slots=True, frozen=True)
class Scope:
    kinds: Collection[str] = ()
    since: str | None = None
    before: str | None = None
    outdated: Collection[int] = ()
    """Positions of the records that have changed since they were indexed."""

    def admits_kind(self, kind: str) -> bool:
        return kind in self.kinds if self.kinds else kind != DRAFT

    def admits(self, passage: Passage) -> bool:
        return (
            self.admits_kind(passage.kind)
            and (not self.since or passage.created_at >= self.since)
            and (not self.before or passage.created_at < self.before)
        )


class Question:
    def __init__(self, text: str) -> None:
        self.text = text
        self.counts = Counter(terms(text))
