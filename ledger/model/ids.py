"""How ids are compared and made."""

import os
import re
import time
import unicodedata
from functools import lru_cache
from typing import Final

# Not plain words: "Task 1" in a plan is a step of that plan, not a citation.
ID_PREFIXES = {
    "task": "TSK",
    "decision": "DEC",
    "plan": "PLN",
    "finding": "FND",
    "followup": "FUP",
    "incident": "INC",
    "lesson": "LSN",
    "fact": "FCT",
    "journal": "JNL",
}
NUMBERED_BY_FILE: Final = "numbered_by_file"
"""In a record's `origin`: its file gave it an id with one of the ledger's own prefixes."""

_NUMBER = r"[0-9]{1,18}(?:\.[0-9]{1,18})*"
_SEPARATED = rf"([^\W\d][\w-]*?)(?:(?<![-_])|(?<=^_))[-_ #]++({_NUMBER})"
_GLUED = rf"([^\W\d_]+)({_NUMBER})"
_BARE = rf"#?({_NUMBER})"
_HASHED = r"([a-z][\w-]{0,30})-(?=[a-z]*[0-9]|[a-z]{3,4}(?:\.|$))[a-z0-9]{3,8}(\.\d+)*"
_UID = r"r[0-9a-f]{25}"
_DANGLING = {"a", "an", "and", "for", "in", "is", "of", "on", "or", "the", "to", "with"}
_DASHES = dict.fromkeys(map(ord, "‐‑‒–−"), "-")


def _unpadded(number: str) -> str:
    if "." not in number:
        return number.lstrip("0") or "0"
    return ".".join(part.lstrip("0") or "0" for part in number.split("."))


@lru_cache(maxsize=256)
def id_key(spelling: str) -> str:
    """One string for all the spellings of an id: `ADR 12`, `adr12` and `ADR-0012` give `adr-12`."""
    text = spelling.strip()
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_DASHES)
    text = text.lower()
    if text.startswith("{") and text.endswith("}"):
        text = text[1:-1].strip()
        if re.fullmatch(_BARE, text):
            text = f"id-{text}"
    if match := re.fullmatch(_SEPARATED, text) or re.fullmatch(_GLUED, text):
        return f"{match[1]}-{_unpadded(match[2])}"
    if match := re.fullmatch(_BARE, text):
        return _unpadded(match[1])
    return text


def split_key(key: str) -> tuple[str | None, int | None]:
    """The prefix of a tracker-style key and its leading number. A slug has neither."""
    return _split_key(key)


@lru_cache(maxsize=256)
def _split_key(key: str) -> tuple[str | None, int | None]:
    if match := re.fullmatch(_SEPARATED, key):
        return match[1], int(match[2].partition(".")[0])
    if (match := re.fullmatch(_HASHED, key)) and (
        match[1].count("-") == 0 or not key[-1].isalpha()
    ):
        return match[1], None
    return None, None


def has_own_prefix(record_id: str) -> bool:
    return record_id[:3].upper() in ID_PREFIXES.values() and not record_id[3:4].isalpha()


def is_opaque(record_id: str) -> bool:
    """True for a short prefix and a number, which says nothing of the record's text."""
    prefix, number = split_key(id_key(record_id))
    if prefix and len(prefix) == 7 and prefix[3] == "-" and has_own_prefix(prefix):
        prefix = prefix.replace("-", "")  # With a machine's tag, as in DEC-KQX-3.
    return number is not None and prefix is not None and prefix.isalpha() and len(prefix) <= 8


def is_uid(text: str) -> bool:
    return len(text) == 26 and re.fullmatch(_UID, text) is not None


def new_uid() -> str:
    """Starts with the time, so that new rows land together in the database's indexes."""
    return f"r{time.time_ns() // 1_000_000:011x}{os.urandom(7).hex()}"


def slug(title: str, words: int = 6) -> str:
    parts = re.findall(r"[^\W_]+", title.lower().replace("'", ""))[:words]
    while len(parts) > 2 and parts[-1] in _DANGLING:
        parts.pop()
    return "-".join(parts)[:60]
