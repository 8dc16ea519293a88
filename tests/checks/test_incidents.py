import pytest

from tests.checks.support import recalled

INCIDENTS = [
    (
        "every send returned `table orders has no column named ship_by`",
        'Traceback (most recent call last):\n  File "/srv/app/db.py", line 88, in save\n'
        "sqlite3.OperationalError: table orders has no column named ship_by",
        "sqlite3.OperationalError: database table is locked",
    ),
    (
        "Uploads die with ECONNRESET: socket hang up after 30000ms",
        "Error: ECONNRESET socket hang up after 45012ms\n    at TLSSocket.end (net.js:12:3)",
        "Error: ECONNREFUSED 127.0.0.1:5432",
    ),
    (
        "TypeError: Cannot read properties of undefined (reading 'berth') in renderHarbour",
        "TypeError: Cannot read properties of undefined (reading 'berth')\n at renderHarbour",
        "TypeError: Cannot read properties of undefined (reading 'length')\n at sum (b.js:9)",
    ),
    ("The nightly report stops with ORA-00060", "ORA-00060: deadlock", "ORA-00942: no such view"),
]


@pytest.mark.parametrize(("symptom", "error", "other_error"), INCIDENTS)
@pytest.mark.parametrize("point", ["tool-error", "prompt"])
def test_pasting_an_error_finds_its_incident(ledger, symptom, error, other_error, point):
    fields = {"symptom": symptom, "root_cause": "a half-run set-up", "fix": "run it whole"}
    ledger.add("incident", "That bad Tuesday", id="INC-1", status="settled", fields=fields)

    verdict = ledger.check(error, point, "s1")

    assert recalled(verdict) == ["INC-1"]
    assert "Cause: a half-run set-up Fix: run it whole" in verdict.context
    assert ledger.check(error, point, "s1").context == ""
    assert ledger.check(other_error, point, "s2").context == ""


def test_a_symptom_in_other_words_finds_its_incident(ledger):
    fields = {"symptom": "After a crash mid-write, keyring.json is left empty"}
    ledger.add("incident", "Keyring wiped", id="INC-1", fields=fields)

    assert recalled(ledger.check("empty keyring after crash", "prompt")) == ["INC-1"]


def test_the_symptom_index_lists_every_incident(project, ledger):
    ledger.add("incident", "Pump", fields={"symptom": "Water on the floor", "fix": "New seal"})
    ledger.add("incident", "Alarm never rang", status="moot")
    ledger.add("lesson", "Mop first")

    lines = project.run("symptoms").stdout.splitlines()

    assert [line for line in lines if line[0] != " "] == ["Alarm never rang", "Water on the floor"]
    assert "    Fix: New seal" in lines
    assert project.json("symptoms")["total"] == 2


@pytest.mark.parametrize(
    ("title", "plan"),
    [
        ("Offline sync for field tablets", "Hook into the offline sync on the field tablets."),
        ("plans/SANDBOX_PARITY.md", "Use the profiles from plans/SANDBOX_PARITY.md."),
        ("Loyalty tiers", "Discounts follow PLN-1."),
    ],
)
def test_a_plan_that_never_shipped_is_shown_as_such(ledger, title, plan):
    ledger.add("plan", title, id="PLN-1", status="abandoned")

    assert "a draft that was never shipped" in ledger.check(plan).context
    assert "never shipped" not in ledger.check("Translate the footer.").context
