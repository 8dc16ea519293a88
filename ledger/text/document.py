"""A Markdown text as blocks and sentences, each with its offsets and the labels above it."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from ledger.text.blocks import Block, blocks_of
from ledger.text.sentences import Span, sentence_spans

_LONGEST_SENTENCE = 800
_UNSPACED = re.compile(r"[^。！？]+[。！？]*")


@dataclass(slots=True, frozen=True)
class Sentence:
    start: int
    end: int
    text: str
    block: Block


class Document:
    def __init__(self, text: str) -> None:
        self.text = text
        self.blocks = blocks_of(text)
        self._sentences = [
            Sentence(start, end, text[start:end], block)
            for block in self.blocks
            for start, end in _spans(text, block)
        ]
        self._starts = [each.start for each in self._sentences]

    def __iter__(self) -> Iterator[Sentence]:
        return iter(self._sentences)

    def sentence_at(self, position: int) -> Sentence:
        """Outside every sentence, as in an HTML comment, an empty one of code."""
        index = bisect_right(self._starts, position) - 1
        if index >= 0 and position < self._sentences[index].end:
            return self._sentences[index]
        return Sentence(position, position, "", Block(position, position, "code"))

    def after(self, sentence: Sentence) -> Sentence | None:
        index = bisect_right(self._starts, sentence.start)
        return self._sentences[index] if index < len(self._sentences) else None


@lru_cache(maxsize=4)
def document_of(text: str) -> Document:
    """Several checks read the same text, one after another."""
    return Document(text)


def _spans(text: str, block: Block) -> Iterator[Span]:
    whole = [(block.start, block.end)]
    for span in whole if block.is_code else sentence_spans(text, block.start, block.end):
        for part in _UNSPACED.finditer(text, *span):
            start, end = part.span()
            while end - start > _LONGEST_SENTENCE:
                limit = start + _LONGEST_SENTENCE
                cut = text.rfind(" ", start, limit) + 1 or limit
                yield start, cut
                start = cut
            yield start, end
