"""Which file a finding is about: the one that it names, or the one that it is listed under."""

import re

from ledger.text.markdown import Outline, plain
from ledger.text.paths import names_a_file, references_in

_SEARCHED = 2000
_LABEL = re.compile(
    r"(?:[^\w./]{1,4})?(?:\d{1,3}[.)] )?(?:(?:file|path|in|(?:issues|findings) in):? )?"
    r"(?P<path>\S{3,300}?):?(?: ?\([^()]{1,40}\)| [—–-] \d+ \w+)?:?",
    re.IGNORECASE,
)


def file_in(text: str) -> str | None:
    """The first that it names."""
    named = (each.name for each in references_in(text[:_SEARCHED]) if each.kind == "path")
    return next(filter(names_a_file, named), None)


def file_label(line: str) -> str | None:
    """The file of a heading or a line that says nothing else, such as "File: `api/a.py`"."""
    label = _LABEL.fullmatch(plain(line[:400])) if "." in line else None
    return file_in(label["path"]) if label else None


def file_above(document: Outline, line: int) -> str | None:
    """That of the nearest heading, among those that the line stands under."""
    level = 7
    for heading in reversed(document.headings):
        if heading.line < line and heading.level < level:
            if path := file_label(heading.title):
                return path
            level = heading.level
    return None
