import random

import orjson
import pytest

from ledger.quote_spool import Quote

WORDS = [
    "daemon",
    "socket",
    "restart",
    "cache",
    "index",
    "lease",
    "export",
    "flush",
    "merge",
    "branch",
]


@pytest.fixture
def crowded(project, ledger):
    """Long and short records, noise, links and neighbours, in the index and after it."""
    dice = random.Random(3)
    rows = [
        {
            "kind": dice.choice(["task", "journal", "lesson"]),
            "id": f"R-{number}",
            "title": " ".join(dice.choices(WORDS, k=2)),
            "text": " ".join(dice.choices(WORDS, k=dice.choice([2, 5, 9, 1500])))
            + f" as R-{dice.randint(1, 160)} says",
            "tags": ["noise"] if number % 11 == 0 else [],
            "parent": f"day-{number // 8}",
            "created_at": f"2025-{1 + number % 12:02}-{1 + number % 28:02}T10:00:00Z",
        }
        for number in range(1, 161)
    ]
    project.write("rows.jsonl", "\n".join(orjson.dumps(row).decode() for row in rows))
    ledger.import_(project.root / "rows.jsonl")
    for number in range(6):
        ledger.add("task", f"Unindexed daemon {number}")
    return ledger


def test_every_limit_and_page_is_a_slice_of_one_ranking(crowded):
    plan = "Restart the daemon as R-7 says, then flush the lease, merge a branch, export an index, "
    for query in ("daemon", "R-12 socket", plan + "warm the cache and close each stale socket"):
        whole = crowded.recall(query, 1000)
        ids = [hit.id for hit in whole.hits]
        scores = [hit.score for hit in whole.hits]
        assert len(set(ids)) == len(ids) == whole.total > 80
        assert scores == sorted(scores, reverse=True)
        for limit in (1, 10, 50, 75):
            found = crowded.recall(query, limit)
            assert ([hit.id for hit in found.hits], found.total) == (ids[:limit], whole.total)


def test_the_ranking_holds_every_record_that_has_the_word(crowded):
    having = {each.id for each in crowded.list().records if "daemon" in f"{each.title} {each.text}"}
    assert having <= {hit.id for hit in crowded.recall("daemon", 1000).hits}


def test_a_plan_that_was_only_checked_is_found_by_its_id(ledger):
    ledger.check("Add a cache in front of the export")
    assert [hit.id for hit in ledger.recall("pln 1").hits] == ["PLN-1"]
    assert not ledger.recall("cache export").hits


def test_pages_and_a_status_filter_keep_to_that_ranking(crowded):
    whole = crowded.recall("R-12 daemon", 1000).hits
    pages = [crowded.recall("R-12 daemon", 25, offset=n).hits for n in range(0, 200, 25)]
    assert [hit.id for page in pages for hit in page] == [hit.id for hit in whole]

    still_open = [hit.id for hit in whole if hit.status == "open"]
    found = crowded.recall("R-12 daemon", 20, offset=20, status="open")
    assert ([hit.id for hit in found.hits], found.total) == (still_open[20:40], len(still_open))


def test_quotes_take_their_places_in_that_one_ranking(crowded):
    said = [f"the daemon {'is slow and ' * (n % 9 * 8)}fails {n}" for n in range(70)]
    crowded.quotes.keep(Quote(text, "s1", "2025-06-01T10:00:00Z") for text in said)

    whole = crowded.recall("daemon", 1000)
    pages = [crowded.recall("daemon", 20, offset=n).hits for n in range(0, whole.total, 20)]

    assert sum(hit.personal for hit in whole.hits) == 70
    assert [hit.uid for page in pages for hit in page] == [hit.uid for hit in whole.hits]
