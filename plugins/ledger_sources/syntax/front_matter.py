"""The block of settings at the top of a Markdown file, read even when it is not valid YAML."""

import re
from dataclasses import dataclass, field
from typing import Any

from ledger.errors import UnreadableSource
from ledger_sources.syntax.values import LooseRow

MAX_NESTING = 100

# Editors leave blank lines above it, and linters' and licences' comments go there too.
_OPENING = re.compile(r"(?:\s|<!--(?s:.*?)-->)*+(---|\+\+\+)[ \t]*\n")
_ENTRY = re.compile(r"([^\W\d][\w -]{0,40}?)[ \t]*[:=][ \t]*(.*)")
_ITEM = re.compile(r"\s*-\s+(.*)")
_BLOCK_MARK = re.compile(r"[|>][+-]?")
_COMMENT_AFTER_TEXT = re.compile(r"(?mi)^(?:title|name|description)[ \t]*:[ \t]*[^\s'\"].* #\S")


@dataclass(slots=True, frozen=True)
class FrontMatter:
    values: LooseRow = field(default_factory=lambda: LooseRow({}))
    body: str = ""
    body_line: int = 1
    """The line of the file on which `body` starts."""


def split_front_matter(text: str) -> FrontMatter:
    """YAML values come as text, lists and mappings, so `id: 010` and `title: No` stay as typed.

    Raises `UnreadableSource` for a block that opens with settings and never closes.
    """
    first = _first_block(text)
    if first.body_line == 1 or not (block := _second_block(first.body)):
        return first
    second = _first_block(first.body)
    if _yaml(block) is None:
        return first
    values = LooseRow({**first.values.raw, **second.values.raw})
    return FrontMatter(values, second.body, first.body_line + second.body_line - 1)


def _second_block(body: str) -> str | None:
    """A tool that syncs notes may put a block of its own above the file's."""
    match = re.match(r"(?s)\s*---[ \t]*\n([a-z][\w-]*:.*?)\n---[ \t]*(?:\n|\Z)", body)
    return match[1] if match and "\n\n" not in match[1] else None


def _first_block(text: str) -> FrontMatter:
    if not (opening := _OPENING.match(text)):
        return FrontMatter(body=text)
    fence = r"\+\+\+" if opening[1] == "+++" else r"(?:---+|\.\.\.)"
    closing = re.compile(rf"(?m)^{fence}[ \t]*$\n?").search(text, opening.end())
    block = text[opening.end() : closing.start() if closing else None]
    if not _starts_with_setting(block):
        return FrontMatter(body=text)
    if not closing:
        raise UnreadableSource("Its front matter is never closed, so it may be half-written.")
    values = (_yaml(block) if opening[1] == "---" else None) or _line_by_line(block)
    if _COMMENT_AFTER_TEXT.search(block):
        # To YAML, "title: Fix #12" is the title "Fix".
        typed = _line_by_line(block)
        values |= {k: v for k, v in typed.items() if k.lower() in ("title", "name", "description")}
    end = closing.end()
    return FrontMatter(LooseRow(values), text[end:], text.count("\n", 0, end) + 1)


def peek_front_matter(head: str) -> LooseRow:
    """The top-level settings, roughly and without loading YAML: for `detect`. Never raises."""
    if not (opening := _OPENING.match(head)):
        return LooseRow({})
    block, _, body = head[opening.end() :].partition(f"\n{opening[1]}")
    block += "\n" + (_second_block(body) or "")
    return LooseRow(_line_by_line(block) if _starts_with_setting(block) else {})


def plain_settings(text: str) -> LooseRow:
    """The same, for a file that is all settings."""
    return LooseRow(_line_by_line(text))


def _starts_with_setting(block: str) -> bool:
    lines = (line for line in block.split("\n") if line.strip() and not line.startswith("#"))
    return _ENTRY.match(next(lines, "").strip().replace('"', "")) is not None


def _yaml(block: str) -> dict[str, Any] | None:
    import yaml

    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    try:
        depth = 0
        for event in yaml.parse(block, loader):
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_NESTING:
                raise UnreadableSource(f"Its front matter nests deeper than {MAX_NESTING} levels.")
            if isinstance(event, yaml.AliasEvent):
                return None  # A few lines of aliases can expand to gigabytes.
        loaded = yaml.load(block, loader)
    except (yaml.YAMLError, UnicodeError):
        return None
    return loaded if isinstance(loaded, dict) else None


def _line_by_line(block: str) -> dict[str, Any]:
    """For what YAML refuses: `title: Fix: the parser`, `assignee: @ana`, tabs, and TOML."""
    values: dict[str, Any] = {}
    key = None
    for line in block.split("\n"):
        if entry := _ENTRY.fullmatch(line.rstrip()):
            key = entry[1]
            values[key] = _value(entry[2])
        elif key is None or not line.strip() or line.startswith("#"):
            continue
        elif (item := _ITEM.match(line)) and (isinstance(values[key], list) or not values[key]):
            values[key] = values[key] or []
            values[key].append(_unquoted(item[1]))
        elif isinstance(values[key], str):
            values[key] = f"{values[key]} {line.strip()}".strip()
    return values


def _value(text: str) -> str | list[str]:
    if text.startswith("[") and text.endswith("]"):
        return [_unquoted(part) for part in text[1:-1].split(",") if part.strip()]
    return "" if _BLOCK_MARK.fullmatch(text) else _unquoted(text)


def _unquoted(text: str) -> str:
    text = text.strip()
    if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"":
        return text[1:-1].replace("''", "'")
    return text
