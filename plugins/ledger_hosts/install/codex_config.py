"""What Codex's config.toml keeps from the ledger, in silence: trust, and variables."""

import re
import tomllib
from pathlib import Path

from ledger import Host
from ledger_hosts.install.command_lines import is_our_server
from ledger_hosts.install.inspection import InstalledHook, our_hooks, read_settings
from ledger_hosts.install.settings_file import SettingsFile
from ledger_hosts.loose_json import Json, object_at


def untrusted_hooks(codex: Host, project: Path | None, config: Path) -> int:
    path = codex.hooks_file(project)
    # A project's hooks stand aside for the user's own, so they need no trust then.
    if path is None or (project and our_hooks(read_settings(codex, None), codex)):
        return 0
    states = object_at(_read(config), "hooks", "state")
    hooks = our_hooks(read_settings(codex, project), codex)
    return sum(not _is_trusted(states, path, each) for each in hooks)


def withheld_from_server(config: Path, variables: list[str]) -> list[str]:
    server = object_at(_read(config), "mcp_servers", "ledger")
    listed = server.get("env_vars")
    passed = [*(listed if isinstance(listed, list) else ()), *object_at(server, "env")]
    return [name for name in variables if name not in passed] if is_our_server(server) else []


def _read(config: Path) -> Json:
    file = SettingsFile(config, None)
    with file.editing():
        return tomllib.loads(file.text)


def _is_trusted(states: Json, path: Path, hook: InstalledHook) -> bool:
    event = re.sub(r"(?<!^)(?=[A-Z])", "_", hook.event).lower()
    place = f"{event}:{hook.position}:{hook.inner_position}"
    found = (object_at(states, f"{file}:{place}") for file in (path, path.resolve()))
    return any(state.get("trusted_hash") and state.get("enabled") is not False for state in found)
