"""In-process hooks for the Claude Agent SDK. They answer as `ledger hook claude-code` does."""

import os
import sys
import time
from dataclasses import replace
from pathlib import Path
from types import FrameType
from typing import Any, cast, get_args

from ledger import Call
from ledger.location import locate
from ledger_frameworks._extras import needs_extra
from ledger_frameworks._turn import log, reporting
from ledger_hosts.claude_code import HOST
from ledger_hosts.hook import DEADLINE_SECONDS
from ledger_hosts.occasions import respond
from ledger_hosts.replies import Reply

with needs_extra("claude-agent-sdk"):
    import anyio
    from claude_agent_sdk import HookContext, HookInput, HookJSONOutput, HookMatcher
    from claude_agent_sdk.types import HookEvent

__all__ = ["ledger_hooks"]


def ledger_hooks(path: str | os.PathLike[str] | None = None) -> dict[HookEvent, list[HookMatcher]]:
    """For `ClaudeAgentOptions(hooks=...)`. The project is the agent's `cwd`, unless given."""
    hook = _Hook(None if path is None else Path(path).expanduser().absolute())
    offered = [name for each in get_args(HookEvent) for name in get_args(each) or (each,)]
    matchers = {**HOST.events, "PreCompact": None}
    hooks = {
        event: [HookMatcher(matcher=matchers[event], hooks=[hook.answer])]
        for event in offered
        if event in matchers
    }
    hooks["PreToolUse"].append(HookMatcher(hooks=[hook.count]))
    return hooks


class _Hook:
    def __init__(self, folder: Path | None) -> None:
        self._folder = folder
        self._started: dict[str | None, Path] = {}
        """The sessions that have had their digest, and the folder that each began in."""
        self._compacted: set[str | None] = set()
        self._turns: dict[str | None, set[str | None]] = {}
        """What may have taken a turn since each session's last prompt: tool calls and stops."""

    async def count(
        self, data: HookInput, tool_use_id: str | None, context: HookContext
    ) -> HookJSONOutput:
        self._turns_used(dict(data), tool_use_id)
        return {}

    def _turns_used(self, payload: dict[str, Any], tool_use_id: str | None) -> int:
        event, used = (
            payload.get("hook_event_name"),
            self._turns.setdefault(payload.get("session_id"), set()),
        )
        if event == "UserPromptSubmit":
            used.clear()
        elif event in ("PreToolUse", "Stop") and not payload.get("agent_id"):
            used.add(tool_use_id if event == "PreToolUse" else f"stop {len(used)}")
        return len(used)

    async def answer(
        self, data: HookInput, tool_use_id: str | None, context: HookContext
    ) -> HookJSONOutput:
        payload: dict[str, Any] = dict(data)
        if payload.get("hook_event_name") == "PreCompact":
            self._compacted.add(payload.get("session_id"))
        call, reply = HOST.read(payload, ""), Reply()
        used, limit = self._turns_used(payload, tool_use_id), _max_turns(sys._getframe(1))
        if call is None:
            return {}
        if limit and not call.agent:
            # A denied tool takes a turn to call again, and then there is still the answer to give.
            call.can_hold &= limit - used >= (1 if call.occasion == "answer" else 2)
        with anyio.move_on_after(DEADLINE_SECONDS) as waiting:
            await anyio.to_thread.run_sync(self._respond, call, reply, abandon_on_cancel=True)
        if waiting.cancelled_caught:
            reply.fail(f"it gave no answer within {DEADLINE_SECONDS:g} s.")
            log.warning("%s", reply.messages[0])
        return cast("HookJSONOutput", reply.output(HOST, call, payload))

    def _respond(self, call: Call, reply: Reply) -> None:
        deadline, session = time.monotonic() + DEADLINE_SECONDS, call.session
        with reporting(reply):
            folder = self._folder or self._started.get(session) or Path(call.folder)
            location = locate(folder)
            # The SDK never fires SessionStart, so the next prompt stands in for it.
            compacted = session in self._compacted
            if call.occasion == "prompt" and (compacted or session not in self._started):
                start = replace(call, occasion="start", text="", after_compaction=compacted)
                respond(HOST, start, location, reply, deadline)
                self._started[session] = folder
                self._compacted.discard(session)
            respond(HOST, call, location, reply, deadline)
            for message in dict.fromkeys(reply.messages):
                log.warning("%s", message)


def _max_turns(caller: FrameType) -> int | None:
    """Past it the SDK returns no answer at all. It shows a hook its options in no other way."""
    transport = getattr(caller.f_locals.get("self"), "transport", None)
    return getattr(getattr(transport, "_options", None), "max_turns", None)
