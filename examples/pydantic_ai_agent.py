"""A Pydantic AI agent whose stale plan is sent back. It runs offline, with a function as model."""

from tempfile import TemporaryDirectory

from pydantic_ai import Agent, models
from pydantic_ai.messages import ModelMessage, ModelResponse, TextPart
from pydantic_ai.models.function import AgentInfo, FunctionModel

from ledger import Ledger
from ledger_frameworks.pydantic_ai import LedgerCapability

models.ALLOW_MODEL_REQUESTS = False
Agent.instrument_all(False)

STALE = "Plan:\n1. Add the trigger in an id-131 migration.\n2. Backfill the rows."
SOUND = "Plan:\n1. Add the trigger under id-140.\n2. Backfill the rows."
answers = iter([STALE, SOUND])


def answer(messages: list[ModelMessage], info: AgentInfo) -> ModelResponse:
    return ModelResponse(parts=[TextPart(next(answers))])


with TemporaryDirectory() as project:
    with Ledger.open(project) as ledger:
        ledger.add("task", "Add updated_at to mentions", id="id-131", status="done")
        ledger.add("task", "Keep mention times fresh", id="id-140", status="in_progress")

    agent = Agent(FunctionModel(answer), capabilities=[LedgerCapability(project)])
    result = agent.run_sync("Plan the mentions trigger.")

    for message in result.all_messages():
        print(f"--- {message.kind}\n{message.parts[0].content}")
