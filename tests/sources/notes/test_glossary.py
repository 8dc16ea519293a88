import pytest

from tests.sources.prose_support import parsed, read


def retired(text):
    return {draft.retires[0]: draft.fields["replacement"] for draft in read("GLOSSARY.md", text)}


@pytest.mark.parametrize(
    "text",
    [
        "## Retired terms\n- **Oven** → **Kiln**\n## Terms\n- **Pot**: a vessel",
        "## Retired terms\n- `Oven` — renamed to `Kiln` in March",
        "## Retired\n- Oven -> Kiln",
        "## Deprecated\n### Oven\nUse Kiln instead.",
        "## Retired terms\n| Term | Replacement | Why |\n|-|-|-|\n| Oven | Kiln | bakers |",
        "| Old name | New name |\n|-|-|\n| Oven | Kiln |",
        "| Retired term | Use instead |\n|-|-|\n| `Oven` | `Kiln` |",
        "| Term | Is | Aliases to avoid |\n|-|-|-|\n| **Kiln** | hot | Oven |\n| Pot | x | — |",
        "| Term | Status | Notes |\n|-|-|-|\n| Oven | retired | Use Kiln. |\n| Pot | live | |",
        "| Term | Meaning |\n|-|-|\n| Kiln | Where pots fire (formerly Oven). |",
        "**Kiln**:\nWhere pots fire.\n_Avoid_: Oven",
        "- **Oven** (retired): use **Kiln**.",
        "- **Oven** — *Deprecated.* Replaced by [Kiln](#kiln).",
        "- **Oven**: Retired in March; now Kiln.",
        "- ~~Oven~~ — see Kiln",
        "## Retired terms\n### Oven\n*Use instead: [Kiln](terms.md#kiln)*",
        "### Oven (deprecated)\nSuperseded by Kiln.",
        "### Oven\n**Status:** retired. Use `Kiln`.",
        '### Kiln\nWhere pots fire. Previously called "Oven".',
        "### Kiln (formerly Oven)\nWhere pots fire.",
    ],
)
def test_a_retired_term_is_found_with_its_replacement(text):
    assert retired(f"# Glossary\n\n{text}\n") == {"Oven": "Kiln"}


def test_each_retired_term_is_an_accepted_decision():
    first, second = read("GLOSSARY.md", "**Kiln**: hot.\n_Avoid_: oven, fire box")
    assert (first.kind, first.status, first.tags) == ("decision", "accepted", ["glossary"])
    assert (first.retires, second.retires) == (["oven"], ["fire box"])


def test_definitions_that_only_speak_of_retiring_retire_nothing():
    text = """
        # Glossary
        - **Seconds**: pots with a deprecated glaze, which we avoid selling.
        - **Deprecated**: no longer recommended.
        ## Archive
        Where retired moulds are kept.
        ## Deprecated API
        - An interface on its way out
    """
    [warning] = parsed("GLOSSARY.md", text, named=True)
    assert "retires no term" in warning.message


def test_several_terms_can_be_retired_with_no_replacement():
    text = "## Retired terms\n**Oven**, **fire box**: gone with the old shed.\n\n- `bisque_mode`"
    assert retired(text) == {"Oven": None, "fire box": None, "bisque_mode": None}


def test_placeholders_and_terms_that_are_only_not_to_be_confused_stay_in_use():
    text = (
        "| Term | Do not use |\n|-|-|\n| Glaze | Slip (once fired), Paint |\n"
        "| Slip | Glaze (before firing) |\n| [Good word] | [Bad word] |\n"
    )
    assert [each.retires for each in read("GLOSSARY.md", text)] == [["Paint"]]
