"""Reads the Tantivy index, as it was at one commit."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import orjson
from tantivy import DocAddress, FieldType, Index, Occur, Query, Schema, SchemaBuilder, Searcher

from ledger.model.times import to_datetime
from ledger.search.integrity import IndexFault, IndexFiles, OtherFormat
from ledger.search.passages import DRAFT, NOISE, TERMS, Passage
from ledger.search.query import Scope
from ledger.store.head import Head

FORMAT = 6
"""Raise it whenever the schema or the terms change: an index of another format is made again."""

CURSOR = "cursor"
FIRST = "first"
_SMALL_FAMILY = 100
_NEARBY = 8
_FEW_VALUES = 150


@dataclass(slots=True, frozen=True)
class IndexHead:
    """How far the index has followed the log. It is a document, so it commits with the others."""

    head: Head
    passages: int = 0
    terms: int = 0
    format: int = FORMAT


@cache
def schema() -> Schema:
    builder = SchemaBuilder()
    for name in (TERMS, DRAFT, NOISE):
        builder.add_text_field(name, tokenizer_name="whitespace", index_option="freq")
    # A long record's first passage also has the terms of the others, so that it counts once.
    for name in ("later", "labels"):
        builder.add_text_field(name, tokenizer_name="whitespace", index_option="basic")
    builder.add_text_field("family", tokenizer_name="raw", index_option="basic")
    builder.add_unsigned_field("position", indexed=True, fast=True)
    builder.add_integer_field("created", fast=True)
    builder.add_bytes_field("stored", stored=True)
    return builder.build()


def microseconds(stamp: str) -> int:
    return round(to_datetime(stamp).timestamp() * 1_000_000)


def at_position(position: int) -> Query:
    return Query.term_query(schema(), "position", position, "basic")


def _any_of(field: str, values: Collection[str | int]) -> Query:
    if len(values) > _FEW_VALUES:
        return Query.term_set_query(schema(), field, list(values))
    # A set is compiled to an automaton, which takes longer than a short search.
    return _either(*(Query.term_query(schema(), field, value, "basic") for value in values))


def _label(name: str) -> Query:
    return Query.term_query(schema(), "labels", name, "basic")


def _either(*queries: Query) -> Query:
    return Query.boolean_query([(Occur.Should, query) for query in queries])


def _weighted(fields: Iterable[str], boosts: Mapping[str, float]) -> Query:
    return _either(
        *(
            Query.boost_query(Query.term_query(schema(), field, term, "freq"), boost)
            for field in fields
            for term, boost in boosts.items()
        )
    )


def _searcher(folder: Path, files: IndexFiles) -> Searcher:
    try:
        return Index.open(str(folder)).searcher()
    except ValueError as error:
        if "lock" not in str(error).lower():
            raise
    import tempfile

    # Even a reader writes a lock file. The mapped files outlive the links to them.
    with tempfile.TemporaryDirectory(prefix="ledger-index-") as links:
        for name in files:
            Path(links, name).symlink_to(folder.absolute() / name)
        return Index.open(links).searcher()


class IndexView:
    def __init__(self, folder: Path, files: IndexFiles) -> None:
        self._searcher = _searcher(folder, files)
        self._has_noise = self._searcher.doc_freq("labels", NOISE) > 0
        hits = self._searcher.search(_label(CURSOR), 2, count=False).hits
        if len(hits) != 1:
            raise IndexFault("it does not say how far it goes")
        stored = orjson.loads(self._searcher.doc(hits[0][1])["stored"][0])
        if stored["format"] != FORMAT:
            raise OtherFormat
        self.cursor = IndexHead(Head(**stored.pop("head")), **stored)

    def frequency(self, term: str) -> int:
        """How many passages have it."""
        return self._searcher.doc_freq(TERMS, term)

    def best(self, boosts: Mapping[str, float], scope: Scope, limit: int) -> list[Passage]:
        """By Tantivy's own BM25. Noise only fills the places that are left."""

        def search(*fields: str) -> list[Passage]:
            return self._found(self._within(_weighted(fields, boosts), scope), limit)

        found = search(TERMS, DRAFT) if scope.admits_kind(DRAFT) else search(TERMS)
        return found + search(NOISE) if len(found) < limit and self._has_noise else found

    def every_match(
        self, boosts: Mapping[str, float], scope: Scope
    ) -> Iterator[tuple[bool, float, int]]:
        """For each passage: whether it is more than noise, its score, and its record's position."""
        for fields in ((TERMS, DRAFT) if scope.admits_kind(DRAFT) else (TERMS,), (NOISE,)):
            query = self._within(_weighted(fields, boosts), scope)
            hits = self._searcher.search(query, self._searcher.num_docs, count=False).hits
            positions = self._searcher.fast_field_values("position", [at for _, at in hits])
            for (score, _), position in zip(hits, positions, strict=True):
                yield NOISE not in fields, score, int(position or 0)

    def newest(self, terms: Collection[str], scope: Scope, limit: int) -> tuple[list[Passage], int]:
        """The latest records that have one of the terms, and how many have."""
        query = self._having(terms, scope)
        result = self._searcher.search(query, limit, count=True, order_by_field="created")
        return self._passages(address for _, address in result.hits), result.count  # type: ignore[attr-defined]

    def count_among(self, positions: Collection[int], terms: Collection[str], scope: Scope) -> int:
        query = self._having(terms, scope).and_must_match(_any_of("position", positions))
        return len(self._searcher.search(query, len(positions), count=False).hits)

    def whole(self, positions: Collection[int], scope: Scope) -> list[Passage]:
        count = sum(self._searcher.doc_freq("position", each) for each in positions)
        query = self._within(_any_of("position", positions), scope)
        return self._found(query, count) if count else []

    def relatives(self, seeds: Collection[Passage], scope: Scope) -> list[Passage]:
        """Entries with a seed's parent: all of a small family, the nearest of a large one."""
        families = {seed.family for seed in seeds}
        small = {f for f in families if self._searcher.doc_freq("family", f) <= _SMALL_FAMILY}
        nearby = {
            position
            for seed in seeds
            if seed.family not in small
            for position in range(max(seed.position - _NEARBY, 0), seed.position + _NEARBY + 1)
        }
        query = _either(_any_of("family", small), _any_of("position", nearby))
        limit = len(small) * _SMALL_FAMILY + len(nearby)
        return self._found(self._within(query.and_must_match(_label(FIRST)), scope), limit)

    def at(self, positions: Collection[int], scope: Scope) -> list[Passage]:
        query = _any_of("position", positions).and_must_match(_label(FIRST))
        return self._found(self._within(query, scope), len(positions))

    def of_record(self, position: int) -> list[Passage]:
        query = at_position(position)
        count = self._searcher.doc_freq("position", position)
        return sorted(self._found(query, count), key=lambda each: each.part) if count else []

    def _having(self, terms: Collection[str], scope: Scope) -> Query:
        """The first passage of each record that has one of the terms."""
        fields = {TERMS: True, "later": True, NOISE: self._has_noise}
        fields[DRAFT] = scope.admits_kind(DRAFT)
        matching = _either(*(_any_of(field, terms) for field, used in fields.items() if used))
        return self._within(matching.and_must_match(_label(FIRST)), scope)

    def _within(self, query: Query, scope: Scope) -> Query:
        conditions = []
        if scope.kinds:
            conditions.append(_either(*map(_label, scope.kinds)))
        if scope.since or scope.before:
            since, before = (microseconds(at) if at else None for at in (scope.since, scope.before))
            conditions.append(
                Query.range_query(
                    schema(), "created", FieldType.Integer, since, before, True, before is None
                )
            )
        clauses = [(Occur.Must, Query.const_score_query(each, 0.0)) for each in conditions]
        if scope.outdated:
            clauses.append((Occur.MustNot, _any_of("position", scope.outdated)))
        return Query.boolean_query([(Occur.Must, query), *clauses]) if clauses else query

    def _found(self, query: Query, limit: int) -> list[Passage]:
        hits = self._searcher.search(query, limit, count=False).hits
        return self._passages(address for _, address in hits)

    def _passages(self, addresses: Iterable[DocAddress]) -> list[Passage]:
        # In stored order, so that a compressed block is opened once.
        ordered = sorted(addresses, key=lambda address: (address.segment_ord, address.doc))
        return [Passage(*orjson.loads(self._searcher.doc(at)["stored"][0])) for at in ordered]
