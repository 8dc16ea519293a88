"""A host's side of a session, without the host: its events, and the transcript that it writes."""

import json
from dataclasses import dataclass

from ledger_hosts.hook import Exchange

HOSTS = ("claude-code", "codex", "gemini")
STALE = "# Plan\n1. Add the trigger in an id-131 migration.\n2. Backfill the rows.\n"
SOUND = "# Plan\n1. Add the trigger under id-140.\n2. Backfill the rows.\n"
FINDING = "FINDING[high]: The export endpoint skips the tenant check in api/export.py:41."
DECISION = "Session tokens are never cached in Redis"
CACHE_PLAN = "# Plan\n1. Cache the session tokens in Redis.\n2. Expire them after an hour.\n"

_GEMINI_EVENTS = {
    "UserPromptSubmit": "BeforeAgent",
    "Stop": "AfterAgent",
    "PreToolUse": "BeforeTool",
}
_CODEX_CONTEXT = "SessionStart UserPromptSubmit PreToolUse PostToolUse SubagentStart"
_CONTEXT_EVENTS = {
    "claude-code": f"{_CODEX_CONTEXT} PostToolUseFailure",
    "codex": _CODEX_CONTEXT,
    "gemini": "SessionStart BeforeAgent AfterTool",
}


def add_tasks(ledger):
    ledger.add("task", "Add updated_at to mentions", id="id-131", status="done", at="2026-07-12")
    ledger.add("task", "Keep mention times fresh", id="id-140", status="in_progress")


def add_decision(ledger):
    """With recall at prompts off, so that only a plan can bring it up."""
    ledger.location.config_file.parent.mkdir(exist_ok=True)
    ledger.location.config_file.write_text(
        'disabled_plugins = ["checks.lessons", "checks.prompt_recall"]'
    )
    why = "Redis keeps session tokens in the clear, so the cache must not hold them."
    ledger.add("decision", DECISION, text=why, id="ADR-7", status="accepted", at="2026-03-02")


@dataclass
class Output:
    raw: dict

    @classmethod
    def checked(cls, host, payload, data):
        """Fails on anything that the host would refuse, cut short, or take for a permission."""
        output = cls(json.loads(data) if data else {})
        raw, specific = output.raw, output.specific
        assert set(raw) <= {"systemMessage", "hookSpecificOutput", "decision", "reason"}
        assert raw.get("decision") in (None, "block", "deny")
        assert specific.get("permissionDecision") in (None, "deny")
        if specific:
            assert specific["hookEventName"] == payload["hook_event_name"]
        if "additionalContext" in specific:
            assert specific["hookEventName"] in _CONTEXT_EVENTS[host].split()
        if output.brief:
            assert host != "codex"
            assert set(output.brief) == set(payload["tool_input"])
        if output.hold and payload["hook_event_name"] in ("Stop", "SubagentStop", "AfterAgent"):
            assert not payload.get("stop_hook_active")
        for text in (output.context, output.hold, output.message):
            size = len(text.encode()) if host == "codex" else len(text.encode("utf-16-le")) // 2
            assert size <= (9000 if host == "codex" else 10_000)
        return output

    @property
    def specific(self):
        return self.raw.get("hookSpecificOutput", {})

    @property
    def context(self):
        return self.specific.get("additionalContext", "")

    @property
    def hold(self):
        return self.raw.get("reason") or self.specific.get("permissionDecisionReason", "")

    @property
    def brief(self):
        return self.specific.get("updatedInput") or self.specific.get("tool_input")

    @property
    def message(self):
        return self.raw.get("systemMessage", "")


def hear(host, payload, *flags):
    exchange = Exchange([host, *(flags or ("--deadline", "300"))])
    exchange.hear(payload if isinstance(payload, bytes) else json.dumps(payload).encode())
    return Output.checked(host, payload, exchange.output())


class Chat:
    def __init__(self, host, folder, home, session="s1"):
        self.host, self.folder, self.session = host, folder, session
        self.transcript = home / "history" / "chats" / f"{session}.jsonl"
        self.transcript.parent.mkdir(parents=True, exist_ok=True)

    def payload(self, event, **fields):
        return {
            "hook_event_name": _GEMINI_EVENTS.get(event, event) if self.host == "gemini" else event,
            "session_id": self.session,
            "cwd": str(self.folder),
            "transcript_path": str(self.transcript),
            **fields,
        }

    def send(self, event, **fields):
        return hear(self.host, self.payload(event, **fields))

    def start(self, source="startup"):
        return self.send("SessionStart", source=source)

    def end(self):
        return self.send("SessionEnd", reason="other")

    def prompt(self, text):
        output = self.send("UserPromptSubmit", prompt=text)
        self.write_down("user", text)
        return output

    def answer(self, text, again=False):
        self.write_down("assistant", text)
        key = "prompt_response" if self.host == "gemini" else "last_assistant_message"
        return self.send("Stop", stop_hook_active=again, **{key: text})

    def tool(self, name, event="PreToolUse", response=None, **given):
        return self.send(event, tool_name=name, tool_input=given, tool_response=response)

    def write_file(self, path, text):
        if self.host == "codex":
            added = "".join(f"+{line}\n" for line in text.splitlines())
            patch = f"*** Begin Patch\n*** Add File: {path}\n{added}*** End Patch"
            return self.tool("apply_patch", command=patch)
        name = "Write" if self.host == "claude-code" else "write_file"
        return self.tool(name, file_path=str(path), content=text)

    def row(self, role, text):
        if self.host == "gemini":
            return {"type": "gemini" if role == "assistant" else role, "content": text}
        message = {"type": "message", "role": role, "content": [{"type": "text", "text": text}]}
        if self.host == "codex":
            return {"type": "response_item", "payload": message}
        return {"type": role, "message": message}

    def write_down(self, role, text):
        self.append(json.dumps(self.row(role, text)) + "\n")

    def append(self, text):
        with self.transcript.open("a", encoding="utf-8") as stream:
            stream.write(text)

    def every_event(self):
        """One payload for each kind of event that the host is set up to send."""
        if self.host == "gemini":
            failed = {"llmContent": "Output: KeyError: 'x'\nExit Code: 1"}
            write = {"file_path": "PLAN.md", "content": STALE}
            answered = {"llmContent": '{"answers": {"0": "SQLite"}}'}
            tools = [
                ("BeforeTool", "write_file", write, None),
                ("BeforeTool", "invoke_agent", {"agent_name": "a", "prompt": "Do id-140."}, None),
                ("BeforeTool", "complete_task", {"result": {"response": STALE}}, None),
                ("AfterTool", "write_file", write, {}),
                ("AfterTool", "run_shell_command", {"command": "make"}, failed),
                ("AfterTool", "ask_user", {"questions": [{"question": "Which store?"}]}, answered),
            ]
            others = [self.payload("Stop", prompt_response=FINDING)]
        else:
            others = [
                self.payload("SubagentStart", agent_id="a1", agent_type="default"),
                self.payload("SubagentStop", agent_id="a1", last_assistant_message=STALE),
                self.payload("Stop", last_assistant_message=FINDING),
            ]
            tools = [
                ("PreToolUse", "apply_patch", {"command": "*** Update File: a.py\n+x = 1"}, None),
                ("PreToolUse", "update_plan", {"plan": [{"step": STALE}]}, None),
                ("PostToolUse", "Bash", {"command": "make"}, "KeyError: 'x'"),
            ]
        if self.host == "claude-code":
            tools = [
                ("PreToolUse", "ExitPlanMode", {"plan": STALE}, None),
                ("PreToolUse", "Agent", {"description": "d", "prompt": "Do id-140."}, None),
                ("PreToolUse", "Edit", {"file_path": "a.py", "new_string": "x = 1"}, None),
                ("PostToolUse", "ExitPlanMode", {}, {"plan": SOUND}),
                ("PostToolUse", "AskUserQuestion", {}, {"answers": {"Which store?": "SQLite"}}),
            ]
            others += [
                self.payload("PostToolUseFailure", tool_name="Bash", error="KeyError: 'x'"),
                self.payload("PostCompact", compact_summary="<summary>So far.</summary>"),
            ]
        return [
            self.payload("SessionStart", source="startup"),
            self.payload("UserPromptSubmit", prompt="No, debug id-131 instead."),
            *(
                self.payload(event, tool_name=name, tool_input=given, tool_response=response)
                for event, name, given, response in tools
            ),
            *others,
            self.payload("SessionEnd"),
        ]
