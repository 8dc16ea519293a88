"""Finds the ids in a text, and gives each its live status."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ledger.model.ids import is_uid, split_key
from ledger.model.kinds import UNKNOWN
from ledger.model.records import Record
from ledger.model.verdicts import Citation, Mention, Standing
from ledger.store import lookup
from ledger.store.keys import reference_key
from ledger.store.reader import Reader

_NUMBER = r"[0-9]+(?:\.[0-9]+)*+"
# ASCII classes on purpose: Chinese and Japanese put no space around an id.
_WORD = re.compile(
    rf"\{{{_NUMBER}\}}"
    r"|(?<![A-Za-z0-9_])[A-Za-z][A-Za-z0-9_]*+(?:[-‐‑–][A-Za-z0-9_]++)*+(?:\.[0-9]++)*+"
)
_NUMBER_AFTER = re.compile(rf"(?:[ \u00a0]#?|#)({_NUMBER})(?![A-Za-z0-9_%]|[-/:,][0-9])")
_GLUED = re.compile(rf"[A-Za-z]{{2,}}{_NUMBER}")
_SEPARATOR = re.compile("[-‐‑–]")
_LINE_START = re.compile(r"[ \t>#*_+-]*(?:\[[ xX]\] *)?(?:[0-9]+[.)] *)?[*_]*")
_LABEL_END = re.compile(r"[*_]*(?::|\.(?= )| +[-–—] )")

# Before a space and a number, any other lower-case word is only a word: "back 2 steps".
_SPOKEN_PREFIXES = frozenset({"adr", "dr", "id", "rfc", "task", "subtask", "decision"})
_STEP_WORDS = frozenset({"task", "subtask", "decision"})
_NEARBY = 80
_PARTS_TRIED = 6


@dataclass(slots=True, frozen=True)
class _Candidate:
    start: int
    end: int
    key: str
    must_exist: bool
    """It looks so much like an id that, with a known prefix, not finding it is worth saying."""


def find_mentions(reader: Reader, text: str, scope: str | None = None) -> list[Mention]:
    groups = list(_candidate_groups(text))
    known = reader.with_keys(candidate.key for group in groups for candidate in group)
    resolver = _Resolver(reader, text, known, scope)
    mentions: list[Mention] = []
    for group in groups:
        found = False
        for candidate in group:
            free = not mentions or candidate.start >= mentions[-1].end
            if free and (
                mention := resolver.mention(candidate, mentions[-1] if mentions else None)
            ):
                mentions.append(mention)
                found = True
        if not found and (missing := resolver.not_found(group[0])):
            mentions.append(missing)
    return mentions


def standing_of(record: Record) -> Standing:
    if record.status == "rejected":
        return "rejected"
    if record.is_withdrawn:
        return "superseded"
    if record.is_closed:
        return "closed"
    if record.partial_successors:
        return "partly-superseded"
    if record.status in ("proposed", "presented", "candidate"):
        return "unratified"
    return "unstated" if record.status == UNKNOWN else "live"


def _candidate_groups(text: str) -> Iterator[list[_Candidate]]:
    """For each word that may hold ids, its readings: leftmost first, then longest."""
    for match in _WORD.finditer(text):
        word, (start, end) = match[0], match.span()
        if _SEPARATOR.search(word):
            yield list(_hyphenated(word, start))
        elif word[0] == "{" or is_uid(word):
            yield [_Candidate(start, end, reference_key(word), word[0] == "{")]
        elif _GLUED.fullmatch(word) or "_" in word:
            yield [_Candidate(start, end, reference_key(word), False)]
        elif (number := _NUMBER_AFTER.match(text, end)) and _is_spoken_id(text, match, number):
            key = reference_key(text[start : number.end()])
            yield [_Candidate(start, number.end(), key, word.lower() not in _STEP_WORDS)]


def _hyphenated(word: str, offset: int) -> Iterator[_Candidate]:
    """The whole word, then runs of its parts: `DR-047-mandated`, `pre-ADR-12`."""
    cuts = [cut.start() for cut in _SEPARATOR.finditer(word)]
    has_digit = any(character.isdigit() for character in word[cuts[-1] :])
    yield _Candidate(offset, offset + len(word), reference_key(word), has_digit)
    starts = [0, *(cut + 1 for cut in cuts[:_PARTS_TRIED])]
    for start in starts:
        for end in reversed([*cuts[:_PARTS_TRIED], len(word)]):
            part = word[start:end]
            if part and part != word and part[0].isalpha() and not part.replace("-", "").isalpha():
                yield _Candidate(offset + start, offset + end, reference_key(part), False)


def _is_spoken_id(text: str, word: re.Match[str], number: re.Match[str]) -> bool:
    prefix = word[0]
    if prefix.lower() in _STEP_WORDS:
        # "Task 2: add the column" numbers a step of this plan.
        nearby = max(0, word.start() - _NEARBY)
        line_start = text.rfind("\n", nearby, word.start()) + 1 or nearby
        starts_line = _LINE_START.fullmatch(text, line_start, word.start())
        return not (starts_line and _LABEL_END.match(text, number.end()))
    return prefix.lower() in _SPOKEN_PREFIXES or (prefix.isupper() and len(prefix) > 1)


class _Resolver:
    def __init__(
        self, reader: Reader, text: str, known: dict[str, list[Record]], scope: str | None
    ) -> None:
        self._reader = reader
        self._text = text
        self._known = known
        self._scope = scope
        self._chains: dict[str, tuple[Record, ...]] = {}
        self._prefixes: dict[str, bool] = {}
        self._named_scopes: dict[str, bool] = {}

    def mention(self, candidate: _Candidate, previous: Mention | None) -> Mention | None:
        start, end = candidate.start, candidate.end
        spelling = self._text[start:end]
        found = self._known.get(candidate.key, [])
        if not found and is_uid(spelling):
            found = lookup.resolve(self._reader, spelling)
        if not found:
            return None
        if len(found) > 1:
            found = self._in_context(found, candidate, previous)
        if len(found) > 1:
            citation = Citation(spelling, found[0].id, None, "ambiguous")
            return Mention(start, end, citation, candidates=tuple(found))
        record = found[0]
        if record.uid not in self._chains:
            self._chains[record.uid] = tuple(lookup.successor_chain(self._reader, record))
        chain = self._chains[record.uid]
        successor = chain[-1].id if chain else next(iter(record.superseded_by), None)
        standing = standing_of(record)
        citation = Citation(
            spelling, record.id, record.status, standing, successor, record.uid, record.status_at
        )
        return Mention(start, end, citation, record, chain)

    def not_found(self, candidate: _Candidate) -> Mention | None:
        prefix = split_key(candidate.key)[0] if candidate.must_exist else None
        if prefix is None:
            return None
        if prefix not in self._prefixes:
            self._prefixes[prefix] = self._reader.knows_prefix(prefix)
        if not self._prefixes[prefix]:
            return None
        spelling = self._text[candidate.start : candidate.end]
        return Mention(candidate.start, candidate.end, Citation(spelling, None, None, "not-found"))

    def _in_context(
        self, found: list[Record], candidate: _Candidate, previous: Mention | None
    ) -> list[Record]:
        """Narrow by the nearest clue: the id just before, the line, then the whole text."""
        start, end = candidate.start, candidate.end
        if previous and previous.record and start - previous.end <= len("'s "):
            owned = {each.uid for each in lookup.referrers(self._reader, previous.record)}
            found = [each for each in found if each.uid in owned] or found
        line = (
            self._text[max(0, start - _NEARBY) : start].rpartition("\n")[2]
            + self._text[start : end + _NEARBY].partition("\n")[0]
        )
        for is_named in (
            lambda each: each.source and each.source.path.rpartition("/")[2] in line,
            lambda each: each.scope and _names(line, each.scope),
            lambda each: each.scope and self._text_names(each.scope),
        ):
            found = list(filter(is_named, found)) or found
        return lookup.narrowed(found, self._text[start:end], self._scope)

    def _text_names(self, scope: str) -> bool:
        if scope not in self._named_scopes:
            self._named_scopes[scope] = _names(self._text, scope)
        return self._named_scopes[scope]


def _names(text: str, scope: str) -> bool:
    return re.search(rf"(?<![\w/-]){re.escape(scope)}(?![\w-])", text, re.IGNORECASE) is not None
