import pytest

from ledger.text.dates import doubtful_date, parse_date, periods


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


def test_a_date_that_could_be_either_way_round_is_doubted_unless_another_settles_it():
    assert doubtful_date("# Log\n\n## Retro 03/04/26\n") == ("03/04/26", 3)
    assert doubtful_date("Date: 03/04/2026\nDue 25/04/2026") is None
    assert doubtful_date("Date: 04/04/2026") is None


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("What broke in March?", [(None, 3, None)]),
        ("on 3rd of May, 2025 and 2026-07", [(2025, 5, 3), (2026, 7, None)]),
        ("since 2024, or 25/03/2026", [(2024, None, None), (2026, 3, 25)]),
        ("May I ask for 2000 rows?", []),
    ],
)
def test_a_sentence_may_name_only_a_month_or_a_year(text, named):
    assert [each[:3] for each in periods(text)] == named
