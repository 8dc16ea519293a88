import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import typer

from ledger.cli.app import build
from tests.support import LEDGER


@pytest.fixture
def started(project):
    with project.open() as ledger:
        ledger.init()
        ledger.add("task", "Move mentions to the new schema", id="id-131", status="done")
    return project


def test_a_days_work_from_the_command_line(project):
    project.json("init")
    added = project.json("add", "task", "Add a trigger", "--id", "id-131", "--field", "type=bug")
    project.json("set", "ID131", "done", "--reason", "Shipped")
    project.write("plan.md", "Add the index in an id-131 migration.")

    held = project.run("check", "plan.md")

    assert (added["stored"], added["fields"]) == ("recorded", {"type": "bug"})
    assert (held.returncode, held.stdout.split()[0]) == (1, "HOLD")
    assert "\x1b" not in held.stdout
    assert "Shipped" in project.run("show", "id-131").stdout
    assert "plan.presented  PLN-1" in project.run("log").stdout
    assert "id-131" in project.run("recall", "trigger").stdout
    assert project.json("rebuild")["records"] == 3
    assert project.json("verify")["ok"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["set", "id-131", "finished"], "'finished' is not a status of a task"),
        (["set", "id-999", "done"], "No record has the id 'id-999'"),
        (["add", "chore", "Sweep"], "'chore' is not a record kind"),
        (["add", "task", "Sweep", "--at", "03.05.2020"], "'03.05.2020' is not a time"),
        (["add", "task", "Sweep", "--field", "oops"], "KEY=VALUE"),
        (["add", "task", "  "], "needs a title"),
        (["check", "absent.md"], "Cannot read absent.md"),
        (["check", "-", "--point", "lunch"], "'lunch' is not a point"),
        (["ratify", "id-131"], "only a decision"),
        (["list", "--limit", "-1"], "limit must be"),
    ],
)
def test_bad_input_names_its_cause_and_changes_nothing(started, arguments, cause):
    with started.open() as ledger:
        head = ledger.verify().head
        done = started.run(*arguments, "--json")

        assert (done.returncode, ledger.verify().head) == (2, head)
    assert cause in done.stderr
    assert cause in json.loads(done.stdout)["error"]
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ("gate = ", "Cannot read"),
        ('gate = "on"', "must be one of"),
        ("gat = 1", "no setting 'gat'"),
    ],
)
def test_a_bad_config_is_named(started, config, cause):
    started.write(".ledger/config.toml", config)

    done = started.run("list")

    assert (done.returncode, cause in done.stderr) == (2, True)


def test_a_folder_with_no_ledger_is_an_error_and_stays_as_it_was(project):
    done = project.run("add", "task", "Sweep")

    assert (done.returncode, "ledger init" in done.stderr) == (2, True)
    assert not project.store.exists()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_plan_is_read_however_it_was_saved(started, encoding):
    started.write("plan.md", "Café plan\r\n\r\nDo it in an id-131 migration.".encode(encoding))

    assert started.json("check", "plan.md", exit_code=1)["citations"][0]["id"] == "id-131"


def test_text_is_utf8_under_any_locale(started):
    ascii_only = {**os.environ, "LC_ALL": "C", "PYTHONIOENCODING": "ascii"}
    started.run("add", "journal", "-", stdin="缓存 café", env=ascii_only)

    assert "缓存 café" in started.run("list", env=ascii_only).stdout


def test_stored_terminal_codes_are_not_printed(started):
    started.run("add", "journal", "Title\x1b]0;x\x07", "--text", "a\x08\x9b2Jb", "--id", "n-1")

    assert not set("\x1b\x07\x08\x9b") & set(started.run("show", "n-1").stdout)


def test_following_the_log_prints_later_events(started):
    position = started.json("log")["total"]
    command = [*LEDGER, "log", "--follow", "--json", "--after", str(position - 1)]
    with subprocess.Popen(command, cwd=started.root, stdout=subprocess.PIPE) as follower:
        try:
            assert json.loads(follower.stdout.readline())["position"] == position
            started.json("add", "journal", "Later")
            assert json.loads(follower.stdout.readline())["body"]["title"] == "Later"
        finally:
            follower.kill()


@pytest.mark.parametrize(
    "arguments", [["recall", "schema"], ["show", "id-131"], ["check", "-", "--point", "prompt"]]
)
def test_frequent_reads_do_not_import_the_orm(started, arguments):
    started.write_lines("notes.jsonl", [{"kind": "journal", "text": "The schema moved"}])
    started.json("import", "notes.jsonl")

    done = subprocess.run(
        [sys.executable, "-X", "importtime", *LEDGER[1:], *arguments],
        cwd=started.root,
        input="We tried this before: migrate the schema of id-131",
        capture_output=True,
        text=True,
        check=True,
    )

    assert "ledger.store.reader" in done.stderr
    assert "sqlalchemy" not in done.stderr
    assert "sqlmodel" not in done.stderr


def test_every_command_has_an_example():
    def leaves(group):
        for command in group.commands.values():
            yield from leaves(command) if hasattr(command, "commands") else [command]

    commands = list(leaves(typer.main.get_command(build())))

    assert len(commands) > 15
    assert [each.name for each in commands if "ledger " not in (each.epilog or "")] == []


def test_the_demo_holds_the_stale_plan_and_leaves_nothing_behind(project, home):
    elsewhere = {**os.environ, "LEDGER_DIR": str(home / "mine")}

    played = project.json("demo", env=elsewhere)

    assert (played["stale"]["action"], played["corrected"]["action"]) == ("hold", "pass")
    assert "HOLD" in project.run("demo").stdout
    assert list(home.iterdir()) == []
    assert not project.store.exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["show"], "Missing argument"), (["list", "--limit", "x"], "--limit"), (["lst"], "lst")],
)
def test_a_usage_error_is_json_too(project, arguments, cause):
    done = project.run(*arguments, "--json")

    assert (done.returncode, cause in done.stderr) == (2, True)
    assert cause in json.loads(done.stdout)["error"]


def test_help_shows_flags_bare(project):
    text = project.run("ratify", "--help").stdout

    assert "FOLLOW-UP" in text
    assert "bool" not in text.lower()


def test_a_title_from_standard_input_keeps_the_text(started):
    added = started.json("add", "task", "-", "--text", "The details", stdin="The title\n")

    assert (added["title"], added["text"]) == ("The title", "The details")


def test_the_manual_names_every_command():
    manual = (Path(__file__).parents[2] / "docs" / "reference" / "commands.md").read_text(
        encoding="utf-8"
    )

    commands = typer.main.get_command(build()).commands

    assert [name for name in commands if f"`{name}`" not in manual] == []
