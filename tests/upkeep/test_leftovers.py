import os
import shutil
import time

from ledger.location import personal_folder
from tests.queue.support import linked_worktree
from tests.support import Project


def kinds(found):
    return sorted(each.kind for each in found)


def test_a_removed_worktrees_cache_and_a_cut_off_write_are_reported_and_pruned(project, ledger):
    project.write_lines("tasks.jsonl", [{"kind": "task", "title": "A", "id": "T-1"}])
    ledger.import_(project.root / "tasks.jsonl")
    gone, kept = (linked_worktree(project, name) for name in ("gone", "kept"))
    for each in (gone, kept):
        with each.open() as there:
            there.sync()
    project.git("worktree", "remove", gone.root)
    partials = [project.store / ".head.00.partial", personal_folder() / ".a.json.00.partial"]
    for path in partials:
        path.write_bytes(b"half")
        os.utime(path, (time.time() - 60,) * 2)
    download = project.write("video.partial", "the user's own")
    caches = set((project.store / "mirror").iterdir())

    report = ledger.doctor()
    assert (report.ok, kinds(report.leftovers)) == (True, ["cache", "partial", "partial"])
    assert all(path.exists() for path in partials)

    assert kinds(ledger.doctor(prune=True).pruned) == ["cache", "partial", "partial"]
    assert len(caches - set((project.store / "mirror").iterdir())) == 1
    assert [path.exists() for path in (*partials, download)] == [False, False, True]
    assert ledger.doctor().leftovers == []


def test_a_deleted_clones_snapshots_outlast_a_prune_until_they_are_old(ledger, tmp_path):
    ledger.add("task", "Ours")
    other = Project.create(tmp_path / "other")
    with other.open() as there:
        there.init()
    assert ledger.doctor().leftovers == []
    shutil.rmtree(other.root)

    [spared] = ledger.doctor(prune=True).leftovers
    assert str(other.root) in spared.message

    assert kinds(ledger.doctor(prune=True, keep_days=0).pruned) == ["snapshot"]
    assert len(list((personal_folder() / "snapshots").iterdir())) == 1


def test_a_lease_that_ends_far_ahead_is_a_fault_until_it_is_pruned(project, ledger):
    for title in ("Held for a year", "Held for an hour"):
        ledger.add("finding", title)
    ledger.findings.claim(lease=365 * 86_400)
    ledger.findings.claim(lease=3600)

    report = ledger.doctor()
    assert (report.ok, kinds(report.leftovers)) == (False, ["lease"])

    assert "pruned: FND-1 is out of" in project.run("doctor", "--prune").stdout
    assert ledger.findings.claim().finding.title == "Held for a year"
    assert not ledger.findings.claim()
    assert ledger.verify().ok
