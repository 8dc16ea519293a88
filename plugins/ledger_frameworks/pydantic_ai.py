"""A capability for Pydantic AI."""

import asyncio
import os
from collections.abc import Awaitable, Callable, Iterable, Mapping
from copy import copy
from typing import Any, Self

from ledger_frameworks._extras import needs_extra
from ledger_frameworks._turn import Project, Turn, joined, new_session, note_unrevised

with needs_extra("pydantic-ai"):
    from pydantic_ai import CallToolsNode, RunContext, ToolDefinition, UsageLimitExceeded
    from pydantic_ai.capabilities import AbstractCapability
    from pydantic_ai.messages import ToolCallPart, UserPromptPart
    from pydantic_ai.output import OutputContext
    from pydantic_ai.result import FinalResult
    from pydantic_graph import End

__all__ = ["LedgerCapability"]


class LedgerCapability(AbstractCapability[Any]):
    """Injects recall, grounds briefs, and sends a held answer back once.

    `briefs` maps each tool that delegates to the argument that holds its brief.
    """

    def __init__(
        self,
        path: str | os.PathLike[str] = ".",
        *,
        briefs: Mapping[str, str] | None = None,
        plugins: Iterable[object] = (),
    ) -> None:
        self._turn = Turn(Project.at(path, "pydantic-ai", plugins), new_session())
        self._briefs = dict(briefs or {})
        self._recall: str | None = None
        self._held: FinalResult[Any] | None = None
        self._can_go_on = False

    async def for_run(self, ctx: RunContext[Any]) -> Self:
        own = copy(self)
        own._turn = Turn(self._turn.project, ctx.conversation_id or new_session())
        return own

    def get_instructions(self) -> Callable[[RunContext[Any]], Awaitable[str]]:
        return self._instructions

    async def before_tool_execute(
        self,
        ctx: RunContext[Any],
        *,
        call: ToolCallPart,
        tool_def: ToolDefinition,
        args: dict[str, Any],
    ) -> dict[str, Any]:
        if call.tool_name not in self._briefs:
            return args
        name = self._briefs[call.tool_name]
        return await asyncio.to_thread(self._turn.with_grounding, args, name)

    async def after_output_process(
        self, ctx: RunContext[Any], *, output_context: OutputContext, output: Any
    ) -> Any:
        if ctx.partial_output:
            return output
        can_hold = self._can_go_on and self._held is None and _has_room(ctx)
        objection = await asyncio.to_thread(
            self._turn.objection, output, _prompts(ctx), can_hold=can_hold
        )
        if objection:
            self._held = FinalResult(output)
            # ModelRetry would spend the agent's own retries, and fail a run that has none left.
            ctx.enqueue(objection)
        return output

    async def before_node_run(self, ctx: RunContext[Any], *, node: Any) -> Any:
        # `run_stream` takes its answer from the model's node, and never asks the model again.
        self._can_go_on = isinstance(node, CallToolsNode)
        return node

    async def on_node_run_error(self, ctx: RunContext[Any], *, node: Any, error: Exception) -> Any:
        if self._held is None or not isinstance(error, UsageLimitExceeded):
            raise error
        note_unrevised()
        return End(self._held)

    async def _instructions(self, ctx: RunContext[Any]) -> str:
        if self._recall is None:
            self._recall = await asyncio.to_thread(self._turn.recall, _prompts(ctx))
        return self._recall


def _has_room(ctx: RunContext[Any]) -> bool:
    try:
        if ctx.usage_limits:
            ctx.usage_limits.check_before_request(ctx.usage)
    except UsageLimitExceeded:
        return False
    return True


def _prompts(ctx: RunContext[Any]) -> list[str]:
    parts = (part for message in ctx.messages for part in message.parts)
    contents = [part.content for part in parts if isinstance(part, UserPromptPart)]
    if ctx.prompt is not None and ctx.prompt not in contents[-1:]:
        contents.append(ctx.prompt)
    return [each if isinstance(each, str) else joined(*map(_text, each)) for each in contents]


def _text(part: object) -> str:
    content = getattr(part, "content", part)
    return content if isinstance(content, str) else ""
