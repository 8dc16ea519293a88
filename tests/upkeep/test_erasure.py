import signal

import pytest

from ledger.errors import StoreUnavailable, UnknownRecord
from ledger.search import Search
from ledger.store.lock import WriteLock
from tests.store.support import start
from tests.support import Project
from tests.upkeep.support import MARK, SECRET, command_in, files_with, fill, snapshot_files


def test_no_byte_remains_and_everything_still_works(
    backend, project, home, tmp_path, request, monkeypatch
):
    with project.open() as ledger:
        fill(ledger)
        secret = ledger.add("finding", "Quaggazebra invoice", text=SECRET * 200, tags=[MARK])
        ledger.set(secret.id, "dismissed", reason="Quaggazebra left")
        ledger.set(secret.id, "open")
        ledger.add("task", "Written later")
        ledger.sync()
        assert ledger.brief(SECRET, session="s1").recalled
    places = [project.root, home]
    if backend == "postgresql":
        server = request.getfixturevalue("postgres")
        places.append(server.data / "base")
    assert files_with(MARK, *places)
    with project.open() as ledger:
        assert ledger.erase(secret.id).events == 3
    if backend == "postgresql":
        server.sql(server.url("postgres"), "CHECKPOINT")
    assert files_with(MARK, *places) == []
    with project.open() as ledger:
        assert ledger.show(secret.id).erased
        assert ledger.recall(SECRET).hits == []
        assert ledger.doctor().problems == []
        ledger.rebuild()
        assert ledger.erase(secret.id).events == 0
        exported = ledger.export(tmp_path / "after.jsonl")
    monkeypatch.delenv("LEDGER_URL", raising=False)
    for number, copy in enumerate((exported.path, *snapshot_files())):
        with Project.create(tmp_path / f"copy{number}").open() as restored:
            assert restored.restore(copy).head == exported.head
            assert restored.verify().ok


def test_a_sync_does_not_bring_it_back(project, home):
    project.write("DEVLOG.md", f"# Devlog\n\n## 2026-03-01 Payroll\n\n{SECRET}\n")
    with project.open() as ledger:
        ledger.init()
        erased = ledger.erase(ledger.recall(SECRET).hits[0].uid)
        assert "DEVLOG.md" in erased.out_of_reach[0]
        ledger.sync()
    assert files_with(MARK, project.store, home) == []


def test_it_names_the_records_that_quote_it(ledger):
    secret = ledger.add("task", "Payroll", text=f"{SECRET}\n## Consequences\nCode k9x77241z")
    quoting = ledger.add("journal", "Call", text="As noted, PAYS the invoice from account 7741.")
    code = ledger.add("fact", "Door", text="Type k9x77241z.")
    child = ledger.add("followup", "Ask the bank", parent=secret.id)
    ledger.add("task", "Pay the invoice", text="## Consequences\nNone.")
    erased = ledger.erase(secret.id)
    assert (erased.quoted_by, erased.children) == ([quoting.id, code.id], [child.id])


def test_an_interrupted_erasure_is_reported_and_finished(project, home, monkeypatch):
    def crash(*arguments):
        raise KeyboardInterrupt

    with project.open() as ledger, monkeypatch.context() as patch:
        lesson = ledger.add("lesson", "Quaggazebra pays late")
        ledger.sync()
        patch.setattr(Search, "rebuild", crash)
        with pytest.raises(KeyboardInterrupt):
            ledger.erase(lesson.id)
    (problem,) = project.json("doctor", exit_code=1)["problems"]
    assert command_in(problem) == ["erase", lesson.uid, "--yes"]
    assert project.json("erase", lesson.id, "--yes")["uid"] == lesson.uid
    assert files_with(MARK, project.root, home) == []
    with project.open() as ledger:
        assert ledger.doctor().ok
        with pytest.raises(UnknownRecord):
            ledger.erase(lesson.id)


@pytest.mark.parametrize("step", ["Generation.blank", "type(ledger._store.backend).purge"])
def test_an_erasure_that_is_killed_is_finished_by_doctors_advice(project, home, step):
    with project.open() as watching:
        secret = watching.add("finding", SECRET)
        watching.sync()
        assert watching.recall(SECRET).hits
        code = (
            "import os; from ledger.upkeep.snapshot_file import Generation; "
            f"{step} = lambda *_: os.kill(os.getpid(), 9); ledger.erase('{secret.id}')"
        )
        with start(project, code) as child:
            assert child.wait() == -signal.SIGKILL
        assert watching.recall(SECRET).hits == []
        (problem,) = watching.doctor().problems
        watching.erase(command_in(problem)[1])
        assert watching.doctor().problems == []
    assert files_with(MARK, project.root, home) == []


def test_every_place_that_text_can_be_is_cleared(project, home):
    with project.open() as ledger:
        fields = {MARK: MARK, "path": f"src/{MARK}.py"}
        secret = ledger.add("finding", SECRET, id=f"{MARK}-leak", fields=fields, retires=[MARK])
        ledger.add("followup", "Ask the bank", parent=secret.id)
        ledger.findings.nack(ledger.findings.claim().token)
        ledger.check(f"Fix {secret.id}", "prompt", "s1")
        ledger.check(f"Then close {secret.uid}", "plan", "s2")
        ledger.check("Edited", "file-edit", "s3", paths=[fields["path"]])
        ledger.lock_timeout = 0.01
        with WriteLock(project.store / "write.lock").held(1):
            queued = ledger.add("journal", f"Call {MARK}")
        ledger.lock_timeout = 30
        assert queued.stored == "queued"
        ledger.erase(queued.id)
        ledger.erase(secret.id)
    assert files_with(MARK, project.root, home) == []


def test_an_erased_commit_is_said_to_stay_in_git(project, ledger):
    commit = project.commit(SECRET)
    ledger.init()
    assert commit in ledger.erase(commit[:12]).out_of_reach[0]


def test_a_reader_that_holds_old_pages_is_not_passed_over(project, ledger):
    secret = ledger.add("task", SECRET)
    ledger.lock_timeout = 0.1
    with project.open() as reading:
        connection = reading._store.reader.connection
        with connection.snapshot():
            connection.execute("SELECT count(*) FROM bodies")
            with pytest.raises(StoreUnavailable, match="finishes it"):
                ledger.erase(secret.id)
    assert not ledger.doctor().ok
    ledger.erase(secret.id)
    assert ledger.doctor().ok


def test_a_personal_fact_is_erased_from_anywhere(project, home):
    with project.open(create=False) as ledger:
        fact = ledger.remember(SECRET)
    assert "--yes" in project.json("erase", fact.id, exit_code=2)["error"]
    project.json("erase", fact.id, "--yes")
    assert files_with(MARK, home) == []
    assert not project.store.exists()


def test_a_copy_left_in_the_inbox_goes_too(project, ledger):
    secret = ledger.add("finding", SECRET)
    project.write(f".ledger/inbox/.{secret.uid}.json.0a1b.partial", SECRET)
    ledger.erase(secret.id)
    assert files_with(MARK, project.root / ".ledger") == []


@pytest.mark.parametrize("use", ["command", "hook"])
def test_another_machine_of_the_team_drops_it_too(team_url, project, tmp_path, monkeypatch, use):
    theirs, their_home = Project.create(tmp_path / "theirs"), tmp_path / "their-home"
    with project.open() as ledger:
        ledger.init()
        secret = ledger.add("finding", SECRET)
    with monkeypatch.context() as machine:
        machine.setenv("LEDGER_HOME", str(their_home))
        with theirs.open() as ledger:
            ledger.add("task", "Their own")
            ledger.sync()
            ledger.check(SECRET, "prompt", "s1")
    assert files_with(MARK, their_home)
    assert files_with(MARK, theirs.store / "index")
    with project.open() as ledger:
        ledger.erase(secret.id)
    monkeypatch.setenv("LEDGER_HOME", str(their_home))
    with theirs.open() as ledger:
        ledger.list() if use == "command" else ledger.check("Carry on", "prompt", "s1")
    assert files_with(MARK, theirs.root, their_home) == []

    monkeypatch.delenv("LEDGER_URL")
    with Project.create(tmp_path / "copy").open() as copy:
        copy.restore(snapshot_files()[0])
        assert copy.show(secret.id).erased
        assert copy.verify().ok
