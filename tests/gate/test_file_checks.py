import shlex
from pathlib import Path

import pytest
import yaml

from ledger import InvalidInput

STALE = "Add the trigger in an id-131 migration."
SOUND = "Repaint the landing page."
ADR = "# {0}. {1}\n\nDate: 2026-01-05\n\n## Status\n\n{2}\n\n## Decision\n\n{3}\n"


@pytest.fixture
def base(project, ledger):
    ledger.add("task", "Move mentions to the new schema", id="id-131", status="done")
    project.write("docs/plans/old.md", STALE + " Soon.")
    return project.commit()


def actions(found):
    return {each.path: each.action for each in found.verdicts}


def test_several_files_get_a_verdict_each_and_the_strongest_decides(project, base):
    project.write("a.md", SOUND)
    project.write("b.md", STALE)

    found = project.json("check", "a.md", "b.md", exit_code=1)

    assert found["action"] == "hold"
    assert [(each["path"], each["action"]) for each in found["verdicts"]] == [
        ("a.md", "pass"),
        ("b.md", "hold"),
    ]
    assert found["verdicts"][1]["notices"][0]["code"] == "stale-citation"


def test_an_unreadable_file_stops_the_check_before_any_hold_is_spent(project, ledger, base):
    stale = project.write("b.md", STALE)

    with pytest.raises(InvalidInput, match=r"absent\.md"):
        ledger.check_files([stale, project.root / "absent.md"], session="s")

    assert ledger.check_files([stale], session="s").action == "hold"


def test_changed_takes_the_plans_of_this_branch_committed_or_not(project, ledger, base):
    project.git("switch", "-qc", "feature")
    project.write("docs/plans/committed.md", STALE)
    project.write("README.md", STALE + " No plan.")
    project.commit()
    project.git("switch", "-q", "main")
    project.write("docs/plans/old.md", "Rewritten on main.")
    project.commit()
    project.git("switch", "-q", "feature")
    project.write("specs/über neu.md", SOUND.encode("utf-16"))
    project.git("mv", "docs/plans/old.md", "docs/plans/archived.md")

    found = ledger.check_files(changed="main")

    assert actions(found) == {"docs/plans/committed.md": "hold", "specs/über neu.md": "pass"}


def test_changed_leaves_out_accounts_of_finished_work(project, ledger, base):
    plans = [".planning/phases/02-a/02-01-PLAN.md", "docs/plans/2026-01-02-order-summary.md"]
    accounts = [
        ".planning/phases/02-a/02-01-SUMMARY.md",
        ".planning/milestones/v1.0-phases/01-a/01-02-PLAN.md",
        "docs/plans/completed/plan-search.md",
        "specs/search/retrospective.md",
    ]
    for path in (*plans, *accounts):
        project.write(path, STALE)

    assert actions(ledger.check_files(changed="HEAD")) == dict.fromkeys(plans, "hold")


def test_a_decision_is_not_held_for_its_own_id_or_once_it_is_withdrawn(project, ledger, base):
    folder = "records"
    project.write(f"{folder}/0001-poll.md", ADR.format(1, "Poll", "Accepted", "We poll."))
    ledger.import_(project.root / folder)
    project.commit()
    dead = ADR.format(1, "Poll", "Superseded by ADR-0002", f"ADR-0001 requires polling. {STALE}")
    project.write(f"{folder}/0001-poll.md", dead)
    project.write(f"{folder}/0002-push.md", ADR.format(2, "Push", "Accepted", "See ADR-0002."))

    found = ledger.check_files(changed="HEAD")

    assert actions(found) == {f"{folder}/0001-poll.md": "warn", f"{folder}/0002-push.md": "pass"}
    assert [each.id for each in found.verdicts[0].notices] == ["id-131"]
    assert "ADR-0002" not in [hit.id for hit in found.verdicts[1].recalled]


@pytest.mark.parametrize("ref", ["nowhere", "--output=x"])
def test_an_unknown_commit_is_named(ledger, base, ref):
    with pytest.raises(InvalidInput, match=f"no commit '{ref}'"):
        ledger.check_files(changed=ref)


def test_the_pre_commit_hook_passes_until_a_stale_plan_is_staged(project, base):
    [hook] = yaml.safe_load((Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text())
    _, *arguments = shlex.split(hook["entry"])
    clean = project.run(*arguments)
    project.write("PLAN.md", STALE)
    project.git("add", "PLAN.md")

    held = project.run(*arguments)

    assert (clean.returncode, held.returncode) == (0, 1)
    assert "No plan or decision has changed" in clean.stdout
    assert "PLAN.md" in held.stdout
