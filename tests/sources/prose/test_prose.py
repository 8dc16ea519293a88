import subprocess
import sys

import pytest

from ledger_sources.prose import Note, drafts_in


def found(text):
    drafts = drafts_in(text, Note())
    return [(each.kind, each.title, each.attributes()["status"]) for each in drafts]


@pytest.mark.parametrize(
    "text",
    [
        "FOLLOW-UP: oil the hinge",
        "- **Follow-up:** oil the hinge",
        "> **Follow up**: oil the hinge",
        "The door is on. FOLLOWUP: oil the hinge",
        "The door is on\nTODO: oil the\nhinge\nIt looks good.",
        "1. [ ] FOLLOW-UP: oil the hinge",
        "* [ ] oil the hinge",
        "### Follow-ups\n\n- oil the hinge\n\n### Done\n\n- sweep",
        "Deferred:\n- oil the hinge\n\nAlso:\n\n- sweep",
        "- Follow-ups:\n  - oil the hinge\n- swept",
        "<details>\nFOLLOW-UP: oil the hinge\n</details>",
    ],
)
def test_a_follow_up_is_the_same_record_however_it_is_marked(text):
    assert found(text) == [("followup", "oil the hinge", "open")]
    assert drafts_in(text, Note())[0].key == drafts_in("TODO: Oil the *hinge*.", Note())[0].key


@pytest.mark.parametrize(
    "text",
    [
        "```\nFOLLOW-UP: quoted\n- [ ] quoted\n```",
        "<!--\nFINDING[high]: commented out\n-->",
        "Write `FOLLOW-UP: text` to leave one.",
        "Follow-ups: none.",
        "## Next steps\n1. [First priority]",
        "## Next.js upgrade\n- went well",
        "## Remaining budget\n- 40 euros",
    ],
)
def test_what_only_looks_like_a_marker_is_left_alone(text):
    assert found(text) == []


def test_a_ticked_box_has_the_key_that_it_had_unticked():
    note = Note(parent="KLN-7")
    [before], [after] = drafts_in("- [ ] Sieve", note), drafts_in("- [x] Sieve", note)
    assert (after.key, after.status, after.tags) == (before.key, "done", ["ticked"])


def test_lessons_and_findings_keep_their_severity_place_and_parent():
    text = "LESSON: dry shelves first\nFINDING[P0]: `api/pots.py:12` trusts the owner id"
    lesson, finding = drafts_in(text, Note(parent="KLN-7", created_at="2026-03-04", line=40))
    assert (lesson.kind, lesson.title, lesson.line) == ("lesson", "dry shelves first", 40)
    assert (finding.severity, finding.line, finding.parent) == ("critical", 41, "KLN-7")
    assert finding.fields == {"path": "api/pots.py", "line": 12}


def test_a_finding_of_an_unknown_severity_is_kept_with_the_word():
    [finding] = drafts_in("FINDING[security]: the gate is unlocked", Note())
    assert (finding.attributes()["severity"], finding.tags) == ("medium", ["security"])


@pytest.mark.parametrize(
    ("sentence", "status"),
    [
        ("GLAZES.md needs a correction pass BEFORE dispatch.", "open"),
        ("The user guide now needs new photos before the newsletter goes out.", "open"),
        ("The price list must be reviewed before the shop opens.", "open"),
        ("The old keys have to be rotated prior to launch.", "open"),
        ("We still have to migrate the orders table.", "open"),
        ("Before we ship, the labels need translating.", "open"),
        ("Someone should tell the landlord.", "open"),
        ("The insurance form is still outstanding.", "open"),
        ("The vent is not yet wired.", "candidate"),
        ("Moving the wheel would be a small follow-up.", "candidate"),
        ("The second coat was deferred.", "candidate"),
        ("The label is drawn, pending owner approval.", "candidate"),
        ("The new shelf needs a full test firing.", "candidate"),
        ("Checking the cones is left to the owner.", "candidate"),
        ("No review needed.", None),
        ("If it cracks, the shelf needs a rework.", "candidate"),
        ("The guide no longer needs a review before release.", None),
        ("The guide needed a review before release.", None),
        ("Does the guide need a review before release?", None),
        ("The glaze needs water.", None),
        ('The test checks the message "still needs a review".', None),
    ],
)
def test_a_plain_statement_is_open_when_sure_and_a_candidate_in_doubt(sentence, status):
    expected = [("followup", sentence, status)] if status else []
    assert found(f"The door is on. {sentence} It looks good.") == expected


def test_an_ordinary_report_is_passed_over_without_the_markdown_parser():
    program = (
        "import sys; from ledger_sources.prose import Note, drafts_in\n"
        "assert not drafts_in('## Result\\n- Fixed the hinge before lunch.', Note())\n"
        "assert 'markdown_it' not in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0


@pytest.mark.parametrize(
    "text",
    [
        "- **Learnings for next time:**\n  - dry the shelves\n    - all night\n- swept the floor",
        "## Lessons learned\n1. dry the shelves\n   all night\n## Done\n- swept the floor",
        "Lessons:\n- dry the shelves all night\n\nDone:\n- swept the floor",
        "Lessons:\n- dry the shelves all night\n\nThen we tidied up.\n\n- swept the floor",
    ],
)
def test_a_list_under_lessons_holds_lessons(text):
    assert found(text) == [("lesson", "dry the shelves all night", "active")]


def test_a_status_in_capitals_is_read_even_as_code():
    expected = [("followup", "The kiln log remains REVIEW-NEEDED.", "candidate")]
    assert found("The kiln log remains `REVIEW-NEEDED`.") == expected
    assert found("The flag remains `review-needed`.") == []
