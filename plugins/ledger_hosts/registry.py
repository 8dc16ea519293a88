"""One module for each host: what it sends, what it accepts, and where it keeps its settings."""

from importlib import import_module

from ledger.errors import InvalidInput
from ledger_hosts.claude_format import Host

HOSTS = ("claude-code", "codex", "gemini")


def host_named(name: str) -> Host:
    if name not in HOSTS:
        raise InvalidInput(f"{name!r} is not a host.", f"Use one of: {', '.join(HOSTS)}.")
    host: Host = import_module(f"ledger_hosts.{name.replace('-', '_')}").HOST
    return host
