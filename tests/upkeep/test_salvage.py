import random
import shutil
from pathlib import Path

import pytest

from ledger.errors import InvalidInput
from tests.support import Project
from tests.upkeep.support import (
    MARK,
    SECRET,
    command_in,
    files_with,
    fill,
    remove_snapshots,
    tamper,
)


@pytest.fixture
def sound(project):
    with project.open() as ledger:
        fill(ledger)
        for number in range(30):
            ledger.add("task", f"Task {number}", text=f"Step {number} of the plan. " * 20)
        return ledger.verify()


def overwrite(path, start, content):
    data = path.read_bytes()
    path.write_bytes(data[:start] + content + data[start + len(content) :])


@pytest.mark.parametrize(
    "harm",
    [
        lambda path: path.write_bytes(b""),
        lambda path: path.write_bytes(path.read_bytes()[:50_000]),
        lambda path: overwrite(path, 0, random.Random(1).randbytes(100_000)),
        lambda path: tamper(path.parent, "DELETE FROM events WHERE position > 30"),
        lambda path: tamper(path.parent, "UPDATE bodies SET body = '{}' WHERE position = 4"),
    ],
    ids=["emptied", "cut", "scrambled", "end removed", "text changed"],
)
def test_doctors_advice_brings_the_same_ledger_back(project, sound, harm):
    harm(project.store / "ledger.db")
    damaged = (project.store / "ledger.db").read_bytes()
    with project.open() as ledger:
        (problem,) = ledger.doctor().problems
        assert command_in(problem) == ["salvage"]
        result = ledger.salvage()
        assert (result.lost, result.head) == ([], sound.head)
        assert Path(result.original, "ledger.db").read_bytes() == damaged
        assert ledger.doctor().problems == []
        assert ledger.add("task", "Afterwards").stored == "recorded"


def test_from_the_command_line_with_the_database_gone(project, sound):
    (project.store / "ledger.db").unlink()
    (problem,) = project.json("doctor", exit_code=1)["problems"]
    assert project.json(*command_in(problem))["head"] == sound.head


def test_without_a_copy_the_pages_and_the_wal_are_read(project, sound, tmp_path):
    crashed = Project.create(tmp_path / "crashed")
    with project.open() as ledger:
        ledger.add("finding", "Only in the WAL")
        head = ledger.verify().head
        shutil.copytree(project.store, crashed.store)
    overwrite(crashed.store / "ledger.db", 4096, bytes(4096 * 3))
    with crashed.open() as ledger:
        result = ledger.salvage()
        assert (result.lost, result.from_copies, result.head) == ([], 0, head)


def test_it_says_exactly_what_is_lost_and_blesses_no_changed_text(project, sound):
    remove_snapshots()
    tamper(
        project.store,
        "UPDATE bodies SET body = replace(body, 'UTC', 'CET') WHERE position = 4",
        "DELETE FROM events WHERE position IN (20, 21)",
        "DELETE FROM records WHERE position = 21",
    )
    with project.open() as ledger:
        lost = ledger.salvage().lost
        assert lost[:2] == ["events 20 to 21: lost", "event 4: the text is lost"]
        assert lost[2].startswith("event 22: kept")
        assert len([each for each in lost if "no hash covers" in each]) == 2
        assert ledger.show("DR-1").title == "Use UTC"
        assert ledger.list("task").total == 30
        assert ledger.doctor().problems == []


@pytest.mark.parametrize("seed", range(6))
def test_any_damage_leaves_a_working_ledger(project, sound, seed):
    remove_snapshots()
    chance, database = random.Random(seed), project.store / "ledger.db"
    for _ in range(12):
        start = chance.randrange(database.stat().st_size)
        overwrite(database, start, chance.randbytes(chance.choice([1, 50, 5000])))
    with project.open() as ledger:
        result = ledger.salvage()
        assert result.lost or result.head == sound.head
        ledger.rebuild()
        assert ledger.verify().ok


def test_an_export_fills_gaps_and_brings_no_erased_text_back(project, sound, tmp_path):
    with project.open() as ledger:
        secret = ledger.add("task", SECRET)
        ledger.export(tmp_path / "old.jsonl")
        ledger.erase(secret.id)
        head = ledger.verify().head
    with Project.create(tmp_path / "stranger").open() as stranger:
        stranger.export(tmp_path / "stranger.jsonl")
    remove_snapshots()
    tamper(project.store, "DELETE FROM events WHERE position = 5")
    with project.open() as ledger:
        with pytest.raises(InvalidInput, match="another ledger"):
            ledger.salvage(tmp_path / "stranger.jsonl")
        assert ledger.salvage(tmp_path / "old.jsonl").head == head
    assert files_with(MARK, project.root) == []


def test_a_sound_ledger_is_left_alone(project, sound):
    with project.open() as ledger:
        assert ledger.salvage().original is None
    assert not list(project.store.glob("damaged-*"))


def test_a_server_that_lost_events_is_only_read(team_url, postgres, project, tmp_path, monkeypatch):
    with project.open() as ledger:
        ledger.init()
        fill(ledger)
        head = ledger.verify().head
    postgres.sql(team_url, "ALTER TABLE events DISABLE TRIGGER USER")
    postgres.sql(team_url, "DELETE FROM events WHERE position > 4")
    with project.open() as ledger:
        assert "old-head" in ledger.doctor().problems[0]
        result = ledger.salvage()
    assert postgres.sql(team_url, "SELECT count(*) FROM events") == [(4,)]
    monkeypatch.delenv("LEDGER_URL")
    with Project.create(tmp_path / "copy").open() as copy:
        assert copy.restore(result.export).head == head
