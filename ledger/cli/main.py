"""The process's entry point. Imports almost nothing, since a hook starts here too."""

import gc
import io
import sys

from ledger.plugins import BARE_COMMANDS, EntryPoint, entry_points


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    arguments = sys.argv[1:]
    # A bare command parses its own arguments: a parser's exit code 2 would block an agent.
    for point in entry_points() if "--help" not in arguments else ():
        if point.group == BARE_COMMANDS and [point.name] == arguments[:1]:
            sys.exit(_run_bare(point, arguments[1:]))

    from ledger.cli.app import run

    sys.exit(run(arguments))


def _run_bare(point: EntryPoint, arguments: list[str]) -> int:
    from ledger.cli.compile_cache import beside_bytecode

    gc.set_threshold(200_000)  # Imports make many objects and no garbage.
    cache = beside_bytecode()
    cache.start()
    code: int = point.load().main(arguments)
    cache.save()
    gc.freeze()  # Spares the caller the wait for a last collection.
    return code
