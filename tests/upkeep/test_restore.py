"""Where a restore may go: wherever nothing would be lost by it."""

import shlex

import pytest

from ledger.errors import InvalidInput, StoreDamaged
from tests.mirror.files import BEADS, beads
from tests.support import Project
from tests.upkeep.support import command_in, fill, snapshot_files


@pytest.fixture
def backup(tmp_path):
    with Project.create(tmp_path / "source").open() as source:
        fill(source)
        return source.export(tmp_path / "backup.jsonl")


@pytest.fixture
def initialised(backup, backend, project):
    project.write(BEADS, beads(a1="open"))
    project.commit("Add the tracker")
    with project.open() as ledger:
        ledger.init()
        assert ledger.list().total == 2
        yield ledger


def test_what_init_found_gives_way_and_comes_back(initialised, backup):
    restored = initialised.restore(backup.path)
    assert restored.head == backup.head
    assert command_in(restored.warnings[0]) == ["init"]
    assert initialised.init().warnings == []
    assert initialised.show("bd-a1").status == "open"
    assert initialised.recall("Add the tracker").hits[0].tags == ["commit"]
    assert initialised.doctor().problems == []


@pytest.mark.parametrize("change", ["add", "import", "erase"])
def test_what_init_would_not_find_again_does_not_give_way(backup, project, ledger, change):
    project.write(BEADS, beads(a1="open"))
    ledger.init()
    if change == "add":
        ledger.add("task", "Only here")
    elif change == "import":
        ledger.import_(project.write_lines("x/y.jsonl", [{"kind": "task", "title": "Named"}]))
    else:
        ledger.erase("bd-a1")
    before = ledger.verify()
    with pytest.raises(InvalidInput, match="not empty"):
        ledger.restore(backup.path)
    assert ledger.verify() == before


def test_a_ledger_is_not_put_back_to_its_own_past(initialised, project, tmp_path):
    earlier = initialised.export(tmp_path / "own.jsonl")
    project.write(BEADS, beads(a1="closed"))
    initialised.sync()
    with pytest.raises(InvalidInput, match="not empty"):
        initialised.restore(earlier.path)


def test_the_teams_other_machines_follow_a_restore(backup, team_url, project, tmp_path):
    project.commit("Begin")
    laptop = Project.create(tmp_path / "laptop")
    with project.open() as ledger, laptop.open() as stayed_open:
        ledger.init()
        assert stayed_open.recall("Begin").hits
        closed = Project.create(tmp_path / "closed")
        with closed.open() as other:
            assert other.list().total == 1
        ledger.restore(backup.path)
        assert stayed_open.add("task", "Written after the move").stored == "recorded"
        assert stayed_open.recall("Use UTC").hits[0].id == "DR-1"
    with closed.open() as other:
        assert other.verify().ok
        assert other.doctor().problems == []


def test_a_deleted_database_is_restored_from_a_copy_that_has_everything(project, tmp_path):
    with project.open() as ledger:
        fill(ledger)
        exported = ledger.export(tmp_path / "all.jsonl")
    for copy in (exported.path, *snapshot_files()):
        (project.store / "ledger.db").unlink()
        with project.open() as ledger:
            assert ledger.restore(copy).head == exported.head
            assert ledger.doctor().problems == []


def test_an_older_copy_is_sent_to_salvage_which_loses_nothing(project, tmp_path):
    with project.open() as ledger:
        fill(ledger)
        older = ledger.export(tmp_path / "an older.jsonl")
        ledger.add("task", "Written since")
        head = ledger.verify().head
    (project.store / "ledger.db").unlink()
    with project.open() as ledger, pytest.raises(StoreDamaged, match="copy lacks") as refusal:
        ledger.restore(older.path)
    assert not (project.store / "ledger.db").exists()
    command = shlex.split(" ".join(command_in(refusal.value.hint)))
    assert project.json(*command)["head"] == head
