import subprocess
import sys

import pytest

from tests.hosts.rig import CHECKOUT, offline

FRAMEWORKS = {
    "langchain": ("langchain", "langchain"),
    "openai_agents": ("agents", "openai-agents"),
    "pydantic_ai": ("pydantic_ai", "pydantic-ai"),
    "claude_agent_sdk": ("claude_agent_sdk", "claude-agent-sdk"),
}


@pytest.mark.parametrize("name", ["langchain_agent", "openai_agents_runner", "pydantic_ai_agent"])
def test_an_example_runs_with_no_network(name, home):
    command = offline([sys.executable, CHECKOUT / "examples" / f"{name}.py"], home)

    done = subprocess.run(command, cwd=home, capture_output=True, text=True, timeout=300)

    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.count("Held. Settle each of these") == 1
    assert done.stdout.endswith("under id-140.\n2. Backfill the rows.\n")


@pytest.mark.parametrize("adapter", FRAMEWORKS)
def test_an_adapter_asks_for_its_own_extra_and_no_other(adapter, home):
    absent = [module for module, _ in FRAMEWORKS.values()]
    program = f"import sys; sys.modules.update(dict.fromkeys({absent}))\n"
    program += f"import ledger_frameworks.{adapter}"

    done = subprocess.run([sys.executable, "-c", program], cwd=home, capture_output=True, text=True)

    assert done.stderr.endswith(f"Install recall-ledger again with [{FRAMEWORKS[adapter][1]}].\n")
