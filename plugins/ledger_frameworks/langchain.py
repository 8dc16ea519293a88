"""Middleware for LangChain's `create_agent`, which runs on LangGraph."""

import asyncio
import os
from collections.abc import Awaitable, Callable, Iterable, Mapping
from typing import Annotated, Any, NotRequired

from ledger_frameworks._extras import needs_extra
from ledger_frameworks._turn import Project, Turn, joined, new_session, note_unrevised

with needs_extra("langchain"):
    from langchain.agents.middleware import (
        AgentMiddleware,
        AgentState,
        ModelRequest,
        ModelResponse,
        hook_config,
    )
    from langchain.agents.middleware.types import PrivateStateAttr, ToolCallRequest
    from langchain_core.messages import AIMessage, HumanMessage, SystemMessage, ToolMessage
    from langgraph.runtime import Runtime
    from langgraph.types import Command

    from ledger_frameworks._langchain_limits import has_room

__all__ = ["LedgerMiddleware"]

_Update = dict[str, Any] | None
_ToolResult = ToolMessage | Command[Any]


class _State(AgentState[Any]):
    """The turn lives in the graph's state, so that it survives an interrupt and is not shared."""

    ledger_session: NotRequired[Annotated[str, PrivateStateAttr]]
    ledger_recall: NotRequired[Annotated[str, PrivateStateAttr]]
    ledger_held: NotRequired[Annotated[bool, PrivateStateAttr]]


class LedgerMiddleware(AgentMiddleware[_State, Any]):
    """Injects recall, grounds briefs, and sends a held answer back once.

    `briefs` maps each tool that delegates to the argument that holds its brief.
    """

    state_schema = _State

    def __init__(
        self,
        path: str | os.PathLike[str] = ".",
        *,
        briefs: Mapping[str, str] | None = None,
        plugins: Iterable[object] = (),
    ) -> None:
        super().__init__()
        self._project = Project.at(path, "langchain", plugins)
        self._briefs = {"task": "description"} if briefs is None else dict(briefs)

    def before_agent(self, state: _State, runtime: Runtime[Any]) -> _Update:
        session = _session_of(runtime)
        recall = Turn(self._project, session).recall(_prompts(state))
        return {"ledger_session": session, "ledger_recall": recall, "ledger_held": False}

    async def abefore_agent(self, state: _State, runtime: Runtime[Any]) -> _Update:
        return await asyncio.to_thread(self.before_agent, state, runtime)

    def wrap_model_call(
        self, request: ModelRequest[Any], handler: Callable[[ModelRequest[Any]], ModelResponse[Any]]
    ) -> ModelResponse[Any]:
        return _within_limits(request, handler(_with_recall(request)))

    async def awrap_model_call(
        self,
        request: ModelRequest[Any],
        handler: Callable[[ModelRequest[Any]], Awaitable[ModelResponse[Any]]],
    ) -> ModelResponse[Any]:
        return _within_limits(request, await handler(_with_recall(request)))

    def wrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], _ToolResult]
    ) -> _ToolResult:
        return handler(self._grounded(request))

    async def awrap_tool_call(
        self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Awaitable[_ToolResult]]
    ) -> _ToolResult:
        return await handler(await asyncio.to_thread(self._grounded, request))

    @hook_config(can_jump_to=["model"])
    def after_agent(self, state: _State, runtime: Runtime[Any]) -> _Update:
        can_hold = not state.get("ledger_held") and has_room(state, calls=1)
        objection = self._turn(state).objection(_answer(state), _prompts(state), can_hold=can_hold)
        if not objection:
            return None
        return {"messages": [HumanMessage(objection)], "ledger_held": True, "jump_to": "model"}

    @hook_config(can_jump_to=["model"])
    async def aafter_agent(self, state: _State, runtime: Runtime[Any]) -> _Update:
        return await asyncio.to_thread(self.after_agent, state, runtime)

    def _turn(self, state: Mapping[str, Any]) -> Turn:
        return Turn(self._project, state.get("ledger_session") or new_session())

    def _grounded(self, request: ToolCallRequest) -> ToolCallRequest:
        call = request.tool_call
        if call["name"] not in self._briefs:
            return request
        grounded = self._turn(request.state).with_grounding(
            call["args"], self._briefs[call["name"]]
        )
        return request.override(tool_call={**call, "args": grounded})


def _session_of(runtime: Runtime[Any]) -> str:
    """A sub-graph inherits its parent's thread, but not what the parent was shown or held for."""
    run = runtime.execution_info
    if run is None or not run.thread_id:
        return new_session()
    parents = run.checkpoint_ns.rpartition("|")[0]
    return f"{run.thread_id}|{parents}" if parents else str(run.thread_id)


def _with_recall(request: ModelRequest[Any]) -> ModelRequest[Any]:
    recall, given = str(request.state.get("ledger_recall", "")), request.system_message
    if not recall:
        return request
    if given is None:
        return request.override(system_message=SystemMessage(recall))
    # Blocks stay as they are, with their cache marks.
    content = (
        joined(given.content, recall)
        if isinstance(given.content, str)
        else [*given.content, {"type": "text", "text": recall}]
    )
    return request.override(system_message=given.model_copy(update={"content": content}))


def _within_limits(request: ModelRequest[Any], response: ModelResponse[Any]) -> ModelResponse[Any]:
    """The held answer again, in place of tool calls that would leave no room for a revised one."""
    state = request.state
    if not state.get("ledger_held") or response.structured_response is not None:
        return response
    said = (each for each in response.result if isinstance(each, AIMessage))
    tools = [call["name"] for message in said for call in message.tool_calls]
    if not tools or has_room(state, calls=2, tools=tools):
        return response
    note_unrevised()
    messages = state["messages"]
    objection = max(n for n, each in enumerate(messages) if isinstance(each, HumanMessage))
    held = next(each for each in reversed(messages[:objection]) if isinstance(each, AIMessage))
    return ModelResponse([AIMessage(held.content)], state.get("structured_response"))


def _prompts(state: _State) -> list[str]:
    return [each.text for each in state["messages"] if isinstance(each, HumanMessage)]


def _answer(state: _State) -> object:
    """A structured answer ends on a tool's message. So does a tool that returns directly."""
    last = state["messages"][-1] if state["messages"] else None
    if isinstance(last, AIMessage):
        return None if last.tool_calls else last.text
    return state.get("structured_response") if isinstance(last, ToolMessage) else None
