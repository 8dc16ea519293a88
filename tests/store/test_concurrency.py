"""Many writers at once, and those who follow them."""

import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from ledger import Actor
from tests.store.support import follow_in_thread, start, store_of, titles

WRITERS, EACH = 8, 20
# Forked, since starting Python eight times would take longer than all the writes.
WRITING = """
import json
import threading
import time, multiprocessing
import ledger.store.transaction as _
from ledger.errors import VersionConflict

def write(name):
    with Ledger.open() as own:
        all_ready.wait()
        own.add("fact", "Shared", key="shared")
        try:
            won = bool(own.set("prize-1", "done", expected_version=1))
        except VersionConflict:
            won = False
        return won, [own.add("task", f"{name} {n}").title for n in range(each)]

writers, each = map(int, sys.argv[1:])
forking = multiprocessing.get_context("fork")
all_ready = forking.Barrier(writers)
with forking.Pool(writers) as pool:
    print(json.dumps(pool.map(write, range(writers), chunksize=1)))
"""


@pytest.mark.usefixtures("backend")
def test_eight_processes_lose_nothing_and_a_follower_skips_nothing(project, any_ledger):
    start_at = any_ledger.add("task", "Prize", id="prize-1").position
    count = WRITERS * EACH + 2
    seen = follow_in_thread(any_ledger, start_at, count)
    with start(project, WRITING, WRITERS, EACH) as writers:
        said = json.loads(writers.stdout.read())
    assert sum(won for won, _ in said) == 1
    acknowledged = [title for _, added in said for title in added]
    assert len(acknowledged) == WRITERS * EACH
    assert sorted(titles(any_ledger)) == sorted([*acknowledged, "Prize", "Shared"])
    assert len({record.id for record in any_ledger.list().records}) == count
    assert [seen.get(timeout=60) for _ in range(count)] == any_ledger.log(start_at).events
    assert any_ledger.verify().ok


def test_threads_share_one_ledger(any_ledger):
    def write_and_read(number):
        added = any_ledger.add("task", f"Task {number}")
        assert added.uid in [record.uid for record in any_ledger.list().records]
        return added.id

    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(write_and_read, range(64)))) == 64
    assert any_ledger.verify().ok


@pytest.mark.parametrize("team", [False, True])
def test_a_race_to_create_the_ledger_makes_one(project, request, team):
    if team:
        request.getfixturevalue("team_url")

    def begin(number):
        with project.open() as ledger:
            ledger.init()
            ledger.add("task", f"Task {number}")

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(begin, range(6)))
    with project.open() as ledger:
        assert ledger.list().total == 6
        assert [event.type for event in ledger.log().events].count("ledger.created") == 1
        assert ledger.verify().ok


def test_a_writer_that_never_pauses_does_not_starve_another(project, any_ledger):
    any_ledger.lock_timeout, stop = 20, threading.Event()

    def hog():
        with store_of(project) as store:
            while not stop.is_set():
                with store.transaction(Actor()):
                    turns.append(time.sleep(0.05))

    turns = []
    with ThreadPoolExecutor() as pool:
        pool.submit(hog)
        try:
            while not turns:
                time.sleep(0.01)
            stored = {any_ledger.add("task", f"Between {n}").stored for n in range(5)}
        finally:
            stop.set()
    assert stored == {"recorded"}
