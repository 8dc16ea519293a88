"""Unresolved merges. A file in that state says two things at once."""

import re

from ledger.errors import UnreadableSource

_OPENING_OR_FENCE = re.compile(r"(?m)^(?:<{7}(?: .*)?$| {0,3}(`{3,}|~{3,}))")
_CLOSING = re.compile(r"(?m)^>{7}(?: |$)")


def conflict_error(line: int) -> UnreadableSource:
    return UnreadableSource(
        f"It has merge conflict markers at line {line}.", "It is read again once they are resolved."
    )


def refuse_conflicts(text: str) -> None:
    """Raises `UnreadableSource` at conflict markers, unless a code fence only quotes them."""
    if "<<<<<<<" not in text:
        return
    fence = None
    for match in _OPENING_OR_FENCE.finditer(text):
        if match[1] and not fence:
            fence = match[1]
        elif match[1] and fence and match[1].startswith(fence):
            fence = None
        elif not match[1] and not fence and _CLOSING.search(text, match.end()):
            raise conflict_error(text.count("\n", 0, match.start()) + 1)
