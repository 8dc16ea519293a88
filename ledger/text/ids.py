"""The words of a text that may be ids, by their shape alone."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ledger.model.ids import id_key, is_uid

_NUMBER = r"[0-9]+(?:\.[0-9]+)*+"
# ASCII classes on purpose: Chinese and Japanese put no space around an id.
_WORD = re.compile(
    rf"\{{{_NUMBER}\}}"
    r"|(?<![A-Za-z0-9_.-])[0-9]{3,5}+-[A-Za-z0-9_-]++\.(?:md|rst|adoc)\b"
    r"|(?<![A-Za-z0-9_])[A-Za-z][A-Za-z0-9_]*+(?:[-‐‑–][A-Za-z0-9_]++)*+(?:\.[0-9]++)*+"
)
_NUMBER_AFTER = re.compile(rf"(?:[ \u00a0]#?|#)({_NUMBER})(?![A-Za-z0-9_%]|[-/:,][0-9])")
_NEXT_NUMBER = re.compile(rf"(?:,? (?:and|or|&) |, ?)#?({_NUMBER})(?![A-Za-z0-9_%]|[-/:][0-9])")
_EMPHASIS = re.compile(r"(?<!\w)_{1,3}(?=[A-Za-z{])|(?<=[A-Za-z0-9}])_{1,3}(?!\w)")
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_GLUED = re.compile(rf"[A-Za-z]{{2,}}{_NUMBER}")
_SEPARATOR = re.compile("[-‐‑–]")
_LINE_START = re.compile(r"[ \t>#*_+-]*(?:\[[ xX]\] *)?(?:[0-9]+[.)] *)?[*_]*")
_LABEL_END = re.compile(r"[*_]*(?::|\.(?= )| +[-–—] )")

# Before a space and a number, any other lower-case word is only a word: "back 2 steps".
_SPOKEN_PREFIXES = frozenset({"adr", "dr", "id", "rfc", "task", "subtask", "decision"})
_STEP_WORDS = frozenset({"task", "subtask", "decision"})
NEARBY = 80
_PARTS_TRIED = 6
_LONGEST_ID = 500


class Candidate(NamedTuple):
    start: int
    end: int
    key: str
    must_exist: bool
    """It looks so much like an id that, with a known prefix, not finding it is worth saying."""
    is_file_name: bool = False
    """As in `0007-poll.md`, which names only the decision that is in such a file."""


def candidate_groups(text: str) -> list[list[Candidate]]:
    """For each word that may hold ids, its readings: leftmost first, then longest."""
    text = _unadorned(text)
    steps: set[str] = set()
    found = (match for match in _WORD.finditer(text) if len(match[0]) <= _LONGEST_ID)
    groups = [group for match in found for group in _groups_at(text, match, steps)]
    # Where a plan has a heading "Task 2: add the column", its "after task 2" means that step.
    return [each for each in groups if each[0].key not in steps or "-" in _spelling(text, each[0])]


def _spelling(text: str, candidate: Candidate) -> str:
    return text[candidate.start : candidate.end]


def _unadorned(text: str) -> str:
    """Of the same length, without emphasis marks and full-width forms."""
    if not text.isascii():
        text = text.translate(_FULL_WIDTH)
    return _EMPHASIS.sub(lambda marks: "*" * len(marks[0]), text) if "_" in text else text


def _groups_at(text: str, match: re.Match[str], steps: set[str]) -> Iterator[list[Candidate]]:
    word, (start, end) = match[0], match.span()
    if word[0].isdigit():
        key = id_key(f"adr-{word.partition('-')[0]}")
        yield [Candidate(start, end, key, False, is_file_name=True)]
    elif _SEPARATOR.search(word):
        yield list(_hyphenated(word, start))
    elif word[0] == "{" or is_uid(word):
        yield [Candidate(start, end, id_key(word), word[0] == "{")]
    elif _GLUED.fullmatch(word) or "_" in word:
        yield [Candidate(start, end, id_key(word), False)]
    elif (number := _NUMBER_AFTER.match(text, end)) and _is_spoken_prefix(word):
        key = id_key(f"{word}-{number[1]}")
        if word.lower() in _STEP_WORDS and _labels_a_step(text, match, number):
            steps.add(key)
        else:
            yield [Candidate(start, number.end(), key, word.lower() not in _STEP_WORDS)]
    elif number and word.endswith("s") and _is_spoken_prefix(word[:-1]):
        while number:
            key = id_key(f"{word[:-1]}-{number[1]}")
            yield [Candidate(start, number.end(), key, False)]
            number = _NEXT_NUMBER.match(text, number.end())
            start = number.start(1) if number else start


def _hyphenated(word: str, offset: int) -> Iterator[Candidate]:
    """The whole word, then runs of its parts: `DR-047-mandated`, `pre-ADR-12`."""
    cuts = [cut.start() for cut in _SEPARATOR.finditer(word)]
    has_digit = any(character.isdigit() for character in word[cuts[-1] :])
    yield Candidate(offset, offset + len(word), id_key(word), has_digit)
    starts = [0, *(cut + 1 for cut in cuts[:_PARTS_TRIED])]
    for start in starts:
        for end in reversed([*cuts[:_PARTS_TRIED], len(word)]):
            part = word[start:end]
            if part and part != word and part[0].isalpha() and not part.replace("-", "").isalpha():
                yield Candidate(offset + start, offset + end, id_key(part), False)


def _is_spoken_prefix(word: str) -> bool:
    return word.lower() in _SPOKEN_PREFIXES or (word.isupper() and len(word) > 1)


def _labels_a_step(text: str, word: re.Match[str], number: re.Match[str]) -> bool:
    """As in "Task 2: add the column", at the start of a line."""
    nearby = max(0, word.start() - NEARBY)
    line_start = text.rfind("\n", nearby, word.start()) + 1 or nearby
    starts_line = _LINE_START.fullmatch(text, line_start, word.start())
    return bool(starts_line and _LABEL_END.match(text, number.end()))
