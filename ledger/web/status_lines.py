"""Where in its file a mirrored record's status is written."""

import re

from ledger import Ledger, Record
from ledger.model.records import SourceRef
from ledger.text.encoding import decode_loosely


def places_to_edit(ledger: Ledger, records: list[Record]) -> dict[str, str]:
    """By uid, for those whose status belongs to a file or a service."""
    return {
        each.uid: str(_status_line(ledger, each) if each.kind == "decision" else each.source)
        for each in records
        if each.mirrored and each.source and not each.missing_from_source
    }


def _status_line(ledger: Ledger, decision: Record) -> SourceRef | None:
    start = ledger.show(decision.uid).source
    said = re.search(r"\w+", decision.raw_status or "")
    if not (start and said):
        return start
    try:
        lines = decode_loosely((ledger.location.root / start.path).read_bytes()).split("\n")
    except OSError:
        return start  # It is on another branch.
    # Front matter stands above the title, where a file of one decision is taken to start.
    has_front_matter = lines[0].strip() == "---" and "---" in map(str.strip, lines[1:])
    closes = [each.strip() for each in lines].index("---", 1) if has_front_matter else 0
    numbers = [*range(1, closes + 1), *range(start.line or 1, len(lines) + 1)]
    having = [n for n in numbers if re.search(rf"(?i)\b{said[0]}\b", lines[n - 1])]
    unheaded = (n for n in having if not lines[n - 1].startswith("# "))
    return SourceRef(start.path, next(unheaded, start.line))
