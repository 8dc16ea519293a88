"""Finds a retired name in any of its spellings, and tells using it from saying that it is gone."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ledger import Hit, Memory, Moment, Notice, Record, Section
from ledger.model.framing import quoted
from ledger.model.ids import id_key
from ledger.model.records import SUPERSEDES
from ledger.model.times import day
from ledger.text.document import document_of
from ledger.text.lexicon import words
from ledger.text.mood import governor_of
from ledger_checks.wording.clauses import Reading, read
from ledger_checks.wording.existence import is_said_to_be_gone
from ledger_checks.wording.facts import excerpt, named
from ledger_checks.wording.rebuilding import rebuilt
from ledger_checks.wording.standing import says_withdrawn

_PARTS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W_A-Z]+")
_FILE_TYPE = re.compile(r"(?<=\w\w)\.[a-z]{1,4}$")
_PLAIN_WORDS = re.compile(r"[^\W\d_][^\W\d_A-Z]*(?:[ -][^\W\d_][^\W\d_A-Z]*)*")
_REMOVES = words("remove delete drop retire purge rename replace strip uninstall eliminate grep")
_LEAVING = re.compile(
    r"\b(?:(?:migrat|mov|switch|port)\w* (?:\w+ ){0,3}(?:off|from)|leftovers?|remnants?|rid of|"
    r"(?:removal|deletion|retirement) of|clean(?:ing)? up|(?:left|remains) of)(?: \w+){0,3}$"
)
_WAS_REMOVED = re.compile(
    r"\b(?:was|were|been|is|are|we|got) (?:\w+ly )?(?:removed|deleted|dropped|renamed|gone)\b"
)
_BROUGHT_IN = re.compile(r"\b(?:with|to|by|for|using|favou?r of)(?: \w+){0,2}$")
_TRACES = re.compile(r"\b(?:references?|calls?|support|tests?|docs|grep) (?:to|for)(?: the)?$")
_EARLIER_ORDER = re.compile(
    r".*\b(?:(?:forget|fail|hesitate) to|"
    r"(?:and|then|but)(?= (?:call|use|reuse|add|import|extend|register|run|invoke|keep)\b)) "
)
_USES_READ = 50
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
        names = [name for name in record.retires if _may_be_in(name, lowered)]
        uses = [use for name in names if (use := _first_use(moment, memory, record, name))]
        if not uses and record.uid not in cited and (found_again := rebuilt(record, moment.text)):
            uses = [_Use(record, *found_again, is_certain=True)]
        if uses and not _is_overruled_by(moment.subject, record):
            found.append(sorted(uses, key=lambda use: not use.is_certain))
    certain = [uses for uses in found if uses[0].is_certain]
    ordinary = [
        uses for uses in found if not (uses[0].is_certain or memory.was_shown(uses[0].record))
    ]
    told = [*certain, *ordinary[:_ORDINARY_SHOWN]]
    hits = [Hit.of(uses[0].record, why=f"retires {uses[0].name}") for uses in told]
    section = Section("Retired", hits, priority=42, omitted=len(ordinary[_ORDINARY_SHOWN:]))
    return [*map(_notice, told), section]


def _is_overruled_by(subject: Record | None, record: Record) -> bool:
    links = [link for link in subject.links if link.type == SUPERSEDES] if subject else []
    return any(link.uid == record.uid or id_key(link.id) == id_key(record.id) for link in links)


def _parts(name: str) -> list[str]:
    return _PARTS.findall(_FILE_TYPE.sub("", name.rstrip("/").rpartition("/")[2]))


def _may_be_in(name: str, lowered: str) -> bool:
    return bool(name.strip()) and all(part.lower() in lowered for part in _parts(name))


def _spellings(name: str) -> re.Pattern[str]:
    """`tile-cache.ts` is also TileCache, tile_cache and "tile cache"."""
    forms, parts = [r"\s+".join(map(re.escape, name.split()))], _parts(name)
    if len(parts) > 1 and not re.search(r"[^\w\s./-]", name):
        forms.append(r"(?:[-_]|\s+)?".join(parts))
    # ASCII edges: Chinese and Japanese put no space around a name.
    return re.compile(rf"(?<![a-z0-9_])(?:{'|'.join(forms)})s?(?![a-z0-9_])", re.IGNORECASE)


def _first_use(moment: Moment, memory: Memory, record: Record, name: str) -> _Use | None:
    uses = list(_uses(moment, memory, record, name))
    return next((use for use in uses if use.is_certain), uses[0] if uses else None)


def _uses(moment: Moment, memory: Memory, record: Record, name: str) -> Iterator[_Use]:
    prose, replacement = (
        document_of(moment.text),
        str(record.fields.get("replacement") or "").strip(),
    )
    citing = {
        prose.sentence_at(each.start).start
        for each in memory.mentions
        if each.citation.uid == record.uid
    }
    for match, _ in zip(_spellings(name).finditer(moment.text), range(_USES_READ), strict=False):
        reading = read(prose, match.span())
        if reading is None or reading.sentence.start in citing or _says_retired(reading):
            continue
        sentence = reading.sentence
        if replacement and _names_replacement(sentence.text, name, replacement):
            continue
        is_certain = not sentence.block.is_code and _is_the_name(record, name, match, reading)
        if is_certain or "glossary" in record.tags or sentence.block.is_code:
            yield _Use(record, name, sentence.text, is_certain)


def _names_replacement(sentence: str, name: str, replacement: str) -> bool:
    """When "Tile Cache" gives way to "Cache", the old name does not also count as the new."""
    if replacement.lower() in name.lower():
        sentence = _spellings(name).sub(" ", sentence)
    return _spellings(replacement).search(sentence) is not None


def _is_the_name(record: Record, name: str, match: re.Match[str], reading: Reading) -> bool:
    if not _PLAIN_WORDS.fullmatch(name) or match.string[match.start() - 1 : match.start()] == "`":
        return True
    is_one_word = len(_parts(name)) == 1
    if "glossary" not in record.tags and (name.islower() or not is_one_word):
        return True
    if not is_one_word:
        return name.istitle() and match[0].startswith(name)
    if not name[0].isupper() or not match[0][0].isupper():
        return False
    # Any word has a capital at the start of a sentence, or in a heading.
    if reading.clause_before and not reading.sentence.block.is_heading:
        return True
    return "glossary" not in record.tags and not re.match(r"(?:the|an?)\b", reading.after)


def _says_retired(reading: Reading) -> bool:
    before = reading.clause_before
    is_revived = re.search(r"\b(?:old|former|legacy)$", before)
    if not is_revived and (says_withdrawn(reading) or is_said_to_be_gone(reading)):
        return True
    if _WAS_REMOVED.search(f"{reading.aside} {reading.clause_after}") or _LEAVING.search(before):
        return True
    # Only the last order counts: "remove the cache and call X", "do not forget to register X".
    clause = _EARLIER_ORDER.sub("", before).split()
    governor = governor_of(clause)
    if governor is None:
        return False
    governed = " ".join(clause[len(clause) - governor.distance :])
    is_brought_in = _BROUGHT_IN.search(governed) and not _TRACES.search(before)
    return governor.denied or (governor.verb in _REMOVES and not is_brought_in)


def _notice(uses: list[_Use]) -> Notice:
    first, record = uses[0], uses[0].record
    names = ", ".join(quoted(use.name, 60) for use in uses[:4])
    message = f"{named(record)} retired {names} on {day(record.status_at or record.created_at)}."
    if replacement := record.fields.get("replacement"):
        message += f" Use {quoted(str(replacement), 80)}."
    if first.is_certain:
        message += f" {excerpt(first.sentence)} brings it back: drop it, or say that it is retired."
    return Notice("retired-name", message, record.id, first.is_certain, record.uid)
