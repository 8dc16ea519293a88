"""Codex CLI."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from ledger import Call, Host, Launch, hookimpl
from ledger_hosts.claude_format import ClaudeFormatHost, denial, for_event
from ledger_hosts.loose_json import (
    Json,
    at,
    object_at,
    objects_at,
    parse_object,
    path_at,
    prose_at,
    text_at,
)
from ledger_hosts.payloads import added_by_patch, prompting, settings_folder, stopping
from ledger_hosts.transcripts import Entry, began_in, first_row, last_rows, owners_words, recent

TRUST = "Open /hooks in Codex and trust the ledger's hooks. Until then it skips them."

_PLAN_BLOCK = r"(?s)<proposed_plan>\s*(.*?)(?:</proposed_plan>|\Z)"
_SUMMARY_PREFACE = "Another language model started"
_READS_FILES = r"\s*(?:cat|sed|head|tail|nl|rg|grep|less|git (?:diff|show|log|grep))\b[^;&]*$"
_FAILURE = (
    r"(?m)(?:Error|Exception)\b(?::|$| in )|\b(?:ERR!|E[A-Z]{4,12}:)"
    r"|\b(?:FAIL(?:ED)?|ERROR|FATAL)\b|(?i:\b(?:error(?:\[\w+\]| TS\d+)?|fatal|panic):|panicked at"
    r"|no such |not found|permission denied|connection refused|segmentation fault|timed out"
    r"|\b(?:cannot|could not|failed to|unable to) |\b[1-9]\d* (?:failed|errors?)\b)"
)
_END_OF_OUTPUT = 4000
_START_OF_TURN_BYTES = 200_000
# Hooks get every variable, but an MCP server only a few of Codex's choice and those named.
_CHOOSE_THE_LEDGER = ("LEDGER_URL", "LEDGER_DIR", "LEDGER_HOME", "XDG_DATA_HOME")
_FOR_THE_SERVER = (
    *(*_CHOOSE_THE_LEDGER, "LEDGER_SEMANTIC_MODEL", "PGHOST", "PGPORT", "PGDATABASE", "PGUSER"),
    *("PGPASSWORD", "PGPASSFILE", "PGSERVICE", "PGSERVICEFILE", "PGSSLMODE", "PGSSLROOTCERT"),
)
_SECONDS_AT_END = 3  # It allows no more.


class Codex(ClaudeFormatHost):
    name = "codex"
    title = "Codex"
    shell_marks = ("CODEX_THREAD_ID", "CODEX_SESSION_ID", "CODEX_SANDBOX")
    session_variable = "CODEX_SESSION_ID"
    servers_key = "mcp_servers"
    events = {  # noqa: RUF012 - read-only, as its type in Host says
        "SessionStart": None,
        "UserPromptSubmit": None,
        "PreToolUse": "apply_patch|update_plan",
        "PostToolUse": "Bash",
        "SubagentStart": None,
        "SubagentStop": None,
        "Stop": None,
        "PostCompact": None,
        "SessionEnd": None,
    }
    context_limit = 9_000

    def size(self, text: str) -> int:
        return len(text.encode(errors="replace"))

    def understand(self, event: str, payload: Json) -> Call | None:
        match event:
            case "SessionStart":
                return Call("start", after_compaction=payload.get("source") == "compact")
            # Rewriting `spawn_agent` needs `allow`, so a brief is grounded where it arrives.
            case "UserPromptSubmit" if payload.get("agent_id"):
                return Call("briefing", text_at(payload, "prompt"))
            case "UserPromptSubmit":
                return prompting(text_at(payload, "prompt"), in_plan_mode=_is_planning(payload))
            case "PreToolUse":
                return _before_tool(payload)
            case "PostToolUse" if payload.get("tool_name") == "Bash":
                return _failure(payload)
            case "SubagentStart":
                return Call("briefing")
            case "Stop" | "SubagentStop":
                text = text_at(payload, "last_assistant_message")
                call = stopping(payload, text, is_subagent=event == "SubagentStop")
                call.transcript = path_at(payload, "agent_transcript_path")
                call.plan = _plan_of_turn(payload) if event == "Stop" else ""
                return call
            case "PostCompact":
                return Call("compaction", can_inform=False)
            case "SessionEnd":
                return Call("end", can_inform=False)
        return None

    def decide(self, call: Call, payload: Json, context: str, held: bool) -> Json:
        return denial(payload, context) if held else for_event(payload, additionalContext=context)

    def entries(self, row: Json) -> Iterator[Entry]:
        item = object_at(row, "payload")
        if row.get("type") == "compacted":
            summary = text_at(item, "message")
            has_preface = summary.startswith(_SUMMARY_PREFACE)
            yield "summary", summary.partition("\n")[2] if has_preface else summary
        elif text_at(item, "item", "type") == "Plan":
            yield "plan", text_at(item, "item", "text")
        elif item.get("type") == "message" and item.get("role") == "user":
            yield "owner", owners_words(prose_at(item, "content"))
        elif item.get("type") == "message" and item.get("role") == "assistant":
            yield "agent", re.sub(_PLAN_BLOCK, "", prose_at(item, "content"))

    def transcripts(self, folders: Sequence[Path]) -> Iterator[tuple[Path, str]]:
        """Not a sub-agent's, in which the brief would pass for the owner's words."""
        for kept in ("sessions", "archived_sessions"):
            for path in self.hooks_file(None).with_name(kept).rglob("*.jsonl"):
                start = object_at(first_row(path), "payload")
                if began_in(text_at(start, "cwd"), folders) and not at(start, "source", "subagent"):
                    yield path, text_at(start, "id")

    def hidden_brief(self, find_parent: Callable[[], Path | None], own: Path | None) -> str:
        """Newer models encrypt the brief. Then its name and the talk that led to it stand in."""
        task = text_at(own and first_row(own), "payload", "agent_path").rpartition("/")[2]
        if not task:
            return ""
        parent = find_parent()
        calls = (object_at(row, "payload") for row in last_rows(parent))
        spawned = [
            parse_object(text_at(each, "arguments").encode())
            for each in calls
            if each.get("name") == "spawn_agent"
        ]
        briefs = [text_at(each, "message") for each in spawned if at(each, "task_name") == task]
        if briefs and " " in briefs[-1]:
            return briefs[-1]
        latest = dict(recent(parent, self.entries))
        return "\n".join((task.replace("_", " "), latest.get("owner", ""), latest.get("agent", "")))

    def hooks_file(self, project: Path | None) -> Path:
        folder = project / ".codex" if project else settings_folder("CODEX_HOME", ".codex")
        return folder / "hooks.json"

    def servers_file(self, project: Path | None) -> Path:
        return self.hooks_file(project).with_name("config.toml")

    def hook_options(self, event: str, launch: Launch) -> Json:
        options: Json = {"timeout": _SECONDS_AT_END} if event == "SessionEnd" else {}
        program, rest = launch.words[0], " ".join(launch.words[1:])
        if launch.is_shared:
            options["commandWindows"] = f'cmd /d /c "{program} {rest} 2>nul || exit 0"'
        elif launch.on_windows:  # cmd.exe or PowerShell. A missing program exits 1, which passes.
            options["commandWindows"] = f'cmd /d /c call "{program}" {rest}'
        return options

    def server_entry(self, launch: Launch) -> Json:
        return super().server_entry(launch) | {"env_vars": list(_FOR_THE_SERVER)}

    def next_steps(self, project: Path | None) -> Iterator[str]:
        yield TRUST
        if project:
            yield "Trust this folder in Codex, or it ignores the project's hooks."

    def faults(self, project: Path | None) -> Iterator[tuple[str, str]]:
        from ledger_hosts.install.codex_config import untrusted_hooks, withheld_from_server

        if count := untrusted_hooks(self, project, self.servers_file(None)):
            yield f"Codex does not trust {count} of the hooks in {self.hooks_file(project)}.", TRUST
        in_use = [*filter(os.environ.get, _CHOOSE_THE_LEDGER)]
        if withheld := withheld_from_server(self.servers_file(project), in_use):
            yield (
                f"Codex keeps {', '.join(withheld)} from the MCP server, but not from hooks.",
                f"Run `ledger install codex{' --scope project' if project else ''}`.",
            )


def _is_planning(payload: Json) -> bool:
    """No hook is told the mode, but the transcript has it from the start of the turn."""
    for row in last_rows(path_at(payload, "transcript_path"), _START_OF_TURN_BYTES):
        event = object_at(row, "payload")
        if event.get("type") == "task_started" and event.get("turn_id") == payload.get("turn_id"):
            return event.get("collaboration_mode_kind") == "plan"
    return False


def _before_tool(payload: Json) -> Call | None:
    given = object_at(payload, "tool_input")
    if payload.get("tool_name") == "apply_patch":
        return Call("edit", files=added_by_patch(text_at(given, "command")))
    if payload.get("tool_name") != "update_plan":
        return None
    steps = [each for each in objects_at(given, "plan") if each.get("status") != "completed"]
    plan = "\n".join(f"- {text_at(each, 'step')}" for each in steps)
    return Call("plan", plan) if plan else None


def _failure(payload: Json) -> Call | None:
    """Codex gives no exit code, so the output has to look like an error."""
    output = text_at(payload, "tool_response")
    if re.match(_READS_FILES, text_at(payload, "tool_input", "command")[:_END_OF_OUTPUT]):
        return None
    return Call("error", output) if re.search(_FAILURE, output[-_END_OF_OUTPUT:]) else None


def _plan_of_turn(payload: Json) -> str:
    """Plan mode takes the plan out of the last message, but leaves it in the transcript."""
    plan = ""
    for row in last_rows(path_at(payload, "transcript_path")):
        event = object_at(row, "payload")
        kind = text_at(event, "item", "type")
        if kind in ("Plan", "HookPrompt") and event.get("turn_id") == payload.get("turn_id"):
            plan = text_at(event, "item", "text")
    return plan


HOST = Codex()


@hookimpl
def register_hosts() -> list[Host]:
    return [HOST]
