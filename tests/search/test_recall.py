"""What recall finds, and in which order, whether or not the index has reached it."""

import random

import pytest


@pytest.fixture(params=["scanned", "indexed"])
def find(request, ledger):
    """The ids that a query gives."""
    ledger.recall("makes the empty index")

    def ids(query, **options):
        if request.param == "indexed":
            ledger.rebuild()
        found = ledger.recall(query, **options)
        assert found.degraded == []
        return [hit.id for hit in found.hits]

    return ids


@pytest.mark.parametrize(
    ("written", "asked"),
    [
        ("Retrying the failed migrations", "migration retries"),
        ("Calls getUserName twice", "user"),
        ("Calls getUserName twice", "get_user_name"),
        ("The HTTPServer leaks sockets", "server"),
        ("Moved to PostgreSQL", "postgresql"),
        ("Edit src/billing/tax_rates.py", "tax_rates.py"),
        ("Edit src\\billing\\tax_rates.py", "billing/tax_rates.py"),
        ("Résumé upload für Straße", "resume strasse"),
        ("Cafe menu", "CAFE\u0301"),
        ("数据库连接池已满", "连接"),
        ("キャッシュを削除する", "キャッシュ"),
        ("데이터베이스 연결이 끊김", "연결"),
        ("Ошибка подключения", "ошибка"),
        ("डेटाबेस धीमा है", "डेटाबेस"),
        ("ＦＵＬＬ width", "full"),
        ("Blocked by ADR-0012.", "adr12"),
    ],
)
def test_words_are_found_however_they_are_spelled(ledger, find, written, asked):
    ledger.add("task", "Something else entirely")
    record = ledger.add("journal", text=written)

    assert find(asked) == [record.id]


def test_every_part_of_a_record_is_searched(ledger, find):
    record = ledger.add(
        "incident",
        "Outage",
        tags=["aardvark"],
        retires=["old_walrus"],
        status="settled",
        reason="The heron was restarted",
        fields={"symptom": "the pelican queue stalls", "hosts": ["narwhal"]},
    )

    for word in ("aardvark", "walrus", "heron", "pelican", "narwhal"):
        assert find(word) == [record.id], word


def test_an_id_finds_its_record_before_those_that_mention_it(ledger, find):
    ledger.add("task", "Add the trigger", id="id-131")
    ledger.add("task", "After id-131, and because of id-131", id="id-140")
    ledger.add("task", "Unconnected", id="id-1310")

    assert find("ID131")[:2] == ["id-131", "id-140"]
    assert find("what became of {131}?")[0] == "id-131"
    assert "id-131" not in find("id-131", kind="decision")


def test_no_text_makes_a_query_fail(ledger, find):
    record = ledger.add("task", "Escape the needle")
    chance = random.Random(3)
    alphabet = [
        *"\"'()[]{}:*^~+-!\\/.#_ \n\x00\ud800é数👩‍💻",
        "AND",
        "OR",
        "NOT",
        "title:",
        "May 3",
        "a" * 300,
    ]
    soup = ["".join(chance.choices(alphabet, k=chance.randint(1, 40))) for _ in range(150)]

    assert find("") == find("the of and") == find("???") == []
    for text in [*soup, "x" * 200_000, "a-" * 50_000, "a/" * 50_000, "数" * 50_000]:
        assert ledger.recall(f"{text} needle").hits[0].id == record.id


def test_a_hit_has_its_live_status_while_the_index_is_behind(ledger):
    ledger.add("task", "Rotate the keys", id="id-1")
    ledger.rebuild()
    ledger.set("id-1", "cancelled", reason="The vendor does it")

    for query in ("rotate", "vendor"):
        found = ledger.recall(query)
        assert ([hit.status for hit in found.hits], found.total) == (["cancelled"], 1)


def test_words_that_were_edited_out_no_longer_match(project, ledger):
    row = {"kind": "task", "id": "id-1", "title": "Paint the shed"}
    ledger.import_(project.write_lines("tasks.jsonl", [row]))
    project.write_lines("tasks.jsonl", [row | {"title": "Demolish the garage wall"}])

    assert ledger.recall("shed").hits == []
    assert ledger.recall("garage").total == 1
    project.json("sync")
    assert (ledger.recall("shed").total, ledger.recall("garage").total) == (0, 1)


def test_kinds_and_dates_narrow_the_search(ledger, find):
    ledger.add("task", "Cache prices", id="a-1", at="2025-01-01")
    ledger.add("lesson", "Cache keys", id="a-2", at="2025-02-01")
    ledger.add("task", "Cache pages", id="a-3", at="2025-03-01")

    assert set(find("cache", kind="task")) == {"a-1", "a-3"}
    assert find("cache", before="2025-02-01") == ["a-1"]
    assert set(find("cache", since="2025-02-01")) == {"a-2", "a-3"}
    assert find("cache", since="2025-01-02", before="2025-02-02") == ["a-2"]
    assert find("what about the cache in March 2025?")[0] == "a-3"


def test_the_total_counts_every_matching_record_once(ledger, find):
    for number in range(70):
        ledger.add("journal", f"Gasket {number}")
    ledger.add("journal", "Manual", text="Plain words. " * 900 + "gasket. " * 4000)

    assert len(find("gasket", limit=3)) == 3
    assert ledger.recall("gasket", 3).total == ledger.recall("gasket", 0).total == 71
    assert len(set(find("gasket", limit=500))) == 71


@pytest.mark.parametrize(
    ("filler", "needle", "asked"),
    [
        ("Nothing of note happened here. ", "The zeppelin docks at noon. ", "zeppelin"),
        ("今天没有什么特别的事情。", "飞艇中午停靠。", "飞艇"),
    ],
)
def test_a_long_record_shows_the_passage_that_matched(ledger, find, filler, needle, asked):
    record = ledger.add("journal", "Diary", text=filler * 900 + needle + filler * 900)

    assert find(asked) == [record.id]
    hit = ledger.recall(asked).hits[0]
    assert needle.strip() in hit.passage
    assert len(hit.passage) < 400
    assert hit.passage.startswith("…")
    assert asked in hit.why


def test_why_repeats_only_the_words_that_matched(ledger):
    ledger.add("task", "Change the password rules")

    assert ledger.recall("password=hunter2").hits[0].why == "matches password"


def test_curated_records_come_first_and_noise_last(ledger, find):
    text = "The scheduler drops jobs at midnight"
    ledger.add("decision", "Scheduling", id="k-1", text=text)
    ledger.add("journal", "Scheduling", id="k-2", text=text)
    ledger.add("journal", "Scheduling", id="k-3", text=text, tags=["commit"])
    for _ in range(80):
        ledger.add("journal", "Scheduler at midnight", text=f"{text}. {text}", tags=["noise"])

    found = find("scheduler midnight")

    assert found[:3] == ["k-1", "k-2", "k-3"]
    assert len(found) == 10


def test_a_plan_that_was_only_checked_is_found_only_when_plans_are_asked_for(ledger, find):
    ledger.check("Repaint the lighthouse.")

    assert find("lighthouse") == find("lighthouse", kind=["plan", "task"]) == []
    assert len(find("lighthouse", kind="plan")) == 1


def test_an_answer_is_found_through_the_question_before_it(ledger, find):
    ledger.add("journal", text="Which queue library did we settle on?", id="t-1", parent="monday")
    ledger.add("journal", text="Lunch is at one.", id="x-1", parent="tuesday")
    ledger.add("journal", text="Procrastinate, in the end.", id="t-2", parent="monday")

    assert find("queue library") == ["t-1", "t-2"]


def test_a_plan_finds_what_its_closest_record_cites(ledger, find):
    ledger.add("decision", "One writer only", id="DR-3")
    ledger.add("decision", "Tabs, not spaces", id="DR-4")
    ledger.add("task", "Batch the nightly invoice upload", id="id-9", text="Within DR-3.")
    plan = "Split the nightly invoice upload into parallel batches, tune their size, chart latency."

    assert find(plan) == ["id-9", "DR-3"]
    assert ledger.recall(plan).hits[1].why == "cited by id-9"


def test_recent_work_comes_before_its_older_equal_but_not_before_the_best_match(ledger, find):
    plan = (
        "Stream the archive export in chunks, compress each chunk, verify checksums, then resume."
    )
    ledger.add("task", "Stream the archive export in chunks", id="w-0", at="2019-01-01")
    for month in range(1, 10):
        ledger.add("task", "Compress the logs", id=f"w-{month}", at=f"2025-0{month}-01")

    assert find(plan)[:2] == ["w-0", "w-9"]


def test_why_leaves_out_the_numbering_of_a_list(ledger):
    ledger.add("task", "Rotate the keys", text="1. Announce it. 2. Rotate.")

    assert ledger.recall("2. keys").hits[0].why == "matches keys"
