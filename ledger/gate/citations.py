"""Finds the ids in a text, and gives each its live status."""

import re

from ledger.model.ids import is_uid, split_key
from ledger.model.records import Record
from ledger.model.standing import standing_of
from ledger.model.verdicts import Citation, Mention
from ledger.store import lookup
from ledger.store.reader import Reader
from ledger.text.ids import NEARBY, Candidate, candidate_groups


def find_mentions(reader: Reader, text: str, scope: str | None = None) -> list[Mention]:
    groups = candidate_groups(text)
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

    def mention(self, candidate: Candidate, previous: Mention | None) -> Mention | None:
        start, end = candidate.start, candidate.end
        spelling = self._text[start:end]
        found = self._known.get(candidate.key, [])
        if candidate.is_file_name:
            found = [each for each in found if each.source and _is_file(each.source.path, spelling)]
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

    def not_found(self, candidate: Candidate) -> Mention | None:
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
        self, found: list[Record], candidate: Candidate, previous: Mention | None
    ) -> list[Record]:
        """Narrow by the nearest clue: the id just before, the line, then the whole text."""
        start, end = candidate.start, candidate.end
        if previous and previous.record and start - previous.end <= len("'s "):
            owned = {each.uid for each in lookup.referrers(self._reader, previous.record)}
            found = [each for each in found if each.uid in owned] or found
        line = (
            self._text[max(0, start - NEARBY) : start].rpartition("\n")[2]
            + self._text[start : end + NEARBY].partition("\n")[0]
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


def _is_file(path: str, name: str) -> bool:
    return f"/{path}".endswith(f"/{name}")


def _names(text: str, scope: str) -> bool:
    return re.search(rf"(?<![\w/-]){re.escape(scope)}(?![\w-])", text, re.IGNORECASE) is not None
