import json
from collections import Counter

import pytest

from ledger.errors import UnreadableSource
from tests.sources.prose_support import days, read, titles


def test_lessons_are_read_from_headings_and_from_plain_lists():
    text = """
        # Lessons learned
        ## Contents
        - [Firing](#firing)
        ## Firing
        ### 1. Dry the shelves
        Wet ones split.
        #### Evidence
        The March firing.
        #### Applies when
        Shelves were stored outside.
        ## Odds and ends
        - 2026-03-04: Label every bucket
        - Sieve twice
          - even fresh glaze
    """
    lessons = read("docs/LESSONS.md", text, "lesson")
    assert titles(lessons) == ["Dry the shelves", "Label every bucket", "Sieve twice"]
    assert days(lessons) == [None, "2026-03-04", None]
    assert lessons[0].fields == {
        "evidence": "The March firing.",
        "applies_when": "Shelves were stored outside.",
    }
    assert "even fresh glaze" in lessons[2].text


def test_editing_or_renumbering_a_lesson_keeps_its_key():
    [before] = read("LESSONS.md", "## 1. Dry the shelves\nWet ones split.")
    [after] = read("LESSONS.md", "## 2. Dry the shelves\nDamp ones too.")
    assert before.key == after.key


def test_lessons_written_as_forms_keep_their_slugs_and_tags():
    text = """
        SLUG: dry-shelves
        LESSON: Dry the shelves first.
        APPLIES-WHEN: loading the kiln
        TAGS: kiln, safety

        SLUG: sieve
        LESSON: Sieve twice.
    """
    first, second = read("lessons.md", text)
    assert (first.id, first.title, first.tags) == (
        "dry-shelves",
        "Dry the shelves first.",
        ["kiln", "safety"],
    )
    assert (first.fields, second.id) == ({"applies_when": "loading the kiln"}, "sieve")


def test_a_lesson_is_as_old_as_its_last_update_says():
    [lesson] = read("lessons.md", "SLUG: sieve\nLESSON: Sieve twice.\nLAST-UPDATED: 2025-03-14\n")
    assert (lesson.created_at[:10], lesson.updated_at[:10]) == ("2025-03-14", "2025-03-14")


def test_a_file_with_a_slug_is_one_lesson():
    text = "---\nslug: dry\nstack: [kiln]\nseverity: high\n---\n# Dry them\nYes.\n## More\nReally."
    [lesson] = read("docs/lessons/dry.md", text)
    assert (lesson.id, lesson.title, lesson.severity) == ("dry", "Dry them", "high")
    assert lesson.attributes()["fields"] == {"stack": ["kiln"]}


def test_a_catalogue_gives_incidents_with_their_fields_and_what_was_deleted():
    text = """
        # Failure catalogue
        ## #1 — Split shelf (SETTLED)
        - **Symptom:** `E42 thermal shock`
          on the panel.
        - **Root cause:** stored wet.
        - **Why it went undetected:** nobody weighs shelves.
        - **Fix:** a drying rack.
        - **Lesson:** dry them first.
        ## #2 — The autoloader (moot)
        | Deleted | Why |
        |---|---|
        | `auto_loader.py` | dropped pots |
        ## #3 — Drafted but never shipped
        | Plan | Note |
        |---|---|
        | Solar kiln | no sun |
    """
    shelf, loader, _, plan = read("FAILURES.md", text)
    assert (shelf.kind, shelf.title, shelf.status) == ("incident", "Split shelf", "settled")
    assert shelf.fields == {
        "symptom": "`E42 thermal shock`\non the panel.",
        "root_cause": "stored wet.",
        "why_undetected": "nobody weighs shelves.",
        "fix": "a drying rack.",
        "lesson": "dry them first.",
    }
    assert (loader.status, loader.retires) == ("moot", ["auto_loader.py"])
    assert (plan.kind, plan.title, plan.status) == ("plan", "Solar kiln", "abandoned")


def test_each_row_of_a_symptom_table_is_an_incident():
    text = "| Symptom | Cause | Fix |\n|-|-|-|\n| Pinholes | Dust | Wipe |\n| Runs | Thick | |\n"
    incidents = read("known-issues.md", text)
    assert [(each.title, each.status) for each in incidents] == [
        ("Pinholes", "settled"),
        ("Runs", "unknown"),
    ]


@pytest.mark.parametrize("stated", ["type: feedback", "metadata:\n  type: feedback"])
def test_a_feedback_note_is_one_lesson_under_its_name(stated):
    text = (
        f"---\nname: Dry shelves\ndescription: Rule: dry them\n{stated}\n---\n"
        "They must be dried before we fire.\n\n**Why:** one split.\n\n**How to apply:** on loading."
    )
    [note] = read(".claude/memory/feedback_dry.md", text)
    assert (note.kind, note.id, note.aliases) == ("lesson", "dry-shelves", ["feedback_dry"])
    assert note.text.startswith("Rule: dry them")
    assert note.fields == {"evidence": "one split.", "applies_when": "on loading."}


def test_a_memory_index_is_skipped_unless_it_holds_notes_of_its_own():
    index = "# Memory\n- [Dry shelves](feedback_dry.md) — always\n"
    with pytest.raises(UnreadableSource, match="index"):
        read("memory/MEMORY.md", index)
    [note] = read("memory/MEMORY.md", index + "## Suppliers\nClay comes on Fridays.")
    assert (note.kind, note.title) == ("fact", "Suppliers")


def test_real_memory_folders_give_one_record_a_note(real_data):
    truth = json.loads((real_data / "truth.json").read_bytes())["memory_notes"]
    for folder, expected in truth.items():
        notes = [path for path in (real_data / folder).iterdir() if path.name != "MEMORY.md"]
        drafts = [draft for path in notes for draft in read(path.name, path.read_bytes())]
        feedback = sum(n for name, n in expected["by_type"].items() if "feedback" in name)
        assert len({draft.id for draft in drafts}) == len(drafts) == expected["notes"]
        assert Counter(draft.kind for draft in drafts)["lesson"] == feedback


def test_a_real_catalogue_gives_its_ten_incidents(real_data):
    path = real_data / "journals/lamprey/failure-archaeology/SKILL.md"
    incidents = read(path.as_posix(), path.read_bytes(), "incident")
    assert Counter(each.status for each in incidents) == {"settled": 8, "unknown": 2}
    assert len(incidents[0].fields) == 5


def test_an_id_may_hold_a_date_and_its_subheadings_stay_in_the_lesson():
    text = (
        "# Learnings\n## [LRN-20260304-001] correction\n### Summary\nDry shelves first.\n"
        "### Details\nThey crack.\n### Suggested Action\nWait.\n### Metadata\n- Tags: kiln\n"
    )
    [lesson] = read(".learnings/LEARNINGS.md", text)
    assert (lesson.id, lesson.title) == ("LRN-20260304-001", "Dry shelves first.")
    assert (lesson.created_at[:10], lesson.tags) == ("2026-03-04", ["kiln"])


def test_a_bug_log_is_found_and_its_blank_entry_is_no_incident(project, ledger):
    parts = "- **Issue**: cracks\n- **Root Cause**: damp\n- **Solution**: dry it\n"
    text = f"### YYYY-MM-DD - Brief title\n{parts}\n### 2026-03-04 - Shelf broke\n{parts}"
    project.write("docs/notes/bugs.md", text)
    ledger.init()
    found = ledger.list("incident").records
    assert [(each.title, each.status) for each in found] == [("Shelf broke", "settled")]
