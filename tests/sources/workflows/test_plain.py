from textwrap import dedent

import pytest

from tests.sources.tracker_support import drafts, format_of, warnings


def tasks(text, path="TODO.md"):
    return [each for each in drafts(path, dedent(text)) if each.kind == "task"]


def listed(text, path="TODO.md"):
    return [(each.id, each.title, each.status) for each in tasks(text, path)]


@pytest.mark.parametrize(
    ("line", "title", "status"),
    [
        ("- [ ] Glaze the lids", "Glaze the lids", "open"),
        ("* [X] Glaze the lids", "Glaze the lids", "done"),
        ("1. [~] Glaze the lids", "Glaze the lids", "in_progress"),
        ("- [] Glaze the lids", "Glaze the lids", "open"),
        ("[x] Glaze the lids", "Glaze the lids", "done"),
        ("- [ ] Glaze the lids (deferred to May)", "Glaze the lids", "deferred"),
        ("- [ ] Glaze the lids (SKIPPED - none left)", "Glaze the lids", "cancelled"),
        ("- [ ] Glaze the lids — DONE 2026-03-04", "Glaze the lids", "done"),
        ("- [ ] ~~Glaze the lids~~", "Glaze the lids", "done"),
        ("- [ ] Glaze (duplicate lids too)", "Glaze (duplicate lids too)", "open"),
        ("- [ ] List users (blocked users too)", "List users (blocked users too)", "open"),
        ("- [ ] Glaze: lids ✅, pots to come", "Glaze: lids", "open"),
        ("- [x] **Glaze the lids** — with the celadon", "Glaze the lids", "done"),
        ("- ✅ Glaze the lids", "Glaze the lids", "done"),
        ("- Glaze the lids", "Glaze the lids", "open"),
    ],
)
def test_an_item_is_read_however_it_is_marked(line, title, status):
    assert listed(f"# To do\n\n{line}\n") == [(None, title, status)]


@pytest.mark.parametrize(
    ("mark", "stated", "status"),
    [("✅ DONE", "TODO", "done"), ("✅ DONE", "Reopened", "open"), ("✅", "TODO", "open")],
)
def test_done_on_a_heading_outranks_a_status_that_was_left(mark, stated, status):
    text = f"# Backlog\n### [KILN-01] Fire it {mark}\n- **Status:** {stated}\n"
    assert listed(text) == [("KILN-01", "Fire it", status)]


def test_an_item_in_two_tables_is_one_unless_they_disagree():
    table = "| ID | Status | Title |\n|-|-|-|\n| F-01 | open | Fire |\n| F-02 | {} | Glaze |\n"
    found = listed(f"## Spring\n{table.format('open')}## Summer\n{table.format('done')}")
    assert [each[::2] for each in found] == [("F-01", "open"), ("F-02", "open"), ("F-02", "done")]


def test_a_legend_says_what_an_odd_box_means():
    assert listed("Key: `[-]` cancelled\n\n- [-] Buy a kiln\n") == [
        (None, "Buy a kiln", "cancelled")
    ]


def test_a_heading_gives_its_status_to_the_bullets_under_it():
    text = """
        # Backlog
        ## Recently completed
        - Reline the door
        ## In progress
        - [ ] Mix the slip
        ## Testing
        - [ ] Fire a cone
        ## High priority
        - Order bricks
        ## Notes
        - The shed is damp
    """
    assert [each[1:] for each in listed(text)] == [
        ("Reline the door", "done"),
        ("Mix the slip", "in_progress"),
        ("Fire a cone", "open"),
        ("Order bricks", "open"),
    ]


def test_a_task_under_a_heading_keeps_its_boxes_and_is_not_repeated_by_a_summary():
    text = """
        # Backlog
        ### KL-01 — Build the arch ✅ COMPLETE 2026-07-22
        - [x] It bears a load
        ### KL-02: Hang the door
        **Priority:** high · **Status:** Blocked on hinges
        ### KL-03 Paint it
        ## Summary
        | ID | Title | Status |
        |---|---|---|
        | KL-01 | Arch | Done |
        | KL-03 | Paint | DONE (was BLOCKED) |
    """
    assert listed(text, "docs/backlog.md") == [
        ("KL-01", "Build the arch", "done"),
        ("KL-02", "Hang the door", "blocked"),
        ("KL-03", "Paint it", "done"),
    ]
    assert tasks(text)[0].status_at[:10] == "2026-07-22"


def test_a_phase_holds_tasks_but_its_acceptance_list_is_none():
    text = """
        # Roadmap
        ## Phase 1: Shed
        <details>
        - [x] Pour the floor
        - [ ] Raise the walls

        **Acceptance criteria:**
        - [ ] It keeps rain out
    """
    phase, floor, walls = tasks(text, "ROADMAP.md")
    assert (phase.id, phase.status, phase.tags) == ("Phase 1", "in_progress", ["loose-id"])
    assert floor.parent_key == walls.parent_key == phase.key


def test_a_heading_over_prose_is_the_item_and_its_bullets_are_details():
    text = "# Backlog\n## Low priority\n### Gas line\nFor reduction.\n- needs a permit\n"
    assert listed(text, "BACKLOG.md") == [(None, "Gas line", "open")]


def test_a_table_takes_its_status_from_a_column_or_a_heading():
    text = """
        | Plan | Title | Status |
        |---|---|---|
        | 007 | Vent the shed | REJECTED (too dear) |

        ## Verified done
        | ID | What was fixed |
        |---|---|
        | B58 | The flue |
        | B58a | Its cap |
    """
    assert listed(text, "BACKLOG.md") == [
        ("plan 007", "Vent the shed", "cancelled"),
        ("B58", "The flue", "done"),
        ("B58a", "Its cap", "done"),
    ]


@pytest.mark.parametrize("word", ["S3", "P1", "UTF-8", "ADR-12", "Q3"])
def test_what_only_looks_like_an_id_stays_in_the_title(word):
    assert listed(f"- [ ] {word} uploads\n") == [(None, f"{word} uploads", "open")]


def test_a_readme_gives_only_its_roadmap_and_what_it_rules_out():
    text = "# Kiln\n## Install\n- [ ] Have clay\n## Roadmap\n- [ ] Raku\n"
    text += "## Non-goals\n- Wood firing — too smoky\n"
    task, ruled_out = drafts("README.md", text)[:2]
    assert (task.kind, task.title) == ("task", "Raku")
    assert (ruled_out.title, ruled_out.status) == ("Wood firing", "rejected")
    assert (ruled_out.reason, ruled_out.tags) == ("too smoky", ["out-of-scope"])


def test_a_tracker_that_is_mostly_prose_says_so_and_stays_searchable():
    text = "# Todo\n\n" + "We must think hard about the flue. " * 20 + "\n\n- [ ] Sweep\n"
    [warning] = warnings("TODO.md", text)
    assert "kept as searchable text" in warning.message
    [rest] = [each for each in drafts("TODO.md", text) if "document" in each.tags]
    assert "flue" in rest.text and "Sweep" not in rest.text


def test_a_decision_about_a_roadmap_is_no_tracker():
    text = "# 4. Publish a roadmap\n\nStatus: accepted\n\n## Context\n\nAsked for.\n"
    assert format_of("docs/adr/0004-publish-a-roadmap.md", text).name == "decision-records"


def test_a_file_for_each_task_yields_to_an_index_beside_it(project, ledger):
    for name in ("014-flue", "015-cap"):
        project.write(f"plans/{name}.md", "# Fit it\n\n**Status:** TODO\n\n- [ ] Measure\n")
    index = "| Plan | Title | Status |\n|---|---|---|\n| 014 | Flue | DONE |\n"
    project.write("plans/README.md", index)
    ledger.init()
    found = {each.id: each.status for each in ledger.list(kind="task").records}
    assert found == {"plan 014": "done", "plan 015": "open"}


def test_an_item_stays_one_record_when_it_is_ticked_and_moved(project, ledger):
    project.write("TODO.md", "## Next\n- [ ] Sweep\n- [ ] Oil the hinge\n## Done\n")
    ledger.init()
    before = {each.title: each.uid for each in ledger.list(kind="task").records}
    project.write("TODO.md", "## Next\n- [ ] Sweep\n## Done\n- [x] Oil the hinge ✅\n")
    ledger.sync()
    after = ledger.list(kind="task").records
    assert {each.title: each.uid for each in after} == before
    assert ledger.show(before["Oil the hinge"]).status == "done"


def test_a_list_that_was_read_as_a_journal_is_not_kept_twice(project):
    path = project.write("TODO.md", "- [ ] **Oil the hinge** — it squeaks\n\nFOLLOW-UP: Call\n")
    project.write(".ledger/config.toml", 'disabled_plugins = ["sources.checklists"]\n')
    with project.open() as ledger:
        ledger.import_(path)
        assert ledger.list(kind="followup", status="open").total == 2
    (project.root / ".ledger/config.toml").unlink()
    with project.open() as ledger:
        ledger.sync()
        still_open = {(each.kind, each.title) for each in ledger.list(status="open").records}
    assert still_open == {("task", "Oil the hinge"), ("followup", "Call")}


def test_an_item_that_a_roadmap_repeats_is_the_backlogs(project, ledger):
    project.write("docs/BACKLOG.md", "- [x] KL-1 Build the arch\n- [ ] KL-2 Hang the door\n")
    project.write("ROADMAP.md", "- [ ] KL-1 The arch\n- [ ] KL-3 Paint\n")
    ledger.init()
    found = sorted((each.id, each.status) for each in ledger.list(kind="task").records)
    assert found == [("KL-1", "done"), ("KL-2", "open"), ("KL-3", "open")]


def test_a_file_of_boxes_under_any_name_is_a_tracker_once_it_is_named(project, ledger):
    path = project.write(
        "docs/spring.md", "".join(f"- [x] Fire batch {n}\n" for n in range(10)) + "- [ ] Rest\n"
    )
    assert "11 check boxes are kept only as text" in ledger.init().warnings[0]
    assert ledger.list(kind="task").total == 0
    ledger.import_(path)
    assert ledger.list(kind="task").total == 11
