"""The parsers have their own tests. These show that mirroring loses and merges nothing."""

import json
import shutil

import pytest

from tests.mirror.files import BEADS, beads, entry, journal

FOLDERS = (
    "adr",
    "registers",
    "backlog",
    "ordna",
    "taskmaster",
    "memory",
    "mcp-memory",
    "lessons",
    "sarif",
)


def test_every_decision_of_every_project_fits_in_one_ledger(ledger, real_data):
    truth = json.loads((real_data / "truth.json").read_text(encoding="utf-8"))["decisions"]
    ledger.import_(*(real_data / folder for folder in truth))
    assert ledger.list("decision").total == sum(each["count"] for each in truth.values())


@pytest.mark.parametrize("folder", FOLDERS)
def test_each_file_is_accounted_for_and_is_read_alike_without_the_cache(
    project, ledger, real_data, folder
):
    report = ledger.import_(real_data / folder)
    files = {
        path.as_posix() for path in (real_data / folder).resolve().rglob("*") if path.is_file()
    }
    read = {each.path for each in ledger.sources().sources if not each.problem}
    assert read | {each.path for each in report.skipped} == files
    assert report.added == ledger.list().total > 0
    shutil.rmtree(project.store / "mirror")
    assert ledger.sync().events == 0


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_saving_a_file_another_way_changes_no_record(project, ledger, encoding, line_end):
    files = {
        "DEVLOG.md": journal(entry("2026-03-01", "Café", "It’s naïve.\n\nFOLLOW-UP: fix the menu")),
        BEADS: beads(a1="open", a2="closed"),
    }
    for name, text in files.items():
        project.write(name, text)
    ledger.init()
    for name, text in files.items():
        project.write(name, text.replace("\n", line_end).encode(encoding))
    report = ledger.sync()
    assert (report.events, report.skipped, report.unchanged) == (0, [], 4)
