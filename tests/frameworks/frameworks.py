"""One agent in each framework, with its own fake model, behind the same few methods.

The script is a function of what the model is sent. It returns text, or `Delegate(brief)`.
"""

import json
from dataclasses import dataclass
from uuid import uuid4

import agents
import pydantic_ai
from agents.testing import ScriptedModel, assistant_message, function_call
from langchain.agents import create_agent
from langchain.agents.middleware import ModelCallLimitMiddleware
from langchain_core.language_models.fake_chat_models import GenericFakeChatModel
from langchain_core.messages import AIMessage
from langchain_core.tools import tool
from langgraph.checkpoint.memory import InMemorySaver
from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart
from pydantic_ai.models.function import FunctionModel

from ledger_frameworks.langchain import LedgerMiddleware
from ledger_frameworks.openai_agents import LedgerRunner
from ledger_frameworks.pydantic_ai import LedgerCapability

agents.set_tracing_disabled(True)
pydantic_ai.models.ALLOW_MODEL_REQUESTS = False
HELD = "Held. Settle each of these"


@dataclass
class Delegate:
    brief: str


@dataclass
class Request:
    instructions: str
    conversation: str


def saying(*turns):
    remaining = iter(turns)
    return lambda request: next(remaining)


class Framework:
    def __init__(self, script):
        self.requests, self.briefs, self._script = [], [], script

    def reply(self, instructions, conversation):
        request = Request(instructions or "", conversation)
        self.requests.append(request)
        return self._script(request)


class FakeChat(GenericFakeChatModel):
    framework: object = None

    def bind_tools(self, tools, **options):
        return self

    def _generate(self, messages, *arguments, **options):
        if self.framework is None:
            return super()._generate(messages, *arguments, **options)
        turn = self.framework.reply(messages[0].text, "\n".join(m.text for m in messages[1:]))
        if isinstance(turn, Delegate):
            call = {"name": "task", "args": {"description": turn.brief}, "id": uuid4().hex}
            turn = AIMessage("", tool_calls=[call])
        return GenericFakeChatModel(messages=iter([turn]))._generate(messages)


class LangChain(Framework):
    def __init__(self, path, script, limit=None, others=(), **options):
        super().__init__(script)
        others = [ModelCallLimitMiddleware(run_limit=limit)] if limit else others
        self.config = {}

        @tool
        def task(description: str) -> str:
            """Delegate."""
            self.briefs.append(description)
            return "Looked."

        self._agent = create_agent(
            FakeChat(messages=iter(()), framework=self),
            [task],
            system_prompt="Be brief.",
            middleware=[LedgerMiddleware(path, **options), *others],
            checkpointer=InMemorySaver(),
        )

    def run(self, prompt, chat="one"):
        return self._agent.invoke(*self._asking(prompt, chat))["messages"][-1].text

    async def arun(self, prompt, chat="one"):
        return (await self._agent.ainvoke(*self._asking(prompt, chat)))["messages"][-1].text

    def _asking(self, prompt, chat):
        return {"messages": [("user", prompt)]}, {
            "configurable": {"thread_id": chat},
            **self.config,
        }


class _Responding(ScriptedModel):
    def __init__(self, respond):
        super().__init__([])
        self._respond = respond

    async def get_response(self, system_instructions, input, *arguments, **options):
        turn = self._respond(system_instructions, json.dumps(input))
        if isinstance(turn, Delegate):
            item = function_call("task", {"input": turn.brief}, call_id=uuid4().hex)
        else:
            item = assistant_message(turn)
        scripted = ScriptedModel([[item]])
        return await scripted.get_response(system_instructions, input, *arguments, **options)


class OpenAIAgents(Framework):
    def __init__(self, path, script, limit=10, **options):
        super().__init__(script)
        self._limit = limit
        self._runner, self._sessions = LedgerRunner(path, **options), {}
        helper = agents.Agent(name="helper", model=_Responding(self._help))
        self._agent = agents.Agent(
            name="planner",
            instructions="Be brief.",
            model=_Responding(self.reply),
            tools=[helper.as_tool("task", "Delegate.")],
        )

    def run(self, prompt, chat="one"):
        return self._runner.run_sync(self._agent, prompt, **self._options(chat)).final_output

    async def arun(self, prompt, chat="one"):
        result = await self._runner.run(self._agent, prompt, **self._options(chat))
        return result.final_output

    def _options(self, chat):
        session = self._sessions.setdefault(chat, agents.SQLiteSession(chat))
        return {"session": session, "max_turns": self._limit}

    def _help(self, instructions, conversation):
        self.briefs.append(f"{conversation}\n{instructions}")
        return "Looked."


class PydanticAI(Framework):
    def __init__(self, path, script, limit=50, **options):
        super().__init__(script)
        self._histories, self._limits = {}, pydantic_ai.UsageLimits(request_limit=limit)

        def task(description: str) -> str:
            self.briefs.append(description)
            return "Looked."

        self._agent = pydantic_ai.Agent(
            FunctionModel(self._respond),
            instructions="Be brief.",
            tools=[task],
            retries=0,
            capabilities=[LedgerCapability(path, briefs={"task": "description"}, **options)],
        )

    def run(self, prompt, chat="one"):
        history = self._histories.get(chat)
        return self._kept(
            chat, self._agent.run_sync(prompt, message_history=history, usage_limits=self._limits)
        )

    async def arun(self, prompt, chat="one"):
        history = self._histories.get(chat)
        return self._kept(
            chat, await self._agent.run(prompt, message_history=history, usage_limits=self._limits)
        )

    def _kept(self, chat, result):
        self._histories[chat] = result.all_messages()
        return result.output

    def _respond(self, messages, info):
        said = (str(getattr(part, "content", "")) for each in messages for part in each.parts)
        turn = self.reply(info.instructions, "\n".join(said))
        if isinstance(turn, Delegate):
            return ModelResponse(parts=[ToolCallPart("task", {"description": turn.brief})])
        return ModelResponse(parts=[TextPart(turn)])
