"""Decision records in a folder whose name does not give them away."""

RECORD = "# {}\n\n## Status\n\nAccepted\n\n## Context\n\nA choice.\n\n## Decision\n\nWe do.\n"


def test_the_folder_that_adr_tools_names_is_found(project, ledger):
    project.write(".adr-dir", "./docs/Records/\r\n")
    project.write("docs/Records/0002-push.md", "# 2. Push orders\n\n## Status\n\nAccepted\n")
    ledger.init()

    assert ledger.show("ADR-2").status == "accepted"


def test_a_numbered_record_is_no_register_for_the_last_word_of_its_name(project, ledger):
    project.write("notes/0001-keep-decisions.md", RECORD.format("1. Keep decisions"))
    ledger.import_("notes")

    assert [(each.id, each.kind) for each in ledger.list().records] == [("ADR-0001", "decision")]
