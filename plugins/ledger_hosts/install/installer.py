"""install and uninstall."""

import os
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path

from ledger import Host, InvalidInput
from ledger.location import locate
from ledger_hosts.install.command_lines import (
    ALIAS,
    hook_launch,
    is_our_server,
    missing_program,
    server_launch,
)
from ledger_hosts.install.hook_entries import with_hooks, with_plugin
from ledger_hosts.install.inspection import loads_code
from ledger_hosts.install.server_entries import SERVER, JsonServers, TomlServers
from ledger_hosts.install.settings_file import SettingsFile
from ledger_hosts.loose_json import Json
from ledger_hosts.registry import host_named

SCOPES = ("user", "project")


@dataclass(slots=True)
class Installation:
    host: str
    scope: str
    changed: list[str] = field(default_factory=list)
    """The files that were written. Empty when there was nothing to do."""
    mcp: bool = False
    """Whether the MCP server is registered now."""
    next_steps: list[str] = field(default_factory=list)
    privacy: str = (
        "What you type to the agent is kept as redacted quotes, on this machine only: never in an "
        "export, a shared folder or a team database. In a project, `ledger quotes --off` stops "
        "that and `--erase` erases them. A rule or a ruling that you give also becomes a proposed "
        "decision, which exports and a team database do have; you are told each time. "
        "`ledger backfill` reads the project's earlier sessions."
    )


def install(host_name: str, scope: str = "user", path: str = ".") -> Installation:
    edit = _Edit(host_named(host_name), scope, path)
    edit.set_hooks(wanted=True)
    steps, is_registered = edit.next_steps(), False
    if edit.servers_file and find_spec("mcp") is None:
        steps.append("For MCP tools too, install `recall-ledger[mcp]` and run this again.")
    elif edit.servers_file and not (is_registered := edit.set_server(wanted=True)):
        steps.append(f"Another MCP server is named {SERVER!r}. Add `{ALIAS} mcp` by another name.")
    return Installation(host_name, scope, edit.save(), is_registered, steps)


def uninstall(host_name: str, scope: str = "user", path: str = ".") -> Installation:
    edit = _Edit(host_named(host_name), scope, path)
    edit.set_server(wanted=False)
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
        self._is_shared = self._project is not None
        hooks_file = host.hooks_file(self._project)
        if hooks_file is None:
            raise InvalidInput(
                f"The plugin for {host.name} names no settings in the {scope} scope.",
                f"Have the host run `{ALIAS} hook {host.name}`.",
            )
        if self._project and hooks_file == host.hooks_file(None):
            raise InvalidInput(f"{self._project} is your home folder.", "Run this in a project.")
        self._hooks_file, self.servers_file = hooks_file, host.servers_file(self._project)
        self._files: dict[Path, SettingsFile] = {}

    def set_hooks(self, wanted: bool) -> None:
        host, file = self._host, self._file(self._hooks_file)
        launch = hook_launch(host.name, self._is_shared) if wanted else None
        with file.editing():
            file.text = (with_plugin if loads_code(host) else with_hooks)(file.text, host, launch)

    def set_server(self, wanted: bool) -> bool:
        """False if the name belongs to another program, whose entry is left alone."""
        if self.servers_file is None:
            return False
        host, file = self._host, self._file(self.servers_file)
        with file.editing():
            is_toml = file.path.suffix == ".toml"
            servers = (TomlServers if is_toml else JsonServers)(file.text, host.servers_key)
            found = servers.entry()
            if found is not None and not is_our_server(found):
                return False
            entry = _merged(found, host.server_entry(server_launch(self._is_shared)))
            if wanted and entry != found:
                file.text = servers.with_entry(entry)
            elif found is not None and not wanted:
                file.text = servers.without_entry()
        return True

    def save(self) -> list[str]:
        changed = [file for file in self._files.values() if file.is_changed]
        for file in changed:
            file.check_writable()
        for file in changed:
            file.save()
        return [str(file.path) for file in changed]

    def next_steps(self) -> list[str]:
        host = self._host
        steps = list(host.next_steps(self._project))
        if self._project and missing_program({"command": ALIAS}):
            steps.append(f"Put `{ALIAS}` on your PATH. Project hooks do nothing without it.")
        if not (self._location.store.is_dir() or os.environ.get("LEDGER_URL")):
            steps.append("Run `ledger init` in each project. Elsewhere the hooks stay silent.")
        return [*steps, f"Start a new session of {host.title}."]

    def _file(self, path: Path) -> SettingsFile:
        if path not in self._files:
            self._files[path] = SettingsFile(path, self._project)
        return self._files[path]


def _merged(found: object, entry: Json) -> Json:
    """Settings that the person added to the entry stay."""
    kept = found if isinstance(found, dict) else {}
    merged = kept | entry
    if isinstance(kept.get("tools"), list):
        merged["tools"] = kept["tools"]
    if isinstance(named := kept.get("env_vars"), list):
        merged["env_vars"] = [*named, *(n for n in entry.get("env_vars", ()) if n not in named)]
    return merged
