import pytest

from ledger_sources.syntax.dates import parse_date
from ledger_sources.syntax.front_matter import split_front_matter


@pytest.mark.parametrize(
    "written",
    [
        "2026-03-25",
        "2026/3/25",
        "20260325",
        "25.03.2026",
        "25/03/2026",
        "3/25/26",
        "25 March 2026",
        "Wed, Mar 25th, 2026",
        "25-Mar-2026",
        "25. März 2026",
        "2026年3月25日",
        "decided on 2026-03-25, after review",
        1774396800,
        1774396800000,
    ],
)
def test_a_date_is_read_in_any_usual_spelling(written):
    assert parse_date(written) == "2026-03-25T00:00:00.000000Z"


def test_a_time_keeps_its_zone():
    assert parse_date("March 25, 2026 at 4:05 pm PST") == "2026-03-26T00:05:00.000000Z"
    assert parse_date("2026-03-25 16:05 +0100") == "2026-03-25T15:05:00.000000Z"


@pytest.mark.parametrize("written", ["v1.2.3", "2026-13-45", "0001-01-01T00:00:00Z", "", None, 12])
def test_what_is_no_date_gives_none(written):
    assert parse_date(written) is None


def test_front_matter_values_stay_as_typed():
    matter = split_front_matter("\n---\nId: 010\ncreatedAt: no\n---\nBody")
    assert (matter.values.text("id"), matter.values.text("created_at")) == ("010", "no")
    assert (matter.body, matter.body_line) == ("Body", 6)


def test_a_rule_at_the_top_is_no_front_matter():
    text = "---\n# Notes\n\nPlain words.\n---\n"
    assert split_front_matter(text).body == text
