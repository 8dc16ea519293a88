"""Finds a step that builds what a record deleted, under another name or none."""

import re
from functools import lru_cache

from ledger import Record
from ledger.text.document import document_of
from ledger.text.names import Occurrence
from ledger_checks.incidents.symptoms import telling_words

_BUILDS = re.compile(
    r"(?:^\W*|\b(?:will|should|to|we|let's|and|then) )(?:re-?)?"
    r"(?:add|build|create|implement|introduce|write|restore|revive|bring back) (?P<what>[^,;:]+)",
    re.IGNORECASE,
)
# From here on, a description is of what took its place.
_SUCCESSION = re.compile(r"\b(?:replac\w+|instead|in favou?r|now|use|kept|keep)\b.*", re.IGNORECASE)
_FEWEST_SHARED = 3
_ENOUGH = 0.6


def rebuilt(record: Record, text: str) -> tuple[str, str] | None:
    """The retired name, and the sentence that describes the same thing as the record does."""
    if "glossary" in record.tags or not (steps := _things_built(text)):
        return None
    for line in (record.title, *record.text.splitlines()):
        names = [name for name in record.retires if name in line]
        described = set(telling_words(_SUCCESSION.sub("", line))) if names else set()
        for sentence, wanted in steps if described else ():
            if len(wanted & described) >= max(_FEWEST_SHARED, _ENOUGH * len(wanted)):
                return names[0], sentence
    return None


@lru_cache(maxsize=1)
def _things_built(text: str) -> list[tuple[str, set[str]]]:
    return [
        (sentence.text, set(telling_words(step["what"])))
        for sentence in document_of(text)
        if not sentence.block.is_code and (step := _BUILDS.search(sentence.text))
        if not Occurrence(step["what"], sentence, step.start("what")).is_kept_out
    ]
