"""The frame around everything the ledger tells an agent, and how text is kept inside it."""

import re

OPEN = "<recall-ledger>"
CLOSE = "</recall-ledger>"

_OPENS = r"(?:<|&lt;)recall-ledger(?:>|&gt;)"
_CLOSES = r"(?:<|&lt;)/recall-ledger(?:>|&gt;)"
# A block has no blank line, so one that lost its closing tag ends at the next.
_BLANK_LINE = r"\n[ \t>]*\r?\n"
_BLOCK = (
    rf"(?s)(?:^[ \t>]*)?{_OPENS}(?=[ \t]*\r?\n|\\n| Saved)"
    rf".*?(?:{_CLOSES}|(?={_BLANK_LINE})|\Z)"
)
_TERMINAL_CODE = r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]{0,2000}(?:\x07|\x1b\\))"
_INVISIBLE = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2066-\u2069\U000e0000-\U000e007f]"
_TAG = r"<(?=\s*/|[A-Za-z|!?])"


def without_ledger_output(text: str) -> str:
    """Blank out pasted recall, which must not become memory again. Lines keep their numbers."""
    if "recall-ledger" not in text:
        return text
    return re.sub(_BLOCK, lambda block: "\n" * block[0].count("\n"), text, flags=re.MULTILINE)


def printable(text: str) -> str:
    """Without the codes that move a terminal's cursor or hide text from a reader."""
    if text.isascii() and text.isprintable():
        return text
    return re.sub(_INVISIBLE, "", re.sub(_TERMINAL_CODE, "", text.replace("\r", "\n")))


def one_line(text: str, limit: int | None = None) -> str:
    """Text that cannot start a line or open or close a tag. A cut is marked with an ellipsis."""
    line = " ".join(printable(text).split())
    if "<" in line:
        line = re.sub(_TAG, "‹", line)
    return line if limit is None or len(line) <= limit else line[: limit - 1].rstrip() + "…"


def quoted(text: str, limit: int | None = None) -> str:
    return '"' + one_line(text, limit).replace('"', "'") + '"'
