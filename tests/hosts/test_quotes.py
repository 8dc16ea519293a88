"""The owner's words: kept, found again, and never leaving the machine."""

import json
import re
import tracemalloc

import pytest

from ledger_hosts.capture.backfill import backfill
from ledger_hosts.capture.standing_rules import rules_in
from ledger_hosts.capture.turns import own_words
from tests.hosts.chat import FINDING, Chat

TURN = "make sure the invoice exporter prints its debug lines to stderr, they spoil the spreadsheet"
AGAINST = "# Plan\n1. Print the invoice exporter's debug lines to stdout.\n"
PROPOSAL = "I recommend we drop the legacy_orders table. Agreed?"

pytestmark = pytest.mark.parametrize("host", ["claude-code"])


def later(chat, home):
    return Chat(chat.host, chat.folder, home, "s2")


def stored_bytes(folder):
    return b"".join(each.read_bytes() for each in folder.rglob("*") if each.is_file())


def test_a_turn_is_found_again_and_shown_to_a_close_plan(chat, home, ledger):
    for words in (TURN, "thanks, go on", "resize the avatars in the sidebar to forty pixels"):
        chat.prompt(words)

    [hit] = ledger.recall("invoice exporter debug").hits
    shown = later(chat, home).tool("ExitPlanMode", plan=AGAINST)

    assert (hit.text, hit.actor.role, ledger.quotes.latest()[1]) == (TURN, "owner", 2)
    assert ledger.show(hit.id).text == TURN
    assert re.search(r"said \S+ by owner in an earlier session", shown.context)
    assert TURN in shown.context
    assert not shown.hold
    assert TURN not in ledger.check("Translate the footer into Welsh.", session="s3").context
    assert TURN not in ledger.check(AGAINST, session="s1").context


def test_quotes_are_in_no_export_snapshot_or_log_and_can_be_erased(chat, home, project, ledger):
    chat.prompt(TURN)
    assert TURN in ledger.check(AGAINST, session="s2").context
    ledger.export(project.root / "out.jsonl")

    assert b"spoil" not in (project.root / "out.jsonl").read_bytes()
    assert "spoil" not in str(ledger.log().events)
    assert project.json("quotes", "--erase")["erased"] == 1
    assert b"spoil" not in stored_bytes(project.store)


def test_one_quote_can_be_erased_and_keeping_them_switched_off(chat, project, ledger):
    chat.prompt(TURN)
    ledger.erase(ledger.recall("invoice exporter").hits[0].id)
    ledger.quotes.switch(on=False)

    chat.prompt("the courier labels spoil in the rain, so laminate them")

    assert ledger.recall("spoil").hits == []
    assert b"spoil" not in stored_bytes(project.store)


def test_damaged_quotes_cost_only_themselves(chat, home, project, ledger):
    chat.prompt(TURN)
    later(chat, home).start()
    (project.store / "quotes" / "ledger.db").write_bytes(b"not a database" * 1000)

    output = later(chat, home).start()

    assert "Keep mention times fresh" in output.context
    assert "ledger quotes --erase" in output.message
    ledger.quotes.erase()
    assert ledger.quotes.latest() == ([], 0)


def test_secrets_and_pasted_bulk_are_left_out(chat, project, ledger):
    secret = "ghp_" + "a1B2" * 9
    log = "".join(f"2026-03-01 10:00:{n:02} ERROR kiln {n} too hot\n" for n in range(50))
    chat.prompt(f"why does the kiln job fail with {secret}?\n\n{log}\nit worked on Monday")
    assert secret.encode() not in stored_bytes(project.store)

    [quote], _ = ledger.quotes.latest()

    assert "kiln 0 too hot\n[49 pasted lines left out]\nit worked on Monday" in quote.text
    assert len(own_words("word " * 50_000)) < 2100


def test_a_rule_is_a_proposed_decision_that_holds_the_next_sessions_plan(chat, home, ledger):
    receipt = chat.prompt("Fix the login page. And never use Redis, we tried it.").message

    [rule] = ledger.list("decision").records
    plan = later(chat, home).tool("ExitPlanMode", plan="# Plan\n1. Add Redis as a cache.\n")

    assert (rule.status, rule.title) == ("proposed", "And never use Redis, we tried it.")
    assert rule.id in receipt
    assert "[ruled-out]" in plan.hold
    ledger.erase(rule.id)
    assert [hit for hit in ledger.recall("login page").hits if "quote" in hit.tags] == []


@pytest.mark.parametrize("rule", ["from now on don't use axios", "we use fetch here, never axios"])
def test_a_dropped_rule_holds_nothing_and_saying_it_again_tells_so(chat, home, ledger, rule):
    chat.prompt(rule)
    assert ledger.check("Add axios for the uploads.").action == "hold"

    ledger.set("DEC-1", "rejected")

    assert ledger.check("Add axios for the uploads.").action == "pass"
    assert "DEC-1" not in ledger.check("is axios any good?", "prompt").context
    assert "ledger set DEC-1 proposed" in later(chat, home).prompt(rule).message
    ledger.set("DEC-1", "proposed")
    assert ledger.check("Add axios for the uploads.").action == "hold"


def test_a_password_told_in_a_sentence_is_not_stored(chat, project, ledger):
    chat.prompt("remember: the staging password is Sup3rS3cret99, and the token is base64-encoded")

    [rule] = ledger.list("decision").records

    assert rule.text.endswith("is [redacted secret], and the token is base64-encoded")
    assert b"Sup3r" not in stored_bytes(project.store)


def test_asked_what_was_tried_it_says_when_nothing_is_on_record(chat):
    assert "Nothing close to that" in chat.prompt("did we try Kafka?").context
    assert chat.prompt("did you try the zeppelin flag?").context == ""


def test_only_an_explicit_standing_rule_is_one(host):
    rules = [
        "From now on write the changelog in the past tense",
        "remember: staging shares its database with the demo",
        "We never deploy on Fridays.",
        "Always run the linter before you commit",
        "don't use mocks in this repo",
        "from now on don't use axios",
        "remember: don't use Redis",
        "Do not add lodash to this project.",
        "we use pnpm here, never npm",
        "never use Bun, it is not stable yet",
    ]
    others = [
        "never mind, try the other file",
        "Never seen this error before",
        "we always get a timeout here",
        "it never finishes loading",
        "Always fails on the second run",
        "should we never cache this?",
        "don't touch that file",
        "remember: my daughter's birthday is 3 May",
        "don't commit yet",
        "Remember: don't push yet, I want to look first",
        "remember: no deploys today",
        "stop using the cache for now",
        "I get this:\nNever use this option in production.\nwhat does it mean",
        "npm WARN insecure flag\nNever use this option in production.",
        "the docs say: Always use HTTPS. Never commit the lock file.",
    ]
    assert [rules_in(each) for each in rules] == [[each] for each in rules]
    assert [each for each in others if rules_in(each)] == []


@pytest.mark.parametrize(
    "words",
    [
        "Sure enough the job still reads that table",
        "No errors in the log",
        "Yes is what the dialog printed",
        "Almost every night it crashes",
        "Wrong password again on staging",
        "Don't mind the noise from the fan",
    ],
)
def test_no_stance_is_invented(chat, ledger, words):
    chat.answer(PROPOSAL)

    chat.prompt(words)

    assert ledger.list("decision").records == []


def test_the_next_session_hears_what_the_last_was_asked_and_concluded(chat, home):
    for words in ("where were we?", "Why is the ferry timetable an hour off?", TURN):
        chat.prompt(words)
    chat.answer("The parser reads local times as UTC. The Sunday sailings are the only ones wrong.")
    following = later(chat, home)

    digest, again = following.start().context, following.prompt("where were we?").context

    for context in (digest, again):
        assert "ferry timetable" in context
        assert "invoice exporter" in context
        assert "Sunday sailings" in context


def test_a_weakness_told_in_prose_keeps_its_description_file_and_kind(chat, ledger):
    chat.answer(
        "The tests pass.\n\nIn api/invoices.py the download handler loads any invoice by its id. "
        "It never checks the tenant. That is an IDOR and should be fixed before release."
    )

    [finding] = ledger.list(tag="captured").records

    assert (finding.kind, finding.status) == ("finding", "open")
    assert (finding.fields["path"], finding.fields["rule"]) == ("api/invoices.py", "IDOR")
    assert finding.title.startswith("IDOR: In api/invoices.py")
    assert "never checks the tenant" in finding.text


def test_a_weakness_may_be_of_a_kind_that_the_writer_names(chat, ledger):
    chat.answer(
        "In src/config.ts the token is saved with mode 0644, so any local user can read it. "
        "That is a credential exposure and should be fixed before release."
    )

    [finding] = ledger.list(tag="captured").records

    assert (finding.status, finding.fields["rule"]) == ("open", "credential exposure")


def write_transcript(home, project, session, *said, padding=0):
    folder = home / ".claude" / "projects" / re.sub(r"[^A-Za-z0-9]", "-", str(project.root))
    folder.mkdir(parents=True, exist_ok=True)
    common = {"cwd": str(project.root), "sessionId": session, "timestamp": "2026-02-01T10:00:00Z"}
    result = {
        "type": "user",
        "message": {"content": [{"type": "tool_result", "content": "x" * 50_000}]},
    }
    with (folder / f"{session}.jsonl").open("w") as file:
        for number, text in enumerate(said):
            role = ("user", "assistant")[number % 2]
            content = text if role == "user" else [{"type": "text", "text": text}]
            print(json.dumps({"type": role, "message": {"content": content}, **common}), file=file)
        file.writelines(json.dumps(result | common) + "\n" for _ in range(padding))


def test_backfill_is_offered_reads_earlier_sessions_and_can_be_repeated(
    host, home, project, ledger
):
    write_transcript(home, project, "old", TURN, FINDING, "never use Redis, we tried it", "Noted.")
    assert "ledger backfill" in [gap.command for gap in ledger.coverage().gaps]
    assert backfill(ledger, since="2026-03-01").added == 0

    first, second = project.json("backfill"), backfill(ledger)

    assert (first["added"], second.added, second.unchanged) == (5, 0, 5)
    assert sorted(each.kind for each in ledger.list(tag="captured").records) == [
        "decision",
        "finding",
    ]
    assert ledger.recall("debug lines spreadsheet").hits[0].created_at.startswith("2026-02-01")
    assert "ledger backfill" not in [gap.command for gap in ledger.coverage().gaps]


def test_backfill_brings_erased_quotes_back_only_when_asked(host, home, project, ledger):
    write_transcript(home, project, "old", TURN)
    backfill(ledger)
    ledger.quotes.erase()

    again = backfill(ledger)

    assert (again.added, "--since" in again.warnings[0]) == (0, True)
    assert backfill(ledger, since="2026-01-01").added == 1


def test_backfill_streams_a_large_transcript(host, home, project, ledger):
    write_transcript(home, project, "small", "resize the avatars in the sidebar")
    backfill(ledger)
    write_transcript(home, project, "large", TURN, padding=300)

    tracemalloc.start()
    added = backfill(ledger).added
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()

    assert (added, peak < 3_000_000) == (1, True)
