"""Which file a finding is about: the one that it names, or the one that it is listed under."""

import re
from bisect import bisect_left
from functools import lru_cache

from ledger.text.markdown import Heading, Outline, plain
from ledger.text.markers import find_marker
from ledger.text.paths import names_a_file, references_in

_SEARCHED, _LINES_ABOVE = 2000, 300
_BULLET = re.compile(r"\s*(?:[-*+•]|\d{1,3}[.)])\s+")
# Alone on a line these are files too, though `names_a_file` does not know their type.
_OTHER_FILE = re.compile(
    r"(?:[\w.@-]+/)*(?:(?:Docker|Container|Make|Jenkins|Gem|Proc|Vagrant)file(?:\.\w+)?"
    r"|\.[a-z][a-z.-]+)|(?:[\w.@-]+/)+[\w.-]+\.[a-z]{2,12}"
)
_LABEL = re.compile(
    r"(?:[^\w./]{1,4})?(?:\d{1,3}[.)] )?(?:(?:file|path|in|(?:issues|findings) in):? )?"
    r"(?P<path>\S{3,300}?):?(?: ?\([^()]{1,40}\)| [—–-] \d+ \w+)?:?",
    re.IGNORECASE,
)


def file_in(text: str) -> str | None:
    """The first that it names."""
    named = (each.name for each in references_in(text[:_SEARCHED]) if each.kind == "path")
    return next(filter(names_a_file, named), None)


@lru_cache(maxsize=1024)
def file_label(line: str) -> str | None:
    """The file of a heading or a line that says nothing else, such as "File: `api/a.py`"."""
    label = _LABEL.fullmatch(plain(line[:400])) if "." in line or "file" in line else None
    if label is None:
        return None
    return file_in(label["path"]) or (
        label["path"] if _OTHER_FILE.fullmatch(label["path"]) else None
    )


def file_above(document: Outline, line: int) -> str | None:
    """That of the nearest list item, line or heading, among those that the line stands under."""
    headings = _headings_above(document, line)
    start = max(headings[0].body_line if headings else 1, line - _LINES_ABOVE)
    above = [text for _, text in document.prose_lines(start, line)]
    named = (file_label(each.title) for each in headings)
    own = document.lines[line - 1] if line < document.end else ""
    return _of_an_item(above, _indent(own)) or _of_a_line(above) or next(filter(None, named), None)


def file_mentioned_above(document: Outline, line: int) -> str | None:
    """That of a heading which says more, such as "api/a.py: the export handler"."""
    named = (file_in(plain(each.title[:400])) for each in _headings_above(document, line))
    return next(filter(None, named), None)


def _headings_above(document: Outline, line: int) -> list[Heading]:
    before = bisect_left(document.headings, line, key=lambda each: each.line)
    nearest = document.headings[before - 1] if before else None
    around = [nearest, *nearest.ancestors()] if nearest else []
    return [each for each in around if line < each.end]


def _of_an_item(above: list[str], indent: int) -> str | None:
    for text in reversed(above):
        if (bullet := _BULLET.match(text)) and _indent(text) < indent:
            if path := file_label(text[bullet.end() :]):
                return path
            indent = _indent(text)
    return None


def _of_a_line(above: list[str]) -> str | None:
    """Where the first comes after a finding, each is a detail of the one before it."""
    found, may_head = None, True
    for text in above:
        bullet = _BULLET.match(text)
        is_marker = find_marker(text[bullet.end() if bullet else 0 :][:400]) is not None
        if is_marker and not found:
            return None
        if may_head and not (bullet or _indent(text)):
            found = file_label(text) or found
        may_head = is_marker or bullet is not None or not text.strip()
    return found


def _indent(text: str) -> int:
    return len(text) - len(text.lstrip())
