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
