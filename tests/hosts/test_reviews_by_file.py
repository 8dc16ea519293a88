"""A review that lists its findings by file."""

import pytest

from ledger_hosts.capture.reports import Strictness, reported_in


@pytest.mark.parametrize(
    "layout",
    [
        "### {file}\n\n- **High**: Missing auth check",
        "### File: `{file}` (1 issue)\n\n#### High\n\n- Missing auth check",
        "**{file}**\n\n- [High] Missing auth check",
        "`{file}`:\n- **High**: Missing auth check",
        "- `{file}`\n  - **High**: Missing auth check",
        "### High: Missing auth check\n\n`{file}`",
        "### High: Missing auth check\n\nThe handler in `{file}` trusts the caller.",
        "### Issues found in {file}\n\n- **High**: Missing auth check",
        "### {file} - the export handler\n\n- **High**: Missing auth check",
        "{file}:\nFINDING[high]: Missing auth check",
        "### {file}\n\nFINDING[high]: Missing auth check",
        "### {file}\n\n| Severity | Issue |\n|---|---|\n| High | Missing auth check |",
    ],
)
def test_the_same_words_about_two_files_are_two_findings(layout):
    files = ["api/a.py", "api/b.py"]
    review = "\n\n".join(["## Review", *(layout.format(file=each) for each in files)])

    found = reported_in(review, Strictness.STATED)

    assert [(each.title, each.severity, each.fields["path"]) for each in found] == [
        ("Missing auth check", "high", each) for each in files
    ]


def test_a_file_of_any_type_heads_findings_in_a_review_with_no_title():
    files = ["Dockerfile", "web/Dockerfile", "contracts/Vault.sol", ".env"]
    review = "".join(f"**{each}**\n- **High**: Anyone can read it\n\n" for each in files)

    assert [each.fields["path"] for each in reported_in(review, Strictness.STATED)] == files
