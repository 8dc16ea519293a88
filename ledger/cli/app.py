"""Builds the command line, and turns every failure into a message and exit code 2."""

import os
import pkgutil
import sys
from importlib import import_module
from typing import Annotated

import typer
from typer.models import CommandInfo

import ledger
from ledger.cli import commands
from ledger.errors import LedgerError
from ledger.plugins import COMMANDS, Plugins
from ledger.terminal import PANELS, examples, print_json, say, warn

_FAILED = 2


def run(arguments: list[str]) -> int:
    try:
        build()(arguments, prog_name="ledger")
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except Exception as error:
        if os.environ.get("LEDGER_DEBUG"):
            raise
        message = _explained(error)
        warn(message, label="error")
        if "--json" in arguments:
            print_json({"error": message})
        return _FAILED
    return 0


def _explained(error: Exception) -> str:
    if isinstance(error, LedgerError):
        return str(error)
    if isinstance(error, OSError):
        return f"{error.filename or 'The system'}: {error.strerror or error}."
    return (
        f"Unexpected {type(error).__name__}: {error}. "
        "This is a bug; LEDGER_DEBUG=1 shows the traceback to report."
    )


def _version(asked: bool) -> None:
    if asked:
        say(f"recall-ledger {ledger.__version__}")
        raise typer.Exit


def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """A memory for coding agents that checks their plans before you see them."""


def _place_in_help(command: CommandInfo) -> int:
    panel = command.rich_help_panel
    return PANELS.index(panel) if panel in PANELS else len(PANELS)


def build() -> typer.Typer:
    app = typer.Typer(
        callback=_options,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode="markdown",
        context_settings={"help_option_names": ["-h", "--help"]},
        epilog=examples("ledger demo", "ledger init", "ledger check plan.md"),
    )
    for module in pkgutil.iter_modules(commands.__path__):
        import_module(f"{commands.__name__}.{module.name}").register(app)
    plugins = Plugins()
    problems = plugins.problems(COMMANDS)
    plugins.collect(COMMANDS, "register_commands", problems, app=app)
    for problem in problems:
        warn(problem)
    app.registered_commands.sort(key=_place_in_help)
    return app
