"""Finds the ledger's own hooks in a host's settings."""

import json
import re
from pathlib import Path
from typing import NamedTuple

from ledger import Host, InvalidInput
from ledger_hosts.install.command_lines import hook_launch, is_our_hook, missing_program
from ledger_hosts.install.json_document import JsonDocument
from ledger_hosts.install.settings_file import SettingsFile
from ledger_hosts.loose_json import Json, at, object_at


class InstalledHook(NamedTuple):
    event: str
    position: int
    """Of its item in the event's list."""
    inner_position: int | None
    """Where that item is a group, its place among the group's `hooks`."""
    entry: Json
    alone: Json
    """The item as it would be without the person's own hooks."""


def our_hooks(settings: Json, host: Host) -> list[InstalledHook]:
    found = []
    for event, items in object_at(settings, "hooks").items():
        for position, item in enumerate(_items(items)):
            if is_our_hook(item, host.name):
                found.append(InstalledHook(event, position, None, item, item))
            found += [
                InstalledHook(event, position, inner, entry, {**item, "hooks": [entry]})
                for inner, entry in enumerate(_items(at(item, "hooks")))
                if is_our_hook(entry, host.name)
            ]
    return found


def loads_code(host: Host) -> bool:
    return host.plugin_source(hook_launch(host.name, is_shared=True)) is not None


def command_in_source(source: str, host: Host) -> Json | None:
    """A plugin of ours names its command as a JSON list on one line."""
    for listed in re.findall(r'\[".*"\]', source):
        try:
            entry = {"command": json.loads(listed)}
        except ValueError:
            continue
        if is_our_hook(entry, host.name):
            return entry
    return None


def read_settings(host: Host, project: Path | None) -> Json:
    path = host.hooks_file(project)
    if path is None or loads_code(host):
        return {}
    file = SettingsFile(path, project)
    with file.editing():
        settings: Json = JsonDocument(file.text).get()
    return settings


def installed_commands(host: Host, project: Path | None) -> list[Json]:
    path = host.hooks_file(project)
    if path is None or not loads_code(host):
        return [each.entry for each in our_hooks(read_settings(host, project), host)]
    entry = command_in_source(SettingsFile(path, project).text, host)
    return [entry] if entry else []


def has_working_hooks(host: Host, project: Path | None) -> bool:
    try:
        commands = installed_commands(host, project)
    except InvalidInput:
        return False  # The host cannot read them either.
    return bool(commands) and not missing_program(commands[0])


def _items(value: object) -> list[Json]:
    return value if isinstance(value, list) else []
