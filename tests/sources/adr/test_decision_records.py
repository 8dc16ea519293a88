import pytest

from ledger import UnreadableSource
from tests.sources.tracker_support import drafts, format_of, links, warnings

PATH = "docs/adr/0005-queue-uploads.md"
BODY = "\n\n## Context\n\nUploads time out.\n\n## Decision\n\nWe queue them.\n"
BY_9, PARTLY_BY_9 = ["superseded-by ADR-0009"], ["partly-superseded-by ADR-0009"]


def record(top, rest="", path=PATH, **settings):
    [draft] = drafts(path, f"# 5. Queue uploads\n\n{top}{BODY}\n{rest}", **settings)
    return draft


@pytest.mark.parametrize(
    "top",
    [
        "## Status\n\nRejected",
        "### Status:\nRejected",
        "## 1. Status [required]\n\n❌ **REJECTED**",
        "## Status: Rejected",
        "Rejected",
        "Status\n------\n\nRejected",
        "Date: 2026-01-02\nStatus: rejected\nOwner: platform",
        "* Status: rejected <!-- optional -->",
        "- **Status**: `Rejected`",
        "**Status:** Rejected",
        "**Status**\n\nRejected",
        "**Status:**\nRejected",
        "_Status_: Rejected",
        "📌 **Status** — Rejected",
        "> **Status:** Rejected",
        "<b>Status:</b> Rejected",
        "**Date:** 2026-01-02 · **Status:** Rejected · **Note:** accepted elsewhere",
        "Date: 2026-01-02 | Status: rejected",
        "**Date:** 2026-01-02 **Status:** Rejected",
        "| Field | Value |\n|---|---|\n| **Status** | Rejected |",
        "| Status | Rejected |\n|---|---|\n| Date | 2026-01-02 |",
        "| Date | Status | Owner |\n|---|---|---|\n| 2026-01-02 | Rejected | platform |",
        "## Status\n\n| Status | Date |\n|--|--|\n|Draft|2026-01-02|\n|Rejected|2026-02-02|",
        "## Status\n\n| Date | Status |\n|--|--|\n|2026-01-02|Active|\n|2026-02-02|Rejected|",
        "## Metadata\n\n- Status: Rejected",
        "## Status\n\n- [ ] Accepted\n- [x] Rejected\n- [ ] Superseded",
        "Status: Proposed | Accepted | **Rejected** | Superseded",
        "![Status](https://img.shields.io/badge/status-rejected-red)",
        "## Estado\n\nRechazado",
        "状态：已拒绝",
    ],
)
def test_a_status_is_found_in_any_layout(top):
    assert record(top).status == "rejected"


@pytest.mark.parametrize(
    ("words", "status", "expected"),
    [
        ("{ accepted }", "accepted", []),
        ("✅", "accepted", []),
        ("Approved by the platform group", "accepted", []),
        ("Accepted, not yet implemented", "accepted", []),
        ("Accepted; rejected alternatives are below", "accepted", []),
        ("Accepted (previously rejected)", "accepted", []),
        ("Accepted. To be superseded by ADR-9 after the move", "accepted", []),
        ("Accepted (superseded the nightly batch)", "accepted", []),
        ("Accepted | Superseded by ADR-NNNN | Deprecated", "unknown", []),
        ("Proposed → Accepted", "accepted", []),
        ("Proposed 2026-01-02, accepted 2026-01-09", "accepted", []),
        ("Proposed (accepted once the spike is done)", "proposed", []),
        ("Not yet accepted", "proposed", []),
        ("Pending approval", "proposed", []),
        ("DRAFT", "proposed", []),
        ("Explored, not adopted", "rejected", []),
        ("Declined", "rejected", []),
        ("Accepted, then withdrawn", "rejected", []),
        ("Rejected in favour of ADR-9", "rejected", ["related ADR-0009"]),
        ("Deprecated (was: Accepted)", "deprecated", []),
        ("No longer active", "deprecated", []),
        ("Accepted, reverted on 2026-03-01", "deprecated", []),
        ("Deprecated in favor of ADR-9", "deprecated", BY_9),
        ("Superseded", "superseded", []),
        ("Accepted (superseded)", "superseded", []),
        ("~~Accepted~~ **Superseded** by [ADR-9](0009-stream.md)", "superseded", BY_9),
        ("Implemented. Superseded by ADR 9.", "superseded", BY_9),
        ("Accepted but later replaced by ADR-009", "superseded", BY_9),
        ("Accepted on 3 May 2026 and superseded on June 4, 2026 by ADR-9", "superseded", BY_9),
        ("Deprecated, superseded by ADR-9", "superseded", BY_9),
        ("⌛️ Superseded [0009](0009-stream.md)", "superseded", BY_9),
        ("Superseded → ADR-9", "superseded", BY_9),
        ("Superseded. See ADR-9.", "superseded", BY_9),
        ("Superseded by 9", "superseded", BY_9),
        ("superseded-by-0009", "superseded", BY_9),
        ("Superseded by 0009-stream-uploads.md", "superseded", BY_9),
        ("Superseded by [[0009-stream-uploads]]", "superseded", BY_9),
        ("Superseded by ADR-9; the context section remains useful", "superseded", BY_9),
        ("Superseded by ADR-9 (which ADR-11 extends)", "superseded", BY_9),
        ("Superseded by ADR-9, which supersedes ADR-4 too", "superseded", BY_9),
        ("Superseded by ADR-9 and ADR-10", "superseded", [*BY_9, "superseded-by ADR-0010"]),
        ("Superseded by https://example.com/issues/9", "superseded", []),
        ("Accepted\n\nSuperceded by [9. Stream uploads](0009-stream.md)", "superseded", BY_9),
        ("- 2026-01-02: Accepted\n- 2026-03-04: Superseded by ADR-9", "superseded", BY_9),
        ("Accepted 2026-01-02\nDeprecated 2026-05-06", "deprecated", []),
        ("Accepted\nRejected", "rejected", []),
        ("- 2026-03-04: Accepted\n- 2026-01-02: Proposed", "accepted", []),
        ("Accepted\n\nDeprecated endpoints are listed below.", "accepted", []),
        ("Accepted\n\nThe batch job was replaced by a queue.", "accepted", []),
        ("Accepted\n\nADR-2 is superseded by this one.", "accepted", ["supersedes ADR-0002"]),
        ("Superseded by ADR-9, reinstated by ADR-10", "accepted", []),
        ("Accepted; see ADR-9, which supersedes this.", "superseded", BY_9),
        ("Superseded (2026-01-02)\n\nSee [ADR 9](0009-stream.md).", "superseded", BY_9),
        ("This proposal was considered and ultimately rejected.", "rejected", []),
        ("Implemented in v2 and subsequently removed in v3.", "deprecated", []),
        ("Accepted; supersedes ADR-2", "accepted", ["supersedes ADR-0002"]),
        ("Accepted, superseded ADR-2", "accepted", ["supersedes ADR-0002"]),
        ("Supercedes [2. Batch](0002-batch.md)", "accepted", ["supersedes ADR-0002"]),
        ("Accepted, amended by ADR-9", "accepted", ["amended-by ADR-0009"]),
        ("Accepted; retry policy superseded by ADR-9", "accepted", PARTLY_BY_9),
        ("Accepted (sections 2, 3 superseded by ADR-9)", "accepted", PARTLY_BY_9),
        ("Accepted (superseded for video by ADR-9)", "accepted", PARTLY_BY_9),
        ("Implemented. Parts of it were superseded by ADR-9.", "accepted", PARTLY_BY_9),
        ("Superseded in part by ADR-9", "accepted", PARTLY_BY_9),
        ("Partially superseded by ADR-9", "accepted", PARTLY_BY_9),
    ],
)
def test_the_whole_status_is_read_and_not_just_its_first_word(words, status, expected):
    draft = record(f"## Status\n\n{words}")
    assert (draft.status, links(draft)) == (status, expected)


@pytest.mark.parametrize(
    ("line", "status", "expected"),
    [
        ("**Superseded by:** ADR-9 (2026-05-16) — uploads stream now", "superseded", BY_9),
        ("> ⚠️ **SUPERSEDED** by ADR-9", "superseded", BY_9),
        ("> **Note**: This ADR has been superseded by ADR-9.", "superseded", BY_9),
        ("> [!WARNING]\n> Superseded by ADR-9.", "superseded", BY_9),
        ("## Superseded by\n\n- [ADR-9](0009-stream.md)", "superseded", BY_9),
        ("## Update\n\nWe moved on. This decision was replaced by ADR-9.", "superseded", BY_9),
        ("> **Deprecated:** uploads are gone.", "deprecated", []),
        ("**Rejected:** polling, which wastes requests", "accepted", []),
        ("Replaced polling by a queue.", "accepted", []),
        ("> Note: ADR-9 supersedes this decision.", "superseded", BY_9),
        ("Keep it until ADR-9 supersedes this one.", "accepted", []),
        ("## Why\n\nIt is slow. This supersedes ADR-2.", "accepted", ["supersedes ADR-0002"]),
        ("Superseded: no", "accepted", []),
        ("Alternatives:\n\n- Polling\n- Status: rejected", "accepted", []),
        ("> **REJECTED** after the trial", "rejected", []),
        ("Superseded by: —", "accepted", []),
        ("Superseded by: N/A", "accepted", []),
        ("**Supersedes:** none · **Superseded by:** (none)", "accepted", []),
        ("Superseded by: [ADR-XXXX] (if applicable)", "accepted", []),
        ("Superseded by:", "accepted", []),
        ("## Notes\n\nIf this decision is superseded, keep the queue.", "accepted", []),
        ("## Links\n\n- ADR-2 — superseded by ADR-3", "accepted", []),
        ("## Links\n\n- Supersedes [ADR-2](0002-batch.md)", "accepted", ["supersedes ADR-0002"]),
        (
            "Supersedes: ADR-2 (batch), ADR-3",
            "accepted",
            ["supersedes ADR-0002", "supersedes ADR-0003"],
        ),
        (
            "Supersedes:\n- ADR-2\n- ADR-3",
            "accepted",
            ["supersedes ADR-0002", "supersedes ADR-0003"],
        ),
        ("Supersedes: ADR-2, because ADR-3 failed", "accepted", ["supersedes ADR-0002"]),
        ("Supersedes: the retry clause of\nADR-2", "accepted", ["partly-supersedes ADR-0002"]),
        ("Supersedes: ADR-2 §4", "accepted", ["partly-supersedes ADR-0002"]),
        ("Supersedes: ADR-2's size limit", "accepted", ["partly-supersedes ADR-0002"]),
        ("Supersedes (in part): ADR-2", "accepted", ["partly-supersedes ADR-0002"]),
        ("Supersedes: ADR-2 (naming only)", "accepted", ["partly-supersedes ADR-0002"]),
    ],
)
def test_a_line_beside_an_accepted_status_counts_too(line, status, expected):
    draft = record(f"Status: Accepted\n\n{line}")
    assert (draft.status, links(draft)) == (status, expected)


@pytest.mark.parametrize(
    "decoy",
    [
        "## Status quo\n\nAccepted practice is to wait.",
        "## Considered options\n\n### Polling\n\nStatus: rejected",
        "## Alternatives\n\n### Polling\n\n#### Status\n\nRejected",
        "## Design\n\n```\nStatus: accepted\n```",
        "## Design\n\n- Polling\n  - Status: rejected",
        "<!--\nStatus: accepted\n-->",
    ],
)
def test_a_record_that_states_no_status_is_unknown_whatever_else_has_one(decoy):
    assert (record("", decoy).status, record("", decoy).raw_status) == ("unknown", None)
    assert record("Status: proposed", decoy).status == "proposed"


def test_the_config_gives_the_id_pattern_and_the_default_status():
    settings = {"id_pattern": "DR-{n:03}", "default_status": "accepted"}
    draft = record("Supersedes: [2](0002-batch.md)", **settings)
    assert (draft.id, draft.status, links(draft)) == ("DR-005", "accepted", ["supersedes DR-002"])
    assert record("Status: rejected", **settings).status == "rejected"


def test_a_status_in_unknown_words_is_kept_and_reported():
    text = f"# Queue uploads\n\nStatus: Marinating{BODY}"
    [draft] = drafts(PATH, text, default_status="accepted")
    assert (draft.status, draft.raw_status) == ("unknown", "Marinating")
    assert "Marinating" in warnings(PATH, text)[0].message


def test_a_date_that_reads_both_ways_is_reported_unless_the_file_settles_it():
    text = f"# Queue uploads\n\nDate: 03/04/2026{BODY}"
    assert "read month first" in warnings(PATH, text)[0].message
    assert warnings(PATH, text + "Agreed on 25/03/2026.") == []
    assert drafts(PATH, text + "Agreed on 25/03/2026.")[0].created_at.startswith("2026-04-03")


def test_front_matter_gives_status_dates_and_links():
    matter = "status: {accepted}\ndate: 03.05.2026\nsuperseded_by: []\n"
    matter += "supersedes: [2, ADR-3]\ntags: [io]"
    [draft] = drafts(PATH, f"---\n# optional\n{matter}\n---\n# Queue uploads{BODY}")
    assert (draft.title, draft.status, draft.tags) == ("Queue uploads", "accepted", ["io"])
    assert draft.created_at.startswith("2026-05-03")
    assert links(draft) == ["supersedes ADR-0002", "supersedes ADR-0003"]
    assert draft.line == 3


@pytest.mark.parametrize(
    ("path", "heading", "record_id", "title"),
    [
        ("docs/adr/0031-queue.md", "# 30. Queue", "ADR-0031", "Queue"),
        ("docs/adr/0031-s3.md", "# S3 buckets are private", "ADR-0031", "S3 buckets are private"),
        ("docs/adr/0031-queue-uploads.md", "", "ADR-0031", "Queue uploads"),
        ("docs/adr/0031-queue.md", "# {short title}", "ADR-0031", "Queue"),
        ("docs/adr/0031-queue/README.md", "# Queue", "ADR-0031", "Queue"),
        ("docs/adr/0031-page-template.md", "# Page template", "ADR-0031", "Page template"),
        ("notes/adr-007-queue.md", "# ADR 7: Queue", "ADR-007", "Queue"),
        ("notes/queue.md", "# [ADR-7] Queue", "ADR-7", "Queue"),
        ("decisions/047-queue.md", "# DR-047 — Queue", "DR-047", "Queue"),
        ("docs/adr/20260102-queue.md", "# Queue", "20260102-queue", "Queue"),
        ("docs/adr/2026-01-02-queue.md", "# Queue", "2026-01-02-queue", "Queue"),
        ("backlog/decisions/decision-1 - Queue.md", "# Queue", "decision-1", "Queue"),
    ],
)
def test_a_record_has_the_id_that_people_type(path, heading, record_id, title):
    [draft] = drafts(path, f"{heading}\n\nStatus: accepted{BODY}")
    assert (draft.id, draft.title) == (record_id, title)


def test_former_ids_and_the_file_name_are_aliases():
    assert record("Crosswalk: DR-086b, DR-131").aliases == [
        "0005-queue-uploads",
        "DR-086b",
        "DR-131",
    ]


def test_retired_names_come_with_their_replacement():
    draft = record("**Retires:** `BatchUploader`, `batch_size` → `UploadQueue`")
    assert draft.retires == ["BatchUploader", "batch_size"]
    assert draft.fields["replacement"] == "UploadQueue"
    assert record("Retires: the hope that one nightly job would be enough").retires == []


def test_a_withdrawn_record_says_when_and_why():
    draft = record("Date: 2026-01-02\nStatus: Rejected on 4 March 2026, as a queue hides failures")
    assert (draft.created_at[:10], draft.status_at[:10]) == ("2026-01-02", "2026-03-04")
    assert "hides failures" in draft.reason


def test_a_subfolder_can_withdraw_a_record_and_stays_in_its_collection():
    draft = record("Status: accepted", path="docs/adr/superseded/0005-queue.md")
    assert (draft.status, draft.scope) == ("superseded", "docs/adr")


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("doc/adr/0005-q.adoc", "= 5. Queue\n\n== Status\n\nSuperseded by link:0009-s.adoc[9]\n"),
        ("doc/adr/0005-q.rst", "5. Queue\n########\n\nStatus\n******\n\nSuperseded by ADR-9\n"),
    ],
)
def test_asciidoc_and_restructured_text_are_read_too(path, text):
    [draft] = drafts(path, text)
    assert (draft.title, draft.status, links(draft)) == ("Queue", "superseded", BY_9)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows_gives_the_same_record(encoding):
    text = f"# 5. Café menu\n\nStatus: Accepted — retry policy superseded by ADR-9{BODY}"
    assert drafts(PATH, text.replace("\n", "\r\n").encode(encoding)) == drafts(PATH, text)


@pytest.mark.parametrize(
    ("name", "text", "reason"),
    [
        ("README.md", "# Decisions", "README"),
        ("index.md", "# Decisions", "index page"),
        ("0000-template.md", f"# Title\n\nStatus: accepted{BODY}", "template"),
        ("adr-short-template.md", "# Title", "template"),
        ("0007-new.md", f"# [title]\n\nStatus: proposed | accepted | rejected{BODY}", "template"),
        ("0007-new.md", "", "empty"),
        ("0007-new.md", "---\nstatus: accep", "half-written"),
        (
            "0007-new.md",
            "# A\n<<<<<<< ours\nStatus: accepted\n=======\n>>>>>>> theirs\n",
            "conflict",
        ),
    ],
)
def test_what_is_no_record_is_refused_with_the_reason(name, text, reason):
    with pytest.raises(UnreadableSource, match=reason):
        drafts(f"docs/adr/{name}", text)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("docs/install.md", "# Install\n\n## Context\n\nYou need Python."),
        ("docs/001-intro.md", "# Intro\n\nStatus: draft"),
        ("docs/decision-trees/pruning.md", "# Pruning\n\n## Depth"),
        ("docs/madrid/office.md", "# Office"),
    ],
)
def test_ordinary_pages_are_not_claimed(path, text):
    assert getattr(format_of(path, text), "name", None) != "decision-records"


def test_init_finds_records_and_the_newer_one_alone_can_say_what_it_supersedes(project, ledger):
    project.write("docs/adr/0001-batch.md", f"# 1. Batch\n\nStatus: accepted{BODY}")
    project.write(
        "docs/adr/0002-queue.md", f"# 2. Queue\n\nStatus: accepted; supersedes ADR-1{BODY}"
    )
    project.write("docs/adr/template.md", "# Title")
    report = ledger.init()
    old = ledger.show("adr 1")
    assert (old.status, old.raw_status, old.superseded_by) == (
        "superseded",
        "accepted",
        ["ADR-0002"],
    )
    assert [each.path for each in report.skipped] == ["docs/adr/template.md"]


@pytest.mark.parametrize("status", ["proposed", "rejected"])
def test_a_record_that_was_never_accepted_supersedes_nothing(project, ledger, status):
    project.write("docs/adr/0001-batch.md", f"# 1. Batch\n\nStatus: accepted{BODY}")
    project.write("docs/adr/0002-q.md", f"# 2. Queue\n\nStatus: {status}\nSupersedes: ADR-1{BODY}")
    ledger.init()
    assert ledger.show("ADR-1").status == "accepted"


@pytest.mark.parametrize(
    ("top", "status"),
    [
        ("**Status** Rejected", "rejected"),
        ("Status - Rejected", "rejected"),
        ("Status\n: Rejected", "rejected"),
        ("Status: [ ] Proposed [ ] Accepted [x] Rejected", "rejected"),
        ("Status: ☐ Proposed ☑ Accepted ☐ Rejected", "accepted"),
        ("Status: Decided against", "rejected"),
        ("Status: Nicht akzeptiert", "rejected"),
        ("Estado: No aceptado", "rejected"),
        ("状态：未通过", "rejected"),
        ("状态：待批准", "proposed"),
        ("ステータス: 不承認", "rejected"),
        ("Status: Accepted. Supersedes ADR-2 (rejected).", "accepted"),
        ("Status: Accepted, merged into main", "accepted"),
        ("## Status\n\nAccepted.\n\nThis decision is no longer valid.", "deprecated"),
        (
            "## Status\n\n| Date | Status | By |\n|-|-|-|\n"
            "| 2026-01-02 | Accepted | ops |\n| 2026-02-02 | Deprecated | ops |",
            "deprecated",
        ),
    ],
)
def test_a_status_is_read_whole_and_only_for_its_own_record(top, status):
    assert record(top).status == status


@pytest.mark.parametrize(
    "top",
    [
        "**Status**: Accepted<br/>**Superseded by**: ADR-9",
        ":::caution\nThis ADR is superseded by ADR-9.\n:::\n\nStatus: Accepted",
        "{{% alert %}}\nThis ADR is superseded by ADR-9.\n{{% /alert %}}\n\nStatus: Accepted",
        "Status: Accepted\n\n## History\n\n**Update:** This ADR has been superseded by ADR-9.",
        "Status: Merged into ADR-9",
        "状态：已接受，后被ADR-9取代",
        "ステータス: ADR-9 により置き換え",
    ],
)
def test_a_successor_is_found_in_callouts_and_in_other_word_orders(top):
    draft = record(top)

    assert (draft.status, links(draft)) == ("superseded", BY_9)


def test_a_team_prefix_in_a_lower_case_file_name_is_part_of_the_id():
    text = f"# ADR-WEB-001: Queue uploads\n\nStatus: Superseded by ADR-WEB-002{BODY}"

    [draft] = drafts("adr/adr-web-001.md", text)

    assert (draft.id, draft.title) == ("ADR-WEB-001", "Queue uploads")
    assert links(draft) == ["superseded-by ADR-WEB-002"]
