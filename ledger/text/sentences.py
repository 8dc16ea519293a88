"""Cuts running text into sentences and clauses.

A follow-up's key is a fingerprint of its sentence, so moving a cut brings closed ones back as new.
"""

import re
from collections.abc import Iterator

Span = tuple[int, int]

_SENTENCE_END = re.compile(
    r"(?<!e\.g\.)(?<!i\.e\.)(?<!vs\.)(?<=[.!?])[*_]*\s+(?=[^a-z\s]|\S+[./_-]\w)"
)
# In a chat, a sentence may open in lower case, and a line may end without a stop.
_TYPED_END = re.compile(r"(?<!e\.g\.)(?<!i\.e\.)(?<!vs\.)(?<=[.!?])[*_]*\s+|\n\s*|(?<=[。！？])")
_CLAUSE_END = re.compile(r";\s|\s[—\u2013]\s|,? but\s|, (?:and|so|though)\s")


def sentences(text: str, *, typed: bool = False) -> list[str]:
    """Each on one line. `typed` is for what a person types: any stop or new line ends one."""
    return [" ".join(text[a:b].split()) for a, b in sentence_spans(text, typed=typed)]


def sentence_spans(
    text: str, start: int = 0, end: int | None = None, *, typed: bool = False
) -> Iterator[Span]:
    return _between(_TYPED_END if typed else _SENTENCE_END, text, start, end)


def clauses(sentence: str) -> list[str]:
    """The parts that could each stand as a sentence."""
    return [sentence[a:b] for a, b in clause_spans(sentence)]


def clause_spans(text: str, start: int = 0, end: int | None = None) -> Iterator[Span]:
    return _between(_CLAUSE_END, text, start, end)


def _between(cuts: re.Pattern[str], text: str, start: int, end: int | None) -> Iterator[Span]:
    end = len(text) if end is None else end
    for cut in cuts.finditer(text, start, end):
        if text[start : cut.start()].strip():
            yield start, cut.start()
        start = cut.end()
    if text[start:end].strip():
        yield start, end
