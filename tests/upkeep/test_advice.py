"""What the ledger says is safe to act on, and safe to paste back."""

import re
from pathlib import Path

import typer

from ledger.cli.app import build

ROOT = Path(__file__).parents[2]
DESTRUCTIVE = re.compile(r"`(ledger erase|rm|del|git (?:clean|reset|checkout))\b[^`]*`")


def sources():
    files = (path for top in ("ledger", "plugins") for path in (ROOT / top).rglob("*.py"))
    return {path.relative_to(ROOT).as_posix(): path.read_text("utf-8") for path in files}


def test_every_command_that_a_message_names_exists():
    named = {name for text in sources().values() for name in re.findall(r"`ledger ([a-z]+)", text)}
    assert "doctor" in named
    assert named <= {*typer.main.get_command(build()).commands, "hook"}


def test_no_message_suggests_destruction_except_to_finish_an_erasure():
    found = {(name, each) for name, text in sources().items() for each in DESTRUCTIVE.findall(text)}
    assert found == {
        ("ledger/api/erased_copies.py", "ledger erase"),
        ("ledger/upkeep/doctor.py", "ledger erase"),
    }


def test_output_pasted_into_a_journal_ten_times_is_nothing_new(project, ledger):
    journal = project.write("DEVLOG.md", "# Devlog\n\n## 2026-03-01 Billing\n\nInvoices use UTC.\n")
    ledger.init()
    ledger.add("finding", "Invoices leak a token", severity="high")
    before = [(each.uid, each.text.strip()) for each in ledger.list().records]
    for _ in range(10):
        context = ledger.brief("Fix the token that invoices leak, see FND-1").context
        assert "Invoices leak a token" in context
        journal.write_text(f"{journal.read_text('utf-8')}\n{context}\n", "utf-8")
        ledger.sync()
    assert [(each.uid, each.text.strip()) for each in ledger.list().records] == before
