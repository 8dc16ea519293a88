import pytest


def cited(ledger, text):
    return [each.id for each in ledger.check(text, "prompt").citations]


@pytest.fixture
def records(ledger):
    for name in ("task-2", "task-3", "id-131", "id-1310", "id-131.19"):
        ledger.add("task", "Groundwork", id=name)
    for name in ("ADR-0007", "ADR-0009"):
        ledger.add("decision", "A rule", id=name)
    return ledger


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("_id-131_, __ADR 7__ and *id1310*.", ["id-131", "ADR-0007", "id-1310"]),
        ("ID-131.19's notes, then {131}.", ["id-131.19", "id-131"]),
        ("按照ＡＤＲ－７执行", ["ADR-0007"]),
        ("ADRs 7 and 9; tasks 2, 3.", ["ADR-0007", "ADR-0009", "task-2", "task-3"]),
        ("Task #2 takes 3 days.", ["task-2"]),
        ("## Task 2: dig\n## Task 3: plant\nDo it after task 2, as in task-3.", ["task-3"]),
        ("A valid-131 grid-131 in utf-8, see 0007-notes.md", []),
    ],
)
def test_ids_are_found_as_people_write_them(records, text, expected):
    assert cited(records, text) == expected


def test_a_link_to_a_decisions_file_cites_it(project, ledger):
    project.write("docs/adr/0007-poll.md", "# 7. Poll\n\n## Status\n\nRejected\n")
    ledger.init()

    held = ledger.check("We follow [the rule on jobs](docs/adr/0007-poll.md).")
    passed = ledger.check("[That idea](docs/adr/0007-poll.md) was rejected.")

    assert "stale-citation" in [each.code for each in held.notices if each.hold]
    assert "stale-citation" not in [each.code for each in passed.notices]
    assert [each.status for each in passed.citations] == ["rejected"]
