import pytest

from tests.checks.support import recalled

BODY = "Zip archives made every clone of the repository slow, so they live in the artefact bucket."


@pytest.fixture
def stocked(ledger):
    ledger.add("decision", "Keep binaries out of git", id="DR-1", text=BODY, status="accepted")
    ledger.add("decision", "Sign each commit", id="DR-2", status="accepted")
    ledger.add("task", "Try Nomad for the batch jobs", id="T-1", status="cancelled")
    return ledger


def test_a_prompt_recalls_a_title_by_its_subject_and_only_once(stocked):
    first, second = (stocked.check("the clone is full of zips", "prompt", "s") for _ in range(2))

    assert recalled(first) == ["DR-1"]
    assert "artefact bucket" not in first.context
    assert second.context == ""


@pytest.mark.parametrize("prompt", ["ok commit that", "make the icon bigger", "thanks, go on"])
def test_an_ordinary_prompt_recalls_nothing(stocked, prompt):
    assert stocked.check(prompt, "prompt").context == ""


def test_at_most_three_are_given_and_no_more_the_second_time(ledger):
    for number in range(5):
        ledger.add("decision", f"Glaze kiln rule {number}", status="accepted")
        ledger.add("lesson", f"Glaze kiln lesson {number}")

    counts = [len(ledger.check("debug the glaze kiln", "prompt", "s").recalled) for _ in range(2)]

    assert counts == [3, 0]


def test_copies_of_one_lesson_are_shown_once(project, ledger):
    rows = [{"kind": "lesson", "id": f"L-{n}", "title": "Dry the glaze slowly"} for n in (1, 2)]
    ledger.import_(project.write_lines("lessons.jsonl", rows))

    assert len(ledger.check("the glaze will not dry", "prompt").recalled) == 1


def test_asked_outright_it_answers_from_finished_work_and_again(stocked):
    for _ in range(2):
        assert recalled(stocked.check("did we try Nomad?", "prompt", "s")) == ["T-1"]


def test_what_is_owed_is_answered_even_after_the_digest(stocked):
    assert "No open finding" in stocked.check("what is still owed?", "prompt", "s").context
    stocked.add("followup", "Tell support", id="F-1")
    stocked.add("task", "Rate feed", id="T-2")
    stocked.check("", "session-start", "s")

    assert recalled(stocked.check("what's left?", "prompt", "s")) == ["F-1", "T-2"]


def test_the_digest_has_the_latest_commits_in_one_line(project, stocked):
    for subject in ("Plant", "Water", "Weed", "Harvest"):
        project.commit(subject)

    assert '"Harvest"; "Weed"; "Water"\n' in stocked.check("", "session-start").context
