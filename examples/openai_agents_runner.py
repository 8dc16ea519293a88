"""An OpenAI Agents run whose stale plan is sent back. It runs offline, with a scripted model."""

from tempfile import TemporaryDirectory

from agents import Agent, set_tracing_disabled
from agents.testing import ScriptedModel, assistant_message

from ledger import Ledger
from ledger_frameworks.openai_agents import LedgerRunner

set_tracing_disabled(True)

STALE = "Plan:\n1. Add the trigger in an id-131 migration.\n2. Backfill the rows."
SOUND = "Plan:\n1. Add the trigger under id-140.\n2. Backfill the rows."

with TemporaryDirectory() as project:
    with Ledger.open(project) as ledger:
        ledger.add("task", "Add updated_at to mentions", id="id-131", status="done")
        ledger.add("task", "Keep mention times fresh", id="id-140", status="in_progress")

    model = ScriptedModel([[assistant_message(STALE)], [assistant_message(SOUND)]])
    agent = Agent(name="planner", model=model)
    result = LedgerRunner(project).run_sync(agent, "Plan the mentions trigger.")

    for item in result.to_input_list():
        content = item["content"]
        print(f"--- {item['role']}\n{content if isinstance(content, str) else content[0]['text']}")
