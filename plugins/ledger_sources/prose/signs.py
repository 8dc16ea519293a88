"""A quick test that spares most notes the Markdown parser."""

import re

from ledger.text.labels import announces_lessons, labelled, work_list
from ledger.text.markers import find_marker
from ledger_sources.prose.obligations import obligations

_BLOCK_MARKS = re.compile(r"(?:[\s>#|]|[-*+]\s|\d+[.)]\s)*")
_BOX = re.compile(r"\[[ xX✓✔]\]")


def has_signs(text: str) -> bool:
    """False when the text holds nothing to find."""
    lines = [_BLOCK_MARKS.sub("", line, count=1) for line in text.split("\n")]
    if any(_may_open_a_report(cell.strip()) for line in lines for cell in line.split("|")):
        return True
    return any(any(obligations(stretch)) for stretch in (*lines, *"\n".join(lines).split("\n\n")))


def _may_open_a_report(line: str) -> bool:
    label = labelled(line)
    name = label[0] if label else line
    return bool(_BOX.match(line) or find_marker(line) or work_list(name) or announces_lessons(name))
