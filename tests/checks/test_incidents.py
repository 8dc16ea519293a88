import pytest

from tests.checks.support import codes, notices, recalled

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
    ("name", "replacement", "uses", "says_so"),
    [
        (
            "tile-router.ts",
            "dispatch.ts",
            [
                "Rebuild the tile router.",
                "Add `TileRouter`.",
                "Restore the old src/tile-router.ts.",
            ],
            [
                "tile-router.ts was deleted in May.",
                "Do not bring back the tile router.",
                "Add a tile.",
            ],
        ),
        (
            "Harbour Desk",
            "Port Office",
            ["Link to the Harbour Desk.", "Replace the banner with the harbour desk logo."],
            ["Rename Harbour Desk to Port Office.", "Remove the last references to Harbour Desk."],
        ),
        (
            "Extend",
            "Annotate",
            ["Open the file in Extend.", "Extend renders the preview."],
            ["Extend the parser, then extend its tests.", "Extend is retired."],
        ),
        ("MAX_POOL", "POOL_SIZE", ["Set MAX_POOL=4."], ["Set MAX_POOL_AGE=4.", "Drop MAX_POOL."]),
    ],
)
def test_a_retired_name_is_held_unless_the_sentence_says_so(
    ledger, name, replacement, uses, says_so
):
    fields = {"replacement": replacement}
    ledger.add("decision", "Simplify", id="DR-1", status="accepted", retires=name, fields=fields)

    for plan in uses:
        [notice] = notices(ledger.check(plan), "retired-name")
        assert (notice.id, notice.hold) == ("DR-1", True)
        assert replacement in notice.message
    for plan in says_so:
        assert "retired-name" not in codes(ledger.check(plan)), plan


@pytest.mark.parametrize(
    ("name", "was", "again", "other"),
    [
        (
            "gate.ts",
            "blocked untrusted completions at runtime",
            "Build a runtime check for untrusted completions.",
            "Add completions to the shell.",
        ),
        (
            "Nudger",
            "emailed dormant customers weekly",
            "We will add a weekly mail to dormant customers.",
            "Do not add a weekly mail to dormant customers.",
        ),
        (
            "auto_mist",
            "misted seedling trays on a timer",
            "1. Implement a timer for the seedling trays",
            "Add labels to the seedling trays.",
        ),
    ],
)
def test_rebuilding_what_was_deleted_on_purpose_is_held(ledger, name, was, again, other):
    text = f"{name}, which {was}, did more harm than good."
    ledger.add("decision", "Simplify", id="DR-1", text=text, status="accepted", retires=name)

    [notice] = notices(ledger.check(again), "retired-name")

    assert (notice.id, notice.hold) == ("DR-1", True)
    assert "retired-name" not in codes(ledger.check(other))


@pytest.mark.parametrize("status", ["proposed", "rejected", "superseded"])
def test_only_a_decision_in_force_retires_a_name(ledger, status):
    ledger.add("decision", "Simplify", status=status, retires="tile_router")

    assert "retired-name" not in codes(ledger.check("Extend tile_router."))


def test_a_decision_is_not_held_for_the_name_that_it_retires(ledger):
    ledger.add("decision", "tile_router has to go", id="DR-1", retires="tile_router")

    assert ledger.ratify("DR-1").action == "pass"


def test_an_ordinary_word_from_a_glossary_only_informs_and_only_once(project, ledger):
    project.write(
        "GLOSSARY.md", "# Glossary\n\n**Kiln**: where pots fire.\n_Avoid_: oven, HotBox\n"
    )
    ledger.init()

    first, second = (
        ledger.check("Preheat the oven for the night shift.", session="s") for _ in "12"
    )

    assert [each.hold for each in notices(first, "retired-name")] == [False]
    assert "Kiln" in first.context
    assert "retired-name" not in codes(second)
    assert notices(ledger.check("Preheat the HotBox."), "retired-name")[0].hold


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


@pytest.mark.parametrize(
    ("plan", "is_held"),
    [
        ("Remove the cache and call BatchExporter directly.", True),
        ("Don't forget to register BatchExporter.", True),
        ("Drop the queue, then use BatchExporter.", True),
        ("Remove the cache and BatchExporter.", False),
        ("We need to remove BatchExporter.", False),
        ("Don't forget to remove BatchExporter.", False),
    ],
)
def test_only_the_order_that_governs_a_retired_name_counts(ledger, plan, is_held):
    ledger.add("decision", "Stream instead", status="accepted", retires=["BatchExporter"])

    assert ("retired-name" in codes(ledger.check(plan))) == is_held


def test_clearing_away_the_rest_of_a_retired_thing_is_not_held(ledger):
    ledger.add("decision", "Drop the radio link", status="accepted", retires=["vhf_bridge"])

    assert ledger.check("Delete what is left of vhf_bridge.").action == "pass"
    assert ledger.check("Send what is left through vhf_bridge.").action == "hold"
