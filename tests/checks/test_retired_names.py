import pytest

from tests.checks.support import codes, notices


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

    assert (first.action, second.action) == ("pass", "pass")
    assert 'Use "Kiln"' in first.context
    assert 'Use "Kiln"' not in second.context
    assert notices(ledger.check("Preheat the HotBox."), "retired-name")[0].hold


@pytest.mark.parametrize(
    ("plan", "is_held"),
    [
        ("Remove the cache and call BatchExporter directly.", True),
        ("Don't forget to register BatchExporter.", True),
        ("Drop the queue, then use BatchExporter.", True),
        ("Remove the cache and BatchExporter.", False),
        ("We need to remove BatchExporter.", False),
        ("Don't forget to remove BatchExporter.", False),
        ("BatchExporter must stay deleted.", False),
        ("Stream the rows without reviving BatchExporter.", False),
        ("## Non-goals\n\n- A new BatchExporter", False),
        ("We will not add:\n\n- BatchExporter\n- a cache", False),
        ("<!-- call BatchExporter -->\n\nStream the rows.", False),
    ],
)
def test_only_the_order_that_governs_a_retired_name_counts(ledger, plan, is_held):
    ledger.add("decision", "Stream instead", status="accepted", retires=["BatchExporter"])

    assert ("retired-name" in codes(ledger.check(plan))) == is_held


def test_clearing_away_the_rest_of_a_retired_thing_is_not_held(ledger):
    ledger.add("decision", "Drop the radio link", status="accepted", retires=["vhf_bridge"])

    assert ledger.check("Delete what is left of vhf_bridge.").action == "pass"
    assert ledger.check("Send what is left through vhf_bridge.").action == "hold"


def test_a_synonym_to_avoid_belongs_to_the_term_above_it(project, ledger):
    project.write(
        "GLOSSARY.md",
        "# Glossary\n\n## Firing\n\nDefinition: one run of a kiln.\n"
        "Synonyms to avoid: step, task, BurnCycle\n",
    )
    ledger.init()

    [notice] = ledger.check("Log each BurnCycle.").notices

    assert 'Use "Firing"' in notice.message
    assert "retired" not in ledger.check("The first step is a small task.").context
