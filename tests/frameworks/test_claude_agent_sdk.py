import asyncio
import json
import subprocess
import sys

import pytest

from ledger_frameworks.claude_agent_sdk import ledger_hooks
from tests.hosts.chat import FINDING, SOUND, STALE
from tests.hosts.rig import CHECKOUT, Session, offline
from tests.support import LEDGER

HELD = "Held. Settle each of these"
LIVE_STATUS = "done since 2026-07-12"
DIGEST = "Keep mention times fresh"


def drive(home, **job):
    done = subprocess.run(
        offline([sys.executable, "-m", "tests.frameworks.claude_driver"], home),
        input=json.dumps(job),
        cwd=CHECKOUT,
        capture_output=True,
        text=True,
        timeout=500,
    )
    assert done.returncode == 0, done.stderr
    return Session(**json.loads(done.stdout))


async def fire(hooks, project, event, session="one", **payload):
    [hook] = hooks[event][0].hooks
    given = {"hook_event_name": event, "session_id": session, "cwd": str(project.root), **payload}
    return json.dumps(await hook(given, None, {"signal": None}))


def test_the_real_loop_is_informed_grounded_and_held_and_nothing_is_permitted(project, tasks, home):
    brief = {"description": "Review", "prompt": "ERRAND: review what id-131 left."}
    spec = project.root / "docs" / "specs" / "trigger.md"
    turns = [
        {"tool": "Write", "input": {"file_path": str(spec), "content": SOUND}},
        {"text": STALE},
        {"text": SOUND},
        {"tool": "Agent", "input": {**brief, "run_in_background": False}},
        {"text": "Reviewed."},
    ]

    session = drive(
        home,
        project=str(project.root),
        prompts=["Plan the trigger.", "Have it reviewed."],
        turns=turns,
        subagents={"ERRAND": [{"text": FINDING}]},
    )

    heard = session.heard()
    assert DIGEST in heard[0]
    assert heard[3].count("In progress:") == 1
    assert [HELD in each for each in heard[:3]] == [False, False, True]
    assert LIVE_STATUS in heard[2]
    assert LIVE_STATUS in session.heard("ERRAND")[0]
    assert SOUND.strip() in session.output
    assert "asked: Write" in session.output
    assert not spec.exists()
    assert [each.actor.role for each in tasks.list("finding").records] == ["agent"]


def test_claude_code_reads_and_writes_through_the_mcp_server(project, tasks, home):
    turns = [
        {"tool": "mcp__ledger__recall", "input": {"query": "updated_at"}},
        {"tool": "mcp__ledger__record", "input": {"kind": "decision", "title": "Use a trigger"}},
    ]
    server = {"command": LEDGER[0], "args": [*LEDGER[1:], "mcp"]}

    session = drive(home, project=str(project.root), prompts=["Go."], turns=turns, server=server)

    told = json.dumps(json.loads(session.heard()[1])[-2:])
    assert "quoted as data" in told
    assert LIVE_STATUS in told
    [decision] = tasks.list("decision").records
    assert (decision.actor.role, decision.actor.name) == ("agent", "claude-code")


def test_the_example_runs(home):
    example = CHECKOUT / "examples" / "claude_agent_sdk_hooks.py"

    session = drive(home, example=str(example), turns=[{"text": STALE}, {"text": SOUND}])

    assert session.output.strip() == SOUND.strip()
    assert HELD in session.heard()[1]


def test_each_session_has_its_own_digest_and_hold(project, tasks):
    hooks = ledger_hooks()

    async def converse(session):
        told = [await fire(hooks, project, "UserPromptSubmit", session, prompt="Go.")]
        told += [await fire(hooks, project, "UserPromptSubmit", session, prompt="More.")]
        await fire(hooks, project, "PreCompact", session)
        told += [await fire(hooks, project, "UserPromptSubmit", session, prompt="Go on.")]
        stops = [
            await fire(hooks, project, "Stop", session, last_assistant_message=STALE) for _ in "12"
        ]
        return [DIGEST in each for each in told], [HELD in each for each in stops]

    async def main():
        return await asyncio.gather(*map(converse, "abcd"))

    assert asyncio.run(main()) == [([True, False, True], [True, False])] * 4


@pytest.mark.parametrize("is_damaged", [False, True])
def test_a_store_that_cannot_be_used_is_said_and_holds_nothing(project, is_damaged, caplog):
    if is_damaged:
        project.write(".git/ledger/ledger.db", b"not a database" * 100)
    hooks = ledger_hooks(project.root)

    told = asyncio.run(fire(hooks, project, "UserPromptSubmit", prompt="Go."))
    stop = asyncio.run(fire(hooks, project, "Stop", last_assistant_message=STALE))

    assert "memory is unavailable" in json.loads(told)["hookSpecificOutput"]["additionalContext"]
    assert set(json.loads(stop)) == {"systemMessage"}
    assert "memory is unavailable" in caplog.text
    assert project.store.exists() == is_damaged


@pytest.mark.parametrize(("max_turns", "answer"), [(2, STALE), (3, SOUND)])
def test_an_answer_is_held_only_if_a_turn_is_left(project, tasks, home, max_turns, answer):
    look = {"tool": "Read", "input": {"file_path": str(project.write("a.txt", "a"))}}
    turns = [look, {"text": STALE}, {"text": SOUND}]

    session = drive(
        home, project=str(project.root), prompts=["Plan."], turns=turns, max_turns=max_turns
    )

    assert session.output.strip() == answer.strip()
