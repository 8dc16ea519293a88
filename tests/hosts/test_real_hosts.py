"""The real CLIs, judged by what their model was sent."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from ledger_hosts.install.diagnosis import faults
from ledger_hosts.install.installer import install
from ledger_hosts.registry import host_named
from ledger_hosts.transcripts import recent
from tests.hosts.chat import CACHE_PLAN, DECISION, FINDING, SOUND, STALE, add_decision, add_tasks
from tests.hosts.rig import Agent, holds, offline

LIVE_STATUS = "is done since 2026-07-12"
BRIEF = "ERRAND: review the mentions schema that id-131 left."
PLAN_FILE = r"/[\w./-]+/plans/[\w-]+\.md"
BIN = Path(sys.executable).parent


@pytest.fixture
def agent(host, project, ledger, home):
    add_tasks(ledger)
    return Agent(host, project, home)


@pytest.fixture
def installed(agent):
    install(agent.host, path=agent.project.root)
    return agent


def shell(host, command, **turn):
    tool, key = {
        "claude-code": ("Bash", "command"),
        "codex": ("exec_command", "cmd"),
        "gemini": ("run_shell_command", "command"),
    }[host]
    return {"tool": tool, "input": {key: command}, **turn}


def write(host, path, text):
    if host != "codex":
        tool = "Write" if host == "claude-code" else "write_file"
        return {"tool": tool, "input": {"file_path": str(path), "content": text}}
    added = "".join(f"+{line}\n" for line in text.splitlines())
    patch = f"*** Begin Patch\n*** Add File: {path}\n{added}*** End Patch"
    return {"tool": "exec", "input": f"text(await tools.apply_patch({patch!r}))"}


def test_a_stale_plan_goes_back_from_plan_mode(host, installed, ledger):
    if host == "codex":
        turns = [{"text": f"<proposed_plan>\n{each}</proposed_plan>"} for each in (STALE, SOUND)]
        session = installed.run("Plan it.", "Implement the plan.", plan_mode=True, turns=turns)
        assert holds(session) == [0, 1, 1]
    else:
        path, pattern, present = {
            "claude-code": ("{plan}", PLAN_FILE, {"tool": "ExitPlanMode"}),
            "gemini": (
                "{plan}/plan.md",
                r"(/[\w./-]+/plans)/",
                {"tool": "exit_plan_mode", "input": {"plan_filename": "plan.md"}},
            ),
        }[host]
        turns = [write(host, path, STALE), present, write(host, path, SOUND), present]
        session = installed.run("Plan it.", plan_mode=True, turns=turns, capture={"plan": pattern})
        assert holds(session) == [0, 0, 1, 1, 1]

    assert "Keep mention times fresh" in session.heard()[0]
    assert "FINDING[high]" in session.heard()[0]
    assert LIVE_STATUS in session.heard()[-1]
    [approved] = ledger.list("plan", "approved").records
    assert approved.text.strip() == SOUND.strip()
    assert ("auto-approved" in approved.tags) == (host == "gemini")
    if host == "claude-code":
        [asked] = [line for line in session.output.splitlines() if "can_use_tool" in line]
        assert "id-140" in asked


@pytest.mark.parametrize("host", ["claude-code"])
def test_the_related_decision_arrives_once_the_plan_file_is_written(host, installed, ledger):
    add_decision(ledger)
    turns = [write(host, "{plan}", CACHE_PLAN), {"tool": "ExitPlanMode"}]

    session = installed.run("Plan it.", plan_mode=True, turns=turns, capture={"plan": PLAN_FILE})

    assert [DECISION in each for each in session.heard()[:2]] == [False, True]
    assert '"name": "ExitPlanMode"' not in session.heard()[1]
    assert holds(session) == [0, 0, 0]
    assert "closest decisions: ADR-7" in session.output


@pytest.mark.parametrize("host", ["claude-code"])
def test_a_rule_said_in_one_session_sends_back_a_plan_in_the_next(host, project, ledger, home):
    ledger.init()
    agent = Agent(host, project, home)
    install(host, path=project.root)
    agent.run("never use Redis, we tried it", turns=[{"text": "Understood."}])
    turns = [write(host, "{plan}", CACHE_PLAN), {"tool": "ExitPlanMode"}]

    session = agent.run("Plan it.", plan_mode=True, turns=turns, capture={"plan": PLAN_FILE})

    assert holds(session) == [0, 0, 1]
    assert "[ruled-out]" in session.heard()[-1]
    assert "never use Redis, we tried it" in session.heard()[-1]


def test_the_related_decision_arrives_when_plan_mode_begins(host, installed, ledger):
    add_decision(ledger)
    enter = {"claude-code": "EnterPlanMode", "gemini": "enter_plan_mode"}.get(host)
    turns = [{"tool": enter}] if enter else []

    session = installed.run("Cache the session tokens in Redis.", plan_mode=not enter, turns=turns)

    assert DECISION in session.heard()[-1]


def test_a_stale_answer_goes_back_once_and_the_session_is_captured(
    host, installed, project, ledger
):
    ledger.add("incident", "Cold start fails", fields={"symptom": "no such table: mentions_fts"})
    handoff = "The trigger is in place.\n\nNext steps:\n- Backfill the archive rows"
    turns = [
        {"text": STALE},
        {"text": SOUND},
        shell(host, "echo 'OperationalError: no such table: mentions_fts' >&2; exit 3"),
        shell(host, f"{BIN}/ledger add lesson 'Run the migration first'"),
        {"text": handoff},
    ]

    session = installed.run("How would you do it?", "Yes, go with that plan.", turns=turns)

    assert holds(session) == [0, 1, 1, 1, 1]
    assert LIVE_STATUS in session.heard()[1]
    assert ["Cold start fails" in each for each in session.heard()[2:4]] == [False, True]
    [decision] = ledger.list("decision").records
    assert (decision.status, decision.actor.role) == ("proposed", "owner")
    assert decision.fields["quote"] == "Yes, go with that plan."
    assert "id-140" in decision.text
    [lesson] = ledger.list("lesson").records
    assert (lesson.actor.role, lesson.actor.name) == ("agent", host)
    [(transcript, name)] = host_named(host).transcripts([project.root])
    assert name == lesson.actor.session or host == "gemini"  # Its shell is not told the session.
    assert ("owner", "Yes, go with that plan.") in recent(transcript, host_named(host).entries)
    installed.run("Hello.")
    assert [each.text for each in ledger.list("journal", tag="hand-off").records] == [handoff]


def test_a_sub_agent_is_grounded_and_its_report_is_checked(host, installed, ledger):
    report = [{"text": STALE}, {"text": f"{SOUND}\n{FINDING}"}]
    if host == "claude-code":
        given = {"description": "Review", "prompt": BRIEF, "subagent_type": "general-purpose"}
        turns = [{"tool": "Agent", "input": given | {"run_in_background": False}}]
    elif host == "codex":
        wait = {"targets": ["{agent}"], "timeout_ms": 200_000}
        turns = [
            {"tool": "spawn_agent", "namespace": "multi_agent_v1", "input": {"message": BRIEF}},
            {"tool": "wait_agent", "namespace": "multi_agent_v1", "input": wait},
        ]
    else:
        turns = [{"tool": "invoke_agent", "input": {"agent_name": "generalist", "prompt": BRIEF}}]
        report = [
            {"tool": "complete_task", "input": {"result": {"response": each["text"]}}}
            for each in report
        ]

    session = installed.run(
        "Get it reviewed.",
        turns=turns,
        subagents={"ERRAND": report},
        capture={"agent": r'agent_id\\":\\"([0-9a-f-]+)'},
    )

    briefed = session.heard("ERRAND")[0]
    assert "do not re-flag" in briefed
    assert "id-131 (task, done since 2026-07-12" in briefed
    assert holds(session, "ERRAND") == [0, 1]
    [finding] = ledger.list("finding").records
    assert (finding.severity, finding.actor.role) == ("high", "agent")


@pytest.mark.parametrize("host", ["codex"])
def test_a_sub_agent_with_an_encrypted_brief_is_grounded_in_what_led_to_it(installed):
    given = {"task_name": "review", "message": "ERRANDgAAAABq9c2VjcmV0", "fork_turns": "none"}
    turns = [
        {"tool": "spawn_agent", "namespace": "collaboration", "input": given},
        {"tool": "wait_agent", "namespace": "collaboration", "input": {"timeout_ms": 200_000}},
    ]

    session = installed.run(
        "Get id-131 reviewed.", model="gpt-6.3-astra", turns=turns, subagents={"ERRAND": []}
    )

    briefed = session.heard("ERRAND")[0]
    assert f'"encrypted_content": "{given["message"]}"' in briefed
    assert "id-131 (task, done since 2026-07-12" in briefed


def test_the_host_knows_the_mcp_server(host, installed, project, home):
    command = offline([installed.program, "mcp", "list"], home)

    listed = subprocess.run(command, cwd=project.root, input="", capture_output=True, text=True)

    assert re.search(r"ledger\b.*recall-ledger +mcp", listed.stdout + listed.stderr)


@pytest.mark.parametrize("host", ["codex"])
def test_codexs_mcp_server_uses_the_same_ledger_as_its_hooks(installed, project, home, monkeypatch):
    elsewhere = {"LEDGER_DIR": str(home / "store")}
    monkeypatch.setenv("LEDGER_DIR", elsewhere["LEDGER_DIR"])
    with project.open() as other:
        other.add("task", "Paint the shed", id="id-7", status="in_progress", text="In ochre.")
    turns = [{"tool": "show", "namespace": "mcp__ledger", "input": {"id": "id-7"}}]

    session = installed.run("Hello.", turns=turns, environment=elsewhere, awaits_server=True)

    first, second = session.heard()
    assert ("Paint the shed" in first, "In ochre" in first) == (True, False)
    assert "In ochre" in second


def test_a_finding_outlives_a_killed_session(host, installed, ledger):
    installed.run("Look around.", turns=[shell(host, "ls", text=FINDING), {"kill": True}])
    assert ledger.list("finding").total == 0

    session = installed.run("Hello.")

    first = session.heard()[0]
    assert first.index("skips the tenant check") < first.index("Keep mention times fresh")
    assert ledger.findings.claim().finding.fields["path"] == "api/export.py"


@pytest.mark.parametrize("host", ["claude-code", "codex"])
def test_a_compaction_is_kept_and_the_digest_comes_again(host, installed, ledger):
    prompts = ["Hello.", *(["/compact"] if host == "claude-code" else []), "And now?"]

    session = installed.run(*prompts, turns=[{"text": "Hi.", "input_tokens": 60_000}])

    assert "backfill is still to do" in session.heard()[-1]
    assert "Keep mention times fresh" in session.heard()[-1]
    [summary] = ledger.list("journal", tag="compaction").records
    assert summary.text == "The mentions table gained a trigger; the backfill is still to do."


def test_project_hooks_keep_a_stale_spec_unwritten_and_do_nothing_without_the_command(
    host, agent, project
):
    install(host, "project", project.root)
    spec, sound = (project.root / "docs" / "specs" / name for name in ("old.md", "new.md"))
    script = {"turns": [write(host, spec, STALE)], "model": "gpt-6.3-astra"}
    corrected = [*script["turns"], write(host, sound, SOUND)]

    with_command = agent.run("Write it.", path=BIN, **script | {"turns": corrected})
    assert holds(with_command) == [0, 1, 1]
    assert LIVE_STATUS in with_command.heard()[1]
    assert (spec.exists(), sound.read_text()) == (False, SOUND)

    without = agent.run("Write it.", **script)
    assert holds(without) == [0, 0]
    assert spec.read_text() == STALE
    assert "command not found" not in without.output


@pytest.mark.parametrize("host", ["codex"])
def test_doctor_knows_whether_codex_trusts_the_hooks(installed, project):
    untrusted = installed.run("Hello.", trust_hooks=False)
    assert "Keep mention times fresh" not in untrusted.heard()[0]
    [(_, fix)] = faults(project.root)
    assert "/hooks" in fix

    installed.run("Hello.")

    assert not list(faults(project.root))
