"""Several machines, one server."""

import os
import re
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from ledger import errors
from ledger.store import tables
from tests.store.support import add_tasks, sql, store_of, titles
from tests.support import Project

GUIDE = Path(__file__).parents[2] / "docs" / "guides" / "teams.md"


def clone(project, name):
    other = Project(project.root.with_name(name))
    project.git("clone", "-q", project.root, other.root)
    return other


@pytest.fixture
def laptop(tmp_path):
    return Project.create(tmp_path / "laptop")


def test_a_second_machine_needs_only_the_url_and_keeps_its_own_index(team, project, laptop):
    team.add("task", "Add the mentions trigger", id="job-1")
    with laptop.open(create=False) as there:
        there.set("job-1", "done")
        there.sync()
        assert there.recall("mentions trigger").hits[0].status == "done"
        assert there.warnings == []
    assert team.show("job-1").status == "done"
    assert (laptop.store / "index").is_dir()
    assert not list(laptop.store.glob("ledger.db*")) + list(project.store.glob("ledger.db*"))


def test_an_empty_database_is_not_taken_for_an_empty_memory(team_url, project):
    with project.open() as ledger:
        assert not ledger.exists
        for call in (ledger.list, lambda: ledger.add("task", "Early")):
            with pytest.raises(errors.NotInitialised, match="ledger init"):
                call()
        ledger.init()
        assert ledger.list().total == 0


def test_a_folder_that_goes_to_a_server_and_back_keeps_both_and_says_so(
    postgres, project, monkeypatch
):
    add_tasks(project, 2)
    monkeypatch.setenv("LEDGER_URL", postgres.new_database())
    with project.open() as ledger:
        with pytest.raises(errors.NotInitialised, match=r"local one.*ledger export"):
            ledger.list()
        ledger.init()
        ledger.add("task", "Task of the team")
        assert "local ledger" in ledger.warnings[0]
        assert "damaged" not in str(ledger.sync()) + str(ledger.recall("task").degraded)
    monkeypatch.delenv("LEDGER_URL")
    with project.open() as ledger:
        assert titles(ledger) == ["Task number 0", "Task number 1"]
        assert "LEDGER_URL is not set" in ledger.warnings[0]
        assert "damaged" not in str(ledger.recall("task").degraded)
        assert ledger.verify().ok


def test_a_forgotten_url_does_not_begin_an_empty_local_ledger(team, project, monkeypatch):
    monkeypatch.delenv("LEDGER_URL")
    with project.open() as ledger, pytest.raises(errors.NotInitialised, match="LEDGER_URL"):
        ledger.add("task", "Astray")


def test_a_wiped_database_is_damage_and_init_does_not_cover_it_up(team, project):
    team.add("task", "Precious")
    sql(project, "DROP SCHEMA public CASCADE; CREATE SCHEMA public")
    with project.open() as ledger, pytest.raises(errors.StoreDamaged, match="gone"):
        ledger.init()


def test_another_applications_tables_are_left_alone(team_url, project):
    sql(project, "CREATE TABLE events (theirs text); INSERT INTO events VALUES ('kept')")
    with project.open() as ledger, pytest.raises(errors.StoreError, match="already exists"):
        ledger.init()
    assert sql(project, "SELECT theirs, to_regclass('meta') FROM events") == [("kept", None)]


def test_two_schemas_are_two_ledgers(team_url, project, laptop, monkeypatch):
    sql(project, "CREATE SCHEMA one; CREATE SCHEMA two")
    for schema, checkout in (("one", project), ("two", laptop)):
        monkeypatch.setenv("LEDGER_URL", f"{team_url}?options=-csearch_path%3D{schema}")
        with checkout.open() as ledger:
            ledger.init()
            ledger.add("task", schema)
            assert titles(ledger) == [schema]


def test_an_encoding_that_would_refuse_some_text_is_refused(postgres, project, monkeypatch):
    monkeypatch.setenv("LEDGER_URL", postgres.new_database("ENCODING LATIN1 TEMPLATE template0"))
    with project.open() as ledger, pytest.raises(errors.StoreError, match="UTF8"):
        ledger.init()


def test_commits_are_synchronous_whatever_the_servers_default(team, team_url, project):
    sql(project, f"ALTER DATABASE {team_url.rpartition('/')[2]} SET synchronous_commit = off")
    with store_of(project) as store, store.backend.writing(5) as connection:
        assert connection.execute("SHOW synchronous_commit") == [("on",)]


def test_the_personal_ledger_stays_off_the_server(team, project):
    team.add("fact", "A private xylophone", personal=True)
    assert titles(team.personal) == ["A private xylophone"]
    assert sql(project, "SELECT 1 FROM bodies WHERE body LIKE '%xylophone%'") == []


def test_a_waiting_follower_is_woken_by_a_commit(team, project):
    listening = threading.Event()

    def wait():
        store.wait_for_commit(60)
        listening.set()
        store.wait_for_commit(60)
        return store.reader.log.head().position

    with store_of(project) as store, ThreadPoolExecutor() as pool:
        woken = pool.submit(wait)
        listening.wait()
        time.sleep(0.3)
        assert not woken.done()
        position = team.add("task", "Wake up").position
        assert woken.result(timeout=30) == position


def test_each_finding_goes_to_one_machine_and_any_can_answer_for_it(team, laptop, project):
    reported = [team.add("finding", f"Door {n} is open").uid for n in range(24)]

    def claims(checkout):
        with checkout.open() as ledger:
            return [*iter(lambda: ledger.findings.claim() or None, None)]

    with ThreadPoolExecutor() as pool:
        claimed = [claim for got in pool.map(claims, [project, laptop] * 2) for claim in got]
    assert sorted(claim.finding.uid for claim in claimed) == sorted(reported)
    with laptop.open() as there:
        for claim in claimed[1:]:
            there.findings.ack(claim.token)
        there.findings.extend(claimed[0].token, 0.01)
    time.sleep(0.05)
    again = team.findings.claim()
    assert (again.finding.uid, again.attempt) == (claimed[0].finding.uid, 2)
    assert not team.findings.claim()
    assert team.verify().ok


def write_tracker(project, status):
    row = {"id": "bd-1", "title": "Add the trigger", "status": status, "issue_type": "task"}
    project.write_lines(".beads/issues.jsonl", [row])
    project.commit()


@pytest.mark.parametrize("statuses", [("open", "closed"), ("closed", "open")])
def test_checkouts_at_different_commits_do_not_flip_a_status(team_url, project, statuses):
    write_tracker(project, statuses[0])
    behind = clone(project, "behind")
    with project.open() as here, behind.open() as there:
        here.init()
        there.sync()
        write_tracker(project, statuses[1])
        here.sync()
        newest = here.show("bd-1")
        assert newest.raw_status == statuses[1]
        for ledger in (there, here, there, here):
            ledger.sync()
            assert ledger.show("bd-1").version == newest.version
        behind.git("pull", "-q")
        write_tracker(behind, "in_progress")
        for ledger in (there, here, there):
            ledger.sync()
            assert ledger.show("bd-1").status == "in_progress"


def test_a_private_source_never_reaches_the_server(team_url, project):
    project.write(".ledger/config.toml", '[[sources]]\npath = "docs/adr/secret"\nprivate = true\n')
    for path, word in (("0001-open.md", "marimba"), ("secret/0002-shut.md", "xylophone")):
        project.write(f"docs/adr/{path}", f"# Use a {word}\n\n## Status\n\nAccepted\n")
    project.commit()
    for checkout in (project, clone(project, "second")):
        with checkout.open() as ledger:
            ledger.init()
            ledger.import_("docs/adr")
    stored = str(sql(project, "SELECT header, body FROM events JOIN bodies USING (position)"))
    assert "marimba" in stored and "xylophone" not in stored


def test_a_cloned_config_cannot_name_a_server(postgres, project):
    url = postgres.new_database()
    for setting in (f'url = "{url}"', f'[store]\nurl = "{url}"', f'[env]\nLEDGER_URL = "{url}"'):
        project.write(".ledger/config.toml", setting)
        project.write(".env", f"LEDGER_URL={url}")
        try:
            with project.open() as ledger:
                ledger.init()
        except errors.InvalidInput as error:
            assert "no setting" in str(error)
    assert (project.store / "ledger.db").exists()
    assert postgres.sql(url, "SELECT to_regclass('events')") == [(None,)]


@pytest.fixture
def become(team, team_url, project, monkeypatch):
    """Makes the grants that the guide gives, and switches to one of its roles."""
    suffix = os.urandom(4).hex()
    grants = re.search(r"```sql\n(.*?)```", GUIDE.read_text(), re.DOTALL)[1]
    assert all(tables.table_of(row).name in grants for row in (*tables.LOG, *tables.PROJECTIONS))
    for role in ("reader", "writer"):
        sql(project, f"CREATE ROLE {role}{suffix} LOGIN PASSWORD 'hunter2'")
    sql(project, re.sub(r"ledger_(reader|writer)", rf"\g<1>{suffix}", grants))
    return lambda role: monkeypatch.setenv(
        "LEDGER_URL", team_url.replace("admin@", f"{role}{suffix}:hunter2@")
    )


def test_the_append_only_role_does_all_daily_work_and_cannot_rewrite_history(become, project):
    become("writer")
    write_tracker(project, "closed")
    with project.open() as ledger:
        ledger.init()
        assert ledger.check("Do the rest as part of bd-1.").citations[0].status == "done"
        finding = ledger.add("finding", "An open door", tags=["x"])
        ledger.findings.ack(ledger.findings.claim().token)
        ledger.set(finding.id, "resolved", reason="Shut")
        ledger.rebuild()
        assert ledger.verify().ok
    for statement in (
        "UPDATE events SET type = 'x'",
        "DELETE FROM bodies",
        "TRUNCATE events",
        "UPDATE meta SET value = '2'",
        "DROP TABLE events",
        "ALTER TABLE events DISABLE TRIGGER USER",
        "SET session_replication_role = replica",
    ):
        with pytest.raises(Exception, match=r"permission denied|must be owner"):
            sql(project, statement)
    with store_of(project) as store, pytest.raises(errors.StoreUnavailable, match="owns"):
        store.backend.purge(5)


def test_the_reading_role_reads_everything_and_writes_nothing(team, become, laptop):
    team.add("task", "Add the trigger", id="job-1")
    become("reader")
    with laptop.open() as ledger:
        verdict = ledger.check("Do it under job-1.")
        assert verdict.citations[0].status == "open"
        assert "not on the log" in str(verdict.degraded)
        assert ledger.verify().ok
        with pytest.raises(errors.StoreUnavailable, match="permission denied"):
            ledger.set("job-1", "done")
        assert ledger.add("finding", "An open door").stored == "queued"
    assert titles(team) == ["Add the trigger"]
