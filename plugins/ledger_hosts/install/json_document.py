"""Edits JSON in place, so that a person's layout and comments are left as they were."""

import json
import re
from dataclasses import dataclass, field
from typing import Any

Key = str | int

_STRING = r'"(?:[^"\\]++|\\.)*+"'
_COMMENT = r"//[^\n]*|/\*.*?\*/"
_TOKEN = re.compile(rf"{_STRING}|{_COMMENT}|[\[\]{{}},:]|[^\s\[\]{{}},:\"/]+", re.DOTALL)
# What this module starts a container from. An empty one without a line break is the person's own.
BLANK = "{\n}\n"


@dataclass(slots=True)
class _Node:
    start: int
    """Of its key, if it has one."""
    value_start: int
    end: int = 0
    comma: int | None = None
    children: dict[Key, "_Node"] = field(default_factory=dict)


class JsonDocument:
    """Raises ValueError for a text that is not a JSON object, comments aside."""

    def __init__(self, text: str, *, trailing_commas: bool = False) -> None:
        self._trailing_commas = trailing_commas
        self.text = text if text.strip() else BLANK
        self._newline = "\r\n" if "\r\n" in text else "\n"
        indent = re.search(r'^([ \t]+)"', text, re.MULTILINE)
        self._step = indent[1] if indent else "  "
        if not isinstance(self.get(), dict):
            raise ValueError("it is not a JSON object")

    def get(self, *path: Key) -> Any:
        bare = _TOKEN.sub(lambda token: _blanked(token[0]), self.text)
        if self._trailing_commas:
            bare = re.sub(rf"({_STRING})|,(?=\s*[\]}}])", lambda found: found[1] or " ", bare)
        value = json.loads(bare)
        for key in path:
            value = value.get(key) if isinstance(value, dict) else value[key]
            if value is None:
                break
        return value

    def container(self, wanted: type, *path: Key) -> Any:
        """The dict or list at `path`, if anything is there."""
        found = self.get(*path)
        if found is not None and not isinstance(found, wanted):
            name = ".".join(map(str, path))
            raise ValueError(f"{name} is not a JSON {'object' if wanted is dict else 'list'}")
        return found

    def put(self, path: tuple[Key, ...], value: object) -> None:
        """Replace what is there, or else add it at the end of its container."""
        parent = self._node(path[:-1])
        written = self._written(value, len(path))
        if node := parent.children.get(path[-1]):
            self._splice(node.value_start, node.end, written)
            return
        name = f"{json.dumps(path[-1])}: " if isinstance(path[-1], str) else ""
        item = f"{self._newline}{self._step * len(path)}{name}{written}"
        end = max((child.end for child in parent.children.values()), default=None)
        place = parent.value_start + 1 if end is None else end
        self._splice(place, place, item if end is None else f",{item}")

    def remove(self, *path: Key) -> None:
        parent = self._node(path[:-1])
        node = parent.children[path[-1]]
        earlier = [each for each in parent.children.values() if each.end <= node.start]
        before = max(earlier, key=lambda each: each.end, default=None)
        comma = before.comma if before else node.comma
        gap_start = (comma if before and comma else parent.value_start) + 1
        start = node.start if self.text[gap_start : node.start].strip() else gap_start
        cuts = [(start, node.end), *([(comma, comma + 1)] if comma else [])]
        for cut in sorted(cuts, reverse=True):
            self._splice(*cut, "")

    def prune(self, *path: Key) -> None:
        """Remove a container that is empty, unless it was so before anything was put in it."""
        node = self._node(path)
        inside = self.text[node.value_start + 1 : node.end - 1]
        if "\n" in inside and not inside.strip():
            self.remove(*path)

    def _written(self, value: object, depth: int) -> str:
        text = json.dumps(value, indent=self._step, ensure_ascii=False)
        return text.replace("\n", self._newline + self._step * depth)

    def _splice(self, start: int, end: int, text: str) -> None:
        self.text = self.text[:start] + text + self.text[end:]

    def _node(self, path: tuple[Key, ...]) -> _Node:
        node = _tree(self.text)
        for key in path:
            node = node.children[key]
        return node


def _blanked(token: str) -> str:
    """A comment as spaces, so that an error still names the right line."""
    return re.sub(r"\S", " ", token) if token.startswith("/") else token


def _tree(text: str) -> _Node:
    top = last = _Node(0, -1)
    open_nodes, key = [top], None
    for token in _TOKEN.finditer(text):
        mark, parent = token[0][0], open_nodes[-1]
        if mark in "]}":
            last = open_nodes.pop()
            last.end = token.end()
        elif mark == ",":
            last.comma = token.start()
        elif mark in "/:":
            continue
        elif key is None and parent is not top and text[parent.value_start] == "{":
            key = token
        else:
            last = _Node((key or token).start(), token.start(), token.end())
            parent.children[json.loads(key[0]) if key else len(parent.children)] = last
            open_nodes += [last] if mark in "[{" else []
            key = None
    return top.children[0]
