import re

import pytest

from ledger.text.roles import roles_of


def strength(text):
    spans = [each.span() for each in re.finditer(r"T-\d", text)]
    role = roles_of(text, spans)[[text[a:b] for a, b in spans].index("T-1")]
    return role and ("certain" if role.is_certain else "likely")


@pytest.mark.parametrize(
    "text",
    [
        "### Phase 2 (T-1)",
        "Blocks: T-1",
        "**Issue:** T-1",
        "## Children\n- T-2: glaze codes\n- T-1: shelf map",
        "---\ndepends_on: [T-2, T-1]\n---\n# Plan",
        "All of these must be complete:\n- T-1: shelf map",
        "1. Draw the shelves (T-1)",
        "| Task | Status |\n|---|---|\n| T-1 | In progress |",
        "## Related\n- T-1 - shelf map (planned)",
        "The map (T-1) must land first.",
    ],
)
def test_these_lean_on_it_for_certain(text):
    assert strength(text) == "certain"


@pytest.mark.parametrize("text", ["- T-1: shelf map", "## Shelf map (T-1)", "Parent: T-1"])
def test_owning_a_place_with_no_other_sign_is_only_likely(text):
    assert strength(text) == "likely"


@pytest.mark.parametrize(
    "text",
    [
        "- [x] T-1: draw the shelves",
        "- T-1: draw the shelves - **DONE**",
        "- T-1 (deployed)",
        "### Phase 2 (T-1)\nStatus: done",
        "## Phase 1 (complete)\n- T-1: draw the shelves",
        "## Completed\n- T-1: draw the shelves",
        "Related: T-1",
        "| Bug | Found in | Status |\n|---|---|---|\n| Wrong sort | T-1 | open |",
        "Run `kiln close T-1` to finish.",
        'It prints "waiting for T-1".',
        "<!-- Depends on T-1 -->",
    ],
)
def test_history_references_and_examples_have_no_role(text):
    assert strength(text) is None
