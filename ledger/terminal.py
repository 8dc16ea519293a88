"""What every command needs, a plugin's too: the ledger, `--json`, colour and progress."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Annotated, TypeVar

import orjson
import typer

from ledger import Ledger
from ledger.model.framing import printable
from ledger.model.redaction import encodable
from ledger.progress import Progress, unwatched
from ledger.text_files import read_text as read_text

Result = TypeVar("Result")
JsonFlag = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
IdArgument = Annotated[str, typer.Argument(metavar="ID", help="An id in any spelling, or a uid.")]

# The headings of `--help`.
PANELS = ("Set up", "Decision points", "Record", "Read", "Findings", "Upkeep")
SET_UP, DECIDE, RECORD, READ, FINDINGS, UPKEEP = PANELS

# With --json, `sys.stdout` points at stderr, so that a plugin's `print` cannot spoil the object.
_STDOUT = sys.stdout


def examples(*commands: str) -> str:
    """For a command's `epilog`."""
    return "\n\n".join(["Examples:", *(f"`{command}`" for command in commands)])


@contextmanager
def opened(*, show_progress: bool = False) -> Iterator[Ledger]:
    """The ledger of the current folder. Its warnings are printed at the end."""
    ledger = Ledger.open(create=False)
    try:
        with ledger, _progress_bar(show_progress) as ledger.progress:
            yield ledger
    finally:
        for warning in dict.fromkeys(ledger.warnings):
            warn(warning)


def emit(
    result: Result, as_json: bool, show: Callable[[Result], None], failed: bool = False
) -> None:
    """Print a command's result. `failed` means exit code 1."""
    (print_json if as_json else show)(result)
    if failed:
        raise typer.Exit(1)


def print_json(result: object) -> None:
    _STDOUT.buffer.write(orjson.dumps(result, default=str, option=orjson.OPT_APPEND_NEWLINE))
    _STDOUT.buffer.flush()


def styled(
    text: object, colour: str | None = None, *, bold: bool = False, dim: bool = False
) -> str:
    """Stored text must pass through here or `plain`, which remove its own terminal codes."""
    if os.environ.get("NO_COLOR"):
        return plain(text)
    return typer.style(plain(text), fg=colour, bold=bold or None, dim=dim or None)


def plain(text: object) -> str:
    return printable(encodable(str(text)))


def say(*parts: str) -> None:
    """Colour is dropped where the output is not a terminal."""
    typer.echo(" ".join(filter(None, parts)))


def warn(message: str, label: str = "warning") -> None:
    colour = "red" if label == "error" else "yellow"
    typer.echo(f"{styled(f'{label}:', colour, bold=True)} {plain(message)}", err=True)


@contextmanager
def _progress_bar(wanted: bool) -> Iterator[Progress]:
    if not (wanted and sys.stderr.isatty()):
        yield unwatched
        return
    from rich import progress
    from rich.console import Console

    with progress.Progress(
        progress.SpinnerColumn(),
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TextColumn("{task.fields[count]}"),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as bar:
        line = bar.add_task("Working", total=None, count="")

        def report(task: str, done: int, total: int | None) -> None:
            count = f"{done:,}/{total:,}" if total else f"{done:,}" if done else ""
            bar.update(line, description=plain(task), completed=done, total=total, count=count)

        yield report
