"""A runner for the OpenAI Agents SDK, whose guardrails can refuse an answer but not retry it."""

import asyncio
import inspect
import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from ledger_frameworks._extras import needs_extra
from ledger_frameworks._turn import Project, Turn, joined, new_session, note_unrevised, spoken

with needs_extra("openai-agents"):
    from agents import (
        Agent,
        MaxTurnsExceeded,
        RunConfig,
        Runner,
        RunResult,
        RunResultStreaming,
        RunState,
        TResponseInputItem,
    )
    from agents.run import DEFAULT_MAX_TURNS, CallModelData, ModelInputData

__all__ = ["LedgerRunner"]

_Input = str | list[TResponseInputItem] | RunState[Any]


class LedgerRunner:
    """Use it as `Runner`. It injects recall, grounds hand-offs, and retries a held answer once."""

    def __init__(
        self, path: str | os.PathLike[str] = ".", *, plugins: Iterable[object] = ()
    ) -> None:
        self._project = Project.at(path, "openai-agents", plugins)

    async def run(self, starting_agent: Agent[Any], input: _Input, **options: Any) -> RunResult:
        run = _Run(self._project, options)
        result = await Runner.run(starting_agent, input, **run.options)
        objection = await asyncio.to_thread(run.objection, result, can_hold=True)
        if not objection:
            return result
        retry, retry_options = run.retry(result, objection)
        try:
            second = await Runner.run(result.last_agent, retry, **retry_options)
        except MaxTurnsExceeded:
            note_unrevised()
            return result
        return await asyncio.to_thread(run.concluded, result, second)

    def run_sync(self, starting_agent: Agent[Any], input: _Input, **options: Any) -> RunResult:
        run = _Run(self._project, options)
        result = Runner.run_sync(starting_agent, input, **run.options)
        objection = run.objection(result, can_hold=True)
        if not objection:
            return result
        retry, retry_options = run.retry(result, objection)
        try:
            second = Runner.run_sync(result.last_agent, retry, **retry_options)
        except MaxTurnsExceeded:
            note_unrevised()
            return result
        return run.concluded(result, second)

    def run_streamed(
        self, starting_agent: Agent[Any], input: _Input, **options: Any
    ) -> RunResultStreaming:
        """With recall and grounding. What has been streamed cannot be sent back."""
        return Runner.run_streamed(starting_agent, input, **_Run(self._project, options).options)


class _Run:
    """All goes through the model-input filter: a hand-off's own filter would displace another."""

    def __init__(self, project: Project, options: dict[str, Any]) -> None:
        given = options.get("run_config") or {}
        config = given if isinstance(given, RunConfig) else RunConfig(**given)
        named = getattr(options.get("session"), "session_id", options.get("conversation_id"))
        self._turn = Turn(project, named or config.group_id or new_session())
        self._their_filter = config.call_model_input_filter
        self._first: Agent[Any] | None = None
        self._prompts: list[str] = []
        self._recall = ""
        self._grounding: dict[tuple[int, str], str] = {}
        config = replace(config, call_model_input_filter=self._filter)
        self.options = {**options, "run_config": config}

    def objection(self, result: RunResult, *, can_hold: bool) -> str:
        can_hold = can_hold and self._turns_left(result) != 0
        return self._turn.objection(result.final_output, self._prompts, can_hold=can_hold)

    def retry(self, held: RunResult, objection: str) -> tuple[_Input, dict[str, Any]]:
        """Where the SDK or the server keeps the history, only what is new is sent."""
        options = {**self.options, "context": held.context_wrapper.context}
        options["max_turns"] = self._turns_left(held)
        if handlers := options.get("error_handlers"):  # At the limit, the held answer stands.
            options["error_handlers"] = {k: v for k, v in handlers.items() if k != "max_turns"}
        message: TResponseInputItem = {"role": "user", "content": objection}
        if options.get("session") is not None or options.get("conversation_id"):
            return [message], options
        if options.get("previous_response_id") or options.get("auto_previous_response_id"):
            return [message], {**options, "previous_response_id": held.last_response_id}
        return [*held.to_input_list(mode="normalized"), message], options

    def concluded(self, held: RunResult, second: RunResult) -> RunResult:
        second.context_wrapper.usage.add(held.context_wrapper.usage)
        self.objection(second, can_hold=False)
        return second

    def _turns_left(self, result: RunResult) -> int | None:
        """Both runs together stay within the caller's `max_turns`."""
        limit = self.options.get("max_turns", DEFAULT_MAX_TURNS)
        return None if limit is None else max(limit - len(result.raw_responses), 0)

    async def _filter(self, data: CallModelData[Any]) -> ModelInputData:
        theirs = self._their_filter(data) if self._their_filter else data.model_data
        given = await theirs if inspect.isawaitable(theirs) else theirs
        context = await self._context(data.agent, data.model_data.input)
        return replace(given, instructions=joined(given.instructions, context) or None)

    async def _context(self, agent: Agent[Any], items: Sequence[Any]) -> str:
        prompts = spoken(_text(each) for each in items if each.get("role") == "user")
        if self._first is None:
            self._first, self._prompts = agent, prompts
            self._recall = await asyncio.to_thread(self._turn.recall, prompts)
        asked = "".join((prompts or self._prompts)[-1:])
        # An agent that is called as a tool has a conversation of its own.
        is_same_conversation = not prompts or asked in self._prompts
        if agent is self._first and is_same_conversation:
            return self._recall
        key = id(agent), asked
        if key not in self._grounding:
            brief = joined(asked, *_since_last_prompt(items))
            self._grounding[key] = await asyncio.to_thread(self._turn.ground, brief)
        return joined(self._recall if is_same_conversation else "", self._grounding[key])


def _since_last_prompt(items: Sequence[Any]) -> list[str]:
    """What the agent that hands off has said, and what it passed to its last call."""
    said: list[str] = []
    arguments = ""
    for item in items:
        if item.get("role") == "user":
            said, arguments = [], ""
        elif item.get("role") == "assistant":
            said.append(_text(item))
        elif item.get("type") == "function_call":
            arguments = item.get("arguments", "")
    return [*said, arguments]


def _text(message: Any) -> str:
    content = message.get("content") or ""
    return content if isinstance(content, str) else joined(*(part.get("text") for part in content))
