"""Each tool's layout, through a real ledger."""

import json
import shutil
from textwrap import dedent

import pytest


@pytest.fixture
def mirrored(project, ledger):
    def run(files, kind="task"):
        for name, text in files.items():
            project.write(name, dedent(text))
        report = ledger.sync() if ledger.exists and ledger.list().records else ledger.init()
        assert report.warnings == []
        return [each for each in ledger.list(kind=kind).records if not each.missing_from_source]

    return run


def statuses(records):
    assert len({(each.scope, each.id) for each in records}) == len(records)
    return {each.id: each.status for each in records}


def test_spec_kit_numbers_its_tasks_in_each_feature(mirrored):
    tasks = "- [X] T001 [P] [US1] Make the model\n- [ ] T001a Test it\n- [P] means parallel\n"
    research = "# Research\n## 1. Storage\n**Decision**: Use SQLite.\n\n**Rationale**: One file.\n"
    found = mirrored(
        {
            "specs/001-kiln/tasks.md": tasks,
            "specs/001-kiln/research.md": research,
            "specs/001-kiln/checklists/requirements.md": "- [ ] CHK001 It is clear\n",
            "specs/001-wheel/tasks.md": "- [ ] T001 Make the model\n",
            ".specify/templates/tasks-template.md": "- [ ] T001 Sample\n",
        }
    )
    assert [(each.scope, each.id, each.title, each.status) for each in found] == [
        (None, "001-kiln", "kiln", "in_progress"),
        ("001-kiln", "T001", "Make the model", "done"),
        ("001-kiln", "T001a", "Test it", "open"),
        (None, "001-wheel", "wheel", "open"),
        ("001-wheel", "T001", "Make the model", "open"),
    ]
    [decision] = mirrored({}, "decision")
    assert (decision.title, decision.status) == ("Storage: Use SQLite.", "accepted")
    assert "One file" in decision.text


def test_kiro_has_its_own_marks(mirrored):
    tasks = """
        - [-] 2. Build the parser
          - [x] 2.1 Read headers
            - _Requirements: 1.1_
          - [ ]* 2.2 Write a property test
          - [ ]\\* 2.3 Fuzz it
    """
    found = mirrored({".kiro/specs/parser/tasks.md": tasks})
    expected = {"task 2": "in_progress", "task 2.1": "done", "task 2.2": "open", "task 2.3": "open"}
    assert statuses(found) == {"parser": "in_progress"} | expected
    assert [each.parent_uid for each in found[2:]] == [found[1].uid] * 3


def test_a_finished_spec_holds_only_a_plan_that_names_it_as_one(mirrored, ledger):
    done = {"specs/004-wheel/tasks.md": "- [x] T001 Turn it\n"}
    mirrored(done | {".kiro/specs/dark-mode/tasks.md": "- [x] 1. Paint it\n"})
    stale = ["Implement 004-wheel.", "Implement feature 004.", "Implement the dark-mode spec."]
    sound = ["Implement a dark-mode toggle.", "Implement feature 4.", "Build on 004-wheel."]
    sound += ["Update specs/004-wheel/spec.md with a brake.", "Branch: 004-wheel"]
    sound += ["It depends on 004-wheel.", "## Dependencies\n- 004-wheel", "Extend spec 004."]
    sound += ["| Task | Status | What |\n|-|-|-|\n| **T001** | `done` | Turn it |"]
    assert [plan for plan in (*stale, *sound) if ledger.check(plan).action == "hold"] == stale
    assert ledger.check(stale[0], paths=["specs/004-wheel/plan.md"]).action == "pass"


def test_a_todo_needs_no_suffix(mirrored):
    assert [each.status for each in mirrored({"TODO": "- [x] Cut\n"})] == ["done"]


def test_a_folder_called_todo_is_no_list(mirrored):
    files = {
        "todo/notes.md": "- [ ] Cut\n",
        "todo/app.py": "x = 1\n",
        "todo/TODO.md": "- [ ] Seal\n",
    }
    assert [each.title for each in mirrored(files)] == ["Seal"]


def test_tasks_may_be_headings(mirrored):
    archived = "openspec/changes/archive/2026-03-04-add-vent/tasks.md"
    steps = "# Tasks\n## Task 1: Shape\n- [x] Roll\n## Task 2: Dry\n- [ ] Wait\n"
    files = {archived: "# Tasks\n### Task 1.1: Cut\nA hole.\n", ".kiro/specs/lid/tasks.md": steps}
    found = statuses(mirrored(files))
    assert [found[each] for each in ("task 1.1", "task 1", "task 2")] == ["done", "done", "open"]


@pytest.mark.parametrize("index", ["work/TASKS.md", "work/tasks/README.md"])
def test_an_index_outranks_the_files_of_its_tasks(mirrored, index):
    table = "| ID | Status | Title |\n|-|-|-|\n| T-001 | done | Cut |\n| T-002 | ready | Seal |\n"
    files = {index: table, "work/tasks/q1/T-001-cut.md": "# T-001 Cut\n\n**Status**: ready\n"}
    assert statuses(mirrored(files)) == {"T-001": "done", "T-002": "open"}


def test_a_memory_banks_times_and_empty_sections_are_left_out(mirrored):
    progress = "## Completed Tasks\n- [2026-03-04 10:00:00] - Built it\n## Next Steps\n\n-\n"
    assert [each.title for each in mirrored({"memory-bank/progress.md": progress})] == ["Built it"]
    assert [each.title for each in mirrored({}, "fact")] == ["Completed Tasks"]


def test_init_counts_commits_and_misses_no_source_of_requirements(project, ledger):
    project.write("spec.md", "".join(f"- FR-00{n}: it does SC-00{n}\n" for n in range(1, 7)))
    project.commit("Specify it")
    found = ledger.init()
    assert found.unsourced_prefixes == {}
    assert found.commits == len(ledger.list(tag="commit").records) > 0


CHANGE = "openspec/changes/add-vent"
DESIGN = """
    ## Goals / Non-Goals
    **Goals:**
    - Clear the fumes
    **Non-Goals:**
    - Heat recovery

    ## Decisions
    ### 1. Vent through the roof
    It is shortest.
"""


def test_an_openspec_change_is_done_with_its_last_box(mirrored):
    files = {f"{CHANGE}/proposal.md": "## Why\nFumes.\n", f"{CHANGE}/design.md": DESIGN}
    files[f"{CHANGE}/tasks.md"] = "- [x] 1.1 Cut\n- [ ] 1.2 Seal\n"
    assert statuses(mirrored(files))["add-vent"] == "in_progress"
    assert [(each.title, each.status, each.tags) for each in mirrored({}, "decision")] == [
        ("Vent through the roof", "proposed", ["local"]),
        ("Heat recovery", "rejected", ["non-goal"]),
    ]
    ticked = {f"{CHANGE}/tasks.md": "- [x] 1.1 Cut\n- [x] 1.2 Seal\n"}
    assert statuses(mirrored(ticked))["add-vent"] == "done"
    assert mirrored({}, "decision")[0].status == "accepted"


def test_archiving_finishes_a_change_and_keeps_its_records(mirrored, project):
    files = {f"{CHANGE}/proposal.md": "## Why\nFumes.\n"}
    before = mirrored(files | {f"{CHANGE}/tasks.md": "- [x] 1.1 Cut\n- [ ] 1.2 Seal\n"})
    archive = project.root / "openspec/changes/archive"
    archive.mkdir()
    (project.root / CHANGE).rename(archive / "2026-03-04-add-vent")
    after = mirrored({})
    assert statuses(after) == {"add-vent": "done", "task 1.1": "done", "task 1.2": "cancelled"}
    assert {each.uid for each in after} == {each.uid for each in before}


ROADMAP = """
    # Roadmap
    - [x] Phase 1: Shed
    - [ ] **Phase 2: Kiln** - it fires
    ### Phase 2: Kiln
    - [ ] 02-01-PLAN.md -- Lay bricks
    - [ ] 02-02-PLAN.md -- Fit burners
    ## Progress
    | Phase | Status |
    |---|---|
    | 2. Kiln | In progress |
"""


def test_a_gsd_plan_is_done_once_it_has_a_summary(mirrored):
    archive = "- [x] **Phase 1: Shed**\n- [x] 01-01-PLAN.md -- Pour\n"
    files = {".planning/ROADMAP.md": ROADMAP, ".planning/milestones/v1.0-ROADMAP.md": archive}
    expected = {"Phase 1": "done", "01-01": "done", "Phase 2": "in_progress", "02-02": "open"}
    assert statuses(mirrored(files)) == expected | {"02-01": "open"}
    summary = {".planning/phases/02-kiln/02-01-SUMMARY.md": "# Bricks\n\nLaid.\n"}
    assert statuses(mirrored(summary)) == expected | {"02-01": "done"}


def test_gsd_keeps_requirements_decisions_and_what_is_out_of_scope(mirrored):
    requirements = """
        # Requirements
        - [x] **HEAT-01**: It reaches cone 6
        ## Future Requirements
        - **HEAT-02**: It reaches cone 10
        ## Out of Scope
        | Feature | Reason |
        |---|---|
        | Salt firing | It ruins the bricks |
    """
    context = "<decisions>\n## Implementation Decisions\n### Fuel\n- **D-01:** Burn propane.\n"
    files = {
        ".planning/REQUIREMENTS.md": requirements,
        ".planning/PROJECT.md": "## Active\n- [ ] It reaches cone 6\n",
        ".planning/phases/02-kiln/02-CONTEXT.md": context,
    }
    assert statuses(mirrored(files)) == {"HEAT-01": "done", "HEAT-02": "deferred"}
    salt, fuel = sorted(mirrored({}, "decision"), key=lambda each: each.source.path)
    assert (salt.title, salt.reason, salt.tags) == (
        "Salt firing",
        "It ruins the bricks",
        ["out-of-scope"],
    )
    assert (fuel.id, fuel.scope, fuel.title) == ("D-01", "02-kiln", "Burn propane.")


def test_bmad_trusts_its_status_file_over_a_story(mirrored):
    status = """
        development_status:
          # Epic 3: Firing
          epic-3: in-progress
          3-5-2fa-prompt: review
          3-6a-cool-down: done  # at last
          epic-3-retrospective: optional
          epic-3-5: backlog
          3-5-2-spare-shelves:
            status: ready-for-dev
            owner: dev
    """
    story = {"docs/stories/3-6a-cool-down.md": "# Story 3.6a: Cool down\n\nStatus: review\n"}
    assert statuses(mirrored(story)) == {"Story 3.6a": "in_progress"}
    found = mirrored({"docs/sprint-artifacts/sprint-status.yaml": status})
    assert statuses(found) == {
        "Epic 3": "in_progress",
        "Story 3.5": "in_progress",
        "Story 3.6a": "done",
        "Epic 3.5": "open",
        "Story 3.5.2": "open",
    }
    assert "Firing" in [each.title for each in found]


def test_in_a_memory_bank_the_later_entry_wins(mirrored):
    entry = "[2026-03-0{} 10:00:00] - Work\n## Completed Tasks\n- {}\n## Next Steps\n- {}\n\n"
    progress = entry.format(4, "Built the shed", "Lay bricks") + entry.format(5, "Laid it", "Fire")
    log = "[2026-03-04 09:00:00] - Initialized Memory Bank\n\n"
    log += "[2026-03-04 10:00:00] - **Burn propane**\n## Rationale\nIt is cheap.\n"
    found = mirrored({"memory-bank/progress.md": progress, "memory-bank/decisionLog.md": log})
    expected = [("Built the shed", "done"), ("Laid it", "done"), ("Fire", "open")]
    assert [(each.title, each.status) for each in found] == expected
    [decision] = mirrored({}, "decision")
    assert (decision.title, decision.created_at[:10]) == ("Burn propane", "2026-03-04")


@pytest.mark.parametrize("name", ["gsd-godot-mcp", "kiro-promptpractice", "plain-parabank"])
def test_a_real_project_gives_its_items_and_no_others(project, ledger, real_data, name):
    folder = real_data / "workflows"
    truth = json.loads((folder / "truth.json").read_text(encoding="utf-8"))[name]
    shutil.copytree(folder / name, project.root, dirs_exist_ok=True, copy_function=shutil.copyfile)
    ledger.init()
    tasks = [each for each in ledger.list(kind="task").records if each.fields.get("type") != "spec"]
    found = {(each.source.path, each.source.line): each.is_closed for each in tasks}
    items = {(i["file"], i["line"]): i["status"] in ("done", "cancelled") for i in truth["items"]}
    assert found.items() <= items.items()
    assert len(found) >= sum(each["level"] != "idea" for each in truth["items"])
