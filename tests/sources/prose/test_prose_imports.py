"""Prose files on their way through a real ledger."""

from collections import Counter
from datetime import UTC, datetime

TODAY = datetime.now(UTC).date().isoformat()


def records(ledger, kind):
    return ledger.list(kind=kind).records


def statuses(ledger):
    return {each.title: each.status for each in records(ledger, "followup")}


def test_init_finds_prose_where_projects_keep_it_and_takes_nothing_else_for_it(project, ledger):
    kept = [
        "DEVLOG.md",
        "docs/journal/2026/03-04.md",
        "team/retros/march.md",
        "RepoHandover.md",
        "docs/postmortems/shelf.md",
        "tasks/lessons.md",
        "docs/LESSONS_LEARNED.md",
        ".claude/skills/kiln-failure-archaeology/SKILL.md",
        ".claude/memory/clay.md",
    ]
    for name in (*kept, "README.md", "docs/guide.md", "src/memory/design.md", "lessons/01.md"):
        project.write(name, f"## About {name}\n\nWords of {name}.\n")
    project.write("docs/GLOSSARY.md", "- **Oven** (retired): use **Kiln**.\n")
    ledger.init()
    paths = {each.source.path for each in ledger.list().records if "document" not in each.tags}
    assert paths == {*kept, "docs/GLOSSARY.md"}


def test_an_entry_stays_one_record_as_it_gains_a_box_and_the_box_is_ticked(project, ledger):
    entry = f"## {TODAY} Relined the door\n\nIt closes again.\n"
    project.write("DEVLOG.md", entry)
    ledger.init()
    [before] = records(ledger, "journal")
    project.write("DEVLOG.md", entry + "\n- [ ] Oil the hinge\n- [x] Sweep\n")
    ledger.sync()
    assert statuses(ledger) == {"Oil the hinge": "open"}
    project.write("DEVLOG.md", entry + "\n- [x] Oil the hinge\n- [x] Sweep\n")
    ledger.sync()
    assert statuses(ledger) == {"Oil the hinge": "done"}
    assert [each.uid for each in records(ledger, "journal")] == [before.uid]


def test_a_newer_hand_off_drops_what_it_no_longer_lists(project, ledger):
    older = f"## {TODAY} 00:01 · door · Relined\n**Next:**\n1. Hang it\n2. Paint it\n\n"
    project.write("HANDOFF.md", older)
    ledger.init()
    newer = f"## {TODAY} 00:02 · door · Hung\n**Next:**\n1. Paint it\n\n"
    project.write("HANDOFF.md", newer + older)
    ledger.sync()
    assert statuses(ledger) == {"Hang it": "dropped", "Paint it": "open"}


def test_real_prose_imports_whole_and_only_once(ledger, real_data):
    ledger.init()
    folders = [real_data / name for name in ("journals", "lessons", "memory")]
    report = ledger.import_(*folders)
    assert [each.path.rpartition("/")[2] for each in report.skipped] == ["MEMORY.md"] * 2
    listed = ledger.list().records
    kinds = Counter(each.kind for each in listed)
    assert (kinds["incident"], kinds["fact"]) == (11, 6)
    assert sum(each.kind == "journal" and "hand-off" in each.tags for each in listed) == 43
    assert ledger.import_(*folders).events == 0


def test_ticking_a_box_under_one_task_leaves_its_namesake_under_another_open(project, ledger):
    log = "## KLN-7 Mix\n- [{}] Sieve\n\n## KLN-8 Dip\n- [ ] Sieve\n"
    project.write("DEVLOG.md", log.format(" "))
    ledger.init()
    project.write("DEVLOG.md", log.format("x"))
    ledger.sync()
    assert sorted(each.status for each in records(ledger, "followup")) == ["done", "open"]
