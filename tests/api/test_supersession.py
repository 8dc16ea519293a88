import pytest

from ledger import InvalidInput, Link


def decide(ledger, id, replaces=None, **more):
    links = [Link("supersedes", replaces)] if replaces else []
    return ledger.add("decision", f"Choice {id[3:]}", id=id, links=links, **more)


@pytest.fixture
def chain(ledger):
    decide(ledger, "DR-1", status="accepted", at="2020-01-01")
    decide(ledger, "DR-2", "DR-1", status="accepted", at="2021-01-01")
    decide(ledger, "DR-3", "DR-2", status="accepted", at="2022-01-01")
    return ledger


def test_a_supersession_that_was_learnt_late_has_its_own_date(chain):
    statuses = [chain.show("DR-1", as_of=day).status for day in ("2020-06-01", "2021-06-01")]

    assert statuses == ["accepted", "superseded"]


def test_a_record_keeps_its_date_when_its_successor_is_replaced(chain):
    assert [chain.show(id).status_at[:4] for id in ("DR-1", "DR-2")] == ["2021", "2022"]


@pytest.mark.parametrize("end", ["deprecated", "superseded"])
def test_a_proposal_that_is_dropped_supersedes_nothing(ledger, end):
    decide(ledger, "DR-1", status="accepted")
    decide(ledger, "DR-2", "DR-1")

    ledger.set("DR-2", end)

    assert ledger.show("DR-1").status == "accepted"


def test_a_decision_that_was_in_force_still_supersedes_once_deprecated(chain):
    chain.set("DR-3", "deprecated")

    assert chain.show("DR-2").status == "superseded"


def test_naming_the_successor_of_an_overruled_record_does_not_free_it(chain):
    chain.set("DR-1", "superseded", by="DR-2", reason="Too slow")

    assert chain.set("DR-1", "superseded", by="DR-2").stored == "unchanged"
    with pytest.raises(InvalidInput, match="DR-2 supersedes DR-1"):
        chain.set("DR-1", "proposed")


def test_an_erased_successor_keeps_its_place_in_the_chain(chain):
    chain.erase("DR-2")

    assert chain.check("Follow DR-1.").citations[0].successor == "DR-3"


def test_a_lesson_is_superseded_by_one_that_named_its_slug_before_it_came(project, ledger):
    newer = {"kind": "lesson", "title": "Pin exact versions", "supersedes": "pin-major-versions"}
    ledger.import_(project.write_lines("lessons.jsonl", [newer]))

    older = ledger.add("lesson", "Pin major versions")

    assert (older.status, older.superseded_by) == ("superseded", ["pin-exact-versions"])
