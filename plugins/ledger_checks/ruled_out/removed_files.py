"""Finds a plan or an edit that brings back a file which a commit removed on purpose."""

import re
from collections.abc import Iterator

from ledger import Memory, Moment, Notice
from ledger.model.framing import quoted
from ledger.model.rejections import Rejection
from ledger.model.times import day

CODE = "ruled-out"
_RESTORES = re.compile(r"\b(?:restor\w+|re ?(?:creat|add|introduc)\w*|reviv\w+|bring\w* back)\b")


def files_brought_back(moment: Moment, memory: Memory) -> Iterator[Notice]:
    told = set()
    for removed in memory.removed_files():
        if moment.point == "file-edit":
            if removed.name in moment.paths:
                yield Notice(CODE, f"{_facts(removed)} Check with the owner before it comes back.")
        elif removed.commit not in told and _is_proposed(removed.name, moment, memory):
            told.add(removed.commit)
            message = f"{_facts(removed)} The plan brings it back: drop it, or ask the owner."
            yield Notice(CODE, message, hold=True)


def _facts(removed: Rejection) -> str:
    return (
        f"{quoted(removed.name)} was removed on {day(removed.at)} ({removed.place}): "
        f"{quoted(removed.reason, 240)}."
    )


def _is_proposed(path: str, moment: Moment, memory: Memory) -> bool:
    """By its path, or by its last folder and name. A bare name is often another file's."""
    ending = "/".join(path.split("/")[-2:])
    if ending not in moment.text or (memory.root / path).exists():
        return False
    from ledger.text.document import document_of
    from ledger.text.names import occurrences
    from ledger.text.vicinity import read
    from ledger_checks.code_drift.existence import will_be_made

    document = document_of(moment.text)
    pattern = re.compile(
        rf"(?<![\w/.-])(?:\./)?(?:{re.escape(path)}|{re.escape(ending)})(?![\w/-])"
    )
    for found in occurrences(pattern, document):
        start = found.sentence.start
        reading = read(document, (start + found.start, start + found.end))
        if reading and not (found.sentence.block.is_code or found.is_kept_out):
            is_restored = _RESTORES.search(reading.clause_before)
            if is_restored or will_be_made(reading):
                return True
    return False
