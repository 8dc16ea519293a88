"""The process's entry point. Imports almost nothing, since a hook starts here too."""

import atexit
import gc
import io
import os
import sys
import threading
from contextlib import suppress
from typing import NoReturn

from ledger.plugins import BARE_COMMANDS, EntryPoint, entry_points


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    arguments = sys.argv[1:]
    # A bare command parses its own arguments: a parser's exit code 2 would block an agent.
    for point in entry_points() if "--help" not in arguments else ():
        if point.group == BARE_COMMANDS and [point.name] == arguments[:1]:
            _run_bare(point, arguments[1:])

    from ledger.cli.app import run

    sys.exit(run(arguments))


def _run_bare(point: EntryPoint, arguments: list[str]) -> NoReturn:
    from ledger.cli.compile_cache import beside_bytecode

    gc.set_threshold(200_000)  # Imports make many objects and no garbage.
    cache = beside_bytecode()
    cache.start()
    code: int = point.load().main(arguments)
    cache.save()
    if threading.active_count() > 1:  # A plugin is still at work.
        sys.exit(code)
    # Spares the caller the wait while the interpreter takes every module apart.
    atexit._run_exitfuncs()
    for stream in filter(None, (sys.stdout, sys.stderr)):
        with suppress(OSError, ValueError):
            stream.flush()
    os._exit(code)
