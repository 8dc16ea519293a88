"""The process's entry point. Imports almost nothing, since a hook starts here too."""

import io
import sys

from ledger.plugins import BARE_COMMANDS, entry_points


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    arguments = sys.argv[1:]
    # A bare command parses its own arguments: a parser's exit code 2 would block an agent.
    for point in entry_points() if "--help" not in arguments else ():
        if point.group == BARE_COMMANDS and [point.name] == arguments[:1]:
            sys.exit(point.load().main(arguments[1:]))

    from ledger.cli.app import run

    sys.exit(run(arguments))
