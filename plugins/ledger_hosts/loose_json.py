"""Reading JSON whose shape is another program's to change. A wrong type reads as empty."""

from pathlib import Path
from typing import Any

import orjson

Json = dict[str, Any]


def parse_object(data: bytes) -> Json | None:
    try:
        value = orjson.loads(data)
    except orjson.JSONDecodeError:
        value = _parse_leniently(data)
    return value if isinstance(value, dict) else None


def _parse_leniently(data: bytes) -> object:
    """orjson refuses a byte order mark, and a string that a host has cut inside an emoji."""
    import json

    from ledger.text.encoding import decode_loosely

    try:
        value = json.loads(decode_loosely(data), strict=False)
        return json.loads(json.dumps(value, ensure_ascii=False).encode(errors="replace"))
    except (ValueError, RecursionError):
        return None


def at(value: object, *keys: str) -> object:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def text_at(value: object, *keys: str) -> str:
    found = at(value, *keys)
    return found if isinstance(found, str) else ""


def path_at(value: object, *keys: str) -> Path | None:
    text = text_at(value, *keys)
    return Path(text) if text and "\0" not in text else None


def object_at(value: object, *keys: str) -> Json:
    found = at(value, *keys)
    return found if isinstance(found, dict) else {}


def objects_at(value: object, *keys: str) -> list[Json]:
    found = at(value, *keys)
    return [each for each in found if isinstance(each, dict)] if isinstance(found, list) else []


def prose_at(value: object, *keys: str) -> str:
    """A message's content, which is a string or a list of parts."""
    parts = (part for part in objects_at(value, *keys) if not part.get("thought"))
    return text_at(value, *keys) or "\n".join(filter(None, (text_at(p, "text") for p in parts)))
