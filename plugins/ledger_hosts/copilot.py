"""GitHub Copilot CLI."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from ledger import Call, Host, Launch, hookimpl
from ledger_hosts.loose_json import Json, at, object_at, parse_object, path_at, text_at
from ledger_hosts.payloads import (
    TIMEOUT_SECONDS,
    added_by_patch,
    added_text,
    name_at,
    settings_folder,
    stopping,
)
from ledger_hosts.transcripts import Entry, began_in, first_row, last_rows, owners_words, text_of

_BRIEF_KEYS = {"task": "prompt", "write_agent": "message"}
_EDITORS = ("create", "edit", "apply_patch", "str_replace_editor")
_SHELLS = ("bash", "powershell")
_FAILED = r"\n?<[^<>\n]*(?:completed|exited) with exit code -?[1-9]\d*>\s*\Z"
_PLAN_MARK, _PLAN_PREFACE = "[[PLAN]]", "I want to create an implementation plan. Please:"
_AUTOPILOT = "You have not yet marked the task as complete"
_TYPED = (None, "user")
_ANSWERED = "User responded:"
# No payload names its event. Without `--event`, the first of these keys that it has does.
_EVENT_BY_KEY = {
    "toolResult": "postToolUse",
    "toolName": "preToolUse",
    "prompt": "userPromptSubmitted",
    "response": "subagentStop",
    "stopReason": "agentStop",
    "stop_hook_active": "agentStop",
    "agentType": "subagentStart",
    "source": "sessionStart",
    "trigger": "preCompact",
    "reason": "sessionEnd",
    "transcriptPath": "agentStop",
}


class Copilot(Host):
    name = "copilot"
    title = "Copilot CLI"
    project_variable = "COPILOT_PROJECT_DIR"
    shell_marks = ("COPILOT_CLI", "COPILOT_AGENT_SESSION_ID")
    session_variable = "COPILOT_AGENT_SESSION_ID"
    informs_before_tools = False
    tells_beside_context = False
    hooks_preamble = {"version": 1}  # noqa: RUF012 - read-only, as its type in Host says
    events = {  # noqa: RUF012
        "sessionStart": None,
        "userPromptSubmitted": None,
        "preToolUse": "|".join(("exit_plan_mode", *_BRIEF_KEYS, *_EDITORS)),
        "postToolUse": "|".join(("exit_plan_mode", "ask_user", *_SHELLS, *_EDITORS)),
        "postToolUseFailure": None,
        "subagentStart": None,
        "subagentStop": None,
        "agentStop": None,
        "preCompact": None,
        "sessionEnd": None,
    }

    def read(self, payload: Json, event: str) -> Call | None:
        if "hook_event_name" in payload and "sessionId" not in payload:
            return None  # Another program that reads `.github/hooks`, and wants another shape.
        # A sub-agent's own events have its id for the session's.
        session = name_at(payload, "parentAgentId") or name_at(payload, "sessionId")
        folder = _sessions() / Path(session or "").name.replace("\0", "")
        transcript = path_at(payload, "transcriptPath") or folder / "events.jsonl"
        call = _understand(event or _event_of(payload), payload, transcript)
        if call:
            call.session, call.agent = session, name_at(payload, "agentId")
            call.folder, call.transcript = text_at(payload, "cwd"), transcript if session else None
        return call

    def decide(self, call: Call, payload: Json, context: str, held: bool) -> Json:
        if held and call.occasion in ("answer", "report"):
            return {"decision": "block", "reason": context}
        if held:
            return {"permissionDecision": "deny", "permissionDecisionReason": context}
        if call.occasion != "dispatch":
            return {"additionalContext": context}
        brief = {_BRIEF_KEYS[payload["toolName"]]: f"{call.text}\n\n{context}"}
        return {"modifiedArgs": _arguments(payload) | brief}

    def tell(self, message: str) -> Json:
        return {"type": "progress", "message": message}

    def entries(self, row: Json) -> Iterator[Entry]:
        kind, data = row.get("type"), object_at(row, "data")
        if kind == "assistant.message":
            yield "agent", text_at(data, "content")
        elif kind == "session.compaction_complete":
            yield "summary", text_at(data, "summaryContent")
        elif kind == "user.message" and not row.get("agentId") and at(data, "source") in _TYPED:
            yield "owner", _typed(text_at(data, "content"))

    def transcripts(self, folders: Sequence[Path]) -> Iterator[tuple[Path, str]]:
        for path in _sessions().glob("*/events.jsonl"):
            if began_in(text_at(first_row(path), "data", "context", "cwd"), folders):
                yield path, path.parent.name

    def hooks_file(self, project: Path | None) -> Path:
        return (project / ".github" if project else _home()) / "hooks" / "recall-ledger.json"

    def hook_entry(self, event: str, launch: Launch) -> Json:
        return {
            "type": "command",
            **({"matcher": self.events[event]} if self.events[event] else {}),
            "bash": launch.posix("--event", event),
            "powershell": launch.powershell("--event", event),
            "timeoutSec": TIMEOUT_SECONDS,
        }

    def servers_file(self, project: Path | None) -> Path:
        return project / ".github" / "mcp.json" if project else _home() / "mcp-config.json"

    def server_entry(self, launch: Launch) -> Json:
        return {"type": "local", **super().server_entry(launch), "tools": ["*"]}

    def next_steps(self, project: Path | None) -> Iterator[str]:
        if project:
            yield "Trust this folder in Copilot CLI, or it ignores the project's hooks."


def _home() -> Path:
    return settings_folder("COPILOT_HOME", ".copilot")


def _sessions() -> Path:
    return _home() / "session-state"


def _event_of(payload: Json) -> str:
    if "toolName" in payload and "error" in payload:
        return "postToolUseFailure"
    return next((event for key, event in _EVENT_BY_KEY.items() if key in payload), "")


def _understand(event: str, payload: Json, transcript: Path) -> Call | None:
    is_subagent, plan_file = bool(payload.get("agentId")), transcript.with_name("plan.md")
    match event:
        case "sessionStart":
            return Call("start")
        # A sub-agent's prompt is its brief, which was grounded on its way out.
        case "userPromptSubmitted" if not is_subagent:
            prompt = text_at(payload, "prompt")
            words = _typed(prompt)
            return Call("prompt", words, in_plan_mode=_PLAN_MARK in prompt) if words else None
        case "preToolUse":
            return _before_tool(payload, plan_file)
        case "postToolUse":
            return _after_tool(payload, plan_file)
        case "postToolUseFailure":
            return Call("error", text_at(payload, "error"))
        case "subagentStart":
            return Call("briefing")
        case "subagentStop":
            return stopping(payload, text_at(payload, "response"), is_subagent=True)
        case "agentStop" if not is_subagent:
            return stopping(payload, _last_answer(transcript))
        case "preCompact":
            return Call("compaction", can_inform=False, after_compaction=True)
        case "sessionEnd":
            return Call("end", can_inform=False)
    return None


def _typed(prompt: str) -> str:
    words = owners_words(prompt).removeprefix(_PLAN_MARK).strip()
    if words.startswith(_PLAN_PREFACE):
        words = words.partition("My request:")[2]
    return "" if words.startswith(_AUTOPILOT) else owners_words(words)


def _last_answer(transcript: Path) -> str:
    answer = ""
    for row in last_rows(transcript):
        if not row.get("agentId") and row.get("type") in ("user.message", "assistant.message"):
            answer = text_at(row, "data", "content") if row["type"] == "assistant.message" else ""
    return answer


def _arguments(payload: Json) -> Json:
    """Earlier releases sent them as JSON in a string, and a patch comes bare."""
    if not (text := text_at(payload, "toolArgs")):
        return object_at(payload, "toolArgs")
    return parse_object(text.encode(errors="replace")) or {"input": text}


def _before_tool(payload: Json, plan_file: Path) -> Call | None:
    """What the agent should know comes after the tool, so that the person can be told here."""
    tool, given = text_at(payload, "toolName"), _arguments(payload)
    if tool == "exit_plan_mode":
        plan = text_of(plan_file) or text_at(given, "summary")
        return Call("plan", plan, can_inform=False) if plan else None
    if tool in _BRIEF_KEYS and (brief := text_at(given, _BRIEF_KEYS[tool])):
        return Call("dispatch", brief, is_follow_up=tool == "write_agent")
    return Call("edit", files=_edited(given), can_inform=False) if tool in _EDITORS else None


def _after_tool(payload: Json, plan_file: Path) -> Call | None:
    tool, given = text_at(payload, "toolName"), _arguments(payload)
    result = text_at(payload, "toolResult", "textResultForLlm")
    if tool == "exit_plan_mode" and result.startswith("Plan approved"):
        plan = text_of(plan_file) or text_at(given, "summary")
        # Autopilot is where a run with nobody at the screen goes next.
        return Call("approval", plan, by_owner="autopilot mode" not in result) if plan else None
    if tool == "ask_user" and result.startswith(_ANSWERED):
        asked = text_at(given, "message") or text_at(given, "question")
        return Call("choices", choices={asked: result.removeprefix(_ANSWERED).strip()})
    if tool in _SHELLS and (ending := re.search(_FAILED, result[-200:])):
        return Call("error", result.removesuffix(ending[0]))
    if tool not in _EDITORS:
        return None
    files = _edited(given)
    drafted = [text for path, text in files.items() if os.path.normpath(path) == str(plan_file)]
    if drafted:
        return Call("draft", drafted[0]) if drafted[0].strip() else None
    return Call("edit", files=files, can_hold=False)


def _edited(given: Json) -> dict[str, str]:
    if patch := text_at(given, "input") or text_at(given, "patch"):
        return added_by_patch(patch)
    after = text_at(given, "file_text") or text_at(given, "new_str")
    return {text_at(given, "path"): added_text(text_at(given, "old_str"), after)}


@hookimpl
def register_hosts() -> list[Host]:
    return [Copilot()]
