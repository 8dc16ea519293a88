import os
import time

import pytest

from ledger import hookimpl
from ledger.errors import NotInitialised
from ledger.location import personal_folder
from ledger.model import times
from ledger.store.lock import WriteLock
from tests.mirror.files import BEADS, beads, days_ago
from tests.upkeep.support import command_in, fill, snapshot_files, tamper


def only_problem(ledger):
    report = ledger.doctor()
    assert not report.ok
    (problem,) = report.problems
    return problem


def test_a_healthy_ledger_is_ok_and_stays_as_it_is(any_ledger):
    assert any_ledger.doctor().ok
    fill(any_ledger)
    before = any_ledger.verify()
    report = any_ledger.doctor()
    assert (report.ok, report.events, report.problems) == (True, before.events, [])
    assert any_ledger.verify() == before


def test_no_ledger_is_an_error_and_none_is_made(project):
    with project.open(create=False) as ledger, pytest.raises(NotInitialised):
        ledger.doctor()
    assert not project.store.exists()


def test_a_server_that_is_down_is_a_fault(team_url, postgres, project):
    with project.open() as ledger:
        ledger.init()
    postgres.stop()
    with project.open() as ledger:
        assert "Cannot reach" in only_problem(ledger)


@pytest.mark.parametrize("part", ["state", "index"])
def test_rebuild_mends_what_is_derived_and_leaves_the_log(project, part):
    with project.open() as ledger:
        fill(ledger)
        ledger.sync()
        before = ledger.verify()
    if part == "state":
        tamper(project.store, "DELETE FROM records WHERE kind = 'decision'")
    else:
        postings = next((project.store / "index").glob("*.idx"))
        postings.unlink()  # Cutting a file that is still mapped would kill the process.
        postings.write_bytes(b"scrambled")
    with project.open() as ledger:
        assert command_in(only_problem(ledger)) == ["rebuild"]
        ledger.rebuild()
        assert ledger.doctor().ok
        assert ledger.verify() == before


def test_an_index_that_is_far_behind(ledger, monkeypatch):
    monkeypatch.setattr("ledger.api.doctor._MOST_UNINDEXED", 2)
    ledger.init()
    fill(ledger)
    assert command_in(only_problem(ledger)) == ["sync"]
    ledger.sync()
    assert ledger.doctor().ok


def test_an_unreadable_and_a_missing_source(project, ledger):
    notes = project.write_lines("notes/tasks.jsonl", [{"kind": "task", "title": "First"}])
    ledger.import_(notes)
    project.write(BEADS, beads(a1="open"))
    ledger.init()
    project.write(BEADS, b"\0" * 50)
    assert BEADS in only_problem(ledger)
    project.write(BEADS, beads(a1="open"))
    notes.unlink()
    assert command_in(only_problem(ledger)) == ["forget", "notes/tasks.jsonl"]
    ledger.forget(notes)
    assert ledger.doctor().ok


def test_the_inbox_has_an_age(project, ledger):
    ledger.init()
    ledger.lock_timeout = 0.01
    with WriteLock(project.store / "write.lock").held(1):
        assert ledger.add("finding", "Token in the log").stored == "queued"
        (entry,) = (project.store / "inbox").glob("*.json")
        os.utime(entry, (0, time.time() - 3.5 * 86_400))
        assert "the oldest for 3 days" in ledger.doctor().problems[0]
    assert ledger.doctor().ok
    assert not entry.exists()
    project.write(".git/ledger/inbox/broken.json", "{")
    assert "broken.json" in only_problem(ledger)


def test_a_queue_that_nobody_has_emptied_for_a_month(ledger, monkeypatch):
    ledger.findings.claim("tickets")
    with monkeypatch.context() as past:
        past.setattr(times, "now", lambda: times.timestamp(days_ago(31)))
        ledger.add("finding", "Token in the log")
    assert "group tickets, the oldest for 31 days" in only_problem(ledger)


def test_a_parked_delivery(project):
    project.write(".ledger/config.toml", "[findings]\nmax_attempts = 1\n")
    with project.open() as ledger:
        ledger.add("finding", "Token in the log")
        ledger.findings.nack(ledger.findings.claim().token)
        project.json(*command_in(only_problem(ledger)))
        assert ledger.doctor().ok


def test_plugins_report_faults_and_their_own_are_reported(project):
    class Watchful:
        @hookimpl
        def diagnose(self):
            return [("The kettle is cold.", "Switch it on.")]

    class Broken:
        @hookimpl
        def diagnose(self):
            raise RuntimeError("no")

    with project.open(plugins=[Watchful(), Broken()]) as ledger:
        first, second = ledger.doctor().problems
    assert first == "The kettle is cold. Switch it on."
    assert "plugin Broken failed" in second


def test_files_that_others_can_read(project, ledger):
    fill(ledger)
    (project.store / "ledger.db").chmod(0o644)
    assert ledger.doctor().ok
    project.store.chmod(0o755)
    assert "chmod -R go-rwx" in only_problem(ledger)


def test_a_damaged_snapshot(ledger):
    fill(ledger)
    ledger.doctor()
    (snapshot,) = snapshot_files()
    snapshot.write_bytes(snapshot.read_bytes().replace(b"Use UTC", b"Use CET"))
    assert f"{snapshot} is damaged" in ledger.doctor().problems[0]
    snapshot.unlink()
    assert ledger.doctor().ok


def test_a_damaged_personal_ledger(project):
    with project.open() as ledger:
        ledger.init()
        ledger.remember("The boiler is serviced in May")
    database = personal_folder() / "ledger.db"
    database.write_bytes(bytes(100) + database.read_bytes()[100:])
    with project.open() as ledger:
        assert project.json(*command_in(only_problem(ledger)))["lost"] == []
        assert ledger.facts().total == 1
