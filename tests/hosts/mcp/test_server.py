"""The server as a process of its own, driven by the real client."""

import json
import subprocess
import sys

import pytest

from tests.hosts.chat import SOUND, STALE
from tests.hosts.mcp.client import over_stdio
from tests.support import LEDGER

READING = {"recall", "show", "brief", "findings", "facts", "search_nodes", "open_nodes"}
WRITING = {"check", "record", "set_status", "remember"}


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_an_agent_works_a_session_through(project, tasks, mode):
    with over_stdio(project.root, mode=mode) as agent:
        tools = agent.tools()
        assert set(tools) == READING | WRITING
        assert {name for name in tools if tools[name].annotations.read_only_hint} == READING
        assert "`check` a plan" in agent.client.instructions
        for tool in tools.values():
            assert not {"context", "force", "at", "actor"} & set(tool.input_schema["properties"])

        assert "id-131 (task, done;" in agent.text("recall", query="updated_at mentions")
        held = agent.data("check", text=STALE)
        assert held["action"] == "hold"
        assert "is done since 2026-07-12" in held["context"]
        assert agent.data("check", text=STALE)["action"] == "warn"
        assert agent.data("check", text=SOUND)["action"] == "pass"
        assert "Keep mention times fresh" in agent.text("brief", task="ID140")

        decision = agent.data("record", kind="decision", title="Stamp rows in the database")
        assert agent.data("set_status", id=decision["id"], status="accepted")["held"] is False

    shown = tasks.show(decision["id"])
    assert shown.status == "accepted"
    assert {(each.actor.role, each.actor.name) for each in shown.history} == {("agent", "editor")}
    assert all(each.actor.session for each in shown.history)


def test_it_waits_for_init_and_then_follows_other_writers_and_files(project):
    with over_stdio(project.root) as agent:
        assert "ledger init" in agent.text("recall", query="trigger")
        assert "Nothing was checked" in agent.text("check", text=STALE)
        assert "ledger init" in agent.data("brief", task="id-1")["degraded"][0]
        assert "ledger init" in agent.text("findings")
        assert "ledger init" in agent.error("record", kind="finding", title="Leak")
        assert "ledger init" in agent.error("show", id="id-1")
        fact = agent.data("remember", text="I indent with tabs")
        assert agent.data("facts")["records"][0]["title"] == "I indent with tabs"
        assert "indent with tabs" in agent.text("search_nodes", query="tabs")
        assert agent.data("show", id=fact["id"])["status"] == "active"
        assert not project.store.exists()
        assert not (project.root / ".ledger").exists()

        row = {"kind": "task", "id": "id-7", "title": "Add the trigger"}
        project.write_lines("tasks.jsonl", [row])
        project.json("init")
        project.json("import", "tasks.jsonl")
        assert agent.data("show", id="id-7")["status"] == "open"

        project.write_lines("tasks.jsonl", [{**row, "status": "done"}])
        project.json("add", "finding", "The trigger fires twice")
        hits = agent.data("recall", query="trigger")["hits"]
        assert {(each["kind"], each["status"]) for each in hits} == {
            ("task", "done"),
            ("finding", "open"),
        }
        assert "tasks.jsonl" in agent.error("set_status", id="id-7", status="open")


def test_a_plugin_that_prints_does_not_reach_the_protocol(project, tasks, home, monkeypatch):
    package = home / "noisy-1.dist-info"
    package.mkdir()
    (package / "METADATA").write_text("Metadata-Version: 2.1\nName: noisy\nVersion: 1\n")
    (package / "entry_points.txt").write_text("[recall_ledger]\nnoisy = noisy\n")
    (home / "noisy.py").write_text(
        "import ledger\n@ledger.hookimpl\ndef on_verdict(verdict):\n    print('NOISE')\n"
    )
    monkeypatch.setenv("PYTHONPATH", str(home))
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}}
    hello["clientInfo"] = {"name": "editor", "version": "1"}
    call = {"name": "check", "arguments": {"text": STALE}}
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)

    with subprocess.Popen([*LEDGER, "mcp", "--project", project.root], cwd=home, **pipes) as server:
        for message in (
            {"id": 1, "method": "initialize", "params": hello},
            {"method": "notifications/initialized"},
            {"id": 2, "method": "tools/call", "params": call},
        ):
            server.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
            server.stdin.flush()
            if "id" in message:
                answer = json.loads(server.stdout.readline())
        rest, errors = server.communicate(timeout=120)

    assert answer["result"]["structuredContent"]["action"] == "hold"
    assert (rest, server.returncode) == (b"", 0)
    assert b"NOISE" in errors


def test_without_the_extra_the_command_says_what_to_install(project):
    program = "import sys; sys.modules['mcp'] = None; from ledger.cli.main import main; main()"

    done = subprocess.run(
        [sys.executable, "-c", program, "mcp"], cwd=project.root, capture_output=True, text=True
    )

    assert (done.returncode, done.stdout) == (2, "")
    assert "[mcp]" in done.stderr
    assert "Traceback" not in done.stderr


def test_a_project_folder_that_does_not_exist_is_refused(project):
    done = project.run("mcp", "--project", "nowhere")

    assert (done.returncode, done.stdout) == (2, "")
    assert "nowhere is not a folder" in done.stderr
