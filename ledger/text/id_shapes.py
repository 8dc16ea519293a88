"""The shapes of an id, as patterns without groups. `ids` finds those that a text cites.

A reader takes a record's key from what they match, so a wider shape renames stored records.
"""

import re

TRACKER_ID = r"\b[A-Z]{2,8}-\d+\b"
DOTTED_NUMBER = r"\d+(?:\.\d+)*"
NUMBERED_NAME = rf"[A-Za-z]{{2,8}}-?{DOTTED_NUMBER}"
# Where its place already shows that it is an id, a prefix of any length will do.
CAPITALS_ID = r"[A-Z]+-\d+"
# "PROJ-12", "bd-a3f8.1"
NUMBERED_OR_HASHED_ID = (
    r"[A-Za-z][A-Za-z0-9_]{1,19}-(?:\d{1,7}|(?=[a-z]*\d)[a-z0-9]{3,8})(?:\.\d+)*"
)
# "T012", "FR-AUTH-3.1a"
PREFIXED_ID = (
    r"[A-Z][A-Z0-9]{0,11}?(?:-[A-Z][A-Z0-9]{0,11}?){0,3}-?\d{1,6}[a-z]?(?:[.-]\d{1,4}[a-z]?)*"
)
# "T012" and "API-04", but not "S3" or "UTF-8"
TASK_ID = r"(?:T|[A-Z]{1,8}(?=-\d\d))-?\d+[a-zA-Z]?(?:[.-]\d+[a-z]?)*"
# "AUTH-V2-01"
REQUIREMENT_ID = r"[A-Z][A-Z0-9]*(?:-[A-Z0-9]+)*-\d+[a-z]?"
# "D-03", "API-D-3a"
LISTED_ID = r"(?:[A-Z]{1,4}-){1,2}\d+[a-z]?"
# "LRN-20260304-001"
SERIAL_ID = r"[A-Z]{1,6}-\d[\d-]*"
# "adr7", "DEC-API-12b"
LOOSE_ID = r"[A-Za-z]{1,10}(?:-[A-Z]{1,10})?-?\d{1,8}[a-z]?"
# Standards and stretches of time are written like ids: "UTF-8", "week-2".
NO_ID_PREFIXES = "utf sha iso gpt http tls ipv cve rfc day week phase"
_SPACED = r"[A-Z](?<!\w.)[A-Z]{1,5} ?\d{1,9}(?:\.\d{1,9})*\b|\{[\d.]{1,20}\}"
_HYPHENATED = r"\b[A-Za-z]\w{0,30}(?:-\w{1,20}){1,3}(?:\.\d{1,9})*"


def id_spellings(text: str) -> list[str]:
    spellings = re.findall(_SPACED, text)
    if "-" in text:
        spellings += re.findall(_HYPHENATED, " ".join(c for c in text.split() if "-" in c))
    return spellings
