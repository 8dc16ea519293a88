"""The ledger's table among the MCP servers of Codex's config.toml. The rest is not touched."""

import json
import re
import tomllib

from ledger_hosts.loose_json import Json, at, object_at

SERVER = "ledger"

_HEADER = rf"^[ \t]*\[mcp_servers\.\"?{SERVER}\"?"
# Up to the last line of its own: comments before the next table are about that one.
_BODY = r".*\n?(?:(?:[ \t]*(?:#.*)?\r?\n)*(?![ \t]*(?:[\[#]|\r?$)).+\n?)*"
_TABLES = re.compile(rf"(?:^\r?\n)?{_HEADER}(?:\.[^\]\n]+)?\]{_BODY}", re.MULTILINE)
_OWN_TABLE = re.compile(rf"{_HEADER}\]{_BODY}", re.MULTILINE)
_LAUNCH = re.compile(r"^[ \t]*(?:command *=.*|args *= *\[[^\]]*\].*)\n?", re.MULTILINE)


def server_in(text: str) -> object:
    return at(tomllib.loads(text), "mcp_servers", SERVER)


def with_server(text: str, entry: Json) -> str:
    """Settings that the person added to the table stay."""
    newline = "\r\n" if "\r\n" in text else "\n"
    launch = "".join(
        f"{k} = {json.dumps(v, ensure_ascii=False)}{newline}" for k, v in entry.items()
    )
    if table := _OWN_TABLE.search(text):
        header, _, body = table[0].partition("\n")
        changed = (
            f"{text[: table.start()]}{header}\n{launch}{_LAUNCH.sub('', body)}{text[table.end() :]}"
        )
    else:
        added = f"[mcp_servers.{SERVER}]{newline}{launch}"
        if text and not text.endswith("\n"):
            added = newline + added.removesuffix(newline)
        changed = f"{text}{newline}{added}" if text else added
    return _checked(text, changed, object_at(tomllib.loads(text), "mcp_servers", SERVER) | entry)


def without_server(text: str) -> str:
    changed = _TABLES.sub("", text)
    return _checked(text, changed if text.endswith("\n") else changed.rstrip("\r\n"), None)


def _checked(before: str, after: str, wanted: Json | None) -> str:
    try:
        is_sound = server_in(after) == wanted and _others(after) == _others(before)
    except ValueError:
        is_sound = False
    if not is_sound:
        raise ValueError(f"its layout leaves no safe way to edit [mcp_servers.{SERVER}]")
    return after


def _others(text: str) -> Json:
    settings = tomllib.loads(text)
    servers = {k: v for k, v in object_at(settings, "mcp_servers").items() if k != SERVER}
    return settings | {"mcp_servers": servers}
