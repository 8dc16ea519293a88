"""What a plan proposes: its sentences, less what they keep out, ask about or tell of the past."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from ledger.text.document import Sentence, document_of
from ledger.text.mood import governor_of
from ledger.text.names import Occurrence, may_be_in, occurrences, spellings
from ledger.text.negation import tokens
from ledger.text.roles.labels import sense_of
from ledger_checks.ruled_out.cues import QUALIFIERS, WORD, stem_of

_ENOUGH = 0.75
_WIDEST_GAP = 6
_BACKGROUND = re.compile(
    r"(?i)\W*(?:context|background|problem|motivation|current|today|research|comparison|"
    r"risks?|future|open questions|consequences|rationale|why)\b"
)


class Proposals:
    def __init__(self, text: str) -> None:
        self._text, self._lowered = text, text.lower()
        self._stems = {stem_of(word)[0] for word in set(WORD.findall(text))}

    def naming(self, name: str, *, as_written: bool) -> Iterator[Occurrence]:
        """`as_written` is for a name that is also a word, as "Treat" is."""
        if may_be_in(name, self._lowered):
            for found in occurrences(spellings(name), document_of(self._text)):
                is_first = not found.sentence.text[: found.start].strip("*_ ")
                is_word = found.spelling.islower() or is_first or found.sentence.block.is_heading
                if not (as_written and is_word) and _is_proposed(found):
                    yield found

    def saying(self, phrase: dict[str, float]) -> Iterator[dict[str, Occurrence]]:
        """For each sentence that has most of the phrase close together, those of its words."""
        if not _covers(phrase, self._stems):
            return
        by_sentence: dict[int, list[tuple[int, str, Occurrence]]] = defaultdict(list)
        for stem in phrase:
            for index, found in self._words.get(stem, ()):
                by_sentence[found.sentence.start].append((index, stem, found))
        for words in by_sentence.values():
            gap = 2 if len(phrase) <= 2 else _WIDEST_GAP
            for run in _runs(sorted(words, key=lambda each: each[0]), gap):
                if _covers(phrase, set(run)):
                    proposed = {stem: each for stem, each in run.items() if _is_proposed(each)}
                    if len(proposed) == len(run):
                        yield proposed

    @cached_property
    def _words(self) -> dict[str, list[tuple[int, Occurrence]]]:
        found = defaultdict(list)
        for sentence in document_of(self._text):
            for index, word in enumerate(
                () if sentence.block.is_code else WORD.finditer(sentence.text)
            ):
                found[stem_of(word[0])[0]].append(
                    (index, Occurrence(word[0], sentence, word.start()))
                )
        return found


def _covers(phrase: dict[str, float], stems: set[str]) -> bool:
    had = sum(weight for stem, weight in phrase.items() if stem in stems)
    needed = phrase.keys() if len(phrase) <= 2 else phrase.keys() & QUALIFIERS
    return had >= _ENOUGH * sum(phrase.values()) and needed <= stems


def _runs(words: list[tuple[int, str, Occurrence]], gap: int) -> Iterator[dict[str, Occurrence]]:
    run: dict[str, Occurrence] = {}
    last = 0
    for index, stem, found in words:
        if run and index - last > gap:
            yield run
            run = {}
        run.setdefault(stem, found)
        last = index
    yield run


def _is_proposed(found: Occurrence) -> bool:
    sentence = found.sentence
    if sentence.block.is_code or sentence.text.rstrip("*_ ").endswith("?") or found.is_kept_out:
        return False
    governor = governor_of(tokens(sentence.text[: found.start])[-20:])
    return not (governor and governor.is_past) and not _is_background(sentence)


def _is_background(sentence: Sentence) -> bool:
    block = sentence.block
    nearest = (block.field, *block.leads[-1:], *block.headings[:-1][:2], *block.headings[:1])
    return any(_BACKGROUND.match(each) or sense_of(each) == "reference" for each in nearest if each)
