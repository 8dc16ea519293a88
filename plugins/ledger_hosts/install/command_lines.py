"""The commands that go into a host's settings, and how they are known again."""

import os
import re
import shlex
import shutil
import sys
from pathlib import Path

from ledger import Launch
from ledger_hosts.loose_json import Json, at

ALIAS = "recall-ledger"

_OURS = r"(?:recall-ledger(?:\.exe)?['\"]?|-m ledger) {}(?![\w-])"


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


def server_launch(is_shared: bool) -> Launch:
    return Launch([*([ALIAS] if is_shared else program()), "mcp"], is_shared, os.name == "nt")


def hook_launch(host: str, is_shared: bool, platform: str = os.name) -> Launch:
    words = [ALIAS, "hook", host, "--scope", "project"] if is_shared else [*program(), "hook", host]
    return Launch(words, is_shared, platform == "nt")


def is_our_hook(entry: object, host: str) -> bool:
    return _runs(entry, f"hook {host}")


def is_our_server(entry: object) -> bool:
    return _runs(entry, "mcp")


def missing_program(entry: Json) -> str | None:
    """The program that one of our entries runs, if it is not there."""
    name, *arguments = _words(entry)
    if not arguments:
        try:
            name = next(word for word in shlex.split(name) if word not in ("try", "{", "&"))
        except (ValueError, StopIteration):
            return name
    return None if shutil.which(os.path.expandvars(Path(name).expanduser())) else name


def _runs(entry: object, command: str) -> bool:
    return re.search(_OURS.format(re.escape(command)), " ".join(_words(entry))) is not None


def _words(entry: object) -> list[str]:
    """A line for a shell, or a program and its arguments."""
    command, arguments = at(entry, "command") or at(entry, "bash") or "", at(entry, "args")
    words = command if isinstance(command, list) else [command]
    return [*map(str, words), *map(str, arguments if isinstance(arguments, list) else ())]
