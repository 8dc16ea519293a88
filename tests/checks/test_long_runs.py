"""A pattern that backtracks over one of these runs takes from minutes to years."""

import pytest


@pytest.mark.parametrize("piece", ["0123456789abcdef", "-"])
def test_a_long_run_without_spaces_changes_no_verdict(ledger, piece):
    ledger.add("decision", "Never use Redis", status="accepted")
    said = "As we decided, the dump is {} end."

    short, long = (
        ledger.check(said.format(piece * (length // len(piece))), "answer")
        for length in (64, 90_000)
    )

    assert (long.action, long.degraded) == (short.action, [])


def test_a_long_number_before_an_id_does_not_stall_the_gate(ledger):
    ledger.add("task", "Add mentions", id="task-1", status="done")

    verdict = ledger.check(f"{'1' * 60}! task-1 needs a trigger.", "plan")

    assert ([each.id for each in verdict.citations], verdict.degraded) == (["task-1"], [])
