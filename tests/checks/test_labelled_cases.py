import pytest

from benchmarks.checks import cases_of, measure

SETS = ["stale_citations", "triggers", "intent_guard", "over_claims"]


def texts(part):
    cases = [*part["positive"], *part["negative"]]
    return [each if isinstance(each, str) else each["text"] for each in cases]


@pytest.mark.parametrize("name", SETS)
def test_no_case_that_was_right_goes_wrong(name):
    scores = measure(name, ("tuning", "regression")).values()

    mistakes = {text for each in scores for text in (*each.missed, *each.false_alarms)}

    assert mistakes <= set(cases_of(name)["known_mistakes"])


@pytest.mark.parametrize("name", SETS)
def test_half_of_each_benchmark_was_never_tuned_on(name):
    labelled = cases_of(name)
    tuning, held_out, regression = (
        texts(labelled[part]) for part in ("tuning", "held_out", "regression")
    )

    assert len(held_out) == len(tuning) >= 50
    assert not set(held_out) & {*tuning, *regression}
