"""What is asked for, and among which records."""

import re
from collections import Counter
from collections.abc import Collection
from functools import cached_property, lru_cache
from typing import NamedTuple

from ledger.search.passages import DRAFT
from ledger.search.terms import CODE, stem, terms, terms_by_chunk

_HYPHENATED = re.compile(r"\b[A-Za-z]{1,30}(?:-[A-Za-z]{1,30}){1,5}\b")
_WORD = re.compile(r"\w{1,80}")
_SHORT, _LONG = 6, 12
_REPEATS = 8


class Scope(NamedTuple):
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

    @cached_property
    def spellings(self) -> dict[str, str]:
        """For each term, the first word that is just that term, with nothing around it."""
        found = {}
        words = [*reversed(dict.fromkeys(_WORD.findall(self.text)))]
        for word, its_terms in zip(words, terms_by_chunk(words), strict=True):
            whole = its_terms[-2:]
            if len(whole) == 1 or (whole and whole[-1].startswith(CODE)):
                found.update(dict.fromkeys(whole, word))
        for word in _HYPHENATED.findall(self.text):
            found.setdefault(stem(word.lower().replace("-", "")), word)
        return found


@lru_cache(maxsize=2)
def question_of(text: str) -> Question:
    return Question(text)
