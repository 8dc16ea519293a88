"""Finds the ids in a text, and gives each its live status."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

from ledger.model.ids import is_uid, split_key
from ledger.model.records import Record
from ledger.model.standing import standing_of
from ledger.model.verdicts import Citation, Mention
from ledger.store import lookup
from ledger.store.keys import reference_key
from ledger.store.reader import Reader
from ledger.text.ids import NEARBY, Candidate, candidate_groups

if TYPE_CHECKING:
    from ledger.gate.scopes import Whereabouts
    from ledger.location import Location

_LOOSE_ID = "loose-id"
_WORDED_ID = "worded-id"


def find_mentions(
    reader: Reader,
    text: str,
    scope: str | None = None,
    written_in: tuple[Location, tuple[str, ...]] | None = None,
) -> list[Mention]:
    """`written_in` is for a text being written now: its checkout, and its files."""
    groups = candidate_groups(text)
    known = reader.with_keys(candidate.key for group in groups for candidate in group)
    resolver = _Resolver(reader, text, known, scope, written_in)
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


class _Resolver:
    def __init__(
        self,
        reader: Reader,
        text: str,
        known: dict[str, list[Record]],
        scope: str | None,
        written_in: tuple[Location, tuple[str, ...]] | None,
    ) -> None:
        self._written_in = written_in
        self._reader = reader
        self._text = text
        self._known = known
        self._scope = scope
        self._chains: dict[str, tuple[Record, ...]] = {}
        self._prefixes: dict[str, bool] = {}
        self._named_scopes: dict[str, bool] = {}

    def mention(self, candidate: Candidate, previous: Mention | None) -> Mention | None:
        start, end = candidate.start, candidate.end
        spelling = self._text[start:end]
        found = [each for each in self._known.get(candidate.key, []) if self._fits(each, candidate)]
        if not found and is_uid(spelling):
            found = lookup.resolve(self._reader, spelling)
        if not found:
            return None
        if len(found) > 1:
            found = self._in_context(found, candidate, previous)
        if len(found) > 1:
            # Where the name is only an alias, the id of either would seem to settle it.
            is_own = reference_key(found[0].id) == candidate.key
            citation = Citation(spelling, found[0].id if is_own else spelling, None, "ambiguous")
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

    def _fits(self, record: Record, candidate: Candidate) -> bool:
        spelling = self._text[candidate.start : candidate.end]
        if candidate.only == "file":
            return bool(record.source and _is_file(record.source.path, spelling))
        if candidate.only == "issue":
            return record.id.startswith("#")
        if candidate.only == "as-written" and spelling not in (record.id, *record.aliases):
            return False
        if _LOOSE_ID in record.tags and not self._is_meant(record, candidate):
            return False
        if _WORDED_ID in record.tags and not self._is_called_a_spec(candidate):
            return False
        if record.kind != "task" and not record.scope:
            return True
        place = self._whereabouts
        if place is None or (record.scope and self._text_names(record.scope)):
            return True
        return not (place.is_about(record) or place.is_elsewhere(record))

    def _is_meant(self, record: Record, candidate: Candidate) -> bool:
        """Any list has a "Phase 2" or an "M1", so the text must name its file or its title."""
        from ledger.text.common_words import STOP_WORDS

        line = self._line(candidate).lower()
        title = set(re.findall(r"[^\W\d]{4,}", record.title.lower())) - STOP_WORDS
        shared = sum(word in line for word in title)
        is_in_its_file = record.scope and _names(line, record.scope.partition(".")[0])
        return bool(is_in_its_file) or shared >= max(1, min(2, len(title)))

    def _is_called_a_spec(self, candidate: Candidate) -> bool:
        """As in "the dark-mode spec", and not in "a dark-mode toggle"."""
        before = self._text[max(0, candidate.start - NEARBY) : candidate.start]
        after = self._text[candidate.end : candidate.end + NEARBY]
        return bool(
            re.search(r"(?i)\bspec\W{1,4}$", before) or re.match(r"(?i)\W{1,4}spec\b", after)
        )

    @cached_property
    def _whereabouts(self) -> Whereabouts | None:
        from ledger.gate.scopes import Whereabouts

        return Whereabouts(*self._written_in) if self._written_in else None

    def not_found(self, candidate: Candidate) -> Mention | None:
        prefix = split_key(candidate.key)[0] if candidate.must_exist else None
        if prefix is None or candidate.key in self._known:
            return None
        if prefix not in self._prefixes:
            self._prefixes[prefix] = self._reader.knows_prefix(prefix)
        if not self._prefixes[prefix]:
            return None
        spelling = self._text[candidate.start : candidate.end]
        return Mention(candidate.start, candidate.end, Citation(spelling, None, None, "not-found"))

    def _in_context(
        self, found: list[Record], candidate: Candidate, previous: Mention | None
    ) -> list[Record]:
        """Narrow by the nearest clue: the id just before, the line, the text, then its place."""
        start, end = candidate.start, candidate.end
        if previous and previous.record and start - previous.end <= len("'s "):
            owned = {each.uid for each in lookup.referrers(self._reader, previous.record)}
            found = [each for each in found if each.uid in owned] or found
        line = self._line(candidate)
        clues: list[Callable[[Record], object]] = [
            lambda each: each.source and each.source.path.rpartition("/")[2] in line,
            lambda each: not _gave_up_its_number(each, found),
            lambda each: each.scope and _names(line, each.scope),
            lambda each: each.scope and self._text_names(each.scope),
            lambda each: self._scope and each.scope == self._scope,
            *(self._whereabouts.clues() if self._whereabouts else ()),
            lambda each: "archived" not in each.tags and not each.missing_from_source,
        ]
        for clue in clues:
            found = list(filter(clue, found)) or found if len(found) > 1 else found
        return lookup.narrowed(found, self._text[start:end], self._scope)

    def _line(self, candidate: Candidate) -> str:
        before = self._text[max(0, candidate.start - NEARBY) : candidate.start]
        rest = self._text[candidate.start : candidate.end + NEARBY]
        return before.rpartition("\n")[2] + rest.partition("\n")[0]

    def _text_names(self, scope: str) -> bool:
        if scope not in self._named_scopes:
            self._named_scopes[scope] = _names(self._text, scope)
        return self._named_scopes[scope]


def _gave_up_its_number(record: Record, twins: list[Record]) -> bool:
    """It was put away in a folder such as `adr/superseded`, and `adr` has given it out again."""
    if not (record.kind == "decision" and record.is_withdrawn and record.source and record.scope):
        return False
    return record.source.path.rpartition("/")[0] != record.scope and any(
        f"{each.scope}/".startswith(f"{record.scope}/") and not each.is_withdrawn for each in twins
    )


def _is_file(path: str, name: str) -> bool:
    return f"/{path}".endswith(f"/{name}")


def _names(text: str, scope: str) -> bool:
    return re.search(rf"(?<![\w/-]){re.escape(scope)}(?![\w-])", text, re.IGNORECASE) is not None
