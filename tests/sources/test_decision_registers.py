import pytest

from ledger import UnreadableSource
from tests.sources.tracker_support import drafts, links

PATH = "docs/DECISIONS.md"


def summary(text, path=PATH, **settings):
    found = drafts(path, f"# Decision log\n\n{text}", **settings)
    return [(each.id, each.title, each.status, *links(each)) for each in found]


EXPECTED = [
    ("D-001", "Batch uploads", "superseded", "superseded-by D-002"),
    ("D-002", "Queue uploads", "accepted"),
]


@pytest.mark.parametrize(
    "text",
    [
        "## D-001 — Batch uploads\n**Status:** Superseded by D-002\n\n### S3 costs\n\n---\n"
        "## D-002: Queue uploads\n\n### Status\n\nAccepted",
        "## D-001 Batch uploads\n## Status\nSuperseded by D-2\n"
        "## D-002 Queue uploads\n## Status\nAccepted",
        "## Superseded\n### D-001 · 2026-01-02 · Batch uploads (superseded by D-002)\nNightly.\n"
        "## Active decisions\n### D-002 · Queue uploads\nAt once.",
        "| ID | Date | Decision | Status |\n|-|-|-|-|\n"
        "| D-001 | 2026-01-02 | Batch uploads | Superseded by D-002 |\n"
        "| **D-002** | 2026-02-03 | Queue uploads | ✅ Active |\n| | | | |",
        "| ID | Title | Status | Superseded by |\n|-|-|-|-|\n"
        "| D-001 | Batch uploads | Accepted | D-002 |\n| D-002 | Queue uploads | Accepted | - |",
        "| ID | Title | Status |\n|-|-|-|\n| [D-001](#d-001) | Batch | Superseded by D-002 |\n"
        "| D-002 | Queue | Accepted |\n\n"
        "## D-001 Batch uploads\nNightly.\n## D-002 Queue uploads\nAt once.",
        "- **D-001 — Batch uploads.** Nightly. *(Superseded by D-002.)*\n"
        "- **D-002:** Queue uploads\n  - Status: accepted",
        "**D-001 — Batch uploads**\n\nStatus: superseded by D-002\n\n"
        "**D-002 — Queue uploads**\nStatus: accepted",
    ],
)
def test_a_register_is_read_in_any_layout(text):
    assert summary(text) == EXPECTED


def test_a_register_is_recognised_under_any_name():
    text = "# Choices\n\n| ID | Decision | Status |\n|-|-|-|\n| DR-1 | Batch | Rejected |\n"
    found = drafts("choices.md", text + "| DR-2 | Queue | Ratified |")
    assert [(each.id, each.status) for each in found] == [
        ("DR-1", "rejected"),
        ("DR-2", "accepted"),
    ]


def test_each_entry_has_its_own_text_line_date_and_aliases():
    text = "# Decisions\n\n## DR-1 Batch\nDate: 2026-01-02\n\nNightly.\n\n---\n\n"
    first, second = drafts(PATH, text + "## DR-2 Queue\nCrosswalk: OLD-7\n")
    assert (first.text, first.created_at[:10]) == ("Date: 2026-01-02\n\nNightly.", "2026-01-02")
    assert (second.line, second.aliases, second.scope) == (10, ["OLD-7"], PATH)


def test_entries_without_ids_are_told_from_the_rest_of_the_page():
    text = (
        "## How to use\n\n- Status: proposed / accepted / superseded\n\n"
        "## 2026-01-02 — Batch uploads\n\n**Why:** simple.\n**Status:** reversed\n\n"
        "## 2026-02-03: Queue uploads\n\nAt once.\n"
    )
    assert summary(text) == [
        (None, "Batch uploads", "deprecated"),
        (None, "Queue uploads", "unknown"),
    ]


def test_bare_numbers_take_the_configured_pattern_and_status():
    text = "| # | Decision | Why |\n|-|-|-|\n| 47 | Queue uploads | Time-outs |"
    settings = {"id_pattern": "DR-{n:03}", "default_status": "accepted"}
    assert summary(text, **settings) == [("DR-047", "Queue uploads", "accepted")]


def test_two_entries_with_one_id_are_both_kept(project, ledger):
    ledger.import_(project.write(PATH, "## DR-1 Batch\nNightly.\n## DR-1 Queue\nAt once.\n"))
    found = {(each.id, each.title) for each in ledger.list().records}
    assert found == {("DR-1", "Batch"), ("DR-1", "Queue")}


def test_the_entry_for_copying_and_fenced_examples_are_left_out():
    text = "## DR-0: [Title]\n```\n## DR-9 Example\n```\n## DR-1 Batch\nStatus: accepted"
    assert summary(text) == [("DR-1", "Batch", "accepted")]


def test_a_list_of_links_to_records_is_an_index():
    text = "| ID | Title | Status |\n|-|-|-|\n| [ADR-1](adr/0001-batch.md) | Batch | Accepted |"
    with pytest.raises(UnreadableSource, match="index page"):
        summary(text)


def test_the_numbered_parts_of_one_record_are_no_register():
    text = "# Uploads\n\nStatus: accepted\n\n## D1 Queue\n\n## D2 Retry\n"
    assert [each.id for each in drafts("docs/adr/0005-upload-decisions.md", text)] == ["ADR-0005"]
