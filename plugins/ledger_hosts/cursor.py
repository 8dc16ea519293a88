"""Cursor, as its documentation describes it. It has no scripted mode, so it has not been run."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from ledger import Call, Host, Launch, hookimpl
from ledger_hosts.loose_json import Json, at, object_at, parse_object, path_at, prose_at, text_at
from ledger_hosts.payloads import TIMEOUT_SECONDS, added_by_edit, name_at
from ledger_hosts.transcripts import Entry, owners_words

_TAKES_CONTEXT_AT_PROMPTS = (3, 20)


class Cursor(Host):
    name = "cursor"
    title = "Cursor"
    project_variable = "CURSOR_PROJECT_DIR"
    shell_marks = ("CURSOR_AGENT",)
    informs_before_tools = False
    announces_subagents = False
    needs_output = True
    hooks_preamble = {"version": 1}  # noqa: RUF012 - read-only, as its type in Host says
    # Not `postToolUseFailure` or `subagentStart`, from which nothing reaches the model.
    events = {  # noqa: RUF012
        "sessionStart": None,
        "beforeSubmitPrompt": None,
        "preToolUse": "Write|Task",
        "postToolUse": "Write|Shell",
        "afterAgentResponse": None,
        "stop": None,
        "subagentStop": None,
        "preCompact": None,
        "sessionEnd": None,
    }

    def read(self, payload: Json, event: str) -> Call | None:
        call = _understand(text_at(payload, "hook_event_name") or event, payload)
        if call:
            call.session = name_at(payload, "conversation_id") or name_at(payload, "session_id")
            call.folder = text_at(payload, "cwd") or _root(payload, call)
            call.transcript = None if call.agent else path_at(payload, "transcript_path")
        return call

    def decide(self, call: Call, payload: Json, context: str, held: bool) -> Json:
        if held and call.occasion in ("answer", "report"):
            return {"followup_message": context}
        if held:
            told = "Recall Ledger sent this plan back to the agent."
            return {"permission": "deny", "agent_message": context, "user_message": told}
        if call.occasion == "dispatch":
            brief = {"prompt": f"{call.text}\n\n{context}"}
            return {"updated_input": payload["tool_input"] | brief}
        going_on = {"continue": True} if call.occasion == "prompt" else {}
        return {**going_on, "additional_context": context}

    def entries(self, row: Json) -> Iterator[Entry]:
        text = prose_at(row, "message", "content")
        if row.get("role") == "assistant":
            yield "agent", text
        elif row.get("role") == "user":
            typed = re.search(r"(?s)<user_query>(.*?)(?:</user_query>|\Z)", text)
            yield "owner", owners_words(typed[1] if typed else text)

    def transcripts(self, folders: Sequence[Path]) -> Iterator[tuple[Path, str]]:
        """They name no folder, so only those of a workspace opened at the top are found."""
        for folder in folders:
            name = re.sub(r"[^A-Za-z0-9]+", "-", str(folder)).strip("-")
            kept = Path.home() / ".cursor" / "projects" / name / "agent-transcripts"
            for path in (*kept.glob("*.jsonl"), *kept.glob("*/*.jsonl")):
                yield path, path.stem

    def hooks_file(self, project: Path | None) -> Path:
        return (project or Path.home()) / ".cursor" / "hooks.json"

    def hook_entry(self, event: str, launch: Launch) -> Json:
        is_powershell = launch.on_windows and not launch.is_shared
        # An answer that is not JSON can block the tool, so a missing program gives one too.
        command = (
            launch.powershell(otherwise="{}") if is_powershell else launch.posix(otherwise="{}")
        )
        matcher = {"matcher": self.events[event]} if self.events[event] else {}
        return {"command": command, **matcher, "timeout": TIMEOUT_SECONDS}

    def servers_file(self, project: Path | None) -> Path:
        return self.hooks_file(project).with_name("mcp.json")

    def server_entry(self, launch: Launch) -> Json:
        arguments = [*launch.words[1:], "--project", "${workspaceFolder}"]
        return {"command": launch.words[0], "args": arguments}


def _understand(event: str, payload: Json) -> Call | None:
    tool, given = payload.get("tool_name"), object_at(payload, "tool_input")
    # A follow-up is sent in the user's name, so never after a turn that they broke off.
    can_hold = payload.get("status", "completed") == "completed" and not payload.get("loop_count")
    match event:
        case "sessionStart":
            return Call("start")
        case "beforeSubmitPrompt" if words := owners_words(text_at(payload, "prompt")):
            is_planning = payload.get("composer_mode") == "plan"
            return Call("prompt", words, can_inform=_hears(payload), in_plan_mode=is_planning)
        case "preToolUse" if tool == "Write":
            return Call("edit", files=_edited(given), can_inform=False)
        case "preToolUse" if tool == "Task" and (brief := text_at(given, "prompt")):
            return Call("dispatch", brief)
        case "postToolUse" if tool == "Write":
            return Call("edit", files=_edited(given), can_hold=False)
        case "postToolUse" if tool == "Shell":
            return _failure(payload)
        case "afterAgentResponse":
            return Call("remark", text_at(payload, "text"), can_inform=False)
        case "stop":
            return Call("answer", can_hold=can_hold, can_inform=False, follows_remark=True)
        case "subagentStop":
            agent = name_at(payload, "subagent_id") or "sub-agent"
            summary = text_at(payload, "summary")
            return Call("report", summary, can_hold=can_hold, can_inform=False, agent=agent)
        case "preCompact":
            return Call("compaction", can_inform=False, after_compaction=True)
        case "sessionEnd":
            return Call("end", can_inform=False)
    return None


def _hears(payload: Json) -> bool:
    version = re.match(r"(\d{1,4})\.(\d{1,4})", text_at(payload, "cursor_version"))
    return not version or (int(version[1]), int(version[2])) >= _TAKES_CONTEXT_AT_PROMPTS


def _edited(given: Json) -> dict[str, str]:
    path = text_at(given, "file_path") or text_at(given, "path")
    return {path: added_by_edit(given) or text_at(given, "contents")}


def _failure(payload: Json) -> Call | None:
    result = parse_object(text_at(payload, "tool_output").encode(errors="replace"))
    if not at(result, "exitCode"):
        return None
    printed = (text_at(result, key) for key in ("output", "stdout", "stderr"))
    return Call("error", "\n".join(filter(None, printed)))


def _root(payload: Json, call: Call) -> str:
    """Of a workspace with several, the one that is being edited, or else the first."""
    given = at(payload, "workspace_roots")
    named = [each for each in given if isinstance(each, str)] if isinstance(given, list) else []
    roots = [re.sub(r"^/(?=[A-Za-z]:)", "", each) for each in named]
    edited = [root for root in roots for path in call.files if Path(path).is_relative_to(root)]
    return next(iter(edited or roots), "")


@hookimpl
def register_hosts() -> list[Host]:
    return [Cursor()]
