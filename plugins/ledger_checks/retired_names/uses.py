"""Finds where a plan uses a retired name, and words the notice."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ledger import Hit, Memory, Moment, Notice, Record, Section
from ledger.model.framing import quoted
from ledger.model.times import day
from ledger.model.verdicts import Remark
from ledger.text.common_words import COMMON_WORDS, EMPTY_WORDS
from ledger.text.document import document_of
from ledger.text.lexicon import words
from ledger.text.names import Occurrence, may_be_in, occurrences, parts_of, spellings
from ledger_checks._phrases import excerpt, is_overruled_by, named
from ledger_checks.retired_names.rebuilds import rebuilt

_PLAIN_WORDS = re.compile(r"[^\W\d_][^\W\d_A-Z]*(?:[ -][^\W\d_][^\W\d_A-Z]*)*")
_CALLED_FORMER = re.compile(r"(?i)\b(?:formerly|previously|used to be|n[ée]e|was)(?: called)?\W*$")
# A glossary that prefers "stage" to "step" does not mean every step of every plan.
_EVERYDAY = words(EMPTY_WORDS + COMMON_WORDS)
_ORDINARY_SHOWN = 3


@dataclass(slots=True, frozen=True)
class _Use:
    record: Record
    name: str
    sentence: str
    is_certain: bool
    """Not just an ordinary word that happens to be spelt like the name."""


def retired_names(moment: Moment, memory: Memory, retiring: list[Record]) -> list[Notice | Section]:
    lowered = moment.text.lower()
    cited = {each.citation.uid for each in memory.mentions}
    found: list[list[_Use]] = []
    for record in retiring:
        names = [name for name in record.retires if may_be_in(name, lowered)]
        uses = [use for name in names if (use := _first_use(moment, memory, record, name))]
        if not uses and record.uid not in cited and (found_again := rebuilt(record, moment.text)):
            uses = [_Use(record, *found_again, is_certain=True)]
        if uses and not is_overruled_by(moment.subject, record):
            found.append(sorted(uses, key=lambda use: not use.is_certain))
    certain = [uses for uses in found if uses[0].is_certain]
    ordinary = [
        uses for uses in found if not (uses[0].is_certain or memory.was_shown(uses[0].record))
    ]
    told = [*certain, *ordinary[:_ORDINARY_SHOWN]]
    hits = [Hit.of(uses[0].record, why=f"retires {uses[0].name}") for uses in told]
    section = Section("Retired", hits, priority=42, omitted=len(ordinary[_ORDINARY_SHOWN:]))
    return [*map(_notice, told), section]


def _first_use(moment: Moment, memory: Memory, record: Record, name: str) -> _Use | None:
    uses = list(_uses(moment, memory, record, name))
    return next((use for use in uses if use.is_certain), uses[0] if uses else None)


def _uses(moment: Moment, memory: Memory, record: Record, name: str) -> Iterator[_Use]:
    document = document_of(moment.text)
    replacement = str(record.fields.get("replacement") or "").strip()
    citing = {
        document.sentence_at(each.start).start
        for each in memory.mentions
        if each.citation.uid == record.uid
    }
    for found in occurrences(spellings(name), document):
        sentence = found.sentence
        if sentence.start in citing or found.is_kept_out:
            continue
        if _CALLED_FORMER.search(sentence.text, 0, found.start):
            continue
        if replacement and _names_replacement(sentence.text, name, replacement):
            continue
        is_certain = not sentence.block.is_code and _is_the_name(record, name, found)
        is_notable = "glossary" in record.tags or sentence.block.is_code
        if is_certain or (is_notable and name.lower() not in _EVERYDAY):
            yield _Use(record, name, sentence.text, is_certain)


def _names_replacement(sentence: str, name: str, replacement: str) -> bool:
    """When "Tile Cache" gives way to "Cache", the old name does not also count as the new."""
    if replacement.lower() in name.lower():
        sentence = spellings(name).sub(" ", sentence)
    return spellings(replacement).search(sentence) is not None


def _is_the_name(record: Record, name: str, found: Occurrence) -> bool:
    before, after = found.sentence.text[: found.start], found.sentence.text[found.end :]
    if not _PLAIN_WORDS.fullmatch(name) or (before.endswith("`") and after.startswith("`")):
        return True
    is_one_word = len(parts_of(name)) == 1
    if "glossary" not in record.tags and (name.islower() or not is_one_word):
        return True
    if not is_one_word:
        return name.istitle() and found.spelling.startswith(name)
    if not name[0].isupper() or not found.spelling[0].isupper():
        return False
    # Any word has a capital at the start of a sentence, or in a heading.
    if re.search(r"[^\W\d_] [*_]*$", before) and not found.sentence.block.is_heading:
        return True
    return "glossary" not in record.tags and not re.match(r" (?:the|an?)\b", after)


def _notice(uses: list[_Use]) -> Notice:
    first, record = uses[0], uses[0].record
    names = ", ".join(quoted(use.name, 60) for use in uses[:4])
    message = f"{named(record)} retired {names} on {day(record.status_at or record.created_at)}."
    if replacement := record.fields.get("replacement"):
        message += f" Use {quoted(str(replacement), 80)}."
    if not first.is_certain:
        return Remark("retired-name", message, record.id, uid=record.uid)
    message += f" {excerpt(first.sentence)} brings it back: drop it, or say that it is retired."
    return Notice("retired-name", message, record.id, True, record.uid)
