"""Gemini CLI."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from ledger import Call, Host, Launch, hookimpl
from ledger_hosts.claude_format import ClaudeFormatHost, for_event
from ledger_hosts.loose_json import (
    Json,
    object_at,
    objects_at,
    parse_object,
    path_at,
    prose_at,
    text_at,
)
from ledger_hosts.payloads import (
    TIMEOUT_SECONDS,
    added_by_edit,
    prompting,
    settings_folder,
    stopping,
)
from ledger_hosts.transcripts import Entry, began_in, first_row, owners_words, recent, text_of

_FAILED = r"(?m)^Exit Code: -?[1-9]"
_SHELL_WRAPPING = r"(?m)^(?:</?untrusted_context>|Process Group PGID:.*|Output: )\n?"


class Gemini(ClaudeFormatHost):
    name = "gemini"
    title = "Gemini CLI"
    project_variable = "GEMINI_PROJECT_DIR"
    informs_before_tools = False
    announces_subagents = False
    shell_marks = ("GEMINI_CLI", "GEMINI_SESSION_ID")
    session_variable = "GEMINI_SESSION_ID"
    events = {  # noqa: RUF012 - read-only, as its type in Host says
        "SessionStart": None,
        "BeforeAgent": None,
        "BeforeTool": "^(exit_plan_mode|invoke_agent|complete_task|write_file|replace)$",
        "AfterTool": "^((enter|exit)_plan_mode|ask_user|run_shell_command|write_file|replace)$",
        "AfterAgent": None,
        "PreCompress": "manual",
        "SessionEnd": None,
    }

    def understand(self, event: str, payload: Json) -> Call | None:
        match event:
            case "SessionStart":
                return Call("start")
            case "BeforeAgent":
                return prompting(text_at(payload, "prompt"))
            case "BeforeTool":
                return _before_tool(payload)
            # No context reaches the model after a tool that reported an error.
            case "AfterTool" if not object_at(payload, "tool_response").get("error"):
                return _after_tool(payload)
            case "AfterAgent":
                return stopping(payload, self._answer(payload))
            # With `auto` it fires before every turn, whether or not anything is compressed.
            case "PreCompress" if payload.get("trigger") == "manual":
                return Call("compaction", can_inform=False, after_compaction=True)
            case "SessionEnd":
                return Call("end", can_inform=False)
        return None

    def decide(self, call: Call, payload: Json, context: str, held: bool) -> Json:
        if held:
            return {"decision": "block" if call.occasion == "answer" else "deny", "reason": context}
        if call.occasion != "dispatch":
            return for_event(payload, additionalContext=context)
        brief = {"prompt": f"{call.text}\n\n{context}"}
        return for_event(payload, tool_input=payload["tool_input"] | brief)

    def entries(self, row: Json) -> Iterator[Entry]:
        if row.get("type") == "user":
            yield "owner", owners_words(prose_at(row, "content"))
        elif row.get("type") == "gemini":
            yield "agent", prose_at(row, "content")
            for used in objects_at(row, "toolCalls"):
                if used.get("name") == "complete_task":
                    yield "agent", _report(object_at(used, "args"))

    def transcripts(self, folders: Sequence[Path]) -> Iterator[tuple[Path, str]]:
        for marker in self.hooks_file(None).with_name("tmp").glob("*/.project_root"):
            if began_in(text_of(marker).strip(), folders):
                for path in marker.with_name("chats").glob("*.jsonl"):
                    yield path, text_at(first_row(path), "sessionId")

    def subagent_transcripts(self, transcript: Path, session: str) -> Iterable[Path]:
        return (transcript.parent / Path(session).name).glob("*.jsonl") if session else ()

    def hooks_file(self, project: Path | None) -> Path:
        return (project or settings_folder("GEMINI_CLI_HOME", "")) / ".gemini" / "settings.json"

    def servers_file(self, project: Path | None) -> Path:
        return self.hooks_file(project)

    def hook_options(self, event: str, launch: Launch) -> Json:
        is_powershell = launch.on_windows and not launch.is_shared
        command = launch.powershell() if is_powershell else launch.posix()
        return {"command": command, "timeout": TIMEOUT_SECONDS * 1000}

    def next_steps(self, project: Path | None) -> Iterator[str]:
        if project:
            yield "Trust this folder in Gemini CLI, or it ignores the project's hooks."
        if project and os.name == "nt":
            yield "On Windows, run `ledger install gemini` too: project hooks need `sh`."

    def _answer(self, payload: Json) -> str:
        response = text_at(payload, "prompt_response")
        if not payload.get("stop_hook_active"):
            return response
        # After a hold the response still begins with the answer that was held.
        entries = recent(path_at(payload, "transcript_path"), self.entries)
        return next((text for kind, text in reversed(entries) if kind == "agent"), "")


def _before_tool(payload: Json) -> Call | None:
    given = object_at(payload, "tool_input")
    match payload.get("tool_name"):
        case "exit_plan_mode" if plan := _plan(payload):
            return Call("plan", plan, can_inform=False)
        case "invoke_agent" if brief := text_at(given, "prompt"):
            return Call("dispatch", brief)
        case "complete_task":
            return Call("report", _report(given), can_inform=False, agent="sub-agent")
        case "write_file" | "replace":
            return Call("edit", files=_edited(given), can_inform=False)
    return None


def _after_tool(payload: Json) -> Call | None:
    given, result = (
        object_at(payload, "tool_input"),
        prose_at(payload, "tool_response", "llmContent"),
    )
    match payload.get("tool_name"):
        case "exit_plan_mode" if result.startswith("Plan approved") and (plan := _plan(payload)):
            # That mode is what a headless run switches to, with nobody asked.
            return Call("approval", plan, by_owner="YOLO mode" not in result)
        case "enter_plan_mode":
            return Call("draft")
        case "ask_user":
            answers = object_at(parse_object(result.encode()), "answers")
            asked = (text_at(each, "question") for each in objects_at(given, "questions"))
            choices = {each: text_at(answers, str(n)) for n, each in enumerate(asked)}
            return Call("choices", choices=choices)
        case "run_shell_command" if re.search(_FAILED, result):
            return Call("error", re.sub(_SHELL_WRAPPING, "", result))
        case "write_file" | "replace" if _is_plan_draft(payload, text_at(given, "file_path")):
            return Call("draft", added) if (added := added_by_edit(given)).strip() else None
        case "write_file" | "replace":
            return Call("edit", files=_edited(given), can_hold=False)
    return None


def _edited(given: Json) -> dict[str, str]:
    return {text_at(given, "file_path"): added_by_edit(given)}


def _is_plan_draft(payload: Json, path: str) -> bool:
    return Path(path).parts[-3:-1] == (text_at(payload, "session_id"), "plans")


def _plan(payload: Json) -> str:
    transcript = path_at(payload, "transcript_path")
    name = path_at(object_at(payload, "tool_input"), "plan_filename")
    if not (transcript and name):
        return ""
    session = Path(text_at(payload, "session_id")).name
    return text_of(transcript.parent.parent / session / "plans" / name.name)


def _report(value: object, depth: int = 0) -> str:
    """Each kind of sub-agent has its own result schema, so every string in it counts."""
    if isinstance(value, str):
        return value
    if not isinstance(value, dict | list) or depth > 8:
        return ""
    parts = value.values() if isinstance(value, dict) else value
    return "\n\n".join(filter(None, (_report(part, depth + 1) for part in parts)))


HOST = Gemini()


@hookimpl
def register_hosts() -> list[Host]:
    return [HOST]
