"""What the hosts have in common."""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from ledger.model.framing import CLOSE, OPEN, one_line
from ledger_hosts.loose_json import Json, text_at
from ledger_hosts.replies import Call, Reply
from ledger_hosts.transcripts import Entry

_CUT = "Cut to fit this host: {} more lines. `ledger recall WORDS` and `ledger show ID` have them."
_MORE = "and {} more; see `ledger list --tag captured` and `ledger why`"
_MESSAGES_SHOWN, _MESSAGE_LENGTH = 6, 300
_LONGEST_NAME = 200


class Host(ABC):
    name: str
    title: str
    events: Mapping[str, str | None]
    """The events to install a hook for, each with its matcher."""
    project_variable = ""
    """Names the folder that the session began in."""
    context_limit = 9_500
    """In the units of `size`."""
    informs_before_tools = True
    announces_subagents = True

    @abstractmethod
    def understand(self, event: str, payload: Json) -> Call | None:
        """None for an event that is no decision point."""

    @abstractmethod
    def decide(self, call: Call, payload: Json, context: str, held: bool) -> Json:
        """The output that gives the agent `context`, or sends its work back with it."""

    @abstractmethod
    def entries(self, row: Json) -> Iterable[Entry]:
        """What one row of a transcript says."""

    @abstractmethod
    def hooks_file(self, project: Path | None) -> Path:
        """The user's own, when `project` is None."""

    @abstractmethod
    def servers_file(self, project: Path | None) -> Path:
        """Where MCP servers are listed."""

    def subagent_transcripts(self, transcript: Path, session: str) -> Iterable[Path]:
        """Those that no hook is told of."""
        return ()

    def hidden_brief(self, find_parent: Callable[[], Path | None], own: Path | None) -> str:
        """What can be known of a sub-agent's task when no hook is given its brief."""
        return ""

    def refused_plan(self, refusal: Json, earlier: Iterable[Json]) -> str:
        """The plan that a row turns down, if it is a plan that it turns down."""
        return ""

    def size(self, text: str) -> int:
        return len(text.encode("utf-16-le", "replace")) // 2

    def read(self, payload: Json) -> Call | None:
        call = self.understand(text_at(payload, "hook_event_name"), payload)
        if call:
            call.session = text_at(payload, "session_id")[:_LONGEST_NAME] or None
            call.agent = call.agent or text_at(payload, "agent_id")[:_LONGEST_NAME] or None
            call.folder = text_at(payload, "cwd")
            call.transcript = call.transcript or path_at(payload, "transcript_path")
        return call

    def write(self, call: Call, payload: Json, reply: Reply) -> Json:
        output = for_person(reply.messages)
        context = self._fitted("\n".join(filter(None, reply.context)))
        if context and (reply.held or call.can_inform):
            output |= self.decide(call, payload, context, reply.held)
        return output

    def _fitted(self, context: str) -> str:
        """The ledger's budget counts characters, and a host may count something else."""
        if self.size(context) <= self.context_limit:
            return context
        lines, kept = context.split("\n"), list[str]()
        room = self.context_limit - 2 * len(_CUT)
        for line in lines:
            room -= self.size(line) + 1
            if room < 0:
                break
            kept.append(line)
        reopened = [OPEN] if kept.count(OPEN) == kept.count(CLOSE) else []
        return "\n".join([*kept, *reopened, _CUT.format(len(lines) - len(kept)), CLOSE])


def for_person(messages: list[str]) -> Json:
    lines = [one_line(each, _MESSAGE_LENGTH) for each in dict.fromkeys(messages)]
    if len(lines) > _MESSAGES_SHOWN:
        lines[_MESSAGES_SHOWN:] = [_MORE.format(len(lines) - _MESSAGES_SHOWN)]
    return {"systemMessage": "\n".join(f"Recall Ledger: {line}" for line in lines)} if lines else {}


def for_event(payload: Json, **fields: object) -> Json:
    return {"hookSpecificOutput": {"hookEventName": payload["hook_event_name"], **fields}}


def denial(payload: Json, reason: str) -> Json:
    """Claude Code's and Codex's. Their opposite, `allow`, would skip the user's own approval."""
    if payload["hook_event_name"] == "PreToolUse":
        return for_event(payload, permissionDecision="deny", permissionDecisionReason=reason)
    return {"decision": "block", "reason": reason}


def stopping(payload: Json, text: str, *, is_subagent: bool = False) -> Call:
    """Context at a stop would force another turn, and a second hold could loop."""
    can_hold = not payload.get("stop_hook_active")
    return Call("report" if is_subagent else "answer", text, can_hold=can_hold, can_inform=False)


def added_text(edit: Json) -> str:
    """An edit repeats lines to find its place, and those are not the agent's new words."""
    before = set(text_at(edit, "old_string").split("\n")) - {""}
    after = text_at(edit, "content") or text_at(edit, "new_string") or text_at(edit, "new_source")
    return "\n".join(line for line in after.split("\n") if line not in before)


def path_at(payload: Json, key: str) -> Path | None:
    text = text_at(payload, key)
    return Path(text) if text and "\0" not in text else None


def settings_folder(variable: str, name: str) -> Path:
    return Path(os.environ.get(variable) or Path.home() / name).expanduser()
