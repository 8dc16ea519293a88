"""Runs a program for each finding, with the finding as JSON on its standard input."""

import atexit
import contextlib
import os
import shlex
import shutil
import signal
import subprocess
import sys

import orjson

from ledger import InvalidInput, hookimpl
from ledger.model.consumers import Consumer, Delivery, DeliveryFailed, Handler

_SHELL_OPERATORS = {"|", "||", "&", "&&", ";", ">", ">>", "<", "2>", "2>&1"}
_STANDARD_ERROR = 2


class Command:
    name = "command"

    def handler(self, target: str, timeout: float) -> Handler:
        arguments = _arguments(target)
        return lambda delivery: _run(arguments, delivery, timeout)


@hookimpl
def register_consumers() -> list[Consumer]:
    return [Command()]


def _arguments(command: str) -> list[str]:
    try:
        lexer = shlex.shlex(command, posix=True)
        lexer.whitespace_split, lexer.commenters = True, ""
        if sys.platform == "win32":
            lexer.escape = ""
        arguments = list(lexer)
    except ValueError as error:
        raise InvalidInput(f"Cannot read the command: {error}.") from None
    if not arguments:
        raise InvalidInput("The command is empty.")
    for word in _SHELL_OPERATORS.intersection(arguments):
        if not any(quoted in command for quoted in (f"'{word}'", f'"{word}"', f"\\{word}")):
            raise InvalidInput(
                f"The command holds {word}, but no shell runs it.",
                "Put it in a script, or write sh -c '...'.",
            )
    program = shutil.which(arguments[0])
    if program is None:
        raise InvalidInput(f"There is no program {arguments[0]!r} that can be run.")
    return [program, *arguments[1:]]


def _run(arguments: list[str], delivery: Delivery, timeout: float) -> None:
    about = {
        "LEDGER_FINDING_UID": delivery.finding.uid,
        "LEDGER_DELIVERY_GROUP": delivery.group,
        "LEDGER_DELIVERY_TOKEN": delivery.token,
        "LEDGER_DELIVERY_ATTEMPT": str(delivery.attempt),
    }
    # In a group of its own, so that Ctrl-C lets it finish and a time-out reaches its children.
    process = subprocess.Popen(
        arguments,
        stdin=subprocess.PIPE,
        stdout=_STANDARD_ERROR,
        env={**os.environ, **about},
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )

    def kill() -> None:
        _kill_group(process)

    atexit.register(kill)
    try:
        process.communicate(orjson.dumps(delivery.finding) + b"\n", timeout)
    except subprocess.TimeoutExpired:
        kill()
        process.communicate()
        raise DeliveryFailed("timeout", f"The command was killed after {timeout:g} s.") from None
    finally:
        atexit.unregister(kill)
    if (code := process.returncode) < 0:
        raise DeliveryFailed(f"signal-{-code}", f"The command was ended by signal {-code}.")
    if code:
        raise DeliveryFailed(f"exit-{code}", f"The command exited with {code}.")


def _kill_group(process: "subprocess.Popen[bytes]") -> None:
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
    else:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
