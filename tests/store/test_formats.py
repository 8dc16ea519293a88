"""Every released storage format still opens, whole."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from ledger.model.kinds import KINDS
from ledger.store.format import FORMAT_VERSION
from tests.store.support import add_tasks, sql
from tests.support import Project

FIXTURES = Path(__file__).parent / "formats"
FIRST_HEAD = "4d0610a4c762066724e7dbd01cfe9d74973dad178112f999ba5bfa7394f154f3"


def load(project, version):
    project.store.mkdir()
    with closing(sqlite3.connect(project.store / "ledger.db")) as database:
        database.executescript((FIXTURES / f"{version}.sql").read_text(encoding="utf-8"))
        database.execute("PRAGMA journal_mode=WAL")


def schema_of(project):
    rows = sql(project, "SELECT name, sql FROM sqlite_master WHERE sql IS NOT NULL")
    return {name: "".join(definition.replace('"', "").split()) for name, definition in rows}


def assert_is_the_first_fixture(ledger):
    assert ledger.verify().problems == []
    assert ledger.log().events[22].hash == FIRST_HEAD
    records = {record.id: record for record in ledger.list().records}
    assert len(records) == 13 and {record.kind for record in records.values()} == set(KINDS)
    task = records["job-1"]
    assert (task.status, task.reason, task.tags) == ("done", "Merged", ["database"])
    assert task.text == "Unicode survives: é 日本語 🙂"
    assert [event.verb for event in ledger.show("job-1").history] == ["recorded", "transitioned"]
    assert records["next-1"].parent == "job-1"
    assert (records["DR-1"].status, records["DR-1"].superseded_by) == ("superseded", ["DR-2"])
    assert ledger.show("ADR 1").source.path == "docs/adr/0001-keep-orders-in-one-table.md"
    assert records["bug-1"].fields["line"] == 7
    assert records["fact-1"].is_muted() and records["fact-2"].erased
    assert ledger.recall("coupons").hits[0].id == "bug-1"


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_each_format_opens_with_the_schema_of_a_new_store(project, tmp_path, version):
    load(project, version)
    fresh = Project.create(tmp_path / "fresh")
    for each in (project, fresh):
        add_tasks(each, 1)
    assert schema_of(project) == schema_of(fresh), "a change of the tables needs a new format"
    with project.open() as ledger:
        assert ledger.verify().problems == []


def test_the_first_format_reads_the_same_before_and_after_a_replay(project):
    load(project, 1)
    with project.open() as ledger:
        assert_is_the_first_fixture(ledger)
        ledger.rebuild()
        assert_is_the_first_fixture(ledger)
        assert ledger.findings.claim().finding.id == "bug-2"
        assert not ledger.findings.claim()


def test_the_first_format_moves_to_a_server(project, tmp_path, request):
    load(project, 1)
    with project.open() as ledger:
        ledger.export(tmp_path / "export.jsonl")
    request.getfixturevalue("team_url")
    with project.open() as ledger:
        ledger.restore(tmp_path / "export.jsonl")
        assert_is_the_first_fixture(ledger)
