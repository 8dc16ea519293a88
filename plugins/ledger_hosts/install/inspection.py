"""Finds the ledger's own hooks in a host's settings."""

from dataclasses import dataclass
from pathlib import Path

from ledger.errors import InvalidInput
from ledger_hosts.claude_format import Host
from ledger_hosts.install.command_lines import is_our_hook, missing_program
from ledger_hosts.install.json_document import JsonDocument
from ledger_hosts.install.settings_file import SettingsFile
from ledger_hosts.loose_json import Json, at, object_at


@dataclass(slots=True, frozen=True)
class InstalledHook:
    event: str
    group: int
    index: int
    entry: Json
    matcher: object


def our_hooks(settings: Json, host: Host) -> list[InstalledHook]:
    return [
        InstalledHook(event, number, index, entry, group.get("matcher"))
        for event, groups in object_at(settings, "hooks").items()
        for number, group in enumerate(_items(groups))
        for index, entry in enumerate(_items(at(group, "hooks")))
        if is_our_hook(entry, host.name)
    ]


def read_settings(host: Host, project: Path | None) -> Json:
    file = SettingsFile(host.hooks_file(project), project)
    with file.editing():
        settings: Json = JsonDocument(file.text).get()
    return settings


def has_working_hooks(host: Host, project: Path | None) -> bool:
    try:
        hooks = our_hooks(read_settings(host, project), host)
    except InvalidInput:
        return False  # The host cannot read them either.
    return bool(hooks) and not missing_program(hooks[0].entry)


def _items(value: object) -> list[Json]:
    return value if isinstance(value, list) else []
