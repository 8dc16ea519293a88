"""One module for each host: what it sends, what it accepts, and where it keeps its settings."""

from importlib import import_module

from ledger.errors import InvalidInput
from ledger_hosts.dialects.host import Host

HOSTS = ("claude-code", "codex", "gemini")


def host_named(name: str) -> Host:
    if name not in HOSTS:
        raise InvalidInput(f"{name!r} is not a host.", f"Use one of: {', '.join(HOSTS)}.")
    host: Host = import_module(f"{__name__}.{name.replace('-', '_')}").HOST
    return host
