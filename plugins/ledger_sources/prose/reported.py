"""The drafts of records that a note only reports. People close them in the ledger."""

import hashlib
import re

from ledger.model.drafts import Draft
from ledger.text.markdown import plain
from ledger.text.status_words import DONE
from ledger_sources.prose.markers import Marker, severity_in
from ledger_sources.prose.notes import Note

_TITLE_LENGTH = 200
_LOCATION = re.compile(r"(?<![\w/.:@-])((?:[\w.@-]+/)*[\w.-]+\.[A-Za-z]{1,8}):(\d{1,7})\b")
_EMPTY = re.compile(
    r"\W*(?:(?:none|nothing|n/?a|tbd|todo|no (?:\w+ )?(?:follow|action|next|open|further)\S*)"
    r"(?: (?:yet|else|required|needed|outstanding|pending|left|open|items?|steps?|so far|for now))*"
    r"(?:\s*[.,;:(—\u2013-].*)?"
    rf"|(?:all(?: \w+)?|everything)(?: is| are)? {DONE}(?:[.!] no .*)?"
    r"|\[[^\]]*\]|<[^>]*>|\{.*\})?\W*",
    re.IGNORECASE,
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
    return _EMPTY.fullmatch(headline(text)) is not None


def reported(kind: str, text: str, line: int, note: Note, status: str | None = None) -> Draft:
    return Draft(
        kind,
        title=headline(text),
        text=text,
        status=status,
        parent=note.parent,
        parent_key=note.parent_key,
        created_at=note.created_at,
        line=note.line + line - 1 if note.line else None,
        key=f"{kind}:{fingerprint(plain(text))}",
        mirrored=False,
    )


def marked(marker: Marker, text: str, line: int, note: Note) -> Draft:
    draft = reported(marker.kind, text, line, note)
    draft.severity = severity_in(marker.qualifier)
    if marker.qualifier and marker.qualifier.strip().lower() != draft.severity:
        draft.tags.append(marker.qualifier)
    if marker.kind == "finding" and (location := _LOCATION.search(text)):
        draft.fields = {"path": location[1], "line": int(location[2])}
    return draft
