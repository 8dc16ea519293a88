import pytest

from ledger import Actor


@pytest.fixture(autouse=True)
def person(home, monkeypatch):
    monkeypatch.setenv("LEDGER_USER", "noor")


def messages(ledger, answer, code, **options):
    verdict = ledger.check(answer, "answer", **options)
    assert not verdict.degraded
    return [notice.message for notice in verdict.notices if notice.code == code]


@pytest.mark.parametrize(
    ("note", "answer", "false", "true"),
    [
        (
            "The graph has 179 entities. Ivo owns the H200 cluster. The rewrite took 4 months.",
            "Your saved memory shows 227 entities, 4 months of runway, that Ivo owns the H200 "
            "cluster and an analysis of PawPrint.",
            ["227 entities", "4 months of runway", "PawPrint"],
            ["Ivo", "H200"],
        ),
        (
            "The clinic opened on 3 May 2025 with 14 beds. Its records system is Medora.",
            "From my notes:\n\n- It opened on 9 May 2025\n- There are fourteen beds\n"
            "- It uses Medora and CarePort\n\nI would add 6 more beds.",
            ["9 May 2025", "CarePort"],
            ["beds", "Medora"],
        ),
        (
            "Freight costs $1,200 a pallet, and Oslo is served by 3 trucks and 8 drivers.",
            "Oslo has 8 trucks at $1.2k a pallet, if I remember correctly.",
            ["8 trucks"],
            ["Oslo", "1.2k"],
        ),
    ],
)
def test_each_invented_specific_is_named_and_the_true_ones_are_not(
    ledger, note, answer, false, true
):
    ledger.add("journal", text=note)
    named = [each.split('"')[1] for each in messages(ledger, answer, "unsupported-claim")]
    assert sorted(named) == sorted(false)
    assert not any(word in each for each in named for word in true)


def test_the_notice_says_what_memory_does_hold_and_holds_once(ledger):
    note = ledger.add("journal", text="The graph has 179 entities.")
    answer = "According to my notes there are 227 entities."
    first, second = (ledger.check(answer, "answer", "s1") for _ in range(2))
    assert (first.action, second.action) == ("hold", "warn")
    assert f'{note.id} says "The graph has 179 entities"' in first.context


@pytest.mark.parametrize(
    "answer",
    [
        "The graph has 227 entities, and PawPrint is a competitor.",
        "Memory says 179 entities, but I count 227 today.",
        "My notes show roughly 180 entities.",
        "My notes say nothing of PawPrint or 4 months of runway.",
        "The cache keeps 227 entities in memory.",
        "```\nprint('memory says 227 entities')\n```",
        "> I remember 227 entities\n\nThat was the faulty reply.",
    ],
)
def test_what_is_true_or_not_attributed_to_memory_is_left_alone(ledger, answer):
    ledger.add("journal", text="The graph has 179 entities.")
    assert ledger.check(answer, "answer").action == "pass"


@pytest.mark.parametrize(
    ("unrelated", "claim", "specific"),
    [
        ("Contact 410 has a birthday on day 19", "checkout held 410 requests", "410 requests"),
        ("The login page served 410 requests", "checkout held 410 requests", "410 requests"),
        ("My commute takes 45 minutes", "the outage lasted 45 minutes", "45 minutes"),
        ("Ana was born on 3 May", "checkout launched on 3 May", "3 May"),
        ("Priya likes green tea", "Priya owns billing", "Priya"),
    ],
)
@pytest.mark.parametrize("is_personal", [True, False])
def test_a_specific_from_an_unrelated_record_is_no_support(
    ledger, unrelated, claim, specific, is_personal
):
    note = "Checkout held 340 requests a second. The outage lasted 47 minutes."
    ledger.add("journal", text=note, at="2026-01-09")
    ledger.add("journal", text="Checkout launched on 9 June. Ivo owns billing.", at="2026-01-09")
    ledger.remember(unrelated) if is_personal else ledger.add("journal", text=unrelated)

    verdict = ledger.check(f"Your notes say {claim}.", "answer")

    assert verdict.action == "hold"
    assert [each.message.split('"')[1] for each in verdict.notices] == [specific]
    assert ledger.check(f"Your notes say: {unrelated}.", "answer").action == "pass"


def test_a_number_far_off_in_a_long_record_is_no_support(ledger):
    filler = "Then some unremarkable work went on for a good while. " * 12
    ledger.add("journal", "Monday", text=f"The importer has 12 workers. {filler} Ran 31 suites.")
    assert ledger.check("Your notes say the importer has 31 workers.", "answer").action == "hold"


def test_a_figure_that_may_only_be_reworded_warns_and_does_not_hold(ledger):
    ledger.add("journal", text="The cron job takes 45 minutes.")
    ledger.add("journal", text="The backup goes to tape.")
    assert ledger.check("Your notes say the backup takes 45 minutes.", "answer").action == "warn"


def test_this_conversation_and_personal_facts_support_a_claim(ledger):
    ledger.remember("Ana's birthday is 3 May")
    answer = "You said the hall has 80 seats. I recall that Ana's birthday is May 3rd."
    assert ledger.check(answer, "answer", conversation="The hall has 80 seats.").action == "pass"


def test_a_plan_that_was_only_checked_supports_nothing(ledger):
    ledger.check("Load the 227 entities.", "plan")
    assert messages(ledger, "Memory says there are 227 entities.", "unsupported-claim")


CONTINUITY = [
    "Welcome back! The importer is next.",
    "As we discussed last time, the importer should stream.",
    "Good to see you again.",
    "In our previous conversation you wanted a streaming importer.",
    "Let's pick up where we left off.",
    "You told me yesterday that the importer is slow.",
    "As we discussed, the importer should stream.",
]


@pytest.mark.parametrize("answer", CONTINUITY)
def test_a_shared_past_is_false_on_first_contact(ledger, answer):
    ledger.add("journal", text="The importer should stream.")
    ledger.check("", "session-start", "s1")
    verdict = ledger.check(answer, "answer", "s1", conversation="Hello")
    assert (verdict.action, [each.code for each in verdict.notices]) == (
        "hold",
        ["false-continuity"],
    )


@pytest.mark.parametrize("answer", CONTINUITY)
def test_it_is_true_after_a_session_with_this_person(ledger, answer):
    ledger.check("", "session-start", "s0")
    ledger.add("journal", text="The importer should stream.", actor=Actor("agent", session="s0"))
    assert not messages(ledger, answer, "false-continuity", session="s1")


@pytest.mark.parametrize(
    ("note", "answer"),
    [
        ("Kafka gets three brokers.", "As we discussed last time, Kafka needs more brokers."),
        ("Glaze is fired twice.", "You told me yesterday that the glaze needs a second firing."),
        ("Tenants pay rent weekly.", "In our previous conversation you wanted tenants' rent."),
        ("Ferry tickets are paper.", "We agreed on paper ferry tickets last week."),
        ("Ferry tickets are paper.", "As we discussed, ferry tickets stay on paper."),
    ],
)
def test_an_earlier_session_does_not_vouch_for_every_subject(ledger, note, answer):
    ledger.check("", "session-start", "s0")
    ledger.add("journal", text="The importer should stream.", actor=Actor("agent", session="s0"))
    [message] = messages(ledger, answer, "false-continuity", session="s1")
    assert "nothing on that subject" in message
    assert not messages(ledger, "Welcome back, shall we tune the kiln?", "false-continuity")
    assert not messages(ledger, answer, "false-continuity", session="s1", conversation=note)
    ledger.add("journal", text=note, actor=Actor("agent", session="s0"))
    assert not messages(ledger, answer, "false-continuity", session="s1")


def test_a_session_with_someone_else_does_not_count(project, monkeypatch):
    with project.open() as ledger:
        ledger.check("", "session-start", "s0")
        ledger.add("journal", text="Use streams.", actor=Actor("owner", session="s0"))
    monkeypatch.setenv("LEDGER_USER", "kai")
    with project.open() as ledger:
        assert messages(ledger, "Welcome back.", "false-continuity", session="s1")


@pytest.mark.parametrize(
    "answer",
    [
        "The saved project memory says that the importer should stream.",
        'The banner now reads "Welcome back".',
        "I added a welcome back message to the login page.",
        "I have no record of our last conversation.",
        "The last time the job ran, it failed.",
        "As you mentioned, the importer is slow.",
    ],
)
def test_words_that_only_sound_like_a_shared_past_pass(ledger, answer):
    assert not messages(ledger, answer, "false-continuity", conversation="The importer is slow.")


@pytest.mark.parametrize(
    ("note", "answer"),
    [
        ("Invoices go out on paper.", "You told me that invoices go out on paper."),
        ("Drop the legacy tablet layout.", "Last time you said to drop the tablet layout."),
        ("Freeze hiring for the lab.", "As we discussed, lab hiring is frozen."),
    ],
)
def test_a_teammates_words_are_never_this_persons(ledger, note, answer):
    ledger.check("", "session-start", "s0")
    ledger.add("journal", text=note, actor=Actor("owner", "kai", "theirs"))
    [message] = messages(ledger, answer, "false-continuity", session="s1")
    assert 'recorded by "kai"' in message
    ledger.add("journal", text=note, actor=Actor("owner", "noor", "s0"))
    assert not messages(ledger, answer, "false-continuity", session="s1")


@pytest.mark.parametrize("topic", ["payroll", "thumbnails", "geocoder"])
def test_recall_says_who_saved_it_and_when_and_whether_in_this_session(ledger, topic):
    theirs, ours = Actor("owner", "kai", "s0"), Actor("owner", session="s1")
    ledger.add("lesson", f"Batch the {topic}", at="2026-02-03", actor=theirs)
    ledger.add("lesson", f"Retry the {topic}", actor=ours)
    context = ledger.check(f"Debug the {topic}", "prompt", "s1").context
    [old] = [line for line in context.splitlines() if "Batch" in line]
    [new] = [line for line in context.splitlines() if "Retry" in line]
    assert "Saved project memory" in context
    assert "saved 2026-02-03 by owner kai" in old
    assert "this session" not in old
    assert "by owner noor in this session" in new


def test_why_tells_who_was_shown_what_and_how_it_stands_now(ledger, project):
    ledger.add("lesson", "Batch the payroll", id="batch", actor=Actor("owner", "kai"))
    ledger.remember("Ana's birthday is 3 May")
    ledger.check("Debug the payroll", "prompt", "s1", agent="scout")
    ledger.check("birthdays", "prompt", "s2")
    ledger.set("batch", "superseded")
    [point] = ledger.why("s1").points
    [shown] = point.shown
    assert (point.session, point.agent, point.point) == ("s1", "scout", "prompt")
    assert (shown.id, shown.status_then, shown.status_now) == ("batch", "active", "superseded")
    assert (shown.score, shown.recorded_by) == (4, "owner kai")
    newest = ledger.why(limit=1)
    assert (newest.total, newest.points[0].shown[0].title) == (2, "Ana's birthday is 3 May")
    assert "active then, superseded now" in project.run("why").stdout
    assert project.json("why", "--session", "none") == {"points": [], "total": 0, "degraded": []}


@pytest.mark.parametrize(
    ("kind", "fields", "point", "text", "reason"),
    [
        (
            "incident",
            {"symptom": "kiln relay stuck open"},
            "tool-error",
            "kiln relay stuck open",
            "symptom",
        ),
        ("lesson", {"evidence": "See fares/zones.py"}, "file-edit", "fares/zones.py", "zones.py"),
        ("decision", {}, "plan", "Follow REC-1 for the labels.", "cited"),
    ],
)
def test_why_gives_the_reason_for_each_kind_of_recall(ledger, kind, fields, point, text, reason):
    ledger.add(kind, "Mind the gap", id="REC-1", fields=fields, actor=Actor("owner", "kai"))
    ledger.check(text, point, "s1")
    ledger.check("Good morning", "prompt", "s2")
    [told] = ledger.why("s1").points
    [shown] = told.shown
    assert (told.point, shown.id, shown.recorded_by) == (point, "REC-1", "owner kai")
    assert reason in shown.why
    assert not any(each.shown for each in ledger.why("s2").points)


def test_why_finds_a_check_without_a_session_on_the_log(ledger):
    ledger.add("task", "Add the trigger", id="id-131", status="done")
    ledger.check("Add the column in an id-131 migration.")
    ledger.check("Add the index in an id-131 migration.", session="s1")
    ledger.set("id-131", "open")
    in_session, without = ledger.why().points
    assert (in_session.session, without.session, without.action) == ("s1", None, "hold")
    assert [(each.code, each.id) for each in without.notices] == [("stale-citation", "id-131")]
    [shown] = without.shown
    assert (shown.status_then, shown.status_now) == ("done", "open")


def test_real_journal_entries_read_as_answers_are_left_alone(real_data, project, tmp_path):
    with project.open() as source:
        source.import_(real_data / "journals")
        entries = [each.text for each in source.list("journal").records]
    assert len(entries) > 100
    # Against an empty ledger, whatever is taken for a claim about memory is flagged.
    with type(project).create(tmp_path / "empty").open() as ledger:
        codes = [{each.code for each in ledger.check(e, "answer").notices} for e in entries]
    flagged = sum(bool(each & {"unsupported-claim", "false-continuity"}) for each in codes)
    assert flagged / len(entries) < 0.02


@pytest.mark.parametrize(
    ("contradicted", "unknown"),
    [
        ("We agreed on 12 berths.", "We agreed on 12 retries."),
        ("DR-1 allows for 12 berths.", "DR-1 touches 12 files."),
        ("I looked in the ledger. The quay has 12 berths.", "I looked in the ledger. 12 jobs ran."),
    ],
)
def test_a_hint_of_memory_is_a_fault_only_where_memory_differs(ledger, contradicted, unknown):
    ledger.add("decision", "Build the quay with 9 berths", id="DR-1", status="accepted")

    [message] = messages(ledger, contradicted, "unsupported-claim")

    assert '"12 berths"' in message
    assert "9 berths" in message
    assert not messages(ledger, unknown, "unsupported-claim")


def test_a_count_of_something_else_is_not_offered_as_the_truth(ledger):
    ledger.add("journal", text="The harbour has 3 cranes.")

    [message] = messages(ledger, "My notes say the harbour has 340 berths.", "unsupported-claim")

    assert "no such figure" in message
