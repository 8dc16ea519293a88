"""What a plan proposes: its sentences, less what they keep out, ask about or tell of the past."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from ledger.text.document import Sentence, document_of
from ledger.text.mood import governor_of, is_ahead
from ledger.text.names import Occurrence, may_be_in, occurrences, spellings
from ledger.text.negation import tokens
from ledger.text.roles.marks import lists_finished_work
from ledger_checks.ruled_out.cues import QUALIFIERS, WORD, stem_of, telling

_ENOUGH = 0.75
_SHORT, _WIDEST_GAP = 3, 6
_BACKGROUND = re.compile(
    r"(?i)[\W\d]*(?:context|background|problem|motivation|current|today|research|comparison|"
    r"risks?|future|open questions|consequences|rationale|why|references?|related|see also)\b"
)
_IN_CODE = re.compile(r"`[^`]*`|(?<![^\s`])\S*[\w)][/_]\w\S*")


class Proposals:
    def __init__(self, text: str) -> None:
        self._text, self._lowered = text, text.lower()
        self._stems = {stem_of(word)[0] for word in set(WORD.findall(text))}

    def naming(self, name: str, *, as_written: bool) -> Iterator[Occurrence]:
        """`as_written` is for a name that may also be a word, as "Treat" is."""
        if not may_be_in(name, self._lowered):
            return
        for found in occurrences(spellings(name), document_of(self._text)):
            sentence = found.sentence
            is_word = found.spelling.isalpha() and found.spelling.islower()
            has_capital_anyway = sentence.block.is_heading or not sentence.text[
                : found.start
            ].strip("*_ ")
            if as_written and (is_word or has_capital_anyway):
                continue
            if _is_proposed(found) and (not is_word or _is_a_step(sentence)):
                yield found

    def saying(self, phrase: dict[str, float], *, loosely: bool) -> Iterator[dict[str, Occurrence]]:
        """For each step that has most of the phrase close together, those of its words."""
        if not _covers(phrase, self._stems):
            return
        by_sentence: dict[int, list[tuple[int, str, Occurrence]]] = defaultdict(list)
        for stem in phrase:
            for index, found in self._words.get(stem, ()):
                by_sentence[found.sentence.start].append((index, stem, found))
        gap = 2 if len(telling(phrase)) < _SHORT and not loosely else _WIDEST_GAP
        for words in by_sentence.values():
            for run in _runs(sorted(words, key=lambda each: each[0]), gap):
                first, *others = run.values()
                if not (_covers(phrase, set(run)) and _is_a_step(first.sentence)):
                    continue
                if _is_proposed(first) and not any(each.is_kept_out for each in others):
                    yield run

    @cached_property
    def _words(self) -> dict[str, list[tuple[int, Occurrence]]]:
        """Outside code and paths, whose parts are no words of the sentence."""
        found = defaultdict(list)
        for sentence in (each for each in document_of(self._text) if not each.block.is_code):
            prose = _IN_CODE.sub(lambda code: " " * len(code[0]), sentence.text)
            for index, word in enumerate(WORD.finditer(prose)):
                occurrence = Occurrence(word[0], sentence, word.start())
                found[stem_of(word[0])[0]].append((index, occurrence))
        return found


def _covers(phrase: dict[str, float], stems: set[str]) -> bool:
    had = sum(weight for stem, weight in phrase.items() if stem in stems)
    needed = telling(phrase) if len(telling(phrase)) <= _SHORT else phrase.keys() & QUALIFIERS
    is_bare = len(telling(phrase)) < 2 and not phrase.keys() <= stems
    return had >= _ENOUGH * sum(phrase.values()) and needed <= stems and not is_bare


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


def _is_a_step(sentence: Sentence) -> bool:
    return sentence.block.ticked is False or is_ahead(tokens(sentence.text))


def _is_proposed(found: Occurrence) -> bool:
    sentence = found.sentence
    if sentence.block.is_code or sentence.text.rstrip("*_ ").endswith("?") or found.is_kept_out:
        return False
    governor = governor_of(tokens(sentence.text[: found.start])[-20:])
    return not (governor and governor.is_past) and not _is_background(sentence)


def _is_background(sentence: Sentence) -> bool:
    block = sentence.block
    if lists_finished_work(block):
        return True
    # The title of the whole plan says nothing of the part that a sentence plays.
    headings = block.headings[:-1][:2] or [each for each in block.headings if " " not in each]
    return any(map(_BACKGROUND.match, (block.field, *block.leads[-1:], *headings)))
