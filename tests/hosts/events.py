"""The events of Copilot CLI, OpenCode and Cursor, whose formats are not Claude Code's."""

import json

from ledger_hosts.hook import Exchange
from tests.hosts.chat import FINDING, STALE

_OUTPUTS = {
    "copilot": "additionalContext permissionDecision permissionDecisionReason modifiedArgs "
    "decision reason type message",
    "opencode": "context hold brief message",
    "cursor": "additional_context continue permission agent_message user_message updated_input "
    "followup_message",
}


def checked(host, data):
    """Fails on anything that the host would refuse, or take for a permission."""
    output = json.loads(data) if data or host == "cursor" else {}
    assert set(output) <= set(_OUTPUTS[host].split())
    assert output.get("permissionDecision", "deny") == output.get("permission", "deny") == "deny"
    assert output.get("continue", True) is True
    assert "type" not in output or set(output) == {"type", "message"}
    assert "This is a bug" not in str(output)
    return output


class Sender:
    def __init__(self, host, folder, session="ses_1"):
        self.host, self.folder, self.session, self.seconds = host, str(folder), session, "300"

    def payload(self, event, **fields):
        if self.host == "copilot":
            return {"sessionId": self.session, "timestamp": 1, "cwd": self.folder, **fields}
        if self.host == "opencode":
            names = {"session": self.session, "from": self.session}
            return {"event": event, "directory": self.folder, **names, **fields}
        common = {"conversation_id": self.session, "cursor_version": "3.22.1"}
        places = {"workspace_roots": [self.folder], "transcript_path": None}
        return {"hook_event_name": event, **common, **places, **fields}

    def send(self, event, **fields):
        return self.send_bytes(event, json.dumps(self.payload(event, **fields)).encode())

    def send_bytes(self, event, data):
        named = ("--event", event) if self.host == "copilot" and event else ()
        exchange = Exchange([self.host, "--deadline", self.seconds, *named])
        exchange.hear(data)
        return checked(self.host, exchange.output())

    def every_event(self):
        """Each as its name and its own fields. The third writes a stale plan."""
        prompt, brief = "No, debug id-131 instead.", {"prompt": "Do id-140."}
        if self.host == "copilot":
            write = {"toolName": "create", "toolArgs": {"path": "PLAN.md", "file_text": STALE}}
            failed = {"textResultForLlm": "KeyError: 'x'\n<shellId: 0 completed with exit code 3>"}
            return [
                ("sessionStart", {"source": "new"}),
                ("userPromptSubmitted", {"prompt": prompt}),
                ("preToolUse", write),
                ("postToolUse", {**write, "toolResult": {}}),
                ("preToolUse", {"toolName": "task", "toolArgs": brief}),
                ("preToolUse", {"toolName": "exit_plan_mode", "toolArgs": {"summary": STALE}}),
                ("postToolUse", {"toolName": "bash", "toolResult": failed}),
                ("postToolUseFailure", {"toolName": "view", "error": "No such file"}),
                ("subagentStart", {"agentId": "a1", "agentType": "explore"}),
                ("subagentStop", {"agentId": "a1", "response": FINDING}),
                ("agentStop", {"stop_hook_active": False}),
                ("preCompact", {"trigger": "auto"}),
                ("sessionEnd", {"reason": "complete"}),
            ]
        if self.host == "opencode":
            asked = {"questions": [{"question": "Which store?"}]}
            answered = {"metadata": {"answers": [["SQLite"]]}}
            return [
                ("start", {}),
                ("prompt", {"text": prompt, "mode": "plan"}),
                ("before", {"tool": "write", "args": {"filePath": "PLAN.md", "content": STALE}}),
                ("before", {"tool": "task", "args": brief}),
                ("after", {"tool": "bash", "result": {"output": "x", "metadata": {"exit": 3}}}),
                ("after", {"tool": "task", "result": {"output": "<task_result>x</task_result>"}}),
                ("after", {"tool": "question", "args": asked, "result": answered}),
                ("idle", {"text": FINDING, "can_hold": True}),
                ("compacted", {}),
                ("end", {}),
            ]
        write = {"tool_name": "Write", "tool_input": {"file_path": "PLAN.md", "content": STALE}}
        failed = json.dumps({"exitCode": 3, "output": "KeyError: 'x'"})
        return [
            ("sessionStart", {"composer_mode": "agent"}),
            ("beforeSubmitPrompt", {"prompt": prompt}),
            ("preToolUse", write),
            ("postToolUse", write),
            ("preToolUse", {"tool_name": "Task", "tool_input": brief}),
            ("postToolUse", {"tool_name": "Shell", "tool_output": failed}),
            ("subagentStop", {"summary": "Looked.", "status": "completed", "loop_count": 0}),
            ("afterAgentResponse", {"text": FINDING}),
            ("stop", {"status": "completed", "loop_count": 0}),
            ("preCompact", {}),
            ("sessionEnd", {}),
        ]
