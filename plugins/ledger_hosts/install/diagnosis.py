"""What `doctor` says about the hooks. A host that was never installed is no fault."""

import re
import tomllib
from collections.abc import Iterator
from pathlib import Path

from ledger.errors import InvalidInput
from ledger_hosts.claude_format import Host
from ledger_hosts.install.command_lines import ALIAS, missing_program
from ledger_hosts.install.inspection import InstalledHook, our_hooks, read_settings
from ledger_hosts.install.installer import TRUST_IN_CODEX
from ledger_hosts.install.settings_file import SettingsFile
from ledger_hosts.loose_json import Json, at, object_at
from ledger_hosts.registry import HOSTS, host_named

Fault = tuple[str, str]


def faults(root: Path) -> Iterator[Fault]:
    for host in map(host_named, HOSTS):
        for project in (None, root):
            try:
                yield from _faults_of(host, project)
            except InvalidInput as error:
                path = host.hooks_file(project)
                if path.is_file() and ALIAS.encode() in path.read_bytes():
                    yield error.cause, f"Correct the file, or {host.title} runs none of its hooks."


def _faults_of(host: Host, project: Path | None) -> Iterator[Fault]:
    settings, path = read_settings(host, project), host.hooks_file(project)
    hooks = our_hooks(settings, host)
    if not hooks:
        return
    reinstall = f"Run `ledger install {host.name}{' --scope project' if project else ''}`."
    if gone := next(filter(None, (missing_program(each.entry) for each in hooks)), None):
        fix = f"Put `{ALIAS}` on your PATH." if project else reinstall
        yield f"The hooks in {path} run {gone}, which is not there.", fix
    if absent := [event for event in host.events if all(each.event != event for each in hooks)]:
        yield f"{path} has no hook for {', '.join(absent)}.", reinstall
    if settings.get("disableAllHooks") or at(settings, "hooksConfig", "enabled") is False:
        yield f"{path} switches all hooks off.", "Remove that setting."
    # A project's hooks stand aside for the user's own, so they need no trust then.
    needs_trust = host.name == "codex" and not (
        project and our_hooks(read_settings(host, None), host)
    )
    if needs_trust and (untrusted := _untrusted(host, path, hooks)):
        yield f"Codex does not trust {untrusted} of the hooks in {path}.", TRUST_IN_CODEX


def _untrusted(host: Host, path: Path, hooks: list[InstalledHook]) -> int:
    file = SettingsFile(host.servers_file(None), None)
    with file.editing():
        states = object_at(tomllib.loads(file.text), "hooks", "state")
    return sum(not _is_trusted(states, path, each) for each in hooks)


def _is_trusted(states: Json, path: Path, hook: InstalledHook) -> bool:
    event = re.sub(r"(?<!^)(?=[A-Z])", "_", hook.event).lower()
    keys = (f"{file}:{event}:{hook.group}:{hook.index}" for file in (path, path.resolve()))
    found = (object_at(states, key) for key in keys)
    return any(state.get("trusted_hash") and state.get("enabled") is not False for state in found)
