"""Runs the Claude Agent SDK's bundled CLI against the scripted model, in the closed network."""

import asyncio
import json
import os
import runpy
import sys
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path

import claude_agent_sdk as sdk

from ledger_frameworks.claude_agent_sdk import ledger_hooks
from tests.hosts.rig import PORT
from tests.hosts.rig.model import ScriptedModel

SWITCHES = ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "DISABLE_TELEMETRY", "DISABLE_AUTOUPDATER")


async def converse(job):
    async def refuse(tool, given, context):
        print(f"asked: {tool}")
        return sdk.PermissionResultDeny(message="The user said no.")

    options = sdk.ClaudeAgentOptions(
        cwd=job["project"], hooks=ledger_hooks(), can_use_tool=refuse, permission_mode="default"
    )
    options.max_turns = job.get("max_turns")
    if "server" in job:
        options.mcp_servers, options.allowed_tools = {"ledger": job["server"]}, ["mcp__ledger"]
    async with sdk.ClaudeSDKClient(options) as client:
        for prompt in job["prompts"]:
            await client.query(prompt)
            async for message in client.receive_response():
                if isinstance(message, sdk.ResultMessage):
                    print(message.result)


if __name__ == "__main__":
    # Without its own copy, the SDK would run whichever `claude` is on the PATH.
    assert any((Path(sdk.__file__).parent / "_bundled").glob("claude*"))
    job = json.load(sys.stdin)
    model = ScriptedModel(job, PORT)
    os.environ.update(dict.fromkeys(SWITCHES, "1"), ANTHROPIC_BASE_URL=model.url)
    os.environ["ANTHROPIC_API_KEY"] = "dummy-key-for-the-scripted-model"
    with redirect_stdout(StringIO()) as output:
        if "example" in job:
            runpy.run_path(job["example"])
        else:
            asyncio.run(asyncio.wait_for(converse(job), 400))
    json.dump({"requests": model.requests, "output": output.getvalue()}, sys.stdout)
