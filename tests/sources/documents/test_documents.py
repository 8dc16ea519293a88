"""What is kept only as text, and what is not kept at all."""

import pytest

from ledger_sources.journals.formats import Journals
from tests.sources.tracker_support import drafts, warnings

HANDOFF = "# Hand-off\n\n## Next steps\n- [ ] Write what is left\n\n## Decisions\n- Be brief\n"


def test_other_documents_can_be_searched_and_rank_below_records(project, ledger):
    project.write("docs/guide.md", "# Guide\n\nThe damper sets the draught.\n")
    project.write("DEVLOG.md", "## 2026-03-04 Guide\n\nThe damper sets the draught!\n")
    ledger.init()
    hits = ledger.recall("damper draught").hits
    assert [each.source.path for each in hits] == ["DEVLOG.md", "docs/guide.md"]
    assert ledger.check("Adjust the damper to set the draught, as planned.").action != "hold"


def test_a_long_document_is_kept_in_sections_so_that_an_edit_changes_one(project, ledger):
    sections = [f"## Part {n}\n\n{'Words about clay. ' * 600}\n" for n in range(3)]
    project.write("docs/book.md", "# Book\n\n" + "".join(sections))
    assert ledger.init().added == 3
    project.write("docs/book.md", "# Book\n\n" + "".join(sections) + "One more line.\n")
    report = ledger.sync()
    assert (report.added, report.changed) == (0, 1)


def test_instructions_give_no_records(project, ledger):
    for name in (
        ".claude/skills/session-handoff/SKILL.md",
        ".claude/skills/session-handoff/references/handoff.md",
        ".claude/skills/lessons-learned/SKILL.md",
        ".claude/commands/todo.md",
        ".github/prompts/roadmap.prompt.md",
        "_bmad/bmm/steps/step-04-decisions.md",
        "docs/templates/backlog.md",
        "CLAUDE.md",
    ):
        project.write(name, HANDOFF.replace("Next steps", "Carried over"))
    project.write("kit/commands/handoff.md", f"---\ndescription: Hand off\n---\n{HANDOFF}")
    report = ledger.init()
    assert (ledger.list().records, report.warnings) == ([], [])


def test_a_named_skill_is_only_text(project, ledger):
    ledger.import_(project.write(".claude/skills/handoff/SKILL.md", HANDOFF))
    assert [each.tags for each in ledger.list().records] == [["document"]]


def test_a_skill_that_was_once_taken_for_a_hand_off_leaves_the_digest(project, monkeypatch):
    project.write(".claude/skills/handoff/SKILL.md", HANDOFF)
    with monkeypatch.context() as earlier, project.open() as ledger:
        earlier.setattr(Journals, "patterns", ["**/handoff/*.md"])
        earlier.setattr("ledger_sources.journals.formats.is_instruction", lambda file: False)
        ledger.init()
        assert "Write what is left" in ledger.check("", "session-start").context
    with project.open() as ledger:
        ledger.sync()
        assert "Write what is left" not in ledger.check("", "session-start").context


DATED = "## 2026-03-{:02} Fire batch {}\n\n**Why:** The shelves were full.\n\n"


@pytest.mark.parametrize("stray", ["- **Decision {}:** Use cones\n", "### D-{} Use cones\n"])
def test_two_entries_with_ids_do_not_hide_a_register_of_dated_ones(stray):
    text = "# Decisions\n\n" + "".join(DATED.format(n, n) for n in range(1, 10))
    found = drafts("DECISIONS.md", text + stray.format(1) + stray.format(2))
    titles = [each.title for each in found if each.kind == "decision"]
    assert titles[:9] == [f"Fire batch {n}" for n in range(1, 10)]
    assert len(titles) == 11


def test_what_a_register_leaves_unread_is_kept_and_reported():
    text = "# Decisions\n\n" + "We also chose to fire at night. " * 30
    text += "\n\n- **D-1** Use cones\n- **D-2** Vent it\n"
    [warning] = warnings("DECISIONS.md", text)
    assert "The rest is kept as searchable text" in warning.message
    assert ["fire at night" in each.text for each in drafts("DECISIONS.md", text)] == [0, 0, 1]
