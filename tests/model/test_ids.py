import pytest

from ledger.errors import AmbiguousId, InvalidInput, UnknownRecord


@pytest.mark.parametrize(
    ("recorded", "spellings"),
    [
        ("id-131", ["ID-131", "id131", "id-0131", "{131}", "id\u2011131"]),
        ("id-132.38", ["{132.38}", "ID-132.038"]),
        ("DR-047", ["DR-47", "dr47", "DR 47"]),
        ("ADR-0012", ["ADR 12", "adr-12", "ADR #12"]),
        ("bd-7di", ["BD-7DI"]),
    ],
)
def test_an_id_is_found_and_cited_in_its_usual_spellings(ledger, recorded, spellings):
    ledger.add("task", "Something to do", id=recorded)

    for spelling in spellings:
        assert ledger.show(spelling).id == recorded
        cited = ledger.check(f"See ({spelling}).", point="answer").citations
        assert [(each.text, each.id) for each in cited] == [(spelling, recorded)]


@pytest.mark.parametrize("other", ["id-1310", "id-131.1", "id-13", "grid-131"])
def test_a_similar_id_is_another_id(ledger, other):
    ledger.add("task", "Something to do", id="id-131")

    with pytest.raises(UnknownRecord, match=other):
        ledger.show(other)
    assert all(each.id is None for each in ledger.check(f"See {other}.", "answer").citations)


def test_a_uid_serves_wherever_an_id_does(ledger):
    task = ledger.add("task", "Something to do")

    assert ledger.set(task.uid, "done").id == task.id
    assert ledger.check(f"As in {task.uid}.", "answer").citations[0].status == "done"


def test_ids_are_given_in_order_and_skip_those_taken(ledger):
    first = ledger.add("task", "One")
    ledger.add("task", "Two", id="tsk-007")

    assert (first.id, ledger.add("task", "Three").id) == ("TSK-1", "TSK-8")


def test_a_lesson_goes_by_a_slug_of_its_title(ledger):
    first = ledger.add("lesson", "Pin the base image")
    second = ledger.add("lesson", "Pin the base image")

    assert (first.id, second.id) == ("pin-the-base-image", "LSN-1")


def test_an_id_in_use_is_refused(ledger):
    ledger.add("task", "The first", id="id-7")

    with pytest.raises(InvalidInput, match="taken by the task 'The first'"):
        ledger.add("task", "The second", id="ID-007")


def test_two_files_can_give_one_id_and_citing_it_is_ambiguous(project, ledger):
    for name in ("ours", "theirs"):
        row = {"kind": "task", "id": "job-4", "title": f"From {name}", "status": "done"}
        ledger.import_(project.write_lines(f"{name}.jsonl", [row]))

    verdict = ledger.check("Do this under job-4.")

    assert [each.standing for each in verdict.citations] == ["ambiguous"]
    assert verdict.action != "hold"
    with pytest.raises(AmbiguousId, match=r"ours\.jsonl.*theirs\.jsonl"):
        ledger.show("job-4")


def test_a_register_keeps_the_prefix_that_it_shares_with_the_ledger(project, ledger):
    earlier = ledger.add("decision", "Made in the ledger")
    rows = [{"kind": "decision", "id": f"DEC-00{n}", "title": f"Ruling {n}"} for n in (1, 2)]
    ledger.import_(project.write_lines("rulings.jsonl", rows))

    later = [ledger.add("decision", title).id for title in ("Made later", "And again")]

    assert (earlier.id, later) == ("DEC-1", ["LDEC-1", "LDEC-2"])
    assert [ledger.show(id).title for id in ("DEC-001", "DEC 1", "DEC-1", "LDEC-1")] == [
        "Ruling 1",
        "Ruling 1",
        "Made in the ledger",
        "Made later",
    ]
