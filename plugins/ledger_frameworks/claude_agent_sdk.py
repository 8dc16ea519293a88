"""In-process hooks for the Claude Agent SDK. They answer as `ledger hook claude-code` does."""

import os
import time
from dataclasses import replace
from pathlib import Path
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
    return {
        event: [HookMatcher(matcher=matchers[event], hooks=[hook.answer])]
        for event in offered
        if event in matchers
    }


class _Hook:
    def __init__(self, folder: Path | None) -> None:
        self._folder = folder
        self._started: dict[str | None, Path] = {}
        """The sessions that have had their digest, and the folder that each began in."""
        self._compacted: set[str | None] = set()

    async def answer(
        self, data: HookInput, tool_use_id: str | None, context: HookContext
    ) -> HookJSONOutput:
        payload: dict[str, Any] = dict(data)
        if payload.get("hook_event_name") == "PreCompact":
            self._compacted.add(payload.get("session_id"))
        call, reply = HOST.read(payload, ""), Reply()
        if call is None:
            return {}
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
