"""Builds the command line, and turns every failure into a message and exit code 2."""

import os
import pkgutil
import sys
from contextlib import redirect_stdout
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.models import CommandInfo

import ledger
from ledger.cli import commands
from ledger.errors import LedgerError
from ledger.model.redaction import storable
from ledger.plugins import COMMANDS, Plugins
from ledger.terminal import PANELS, examples, print_json, say, warn

_FAILED = 2


def run(arguments: list[str]) -> int:
    as_json = "--json" in arguments
    try:
        with redirect_stdout(sys.stderr if as_json else sys.stdout):
            command = typer.main.get_command(build())
            _name_values(command, None)
            # Standing alone, the parser reports a usage error itself, and not as JSON.
            return command.main(arguments, prog_name="ledger", standalone_mode=not as_json) or 0
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except Exception as error:
        if os.environ.get("LEDGER_DEBUG"):
            raise
        message = storable(_explained(error))
        warn(message, label="error")
        if as_json:
            print_json({"error": message})
        return _FAILED
    return 0


def _explained(error: Exception) -> str:
    if isinstance(error, LedgerError):
        return str(error)
    if hasattr(error, "format_message"):  # The parser's; its class differs between releases.
        context = getattr(error, "ctx", None)
        return (
            f"{error.format_message()} (See `{context.command_path if context else 'ledger'} -h`.)"
        )
    if isinstance(error, OSError):
        return f"{error.filename or 'The system'}: {error.strerror or error}."
    return (
        f"Unexpected {type(error).__name__}: {error}. "
        "This is a bug; LEDGER_DEBUG=1 shows the traceback to report."
    )


def _name_values(command: Any, parent: typer.Context | None) -> None:
    """Help shows `--tag TAG` and a bare `--json`, in place of `<list[str]>` and `<bool>`."""
    context = typer.Context(command, parent, **command.context_settings)
    for option in command.get_params(context):
        if option.param_type_name == "option" and option.metavar is None:
            option.metavar = "" if option.is_flag else option.opts[0].lstrip("-").upper()
    for each in getattr(command, "commands", {}).values():
        _name_values(each, context)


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
