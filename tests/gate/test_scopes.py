"""Ids as people cite them, where they start again in each feature."""

import pytest

from ledger import Draft


def cited(ledger, text, *paths):
    verdict = ledger.check(text, "plan", paths=paths)
    return [(each.id, each.status) for each in verdict.citations]


@pytest.fixture
def features(project, ledger):
    project.write("specs/001-kilns/tasks.md", "- [x] T001 Model the kiln\n- [x] T002 List kilns\n")
    project.write("specs/002-glazes/tasks.md", "- [ ] T001 Model the glaze\n")
    project.commit()
    ledger.init()
    return ledger


def test_the_scope_comes_from_the_sentence_before_the_file(features):
    assert cited(features, "Finish T001.") == [("T001", None)]
    assert cited(features, "Finish T001.", "specs/002-glazes/plan.md") == [("T001", "open")]
    assert cited(features, "See T001 of 001-kilns.", "specs/002-glazes/plan.md") == [
        ("T001", "done"),
        ("001-kilns", "done"),
    ]


def test_the_scope_comes_from_the_branch_before_the_tools_setting(project, features):
    project.write(".specify/feature.json", '{"feature_directory": "specs/002-glazes"}')
    assert cited(features, "Finish T001.") == [("T001", "open")]

    project.git("switch", "-qc", "001-kilns")
    assert features.check("Finish T001.").action == "hold"


def test_another_features_number_is_not_cited_by_a_new_one(features):
    assert cited(features, "Finish T002.") == [("T002", "done")]
    assert cited(features, "Finish T002.", "specs/003-orders/plan.md") == []


def test_editing_a_tracker_presents_no_plan_about_its_items(features):
    assert cited(features, "- [ ] T002 List kilns", "specs/001-kilns/tasks.md") == []


@pytest.fixture
def named(ledger):
    ledger.init()
    names = (
        "Story 3.1",
        "Phase 5",
        "Phase 2",
        "08-02",
        "B58",
        "B58a",
        "Tides.jl-4kq",
        "3d-map-x7c",
    )
    drafts = [Draft("task", "Groundwork", id=name) for name in (*names, "T012")]
    drafts += [
        Draft("task", "Leak", id="#123", aliases=["kilns/pottery#123"]),
        Draft("task", "Shelf sensors", id="M1", tags=["loose-id"], scope="ROADMAP.md"),
        Draft("task", "Old", id="TASK-2", status="cancelled", tags=["archived"], key="old"),
        Draft("task", "New", id="TASK-2", status="done", key="new"),
    ]
    ledger.mirror("board", drafts)
    return ledger


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Story 3.1, then story 3-1.", ["Story 3.1"]),
        ("It is in Phase 5, or phase 05.", ["Phase 5"]),
        ("See 08-02, B58a and T012.", ["08-02", "B58a", "T012"]),
        ("See Tides.jl-4kq and 3d-map-x7c.", ["Tides.jl-4kq", "3d-map-x7c"]),
        ("See #123.", ["#123"]),
        ("See issue 123.", ["#123"]),
        ("See kilns/pottery#123.", ["#123"]),
        ("See https://github.com/kilns/pottery/issues/123.", ["#123"]),
        ("See other/project#123 and https://github.com/other/project/pull/123.", []),
        ("Set `color: #123`, and take option #123.", []),
        ("## Phase 1: dig\n## Phase 2: plant\nWater it in Phase 5.", []),
        ("In Phase 2 of the move, upgrade to 3.1 on 2026-08-02.", []),
        ("It runs on an M1, with T12 and t012.", []),
        ("The roadmap has it as M1.", ["M1"]),
        ("M1 brings the shelf sensors.", ["M1"]),
    ],
)
def test_spellings(named, text, expected):
    assert [name for name, _ in cited(named, text)] == expected


def test_a_live_task_is_meant_before_its_archived_twin(named):
    assert cited(named, "See TASK-2.") == [("TASK-2", "done")]
