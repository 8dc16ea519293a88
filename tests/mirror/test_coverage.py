"""What memory does not cover is said, with a command that closes the gap."""

import os
import re
import shlex
import subprocess

import pytest

from ledger import Gap, Ledger, hookimpl
from tests.mirror.files import BEADS, adr, beads, days_ago, hand_off, task_file
from tests.support import LEDGER, Project


def gaps(ledger):
    return {gap.code: gap for gap in ledger.coverage().gaps}


def close(ledger, code):
    """Does what the gap's command says."""
    _, command, *paths = shlex.split(gaps(ledger)[code].command)
    assert command == "import"
    ledger.import_(*paths)
    assert code not in gaps(ledger)


def notes_repository(root):
    notes = Project.create(root)
    notes.write(BEADS, beads(a1="closed"))
    for number in (1, 2):
        notes.write(f"docs/adr/000{number}-x.md", adr(number, f"Choice {number}"))
    notes.commit()
    return notes


def add_submodule(project, source, path):
    project.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", source.root, path)
    project.commit()


@pytest.mark.parametrize("code", ["submodule", "repository", "sibling", "link", "ignored"])
def test_a_tracker_where_discovery_does_not_go(project, ledger, tmp_path, code):
    place = {"repository": project.root / "my notes", "sibling": tmp_path / "project-docs"}
    notes = notes_repository(place.get(code, tmp_path / "elsewhere"))
    if code == "submodule":
        add_submodule(project, notes, "planning")
    elif code == "link":
        (project.root / ".beads").symlink_to(notes.root / ".beads", target_is_directory=True)
    elif code == "ignored":
        project.write(".gitignore", ".beads/\n")
        project.write(BEADS, beads(a1="closed"))
    assert {code, "no-tasks"} <= {gap.code for gap in ledger.init().gaps}
    assert code in {gap.code for gap in ledger.sources().gaps} & {
        g.code for g in ledger.doctor().gaps
    }
    close(ledger, code)
    assert ledger.show("bd-a1").status == "done"
    assert "no-tasks" not in gaps(ledger)


def test_in_a_folder_of_repositories_work_in_each_reaches_the_one_ledger(tmp_path):
    inner = notes_repository(tmp_path / "work" / "orders")
    with Ledger.open(tmp_path / "work") as ledger:
        ledger.init()
        close(ledger, "repository")
    with inner.open(create=False) as ledger:
        assert ledger.check("Implement bd-a1 next.").action == "hold"


def test_a_submodule_at_any_depth_uses_the_ledger_of_its_project(project, ledger, tmp_path):
    project.write("backlog/tasks/task-1.md", task_file(1, "Open the till", "Done"))
    inner, outer = Project.create(tmp_path / "inner"), Project.create(tmp_path / "outer")
    inner.commit()
    add_submodule(outer, inner, "deep")
    add_submodule(project, outer, "libs/core")
    project.git("-c", "protocol.file.allow=always", "submodule", "update", "--init", "--recursive")
    ledger.init()
    with Ledger.open(project.root / "libs/core/deep", create=False) as inside:
        assert inside.check("Implement task-1 next.").action == "hold"
    with Project.create(project.root / "unrelated").open(create=False) as other:
        assert not other.exists


def test_an_agents_own_notes_and_missing_hooks(project, ledger, home):
    folder = home / ".claude/projects" / re.sub(r"[^A-Za-z0-9]", "-", str(project.root)) / "memory"
    matter = "name: real-oven\ndescription: Test on the real oven\ntype: feedback"
    Project(folder).write("feedback_oven.md", f"---\n{matter}\n---\n\nA fake one hid a fault.\n")
    assert "ledger install claude-code" in [gap.command for gap in ledger.init().gaps]
    close(ledger, "agent-memory")


def test_a_plugin_adds_gaps_and_its_failure_is_one(project):
    class Desk:
        @hookimpl
        def find_gaps(self, project):
            yield Gap("desk", f"Read: {project.reads('.beads')}", "ledger connect desk")

    class Broken:
        @hookimpl
        def find_gaps(self):
            raise OSError("no")

    project.write(BEADS, beads(a1="open"))
    with project.open(plugins=[Desk(), Broken()]) as ledger:
        found = {gap.code: gap.message for gap in ledger.init().gaps}
    assert found["desk"] == "Read: True"
    assert "Broken failed" in found["plugin"]


def test_on_a_terminal_init_offers_the_command(project, ledger):
    notes_repository(project.root / "notes")
    keyboard, terminal = os.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
    with subprocess.Popen([*LEDGER, "init"], cwd=project.root, **streams) as init:
        os.close(terminal)
        shown, answered = b"", 0
        try:
            while part := os.read(keyboard, 4096):
                shown += part
                if (asked := re.findall(rb"Run `ledger (\w+)[^`]*` now\? \[y/N\]", shown))[
                    answered:
                ]:
                    os.write(keyboard, b"y\n" if asked[answered] == b"import" else b"n\n")
                    answered += 1
        except OSError:
            pass  # That is how Linux tells of the end.
    os.close(keyboard)
    assert init.returncode == 0
    assert ledger.show("bd-a1").status == "done"


def test_what_is_forgotten_is_given_to_no_agent_until_it_is_imported_again(project, ledger):
    project.write("HANDOFF.md", hand_off(days_ago(1), "Rotate the quokka keys"))
    project.write(BEADS, beads(a1="closed", a2="in_progress"))
    ledger.init()

    def given():
        digest = ledger.check("", "session-start").context
        return "quokka" in digest, "bd-a2" in digest, ledger.check("Implement bd-a1.").action

    assert given() == (True, True, "hold")
    ledger.forget("HANDOFF.md")
    ledger.forget(BEADS)
    assert given() == (False, False, "pass")
    ledger.import_("HANDOFF.md", BEADS)
    assert given() == (True, True, "hold")
    ledger.forget(BEADS, keep=True)
    assert given() == (True, True, "hold")
