"""`verify` names what was done to the log, and repair never blesses it."""

import pytest

from ledger import errors
from tests.store.support import add_tasks, sql, tamper

pytestmark = pytest.mark.usefixtures("backend")

SWAP = "UPDATE {table} SET position = {to} WHERE position = {at}"


def swapping(table):
    moves = (("{b}", 999), ("{c}", "{b}"), (999, "{c}"))
    return [SWAP.format(table=table, at=at, to=to) for at, to in moves]


def deleting(condition):
    return [f"DELETE FROM {table} WHERE position {condition}" for table in ("events", "bodies")]


HARMS = {
    "text changed": (
        ["UPDATE bodies SET body = replace(body, 'Task', 'Mask') WHERE position = {b}"],
        "event {b} was changed",
    ),
    "status changed": (
        ["UPDATE events SET header = replace(header, 'open', 'done') WHERE position = {b}"],
        "event {b} was changed",
    ),
    "column changed": (
        ["UPDATE events SET type = 'task.erased' WHERE position = {b}"],
        "event {b} was changed",
    ),
    "text removed": (["DELETE FROM bodies WHERE position = {b}"], "event {b} has lost its text"),
    "removed": (deleting("= {b}"), "event {b} is missing"),
    "several removed": (deleting("IN ({b}, {c})"), "events {b} to {c} are missing"),
    "first removed": (deleting("= 1"), "event 1 is missing"),
    "reordered": ([*swapping("events"), *swapping("bodies")], "event {b} was changed or moved"),
    "truncated": (deleting(">= {c}"), "truncated or replaced: event {d} was committed"),
    "emptied": (deleting("> 0"), "truncated or replaced: event {d} was committed"),
    "prefixed": (
        ["INSERT INTO events VALUES (0, 'a', 'b', 1, 'c', 'd', 'e', 'f')"],
        "event 0 was added",
    ),
}


@pytest.mark.parametrize("harm", HARMS)
def test_harm_to_the_log_is_named_and_rebuild_refuses_to_spread_it(project, harm):
    positions = dict(zip("abcd", add_tasks(project, 4), strict=True))
    statements, expected = HARMS[harm]
    tamper(project, *(statement.format(**positions) for statement in statements))
    with project.open() as ledger:
        result = ledger.verify()
        assert not result.ok
        assert expected.format(**positions) in result.problems[0]
        with pytest.raises(errors.StoreDamaged):
            ledger.rebuild()
        assert ledger.verify() == result


def test_a_fault_is_exit_code_1(project):
    [position] = add_tasks(project, 1)
    tamper(project, f"UPDATE bodies SET body = '{{}}' WHERE position = {position}")
    assert f"event {position}" in project.json("verify", exit_code=1)["problems"][0]


def test_a_writer_that_was_open_all_along_does_not_write_over_a_truncation(project, any_ledger):
    any_ledger.add("task", "Kept")
    lost = any_ledger.add("task", "Lost").position
    tamper(project, *deleting(f"= {lost}"), f"DELETE FROM records WHERE position = {lost}")
    with pytest.raises(errors.StoreDamaged, match=f"lost event {lost}"):
        any_ledger.add("task", "In its place")


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("UPDATE records SET status = 'done' WHERE kind = 'task'", "state of job-1 differs"),
        ("UPDATE records SET state = replace(state, 'Parent', 'Other')", "state of job-1 differs"),
        ("UPDATE records SET state = 'no JSON' WHERE kind = 'task'", "state of job-1 differs"),
        ("DELETE FROM records WHERE kind = 'task'", "records has 0 wrong and 1 missing"),
        ("UPDATE aliases SET alias = 'x' WHERE prefix = 'job'", "aliases has 1 wrong and 1"),
        ("DELETE FROM deliveries", "deliveries has 0 wrong and 1 missing"),
        ("UPDATE streams SET state = '{}' WHERE uid = 'ledger'", "streams has 1 wrong"),
        ("DROP TABLE links", "links cannot be read"),
    ],
)
def test_a_state_that_left_its_log_is_named_and_rebuilt(project, any_ledger, statement, expected):
    any_ledger.add("task", "Parent", id="job-1")
    any_ledger.add("finding", "Child", parent="job-1")
    sound = any_ledger.verify()
    sql(project, statement)
    assert expected in any_ledger.verify().problems[0]
    any_ledger.rebuild()
    assert any_ledger.verify() == sound and sound.ok


def test_a_guard_that_was_removed_is_named(project, backend, any_ledger):
    sql(project, "DROP TRIGGER events_at_the_end" + ("" if backend == "sqlite" else " ON events"))
    assert any_ledger.verify().problems == ["the trigger events_at_the_end is gone or disabled"]
