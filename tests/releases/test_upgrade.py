"""What the first release stored still works whole: store, export, snapshot, settings and hooks."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

FIRST = Path(__file__).parent / "fixtures" / "1"
HOOK_FILES = {
    "claude-code": ".claude/settings.json",
    "codex": ".codex/hooks.json",
    "gemini": ".gemini/settings.json",
}
STORED = [json.loads(row) for row in (FIRST / "records.jsonl").read_text("utf-8").splitlines()]


@pytest.fixture
def pottery(project, monkeypatch):
    """The files that the first release read, in the very commit that it read them."""
    shutil.copytree(FIRST / "project", project.root, dirs_exist_ok=True)
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_DATE", "2026-12-24T10:00:00Z")
    project.commit()
    return project


@pytest.fixture
def upgraded(pottery):
    pottery.store.mkdir(mode=0o700)
    with closing(sqlite3.connect(pottery.store / "ledger.db")) as database:
        database.executescript((FIRST / "store.sql").read_text("utf-8"))
        database.execute("PRAGMA journal_mode=WAL")
    return pottery


def assert_whole(ledger):
    ledger.sync()
    records = {record.uid: record for record in ledger.list().records}
    for stored in STORED:
        record = records[stored["uid"]]
        assert {key: getattr(record, key) for key in stored} == stored
        assert not record.missing_from_source, record.title
    named = [(record.kind, record.title) for record in records.values()]
    assert [each for each in STORED if named.count((each["kind"], each["title"])) > 1] == []
    assert {each.status for each in records.values() if each.kind == "followup"} == {"done"}
    assert ledger.show("ADR-1").is_muted("stale-citation")
    assert ledger.check("Add the cooling curve under pot-1.").action == "hold"
    assert ledger.check("Add a basket to `WebShop`.").action == "hold"
    assert ledger.verify().problems == []


def test_the_store_opens_whole_and_no_closed_follow_up_comes_back(upgraded):
    with upgraded.open() as ledger:
        assert_whole(ledger)
        for name in ("DEVLOG.md", "handoffs/2026-12-23.md"):
            upgraded.write(name, (upgraded.root / name).read_text("utf-8") + "\n\n")
        assert_whole(ledger)


@pytest.mark.parametrize("copy", ["export.jsonl", "snapshot.jsonl"])
def test_a_copy_is_restored_whole(pottery, copy):
    assert pottery.run("restore", FIRST / copy).returncode == 0
    with pottery.open() as ledger:
        assert_whole(ledger)


def test_the_settings_still_apply(upgraded):
    upgraded.write("plan.md", "Reuse `parse_cones` in `kiln/cones.py`.")
    verdict = upgraded.json("check", "plan.md")
    assert ([each["code"] for each in verdict["notices"]], verdict["degraded"]) == ([], [])


@pytest.mark.skipif(os.name == "nt", reason="these hooks were installed for a POSIX shell")
@pytest.mark.parametrize("host", HOOK_FILES)
def test_installed_hooks_answer_and_can_be_removed(upgraded, home, host):
    program = str(Path(sys.executable).with_name("recall-ledger"))
    installed = (FIRST / "hooks" / f"{host}.json").read_text("utf-8").replace("PROGRAM", program)
    settings = home / HOOK_FILES[host]
    settings.parent.mkdir()
    settings.write_text(installed, "utf-8")
    command = json.loads(installed)["hooks"]["SessionStart"][0]["hooks"][0]["command"]
    event = {"hook_event_name": "SessionStart", "session_id": "s2", "cwd": str(upgraded.root)}

    answer = subprocess.run(
        command, shell=True, input=json.dumps(event), capture_output=True, text=True, check=True
    )

    assert (
        "full card number" in json.loads(answer.stdout)["hookSpecificOutput"]["additionalContext"]
    )
    assert upgraded.run("uninstall", host).returncode == 0
    assert not settings.exists() or program not in settings.read_text("utf-8")
