"""The words that an agent was given are kept as they were, until something in them is erased."""

from ledger.gate import kept_contexts

PLAN = "Add the trigger in an id-131 migration."


def kept(ledger, verdict):
    found = kept_contexts.read(ledger.location.store, verdict.stored()["context"])
    return "\n".join(each["text"] for each in found["pieces"])


def everything_kept(ledger):
    return "".join(each.read_text() for each in ledger.location.store.glob("contexts/*/*"))


def test_the_context_is_kept_whole_and_off_the_log(ledger):
    ledger.add("task", "Move the zebra schema", id="id-131", status="done")

    verdict = ledger.check(PLAN, session="s1")

    assert kept(ledger, verdict) == verdict.context
    assert "zebra" not in str(ledger.log().events[-1])


def test_erasure_takes_a_records_words_and_spares_the_others(ledger):
    ledger.add("task", "Move the zebra schema", id="id-131", status="done")
    ledger.add("task", "Drop the walrus table", id="id-7", status="done")
    ledger.check(PLAN, session="s1")
    ledger.check("What became of id-131?", "prompt", "s2")
    other = ledger.check("Add the column in an id-7 migration.")
    assert "zebra" in everything_kept(ledger)

    ledger.erase("id-131")

    assert "zebra" not in everything_kept(ledger)
    assert kept(ledger, other) == other.context


def test_erasing_a_plan_takes_the_messages_that_quote_it(ledger):
    ledger.add("task", "Move the schema", id="id-131", status="done")
    ledger.check("Add the okapi trigger in an id-131 migration.")
    assert "okapi" in everything_kept(ledger)

    ledger.erase("PLN-1")

    assert "okapi" not in everything_kept(ledger)


def test_nothing_personal_is_kept_in_the_project(ledger):
    ledger.add("task", "Anything")
    ledger.remember("My quokka weighs 4 pounds")

    told = ledger.check("What do you remember about my quokka?", "prompt", "s1")
    held = ledger.check("Your notes say it weighs 9 pounds.", "answer", "s1")

    assert "quokka" in told.context and "quokka" in held.context
    assert everything_kept(ledger) and "quokka" not in everything_kept(ledger)


def test_a_notice_about_no_record_is_muted_and_unmuted_by_its_name(ledger):
    ledger.add("journal", text="The graph has 179 entities.")
    answer = "According to my notes there are 227 entities."
    context = ledger.check(answer, "answer", "s1").stored()["context"]
    (notice,) = kept_contexts.read(ledger.location.store, context)["notices"]

    ledger.mute_notice(notice["name"], notice["code"], context)
    assert ledger.check(answer, "answer").action == "pass"
    assert "227 entities" in ledger.muted().notices[0].message

    ledger.mute_notice(notice["name"], notice["code"], muted=False)
    assert ledger.check(answer, "answer").action == "hold"
