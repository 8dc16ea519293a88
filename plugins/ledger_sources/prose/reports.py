"""Finds the follow-ups, lessons and findings that any note reports.

Every source plugin imports this, so the patterns are compiled only once there is a text to read.
"""

import re
import unicodedata

from ledger.model.drafts import Draft
from ledger.model.framing import printable
from ledger_sources.prose.note import Note

_NOISE = re.compile(
    r"[\W\d_]*(?:(?-i:CHECKPOINT)\b|base directory for this skill\b|<command-(?:name|message)>"
    r"|auto(?:matic|mated)?[- ]?(?:checkpoint|saved?|snapshot)\s*(?:$|[:(#\d—·-]|at\b)"
    r"|(?:session |pre-?compact(?:ion)? )?checkpoint[\s#\d—·-]*(?:$|:|\(auto))",
    re.IGNORECASE,
)


def drafts_in(text: str, note: Note) -> list[Draft]:
    """Raises `UnreadableSource` for a text that is nested beyond the outline's limit."""
    from ledger_sources.prose.pasted_output import without_pasted_output
    from ledger_sources.prose.signs import has_signs

    text = without_pasted_output(tidied(text))
    if is_noise(text) or not has_signs(text):
        return []

    from ledger.text.markdown import outline
    from ledger_sources.prose.scanner import scan

    document = outline(text)
    return scan(document, [(document.body_line, document.end)], note)


def tidied(text: str) -> str:
    """Without what a paste from a terminal, a browser or macOS adds and no reader sees."""
    return unicodedata.normalize("NFC", printable(text.replace("\r\n", "\n"))).replace("\xa0", " ")


def is_noise(text: str) -> bool:
    """True for the title or the text of an automatic checkpoint, or of a skill's boilerplate."""
    return _NOISE.match(text.lstrip()[:200].partition("\n")[0]) is not None
