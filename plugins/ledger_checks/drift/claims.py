"""Which of the things that a text cites it takes to be in the repository."""

from collections import Counter

from ledger_checks.drift.references import Reference, references_in
from ledger_checks.wording.clauses import read
from ledger_checks.wording.existence import is_said_to_be_gone, is_taken_to_exist, will_be_made
from ledger_checks.wording.sentences import Prose

_MENTIONS_READ = 8


def assumed_in(text: str, *, is_plan: bool = True) -> list[Reference]:
    """The first mention of each, without what the text will make, or knows to be gone.

    In the record of finished work, "add X" means that X was then there.
    """
    references = references_in(text)
    if not references:
        return []
    prose, spans = Prose(text), [each.span for each in references]
    assumed: dict[str, Reference] = {}
    excused: set[str] = set()
    times_read = Counter[str]()
    for each in references:
        if prose.sentence_at(each.start).block.is_code:
            continue
        times_read[each.name] += 1
        if times_read[each.name] > _MENTIONS_READ:
            continue
        # A link's address has no place in the sentence.
        reading = read(prose, each.span, spans)
        is_made = is_plan and reading and each.kind != "commit" and will_be_made(reading)
        if is_made or (reading and is_said_to_be_gone(reading)):
            excused.add(each.name.rstrip("/"))
        elif each.kind != "symbol" or (reading and is_taken_to_exist(reading)):
            assumed.setdefault(each.name, each)
    return [each for each in assumed.values() if not _is_among(each.name.rstrip("/"), excused)]


def _is_among(name: str, excused: set[str]) -> bool:
    """Also by a shorter spelling, as a file in a new folder, or as the folder of a new file."""
    return any(
        f"/{name}/" in f"/{each}/" or name.startswith(f"{each}/") or name.endswith(f"/{each}")
        for each in excused
    )
