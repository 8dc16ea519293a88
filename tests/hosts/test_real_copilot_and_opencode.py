"""The real Copilot CLI and OpenCode, judged by what their model was sent.

Each takes seconds to start, so one session goes through as much as it can.
"""

import subprocess
import sys
from pathlib import Path

import pytest

from ledger import Launch
from ledger_hosts.install.installer import install
from ledger_hosts.registry import host_named
from ledger_hosts.transcripts import recent
from tests.hosts.chat import CACHE_PLAN, DECISION, FINDING, SOUND, STALE, add_decision, add_tasks
from tests.hosts.rig import Agent, holds

BRIEF = "ERRAND: review the mentions schema that id-131 left."
BIN = Path(sys.executable).parent
ERROR = "OperationalError: no such table: mentions_fts"

both = pytest.mark.parametrize("host", ["copilot", "opencode"])


@pytest.fixture
def agent(host, project, ledger, home):
    add_tasks(ledger)
    agent = Agent(host, project, home)
    install(host, path=project.root)
    return agent


def write(host, path, text):
    if host == "copilot":
        return {"tool": "create", "input": {"path": str(path), "file_text": text}}
    return {"tool": "write", "input": {"filePath": str(path), "content": text}}


def shell(command, **turn):
    return {"tool": "bash", "input": {"command": command, "description": "Run it"}, **turn}


def delegate(host):
    given = {"prompt": BRIEF, "description": "Review"}
    if host == "copilot":
        given |= {"agent_type": "general-purpose", "name": "review", "mode": "sync"}
    else:
        given |= {"subagent_type": "general"}
    return {"tool": "task", "input": given}


@both
def test_a_whole_session_with_every_set_of_hooks_installed(host, agent, project, ledger):
    ledger.add("incident", "Cold start fails", fields={"symptom": ERROR})
    for name in (host, "claude-code"):
        install(name, "project", project.root)
    stale, sound = project.root / "old-plan.md", project.root / "new-plan.md"
    turns = [
        write(host, stale, STALE),
        write(host, sound, SOUND),
        delegate(host),
        shell(f"echo '{ERROR}'; exit 3", text="LESSON: Read the migration before the model."),
        shell("ledger add task 'Rebuild the search table'"),
        {"text": FINDING},
    ]
    report = [{"text": "FINDING[low]: The trigger fires twice in db/mentions.sql:9."}]

    session = agent.run("Write the plan.", path=BIN, turns=turns, subagents={"ERRAND": report})

    heard = session.heard()
    assert (session.instructed() + heard[0]).count("Keep mention times fresh") == 1
    assert holds(session) == [0, 1, 1, 1, 1, 1]
    assert "is done since 2026-07-12" in heard[1]
    assert (stale.exists(), sound.read_text()) == (False, SOUND)
    briefed = session.heard("ERRAND")[0]
    assert briefed.count("Cited, and not known to be live") == 1
    assert "id-131 (task, done since 2026-07-12" in briefed
    assert "do not re-flag" in briefed
    assert ["Cold start fails" in each for each in heard[3:5]] == [False, True]
    assert "ledger-recall" in str(session.requests) or "ledger_recall" in str(session.requests)
    kept = [*ledger.list("finding").records, *ledger.list("lesson").records]
    kept += ledger.list("task", "open").records
    assert sorted(each.kind for each in kept) == ["finding", "finding", "lesson", "task"]
    [(transcript, name)] = host_named(host).transcripts([project.root])
    assert {(each.actor.name, each.actor.session) for each in kept} == {(host, name)}
    said = recent(transcript, host_named(host).entries)
    assert [text for kind, text in said if kind == "owner"] == ["Write the plan."]


@pytest.mark.parametrize("host", ["copilot"])
def test_plan_mode_on_copilots_screen(host, agent, ledger):
    add_decision(ledger)
    present = {"summary": "Cache", "actions": ["interactive"], "recommendedAction": "interactive"}
    corrected = {"path": "{state}/plan.md", "old_str": "in an id-131", "new_str": "in an id-140"}
    turns = [
        write(host, "{state}/plan.md", CACHE_PLAN + STALE.replace("# Plan\n1.", "3.")),
        {"tool": "exit_plan_mode", "input": present},
        {"tool": "edit", "input": corrected},
        {"tool": "exit_plan_mode", "input": present},
        {"text": STALE.replace("id-131", "id-7")},
        {"kill": True},
    ]
    ledger.add("task", "Paint the shed", id="id-7", status="cancelled")
    capture = {"state": r"/[\w./-]+/session-state/[\w-]+"}

    session = agent.run(
        "Plan it.", plan_mode=True, turns=turns, capture=capture, keys={"Accept": "1"}
    )

    assert [DECISION in each for each in session.heard()[:2]] == [False, True]
    assert holds(session) == [0, 0, 1, 1, 1, 2]
    assert "closest decisions: ADR-7" in session.output
    [approved] = ledger.list("plan", "approved").records
    assert "id-140" in approved.text
    assert ledger.list("decision").total == 1


@pytest.mark.parametrize("host", ["copilot"])
def test_a_rule_said_in_copilot_sends_an_answer_back_on_opencodes_screen(agent, project, home):
    rule = "From now on never use Redis in this project, we tried it and it lost sessions."
    agent.run(rule, turns=[{"text": "Understood."}])
    other = Agent("opencode", project, home)
    install("opencode", path=project.root)
    plan = "# Plan\n1. Add Redis for the session cache.\n2. Expire entries after an hour.\n"

    session = other.run("Plan the cache.", on_screen=True, turns=[{"text": plan}, {"kill": True}])

    assert holds(session) == [0, 1]
    assert "[ruled-out]" in session.heard()[1]
    assert "never use Redis" in session.heard()[1]


@pytest.mark.parametrize("host", ["copilot"])
def test_a_program_that_is_gone_blocks_nothing(host, project, ledger, home):
    add_tasks(ledger)
    agent, plan = Agent(host, project, home), project.root / "PLAN.md"
    install(host, "project", project.root)

    session = agent.run("Write it.", turns=[write(host, plan, STALE)])

    assert holds(session) == [0, 0]
    assert plan.read_text() == STALE


@pytest.mark.parametrize("program", [["/gone/recall-ledger"], ["sh", "-c", "echo '{'; exit 2"]])
def test_nor_does_it_in_opencodes_plugin(program, tmp_path):
    source = host_named("opencode").plugin_source(Launch(program, False, False))
    (tmp_path / "plugin.mjs").write_text(source)
    script = """
        const client = { session: { get: async () => ({}) } }
        const hooks = await (await import("./plugin.mjs")).RecallLedger({ client, directory: "." })
        const input = { tool: "task", sessionID: "ses_1" }, args = { prompt: "Go." }, system = []
        const parts = [{ type: "text", text: "Hello." }]
        await hooks["chat.message"](input, { message: {}, parts })
        await hooks["experimental.chat.system.transform"](input, { system })
        await hooks["tool.execute.before"](input, { args })
        await hooks.event({ event: { type: "session.idle", properties: input } })
        console.log(parts.length, system.length, args.prompt)
    """

    printed = subprocess.check_output(["node", "--input-type=module", "-e", script], cwd=tmp_path)

    assert printed == b"1 0 Go.\n"
