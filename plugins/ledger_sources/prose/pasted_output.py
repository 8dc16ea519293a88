"""Recognises what the ledger's commands print, so that a pasted copy is not remembered again."""

import re

from ledger.model.framing import without_ledger_output
from ledger.model.kinds import STATUSES, UNKNOWN
from ledger.model.times import PLAIN_DATE

_KIND = "|".join(STATUSES)
_STATUS = "|".join(sorted({UNKNOWN, *(each for named in STATUSES.values() for each in named)}))
_OPENING = re.compile(
    rf"^[ \t>]*+(?:\S++  ++(?:[a-z]+ )?(?:{_KIND})  (?:{_STATUS})\b"
    rf"|- \S++ \((?:{_KIND}), [^\n]{{0,200}}; (?:written|saved) \d{{4}}-"
    r"|HOLD \d+ reasons? to send this back|WARN nothing holds it|PASS nothing in memory stands"
    rf"|\d++  {PLAIN_DATE} \d\d:\d\d  [a-z]+\.[a-z_]+  "
    r"|(?:The best [\d,]+ of [\d,]+ matches|[\d,]+ of [\d,]+ shown|Nothing in memory matches"
    r"|[\d,]+ more left out of the agent's context)\.[ \t]*$"
    r"|warning: (?:\S+ is \w+, and leaves open|A newer hand-off no longer lists,) "
    r"""|\{"(?:point":"[a-z-]+","action":|[^\n]*"missing_from_source":))""",
    re.MULTILINE,
)
_UID = re.compile(r"[ \t>]*uid  +\w+\s*")
_SUBHEADINGS = ("Cited", "Recalled", "History")
_MARGIN = " \t>"
# Not blank, which would end a framed block early. No text has it, once `tidied`.
_PASTED = "\0"


def without_pasted_output(text: str) -> str:
    """Lines keep their numbers."""
    if not _OPENING.search(text):
        return without_ledger_output(text)
    lines, end = text.split("\n"), 0
    for start, line in enumerate(lines):
        if start >= end and _OPENING.match(line):
            end = _end_of_output(lines, start)
            lines[start:end] = [_PASTED] * (end - start)
    return without_ledger_output("\n".join(lines)).replace(_PASTED, "")


def _end_of_output(lines: list[str], start: int) -> int:
    """All that is indented under a line belongs to it, but a blank line mostly ends that."""
    margin, end, has_text = _indent(lines[start]), start + 1, False
    for number in range(start + 1, len(lines)):
        line = lines[number]
        if not (words := line.strip(_MARGIN)):
            continue
        is_under = _indent(line) > margin and (number == end or has_text)
        if not (is_under or words in _SUBHEADINGS):
            break
        # `show` prints a record's own text, blank lines and all, after its uid.
        has_text = (has_text and is_under) or _UID.fullmatch(line) is not None
        end = number + 1
    return end


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(_MARGIN))
