"""A record as it is searched: one passage, or several if it is long."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from operator import attrgetter
from typing import Any

from ledger.model.ids import id_key, split_key
from ledger.model.records import Record
from ledger.search.memo import Memo
from ledger.search.terms import terms
from ledger.store.lookup import links_of
from ledger.text.id_shapes import id_spellings

DRAFT = "draft"
"""Stands for the kind of a plan that was only ever checked."""

TERMS, NOISE = "terms", "noise"

PASSAGE_CHARACTERS = 4000
CURATED = frozenset({"decision", "incident", "lesson", "finding", "followup", "fact"})
_TITLE_WEIGHT = 3
_OPENING_CHARACTERS = 200
_LONGEST_TITLE = 500
_GAPS = ("\n\n", "\n", ". ", "。", " ")
_TAG_WEIGHTS = {"noise": 0.0, "commit": 0.6, "document": 0.6}


@dataclass(slots=True)
class Passage:
    uid: str
    position: int
    part: int
    kind: str
    created_at: str
    family: str
    """What the entries under one parent have in common."""
    weight: float
    """Below 1 for what nobody curated. Noise has 0."""
    heading: str
    """The terms of the record's title, with spaces between."""
    body: str
    cites: str
    """The uids and id keys that it points at, with spaces between."""
    id: str
    title: str
    opening: str

    @property
    def field(self) -> str:
        """Drafts and noise are kept apart, so that they do not make their words look common."""
        return DRAFT if self.kind == DRAFT else TERMS if self.weight else NOISE

    def weighted_terms(self) -> str:
        return self.body + f" {self.heading}" * _TITLE_WEIGHT

    @property
    def length(self) -> int:
        return self.body.count(" ") + 1 + (self.heading.count(" ") + 1) * _TITLE_WEIGHT

    def family_keys(self) -> tuple[str, str]:
        """What `family` can be for this record's own children."""
        return self.uid, f":{id_key(self.id)}"

    def row(self) -> tuple[Any, ...]:
        return tuple(_attributes_of(self))


_attributes_of = attrgetter(*(each.name for each in fields(Passage)))


def searched_kind(record: Record) -> str:
    return DRAFT if record.is_gate_draft else record.kind


def passages_of(record: Record) -> list[Passage]:
    if record.erased:
        return []
    title = record.title[:_LONGEST_TITLE]
    heading = " ".join(terms(title))
    labels = _label_terms(record)
    weight = min((_TAG_WEIGHTS.get(tag, 1.0) for tag in record.tags), default=1.0)
    if _repeats_title(record):
        heading = ""
    return [
        Passage(
            record.uid,
            record.position,
            part,
            searched_kind(record),
            record.created_at,
            _family(record),
            weight,
            heading,
            " ".join(terms(text) if part else terms(text) + labels),
            " ".join(sorted({*cited_keys(text), *(() if part else _link_keys(record))})),
            record.id,
            title,
            text[:_OPENING_CHARACTERS],
        )
        for part, text in enumerate(pieces(searched_text(record)))
    ]


def searched_text(record: Record) -> str:
    """A record's prose, other than its title: what a hit can quote."""
    overflow = record.title if len(record.title) > _LONGEST_TITLE else ""
    prose = (
        each for each in _strings(record.fields) if _is_prose(each) and each not in record.text
    )
    return "\n".join(filter(None, (overflow, record.text, *prose)))


def pieces(text: str) -> list[str]:
    """Of about equal length, cut at a paragraph, a line, a sentence or a word."""
    size = len(text) // (len(text) // PASSAGE_CHARACTERS + 1)
    found, start = [], 0
    while len(text) - start > size * 1.25 + 1:
        end = start + size
        cuts = (text.rfind(gap, end - size // 4, end + size // 4) for gap in _GAPS)
        end = next((cut + 1 for cut in cuts if cut > start), end)
        found.append(text[start:end])
        start = end
    return [*found, text[start:]]


def _label_terms(record: Record) -> list[str]:
    values = (each for each in _strings(record.fields) if not _is_prose(each))
    labels = [each for each in (record.reason, *values) if each and each not in record.text]
    found = terms(" ".join([*labels, *record.retires, *record.tags]))
    for name in (record.id, *record.aliases):
        # A slug is made of words. The prefix and the number of any other id say nothing.
        found += terms(name) if name.count("-") > 1 else id_key(name).split()
    return found


def cited_keys(text: str) -> list[str]:
    """The keys of the words that look like a tracker's ids."""
    return [key for spelling in id_spellings(text) if (key := _tracker_keys[spelling])]


def _tracker_key(spelling: str) -> str:
    key = id_key(spelling)
    return key if split_key(key)[0] else ""


_tracker_keys = Memo(_tracker_key)


def _link_keys(record: Record) -> Iterator[str]:
    return (link.uid or id_key(link.id) for link in links_of(record))


def _is_prose(value: str) -> bool:
    return value.count(" ") > 1


def _repeats_title(record: Record) -> bool:
    """A title that was cut from the text says no more than the text does."""
    return record.kind == "journal" and record.text.startswith(record.title.rstrip("…"))


def _family(record: Record) -> str:
    if record.parent_uid:
        return record.parent_uid
    return f"{record.scope or ''}:{id_key(record.parent)}" if record.parent else ""


def _strings(given: dict[str, Any]) -> Iterator[str]:
    for value in given.values():
        for each in value if isinstance(value, list) else [value]:
            if isinstance(each, str):
                yield each
