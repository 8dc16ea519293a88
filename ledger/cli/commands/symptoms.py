"""symptoms."""

import typer

from ledger.api.queries import symptom_of
from ledger.api.results import Listing
from ledger.cli.display import flat, record_line, show_degraded
from ledger.terminal import READ, JsonFlag, emit, examples, opened, say, styled

_ACCOUNT = {"root_cause": "Cause", "fix": "Fix"}


def symptoms(as_json: JsonFlag = False) -> None:
    """List every incident by its symptom, with its cause and its fix."""
    with opened() as ledger:
        emit(ledger.symptoms(), as_json, _show_index)


def _show_index(incidents: Listing) -> None:
    for incident in incidents.records:
        say(styled(symptom_of(incident), bold=True))
        say(f"    {record_line(incident)}")
        for name, label in _ACCOUNT.items():
            if text := incident.fields.get(name):
                say(f"    {label}: {flat(text)}")
    if not incidents.records:
        say("No incidents.")
    show_degraded(incidents.degraded)


def register(app: typer.Typer) -> None:
    epilog = examples("ledger symptoms", "ledger symptoms --json")
    app.command(rich_help_panel=READ, epilog=epilog)(symptoms)
