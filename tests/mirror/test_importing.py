import json
import os
import subprocess
import time

import pytest

from ledger import Draft, InvalidInput, hookimpl
from ledger.errors import MirroredRecord
from ledger.mirror.diff import parsed_file
from tests.mirror.files import BEADS, adr, beads, entry, journal, notes, statuses
from tests.support import LEDGER


def tasks(count, status="open"):
    return [
        {"kind": "task", "id": f"T-{n}", "title": f"Task {n}", "status": status}
        for n in range(count)
    ]


def test_a_second_import_adds_no_event(project, ledger):
    project.write("tracker.jsonl", beads(a1="open", a2="closed"))
    first, second = ledger.import_("tracker.jsonl"), ledger.import_("tracker.jsonl")
    assert (first.added, first.changed, first.unchanged) == (2, 0, 0)
    assert (second.events, second.added, second.unchanged) == (0, 0, 2)


def test_nor_does_one_after_the_cache_is_lost_or_scrambled(project, ledger):
    project.write("notes.md", "## Undated\n\nFOLLOW-UP: rotate the signing key\n")
    ledger.import_("notes.md")
    for path in (project.store / "mirror").rglob("*.json"):
        path.write_bytes(path.read_bytes()[::-1])
    os.utime(project.root / "notes.md", (0, 0))
    assert ledger.sync().events == 0


def test_a_mirrored_status_belongs_to_its_file(project, ledger):
    project.write(BEADS, beads(a1="open", a2="open"))
    ledger.init()
    with pytest.raises(MirroredRecord, match=r"issues\.jsonl:2"):
        ledger.set("bd-a2", "done")
    assert ledger.show("bd-a2").actor.role == "file"


def test_every_file_of_a_folder_is_imported_or_skipped_with_a_reason(project, ledger):
    project.write("stuff/0001-queues.md", adr(1, "Use queues"))
    project.write("stuff/empty.md", "")
    project.write("stuff/logo.png", b"\x89PNG\0\0\1")
    project.write("stuff/0001-queues.md.tmp", adr(1, "Use queues"))
    report = ledger.import_("stuff")
    assert report.added == 1
    assert {each.path: each.reason for each in report.skipped} == {
        "stuff/empty.md": "It is empty.",
        "stuff/logo.png": "It is binary, or half-written.",
        "stuff/0001-queues.md.tmp": "It is hidden, temporary or a backup.",
    }


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("gone.jsonl", None, "does not exist"),
        ("empty.jsonl", "", "is empty"),
        ("code.py", "print(1)\n", "no known format"),
        ("broken.jsonl", '{"kind": "task", "title"\n', "not valid JSON"),
        ("huge.md", "x" * 16_000_001, "limit for text is 16 MB"),
        ("long.jsonl", '{"a": "' + "x" * 17_000_000, "line over the limit"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_named_file_that_cannot_be_read_is_an_error_and_changes_nothing(
    project, ledger, name, content, cause
):
    if content is not None:
        project.write(name, content)
    before = ledger.log().total
    with pytest.raises(InvalidInput, match=cause):
        ledger.import_(name)
    project.write(name, beads(a1="open"))
    assert (ledger.list().total, ledger.log().total) == (0, before)


def test_the_command_exits_2_and_names_the_cause(project):
    project.json("init")
    done = project.run("import", "nowhere.md")
    assert done.returncode == 2
    assert "nowhere.md: It does not exist" in done.stderr


def test_a_pipe_is_refused_rather_than_waited_for(project, ledger):
    os.mkfifo(project.root / "pipe.md")
    with pytest.raises(InvalidInput, match="not a regular file"):
        ledger.import_("pipe.md")


def test_one_bad_file_or_line_does_not_stop_the_rest(project, ledger):
    project.write("a.jsonl", beads(a1="open") + "{oops\n" + beads(a2="open"))
    report = ledger.import_("missing.md", "a.jsonl")
    assert report.added == 2
    assert [each.path for each in report.skipped] == ["missing.md"]
    assert any(warning.startswith("a.jsonl:2:") for warning in report.warnings)
    assert ledger.sync().warnings == report.warnings


def test_a_record_too_large_to_store_is_left_out_by_line(project, ledger):
    project.write_lines(
        "a.jsonl", [{"kind": "fact", "title": "Big", "text": "x " * 2_100_000}, *tasks(1)]
    )
    report = ledger.import_("a.jsonl")
    assert report.added == 1
    assert "a.jsonl:1: It was left out" in report.warnings[0]


def test_a_format_that_raises_loses_only_its_own_file(project):
    class Fragile:
        name, patterns = "fragile", ["*.frag"]

        def detect(self, file):
            return 100 * file.path.endswith(".frag")

        def parse(self, file):
            yield Draft("fact", "Half of it")
            raise KeyError("boom")

        @hookimpl
        def register_sources(self):
            return [self]

    project.write("a.frag", "x")
    project.write(BEADS, beads(a1="open"))
    with project.open(plugins=[Fragile()]) as ledger:
        report = ledger.init()
        assert [record.id for record in ledger.list().records] == ["bd-a1"]
    assert "plugin fragile failed: KeyError" in report.skipped[0].reason


def test_standard_input_is_imported_once_and_not_mirrored(project):
    project.json("init")
    rows = "".join(json.dumps(row) + "\n" for row in tasks(2))
    assert project.json("import", "-", stdin=rows)["added"] == 2
    assert project.json("import", "-", stdin=rows)["events"] == 0
    closed = project.json("set", "T-1", "done")
    assert (closed["status"], closed["source"]) == ("done", None)
    assert project.json("import", "-", stdin=rows)["events"] == 0


def test_both_of_a_records_times_are_kept(project, ledger):
    dates = {"created_at": "2025-01-02", "updated_at": "2025-03-04"}
    project.write_lines("a.jsonl", [{**tasks(1)[0], **dates}])
    ledger.import_("a.jsonl")
    task = ledger.show("T-0")
    assert {"created_at": task.created_at[:10], "updated_at": task.updated_at[:10]} == dates


def test_two_records_with_one_id_are_both_kept(project, ledger):
    project.write("docs/adr/0005-kafka.md", adr(5, "Use Kafka"))
    project.write("docs/adr/0005-redis.md", adr(5, "Use Redis", "Rejected"))
    ledger.init()
    assert statuses(ledger, "decision") == {"Use Kafka": "accepted", "Use Redis": "rejected"}
    assert ledger.init().events == 0


def test_an_entry_written_twice_in_one_file_is_kept_twice(project, ledger):
    project.write("DEVLOG.md", journal(*[entry("2026-03-01", "Deploy", "It went well.")] * 3))
    ledger.init()
    assert len(notes(ledger)) == 3
    assert ledger.init().events == 0


def test_a_file_of_many_batches_is_mirrored_like_any_other(project, ledger, monkeypatch):
    monkeypatch.setattr(parsed_file, "BATCH", 10)
    twins = [{"kind": "fact", "title": "Twin"}]
    project.write_lines("big.jsonl", twins + tasks(35) + twins)
    assert ledger.import_("big.jsonl").added == 37
    project.write_lines("big.jsonl", twins + tasks(30, "done")[1:] + twins)
    report = ledger.sync()
    assert (report.added, report.changed, report.unchanged) == (0, 35, 2)
    missing = [each.id for each in ledger.list().records if each.missing_from_source]
    assert missing == ["T-0", "T-30", "T-31", "T-32", "T-33", "T-34"]


def test_a_conflict_late_in_such_a_file_changes_nothing(project, ledger, monkeypatch):
    monkeypatch.setattr(parsed_file, "BATCH", 10)
    path = project.write_lines("big.jsonl", tasks(30))
    ledger.import_("big.jsonl")
    project.write_lines("big.jsonl", tasks(30, "done"))
    path.write_text(path.read_text() + "<<<<<<< HEAD\n=======\n>>>>>>> other\n")
    assert ledger.sync().events == 0


def test_importers_running_at_once_double_nothing(project):
    project.json("init")
    project.write_lines("big.jsonl", tasks(1500) + [{"kind": "fact", "title": "No id"}] * 2)
    command = [*LEDGER, "import", "big.jsonl", "--json"]
    running = [
        subprocess.Popen(command, cwd=project.root, stdout=subprocess.PIPE) for _ in range(3)
    ]
    reports = [json.loads(each.communicate(timeout=200)[0]) for each in running]
    assert sum(report["added"] for report in reports) == 1502
    assert project.json("list", "--limit", "1")["total"] == 1502


def test_a_killed_import_is_finished_by_the_next_sync(project, ledger):
    ledger.init()
    project.write_lines("big.jsonl", tasks(3000))
    script = (
        "from ledger import Ledger; from ledger.mirror.diff import parsed_file; import time\n"
        "parsed_file.BATCH = 1000\n"
        "ledger = Ledger.open()\n"
        "ledger.progress = lambda task, done, total: done >= 1000 and time.sleep(600)\n"
        "ledger.import_('big.jsonl')"
    )
    with subprocess.Popen([LEDGER[0], "-c", script], cwd=project.root) as importer:
        while ledger.log(limit=0).total < 1000 and importer.poll() is None:
            time.sleep(0.05)
        ledger.add("fact", "Others can write between batches")
        importer.kill()
    report = ledger.sync()
    assert (report.added, report.unchanged) == (2000, 1000)
    assert ledger.verify().ok


def test_a_forgotten_source_leaves_its_records_to_the_ledger(project, ledger):
    project.write(BEADS, beads(a1="open"))
    ledger.init()
    assert [(each.path, each.format, each.records) for each in ledger.sources().sources] == [
        (BEADS, "beads", 1)
    ]
    ledger.forget(".beads")
    project.write(BEADS, beads(a1="closed", a2="open"))
    assert ledger.init().events == 0
    assert ledger.sources().total == 0
    assert ledger.set("bd-a1", "deferred").status == "deferred"

    ledger.import_(BEADS)
    project.write(BEADS, beads(a1="closed", a2="closed"))
    assert set(statuses(ledger, "task").values()) == {"done"}
    with pytest.raises(InvalidInput, match="not a source"):
        ledger.forget("README.md")


@pytest.mark.parametrize("is_piped", [True, False])
def test_an_import_does_not_revive_a_dead_decision(project, ledger, monkeypatch, is_piped):
    ledger.add("decision", "Poll the feed", id="DR-1", status="accepted")
    ledger.set("DR-1", "deprecated", reason="Too slow.")
    row = {"kind": "decision", "id": "DR-1", "title": "Poll the feed", "status": "accepted"}
    path = project.write_lines("rows.jsonl", [row])
    with path.open() as stream:
        monkeypatch.setattr("sys.stdin", stream)
        assert "cannot be revived" in ledger.import_("-" if is_piped else path).warnings[0]
    assert ledger.check("As DR-1 requires, we will poll hourly.").action == "hold"
