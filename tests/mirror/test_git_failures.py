"""What git cannot or will not say is never taken for an empty answer."""

import os
import shutil

import pytest

from ledger import Ledger
from tests.mirror.files import BEADS, beads
from tests.support import Project


@pytest.fixture
def tracked(project):
    project.write(BEADS, beads(a1="open"))
    project.write("src/shop.py", "")
    project.commit("Start the shop")
    return project


def test_a_refusal_is_said_and_what_it_hid_is_read_once_it_ends(
    tracked, ledger, tmp_path, monkeypatch
):
    # The product drops git's own variables, so a wrapper sets the one that feigns another owner.
    wrapper = tmp_path / "bin" / "git"
    script = f'#!/bin/sh\nGIT_TEST_ASSUME_DIFFERENT_OWNER=1 exec "{shutil.which("git")}" "$@"\n'
    Project(wrapper.parent).write("git", script).chmod(0o755)
    with monkeypatch.context() as patch:
        patch.setenv("PATH", f"{wrapper.parent}{os.pathsep}{os.environ['PATH']}")
        patch.setenv("GIT_CONFIG_NOSYSTEM", "1")
        report = ledger.init()
        assert "safe.directory" in report.warnings[0]
        assert "safe.directory" in report.gaps[0].command
        assert "safe.directory" in ledger.doctor().problems[0]
        assert "safe.directory" in ledger.check("Do bd-a1.").degraded[0]
        assert ledger.show("bd-a1").status == "open"
    assert ledger.check("Do bd-a1.").degraded == []
    assert [each.title for each in ledger.list("journal").records] == ["Start the shop"]


@pytest.mark.parametrize("was_read_before", [True, False])
def test_what_a_sparse_checkout_leaves_out_is_read_from_git(tracked, ledger, was_read_before):
    tracked.git("switch", "-qc", "later")
    tracked.write(BEADS, beads(a1="closed"))
    tracked.commit()
    tracked.git("switch", "-q", "main")
    if was_read_before:
        ledger.init()
    tracked.git("sparse-checkout", "set", "src")
    assert not (tracked.root / BEADS).exists()
    assert ledger.init().warnings == []
    assert not ledger.show("bd-a1").missing_from_source
    tracked.git("merge", "-q", "later")
    assert ledger.check("Do bd-a1.").citations[0].status == "done"
    tracked.git("sparse-checkout", "disable")
    tracked.write(BEADS, beads(a1="blocked"))
    assert ledger.check("Do bd-a1.").citations[0].status == "blocked"


def test_branches_in_the_newest_ref_format_that_git_has(tmp_path, monkeypatch):
    """That is reftable from git 2.45 on. `NEWER_GIT` can name the folder of such a git."""
    if folder := os.environ.get("NEWER_GIT"):
        monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("GIT_DEFAULT_REF_FORMAT", "reftable")
    project = Project.create(tmp_path / "tabled")
    assert (project.root / ".git/reftable").is_dir() or not folder
    project.write(BEADS, beads(a1="open"))
    project.commit()
    project.git("switch", "-qc", "refunds")
    project.write(BEADS, beads(a1="closed"))
    with Ledger.open(project.root) as ledger:
        ledger.init()
        assert ledger.add("journal", "A note").actor.branch == "refunds"
        assert ledger.show("bd-a1").unmerged_on == "refunds"
