"""What a plugin describes to put the ledger in an agent's loop."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping, Sequence
    from pathlib import Path

Json = dict[str, Any]
Occasion = Literal[
    "start",
    "prompt",
    "draft",
    "plan",
    "approval",
    "choices",
    "edit",
    "error",
    "dispatch",
    "briefing",
    "remark",
    "answer",
    "report",
    "compaction",
    "end",
]
Speech = Literal["owner", "agent", "plan", "approved", "refusal", "summary"]
Utterance = tuple[Speech, str]


@dataclass(slots=True, eq=False)
class Call:
    """One event of a host, in terms that are the same for all of them.

    A `draft` is a plan that is not presented yet; without text, planning has only just begun.
    `dispatch` is heard by the agent that delegates, and `briefing` by the one delegated to.
    A `remark` is only kept, for an `answer` that comes without its text.
    """

    occasion: Occasion
    text: str = ""
    plan: str = ""
    """A plan that the host took out of the answer."""
    files: dict[str, str] = field(default_factory=dict)
    """The path of each file being edited, and the text that it gains."""
    choices: dict[str, str] = field(default_factory=dict)
    """Each question that the owner was asked, and their answer."""
    can_hold: bool = True
    can_inform: bool = True
    """False where context would not reach the model."""
    by_owner: bool = True
    """False for an approval that the host gave by itself."""
    in_plan_mode: bool = False
    after_compaction: bool = False
    follows_remark: bool = False
    is_follow_up: bool = False
    """A message to a sub-agent that has had its brief."""

    session: str | None = None
    agent: str | None = None
    folder: str = ""
    transcript: Path | None = None


class Launch:
    """The command that a host's settings are to run."""

    def __init__(self, words: Sequence[str], is_shared: bool, on_windows: bool) -> None:
        self.words = list(words)
        self.is_shared = is_shared
        """It will be committed, so it names no path and has to be harmless in any shell."""
        self.on_windows = on_windows

    def posix(self, *extra: str, otherwise: str = "") -> str:
        """For `sh`. If the program is gone it prints `otherwise`: a failure can block a tool."""
        import shlex

        fallback = f"echo {shlex.quote(otherwise)}" if otherwise else "true"
        return f"{shlex.join([*self.words, *extra])} 2>/dev/null || {fallback}"

    def powershell(self, *extra: str, otherwise: str = "") -> str:
        """The same for PowerShell."""
        program, rest = self.words[0].replace("'", "''"), " ".join([*self.words[1:], *extra])
        fallback = f" '{otherwise}' " if otherwise else ""
        return f"try {{ & '{program}' {rest} }} catch {{{fallback}}}; exit 0"


class Host(ABC):
    """An agent program. `name`, `read` and `decide` are enough for `ledger hook NAME`."""

    name: str
    """As typed after `ledger hook` and `ledger install`."""
    title = "the agent"

    # Hooks

    project_variable = ""
    """Names the folder that the session began in."""
    context_limit = 9_500
    """In the units of `size`."""
    informs_before_tools = True
    announces_subagents = True
    needs_output = False
    """Whether it wants `{}` when there is nothing to say."""
    tells_beside_context = True
    """False if an output is for the agent or for the person, never both. The agent comes first."""

    @abstractmethod
    def read(self, payload: Json, event: str) -> Call | None:
        """None for an event that is no decision point. `event` is the hook's `--event`, if any."""

    @abstractmethod
    def decide(self, call: Call, payload: Json, context: str, held: bool) -> Json:
        """The output that gives the agent `context`, or sends its work back with it."""

    def tell(self, message: str) -> Json:
        """The output that shows `message` to the person, if the host has one."""
        return {}

    def other_caller(self, payload: Json, environment: Mapping[str, str]) -> str | None:
        """The name of the host that sent this, if it is another that runs this one's hooks."""
        return None

    def size(self, text: str) -> int:
        return len(text) if text.isascii() else len(text.encode("utf-16-le", "replace")) // 2

    # The agent's shell

    shell_marks: Sequence[str] = ()
    """Variables that show a command to be the agent's, and not the owner's."""
    session_variable = ""

    # Transcripts

    def entries(self, row: Json) -> Iterable[Utterance]:
        """What one line of a JSON Lines transcript says."""
        return ()

    def transcripts(self, folders: Sequence[Path]) -> Iterable[tuple[Path, str]]:
        """The transcript and the id of each earlier session that began in or below `folders`."""
        return ()

    def subagent_transcripts(self, transcript: Path, session: str) -> Iterable[Path]:
        """Those that no hook is told of."""
        return ()

    def hidden_brief(self, find_parent: Callable[[], Path | None], own: Path | None) -> str:
        """What can be known of a sub-agent's task when no hook is given its brief."""
        return ""

    def refused_plan(self, refusal: Json, earlier: Iterable[Json]) -> str:
        """The plan that a row turns down, if it is a plan that it turns down."""
        return ""

    # Installation. `project` is None for the user's own settings.

    events: Mapping[str, str | None] = {}
    """The events to install a hook for, each with its matcher."""
    hooks_preamble: Mapping[str, Any] = {}
    """What the hooks' file has to hold beside `hooks`."""
    servers_key = "mcpServers"

    def hooks_file(self, project: Path | None) -> Path | None:
        """A JSON file with a list for each event under `hooks`, or the place of `plugin_source`."""
        return None

    def hook_entry(self, event: str, launch: Launch) -> Json:
        """What goes into the event's list."""
        return {"command": launch.posix("--event", event)}

    def plugin_source(self, launch: Launch) -> str | None:
        """For a host that loads code instead of running commands: the whole of `hooks_file`."""
        return None

    def servers_file(self, project: Path | None) -> Path | None:
        """The JSON or TOML file that lists MCP servers under `servers_key`."""
        return None

    def server_entry(self, launch: Launch) -> Json:
        return {"command": launch.words[0], "args": launch.words[1:]}

    def next_steps(self, project: Path | None) -> Iterable[str]:
        """What the person still has to do after `install`."""
        return ()

    def faults(self, project: Path | None) -> Iterable[tuple[str, str]]:
        """For `doctor`, where the hooks are installed: (what is wrong, a safe fix)."""
        return ()
