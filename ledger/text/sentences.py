"""Tells running text from fenced code, and cuts it into sentences and clauses.

A follow-up's key is a fingerprint of its sentence, so moving a cut brings closed ones back as new.
"""

import re
from collections.abc import Iterator

Span = tuple[int, int]

_SENTENCE_END = r"(?<!e\.g\.)(?<!i\.e\.)(?<!vs\.)(?<=[.!?])[*_]*\s+(?=[^a-z\s]|\S+[./_-]\w)"
# In a chat, a sentence may open in lower case, and a line may end without a stop.
_TYPED_END = r"(?<!e\.g\.)(?<!i\.e\.)(?<!vs\.)(?<=[.!?])[*_]*\s+|\n\s*|(?<=[。！？])"
_CLAUSE_END = r";\s|\s[—\u2013]\s|,? but\s|, (?:and|so|though)\s"
_PHRASE_END = r"[;\n|]|[,.!?](?=\s|$)| (?:and|but|while|plus|with) | [—–-] "
_REQUEST_END = r"(?<=[.!?;])\s+|\n|,? (?:and )?(?:then|now|but|also) |,? and (?=\w+ the )"
# For the frequent hooks, which cannot afford to load the Markdown parser.
_FENCED = r"(?ms)^[ \t]*(```|~~~)\w*(.*?)(?:^[ \t]*\1|\Z)"


def fenced_code(text: str) -> list[str]:
    """What each fence holds. One that is left open runs to the end."""
    return [code.strip() for _, code in re.findall(_FENCED, text)]


def without_fenced_code(text: str) -> str:
    return re.sub(_FENCED, "", text)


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


def phrase_spans(text: str) -> Iterator[Span]:
    """Finer than clauses: each item of a list, and each cell of a row, is one."""
    return _between(_PHRASE_END, text, 0, None)


def request_spans(text: str) -> Iterator[Span]:
    """Each thing that a prompt asks for, as in "fix the typo, then debug the export"."""
    return _between(_REQUEST_END, text, 0, None)


def _between(cuts: str, text: str, start: int, end: int | None) -> Iterator[Span]:
    end = len(text) if end is None else end
    for cut in re.compile(cuts).finditer(text, start, end):
        if text[start : cut.start()].strip():
            yield start, cut.start()
        start = cut.end()
    if text[start:end].strip():
        yield start, end
