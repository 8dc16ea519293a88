"""What memory misses of the agents on this machine: their hooks, and their own notes."""

import re
import shlex
import shutil
from collections.abc import Iterator

from ledger import Gap, Host, Inventory
from ledger.location import locate
from ledger_hosts.capture import backfill
from ledger_hosts.capture.bookmarks import Bookmarks
from ledger_hosts.install.inspection import has_working_hooks
from ledger_hosts.registry import all_hosts

# Where a host's program has another name than the host.
_PROGRAMS = {"claude-code": ("claude",), "cursor": ("cursor", "cursor-agent")}


def gaps(project: Inventory) -> Iterator[Gap]:
    yield from _unread_sessions(project)
    for host in all_hosts():
        if host.name == "claude-code":
            yield from _claude_memory(host, project)
        if _is_in_use(host) and not any(has_working_hooks(host, p) for p in (None, project.root)):
            message = f"{host.title} is on this machine, but does not consult the ledger."
            yield Gap("no-hooks", message, f"ledger install {host.name}", offer=True)


def _unread_sessions(project: Inventory) -> Iterator[Gap]:
    """Those that no hook has seen."""
    location = locate(project.root)
    if backfill.has_been_run(location):
        return
    seen = {mark.session for mark in Bookmarks(location.store).all()}
    if count := sum(each.session not in seen for each in backfill.earlier_sessions(location)):
        message = f"{count:,} earlier agent session(s) of this project have not been read."
        yield Gap("earlier-sessions", message, "ledger backfill", offer=True)


def _is_in_use(host: Host) -> bool:
    if (hooks := host.hooks_file(None)) is None:
        return False
    # Some keep their hooks in a folder of their own, inside that of their settings.
    folder = (
        hooks.parent.parent if hooks.parent.name in ("hooks", "plugin", "plugins") else hooks.parent
    )
    return folder.is_dir() or any(map(shutil.which, _PROGRAMS.get(host.name, (host.name,))))


def _claude_memory(host: Host, project: Inventory) -> Iterator[Gap]:
    """All the worktrees of a repository share the folder of the main one."""
    if (settings := host.hooks_file(None)) is None:
        return
    name = re.sub(r"[^A-Za-z0-9]", "-", str(project.main_root))
    folder = settings.parent / "projects" / name / "memory"
    notes = [*folder.glob("*.md")]
    if notes and not (project.reads(folder) or project.was_forgotten(folder)):
        message = f"Claude Code's auto-memory for this project has {len(notes):,} file(s)."
        command = shlex.join(["ledger", "import", str(folder)])
        yield Gap("agent-memory", f"{message} They are not read.", command, offer=True)
