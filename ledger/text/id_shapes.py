"""The commonest shapes of an id, for work on every word of every record. `ids` reads them all."""

import re

TRACKER_ID = r"\b[A-Z]{2,8}-\d+\b"
NUMBERED_NAME = r"[A-Za-z]{2,8}-?\d+(?:\.\d+)*"
_SPACED = r"[A-Z](?<!\w.)[A-Z]{1,5} ?\d{1,9}(?:\.\d{1,9})*\b|\{[\d.]{1,20}\}"
_HYPHENATED = r"\b[A-Za-z]\w{0,30}(?:-\w{1,20}){1,3}(?:\.\d{1,9})*"


def id_spellings(text: str) -> list[str]:
    spellings = re.findall(_SPACED, text)
    if "-" in text:
        spellings += re.findall(_HYPHENATED, " ".join(c for c in text.split() if "-" in c))
    return spellings
