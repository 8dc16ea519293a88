import json
import shutil
import signal
import subprocess
import threading
import time
from contextlib import contextmanager

import pytest

from ledger import InvalidInput
from tests.mirror.files import BEADS, adr, beads, entry, journal
from tests.support import LEDGER


def wait_for(ledger, words):
    """Looks only at the log, which does no catching up of its own."""
    deadline = time.monotonic() + 60
    while words not in repr(ledger.log().events):
        assert time.monotonic() < deadline, f"{words!r} never arrived"
        time.sleep(0.02)


@contextmanager
def watching(project, **options):
    stop, started, reports = threading.Event(), threading.Event(), []

    def heard(report):
        reports.append(report)
        started.set()

    with project.open() as ledger:
        thread = threading.Thread(
            target=ledger.watch, args=[heard], kwargs={"stop": stop, **options}
        )
        thread.start()
        try:
            assert started.wait(60)
            yield reports
        finally:
            stop.set()
            thread.join()


def no_events(*folders, stop_event, **options):
    while not stop_event.wait(0.05):
        yield set()


def too_many_watches(*folders, **options):
    yield set()
    raise OSError("OS file watch limit reached")


@pytest.mark.parametrize("events", ["real", "polled", no_events, too_many_watches])
def test_saves_reach_the_ledger_whatever_becomes_of_file_events(
    project, ledger, monkeypatch, events
):
    if callable(events):
        monkeypatch.setattr("watchfiles.watch", events)
    project.write(BEADS, beads(a1="open"))
    ledger.init()
    with watching(project, poll=events == "polled"):
        project.write(".beads/next", beads(a1=("open", "Saved atomically"))).replace(
            project.root / BEADS
        )
        wait_for(ledger, "Saved atomically")
        project.write("docs/adr/0001-a.md", adr(1, "In a new folder"))
        wait_for(ledger, "In a new folder")
        shutil.rmtree(project.root / "docs")
        project.write("docs/adr/0002-b.md", adr(2, "In its replacement"))
        wait_for(ledger, "In its replacement")


def test_a_bad_file_or_config_is_reported_once_and_stops_nothing(project, ledger):
    project.write(BEADS, beads(a1="open"))
    ledger.init()
    with watching(project) as reports:
        config = project.write(".ledger/config.toml", "gate = ")
        while not any("Still watching" in str(each.warnings) for each in reports):
            time.sleep(0.02)
        config.unlink()
        project.write(BEADS, "<<<<<<< HEAD\n")
        for title in ("First", "Second"):
            project.write("DEVLOG.md", journal(entry("2026-03-01", title, "Written.")))
            wait_for(ledger, title)
    warnings = [warning for each in reports for warning in each.warnings]
    assert len(warnings) == len(set(warnings))
    assert any(BEADS in warning for warning in warnings)


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_one_watcher_runs_at_a_time_and_stops_cleanly(project, ledger, ending):
    ledger.init()
    project.write(BEADS, beads(a1="open"))
    with subprocess.Popen(
        [*LEDGER, "watch", "--json"], cwd=project.root, stdout=subprocess.PIPE
    ) as watcher:
        try:
            wait_for(ledger, "Work on a1")
            with pytest.raises(InvalidInput, match="already running"):
                ledger.watch()
        finally:
            watcher.send_signal(ending)
        output = watcher.communicate(timeout=60)[0]
    if ending != signal.SIGKILL:
        assert (watcher.returncode, json.loads(output)["added"]) == (0, 1)
    with watching(project) as reports:
        assert reports[0].events == 0
