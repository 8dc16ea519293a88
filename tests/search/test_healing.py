"""Whatever happens to the index, recall answers, says so, and mends it."""

import os
import random
import shutil
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest
from filelock import FileLock

from ledger.search import follower

QUERY = "gasket number 7"


@pytest.fixture
def index(project):
    rows = [{"kind": "task", "id": f"id-{n}", "title": f"Gasket number {n}"} for n in range(1, 301)]
    project.write_lines("tasks.jsonl", rows)
    with project.open() as ledger:
        ledger.import_(project.root / "tasks.jsonl")
    return project.store / "index"


def largest(index, suffix):
    return max(index.glob(f"*.{suffix}"), key=lambda path: path.stat().st_size)


def flip_a_byte(path):
    with path.open("r+b") as stream:
        stream.seek(path.stat().st_size // 3)
        byte = stream.read(1)[0]
        stream.seek(-1, os.SEEK_CUR)
        stream.write(bytes([byte ^ 0x55]))


def busy_threads():
    states = []
    for thread in Path("/proc/self/task").glob("*"):
        with suppress(OSError):  # It has just ended.
            states.append((thread / "stat").read_text().rpartition(")")[2].split()[0])
    return sum(state in "RD" for state in states)


def wait_for_tantivy():
    """Just after opening an index it reads it again in a thread, which a cut file would kill."""
    deadline, quiet = time.monotonic() + 10, 0
    while quiet < 3 and time.monotonic() < deadline:
        time.sleep(0.01)
        quiet = quiet + 1 if busy_threads() <= 1 else 0


def cut_short(index):
    wait_for_tantivy()
    os.truncate(largest(index, "store"), 10)


def scramble(index):
    wait_for_tantivy()
    for path in index.iterdir():
        path.write_bytes(random.Random(1).randbytes(path.stat().st_size))


def replace_with_a_file(index):
    shutil.rmtree(index)
    index.write_text("not a folder")


HARMS = {
    "deleted": shutil.rmtree,
    "scrambled": scramble,
    "a file instead": replace_with_a_file,
    "cut short": cut_short,
    "a segment gone": lambda index: largest(index, "term").unlink(),
    "no list of segments": lambda index: (index / "meta.json").write_text("[]"),
    "a byte of the postings": lambda index: flip_a_byte(largest(index, "idx")),
    "a byte of the lengths": lambda index: flip_a_byte(largest(index, "fieldnorm")),
}


def ranking(found):
    return [(hit.id, round(hit.score, 6)) for hit in found.hits]


@pytest.mark.parametrize("harm", HARMS)
def test_a_harmed_index_gives_the_same_hits_says_degraded_and_heals(ledger, index, harm):
    before = ledger.recall(QUERY)
    HARMS[harm](index)

    during, after = ledger.recall(QUERY), ledger.recall(QUERY)

    assert before.hits[0].id == "id-7"
    assert ranking(during) == ranking(after) == ranking(before)
    assert "search index" in during.degraded[0]
    assert before.degraded == after.degraded == []


def test_only_its_owner_can_read_the_index(index):
    assert {path.stat().st_mode & 0o077 for path in (index, *index.iterdir())} == {0}


def test_a_plan_is_still_held_while_the_index_is_scrambled(project, ledger, index):
    ledger.add("decision", "Never reuse a gasket", text="A reused gasket leaks coolant.")
    project.write(".ledger/config.toml", "hold_unread = true\n")
    scramble(index)

    verdict = project.json("check", "-", stdin="Reuse each coolant gasket.", exit_code=1)

    assert verdict["degraded"]
    assert "degraded" in verdict["context"]


def test_the_start_of_a_session_finds_damage_that_left_no_trace(ledger, index, monkeypatch):
    monkeypatch.setattr("ledger.search.integrity._ALWAYS_CHECKED_BYTES", 0)
    path = largest(index, "fieldnorm")
    status = path.stat()
    flip_a_byte(path)
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))

    assert "checksum" in ledger.check("", "session-start").degraded[0]
    assert ledger.recall(QUERY).hits[0].id == "id-7"
    assert ledger.check("", "session-start").degraded == []


def test_decision_points_alone_rebuild_it_a_slice_at_a_time(project, index, monkeypatch):
    monkeypatch.setattr(follower, "_SLICE_SECONDS", 0)
    monkeypatch.setattr(follower, "_SCAN_SECONDS", 0)
    shutil.rmtree(index)

    def degraded():
        with project.open() as ledger:
            return " ".join(ledger.check("Replace a gasket.", "dispatch").degraded)

    assert "was missing, so this answer covers 33% of the records" in degraded()
    assert "is behind, so this answer covers 34% of the records" in degraded()
    monkeypatch.setattr(follower, "_SLICE_SECONDS", 60)
    assert degraded() == ""


def test_a_new_ledger_and_a_lagging_index_are_not_degraded(ledger):
    assert ledger.recall("anything").degraded == []
    for number in range(1, 81):
        ledger.add("task", f"Valve {number}")
        found = ledger.recall("valve")
        assert (found.total, found.degraded) == (number, [])


def test_recall_does_not_wait_for_another_process_that_is_indexing(project, ledger, index):
    with FileLock(project.store / "index.lock"):
        for number in range(50):
            ledger.add("task", f"Valve {number}")
        found = ledger.recall("valve")

    assert (found.total, found.degraded) == (50, [])


def test_an_index_of_another_ledger_is_not_believed(project, ledger, index, tmp_path):
    other = type(project).create(tmp_path / "other")
    with other.open() as theirs:
        theirs.add("task", "Gasket of someone else", id="x-1")
        shutil.copytree(index, other.store / "index")
        found = theirs.recall("gasket")

    assert [hit.id for hit in found.hits] == ["x-1"]
    assert "another ledger" in found.degraded[0]


def test_rebuilding_leaves_no_old_term_behind(project, ledger, index):
    rows = [{"kind": "task", "id": "z-1", "title": "zqxjkvw"}]
    project.json("import", project.write_lines("more.jsonl", rows))
    project.write_lines("more.jsonl", [rows[0] | {"title": "Harmless"}])

    def has_it():
        return any(b"zqxjkvw" in path.read_bytes() for path in index.iterdir())

    assert has_it()
    project.json("sync")
    ledger.rebuild()
    assert not has_it()


def test_threads_and_processes_search_while_records_arrive(project, ledger, index):
    threads = threading.active_count()

    def work(worker):
        if worker < 2:
            return [project.json("recall", QUERY)["degraded"] for _ in range(3)]
        for number in range(40):
            record = ledger.add("task", f"Part w{worker}x{number}y")
            assert ledger.recall(f"w{worker}x{number}y").hits[0].uid == record.uid
        return []

    with ThreadPoolExecutor(5) as pool:
        assert not any(map(any, pool.map(work, range(5))))
    assert ledger.recall("part").total == 120
    assert threading.active_count() == threads


def test_an_index_that_cannot_be_written_is_still_read(project, index):
    # Even root cannot open a folder as the lock file that Tantivy takes in order to read.
    for lock in (index / ".tantivy-meta.lock", project.store / "index.lock"):
        lock.unlink(missing_ok=True)
        lock.mkdir()
    files = sorted(index.iterdir())

    found = project.json("recall", QUERY)

    assert (found["hits"][0]["id"], found["total"], found["degraded"]) == ("id-7", 300, [])
    assert sorted(index.iterdir()) == files
