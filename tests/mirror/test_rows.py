"""After an edit to a tracker only its changed lines are read, and nobody can tell."""

import json
import random
import time
from dataclasses import asdict

import pytest

from ledger import Draft, hookimpl
from tests.mirror.files import BEADS, beads
from tests.support import Project


class Tally:
    """A format that notes which lines it was given."""

    name, patterns, independent_lines = "tally", ("tally.jsonl",), True

    def __init__(self):
        self.lines, self.delay = [], 0

    @hookimpl
    def register_sources(self):
        return [self]

    def detect(self, file):
        return 100 * (file.path == "tally.jsonl")

    def parse(self, file):
        for number, line in file.lines():
            self.lines.append(number)
            time.sleep(self.delay)
            name, status = json.loads(line).popitem()
            yield Draft("task", f"Count {name}", id=name, status=status, line=number)


def tally(project, **statuses):
    project.write_lines("tally.jsonl", [{name: status} for name, status in statuses.items()])


@pytest.fixture
def counted(project):
    format = Tally()
    tally(project, t1="open", t2="open", t3="open")
    project.commit()
    with project.open(plugins=[format]) as ledger:
        ledger.init()
        format.lines.clear()
        yield ledger, format


def test_only_new_and_changed_lines_are_parsed(project, counted):
    ledger, format = counted
    tally(project, t0="open", t1="open", t2="done", t3="open")

    report = ledger.sync()

    assert format.lines == [1, 3]
    assert (report.added, report.changed, report.unchanged) == (1, 1, 2)
    assert (ledger.show("t2").status, ledger.show("t3").source.line) == ("done", 4)


def test_on_a_branch_the_same_holds_for_the_committed_version(project, counted):
    ledger, format = counted
    project.git("switch", "-qc", "topic")
    ledger.sync()
    tally(project, t1="open", t2="done", t3="open")

    assert ledger.show("t2").unmerged_on == "topic"
    assert format.lines == [2, 2]


def test_a_removed_line_takes_a_whole_reading(project, counted):
    ledger, format = counted
    tally(project, t1="open", t3="open")

    assert ledger.show("t2").missing_from_source
    assert format.lines == [1, 2]


def test_damaged_notes_of_the_lines_are_not_believed(project, counted):
    ledger, format = counted
    (notes,) = project.store.glob("mirror/*/*.rows")
    notes.write_bytes(notes.read_bytes()[:-9])
    tally(project, t1="done", t2="open", t3="open")

    assert ledger.show("t1").status == "done"
    assert format.lines == [1, 2, 3]


def test_a_file_that_ran_out_of_time_stalls_only_one_check(project, counted):
    ledger, format = counted
    format.delay = 0.3
    tally(project, **{f"u{number}": "open" for number in range(20)})

    first = ledger.check("Go on.", "prompt", seconds=2.4)
    format.lines.clear()
    second = ledger.check("Go on.", "prompt", seconds=2.4)

    assert format.lines == []
    assert "behind tally.jsonl" in first.degraded[0]
    assert second.degraded == first.degraded
    format.delay = 0
    assert ledger.sync().added == 20


@pytest.mark.parametrize(
    ("encoding", "line_end"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-8", "\r")]
)
def test_an_edit_is_seen_however_the_file_is_saved(project, ledger, encoding, line_end):
    def save(**statuses):
        project.write(BEADS, beads(**statuses).replace("\n", line_end).encode(encoding))

    save(a1="open", a2="open")
    ledger.init()
    save(a0="open", a1="open", a2="closed")

    records = sorted((each.id, each.status) for each in ledger.list("task").records)
    assert records == [("bd-a0", "open"), ("bd-a1", "open"), ("bd-a2", "done")]
    assert ledger.show("bd-a1").source.line == 2


def edit_at_random(rows, chance, step):
    place = chance.randrange(len(rows))
    action = chance.choices(range(8), (5, 5, 3, 1, 1, 1, 1, 1))[0]
    issue = {"id": f"bd-{step}x", "title": f"Job {step}", "status": "open", "issue_type": "task"}
    if action == 0:
        rows.insert(place, issue | {"created_at": "2026-03-01T00:00:00Z"})
    elif action == 1:
        rows[place] = rows[place] | {"status": chance.choice(["open", "in_progress", "closed"])}
    elif action == 2:
        rows[place] = rows[place] | {"notes": f"FINDING[low]: Leak {chance.randrange(3)} is open"}
    elif action == 3:
        rows.append(rows[place] | {"id": f"{rows[place]['id']}.{step}", "title": f"Part {step}"})
    elif action == 4 and len(rows) > 1:
        del rows[place]
    elif action == 5:
        rows.append(rows.pop(place))
    elif action == 6:
        rows.append(
            rows[place] | {"title": f"Namesake {step}", "created_at": f"{2000 + step}-01-01"}
        )
    else:
        rows[place] = rows[place] | {"title": f"Retitled {step}"}


def state_of(ledger):
    names = ("id", "title", "status", "parent", "source", "missing_from_source", "unmerged_on")
    records = (ledger.show(each.uid) for each in ledger.list(["task", "finding"]).records)
    return sorted(repr([asdict(each)[name] for name in (*names, "version")]) for each in records)


@pytest.mark.parametrize("seed", range(3))
def test_it_ends_as_whole_readings_would(project, seed):
    chance, whole = random.Random(seed), Project.create(project.root.with_name("whole"))
    rows = [{"id": "bd-a", "title": "First", "status": "open", "issue_type": "task"}]
    with project.open() as by_line, whole.open() as by_file:
        for step in range(25):
            edit_at_random(rows, chance, step)
            commits = chance.random() < 0.2
            for each in (project, whole):
                each.write_lines(BEADS, rows)
                if commits or not step:
                    each.git("add", "-A")
                    each.git("commit", "-qm", f"Step {step}", "--allow-empty")
                if step == 12:
                    each.git("switch", "-qc", "topic")
            for notes in whole.store.glob("mirror/*/*.rows"):
                notes.unlink()
            reports = [each.sync() if step else each.init() for each in (by_line, by_file)]

            assert state_of(by_line) == state_of(by_file)
            assert len({(each.added, each.changed, each.unchanged) for each in reports}) == 1
        assert any(project.store.glob("mirror/*/*.rows"))
