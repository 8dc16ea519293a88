"""Finds the follow-ups, lessons and findings that any note reports."""

import re

from ledger.model.drafts import Draft
from ledger.model.framing import without_ledger_output
from ledger_sources.markdown import outline
from ledger_sources.prose.labels import labelled, work_list
from ledger_sources.prose.markers import find_marker
from ledger_sources.prose.obligations import obligations
from ledger_sources.prose.reported import Note
from ledger_sources.prose.scanning import scan

__all__ = ["Note", "drafts_in", "is_noise", "may_report"]

_BLOCK_MARKS = re.compile(r"(?:[\s>#|]|[-*+]\s|\d+[.)]\s)*")
_BOX = re.compile(r"\[[ xX✓✔]\]")
_NOISE = re.compile(
    r"[\W\d_]*(?:(?-i:CHECKPOINT)\b|base directory for this skill\b|<command-(?:name|message)>"
    r"|auto(?:matic|mated)?[- ]?(?:checkpoint|saved?|snapshot)\s*(?:$|[:(#\d—·-]|at\b)"
    r"|(?:session |pre-?compact(?:ion)? )?checkpoint[\s#\d—·-]*(?:$|:|\(auto))",
    re.IGNORECASE,
)


def drafts_in(text: str, note: Note) -> list[Draft]:
    """Raises `UnreadableSource` for a text that is nested beyond the outline's limit."""
    text = without_ledger_output(text.replace("\r\n", "\n"))
    if is_noise(text) or not may_report(text):
        return []
    document = outline(text)
    return scan(document, [(document.body_line, document.end)], note)


def may_report(text: str) -> bool:
    """False when the text holds nothing to find, which is told without the Markdown parser."""
    lines = [_BLOCK_MARKS.sub("", line, count=1) for line in text.split("\n")]
    if any(_may_open_a_report(cell.strip()) for line in lines for cell in line.split("|")):
        return True
    return any(any(obligations(stretch)) for stretch in (*lines, *"\n".join(lines).split("\n\n")))


def is_noise(text: str) -> bool:
    """True for the title or the text of an automatic checkpoint, or of a skill's boilerplate."""
    return _NOISE.match(text.lstrip()[:200].partition("\n")[0]) is not None


def _may_open_a_report(line: str) -> bool:
    label = labelled(line)
    return bool(_BOX.match(line) or find_marker(line) or work_list(label[0] if label else line))
