"""What only one framework has: hand-offs, streams, structured answers."""

import asyncio

import agents
import pydantic_ai
import pytest
from agents.testing import ScriptedModel, assistant_message, function_call
from langchain.agents import create_agent
from langchain.agents.structured_output import ToolStrategy
from langchain_core.messages import AIMessage
from langchain_core.tools import tool
from langgraph.checkpoint.memory import InMemorySaver
from pydantic import BaseModel
from pydantic_ai.messages import ModelResponse, ToolCallPart
from pydantic_ai.models.function import FunctionModel

from ledger_frameworks.langchain import LedgerMiddleware
from ledger_frameworks.openai_agents import LedgerRunner
from ledger_frameworks.pydantic_ai import LedgerCapability
from tests.frameworks.frameworks import HELD, FakeChat
from tests.hosts.chat import SOUND, STALE

pytestmark = pytest.mark.usefixtures("tasks")
STEPS = [
    {"steps": ["Add the trigger in an id-131 migration.", "Backfill the rows."]},
    {"steps": ["Add the trigger under id-140.", "Backfill the rows."]},
]
ASKED = {"messages": [("user", "Plan it.")]}


class Steps(BaseModel):
    steps: list[str]


def calling(name, arguments, call_id):
    return AIMessage("", tool_calls=[{"name": name, "args": arguments, "id": call_id}])


def test_langchain_sends_a_structured_plan_back(project):
    turns = [calling("Steps", each, str(number)) for number, each in enumerate(STEPS)]
    agent = create_agent(
        FakeChat(messages=iter(turns)),
        response_format=ToolStrategy(Steps),
        middleware=[LedgerMiddleware(project.root)],
    )

    result = agent.invoke(ASKED)

    assert result["structured_response"] == Steps(**STEPS[1])
    assert set(result) == {"messages", "structured_response"}


def test_a_langchain_sub_agent_does_not_use_up_its_parents_hold(project):
    memory = [LedgerMiddleware(project.root)]
    helper = create_agent(FakeChat(messages=iter([STALE, SOUND])), middleware=memory)

    @tool
    def task(description: str) -> str:
        """Delegate."""
        return helper.invoke({"messages": [("user", description)]})["messages"][-1].text

    turns = [calling("task", {"description": "Draft it."}, "1"), STALE, SOUND]
    agent = create_agent(
        FakeChat(messages=iter(turns)), [task], middleware=memory, checkpointer=InMemorySaver()
    )

    messages = agent.invoke(ASKED, {"configurable": {"thread_id": "one"}})["messages"]

    assert [each.text for each in messages if each.type == "tool"] == [SOUND]
    assert messages[-1].text == SOUND


def test_an_openai_hand_off_is_grounded_and_its_answer_goes_back_to_the_new_agent(project):
    worker = agents.Agent(
        name="worker", model=ScriptedModel([[assistant_message(each)] for each in (STALE, SOUND)])
    )
    passing = [
        assistant_message("This follows from id-131."),
        function_call("transfer_to_worker", {}, call_id="1"),
    ]
    boss = agents.Agent(name="boss", model=ScriptedModel([passing]), handoffs=[worker])

    def their_filter(data):
        return agents.run.ModelInputData(data.model_data.input, "Their own words.")

    config = agents.RunConfig(call_model_input_filter=their_filter)
    result = LedgerRunner(project.root).run_sync(boss, "Plan it.", run_config=config)

    assert (result.final_output, result.last_agent) == (SOUND, worker)
    assert result.context_wrapper.usage.requests == 3
    for call in worker.model.calls:
        assert call.system_instructions.startswith("Their own words.")
        assert "id-131 (task, done since 2026-07-12)" in call.system_instructions
        assert "Keep mention times fresh" in call.system_instructions
    assert config.call_model_input_filter is their_filter


@pytest.mark.parametrize("kept", [{"conversation_id": "c1"}, {"previous_response_id": "r0"}])
def test_openai_does_not_resend_a_history_that_the_server_keeps(project, kept):
    model = ScriptedModel([[assistant_message(each)] for each in (STALE, SOUND)])

    LedgerRunner(project.root).run_sync(agents.Agent(name="a", model=model), "Plan it.", **kept)

    [message] = model.calls[1].input
    assert HELD in message["content"]
    assert "Keep mention times fresh" in model.calls[1].system_instructions


def test_an_openai_stream_has_recall(project):
    model = ScriptedModel([[assistant_message(SOUND)]])

    async def main():
        stream = LedgerRunner(project.root).run_streamed(agents.Agent(name="a", model=model), "Go.")
        async for _ in stream.stream_events():
            pass
        return stream.final_output

    assert asyncio.run(main()) == SOUND
    assert "Keep mention times fresh" in model.first_call.system_instructions


def test_pydantic_ai_sends_a_structured_plan_back(project):
    turns = iter(STEPS)

    def reply(messages, info):
        return ModelResponse(parts=[ToolCallPart(info.output_tools[0].name, next(turns))])

    agent = pydantic_ai.Agent(
        FunctionModel(reply), output_type=Steps, capabilities=[LedgerCapability(project.root)]
    )

    assert agent.run_sync("Plan it.").output == Steps(**STEPS[1])


def test_a_pydantic_ai_run_that_streams_its_events_is_held(project):
    turns = iter([STALE, SOUND])

    async def stream(messages, info):
        yield next(turns)

    agent = pydantic_ai.Agent(
        FunctionModel(stream_function=stream), capabilities=[LedgerCapability(project.root)]
    )

    async def main():
        async with agent.run_stream_events("Plan it.") as events:
            return [each async for each in events][-1].result.output

    assert asyncio.run(main()) == SOUND


def test_a_pydantic_ai_stream_is_not_broken_by_a_hold(project, caplog):
    async def stream(messages, info):
        assert "Keep mention times fresh" in info.instructions
        for line in STALE.splitlines(keepends=True):
            yield line

    agent = pydantic_ai.Agent(
        FunctionModel(stream_function=stream), capabilities=[LedgerCapability(project.root)]
    )

    async def main():
        async with agent.run_stream("Plan it.") as result:
            return await result.get_output()

    assert asyncio.run(main()) == STALE
    assert "id-131" in caplog.text
