"""What every adapter promises, in each framework's real loop."""

import asyncio
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from langchain.agents.middleware import ModelCallLimitMiddleware, ToolCallLimitMiddleware

from ledger import hookimpl
from tests.frameworks.frameworks import (
    HELD,
    Delegate,
    LangChain,
    OpenAIAgents,
    PydanticAI,
    saying,
)
from tests.hosts.chat import SOUND, STALE

LIVE_STATUS = "done since 2026-07-12"


@pytest.fixture(params=[LangChain, OpenAIAgents, PydanticAI])
def build(request, project):
    return lambda script, **options: request.param(project.root, script, **options)


@pytest.fixture(params=["sync", "async"])
def run(request):
    if request.param == "sync":
        return lambda agent, prompt: agent.run(prompt)
    return lambda agent, prompt: asyncio.run(agent.arun(prompt))


def corrected_when_held(request):
    return SOUND if HELD in request.conversation else STALE


def test_a_run_is_informed_grounds_its_brief_and_has_its_stale_plan_sent_back(build, run, tasks):
    agent = build(saying(Delegate("Review what id-131 left."), STALE, SOUND))

    assert run(agent, "Plan the trigger.") == SOUND

    for request in agent.requests:
        assert request.instructions.startswith("Be brief.")
        assert request.instructions.count("Keep mention times fresh") == 1
    [brief] = agent.briefs
    assert "Review what id-131 left." in brief
    assert LIVE_STATUS in brief
    assert "Grounding" in brief
    assert [each.conversation.count(HELD) for each in agent.requests] == [0, 0, 1]
    assert LIVE_STATUS in agent.requests[-1].conversation
    assert agent.requests[-1].conversation.count("Plan the trigger.") == 1
    assert [each.actor.role for each in tasks.list("plan").records] == ["agent", "agent"]


def test_an_answer_goes_back_only_once_even_for_a_new_reason(build, tasks, caplog):
    tasks.add("task", "Index the mentions", id="id-120", status="cancelled")
    other = STALE.replace("id-131", "id-120")
    agent = build(saying(STALE, other, STALE, other, SOUND))

    assert agent.run("Plan the trigger.") == other
    assert "let through: [stale-citation]" in caplog.text
    assert agent.run("Again, please.") == STALE
    assert agent.run("And the other way?") == SOUND


@pytest.mark.parametrize(
    ("limit", "turns", "answer"),
    [
        (1, [STALE], STALE),
        (2, [STALE, SOUND], SOUND),
        (2, [Delegate("Look."), STALE], STALE),
        (2, [STALE, Delegate("Look.")], STALE),
        (3, [STALE, Delegate("Look."), SOUND], SOUND),
    ],
)
def test_a_hold_neither_costs_the_answer_nor_passes_a_call_limit(
    build, run, tasks, caplog, limit, turns, answer
):
    agent = build(saying(*turns), limit=limit)

    assert run(agent, "Plan the trigger.") == answer
    assert len(agent.requests) == limit
    assert ("let through" in caplog.text) == (answer == STALE)


def test_nor_at_langchains_other_limits(project, tasks):
    raising = ModelCallLimitMiddleware(thread_limit=1, exit_behavior="error")
    assert LangChain(project.root, saying(STALE), others=[raising]).run("Plan.", "a") == STALE

    one_tool = [ToolCallLimitMiddleware(run_limit=1, exit_behavior="error")]
    turns = saying(Delegate("Look."), STALE, Delegate("Look again."))
    assert LangChain(project.root, turns, others=one_tool).run("Plan.", "b") == STALE

    for steps in range(4, 18):
        agent = LangChain(project.root, saying(STALE, Delegate("Look."), SOUND))
        agent.config = {"recursion_limit": steps}
        answer = agent.run("Plan.", f"chat {steps}")
        assert answer in (STALE, SOUND)
    assert answer == SOUND


def test_a_report_on_finished_work_is_let_through(build, tasks):
    agent = build(saying("id-131 added the column, and is done."))

    assert agent.run("What happened?").startswith("id-131")
    assert tasks.list("plan").total == 0


def test_recall_stays_for_later_turns_with_its_status_kept_live(build, tasks):
    agent = build(lambda request: "Noted.")
    tasks.add("task", "Renew the certificate", id="id-77", status="blocked")

    agent.run("What came of id-77?")
    agent.run("What came of id-77?")
    tasks.set("id-77", "open")
    agent.run("Go on.")

    first, second, third = (each.instructions for each in agent.requests)
    assert "id-77 (task, blocked)" in first
    assert "id-77 (task, blocked)" in second
    assert "id-77 (task, open)" in third
    assert "Keep mention times fresh" in third


def test_threads_that_share_an_agent_are_each_held_once(build, tasks):
    agent = build(corrected_when_held)

    with ThreadPoolExecutor(6) as pool:
        answers = list(pool.map(lambda chat: agent.run("Plan it.", chat), "abcdef"))

    assert answers == [SOUND] * 6
    assert len(agent.requests) == 12


def test_the_event_loop_runs_while_memory_is_at_work(build, tasks):
    waited = []

    async def main():
        loop = asyncio.get_running_loop()

        class NeedsTheLoop:
            @hookimpl
            def on_verdict(self, moment):
                turned = threading.Event()
                loop.call_soon_threadsafe(turned.set)
                waited.append((moment.point, turned.wait(20)))

        def script(request):
            delegated = "Looked." in request.conversation
            return corrected_when_held(request) if delegated else Delegate("Look.")

        agent = build(script, plugins=[NeedsTheLoop()])
        return await asyncio.gather(*(agent.arun("Plan it.", chat) for chat in "abc"))

    assert asyncio.run(main()) == [SOUND] * 3
    points = ("session-start", "prompt", "dispatch", "plan", "answer")
    assert set(waited) == {(point, True) for point in points}


@pytest.mark.parametrize("fault", ["missing", "damaged", "misconfigured"])
def test_a_store_that_cannot_be_used_is_said_and_the_run_goes_on(build, project, fault, caplog):
    if fault == "damaged":
        project.write(".git/ledger/ledger.db", b"not a database" * 100)
    if fault == "misconfigured":
        project.write(".ledger/config.toml", "gate = ")
    agent = build(saying(Delegate("Look."), STALE))

    assert agent.run("Plan it.") == STALE

    assert "memory is unavailable" in agent.requests[0].instructions
    assert "memory is unavailable" in agent.briefs[0]
    assert "memory is unavailable" in caplog.text
    assert "unexpected" not in caplog.text
    assert project.store.exists() == (fault == "damaged")


def test_a_locked_store_still_holds_and_says_what_was_not_logged(build, project, tasks, caplog):
    agent = build(saying(STALE, "I will ask the owner."))

    with closing(sqlite3.connect(project.store / "ledger.db")) as other:
        other.execute("BEGIN IMMEDIATE")
        assert agent.run("Plan it.") == "I will ask the owner."

    assert "not on the log" in caplog.text
