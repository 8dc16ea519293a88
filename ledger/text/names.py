"""Finds a name in any of its spellings, and tells using it from keeping it out."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from ledger.text.document import Document, Sentence
from ledger.text.negation import is_kept_out, is_turned_away
from ledger.text.status_words import FINISHED

_PARTS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W_A-Z]+")
_FILE_TYPE = re.compile(r"(?<=\w\w)\.[a-z]{1,4}$")
# A whole label, since "Cache the order history" and "Remove deprecated routes" head real work.
_NOT_PROPOSED = re.compile(
    r"[\W\d]*(?:(?:explicit(?:ly)?|other|what|things|files|we|we're|are|is|this|it) )*"
    r"(?:(?:out[ -]of[ -]scope|non[ -]?goals?|not (?:in scope|doing|planned|included|chosen)|"
    r"(?:options|approaches) considered|considered (?:options|alternatives)|rejected|ruled out|"
    r"why not|anti-?patterns?|prior art|alternatives?)\b.*|"
    r"(?:removed|deleted|retired|deprecated|(?:will|do|does|must) not|don['’]?t|won['’]?t)"
    r"(?: \w+)?|(?:to )?(?:avoid|remove|delete)|don['’]?ts|history|before|old|was|from)\W*|.*❌.*",
    re.IGNORECASE,
)
_VERDICT = re.compile(rf"\W*(?:rejected|removed?|deleted?|drop|no|{FINISHED})\b|\W*❌", re.I)
_MOST_READ = 50
_LONGEST_VERDICT = 4


class Occurrence(NamedTuple):
    spelling: str
    sentence: Sentence
    start: int
    """In the sentence."""

    @property
    def end(self) -> int:
        return self.start + len(self.spelling)

    @property
    def is_kept_out(self) -> bool:
        """By its sentence, by the line that leads in to its list, or by where it stands."""
        block = self.sentence.block
        if block.ticked or any(map(_NOT_PROPOSED.fullmatch, block.labels)):
            return True
        if any(
            _VERDICT.match(cell) and len(cell.split()) <= _LONGEST_VERDICT for cell in block.row
        ):
            return True
        lead = block.leads[0].rstrip("*_ ") if block.leads else ""
        if lead.endswith(":") and is_turned_away(lead[:-1]):
            return True
        return is_kept_out(self.sentence.text, self.start, self.end)


def parts_of(name: str) -> list[str]:
    """`src/tile-cache.ts` has "tile" and "cache"."""
    return _PARTS.findall(_FILE_TYPE.sub("", name.rstrip("/").rpartition("/")[2]))


def may_be_in(name: str, lowered: str) -> bool:
    """A quick test that spares most texts the parser."""
    return bool(name.strip()) and all(part.lower() in lowered for part in parts_of(name))


def spellings(name: str) -> re.Pattern[str]:
    """`tile-cache.ts` is also TileCache, tile_cache and "tile cache"."""
    forms, parts = [r"\s+".join(map(re.escape, name.split()))], parts_of(name)
    if len(parts) > 1 and not re.search(r"[^\w\s./-]", name):
        forms.append(r"(?:[-_]|\s+)?".join(parts))
    # ASCII edges: Chinese and Japanese put no space around a name.
    return re.compile(rf"(?<![a-z0-9_])(?:{'|'.join(forms)})s?(?![a-z0-9_])", re.IGNORECASE)


def occurrences(pattern: re.Pattern[str], document: Document) -> Iterator[Occurrence]:
    for match in islice(pattern.finditer(document.text), _MOST_READ):
        sentence = document.sentence_at(match.start())
        if sentence.text:
            yield Occurrence(match[0], sentence, match.start() - sentence.start)
