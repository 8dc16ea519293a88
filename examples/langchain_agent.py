"""A LangChain agent whose stale plan is sent back. It runs offline, with a fake model."""

import os
from tempfile import TemporaryDirectory

from langchain.agents import create_agent
from langchain_core.language_models.fake_chat_models import GenericFakeChatModel

from ledger import Ledger
from ledger_frameworks.langchain import LedgerMiddleware

os.environ["LANGSMITH_TRACING"] = os.environ["LANGSMITH_TRACING_V2"] = "false"

STALE = "Plan:\n1. Add the trigger in an id-131 migration.\n2. Backfill the rows."
SOUND = "Plan:\n1. Add the trigger under id-140.\n2. Backfill the rows."

with TemporaryDirectory() as project:
    with Ledger.open(project) as ledger:
        ledger.add("task", "Add updated_at to mentions", id="id-131", status="done")
        ledger.add("task", "Keep mention times fresh", id="id-140", status="in_progress")

    model = GenericFakeChatModel(messages=iter([STALE, SOUND]))
    agent = create_agent(model, middleware=[LedgerMiddleware(project)])
    result = agent.invoke({"messages": [("user", "Plan the mentions trigger.")]})

    for message in result["messages"]:
        print(f"--- {message.type}\n{message.text}")
