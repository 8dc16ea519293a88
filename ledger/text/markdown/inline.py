"""Inline marks, removed by pattern: parsing them costs several times the rest of a file."""

import re

_CODE = re.compile(r"(`{1,3})([^`]+)\1")
_LINK = re.compile(r"!?\[([^\[\]]*)\]\([^()]*\)")
_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->", re.DOTALL)
_STARS = re.compile(r"\*{2,3}|(?<![\w*])\*(?=\w)([^*]+)(?<=\S)\*(?![\w*])")
# In `pkg/__init__.py` or `x.__len__()` they are part of a name.
_UNDERSCORES = re.compile(
    r"(?<![\w/])(?<!\w\.)(?!__(?:init|main)__)(_{1,2})(?=[^\W_])([^_]+)\1(?![\w/]|\.\w|\(\))"
)
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")


def plain(text: str) -> str:
    """One line of text without emphasis, code marks, link targets and comments."""
    parts = _CODE.split(_LINK.sub(r"\1", text))
    parts[1::3] = [""] * len(parts[1::3])
    parts[0::3] = [_unmarked(part) for part in parts[0::3]]
    return " ".join("".join(parts).split())


def _unmarked(text: str) -> str:
    text = _STARS.sub(r"\1", _COMMENT.sub("", text))
    return _ESCAPE.sub(r"\1", _UNDERSCORES.sub(r"\2", text))
