"""Whether a LangChain run can afford another model call."""

from collections.abc import Mapping, Sequence
from typing import Any

from langchain.agents.middleware import ModelCallLimitMiddleware, ToolCallLimitMiddleware
from langgraph.config import get_config


def has_room(state: Mapping[str, Any], calls: int, tools: Sequence[str] = ()) -> bool:
    """For `calls` more model calls than `state` counts, and calls of these tools."""
    try:
        # No public interface shows one middleware the others, or the steps that are left.
        loop = get_config()["configurable"]["__pregel_call"].keywords["schedule_task"].__self__
        steps, nodes = loop.stop - loop.step, list(loop.nodes.values())
    except (AttributeError, KeyError, RuntimeError):
        return not any(key.endswith("_call_count") for key in state)
    others = (getattr(getattr(node.bound, "func", None), "__self__", None) for node in nodes)
    return steps > calls * len(nodes) and all(_allows(e, state, calls, tools) for e in others)


def _allows(middleware: object, state: Mapping[str, Any], calls: int, tools: Sequence[str]) -> bool:
    scopes = ("run", "thread")
    if isinstance(middleware, ModelCallLimitMiddleware):
        needed = [state.get(f"{scope}_model_call_count", 0) + calls for scope in scopes]
    elif isinstance(middleware, ToolCallLimitMiddleware) and middleware.exit_behavior != "continue":
        name = middleware.tool_name
        counts = (state.get(f"{scope}_tool_call_count", {}) for scope in scopes)
        more = sum(name in (None, each) for each in tools)
        needed = [each.get(name or "__all__", 0) + more for each in counts]
    else:
        return True
    limits = (middleware.run_limit, middleware.thread_limit)
    return all(limit is None or count <= limit for count, limit in zip(needed, limits, strict=True))
