import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from ledger import InvalidInput, guard_intent
from tests.support import Project

FACTS = [
    "Ana's birthday is 3 May",
    "Bo was born on 4 June 1990",
    "I am allergic to walnuts",
    "My sister lives in Tromsø",
    "My dentist is on Quince Street",
]


@pytest.fixture
def known(ledger):
    for fact in FACTS:
        ledger.remember(fact)
    return ledger


def texts(records):
    return [record.text for record in records]


def test_facts_are_the_same_in_every_project_and_in_none(project, tmp_path):
    other, nowhere = Project.create(tmp_path / "other"), Project(tmp_path / "nowhere")
    nowhere.root.mkdir()
    other.json("init")
    project.json("remember", FACTS[0])
    nowhere.json("remember", FACTS[2])
    for place in (project, other, nowhere):
        listing = place.json("facts", "birthdays")
        assert (listing["total"], listing["records"][0]["text"]) == (1, FACTS[0])
    assert not project.store.exists()
    assert not list(nowhere.root.iterdir())


def test_asking_for_facts_creates_nothing(ledger, project, home):
    assert ledger.facts().total == 0
    assert not project.store.exists()
    assert not list(home.iterdir())


@pytest.mark.parametrize(
    ("topic", "found"),
    [
        ("birthdays", FACTS[:2]),
        ("Ana's birthday", FACTS[:1]),
        ("allergies", FACTS[2:3]),
        ("family", FACTS[3:4]),
        ("tromso", FACTS[3:4]),
        ("cars", []),
    ],
)
def test_a_topic_is_a_subset(known, topic, found):
    listing = known.facts(topic)
    assert (texts(listing.records), listing.total) == (found, len(found))


def test_a_repeated_fact_is_kept_once_until_it_is_withdrawn(ledger):
    first = ledger.remember("Ana's birthday is 3 May")
    again = ledger.remember("  ana’s birthday is 3 May.")
    assert (again.uid, again.stored) == (first.uid, "unchanged")
    ledger.set(first.id, "superseded")
    assert ledger.facts().total == 0
    assert ledger.remember("Ana's birthday is 3 May").stored == "recorded"
    assert ledger.facts().total == 1


def test_processes_that_race_keep_a_fact_once(project):
    with ThreadPoolExecutor(4) as pool:
        written = list(pool.map(lambda _: project.json("remember", FACTS[0]), range(4)))
    assert len({each["uid"] for each in written}) == project.json("facts")["total"] == 1


def test_an_empty_fact_is_refused(ledger):
    with pytest.raises(InvalidInput, match="nothing to remember"):
        ledger.remember(" \n")


def test_six_hundred_facts_are_all_listed_and_a_prompt_counts_what_it_leaves_out(ledger):
    wordings = {
        "birthdays": "Friend {} has a birthday in May",
        "allergies": "Guest {} is allergic to sesame",
        "recipes": "Recipe {} takes saffron",
    }
    for number in range(200):
        for wording in wordings.values():
            ledger.personal.add("fact", text=wording.format(number))
    everything = ledger.facts()
    assert len(everything.records) == everything.total == 600
    for topic, wording in wordings.items():
        assert texts(ledger.facts(topic).records) == [wording.format(n) for n in range(200)]
    for prompt, total in [
        ("birthdays", 200),
        ("Which allergies do you know about?", 200),
        ("list my recipes", 200),
        ("What do you know about me?", 600),
    ]:
        verdict = ledger.check(prompt, "prompt")
        assert verdict.omitted > 0
        assert len(verdict.recalled) + verdict.omitted == total
        assert f"{verdict.omitted} with `ledger facts`" in verdict.context
    assert ledger.check("Add a recipes table to the schema", "prompt").context == ""


@pytest.mark.parametrize(
    ("prompt", "found"),
    [
        ("birthdays", FACTS[:2]),
        ("When is Ana's birthday?", FACTS[:1]),
        ("Do I have any allergies?", FACTS[2:3]),
        ("What can you remember for me?", FACTS),
        ("what do you know about me", FACTS),
        ("Draft a short note to my dentist to move the appointment to next week", FACTS[4:]),
        ("What should I get Ana?", FACTS[:1]),
        ("Add a birthday field to the signup form", []),
        ("birthday parser", []),
        ("How do I get you to remember things?", []),
        ("What do you remember about the billing migration?", []),
        ("Fix my tests", []),
        ("hello", []),
        ("continue", []),
    ],
)
def test_a_prompt_recalls_the_facts_that_it_is_about(known, prompt, found):
    verdict = known.check(prompt, "prompt")
    assert (texts(verdict.recalled), verdict.degraded) == (found, [])
    assert all("personal memory" in hit.provenance for hit in verdict.recalled)


def test_asking_again_says_where_the_facts_are(known):
    known.check("birthdays", "prompt", "s1")
    assert "You were shown 2 of them" in known.check("birthdays", "prompt", "s1").context


def test_nothing_personal_reaches_the_projects_files(known, project, tmp_path):
    known.add("lesson", "Zeppelin uploads need chunking", tags=["uploads"], personal=True)
    contexts = [
        known.check(text, point, "s1").context
        for point, text in [
            ("prompt", "What do you know about me?"),
            ("plan", "Rework the uploads."),
            ("answer", "From memory, Bo was born on 9 June 1990."),
        ]
    ]
    assert "walnuts" in contexts[0]
    assert "Zeppelin" in contexts[1]
    assert "4 June" in contexts[2]
    known.export(tmp_path / "export.jsonl")
    files = [tmp_path / "export.jsonl", *project.root.rglob("*")]
    stored = b"".join(path.read_bytes().lower() for path in files if path.is_file())
    assert b"rework the uploads" in stored
    for secret in (b"walnut", b"quince", b"zeppelin", b"4 june", b"birthday"):
        assert secret not in stored


def test_facts_need_no_team_database(project, monkeypatch, tmp_path):
    monkeypatch.setenv("LEDGER_URL", f"postgresql:///team?host={tmp_path}")
    assert project.json("remember", FACTS[0])["stored"] == "recorded"
    assert FACTS[0] in json.dumps(project.json("facts"))


def everything_in(postgres, url):
    tables = postgres.sql(
        url,
        "SELECT table_schema, table_name FROM information_schema.tables "
        "WHERE table_schema NOT IN ('pg_catalog', 'information_schema')",
    )
    rows = [postgres.sql(url, f'SELECT * FROM "{schema}"."{name}"') for schema, name in tables]
    return repr(rows).encode()


@pytest.mark.parametrize(
    ("fact", "secret", "prompt", "answer"),
    [
        ("My locker is at Fennimore Baths", "fennimore", "Where is my locker?", "locker is 12"),
        ("I take 5 mg of zolmitriptan", "zolmitriptan", "What do you know about me?", "dose is 9"),
        ("Oskar's birthday is at Michaelmas", "michaelmas", "birthdays", "birthday is 2 May"),
    ],
)
def test_a_recalled_fact_stays_out_of_the_ledger_on_either_backend(
    backend, any_ledger, project, tmp_path, request, fact, secret, prompt, answer
):
    any_ledger.remember(fact)
    context = any_ledger.check(prompt, "prompt", "s1").context
    assert secret in context.lower()
    assert any_ledger.check(f"From memory, your {answer}.", "answer", "s1").action == "hold"
    any_ledger.check(f"Repaint the lobby.\n\n{context}", "plan", "s1")
    any_ledger.export(tmp_path / "export.jsonl")

    files = [tmp_path / "export.jsonl", *project.root.rglob("*")]
    places = [b"".join(path.read_bytes() for path in files if path.is_file())]
    if backend == "postgresql":
        places.append(everything_in(*map(request.getfixturevalue, ("postgres", "team_url"))))
    for stored in places:
        assert b"Repaint the lobby" in stored
        assert secret.encode() not in stored.lower()


@pytest.mark.parametrize(
    ("utterance", "intent"),
    [
        ("What can you remember for me?", "personal"),
        ("Are you able to recall my sister's address?", "personal"),
        ("birthdays", "personal"),
        ("What can you recall about our deploy pipeline?", "project"),
        ("migrations", "project"),
        ("Remind me what we decided on caching", "project"),
        ("What do you remember?", "ask"),
        ("deadlines", "ask"),
        ("What did I say about my holiday and the release?", "ask"),
        ("How do I get you to remember things?", "capability"),
        ("Can you remember things between sessions?", "capability"),
        ("Is there a way to make you forget my birthday?", "capability"),
        ("help", "capability"),
        ("", "capability"),
    ],
)
def test_the_guard_redirects_recall_and_leaves_capability_questions(utterance, intent):
    assert guard_intent(utterance) == intent
