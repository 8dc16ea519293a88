import json
import re
from urllib.parse import urlsplit

from playwright.sync_api import expect

from ledger import Notice, hookimpl
from ledger.quote_spool import Quote


def test_it_shows_what_a_real_hook_gave_the_agent_as_it_was_then(project, ledger, visit, page):
    ledger.add("task", "Move the zebra schema", id="id-131", status="done")
    ledger.add("task", "Index the table", id="id-7", status="done")
    visit("/timeline")
    call = {
        "hook_event_name": "PreToolUse",
        "session_id": "s1",
        "cwd": str(project.root),
        "tool_name": "ExitPlanMode",
        "tool_input": {"plan": "Add the trigger in an id-131 migration.\n\nWait for id-7 first."},
    }
    reply = json.loads(project.run("hook", "claude-code", stdin=json.dumps(call)).stdout)
    given = reply["hookSpecificOutput"]["permissionDecisionReason"]

    entry = page.locator("#live .rows > li", has_text="Plan checked")
    expect(entry.locator(".message")).to_have_count(2)
    assert entry.locator(".written").text_content() in given
    assert "zebra" in entry.locator(".written").text_content()

    ledger.set("id-7", "open")
    changed = entry.locator(".notice", has_text="Index the table")
    expect(changed.locator(".since")).to_have_text("now open")
    expect(changed.locator(".then")).to_have_text("done")
    assert not re.search(r"\b(?:task|plan|ledger)\.[a-z]+ed\b", page.inner_text("main"))

    ledger.erase("id-131")
    visit("/timeline")
    assert "zebra" not in page.content()


def test_notices_about_one_record_are_not_merged(project, ledger, visit, page):
    class Twice:
        @hookimpl
        def on_plan_presented(self):
            return [Notice("freeze", f"Frozen until {day}.", "T-1") for day in ("May", "June")]

    ledger.add("task", "Release", id="T-1")
    with project.open(plugins=[Twice()]) as checking:
        checking.check("Ship it.")

    visit("/timeline?only=raised")

    expect(page.locator(".message")).to_have_text(["Frozen until May.", "Frozen until June."])


def test_it_pages_through_every_decision_point_once(ledger, visit, page):
    for number in range(40):
        ledger.check("", "session-start", f"s{number}")
        if number % 2:
            ledger.add("task", f"Task {number}.")
    visit("/timeline")

    lines = page.locator(".rows > li > p:first-child").all_inner_texts()
    assert len(lines) < 30
    while (older := page.locator("a[rel=next]")).count():
        visit(older.get_attribute("href"))
        lines += page.locator(".rows > li > p:first-child").all_inner_texts()

    text = "\n".join(lines)
    assert re.findall(r"session s(\d+)", text) == [str(n) for n in range(39, -1, -1)]
    assert text.count("Task recorded") == 20


def test_it_says_when_the_keyboard_has_paused_it(ledger, visit, page):
    ledger.add("task", "First")
    page.clock.install()
    visit("/timeline")

    page.keyboard.press("j")
    page.clock.run_for(2000)
    expect(page.locator("#pulse")).to_contain_text("paused")
    ledger.add("task", "Second")
    page.keyboard.press("Escape")
    page.clock.run_for(2000)

    expect(page.locator("#live")).to_contain_text("Second")


def test_it_says_what_to_do_once_the_server_has_stopped_or_restarted(ledger, serving, page):
    ledger.init()
    with serving("ui") as first:
        page.goto(first.url.replace("/?", "/timeline?"))
    expect(page.locator("#pulse")).to_contain_text("The server has stopped")

    with serving("ui", "--port", str(urlsplit(first.url).port)):
        expect(page.locator("#pulse")).to_contain_text("restarted. Open the address")


def test_private_lines_are_shown_as_given_until_they_are_erased(ledger, visit, page):
    ledger.add("task", "Anything")
    fact = ledger.remember("My quokka weighs 4 pounds")
    ledger.quotes.keep([Quote("Please move the okapi importer", "s0", "2026-01-05T10:00:00Z")])
    given = [
        ledger.check("", "session-start", "s1").context,
        ledger.check("What do you remember about my quokka?", "prompt", "s1").context,
    ]
    assert "okapi" in given[0] and "quokka" in given[1]
    visit("/timeline")
    assert page.locator(".written").all_text_contents() == given[::-1]

    ledger.erase(fact.uid)
    ledger.erase(ledger.quotes.latest()[0][0].uid)

    visit("/timeline")
    assert not re.search("okapi|quokka", page.content())
    folders = (ledger.location.store, ledger.personal.location.store)
    kept = [path.read_text() for each in folders for path in each.glob("**/contexts/*/*")]
    assert kept and not re.search("okapi|quokka", "".join(kept))
