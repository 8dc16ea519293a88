"""plugins."""

import typer

from ledger.plugins import PluginInfo
from ledger.terminal import UPKEEP, JsonFlag, emit, examples, opened, say, styled


def plugins(as_json: JsonFlag = False) -> None:
    """List the plugins, the hooks that each implements, and any that failed to load."""
    with opened() as ledger:
        emit({"plugins": ledger.plugins()}, as_json, _show_plugins)


def _show_plugins(result: dict[str, list[PluginInfo]]) -> None:
    for plugin in result["plugins"]:
        name, hooks = styled(f"{plugin.name:<28}", bold=True), ", ".join(plugin.hooks)
        say(name, styled(hooks, dim=True), styled(plugin.problem or "", "red"))


def register(app: typer.Typer) -> None:
    app.command(rich_help_panel=UPKEEP, epilog=examples("ledger plugins --json"))(plugins)
