"""What a format may have beside its four names."""

from types import SimpleNamespace

import pytest

from ledger import Draft, hookimpl


def plugin(*formats):
    class Formats:
        @hookimpl
        def register_sources(self):
            return formats

    return Formats()


def jobs(**more):
    """A job is done once a receipt lies beside it, or if it says what the settings give."""

    def parse(file):
        words = [each.text.split()[1] for each in file.settings]
        is_done = file.companions or file.text.strip() in words
        yield Draft("task", file.text, id=file.location.stem, status="done" if is_done else "open")

    def detect(file):
        return 100 * file.path.endswith(".job")

    return SimpleNamespace(name="jobs", patterns=["jobs/*.job"], detect=detect, parse=parse, **more)


def pages():
    def parse(file):
        return [Draft("journal", file.text)] if file.text.strip() else []

    patterns = ["*.page", "!**/skills/**"]
    return SimpleNamespace(
        name="pages", patterns=patterns, detect=lambda file: 1, parse=parse, last_resort=True
    )


@pytest.fixture
def ledger(project):
    reader = jobs(
        settings=[".jobs-dir"],
        patterns_from=lambda file: [f"{file.text.split()[0]}/*.job"],
        companions=lambda path: [path.replace(".job", "-*.page")],
    )
    project.write("jobs/j-1.job", "Sweep\n")
    project.commit()
    with project.open(plugins=[plugin(reader, pages())]) as opened:
        opened.init()
        yield opened


def cited(ledger, name):
    return ledger.check(f"About {name}.", "prompt").citations[0].status


def test_a_tools_settings_say_where_to_look_and_how_to_read(project, ledger):
    project.write("chores/j-2.job", "Swept\n")
    project.write(".jobs-dir", "chores Finished\n")
    assert cited(ledger, "j-2") == "open"
    project.write(".jobs-dir", "chores Swept\n")
    assert cited(ledger, "j-2") == "done"


@pytest.mark.parametrize("branch", [None, "side"])
def test_a_file_is_read_again_when_its_companion_comes_or_goes(project, ledger, branch):
    if branch:
        project.git("switch", "-qc", branch)
    receipt = project.write("jobs/j-1-receipt.page", "Paid.\n")
    assert cited(ledger, "j-1") == "done"
    assert ledger.show("j-1").unmerged_on == branch
    receipt.unlink()
    assert cited(ledger, "j-1") == "open"


def test_a_document_waits_for_a_command_that_has_time(project, ledger):
    for path, text in {"a.page": "Quokka", "b.page": "", "skills/c.page": "No"}.items():
        project.write(path, text)
    project.write("vendor/d.page", "No")
    before = ledger.log().total
    assert ledger.check("Hello there.", "prompt").degraded == []
    assert ledger.log().total == before
    assert [each.title for each in ledger.recall("quokka").hits] == ["Quokka"]
    report = ledger.sync()
    assert (report.events, report.skipped, report.warnings) == (0, [], [])


def test_a_new_version_of_a_format_reads_unchanged_files_again(project, ledger):
    newer = jobs(version=2)
    newer.parse = lambda file: [Draft("task", "Sweep", id="j-1", status="blocked")]
    with project.open(plugins=[plugin(newer, pages())]) as upgraded:
        assert upgraded.sync().changed == 1


@pytest.mark.parametrize("patterns", [["*.page"], []], ids=["looked for", "passed over"])
def test_what_an_earlier_reader_took_from_instructions_is_withdrawn(project, patterns):
    draft = Draft("task", "Write a hand-off", id="j-9", status="in_progress")
    reader = jobs()
    reader.patterns, reader.parse = ["*.page"], lambda file: [draft]
    reader.detect = lambda file: 100
    project.write("skills/c.page", "How to hand off.\n")
    with project.open(plugins=[plugin(reader)]) as earlier:
        earlier.init()
        assert "j-9" in earlier.check("", "session-start").context
    newer = jobs(version=2)
    newer.patterns = patterns
    with project.open(plugins=[plugin(newer, pages())]) as upgraded:
        assert upgraded.sync().skipped == []
        digest = upgraded.check("", "session-start")
        assert ("j-9" in digest.context, digest.degraded) == (False, [])
        assert upgraded.show("j-9").missing_from_source
