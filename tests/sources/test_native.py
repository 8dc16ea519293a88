import json

import pytest

from ledger import UnreadableSource
from tests.sources.tracker_support import drafts, links, warnings
from tests.support import Project

GOOD = {"kind": "task", "title": "Queue uploads"}


def lines(*rows):
    return "".join((row if isinstance(row, str) else json.dumps(row)) + "\n" for row in rows)


def test_a_row_may_state_everything_that_a_record_has():
    row = {
        "kind": "decision",
        "id": "DR-2",
        "title": "Queue uploads",
        "status": "Superseded",
        "superseded_by": ["DR-3"],
        "links": ["DR-9", {"type": "supersedes", "id": "DR-1", "uid": "r1"}],
        "parent": 7,
        "created": "3 March 2026",
        "fields": {"replacement": "streams"},
        "owner": "platform",
        "version": 4,
        "source": None,
    }
    [draft] = drafts("rows.jsonl", lines(row))
    assert (draft.status, draft.parent, draft.created_at[:10]) == ("superseded", "7", "2026-03-03")
    assert links(draft) == ["related DR-9", "supersedes DR-1", "superseded-by DR-3"]
    assert draft.fields == {"replacement": "streams", "owner": "platform"}


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ('{"kind": "task", "tit', "not valid JSON"),
        ("[1, 2]", "not a JSON object"),
        ('{"kind": "task", "fields": ' + "[" * 5000, "nests deeper"),
        ({"title": "x"}, "no kind"),
        ({"kind": "chore", "title": "x"}, "not a record kind"),
        ({"kind": "task"}, "needs a title"),
        ({**GOOD, "status": "accepted"}, "not a status of a task"),
        ({**GOOD, "created_at": "soon"}, "not a time"),
        ({**GOOD, "title": {"en": "x"}}, "title must be text"),
        ({**GOOD, "links": [{"type": "blocks"}]}, "has no id"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_line_is_reported_and_the_rest_is_read(bad, cause):
    text = lines(GOOD, "", bad, GOOD)
    [warning] = warnings("rows.jsonl", text)
    assert (warning.line, warning.lost_record) == (3, True)
    assert cause in warning.message
    assert [draft.line for draft in drafts("rows.jsonl", text)] == [1, 4]


def test_a_file_with_no_readable_row_is_refused():
    with pytest.raises(UnreadableSource, match=r"Line 1: .*not a record kind"):
        drafts("rows.jsonl", lines({"kind": "chore", "title": "x"}))


def test_findings_are_closed_in_the_ledger_and_not_in_the_file():
    found = drafts("rows.jsonl", lines(GOOD, {"kind": "finding", "text": "Leak"}))
    assert [draft.mirrored for draft in found] == [True, False]


def test_half_an_emoji_costs_no_record():
    [draft] = drafts("rows.jsonl", '{"kind": "fact", "text": "cut \\ud83d"}')
    assert draft.text == "cut \ufffd"


@pytest.mark.parametrize("indent", [None, 2])
def test_the_whole_output_of_list_can_be_imported(indent):
    text = json.dumps({"records": [GOOD, GOOD], "total": 2}, indent=indent)
    assert [draft.title for draft in drafts("list.json", text)] == ["Queue uploads"] * 2


def test_what_one_ledger_lists_another_can_import(project, ledger, tmp_path):
    rows = [
        {"kind": "decision", "id": "DR-1", "title": "Batch", "status": "accepted", "tags": ["io"]},
        {
            "kind": "decision",
            "id": "DR-2",
            "title": "Q",
            "status": "accepted",
            "supersedes": "DR-1",
        },
        {"kind": "journal", "id": "note-1", "text": "It held up.", "parent": "DR-2"},
    ]
    ledger.import_(project.write_lines("rows.jsonl", rows))
    listed = project.json("list")["records"]
    other = Project.create(tmp_path / "other")
    with other.open() as copy:
        copy.import_(other.write_lines("rows.jsonl", listed))

    def stated(records):
        keys = ("kind", "title", "text", "status", "superseded_by", "parent", "tags", "fields")
        return {each["id"]: [each[key] for key in (*keys, "created_at")] for each in records}

    assert len(listed) == 3
    assert stated(other.json("list")["records"]) == stated(listed)


@pytest.mark.parametrize("names", ["", ', "id": "N-1"', ', "parent": "KLN-7"'])
def test_the_markers_of_a_journal_row_become_records_once(project, ledger, names):
    text = "It still needs a review.\\nFOLLOW-UP: oil it\\nLESSON: dry it\\nFINDING[high]: no lock"
    rows = '{"kind": "task", "id": "KLN-7", "title": "Door"}\n'
    path = project.write("a.jsonl", f'{rows}{{"kind": "journal", "text": "{text}"{names}}}\n')
    ledger.import_(path)
    found = {each.kind: each for each in ledger.list().records}
    parent = found["task" if "parent" in names else "journal"].id
    assert [
        (found[kind].title, found[kind].parent) for kind in ("followup", "lesson", "finding")
    ] == [(title, parent) for title in ("oil it", "dry it", "no lock")]
    assert len(ledger.list().records) == 5
    assert ledger.import_(path).events == 0


def test_a_row_that_the_ledger_printed_is_not_read_for_markers_again():
    row = '{"kind": "journal", "uid": "01", "text": "FOLLOW-UP: oil it"}'
    assert [each.kind for each in drafts("a.jsonl", row)] == ["journal"]
