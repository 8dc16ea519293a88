"""Puts the ledger in an agent host's loop. Loaded on every call, so it imports next to nothing."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from ledger import Actor, hookimpl

if TYPE_CHECKING:
    from ledger import Memory

# The agent, the variables that mark its shell, and the one that names its session.
_SHELLS = (
    ("codex", ("CODEX_THREAD_ID", "CODEX_SESSION_ID", "CODEX_SANDBOX"), "CODEX_SESSION_ID"),
    ("gemini", ("GEMINI_CLI", "GEMINI_SESSION_ID"), "GEMINI_SESSION_ID"),
    ("claude-code", ("CLAUDECODE", "CLAUDE_CODE_SESSION_ID"), "CLAUDE_CODE_SESSION_ID"),
    ("cursor", ("CURSOR_AGENT",), ""),
    (None, ("AI_AGENT",), ""),
)


@hookimpl
def identify_actor(environment: Mapping[str, str]) -> Actor | None:
    for name, marks, session in _SHELLS:
        if any(map(environment.get, marks)):
            return Actor("agent", name, environment.get(session) or None)
    return None


@hookimpl
def diagnose(memory: "Memory") -> list[tuple[str, str]]:
    from ledger_hosts.install.diagnosis import faults

    return list(faults(memory.root))
