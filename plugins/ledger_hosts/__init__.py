"""Puts the ledger in an agent host's loop. Loaded on every call, so it imports next to nothing."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from ledger import Actor, hookimpl

if TYPE_CHECKING:
    from ledger import Gap, Inventory, Memory


@hookimpl
def identify_actor(environment: Mapping[str, str]) -> Actor | None:
    from ledger_hosts.registry import all_hosts

    for host in all_hosts():
        if any(map(environment.get, host.shell_marks)):
            return Actor("agent", host.name, environment.get(host.session_variable) or None)
    return Actor("agent") if environment.get("AI_AGENT") else None


@hookimpl
def diagnose(memory: "Memory") -> list[tuple[str, str]]:
    from ledger_hosts.install.diagnosis import faults

    return list(faults(memory.root))


@hookimpl
def find_gaps(project: "Inventory") -> "list[Gap]":
    from ledger_hosts.gaps import gaps

    return list(gaps(project))
