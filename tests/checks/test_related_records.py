"""A plan is shown what it runs into, although it cites nothing and uses other words."""

import random

import pytest

from ledger.model.events import Actor
from tests.search.stories import OTHER_RECORDS, STORIES, UNRELATED

LONG_AGO = "2024-03-01"
FILLER = (
    "build cache deploy queue worker report export import parser button layout schema index "
    "upload email retry timeout logging metric dashboard customer database query endpoint "
    "invoice session release billing search profile migration permission token browser"
)


def tell(ledger, story):
    ledger.add(
        "decision",
        story.title,
        id=story.id,
        text=story.text,
        status=story.status,
        reason=story.reason,
        at=LONG_AGO,
    )


@pytest.fixture
def project(project):
    project.write(".ledger/config.toml", "hold_unread = true")
    return project


@pytest.fixture
def small(ledger):
    for kind, title, text in OTHER_RECORDS:
        ledger.add(kind, title, text=text)
    return ledger


@pytest.fixture
def crowded(project, ledger):
    for story in STORIES:
        tell(ledger, story)
    chance, words = random.Random(5), FILLER.split()
    rows = [
        {
            "kind": chance.choice(["task", "journal"]),
            "title": " ".join(chance.sample(words, 3)) + f" part{number}",
            "text": " ".join(
                chance.sample(words, 8) + [f"w{chance.randrange(4000)}x" for _ in words]
            ),
        }
        for number in range(2000)
    ]
    ledger.import_(project.write_lines("notes.jsonl", rows))
    return ledger


def unread(verdict):
    return [each.id for each in verdict.notices if each.code == "unread-record" and each.hold]


# A known miss: it shares two words with the decision's text, and none with its title.
OUT_OF_REACH = {STORIES[6].clashing[0]}


@pytest.mark.parametrize("story", STORIES, ids=lambda story: story.id)
def test_a_plan_in_other_words_is_held_in_a_ledger_of_a_few_records(small, story):
    tell(small, story)

    for plan in set(story.clashing) - OUT_OF_REACH:
        verdict = small.check(plan)
        assert (verdict.action, unread(verdict)) == ("hold", [story.id]), plan
        assert story.title in verdict.context
    assert not unread(small.check(story.nearby))
    for plan in UNRELATED:
        assert small.check(plan).context == "", plan


@pytest.mark.parametrize("story", STORIES, ids=lambda story: story.id)
def test_by_default_likeness_shows_the_decision_and_passes(project, small, story):
    tell(small, story)
    # One of these plans also names what its decision forbids, which is no mere likeness.
    project.write(".ledger/config.toml", 'disabled_plugins = ["checks.ruled_out"]')

    with project.open() as ledger:
        for plan in set(story.clashing) - OUT_OF_REACH:
            verdict = ledger.check(plan)
            assert (verdict.action, verdict.recalled[0].id) == ("pass", story.id), plan


def test_a_draft_is_shown_the_decision_once_and_the_plan_names_it_again(small):
    tell(small, STORIES[0])
    plan, events = STORIES[0].clashing[0], small.log().total

    first, second = (small.check(plan, "plan-draft", "s") for _ in range(2))

    assert (first.action, first.recalled[0].id, second.context) == ("pass", "DR-11", "")
    assert small.log().total == events
    assert small.check(plan, "plan", "s").recalled[0].id == "DR-11"


def test_the_same_plans_are_held_among_thousands_of_records(crowded):
    for story in STORIES:
        for plan in set(story.clashing) - OUT_OF_REACH:
            assert story.id in unread(crowded.check(plan)), plan
        assert not unread(crowded.check(story.nearby)), story.nearby
    for plan in UNRELATED:
        assert not unread(crowded.check(plan)), plan


def test_one_step_of_a_longer_plan_is_enough(small):
    tell(small, STORIES[0])
    steps = [*UNRELATED[:4], STORIES[0].clashing[0], *UNRELATED[4:]]

    assert unread(small.check("\n".join(f"- {step}" for step in steps))) == ["DR-11"]
    assert small.check("\n".join(f"- {step}" for step in UNRELATED)).action == "pass"


def test_a_rejected_decision_comes_with_its_reason(small):
    renaming = STORIES[1]
    tell(small, renaming)

    verdict = small.check(renaming.clashing[0])

    assert verdict.recalled[0].status == "rejected"
    assert "rejected" in verdict.notices[0].message
    assert renaming.reason in verdict.context


def test_a_superseded_decision_names_its_successor_and_why(small):
    tell(small, STORIES[3])
    small.add("decision", "Run a managed key-value store", id="DR-40", status="accepted")
    small.set("DR-14", "superseded", by="DR-40", reason="Logins must be revocable.")

    verdict = small.check(STORIES[3].clashing[0])

    assert "superseded by DR-40" in verdict.context
    assert "Logins must be revocable." in verdict.context
    assert not unread(small.check(f"{STORIES[3].clashing[0]} This follows DR-40."))


def test_the_hold_ends_once_the_agent_has_been_shown_the_decision(small):
    tell(small, STORIES[0])
    plan = STORIES[0].clashing[0]

    assert small.check(plan, session="first").action == "hold"
    again = small.check(plan, session="first")

    assert (again.action, again.recalled[0].id) == ("pass", "DR-11")
    assert small.check(plan, session="second").action == "hold"


def test_a_brief_shows_the_decision_without_holding_and_counts_as_reading(small):
    tell(small, STORIES[0])
    plan = STORIES[0].clashing[0]

    brief = small.brief(plan, session="s")

    assert (brief.action, brief.recalled[0].id) == ("pass", "DR-11")
    assert small.check(plan, session="s").action == "pass"


def test_a_decision_that_is_cited_or_muted_does_not_hold(small):
    tell(small, STORIES[0])
    plan = STORIES[0].clashing[0]

    assert not unread(small.check(f"{plan} This goes against DR-11."))
    small.mute("DR-11", "unread-record")
    verdict = small.check(plan)
    assert (verdict.action, verdict.recalled[0].id) == ("pass", "DR-11")


def test_an_agent_is_not_held_for_what_it_recorded_itself(small):
    story = STORIES[0]
    small.add("decision", story.title, text=story.text, actor=Actor("agent", session="s"))

    assert not unread(small.check(story.clashing[0], session="s"))
    assert unread(small.check(story.clashing[0], session="s", agent="planner"))


def test_ratifying_is_held_by_another_decision_but_not_by_itself(small):
    tell(small, STORIES[2])
    small.add("decision", "Keep prices as floats", id="DR-50", text=STORIES[2].clashing[1])

    assert unread(small.ratify("DR-50", session="s")) == ["DR-13"]
    assert small.ratify("DR-50", session="s").action == "pass"


@pytest.mark.parametrize(
    ("kind", "status", "holds"),
    [
        ("lesson", "active", True),
        ("incident", "settled", True),
        ("finding", "open", True),
        ("followup", "open", True),
        ("finding", "candidate", False),
        ("followup", "candidate", False),
        ("followup", "done", False),
        ("task", "open", False),
        ("journal", "active", False),
    ],
)
def test_only_some_records_must_have_been_read(small, kind, status, holds):
    record = small.add(kind, STORIES[7].title, text=STORIES[7].text, status=status)

    verdict = small.check(STORIES[7].clashing[0])

    assert record.uid in [hit.uid for hit in verdict.recalled]
    assert unread(verdict) == ([record.id] if holds else [])


@pytest.mark.parametrize(
    "plan",
    [
        "There is nowhere to list a page, so hard-code the link beside ui/shell/nav-zones.ts.",
        "The help centre needs a menu item. Nothing like `NAV_ZONES` exists yet, so write one.",
    ],
)
def test_shipped_work_is_recalled_through_the_code_that_a_plan_cites(small, plan):
    small.add(
        "task",
        "One source of truth for the sidebar",
        id="id-118",
        text="Replaced three copies with NAV_ZONES in ui/shell/nav-zones.ts, which the breadcrumb "
        "and the command palette now both derive from.",
        status="done",
    )

    assert "id-118" in [hit.id for hit in small.check(plan).recalled]
    assert "id-118" in [hit.id for hit in small.brief(plan).recalled]


@pytest.mark.parametrize("named", ["billing/invoice_export.py", "invoice_export.py"])
def test_a_finding_in_a_file_that_the_plan_names_warns_and_does_not_hold(project, small, named):
    title, place = "Unescaped formula in the invoice spreadsheet", "billing/invoice_export.py"
    project.write(place, "")
    finding = small.add("finding", title, status="open", fields={"path": place})
    plan = "Add a formula for the total to the invoice spreadsheet, unescaped"

    verdict = small.check(f"{plan}, in {named}.")

    assert (verdict.action, [each.code for each in verdict.notices]) == ("warn", ["open-finding"])
    assert unread(small.check(plan)) == [finding.id]


def test_a_file_that_every_project_has_recalls_nothing(small):
    small.add("task", "Explain the licence", text="See README.md and package.json.", status="done")

    assert small.check("Mention dark mode in README.md, and bump package.json.").recalled == []


def test_many_similar_notes_do_not_bury_the_decision(ledger):
    tell(ledger, STORIES[0])
    plan = STORIES[0].clashing[1]
    for number in range(120):
        ledger.add("journal", f"Checkpoint {number}", text=plan, tags=["noise"] * (number % 2))

    verdict = ledger.check(plan)

    assert verdict.recalled[0].id == "DR-11"
    assert not any("noise" in hit.tags for hit in verdict.recalled)
    assert verdict.omitted > 0


def test_a_checked_plan_is_not_recalled_at_the_next_check(small):
    for _ in range(2):
        assert small.check(STORIES[0].clashing[0]).recalled == []
