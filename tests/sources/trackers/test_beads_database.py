"""beads with its issues in Dolt. A script stands in for `bd`, and prints what its export does."""

import json
import os

import pytest

from ledger import InvalidInput

DOLT = json.dumps({"database": "dolt", "backend": "dolt", "dolt_mode": "embedded"})
PLAN = "Next we will implement pot-7fq."


def bead(status, id="pot-7fq", **more):
    return {"_type": "issue", "id": id, "title": f"Price {id}", "status": status, **more}


def gaps(ledger):
    return [
        each for each in ledger.coverage().gaps if each.command.startswith("ledger connect beads")
    ]


@pytest.fixture
def tracker(project, monkeypatch):
    if os.name == "nt":
        pytest.skip("the stand-in for bd is a shell script")
    program = project.write("../bin/bd", '#!/bin/sh\n[ "$*" = export ] && exec cat ../database\n')
    program.chmod(0o700)
    monkeypatch.setenv("PATH", f"{program.parent.resolve()}{os.pathsep}{os.environ['PATH']}")
    project.write(".beads/metadata.json", DOLT)
    return lambda *rows: project.write_lines("../database", rows)


def test_an_unseen_tracker_is_named_until_it_is_connected(tracker, ledger):
    tracker(bead("closed"))
    ledger.init()
    [gap] = gaps(ledger)
    assert ("Dolt" in gap.message, gap.command) == (True, "ledger connect beads")

    assert ledger.connect("beads").added == 1
    assert (gaps(ledger), ledger.check(PLAN).action) == ([], "hold")


def test_an_old_export_does_not_pass_for_live_and_is_taken_over(tracker, project, ledger):
    note = "FOLLOW-UP: weigh the loaves"
    project.write_lines(".beads/issues.jsonl", [bead("open", notes=note)])
    tracker(bead("closed", notes=note))
    ledger.init()
    ledger.set("FUP-1", "done")
    exported = ledger.show("pot-7fq")
    assert "may be stale" in ledger.check(PLAN).context
    assert "may be stale" in gaps(ledger)[0].message

    ledger.connect("beads")
    ledger.sync()

    assert [(each.uid, each.status) for each in ledger.list("task").records] == [
        (exported.uid, "done")
    ]
    assert [each.status for each in ledger.list("followup").records] == ["done"]
    assert "may be stale" not in ledger.check(PLAN).context


@pytest.mark.parametrize("config", ["export.auto: true\n", "export:\n  path: x\n  auto: true\n"])
def test_an_export_that_beads_keeps_current_is_live(tracker, project, ledger, config):
    project.write(".beads/config.yaml", config)
    project.write_lines(".beads/issues.jsonl", [bead("open")])
    ledger.init()

    assert (gaps(ledger), "may be stale" in ledger.check(PLAN).context) == ([], False)


def test_a_redirect_is_named(project, ledger):
    project.write_lines(".beads/issues.jsonl", [bead("open")])
    project.write(".beads/.gitignore", "redirect\n")
    project.write(".beads/redirect", "../tracker/.beads\n")
    ledger.init()

    assert "../tracker/.beads" in gaps(ledger)[0].message


def test_an_issue_closed_during_a_session_holds_the_next_plan(tracker, ledger):
    tracker(bead("open"))
    ledger.connect("beads")
    assert ledger.check(PLAN).action == "pass"
    tracker(bead("closed"))

    assert ledger.check(PLAN).action == "hold"


def test_a_failed_or_empty_export_loses_nothing(tracker, project, ledger):
    tracker(bead("closed"))
    ledger.connect("beads")

    tracker()
    assert "printed no issues" in ledger.sync().warnings[0]
    (project.root.parent / "database").unlink()
    verdict = ledger.check(PLAN)

    assert (verdict.action, "exited with 1" in verdict.degraded[0]) == ("hold", True)
    assert not ledger.show("pot-7fq").missing_from_source


def test_what_cannot_be_connected_is_named(ledger):
    with pytest.raises(InvalidInput, match=r"no \.beads folder"):
        ledger.connect("beads")
    with pytest.raises(InvalidInput, match="Use one of: beads, github"):
        ledger.connect("jira")
    with pytest.raises(InvalidInput, match="not connected"):
        ledger.disconnect("beads")
