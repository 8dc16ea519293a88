"""Which of the things that a text cites it relies on being in the repository."""

import re
from collections import Counter

from ledger.text.document import document_of
from ledger.text.paths import Reference, references_in
from ledger.text.vicinity import Reading, read
from ledger_checks.code_drift.existence import (
    is_needed,
    is_said_to_be_gone,
    is_taken_to_exist,
    will_be_made,
)

_MENTIONS_READ = 8
_EXAMPLE = re.compile(r"\b(?:e\.g\.|like|such as)[\s,:`*]*$")


def assumed_in(text: str, *, is_plan: bool = True) -> list[Reference]:
    """The first mention of each, without what the text will make, or knows to be gone.

    A plan must lean on a path, where a record of finished work need only name it.
    """
    references = references_in(text)
    if not references:
        return []
    prose, spans = document_of(text), [each.span for each in references]
    assumed: dict[str, Reference] = {}
    excused: set[str] = set()
    times_read = Counter[str]()
    for each in references:
        if prose.sentence_at(each.start).block.is_code:
            # The plan's own listing may be what defines a symbol.
            if is_plan and each.kind == "symbol":
                excused.add(each.name)
            continue
        times_read[each.name] += 1
        if times_read[each.name] > _MENTIONS_READ:
            continue
        # A link's address has no place in the sentence.
        reading = read(prose, each.span, spans)
        is_made = is_plan and reading and each.kind != "commit" and will_be_made(reading)
        if is_made or (reading and is_said_to_be_gone(reading)):
            excused.add(each.name.rstrip("/"))
        elif _is_relied_on(each, reading, text, is_plan):
            assumed.setdefault(each.name, each)
    return [each for each in assumed.values() if not _is_among(each.name.rstrip("/"), excused)]


def _is_relied_on(reference: Reference, reading: Reading | None, text: str, is_plan: bool) -> bool:
    # A ticked box tells of work that comes with this very text.
    if is_plan and reading and reading.sentence.block.ticked:
        return False
    if reference.kind == "symbol":
        return reading is not None and is_taken_to_exist(reading)
    if reference.kind == "commit" or not is_plan:
        return True
    if _EXAMPLE.search(text, max(0, reference.start - 12), reference.start):
        return False
    is_link = text.endswith(("](", "](./"), 0, reference.start)
    has_line = re.match(r"(?::L?|#L)\d", text[reference.end : reference.end + 3])
    return is_link or bool(has_line) or (reading is not None and is_needed(reading))


def _is_among(name: str, excused: set[str]) -> bool:
    """Also by a shorter spelling, as a file in a new folder, or as the folder of a new file."""
    return any(
        f"/{name}/" in f"/{each}/" or name.startswith(f"{each}/") or name.endswith(f"/{each}")
        for each in excused
    )
