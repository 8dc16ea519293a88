"""What `doctor` says about the hooks. A host that was never installed is no fault."""

from collections.abc import Iterator
from pathlib import Path

from ledger import Host, InvalidInput
from ledger_hosts.install.command_lines import ALIAS, missing_program
from ledger_hosts.install.inspection import installed_commands, our_hooks, read_settings
from ledger_hosts.loose_json import at
from ledger_hosts.registry import all_hosts

Fault = tuple[str, str]


def faults(root: Path) -> Iterator[Fault]:
    for host in all_hosts():
        for project in (None, root):
            try:
                yield from _faults_of(host, project)
            except InvalidInput as error:
                path = host.hooks_file(project)
                if path and path.is_file() and ALIAS.encode() in path.read_bytes():
                    yield error.cause, f"Correct the file, or {host.title} runs none of its hooks."


def _faults_of(host: Host, project: Path | None) -> Iterator[Fault]:
    commands, path = installed_commands(host, project), host.hooks_file(project)
    if not commands:
        return
    reinstall = f"Run `ledger install {host.name}{' --scope project' if project else ''}`."
    if gone := next(filter(None, map(missing_program, commands)), None):
        fix = f"Put `{ALIAS}` on your PATH." if project else reinstall
        yield f"The hooks in {path} run {gone}, which is not there.", fix
    settings = read_settings(host, project)
    present = {each.event for each in our_hooks(settings, host)}
    if absent := [event for event in host.events if event not in present]:
        yield f"{path} has no hook for {', '.join(absent)}.", reinstall
    if settings.get("disableAllHooks") or at(settings, "hooksConfig", "enabled") is False:
        yield f"{path} switches all hooks off.", "Remove that setting."
    yield from host.faults(project)
