"""A Claude agent with the ledger in its loop.

The SDK has no fake model, so this needs ANTHROPIC_API_KEY, or ANTHROPIC_BASE_URL set to a stand-in.
"""

import asyncio
from tempfile import TemporaryDirectory

from claude_agent_sdk import ClaudeAgentOptions, ClaudeSDKClient, ResultMessage

from ledger import Ledger
from ledger_frameworks.claude_agent_sdk import ledger_hooks

QUIET = {"DISABLE_TELEMETRY": "1", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"}


async def main(project: str) -> None:
    with Ledger.open(project) as ledger:
        ledger.add("task", "Add updated_at to mentions", id="id-131", status="done")
        ledger.add("task", "Keep mention times fresh", id="id-140", status="in_progress")

    options = ClaudeAgentOptions(cwd=project, hooks=ledger_hooks(), setting_sources=[], env=QUIET)
    async with ClaudeSDKClient(options) as client:
        await client.query("Plan the mentions trigger.")
        async for message in client.receive_response():
            if isinstance(message, ResultMessage):
                print(message.result)


with TemporaryDirectory() as folder:
    asyncio.run(main(folder))
