"""The words of a text that may be ids, by their shape alone."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from ledger.model.ids import id_key, is_uid

_NUMBER = r"[0-9]+(?:\.[0-9]+)*+"
_PARTS = r"(?:[-‐‑–][A-Za-z0-9_]++)"
# ASCII classes on purpose: Chinese and Japanese put no space around an id.
_WORD = re.compile(
    rf"\{{{_NUMBER}\}}"
    r"|(?P<file>(?<![A-Za-z0-9_.-])[0-9]{3,5}+-[A-Za-z0-9_-]++\.(?:md|rst|adoc)\b)"
    r"|(?P<issue>https?://[\w.-]++/(?P<repo>[\w.-]++/[\w.-]++)/(?:issues|pull)/(?P<page>[0-9]++)"
    r"|(?<![\w/.-])[\w.-]{1,40}+/[\w.-]{1,100}+#[0-9]++\b|(?<![\w&#/])#[1-9][0-9]*+(?![\w-]|\.\d))"
    rf"|(?P<slug>(?<![A-Za-z0-9_.:-])[0-9][A-Za-z0-9]*+{_PARTS}++(?:\.[0-9]++)*+)"
    rf"|(?<![A-Za-z0-9_])[A-Za-z][A-Za-z0-9_]*+{_PARTS}*+(?:\.[0-9]++)*+"
)
_NUMBER_AFTER = re.compile(rf"(?:[ \u00a0]#?|#)({_NUMBER})(?![A-Za-z0-9_%]|[-/:,][0-9])")
_PLACE_AFTER = re.compile(r"[ \u00a0]([0-9]+(?:[.-][0-9]+)*+[a-z]?)(?![\w%-]|[/:,][0-9])")
_NEXT_NUMBER = re.compile(rf"(?:,? (?:and|or|&) |, ?)#?({_NUMBER})(?![A-Za-z0-9_%]|[-/:][0-9])")
_EMPHASIS = re.compile(r"(?<!\w)_{1,3}(?=[A-Za-z{])|(?<=[A-Za-z0-9}])_{1,3}(?!\w)")
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_GLUED = re.compile(rf"[A-Za-z]{{2,}}{_NUMBER}")
_LETTERED = re.compile(rf"[A-Z]{_NUMBER}|[A-Z]+[0-9]+[a-z]")
_PADDED_PAIR = re.compile(r"0[0-9]-[0-9]{2}|[0-9]{2}-0[0-9]")
_DOTTED_PREFIX = re.compile(r"(?<![\w.])\w+\.$")
_SEPARATOR = re.compile("[-‐‑–]")
_LINE_START = re.compile(r"[ \t>#*_+|-]*(?:\[[ xX]\] *)?(?:[0-9]+[.)] *)?[*_]*")
_LABEL_END = re.compile(r"[*_]*(?::|\.(?= )| +[-–—(|]|[ \r]*(?:\n|$))")
# "Option #2", "the #1 cause", a criterion's own number after its box, and "color: #123".
_NO_ISSUE_BEFORE = re.compile(
    r"(?i)(?:\b(?:step|option|item|rule|point|question|criteri\w+|ac|number|attempt|try|risk|goal|"
    r"priority|phase|finding|example|case|line|row|idea|test|our|the|my)s? |\[[ x]\] |"
    r"\b(?:colou?rs?|background|fill|stroke|border|hex|shadow|gr[ae]y|black)\b[^#\n]{0,24})$"
)

# Before a space and a number, any other lower-case word is only a word: "back 2 steps".
_SPOKEN_PREFIXES = frozenset({"adr", "dr", "id", "rfc", "task", "subtask", "decision"})
_STEP_WORDS = frozenset({"task", "subtask", "decision"})
_ALSO_PLAIN_WORDS = frozenset({"phase", "change", "feature", "spec"})
_CONTAINERS = frozenset({"story", "epic", "plan", "milestone", "sprint"}) | _ALSO_PLAIN_WORDS
_ISSUE_WORDS = frozenset({"issue", "pr"})
NEARBY = 80
_PARTS_TRIED = 6
_LONGEST_ID = 500


class Candidate(NamedTuple):
    start: int
    end: int
    key: str
    must_exist: bool
    """It looks so much like an id that, with a known prefix, not finding it is worth saying."""
    only: Literal["file", "issue", "as-written"] | None = None
    """What alone it can name: the decision in the file `0007-poll.md`, an issue that is called
    `#12`, or a record whose id is `T012` to the letter."""


@lru_cache(maxsize=1)  # Several checks ask it of one plan.
def candidate_groups(text: str) -> list[list[Candidate]]:
    """For each word that may hold ids, its readings: leftmost first, then longest."""
    text = _unadorned(text)
    steps: set[str] = set()
    found = (match for match in _WORD.finditer(text) if len(match[0]) <= _LONGEST_ID)
    groups = [group for match in found for group in _groups_at(text, match, steps)]
    phases = {each[0].key for each in groups if each[0].key.startswith("phase-")}
    if any(each.startswith("phase-") for each in steps) or {"phase-1", "phase-2"} <= phases:
        steps |= phases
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
    if match["file"]:
        yield [Candidate(start, end, id_key(f"adr-{word.partition('-')[0]}"), False, "file")]
    elif match["issue"]:
        if word[0] != "#" or not _NO_ISSUE_BEFORE.search(text, max(0, start - NEARBY), start):
            name = f"{match['repo']}#{match['page']}" if match["page"] else word
            yield [Candidate(start, end, id_key(name), False, "issue")]
    elif match["slug"]:
        if re.search("[A-Za-z]", word) or _PADDED_PAIR.fullmatch(word):
            yield [each._replace(must_exist=False) for each in _hyphenated(word, start)]
    elif _SEPARATOR.search(word):
        yield [*_hyphenated(word, start), *_with_dotted_prefix(text, start, end)]
    elif word[0] == "{" or is_uid(word):
        yield [Candidate(start, end, id_key(word), word[0] == "{")]
    elif _GLUED.fullmatch(word) or "_" in word:
        yield [Candidate(start, end, id_key(word), False)]
    elif _LETTERED.fullmatch(word):
        yield [Candidate(start, end, id_key(word), False, "as-written")]
    elif word.lower() in _CONTAINERS and word not in ("SPEC", "FEATURE"):  # Those are prefixes.
        yield from _container(text, match, steps)
    elif number := _NUMBER_AFTER.match(text, end):
        yield from _spoken(text, match, number, steps)


def _spoken(
    text: str, word: re.Match[str], first: re.Match[str], steps: set[str]
) -> Iterator[list[Candidate]]:
    """As in "ADR 7", "issue 12" and "tasks 2 and 3"."""
    name, start = word[0], word.start()
    if name.lower() in _ISSUE_WORDS and "#" not in first[0]:
        own = Candidate(start, first.end(), id_key(f"{name}-{first[1]}"), False)
        yield [own, Candidate(start, first.end(), id_key(first[1]), False, "issue")]
    elif _is_spoken_prefix(name):
        key = id_key(f"{name}-{first[1]}")
        if name.lower() in _STEP_WORDS and _labels_a_step(text, word, first):
            steps.add(key)
        else:
            must_exist = name.lower() not in _STEP_WORDS | _ISSUE_WORDS
            yield [Candidate(start, first.end(), key, must_exist)]
    elif name.endswith("s") and _is_spoken_prefix(name[:-1]):
        number: re.Match[str] | None = first
        while number:
            yield [Candidate(start, number.end(), id_key(f"{name[:-1]}-{number[1]}"), False)]
            number = _NEXT_NUMBER.match(text, number.end())
            start = number.start(1) if number else start


def _container(text: str, word: re.Match[str], steps: set[str]) -> Iterator[list[Candidate]]:
    """As in "Story 3.1", "story 3-1" and "plan 08-02"."""
    if not (number := _PLACE_AFTER.match(text, word.end())):
        return
    name = word[0].lower()
    spellings = dict.fromkeys((number[1], number[1].replace("-", ".")))
    keys = [id_key(f"{name} {each}") for each in spellings]
    if name in ("phase", "milestone", "sprint") and _labels_a_step(text, word, number):
        steps.add(keys[0])
    # "In phase 2 of the move" is any plan's way of speaking, and "change 2 lines" is an order.
    elif name not in _ALSO_PLAIN_WORDS or _is_a_name(text, word, number):
        yield [Candidate(word.start(), number.end(), key, False) for key in keys]


def _is_a_name(text: str, word: re.Match[str], number: re.Match[str]) -> bool:
    if re.match(r" of (?!the (?:roadmap|milestone))", text[number.end() : number.end() + 20]):
        return False
    return word[0] == "Phase" or number[1].startswith("0") or "." in number[1]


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
                only: Literal["as-written"] | None = (
                    "as-written" if _LETTERED.fullmatch(part) else None
                )
                yield Candidate(offset + start, offset + end, id_key(part), False, only)


def _with_dotted_prefix(text: str, start: int, end: int) -> Iterator[Candidate]:
    """A tracker takes its prefix from the project's name, which may be `Tides.jl`."""
    if text[start - 1 : start] == "." and (
        prefix := _DOTTED_PREFIX.search(text, max(0, start - NEARBY), start)
    ):
        yield Candidate(prefix.start(), end, id_key(text[prefix.start() : end]), False)


def _is_spoken_prefix(word: str) -> bool:
    return word.lower() in _SPOKEN_PREFIXES or (word.isupper() and len(word) > 1)


def _labels_a_step(text: str, word: re.Match[str], number: re.Match[str]) -> bool:
    """As in "Task 2: add the column", at the start of a line."""
    nearby = max(0, word.start() - NEARBY)
    line_start = text.rfind("\n", nearby, word.start()) + 1 or nearby
    starts_line = _LINE_START.fullmatch(text, line_start, word.start())
    return bool(starts_line and _LABEL_END.match(text, number.end()))
