"""A short text's title, and the fingerprint by which it is known again."""

import hashlib
import re

from ledger.text.markdown import plain
from ledger.text.status_words import DONE

_TITLE_LENGTH = 200
_EMPTY = (
    r"(?i)\W*(?:(?:none|nothing|n/?a|tbd|todo|no (?:\w+ )?(?:follow|action|next|open|further)\S*)"
    r"(?: (?:yet|else|required|needed|outstanding|pending|left|open|items?|steps?|so far|for now))*"
    r"(?:\s*[.,;:(—\u2013-].*)?"
    rf"|(?:all(?: \w+)?|everything)(?: is| are)? {DONE}(?:[.!] no .*)?"
    r"|\[[^\]]*\]|<[^>]*>|\{.*\})?\W*"
)


def fingerprint(*parts: str | None) -> str:
    """The same for texts that differ only in letter case, spacing, marks and punctuation."""
    words = "\n".join(" ".join(re.findall(r"[^\W_]+", (part or "").casefold())) for part in parts)
    return hashlib.sha256(words.encode(errors="replace")).hexdigest()[:24]


def headline(text: str) -> str:
    """A title for a text that has none. The text itself is kept whole."""
    title = plain(text[: 5 * _TITLE_LENGTH])
    if len(title) <= _TITLE_LENGTH:
        return title
    return title[:_TITLE_LENGTH].rsplit(" ", 1)[0] + "…"


def says_nothing(text: str) -> bool:
    """True for "None", "n/a" and a template's placeholder."""
    return re.fullmatch(_EMPTY, headline(text)) is not None
