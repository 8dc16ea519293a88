import itertools
import os
import random
import shutil

import pytest

from tests.share.kills import killed, publish, receive
from tests.share.support import call, clone, made_records, shared_files, swap
from tests.share.walk import Walk


@pytest.mark.parametrize("seed", range(int(os.environ.get("SHARE_WALKS", "1"))))
def test_three_clones_converge_whatever_git_does(tmp_path, seed):
    walk = Walk(tmp_path, seed)
    walk.run(int(os.environ.get("SHARE_STEPS", "45")))
    walk.check()


def test_the_order_in_which_files_arrive_makes_no_difference(first):
    call(first, "share", findings=True)
    for kind in ("finding", "decision", "decision"):
        call(first, "add", kind, f"A {kind}")
    first.commit()
    second = clone(first, "second", trusted=True)
    for machine, id, status, by in (
        (first, "FND-1", "resolved", None),
        (first, "FND-1", "open", None),
        (second, "FND-1", "dismissed", None),
        (second, "DEC-1", "accepted", None),
        (first, "DEC-1", "superseded", "DEC-2"),
    ):
        call(machine, "set", id, status, reason=f"It is {status}", by=by)
        call(machine, "sync")
    late = [clone(first, f"late-{seed}") for seed in range(3)]
    swap(first, second)

    for seed, machine in enumerate(late):
        files, folder = shared_files(first), shared_files(machine)[0].parent
        shared_files(machine)[0].unlink()
        call(machine, "trust")
        for file in random.Random(seed).sample(files, len(files)):
            shutil.copy(file, folder)
            call(machine, "list")
        assert made_records(machine) == made_records(first) == made_records(second)
    assert [each[3] for each in made_records(first).values()] == ["open", "superseded", "proposed"]


def test_a_kill_at_any_step_of_publishing_loses_and_doubles_nothing(first):
    acknowledged = {call(first, "add", "task", "Before").uid}
    for step in itertools.count(1):
        was_killed = killed(publish, first, step)
        uid = (first.root.parent / f"acknowledged-{step}").read_text()
        acknowledged |= {uid, call(first, "add", "task", f"After {step}").uid}
        if not was_killed:
            break
    first.commit()
    second = clone(first, "second")

    assert step > 4
    assert made_records(second).keys() == acknowledged
    assert {each.version for each in call(second, "list").records} == {1}
    assert call(second, "list").degraded == []


def test_a_kill_at_any_step_of_receiving_loses_and_doubles_nothing(first):
    call(first, "add", "task", "Move the schema")
    call(first, "set", "TSK-1", "done")
    call(first, "sync")
    call(first, "add", "task", "Backfill")
    first.commit()
    expected = made_records(first)
    for step in itertools.count(1):
        second = clone(first, f"second-{step}")
        with second.open() as ledger:
            assert ledger.memory.count() == 0
        was_killed = killed(receive, second, step)
        assert made_records(second) == expected
        assert call(second, "show", "TSK-1").version == 2
        assert call(second, "verify").ok
        if not was_killed:
            break

    assert step > 4
