import pytest

from tests.sources.prose_support import read, titles

SECTIONS = """
## State (2026-03-04)
Door is on.
## Next steps
1. Fire the test tiles
   - cone six only
2. ~~Order bricks~~ done
3. Optional: paint the shed
## Carry-forward
- Return the trolley
## Deferred
None.
## Key files
- plan.txt
"""


@pytest.mark.parametrize("title", ["# Session hand-off\n", ""])
def test_a_hand_off_is_one_entry_and_its_lists_are_follow_ups(title):
    entry, *listed = read("HANDOFF.md", title + SECTIONS)
    assert entry.tags == ["hand-off"]
    assert "plan.txt" in entry.text
    assert [(each.title, each.status) for each in listed] == [
        ("Fire the test tiles cone six only", "open"),
        ("Order bricks", "done"),
        ("Optional: paint the shed", "candidate"),
        ("Return the trolley", "open"),
    ]
    assert {each.fields["thread"] for each in listed} == {entry.fields["thread"]}


def test_a_log_of_hand_offs_comes_oldest_first_with_each_ones_thread():
    log = """
        ## 2026-03-05 09:00 · glaze · Mixed
        - Base is ready
        **Next:**
        1. Dip the mugs

        **Key files:**
        - recipe.txt

        ## 2026-03-04 17:00 · door · Relined
        **Next:** Hang it again.
    """
    listed = read("Handover.md", log, "followup")
    assert [(each.title, each.fields["thread"], each.created_at[:13]) for each in listed] == [
        ("Hang it again.", "door", "2026-03-04T17"),
        ("Dip the mugs", "glaze", "2026-03-05T09"),
    ]


def test_undated_hand_offs_are_ordered_by_their_session_numbers():
    log = "# Hand-offs\n## Session 10\n### Next\n- Later\n## Session 9\n### Next\n- Earlier\n"
    assert titles(read("log.md", log, "followup")) == ["Earlier", "Later"]


def test_files_of_one_series_share_a_thread_and_a_stated_branch_starts_another():
    def thread(path, label=""):
        return read(path, f"# Hand-off\n{label}\n## Next\n- Sweep")[0].fields["thread"]

    first = thread("handoffs/2026-03-04-s12.md")
    assert thread("handoffs/archive/2026-03-09-s13.md") == thread("HANDOFF.md") == first
    assert thread("handoffs/2026-03-04-glaze.md") != first
    assert thread("HANDOFF.md", "**Branch:** `door` (pushed)") == "door"


def test_an_entry_that_only_talks_about_hand_offs_is_not_one():
    entry, planned = read("DEVLOG.md", "## 2026-03-04 Fix the handoff parser\n### Next\n- Rest")
    assert (entry.tags, planned.status, planned.fields) == ([], "candidate", {})


def test_a_real_log_of_hand_offs_has_one_dated_entry_for_each(real_data):
    path = real_data / "journals/agent-sessions/RepoHandover.md"
    entries = read(path.name, path.read_bytes(), "journal")
    assert len(entries) == 43
    assert all(entry.tags == ["hand-off"] for entry in entries)
    times = [entry.created_at for entry in entries]
    assert times == sorted(times)


def test_numbered_headings_under_next_are_its_items():
    text = "# Hand-off\n## Next\n### 1. Fire\n- cone six\n### 2. Cool\nSlowly.\n## Notes\n- Hot"
    assert titles(read("HANDOFF.md", text, "followup")) == ["Fire", "Cool"]


def test_dated_sections_do_not_divide_a_hand_off_that_is_rewritten_in_place():
    text = (
        "# Handoff\n\n_Last updated: 2026-03-04_\n\n## Shop\nOpen.\n\n## Till (2026-02-01)\nNew."
        "\n\n## Standing\n**Remaining:** wire the vent\n"
    )
    entry, owed = read("HANDOFF.md", text)
    assert (entry.title, entry.created_at[:10]) == ("Handoff", "2026-03-04")
    assert (owed.title, owed.status) == ("wire the vent", "open")


def test_dated_sessions_with_their_own_lists_stay_apart_among_other_sections():
    text = (
        "# Handoff\n## 2026-03-05\nNext: glaze\n## 2026-03-04\nNext: fire\n"
        "## Set-up\nPlug it in.\n## Contacts\nThe landlord.\n## Keys\nUnder the mat.\n"
    )
    assert [each.title for each in read("HANDOFF.md", text) if "hand-off" in each.tags] == [
        "2026-03-04",
        "2026-03-05",
    ]


@pytest.mark.parametrize(
    "section",
    [
        "## What hasn't been built yet\n| Feature | Notes |\n|-|-|\n| Vent | soon |",
        "## Work plan\n### 1. Vent\n- wire it",
        "## 5. 下一步\uff1a二月\n1. Vent",
    ],
)
def test_work_left_goes_by_many_names(section):
    [owed] = read("HANDOFF.md", f"# Handoff\n\n{section}", "followup")
    assert (owed.title, owed.status) == ("Vent", "open")


def test_saying_that_all_is_done_is_no_follow_up():
    text = "# Handoff\n## Next steps\nAll tasks completed. No action is pending."
    assert read("HANDOFF.md", text, "followup") == []


def test_a_hand_off_stays_one_record_when_its_last_update_moves_on():
    text = "# Handoff\n\nLast updated: {}\n\n## Next\n- {}\n"
    [before] = read("HANDOFF.md", text.format("2026-03-04", "fire"), "journal")
    [after] = read("HANDOFF.md", text.format("2026-03-05", "glaze"), "journal")
    assert (after.key, after.created_at[:10]) == (before.key, "2026-03-05")
