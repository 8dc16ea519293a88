"""A server that is down, hangs, restarts or cannot be addressed."""

import json
import subprocess
import sys
import traceback
from urllib.parse import quote

import pytest

from ledger import errors
from tests.store.relay import Relay
from tests.store.support import follow_in_thread, start, titles
from tests.support import Project

PLAN = "Add the mentions trigger for updated_at as part of job-1."


@pytest.fixture
def indexed(team):
    team.add("task", "Add the mentions trigger for updated_at", id="job-1", status="done")
    team.add("decision", "Every updated_at is set by a mentions trigger", status="accepted")
    assert team.check(PLAN, session="before").action == "hold"
    return team


@pytest.fixture
def relay(postgres, team, team_url, monkeypatch):
    with Relay(postgres, team_url) as relay:
        monkeypatch.setenv("LEDGER_URL", relay.url)
        yield relay


def test_with_the_server_down_checks_answer_from_the_index_and_hold_nothing(
    indexed, postgres, project
):
    postgres.stop()
    with project.open() as fresh:
        for name, ledger in (("open", indexed), ("fresh", fresh)):
            assert {hit.status for hit in ledger.recall("mentions trigger").hits} == {"unknown"}
            for point in ("plan", "ratify", "dispatch", "prompt", "answer", "session-start"):
                verdict = ledger.check(PLAN, point, session=name + point, paths=["a.py"])
                assert verdict.action != "hold"
                assert sum("Cannot reach" in note for note in verdict.degraded) == 1
                assert {each.status for each in (*verdict.recalled, *verdict.citations)} <= {
                    "unknown"
                }
                if point == "plan":
                    assert verdict.recalled and "unknown" in verdict.context
                    assert [each.id for each in verdict.citations] == ["job-1"]


def test_with_the_server_down_a_real_hook_answers_and_says_so(indexed, postgres, project):
    postgres.stop()
    call = {
        "hook_event_name": "PreToolUse",
        "session_id": "down",
        "cwd": str(project.root),
        "tool_name": "ExitPlanMode",
        "tool_input": {"plan": PLAN},
    }
    done = project.run("hook", "claude-code", stdin=json.dumps(call))
    answer = json.loads(done.stdout)
    assert done.returncode == 0 and "Cannot reach" in answer["systemMessage"]
    assert "permissionDecision" not in answer["hookSpecificOutput"]
    assert "mentions trigger" in answer["hookSpecificOutput"]["additionalContext"]


def test_a_machine_that_never_reached_the_server_still_answers_and_queues(team, postgres, tmp_path):
    postgres.stop()
    with Project.create(tmp_path / "laptop").open() as ledger:
        assert ledger.exists
        assert "Cannot reach" in str(ledger.check(PLAN).degraded)
        assert ledger.add("finding", "An open door").stored == "queued"
        with pytest.raises(errors.StoreUnavailable):
            ledger.init()
        postgres.start()
    with Project(tmp_path / "laptop").open() as ledger:
        assert titles(ledger) == ["An open door"]


def test_an_open_ledger_and_its_follower_outlive_a_crash_of_the_server(team, postgres, project):
    first = team.add("task", "Before")
    with project.open() as watcher:
        seen = follow_in_thread(watcher, first.position - 1, 3)
        assert seen.get(timeout=60).record == first.uid
        postgres.stop(crash=True)
        assert team.add("finding", "During").stored == "queued"
        with pytest.raises(errors.StoreUnavailable, match="Cannot reach"):
            team.set(first.id, "done")
        postgres.start()
        team.add("task", "After")
        assert [seen.get(timeout=60).body["title"] for _ in range(2)] == ["During", "After"]
    assert titles(team) == ["Before", "During", "After"]


def test_a_restart_between_two_calls_goes_unnoticed(team, postgres):
    team.add("task", "Before")
    postgres.stop()
    postgres.start()
    assert team.add("task", "After").stored == "recorded"


def test_a_machine_that_keeps_no_head_file_reconnects_too(team, postgres, project):
    for head in project.store.glob("head*"):
        head.unlink()
    postgres.stop()
    postgres.start()
    assert team.exists
    assert titles(team) == []


def test_a_server_put_back_to_an_older_backup_is_noticed(team, team_url, postgres, project):
    name = team_url.rpartition("/")[2]
    team.close()
    backup = postgres.new_database(f"TEMPLATE {name}").rpartition("/")[2]
    lost = team.add("task", "After the backup").position
    postgres.drop_database(team_url)
    postgres.sql(postgres.url("postgres"), f"ALTER DATABASE {backup} RENAME TO {name}")
    with pytest.raises(errors.StoreDamaged, match=f"lost event {lost}"):
        team.add("task", "In its place")


@pytest.mark.parametrize("moment", ["before", "after"])
@pytest.mark.parametrize("kind", ["task", "finding"])
def test_a_commit_whose_answer_is_lost_is_stored_once(relay, project, moment, kind):
    with project.open() as ledger:
        relay.break_commit = moment
        queued = ledger.add(kind, "Exactly once")
        assert queued.stored == "queued" and "may have been stored" in ledger.warnings[0]
        assert [(r.uid, r.version) for r in ledger.list().records] == [(queued.uid, 1)]
        assert ledger.verify().ok


def test_a_server_that_hangs_costs_one_time_out(indexed, relay, project):
    with project.open() as connected, project.open() as fresh:
        connected.list()
        relay.silent, before = True, relay.connections
        for ledger in (fresh, connected):
            verdict = ledger.check(PLAN)
            assert "did not answer in time" in str(verdict.degraded) and verdict.recalled
            assert ledger.add("finding", "An open door").stored == "queued"
        assert relay.connections == before + 1


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://ana:hunter2@{host}/memory",
        "postgresql+psycopg://ana:hunter2@{host}/memory",
        "postgresql://ana:hunter2@{host}:1/memory",
        "postgresql://{host}/memory?user=ana&password=hunter2",
        "postgresql://ana:a@hunter2@{host}/memory",
        "postgresql://ana:hunter2/b@{host}/memory",
        "postgresql://ana:12/hunter2@{host}/memory",
        "postgresql://ana:hunter2%zz@{host}/memory",
        "postgresql://ana:hunter2@{host}/memory?no_such_setting=1",
        "postgresql://ana:hunter2@{host}/memory?connect_timeout=soon",
        "mysql://ana:hunter2@{host}/memory",
        "host={host} password=hunter2",
    ],
)
def test_no_failure_shows_the_password(postgres, project, monkeypatch, url):
    monkeypatch.setenv("LEDGER_URL", url.format(host=quote(str(postgres.folder), safe="")))
    with pytest.raises(errors.LedgerError) as failure, project.open() as ledger:
        ledger.init()
    assert "hunter2" not in "".join(traceback.format_exception(failure.value))


def test_without_the_driver_the_error_names_the_extra(team_url, project):
    code = "import sys; sys.modules['psycopg'] = None; from ledger.cli.main import main; main()"
    done = subprocess.run(
        [sys.executable, "-c", code, "list"], cwd=project.root, capture_output=True, text=True
    )
    assert done.returncode == 2 and "recall-ledger[postgres]" in done.stderr


def test_without_a_url_the_driver_is_not_loaded(project):
    with start(project, "ledger.add('task', 'Local'); print('psycopg' in sys.modules)") as process:
        assert process.stdout.read() == "False\n"
