"""The ledger's entry among a host's MCP servers, in JSON or TOML. The rest is not touched."""

from itertools import takewhile

import tomlkit
from tomlkit.items import Comment, InlineTable, Table, Whitespace

from ledger_hosts.install.json_document import JsonDocument
from ledger_hosts.loose_json import Json, at

SERVER = "ledger"


class JsonServers:
    def __init__(self, text: str, key: str) -> None:
        self._document, self._key = JsonDocument(text, trailing_commas=True), key

    def entry(self) -> object:
        return at(self._document.container(dict, self._key), SERVER)

    def with_entry(self, entry: Json) -> str:
        if self._document.get(self._key) is None:
            self._document.put((self._key,), {SERVER: entry})
        else:
            self._document.put((self._key, SERVER), entry)
        return self._document.text

    def without_entry(self) -> str:
        self._document.remove(self._key, SERVER)
        self._document.prune(self._key)
        return self._document.text


class TomlServers:
    def __init__(self, text: str, key: str) -> None:
        self._text, self._key = text, key
        self._document = tomlkit.parse(text)

    def entry(self) -> object:
        servers = self._document.unwrap().get(self._key, {})
        if not isinstance(servers, dict):
            raise ValueError(f"{self._key} is not a table")
        return servers.get(SERVER)

    def with_entry(self, entry: Json) -> str:
        servers = self._document.get(self._key)
        if isinstance(servers, InlineTable):
            servers[SERVER] = entry
        elif self.entry() is None:
            # At the end, where it is easy to find and cannot part a table from its comment.
            added = tomlkit.dumps({self._key: {SERVER: entry}})
            return self._saved(f"{self._text}\n{added}" if self._text else added)
        else:
            table = self._document[self._key][SERVER]
            table.update({key: value for key, value in entry.items() if table.get(key) != value})
        return self._saved(tomlkit.dumps(self._document))

    def without_entry(self) -> str:
        servers = self._document[self._key]
        # tomlkit counts the comments before the next table as the end of this one.
        following = _closing_comments(servers[SERVER])
        text = tomlkit.dumps(self._document)
        del servers[SERVER]
        changed = tomlkit.dumps(self._document)
        if following.strip():
            kept = len(text) - text.rindex(following) - len(following)
            changed = changed[: len(changed) - kept] + following + changed[len(changed) - kept :]
        elif text.startswith(changed):
            changed = changed.removesuffix("\n").removesuffix("\r")
        return self._saved(changed)

    def _saved(self, text: str) -> str:
        if self._text.count("\r\n") == self._text.count("\n") > 0:
            text = text.replace("\r\n", "\n").replace("\n", "\r\n")
        if self._rest_of(text) != self._rest_of(self._text):
            raise ValueError(f"its layout leaves no safe way to edit [{self._key}.{SERVER}]")
        return text

    def _rest_of(self, text: str) -> Json:
        settings = tomlkit.parse(text).unwrap()
        settings.setdefault(self._key, {}).pop(SERVER, None)
        return settings


def _closing_comments(table: object) -> str:
    body = [item for _, item in table.value.body] if isinstance(table, Table) else []
    if body and isinstance(body[-1], Table):
        return _closing_comments(body[-1])
    trailing = takewhile(lambda item: isinstance(item, Comment | Whitespace), reversed(body))
    return "".join(item.as_string() for item in reversed(list(trailing)))
