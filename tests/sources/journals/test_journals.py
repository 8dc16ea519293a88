import pytest

from ledger.errors import UnreadableSource
from ledger.model.sources import SourceWarning
from ledger.text.markdown import MAX_NESTING
from tests.sources.prose_support import days, parsed, read, titles

LOG = """\
# Kiln log

Kept by whoever fires it.

## 2026-03-04 Relined the door

The café's order is “on hold”.

### Next steps

- Weigh the new bricks

## Thermocouple swap (5 March 2026)

```sh
## 2026-03-06 not an entry
FOLLOW-UP: not a follow-up
```

FOLLOW-UP: order a spare probe
"""


def test_each_heading_is_an_entry_and_a_code_fence_holds_none():
    entries = read("DEVLOG.md", LOG, "journal")
    assert titles(entries) == [
        "Kiln log",
        "2026-03-04 Relined the door",
        "Thermocouple swap (5 March 2026)",
    ]
    assert days(entries) == [None, "2026-03-04", "2026-03-05"]
    assert [entry.line for entry in entries] == [1, 5, 13]
    assert "Weigh the new bricks" in entries[1].text
    assert "not a follow-up" not in titles(read("DEVLOG.md", LOG, "followup"))


@pytest.mark.parametrize(
    "saved",
    [
        LOG.encode("utf-8-sig"),
        LOG.replace("## ", "##\xa0").replace("é", "e\u0301").encode(),
        LOG.replace("\n", "\r\n").encode("utf-16"),
        LOG.replace("\n", "\r").encode("cp1252"),
        LOG.replace("\n\n", "\n\n\n\n").encode(),
    ],
)
def test_the_way_a_file_is_saved_changes_no_record(saved):
    def records(content):
        return [(draft.key, draft.attributes()) for draft in read("DEVLOG.md", content)]

    assert records(saved) == records(LOG)


@pytest.mark.parametrize(
    ("path", "content"),
    [
        ("log.md", "## March 4, 2026\n\n### Door\n\nRelined."),
        ("log.md", "## Door\n\n**Date:** 04.03.2026\n\nRelined."),
        ("log.md", "## Door\n\n*Wednesday, 4 March 2026*\n\nRelined."),
        ("log.md", "---\ndate: 2026-03-04\n---\n## Door\n\nRelined."),
        ("journal/2026-03-04-door.md", "Relined."),
        ("journal/2026/03/04.md", "Door\n====\n\nRelined."),
    ],
)
def test_an_entry_is_dated_by_whatever_the_file_says(path, content):
    assert days(read(path, content)) == ["2026-03-04"]


def test_a_date_that_an_entry_merely_mentions_does_not_date_it():
    assert days(read("log.md", "## Door\n\nThe permit ends on 2027-01-31.")) == [None]


def test_entries_about_tasks_stand_alone_under_the_entry_that_dates_them():
    log = """
        ## 2026-03-04 Glaze phase
        Two steps.
        ### KLN-7 Mix the base
        - [ ] Sieve it twice
        ### Loose thoughts
        Celadon next year.
    """
    phase, step, box = read("DEVLOG.md", log)
    assert "Celadon" in phase.text
    assert (step.parent_key, step.created_at) == (phase.key, phase.created_at)
    assert (box.parent, box.parent_key, box.mirrored) == ("KLN-7", step.key, False)


def test_growing_at_either_end_leaves_the_other_entries_as_they_were():
    def records(content):
        return {(each.key, each.title, each.text) for each in read("DEVLOG.md", content)}

    entry = "## 2026-04-01 Fired\n\nCone six.\n\n---\n\n"
    assert records(LOG) < records(entry + LOG)
    assert records(LOG) < records(f"{LOG}\n---\n\n{entry}")


def test_two_entries_with_one_heading_keep_their_own_follow_ups():
    log = "## Notes\nFOLLOW-UP: sweep\n\n## Notes\nFOLLOW-UP: mop\n"
    first, sweep, second, mop = read("log.md", log)
    assert sweep.parent_key == first.key != second.key == mop.parent_key


@pytest.mark.parametrize(
    "pasted",
    [
        "<recall-ledger>\n## 2026-01-01 Old\nFOLLOW-UP: echo\n</recall-ledger>\n",
        "> <recall-ledger>\n> - [ ] echo\n> </recall-ledger>\n",
        "```text\n&lt;recall-ledger&gt;\nLESSON: echo\n&lt;/recall-ledger&gt;\n```\n",
        "<recall-ledger>\nFINDING[high]: cut off\n\n",
    ],
)
def test_pasting_the_ledgers_output_adds_and_changes_nothing(pasted):
    def records(content):
        return [(draft.key, draft.attributes()) for draft in read("DEVLOG.md", content)]

    assert records(LOG.replace("### Next", pasted * 10 + "### Next") + pasted) == records(LOG)


def test_checkpoints_and_boilerplate_are_noise_and_spawn_nothing():
    log = """
        ## 2026-03-04 10:00 CHECKPOINT: autosave
        FOLLOW-UP: echo
        ## 2026-03-04 Loaded
        Base directory for this skill: skills/fire
        - [ ] Read the manual
        ## 2026-03-05 Checkpoint files grow too fast
        Real trouble.
    """
    assert [draft.tags for draft in read("log.md", log)] == [["noise"], ["noise"], []]


def test_a_post_mortem_is_also_an_incident_with_its_action_items():
    report = """
        # Cracked shelf
        **Date:** 2026-03-04
        **Status:** Resolved
        ## Summary
        The top shelf split at 900 degrees.
        ## Root cause
        It was stored wet.
        ## Action items
        | Action | Status |
        |---|---|
        | Build a drying rack | open |
        | Replace the shelf | done |
    """
    [incident] = read("docs/postmortems/shelf.md", report, "incident")
    assert incident.status == "settled"
    assert incident.fields == {
        "symptom": "The top shelf split at 900 degrees.",
        "root_cause": "It was stored wet.",
    }
    actions = read("docs/postmortems/shelf.md", report, "followup")
    assert [(each.title, each.status) for each in actions] == [
        ("Build a drying rack", "open"),
        ("Replace the shelf", "done"),
    ]


def test_an_unclosed_fence_is_reported_so_that_no_entry_is_taken_for_deleted():
    warning = parsed("log.md", "## One\n\n```\ncut\n\n## Two\n\nText\n")[0]
    assert isinstance(warning, SourceWarning)
    assert (warning.line, warning.lost_record) == (3, True)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("".join(f"{'  ' * n}- x\n" for n in range(MAX_NESTING + 2)), "nested more than"),
        (">" * 100_000, "nested more than"),
        ("## A\n<<<<<<< ours\na\n=======\nb\n>>>>>>> theirs\n", "conflict"),
    ],
    ids=["lists", "quotes", "conflict"],
)
def test_a_file_that_cannot_be_trusted_is_refused_with_the_cause(content, cause):
    with pytest.raises(UnreadableSource, match=cause):
        parsed("log.md", content)


def test_no_line_of_a_real_journal_is_dropped(real_data):
    for path in (real_data / "journals").glob("*/*.md"):
        entries = read(path.name, path.read_bytes(), "journal")
        kept = {line.strip() for entry in entries for line in entry.text.split("\n")}
        lines = {line.strip() for line in path.read_text(encoding="utf-8").split("\n")}
        assert {line for line in lines - kept if line.strip("-") and line[0] != "#"} == set()


def test_entries_set_apart_by_rules_lose_no_text_to_markdowns_other_readings():
    log = "---\nDate: 2026-03-04\nRelined the door\n---\n## Fired\nCone six\n---\n## Cooled\nSlowly"
    assert [entry.text for entry in read("log.md", log)] == [
        "Date: 2026-03-04\nRelined the door",
        "Cone six",
        "Slowly",
    ]


def test_a_date_that_could_be_read_two_ways_is_settled_by_the_file_or_reported():
    warning, entry = parsed("log.md", "## 03/04/2026\nFired.")
    assert "month first" in warning.message
    assert days([entry]) == ["2026-03-04"]
    settled = parsed("log.md", "## 03/04/2026\nFired.\n## 25/04/2026\nSold.")
    assert days(settled) == ["2026-04-03", "2026-04-25"]
