"""install and uninstall."""

import os
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path

from ledger.errors import InvalidInput
from ledger.location import locate
from ledger_hosts.claude_format import Host
from ledger_hosts.install import toml_server
from ledger_hosts.install.command_lines import (
    ALIAS,
    hook_entry,
    is_our_server,
    missing_program,
    server_entry,
)
from ledger_hosts.install.inspection import our_hooks
from ledger_hosts.install.json_document import JsonDocument
from ledger_hosts.install.settings_file import SettingsFile
from ledger_hosts.install.toml_server import SERVER
from ledger_hosts.loose_json import Json
from ledger_hosts.registry import host_named

SCOPES = ("user", "project")
TRUST_IN_CODEX = "Open /hooks in Codex and trust the ledger's hooks. Until then it skips them."


@dataclass(slots=True)
class Installation:
    host: str
    scope: str
    changed: list[str] = field(default_factory=list)
    """The files that were written. Empty when there was nothing to do."""
    mcp: bool = False
    """Whether the MCP server is registered now."""
    next_steps: list[str] = field(default_factory=list)


def install(host_name: str, scope: str = "user", path: str = ".") -> Installation:
    edit = _Edit(host_named(host_name), scope, path)
    edit.set_hooks(wanted=True)
    has_extra = find_spec("mcp") is not None
    is_registered = has_extra and edit.set_server(server_entry(scope == "project"))
    steps = edit.next_steps()
    if not has_extra:
        steps.append("For MCP tools too, install `recall-ledger[mcp]` and run this again.")
    elif not is_registered:
        steps.append(f"Another MCP server is named {SERVER!r}. Add `{ALIAS} mcp` by another name.")
    return Installation(host_name, scope, edit.save(), is_registered, steps)


def uninstall(host_name: str, scope: str = "user", path: str = ".") -> Installation:
    edit = _Edit(host_named(host_name), scope, path)
    edit.set_server(None)
    edit.set_hooks(wanted=False)
    return Installation(host_name, scope, edit.save())


class _Edit:
    """Every file is read and edited before any is written."""

    def __init__(self, host: Host, scope: str, path: str) -> None:
        if scope not in SCOPES:
            raise InvalidInput(f"{scope!r} is not a scope.", f"Use one of: {', '.join(SCOPES)}.")
        self._host = host
        self._location = locate(path)
        self._project = self._location.root if scope == "project" else None
        if self._project and host.hooks_file(self._project) == host.hooks_file(None):
            raise InvalidInput(f"{self._project} is your home folder.", "Run this in a project.")
        self._files: dict[Path, SettingsFile] = {}

    def set_hooks(self, wanted: bool) -> None:
        file = self._file(self._host.hooks_file(self._project))
        with file.editing():
            document = JsonDocument(file.text)
            unchanged = document.text
            groups = {event: self._group(event) for event in self._host.events} if wanted else {}
            self._remove_hooks(document, other_than=groups)
            present = {each.event for each in our_hooks(document.get(), self._host)}
            for event in (each for each in groups if each not in present):
                _add_group(document, event, groups[event])
            if document.text != unchanged:
                file.text = document.text

    def set_server(self, entry: Json | None) -> bool:
        """False if the name belongs to another program, whose entry is left alone."""
        file = self._file(self._host.servers_file(self._project))
        with file.editing():
            is_toml = file.path.suffix == ".toml"
            found = toml_server.server_in(file.text) if is_toml else _server_in_json(file.text)
            if found is not None and not is_our_server(found):
                return False
            kept = found if isinstance(found, dict) else {}
            if (entry and kept | entry) == found:
                return True
            if not is_toml:
                file.text = _with_server_in_json(file.text, entry and kept | entry)
            elif entry:
                file.text = toml_server.with_server(file.text, entry)
            else:
                file.text = toml_server.without_server(file.text)
        return True

    def save(self) -> list[str]:
        changed = [file for file in self._files.values() if file.is_changed]
        for file in changed:
            file.check_writable()
        for file in changed:
            file.save()
        return [str(file.path) for file in changed]

    def next_steps(self) -> list[str]:
        host, steps = self._host, []
        if host.name == "codex":
            steps.append(TRUST_IN_CODEX)
        if self._project and host.name != "claude-code":
            steps.append(f"Trust this folder in {host.title}, or it ignores the project's hooks.")
        if self._project and missing_program(server_entry(is_shared=True)):
            steps.append(f"Put `{ALIAS}` on your PATH. Project hooks do nothing without it.")
        if self._project and os.name == "nt" and host.name == "gemini":
            steps.append("On Windows, run `ledger install gemini` too: project hooks need `sh`.")
        if not (self._location.store.is_dir() or os.environ.get("LEDGER_URL")):
            steps.append("Run `ledger init` in each project. Elsewhere the hooks stay silent.")
        return [*steps, f"Start a new {host.title} session."]

    def _file(self, path: Path) -> SettingsFile:
        if path not in self._files:
            self._files[path] = SettingsFile(path, self._project)
        return self._files[path]

    def _group(self, event: str) -> Json:
        matcher = self._host.events[event]
        entry = hook_entry(self._host.name, event, is_shared=self._project is not None)
        return {**({"matcher": matcher} if matcher else {}), "hooks": [entry]}

    def _remove_hooks(self, document: JsonDocument, other_than: dict[str, Json]) -> None:
        """One that is already right stays in its place, by which Codex remembers its trust."""
        keep, stale = dict(other_than), []
        for hook in our_hooks(document.get(), self._host):
            group = keep.get(hook.event, {})
            if (group.get("hooks"), group.get("matcher")) == ([hook.entry], hook.matcher):
                del keep[hook.event]
            else:
                stale.append(hook)
        for hook in reversed(stale):
            place = ("hooks", hook.event, hook.group)
            is_alone = len(document.get(*place, "hooks")) == 1
            document.remove(*place, *(() if is_alone else ("hooks", hook.index)))
            document.prune("hooks", hook.event)
        if stale:
            document.prune("hooks")


def _add_group(document: JsonDocument, event: str, group: Json) -> None:
    if _container(document, dict, "hooks") is None:
        document.put(("hooks",), {event: [group]})
    elif (groups := _container(document, list, "hooks", event)) is None:
        document.put(("hooks", event), [group])
    else:
        document.put(("hooks", event, len(groups)), group)


def _container(document: JsonDocument, wanted: type, *path: str) -> Json | list[object] | None:
    found: Json | list[object] | None = document.get(*path)
    if found is not None and not isinstance(found, wanted):
        raise ValueError(f"{'.'.join(path)} is not a JSON {'object' if wanted is dict else 'list'}")
    return found


def _server_in_json(text: str) -> object:
    servers = _container(JsonDocument(text), dict, "mcpServers")
    return servers.get(SERVER) if isinstance(servers, dict) else None


def _with_server_in_json(text: str, entry: Json | None) -> str:
    document = JsonDocument(text)
    if not entry:
        document.remove("mcpServers", SERVER)
        document.prune("mcpServers")
    elif document.get("mcpServers") is None:
        document.put(("mcpServers",), {SERVER: entry})
    else:
        document.put(("mcpServers", SERVER), entry)
    return document.text
