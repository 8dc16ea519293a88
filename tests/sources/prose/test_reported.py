"""Where follow-ups are found that are easy to miss, and where none must be."""

import json
from contextlib import suppress

import pytest

from ledger.cli.app import run
from ledger_sources.prose.obligations import judge
from tests.sources.prose_support import read, titles

JOURNAL = """# Journal

## 2026-03-02 Kiln work

LESSON: Dry the shelves first.

FINDING[high]: api/pots.py:12 trusts the owner id

The kiln guide needs a review pass before release.
"""
PROMPT = "You are continuing the kiln work.\n\n## Next steps\n1. Fire the tiles\n2. Order bricks\n"


def test_what_the_commands_print_is_not_remembered_again(project, ledger, capsys, monkeypatch):
    ledger.import_(project.write("JOURNAL.md", JOURNAL))
    project.write("plan.md", "Release the kiln guide, as FUP-1 says.")
    commands = [("recall", "kiln guide"), ("check", "plan.md"), ("list",), ("show", "JNL-1")]
    monkeypatch.chdir(project.root)
    printed = []
    for command in (*commands, ("log",)):
        with suppress(SystemExit):
            run(list(command))
        printed.append(capsys.readouterr().out)
    printed.append(project.run("recall", "kiln guide", "--json").stdout)
    printed += ["".join(f"> {line}\n" for line in printed[0].splitlines()), f"```\n{printed[1]}```"]
    assert all("guide" in each for each in printed)
    before = {each.uid: each.text for each in ledger.list().records}

    project.write("JOURNAL.md", "\n".join([JOURNAL, *printed * 10]))
    assert {each.uid: each.text for each in ledger.list().records} == before


def test_the_words_around_a_paste_are_kept():
    pasted = "FUP-1  followup  open  Fix it\n    written 2026-03-02 in JOURNAL.md:7; matches fix\n"
    text = f"## 2026-03-03 Looked\n\nIt said:\n{pasted}TODO: Order bricks\n"
    entry, followup = read("JOURNAL.md", text)
    assert entry.text == "It said:\nTODO: Order bricks"
    assert (followup.title, followup.line) == ("Order bricks", 6)


@pytest.mark.parametrize("language", ["", "text", "markdown"])
def test_a_hand_off_may_be_one_fenced_prompt(language):
    text = f"# Hand-off\n\nPaste this:\n\n```{language}\n{PROMPT}```\n"
    listed = read("HANDOFF.md", text, "followup")
    assert [(each.title, each.line) for each in listed] == [
        ("Fire the tiles", 9),
        ("Order bricks", 10),
    ]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("HANDOFF.md", f"# Hand-off\n\n```python\n{PROMPT}```\n"),
        ("HANDOFF.md", f"# Hand-off\n\n{'The door is on. ' * 20}\n\n```\n{PROMPT}```\n"),
        ("DEVLOG.md", f"## 2026-03-02 Prompt\n\n```\n{PROMPT}```\n"),
    ],
    ids=["code", "example", "journal"],
)
def test_any_other_fence_reports_nothing(path, text):
    assert read(path, text, "followup") == []


@pytest.mark.parametrize(
    "heading",
    ["Next Recommended API Steps", "Work remaining", "Tasks for next session", "Still open"],
)
def test_a_hand_off_may_name_its_list_in_other_words(heading):
    text = f"# Hand-off\n\n## {heading}\n\n- Fire the tiles\n"
    assert titles(read("HANDOFF.md", text, "followup")) == ["Fire the tiles"]


@pytest.mark.parametrize(
    ("sentence", "status"),
    [
        ("Do not dispatch 12.4 until the schema has been amended.", "open"),
        ("The brief wants another look before anyone dispatches it.", "open"),
        ("Security review required before launch.", "open"),
        ("Make sure to regenerate the client before release.", "open"),
        ("Before merging, update the changelog.", "open"),
        ("The worker does not release the lock until it is updated.", None),
        ("Before merging, we updated the changelog.", None),
    ],
)
def test_an_obligation_may_be_put_as_an_order(sentence, status):
    assert judge(sentence) == status


def test_only_a_marker_counts_in_the_description_of_a_task(project, ledger):
    def details(name):
        return f"It needs a review before release.\n\n- [ ] Works\n\nFOLLOW-UP: Tell {name}\n"

    task = {"id": 4, "title": "Export", "status": "done", "details": details("sales")}
    project.write(".taskmaster/tasks/tasks.json", json.dumps({"tasks": [task]}))
    matter = "---\nid: T-7\ntitle: Import\nstatus: Done\n---\n"
    project.write("tasks/T-7.md", f"{matter}{details('support')}\n## Notes\n\nNone.\n")
    ledger.init()
    found = {
        (each.title, each.parent, each.source.line) for each in ledger.list("followup").records
    }
    assert found == {("Tell sales", "4", 1), ("Tell support", "T-7", 10)}
