"""The hook format that Claude Code began, and that Codex and Gemini CLI follow."""

from abc import abstractmethod

from ledger import Call, Host, Launch
from ledger_hosts.loose_json import Json, path_at, text_at
from ledger_hosts.payloads import TIMEOUT_SECONDS, name_at


class ClaudeFormatHost(Host):
    @abstractmethod
    def understand(self, event: str, payload: Json) -> Call | None:
        """As `read`, without what every event has."""

    def read(self, payload: Json, event: str) -> Call | None:
        call = self.understand(text_at(payload, "hook_event_name"), payload)
        if call:
            call.session = name_at(payload, "session_id")
            call.agent = call.agent or name_at(payload, "agent_id")
            call.folder = text_at(payload, "cwd")
            call.transcript = call.transcript or path_at(payload, "transcript_path")
        return call

    def tell(self, message: str) -> Json:
        return {"systemMessage": message}

    def hook_entry(self, event: str, launch: Launch) -> Json:
        hook = {"type": "command", "command": launch.posix(), "timeout": TIMEOUT_SECONDS}
        matcher = {"matcher": self.events[event]} if self.events[event] else {}
        return {**matcher, "hooks": [hook | self.hook_options(event, launch)]}

    @abstractmethod
    def hook_options(self, event: str, launch: Launch) -> Json:
        """Where its command differs from the usual one."""


def for_event(payload: Json, **fields: object) -> Json:
    return {"hookSpecificOutput": {"hookEventName": payload["hook_event_name"], **fields}}


def denial(payload: Json, reason: str) -> Json:
    """Claude Code's and Codex's. Their opposite, `allow`, would skip the user's own approval."""
    if payload["hook_event_name"] == "PreToolUse":
        return for_event(payload, permissionDecision="deny", permissionDecisionReason=reason)
    return {"decision": "block", "reason": reason}
