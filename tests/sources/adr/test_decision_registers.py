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


def test_a_status_may_be_a_field_of_the_heading():
    text = (
        "## D-001 · 2026-01-02 · Superseded by D-002 · Batch uploads\nNightly.\n"
        "## D-002 · 2026-02-03 · Accepted · Queue uploads\nAt once."
    )
    assert summary(text) == EXPECTED


def test_each_area_may_have_a_series_of_its_own():
    text = "## UI-01 Dark menu\nCalm.\n## UTF-8 notes\nNone.\n## SHOP-01 One till\nCheap."
    assert [each[0] for each in summary(text)] == ["UI-01", "SHOP-01"]


def test_decisions_at_two_heading_levels_are_all_kept():
    text = (
        "## Vans\n### Decision\nRent them.\n### Details\n**Why:** cheap.\n"
        "## Smaller matters\n### Labels\n- Decision: print\n### Boxes\n- Decision: reuse\n"
    )
    assert [each[1] for each in summary(text)] == ["Vans", "Labels", "Boxes"]


def test_a_dated_list_is_a_register():
    text = (
        "## Log\n* **[2026-01-02 10:00:00] - Decision:** Batch uploads\n"
        "  * **Rationale:** simple\n  * **Status:** reversed\n* 2026-02-03: Queue uploads. At once."
    )
    found = drafts(PATH, f"# Decision log\n\n{text}")
    assert [(each.title, each.status, each.created_at[:10]) for each in found] == [
        ("Batch uploads", "deprecated", "2026-01-02"),
        ("Queue uploads", "unknown", "2026-02-03"),
    ]


def test_the_dated_remarks_of_an_entry_are_no_decisions():
    text = "## Queue uploads\n**Why:** speed.\n- 2026-01-02: tried it on the old server for a week"
    assert summary(text) == [(None, "Queue uploads", "unknown")]


IN_FULL = (
    "## D-001 Batch uploads\nStatus: superseded by D-002\n\nDecision: nightly.\n{}\n"
    "## D-002 Queue uploads\nStatus: accepted\n\nDecision: at once.\n{}\n"
)


def test_a_readme_that_holds_the_decisions_is_a_register():
    assert summary(IN_FULL.format("", ""), "docs/adr/README.md") == EXPECTED


@pytest.mark.parametrize(
    "text",
    [
        IN_FULL.format("[More](D-001-batch.md)", "[More](D-002-queue.md)"),
        "## D-001 Batch uploads\nStatus: accepted\n## D-002 Queue uploads\nStatus: accepted\n",
    ],
)
def test_a_readme_that_sums_up_other_files_is_not(text):
    with pytest.raises(UnreadableSource, match="not a record"):
        summary(text, "docs/adr/README.md")


def test_a_log_in_plain_prose_is_kept_as_a_journal(project, ledger):
    project.write(PATH, "# Decisions\n\nWe fire at night, since power is cheaper then.\n")
    ledger.init()
    assert [each.kind for each in ledger.list("journal").records] == ["journal"]


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("Status: superseded by ADR-9 decision 5a", ["superseded", "superseded-by ADR-9"]),
        (
            "Status: accepted\nSupersedes: ADR-2 decision 3",
            ["accepted", "partly-supersedes ADR-2"],
        ),
        (
            "Status: Superseded by ADR-9. Superseded the retry rule in ADR-2.",
            ["superseded", "superseded-by ADR-9", "partly-supersedes ADR-2"],
        ),
        ("Durum: Kabul edildi", ["accepted"]),
        ("Durum: Kabul edilmedi", ["rejected"]),
        ("Статус: реализовано", ["accepted"]),
        ("Статус: не реализовано", ["proposed"]),
    ],
)
def test_an_entry_has_the_status_and_only_the_links_that_it_states(lines, expected):
    assert summary(f"## ADR-5 Queue\n{lines}") == [("ADR-5", "Queue", *expected)]
