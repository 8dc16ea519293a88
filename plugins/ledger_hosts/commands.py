"""install, uninstall, backfill, and the help for hook."""

from typing import TYPE_CHECKING, Annotated

import typer

from ledger import hookimpl
from ledger.terminal import SET_UP, JsonFlag, emit, examples, opened, plain, say, styled, warn

if TYPE_CHECKING:
    from ledger.model.sources import ImportReport
    from ledger_hosts.install.installer import Installation

_HOSTS = "claude-code, codex, gemini, copilot, opencode, cursor, or one that a plugin adds."
HostArgument = Annotated[str, typer.Argument(metavar="HOST", help=_HOSTS)]
ScopeOption = Annotated[
    str, typer.Option(help="`user` reaches every project and worktree. `project` can be committed.")
]


def install(host: HostArgument, scope: ScopeOption = "user", as_json: JsonFlag = False) -> None:
    """Put the ledger in an agent's loop: add its hooks and MCP server to the host's settings."""
    from ledger_hosts.install import installer

    emit(installer.install(host, scope), as_json, _show_installed)


def uninstall(host: HostArgument, scope: ScopeOption = "user", as_json: JsonFlag = False) -> None:
    """Take the ledger's own entries out of a host's settings. No record is touched."""
    from ledger_hosts.install import installer

    emit(installer.uninstall(host, scope), as_json, _show_uninstalled)


def backfill(
    since: Annotated[
        str | None, typer.Option(metavar="TIME", help="Read only what was said from then on.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Read this project's earlier agent transcripts, from every host. Safe to repeat."""
    from ledger_hosts.capture import backfill

    with opened(show_progress=True) as ledger:
        report = backfill.backfill(ledger, since)
    emit(report, as_json, _show_backfilled)


def _show_backfilled(report: "ImportReport") -> None:
    for each in report.skipped:
        warn(f"{each.path}: {each.reason}", label="skipped")
    for warning in report.warnings:
        warn(warning)
    say(f"Kept {report.added:,} quote(s) and record(s); {report.unchanged:,} were known already.")
    if report.added:
        say("`ledger quotes` and `ledger list --tag captured` show them.")


def hook(
    host: HostArgument,
    deadline: Annotated[int, typer.Option(help="Seconds after which it gives up.")] = 15,
    event: Annotated[str, typer.Option(help="For a host whose input does not name it.")] = "",
) -> None:
    """Answer a host's hook event, read from standard input. Hosts run this. It always exits 0."""
    from ledger_hosts.hook import main

    main([host, "--deadline", str(deadline), "--event", event])


def _show_installed(result: "Installation") -> None:
    what = "hooks and MCP server" if result.mcp else "hooks"
    state = "Installed" if result.changed else "Already installed"
    say(styled(f"{state}:", "green", bold=True), f"{what} for {result.host} ({result.scope} scope)")
    for path in result.changed:
        say(styled(f"  wrote {path}", dim=True))
    say(plain(result.privacy))
    for step in result.next_steps:
        say(styled("next:", "yellow", bold=True), plain(step))


def _show_uninstalled(result: "Installation") -> None:
    if not result.changed:
        say(f"Nothing to remove: not installed for {result.host} in the {result.scope} scope.")
    for path in result.changed:
        say(styled("Removed:", "green", bold=True), plain(f"the ledger's entries in {path}"))


@hookimpl
def register_commands(app: typer.Typer) -> None:
    for command, shown in (
        (install, ("ledger install claude-code", "ledger install codex --scope project")),
        (uninstall, ("ledger uninstall gemini",)),
        (backfill, ("ledger backfill", "ledger backfill --since 2026-01-01")),
        (hook, ("ledger hook claude-code < event.json",)),
    ):
        app.command(rich_help_panel=SET_UP, epilog=examples(*shown))(command)
