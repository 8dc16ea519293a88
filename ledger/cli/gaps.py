"""Shows what memory does not cover and, on a terminal, offers to close each gap."""

import shlex
import subprocess
import sys
from collections.abc import Sequence

import typer

from ledger import Gap
from ledger.terminal import plain, say, styled, warn


def show_gaps(gaps: Sequence[Gap]) -> None:
    if gaps:
        say(styled("Not covered:", "yellow", bold=True))
    for gap in gaps:
        say(f"  {plain(gap.message)}")
        say(f"    {styled(gap.command, 'cyan')}")


def offer_to_close(gaps: Sequence[Gap]) -> None:
    """Each reads files or changes settings that the user has not named, so the default is no."""
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        return
    for gap in gaps:
        if not (gap.offer and gap.command.startswith("ledger ")):
            continue
        if typer.confirm(f"Run `{plain(gap.command)}` now?"):
            # -P: the project may have a folder of its own that is named `ledger`.
            command = [sys.executable, "-P", "-m", *shlex.split(gap.command)]
            if subprocess.run(command, check=False).returncode:
                warn(f"`{gap.command}` failed, so that gap is still there.")
