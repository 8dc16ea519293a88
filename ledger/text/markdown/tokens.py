"""markdown-it's block tokens. A long file is read in sections, so an edit costs only its own."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

MAX_NESTING = 50
"""How deep lists may nest. A quote counts half a level."""

_LONG_FILE = 50_000
_LONGEST_KEPT = 50_000
# Such a heading ends every block but a fence or raw HTML.
_SECTION_START = re.compile(r"^(?=#{1,3} )", re.MULTILINE)
_KEPT_CLOSINGS = ("list_item_close", "blockquote_close")


class Token(NamedTuple):
    type: str
    level: int
    line: int
    end: int
    content: str
    markup: str
    tag: str


def tokens(text: str) -> Iterator[tuple[int, Token]]:
    """Each token, with the number of lines to add to its own."""
    sections = _SECTION_START.split(text) if len(text) > _LONG_FILE else [text]
    start = offset = 0
    while start < len(sections):
        count = 1
        while True:
            section = "".join(sections[start : start + count])
            is_kept = len(sections) > 1 and len(section) < _LONGEST_KEPT
            found = _remembered(section) if is_kept else _parsed(section)
            if start + count >= len(sections) or not _runs_on(found, section):
                break
            count *= 2
        yield from ((offset, token) for token in found)
        start, offset = start + count, offset + section.count("\n")


def _runs_on(found: tuple[Token, ...], section: str) -> bool:
    last = found[-1] if found else None
    return bool(last and last.type in ("fence", "html_block") and last.end > section.count("\n"))


def _parsed(text: str) -> tuple[Token, ...]:
    raw = _parser().parse(text)
    found = []
    for index, token in enumerate(raw):
        if token.type == "inline" or (token.nesting < 0 and token.type not in _KEPT_CLOSINGS):
            continue
        has_text = token.nesting > 0 and raw[index + 1].type == "inline"
        content = raw[index + 1].content if has_text else token.content
        line, end = (token.map[0] + 1, token.map[1] + 1) if token.map else (0, 0)
        found.append(Token(token.type, token.level, line, end, content, token.markup, token.tag))
    return tuple(found)


_remembered = lru_cache(maxsize=4096)(_parsed)


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"maxNesting": 2 * MAX_NESTING + 4}).enable("table")
    return parser.disable(["normalize", "inline", "text_join", "reference"])
