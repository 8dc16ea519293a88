import pytest

from ledger import Actor
from ledger.errors import InvalidInput, MirroredRecord, UnknownRecord


def finding(ledger, title, status="open", **fields):
    return ledger.add("finding", title, status=status, fields=fields).id


def statuses(ledger):
    return [each.status for each in ledger.list("finding").records]


def test_several_are_set_with_one_reason_and_put_back_as_they_were(any_ledger):
    ledger = any_ledger
    ids = [finding(ledger, "Weak hash"), finding(ledger, "Maybe a leak", "candidate")]

    changed = ledger.set_many(ids, "dismissed", reason="Test code")

    assert [(each.status, each.reason) for each in changed.records] == [
        ("dismissed", "Test code")
    ] * 2
    assert [(each.status, each.reason) for each in ledger.undo().records] == [
        ("open", None),
        ("candidate", None),
    ]
    assert ledger.findings.claim().finding.id == ids[0]
    assert ledger.verify().ok


def test_one_that_cannot_change_stops_them_all(project, ledger):
    row = {"kind": "task", "id": "T-1", "title": "In a file"}
    ledger.import_(project.write_lines("tasks.jsonl", [row]))
    own = ledger.add("task", "Ours").id

    for other, error in (("T-1", MirroredRecord), ("T-9", UnknownRecord)):
        with pytest.raises(error):
            ledger.set_many([own, other], "done")
    assert ledger.show(own).status == "open"

    changed = ledger.set_many([own, "T-1"], "done", only_from="open")
    assert [each.id for each in changed.records] == [own]
    assert "tasks.jsonl:1" in changed.left_alone[0].reason


def test_undo_is_only_of_the_last_change_and_never_passes_the_gate_by(ledger):
    first, second = finding(ledger, "Weak hash"), finding(ledger, "Open port")
    with pytest.raises(InvalidInput, match="nothing to undo"):
        ledger.undo()
    ledger.set(first, "resolved", reason="Fixed")
    ledger.set(second, "dismissed", reason="Meant")

    ledger.set(first, "dismissed", reason="Theirs", actor=Actor("owner", "a teammate"))

    ledger.undo()
    assert statuses(ledger) == ["dismissed", "open"]

    decision = ledger.add("decision", "Use cron", status="accepted").id
    ledger.set(decision, "rejected")
    with pytest.raises(InvalidInput, match="gate"):
        ledger.undo([decision])


def test_the_command_takes_ids_or_a_filter_with_a_preview(project, ledger):
    finding(ledger, "Assert in one", tool="Bandit", rule="B101", path="tests/unit/a.py")
    finding(ledger, "Assert in two", tool="Bandit", rule="B101", path="tests_old/b.py")
    finding(ledger, "Shell call", tool="Bandit", rule="B602", path="tests/c.py")
    picking = ("set", "dismissed", "--rule", "b101", "--folder", "tests", "--reason", "Tests")

    assert [each["id"] for each in project.json(*picking)["records"]] == ["FND-1"]
    assert statuses(ledger) == ["open"] * 3
    assert project.json(*picking, "--yes")["total"] == 1
    assert project.json("set", "FND-2,fnd3", "resolved", "--reason", "Fixed")["total"] == 2
    assert statuses(ledger) == ["dismissed", "resolved", "resolved"]
    assert "2 changed" in project.run("undo").stdout
    assert statuses(ledger) == ["dismissed", "open", "open"]


def test_a_filter_accepts_what_it_can_and_names_the_way_back(project, ledger):
    row = {"kind": "decision", "id": "D-1", "title": "In a file", "status": "proposed"}
    ledger.import_(project.write_lines("decisions.jsonl", [row]))
    own = [ledger.add("decision", title).id for title in ("Use cron", "Keep one folder")]

    said = project.run("set", "accepted", "--kind", "decision", "--yes").stdout

    assert "2 changed, 1 not" in said and "decisions.jsonl:1" in said
    command = said.rpartition("`ledger ")[2].partition("`")[0].split()
    assert "takes it back" not in project.run(*command).stdout
    assert [ledger.show(each).status for each in own] == ["proposed"] * 2
