"""The commands that go into a host's settings. A missing program must never block the host."""

import os
import re
import shlex
import shutil
import sys
from pathlib import Path

from ledger_hosts.loose_json import Json, text_at

ALIAS = "recall-ledger"

# Twice the hook's own deadline. Codex allows no more than three seconds at a session's end.
_TIMEOUT_SECONDS, _CODEX_END_SECONDS = 30, 3
_OURS = r"(?:recall-ledger(?:\.exe)?['\"]?|-m ledger) {}\b"


def program() -> list[str]:
    """This installation by its full path, since a host's PATH is often not the shell's."""
    for folder in (Path(sys.argv[0]).absolute().parent, Path(sys.executable).parent):
        if found := shutil.which(ALIAS, path=str(folder)):
            return [str(Path(found).absolute())]
    # Without -P, a project's own package named `ledger` would be run instead.
    return [sys.executable, "-P", "-m", "ledger"]


def as_typed() -> str:
    """For an agent's shell."""
    return ALIAS if shutil.which(ALIAS) else shlex.join(program())


def server_entry(is_shared: bool) -> Json:
    command, *arguments = [ALIAS] if is_shared else program()
    return {"command": command, "args": [*arguments, "mcp"]}


def hook_entry(host: str, event: str, is_shared: bool, platform: str = os.name) -> Json:
    """A shared one is committed, so it names no path and has to be harmless in any shell."""
    words = [*([ALIAS] if is_shared else program()), "hook", host]
    words += ["--scope", "project"] if is_shared else []
    entry: Json = {"type": "command", "command": f"{shlex.join(words)} 2>/dev/null || true"}
    if is_shared and host == "codex":
        entry["commandWindows"] = f'cmd /d /c "{" ".join(words)} 2>nul || exit 0"'
    elif platform == "nt" and not is_shared:
        entry |= _on_windows(host, words[0], words[1:])
    seconds = _CODEX_END_SECONDS if (host, event) == ("codex", "SessionEnd") else _TIMEOUT_SECONDS
    return entry | {"timeout": seconds * 1000 if host == "gemini" else seconds}


def _on_windows(host: str, path: str, arguments: list[str]) -> Json:
    rest = " ".join(arguments)
    if host == "claude-code":  # With `args` it uses no shell, and a failure to start passes.
        return {"command": path, "args": arguments}
    if host == "codex":  # cmd.exe or PowerShell. A missing program exits 1, which passes.
        return {"commandWindows": f'cmd /d /c call "{path}" {rest}'}
    quoted = path.replace("'", "''")
    return {"command": f"try {{ & '{quoted}' {rest} }} catch {{}}; exit 0"}


def is_our_hook(entry: object, host: str) -> bool:
    return _runs(entry, f"hook {host}")


def is_our_server(entry: object) -> bool:
    return _runs(entry, "mcp")


def missing_program(entry: Json) -> str | None:
    """The program that one of our entries runs, if it is not there."""
    name = text_at(entry, "command")
    if "args" not in entry:
        try:
            name = next(word for word in shlex.split(name) if word not in ("try", "{", "&"))
        except (ValueError, StopIteration):
            return name
    return None if shutil.which(os.path.expandvars(Path(name).expanduser())) else name


def _runs(entry: object, command: str) -> bool:
    arguments = entry.get("args") if isinstance(entry, dict) else None
    words = [text_at(entry, "command"), *(arguments if isinstance(arguments, list) else ())]
    return re.search(_OURS.format(command), " ".join(map(str, words))) is not None
