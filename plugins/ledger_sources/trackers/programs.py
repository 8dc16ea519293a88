"""Runs a tracker's own program."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path

from ledger.errors import LedgerError


class ProgramFailed(LedgerError):
    """It is missing, late, or ended with an error."""


def run_program(
    command: list[str], seconds: float, variables: Mapping[str, str], folder: Path | None = None
) -> bytes:
    name, said = command[0], " ".join(command)
    program = shutil.which(name)
    # A relative path is the current folder's, and so may have come with the clone.
    if program is None or not Path(program).is_absolute():
        raise ProgramFailed(f"{name} is not on PATH.")
    # Files and not pipes: a server that the program starts would keep a pipe open.
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        try:
            done = subprocess.run(
                [program, *command[1:]],
                cwd=folder,
                env={**os.environ, **variables},
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=errors,
                timeout=max(seconds, 0.1),
                check=False,
            )
        except subprocess.TimeoutExpired:
            raise ProgramFailed(f"`{said}` took over {seconds:.0f} s.") from None
        except OSError as error:
            raise ProgramFailed(f"`{said}` did not start: {error.strerror}.") from None
        output.seek(0)
        errors.seek(0)
        if done.returncode:
            cause = errors.read().decode(errors="replace").strip().partition("\n")[0]
            raise ProgramFailed(f"`{said}` exited with {done.returncode}: {cause}")
        return output.read()
