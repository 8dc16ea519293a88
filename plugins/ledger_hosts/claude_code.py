"""Claude Code."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path

from ledger import Call, Host, Launch, hookimpl
from ledger_hosts.claude_format import ClaudeFormatHost, denial, for_event
from ledger_hosts.loose_json import Json, at, object_at, objects_at, path_at, prose_at, text_at
from ledger_hosts.payloads import added_by_edit, prompting, settings_folder, stopping
from ledger_hosts.transcripts import Entry, began_in, owners_words, rows

_BRIEF_KEYS = {"Agent": "prompt", "Task": "prompt", "SendMessage": "message"}
_EDITORS = ("Write", "Edit", "MultiEdit", "NotebookEdit")
_ROWS_BEFORE_THE_FOLDER, _NAME_COMPARED = 50, 150
_BEFORE_FEEDBACK = "To tell you how to proceed, the user said:"


class ClaudeCode(ClaudeFormatHost):
    name = "claude-code"
    title = "Claude Code"
    project_variable = "CLAUDE_PROJECT_DIR"
    shell_marks = ("CLAUDECODE", "CLAUDE_CODE_SESSION_ID")
    session_variable = "CLAUDE_CODE_SESSION_ID"
    events = {  # noqa: RUF012 - read-only, as its type in Host says
        "SessionStart": None,
        "UserPromptSubmit": None,
        "PreToolUse": "|".join(("ExitPlanMode", *_BRIEF_KEYS, *_EDITORS)),
        "PostToolUse": "EnterPlanMode|ExitPlanMode|AskUserQuestion",
        "PostToolUseFailure": None,
        "SubagentStart": None,
        "SubagentStop": None,
        "Stop": None,
        "PostCompact": None,
        "SessionEnd": None,
    }

    def understand(self, event: str, payload: Json) -> Call | None:
        match event:
            case "SessionStart":
                return Call("start", after_compaction=payload.get("source") == "compact")
            case "UserPromptSubmit":
                return prompting(text_at(payload, "prompt"), in_plan_mode=_is_planning(payload))
            case "PreToolUse":
                return _before_tool(payload)
            case "PostToolUse":
                return _after_tool(payload)
            case "PostToolUseFailure" if not payload.get("is_interrupt"):
                return Call("error", text_at(payload, "error"))
            case "SubagentStart":
                return Call("briefing")
            case "Stop":
                return stopping(payload, text_at(payload, "last_assistant_message"))
            # The summariser of a compaction is a sub-agent without a type.
            case "SubagentStop" if payload.get("agent_type") != "":
                text = text_at(payload, "last_assistant_message")
                call = stopping(payload, text, is_subagent=True)
                call.transcript = path_at(payload, "agent_transcript_path")
                return call
            case "PostCompact":
                return Call("compaction", text_at(payload, "compact_summary"), can_inform=False)
            case "SessionEnd":
                return Call("end", can_inform=False)
        return None

    def decide(self, call: Call, payload: Json, context: str, held: bool) -> Json:
        if held:
            return denial(payload, context)
        if call.occasion != "dispatch":
            return for_event(payload, additionalContext=context)
        brief = {_BRIEF_KEYS[payload["tool_name"]]: f"{call.text}\n\n{context}"}
        return for_event(payload, updatedInput=payload["tool_input"] | brief)

    def other_caller(self, payload: Json, environment: Mapping[str, str]) -> str | None:
        # Any of them may have been started from another's shell, and have inherited its marks.
        is_marked = any(map(environment.get, (*self.shell_marks, "CLAUDE_CODE_ENTRYPOINT")))
        if "cursor_version" in payload or (environment.get("CURSOR_VERSION") and not is_marked):
            return "cursor"
        if environment.get("COPILOT_CLI") and ("timestamp" in payload or not is_marked):
            return "copilot"
        return None

    def entries(self, row: Json) -> Iterator[Entry]:
        if row.get("type") == "assistant":
            yield "agent", prose_at(row, "message", "content")
        elif row.get("type") != "user" or row.get("isSidechain"):
            return
        elif plan := text_at(row, "toolUseResult", "plan"):
            yield "approved", plan
        elif feedback := _feedback(row):
            yield "refusal", feedback
        elif not (row.get("isMeta") or row.get("isCompactSummary")):
            yield "owner", owners_words(prose_at(row, "message", "content"))

    def refused_plan(self, refusal: Json, earlier: Iterable[Json]) -> str:
        refused = [each.get("tool_use_id") for each in objects_at(refusal, "message", "content")]
        for row in earlier:
            for used in objects_at(row, "message", "content"):
                if used.get("name") == "ExitPlanMode" and used.get("id") in refused:
                    return text_at(used, "input", "plan")
        return ""

    def transcripts(self, folders: Sequence[Path]) -> Iterator[tuple[Path, str]]:
        """A folder of them is named for where they began, but `a-b` and `a/b` give one name."""
        names = tuple(re.sub(r"[^A-Za-z0-9]", "-", str(each))[:_NAME_COMPARED] for each in folders)
        for path in (self.hooks_file(None).parent / "projects").glob("*/*.jsonl"):
            # Earlier releases kept a sub-agent's beside the session's.
            if path.parent.name.startswith(names) and not path.name.startswith("agent-"):
                opening = islice(rows(path), _ROWS_BEFORE_THE_FOLDER)
                named = filter(None, (text_at(row, "cwd") for row, _ in opening))
                if began_in(next(named, ""), folders):
                    yield path, path.stem

    def subagent_transcripts(self, transcript: Path, session: str) -> Iterable[Path]:
        return (transcript.parent / transcript.stem / "subagents").rglob("*.jsonl")

    def hooks_file(self, project: Path | None) -> Path:
        folder = project / ".claude" if project else settings_folder("CLAUDE_CONFIG_DIR", ".claude")
        return folder / "settings.json"

    def hook_options(self, event: str, launch: Launch) -> Json:
        # With `args` it uses no shell, and a failure to start passes.
        is_direct = launch.on_windows and not launch.is_shared
        return {"command": launch.words[0], "args": launch.words[1:]} if is_direct else {}

    def servers_file(self, project: Path | None) -> Path:
        if project:
            return project / ".mcp.json"
        return Path(os.environ.get("CLAUDE_CONFIG_DIR") or "~").expanduser() / ".claude.json"


def _feedback(row: Json) -> str:
    """What the person typed when they turned a tool call down. No hook is told of it."""
    for result in objects_at(row, "message", "content"):
        text = prose_at(result, "content") if result.get("is_error") else ""
        _, is_prefaced, words = text.partition(_BEFORE_FEEDBACK)
        if is_prefaced or (text and row.get("holdsPersonsWords")):
            return owners_words(words if is_prefaced else text)
    return ""


def _before_tool(payload: Json) -> Call | None:
    tool, given = text_at(payload, "tool_name"), object_at(payload, "tool_input")
    if tool == "ExitPlanMode" and (plan := text_at(given, "plan")):
        return Call("plan", plan)
    if tool in _BRIEF_KEYS and (brief := text_at(given, _BRIEF_KEYS[tool])):
        return Call("dispatch", brief, is_follow_up=tool == "SendMessage")
    path = text_at(given, "file_path") or text_at(given, "notebook_path")
    if tool not in _EDITORS or not path:
        return None
    added = "\n".join(filter(None, map(added_by_edit, (given, *objects_at(given, "edits")))))
    # Plan mode's own file is judged when it is presented. Holding the write would spend the hold.
    if _is_planning(payload) and Path(path).parent.name == "plans":
        return Call("draft", added) if added.strip() else None
    return Call("edit", files={path: added})


def _is_planning(payload: Json) -> bool:
    return payload.get("permission_mode") == "plan"


def _after_tool(payload: Json) -> Call | None:
    tool, response = payload.get("tool_name"), object_at(payload, "tool_response")
    if tool == "ExitPlanMode" and (plan := text_at(response, "plan")):
        return Call("approval", plan, by_owner=not at(response, "isAgent"))
    if tool == "EnterPlanMode":
        return Call("draft")
    if tool == "AskUserQuestion":
        answers = object_at(response, "answers")
        return Call("choices", choices={asked: text_at(answers, asked) for asked in answers})
    return None


HOST = ClaudeCode()


# Last: other agents are often started from its shell, and inherit its marks.
@hookimpl(trylast=True)
def register_hosts() -> list[Host]:
    return [HOST]
