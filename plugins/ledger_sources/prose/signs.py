"""A quick test that spares most notes the Markdown parser."""

import re

from ledger_sources.prose.obligations import obligations

_BLOCK_MARKS = r"(?:[\s>#|]|[-*+]\s|\d+[.)]\s)*"
_BOX = r"\[[ xX✓✔]\]"


def has_signs(text: str) -> bool:
    """False when the text holds nothing to find."""
    written = text.split("\n")
    lines = [re.sub(_BLOCK_MARKS, "", line, count=1) for line in written]
    for line, bare, below in zip(written, lines, [*written[1:], ""], strict=True):
        is_heading = "#" in line or below.lstrip().startswith(("-", "="))
        if any(_may_open_a_report(cell.strip(), is_heading) for cell in bare.split("|")):
            return True
    return any(any(obligations(stretch)) for stretch in (*lines, *"\n".join(lines).split("\n\n")))


def _may_open_a_report(line: str, is_heading: bool) -> bool:
    if re.match(_BOX, line):
        return True
    has_marks = any(mark in line for mark in ":\uff1a*_")
    if not (has_marks or is_heading):
        return False
    from ledger.text.labels import announces_lessons, labelled, work_list
    from ledger.text.markers import find_marker

    if find_marker(line):
        return True
    label = labelled(line) if has_marks else None
    name = label[0] if label else line
    return bool((label or is_heading) and (work_list(name) or announces_lessons(name)))
