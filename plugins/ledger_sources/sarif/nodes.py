"""Steps into JSON in which any part may be missing or of another type."""

from typing import Any

Node = dict[str, Any]


def node(value: object, *keys: str) -> Node:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def nodes(parent: Node, key: str) -> list[Node]:
    value = parent.get(key)
    return [node(each) for each in value] if isinstance(value, list) else []


def words(parent: Node, key: str) -> list[str]:
    value = parent.get(key)
    return [str(each) for each in value] if isinstance(value, list) else []


def text(parent: Node, *keys: str) -> str:
    value = node(parent, *keys[:-1]).get(keys[-1])
    return str(value).strip() if isinstance(value, str | int | float) else ""


def number(parent: Node, key: str) -> int | None:
    value = text(parent, key).removesuffix(".0")
    return int(value) if value.isdecimal() and len(value) < 10 else None


def at(items: list[Node], index: int | None) -> Node:
    return items[index] if index is not None and index < len(items) else {}
