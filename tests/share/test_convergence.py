import itertools
import os
import random
import shutil
import subprocess
import sys

import pytest

from tests.share.support import call, clone, made_records, shared_files, swap
from tests.share.walk import Walk

# Ends the process, with no cleaning up, just before its Nth step that changes a file or the log.
KILLED_AT = """
import itertools, os, sys
import ledger, ledger.share.receiver
from ledger.store.transaction import Transaction

steps, last, append = itertools.count(1), int(sys.argv[1]), Transaction.append

def step():
    if next(steps) == last:
        os._exit(9)

def audit(event, arguments):
    if event in ("os.rename", "os.remove") and "share" in str(arguments[0]):
        if os.path.exists(arguments[0]):
            step()

ledger.share.receiver._CHANGES_PER_COMMIT = 1
opened = ledger.Ledger.open()
if sys.argv[2] == "publishing":
    print(opened.add("task", f"Acknowledged {last}").uid, flush=True)
else:
    Transaction.append = lambda *given, **named: step() or append(*given, **named)
sys.addaudithook(audit)
opened.close() if sys.argv[2] == "publishing" else opened.list()
"""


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


def killed(project, step, work):
    command = [sys.executable, "-c", KILLED_AT, str(step), work]
    done = subprocess.run(command, cwd=project.root, capture_output=True, text=True)
    assert done.returncode in (0, 9), done.stderr
    return done


def test_a_kill_at_any_step_of_publishing_loses_and_doubles_nothing(first):
    acknowledged = {call(first, "add", "task", "Before").uid}
    for step in itertools.count(1):
        done = killed(first, step, "publishing")
        acknowledged |= {done.stdout.strip(), call(first, "add", "task", f"After {step}").uid}
        if done.returncode == 0:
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
    for step in itertools.count(1):
        second = clone(first, f"second-{step}")
        with second.open() as ledger:
            assert ledger.memory.count() == 0
        done = killed(second, step, "receiving")
        assert made_records(second) == made_records(first)
        assert call(second, "show", "TSK-1").version == 2
        assert call(second, "verify").ok
        if done.returncode == 0:
            break

    assert step > 4
