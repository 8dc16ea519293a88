"""Titles for captured text, which comes without one."""

import re

from ledger.model.framing import one_line
from ledger.model.redaction import redact

_LENGTH, _SEARCHED = 160, 5000
_MARKS = r"^(?:[\s#>*_-]|\d{1,2}[.)] )+|(?<![\s*_])[\s*_]++$"


def title_of(text: str) -> str:
    # Redacted before it is cut: half a secret no longer looks like one.
    return one_line(redact(text[:_SEARCHED]), _LENGTH)


def gist_of(text: str) -> str:
    """The first line that says something, which "# Plan" and "Here is my plan:" do not."""
    lines = [re.sub(_MARKS, "", line) for line in redact(text[:_SEARCHED]).split("\n")]
    telling = (line for line in lines if len(line.split()) > 2 and not line.endswith(":"))
    return title_of(next(telling, next(filter(None, lines), "")))
