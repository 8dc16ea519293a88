"""Other projects' records, imported as a user would, against their model-labelled counts."""

import json
import shutil
from collections import Counter

import pytest


@pytest.fixture
def truth(real_data):
    return json.loads((real_data / "truth.json").read_text(encoding="utf-8"))


@pytest.fixture
def imported(project, ledger, real_data):
    def run(name, kind):
        source, copy = real_data / name, project.root / name
        copy.parent.mkdir(parents=True, exist_ok=True)
        (shutil.copytree if source.is_dir() else shutil.copyfile)(source, copy)
        report = ledger.import_(copy)
        assert ledger.import_(copy).events == 0
        records = ledger.list(kind=kind).records
        return [each for each in records if each.source.path.startswith(name)], report

    return run


def raw_statuses(records):
    return Counter(record.raw_status for record in records)


def test_every_unambiguous_decision_has_its_status_and_successor(imported, truth):
    for name, expected in truth["decisions"].items():
        records, report = imported(name, "decision")
        assert len(records) == expected["count"], name
        skipped = {each.path.rpartition("/")[2] for each in report.skipped}
        assert skipped == set(expected.get("not_records", [])), name
        by_name = {each.id: each for each in records}
        by_name |= {each.source.path.rpartition("/")[2]: each for each in records}
        for row in (row for row in expected["records"] if not row.get("ambiguous")):
            record = by_name[row.get("file") or row["heading"]]
            assert record.status == row["status"], row
            assert len(record.superseded_by) == len(row["superseded_by"]), row


@pytest.mark.parametrize("snapshot", ["beads-2025-12", "beads-2026-01", "beads-rust"])
def test_every_beads_issue_is_counted(imported, truth, snapshot):
    name = f"beads/{snapshot}/issues.jsonl"
    records, report = imported(name, "task")
    assert raw_statuses(records) == truth["tasks"][name]["by_status"]
    assert report.warnings == []


@pytest.mark.parametrize("folder", ["legacy-task-master", "tagged-oraclepack"])
def test_every_task_master_task_is_counted_in_its_tag(imported, truth, folder):
    name = f"taskmaster/{folder}/tasks.json"
    records, _ = imported(name, "task")
    for tag, expected in truth["tasks"][name].items():
        own = [each for each in records if each.scope == tag.replace("(legacy)", "master")]
        assert raw_statuses(each for each in own if not each.parent) == expected["by_status"]
        assert raw_statuses(each for each in own if each.parent) == expected["subtasks_by_status"]


@pytest.mark.parametrize("name", ["backlog/backlog-md", "ordna/ordna"])
def test_every_task_file_is_counted(imported, truth, name):
    records, _ = imported(name, "task")
    assert raw_statuses(records) == truth["tasks"][name]["by_status"]


def test_every_entity_and_relation_of_a_memory_graph_is_counted(imported, truth):
    for name, expected in truth["mcp_memory"].items():
        records, _ = imported(name, "fact")
        assert len(records) == expected["lines_by_type"]["entity"]
        relations = sum(len(record.links) for record in records)
        assert relations == expected["lines_by_type"].get("relation", 0)
