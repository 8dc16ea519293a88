import re

from playwright.sync_api import expect

from ledger import Link
from ledger.model.records import PARTLY_SUPERSEDES

SCRIPT = "<script>alert('title')</script>"


def test_an_empty_ledger_says_how_to_fill_it(site, page):
    page.goto(site.url)

    expect(page.get_by_text("The ledger is empty")).to_be_visible()
    assert "token" not in page.url
    page.get_by_role("link", name="Run the full check").click()
    expect(page.get_by_text("events verify")).to_be_visible()


def test_stored_text_stays_text_on_every_page(ledger, site, page):
    text = (
        "**bold** <img src=x onerror=alert(1)> [run](javascript:alert(2)) [near](/triage) "
        "![pixel](http://localhost:1/pixel.png)"
    )
    finding = ledger.add("finding", SCRIPT, text=text, tags=[SCRIPT], fields={"path": SCRIPT})
    ledger.add("followup", SCRIPT, parent=finding.id)
    page.goto(site.url)

    for path in ("/", "/search?q=alert", "/timeline", "/triage", f"/records/{finding.uid}"):
        page.goto(site.base + path)
        expect(page.locator("main")).to_contain_text(SCRIPT)
        assert page.locator("main script, main img, a[href^=javascript]").count() == 0
    expect(page.locator(".prose strong")).to_have_text("bold")
    assert page.locator(".prose a[href^='/']").count() == 0


def test_search_filters_highlights_and_gives_reasons(ledger, site, page):
    ledger.add("decision", "Retry the exporter", text="Failed exports are retried twice.")
    ledger.add("task", "Export the archive", status="done")
    page.goto(site.url)

    page.keyboard.press("/")
    expect(page.locator("#words")).to_be_focused()
    page.keyboard.type("exports")
    page.keyboard.press("Enter")
    expect(page.locator(".rows > li")).to_have_count(2)
    expect(page.locator(".passage mark")).to_have_text("exports")
    expect(page.locator(".rows")).to_contain_text("matches export")

    page.select_option("[name=status]", "done")
    page.get_by_role("button", name="Search").click()
    expect(page.locator(".rows > li")).to_have_count(1)
    expect(page.locator(".rows")).to_contain_text("Export the archive")


def test_a_pasted_plan_is_judged_with_its_citations_marked(ledger, site, page):
    ledger.add("task", "Move the schema", id="id-131", status="done")
    page.goto(site.url)

    page.keyboard.type("gc")
    page.fill("textarea", "Add the <b>trigger</b> in an id-131 migration.")
    page.keyboard.press("Control+Enter")

    expect(page.locator("#verdict h2")).to_contain_text("hold")
    expect(page.locator("#verdict mark.closed")).to_contain_text("id-131 done")
    expect(page.locator("#verdict pre")).to_contain_text("<b>trigger</b>")
    page.goto(site.base)
    expect(page.locator(".told")).to_contain_text("stale-citation id-131")


def test_a_record_shows_its_source_its_graph_and_its_past(project, ledger, site, page):
    row = {"kind": "task", "id": "id-7", "title": "Schedule the jobs"}
    ledger.import_(project.write_lines("tasks.jsonl", [row]))
    ledger.add("decision", "Use cron", id="DR-1", status="accepted", at="2026-01-05")
    replaces = {"links": [Link("supersedes", "DR-1")], "text": "Came up in id-7."}
    ledger.add("decision", "Timers", id="DR-2", status="accepted", **replaces)
    ledger.add("followup", "Remove the crontab", parent="DR-2")
    page.goto(site.url)

    page.goto(f"{site.base}/records/DR-2")
    expect(page.locator(".graph .relation")).to_have_text(["supersedes", "cites", "spawned"])
    page.locator(".graph a", has_text="id-7").click()
    expect(page.locator("dl")).to_contain_text("tasks.jsonl:1")

    page.goto(f"{site.base}/records/DR-1")
    expect(page.locator("#status")).to_contain_text("superseded by DR-2")
    page.fill("[name=as_of]", "2026-01-06")
    page.get_by_role("button", name="Show").click()
    expect(page.locator("#status")).to_have_text("accepted")


def test_the_timeline_gains_events_and_decision_points_by_itself(ledger, site, page):
    page.goto(site.url)
    page.goto(f"{site.base}/timeline")

    ledger.add("finding", "Tokens never expire", severity="high")
    ledger.check("", "session-start", "s1")

    expect(page.locator("#live")).to_contain_text("finding.reported")
    expect(page.locator("#live .told")).to_contain_text("shown FND-1 Tokens never expire")


def test_triage_follows_the_rules_of_the_command_line(ledger, site, page):
    finding = ledger.add("finding", "Tokens never expire")
    followup = ledger.add("followup", "Maybe update the guide", status="candidate")
    page.goto(site.url)

    page.goto(f"{site.base}/triage")
    page.fill("[name=reason]", " ")
    page.get_by_role("button", name="Dismiss").click()
    expect(page.get_by_role("alert")).to_contain_text("only dismissed with a reason")

    page.goto(f"{site.base}/triage")
    page.fill("[name=reason]", "They now last an hour")
    page.get_by_role("button", name="Resolve").click()
    expect(page.get_by_text("Nothing here needs you")).to_be_visible()
    page.get_by_role("link", name="Unconfirmed follow-ups").click()
    page.get_by_role("button", name="Confirm").click()
    expect(page.get_by_text("Nothing here needs you")).to_be_visible()

    closed = ledger.show(finding.id)
    assert (closed.status, closed.reason) == ("resolved", "They now last an hour")
    assert ledger.show(followup.id).status == "open"


def test_a_long_list_is_paged_and_walked_by_keyboard(project, ledger, site, page):
    rows = [{"kind": "journal", "title": f"Entry {number}"} for number in range(60)]
    ledger.import_(project.write_lines("notes.jsonl", rows))
    page.goto(site.url)

    page.goto(f"{site.base}/search?kind=journal&page=2")
    page.get_by_role("link", name="Next").click()
    expect(page.locator(".pager")).to_contain_text("51–60 of 60")
    page.keyboard.type("jjjk")
    page.keyboard.press("Enter")

    expect(page.locator("h1")).to_have_text("Entry 8")


def test_the_theme_follows_the_system_until_it_is_switched(site, page):
    def background():
        return page.evaluate("getComputedStyle(document.body).backgroundColor")

    page.goto(site.url)
    light = background()
    page.emulate_media(color_scheme="dark")
    assert background() != light

    page.get_by_role("button", name="Light / dark").click()
    page.reload()
    assert background() == light


def test_a_browser_without_the_token_sees_nothing(ledger, site, page):
    ledger.add("finding", "Tokens never expire")

    assert page.goto(site.base).status == 403
    assert "Tokens never expire" not in page.content()


def test_the_demo_opens_on_its_sample_project(serving, page):
    with serving("demo", "--ui") as site:
        page.goto(site.url)

        expect(page.locator(".told")).to_contain_text("stale-citation id-131")


def test_the_timeline_pages_through_every_decision_point_once(ledger, site, page):
    for number in range(60):
        ledger.check("", "session-start", f"s{number}")
        if number % 2:
            ledger.add("task", f"Task {number}.")
    page.goto(site.url)
    page.goto(f"{site.base}/timeline")

    rows = page.locator(".rows > li").all_inner_texts()
    assert len(rows) < 30
    while (older := page.locator("a[rel=next]")).count():
        page.goto(site.base + older.get_attribute("href"))
        rows += page.locator(".rows > li").all_inner_texts()

    text = "\n".join(row.split("\nshown")[0] for row in rows)
    assert re.findall(r"session s(\d+)", text) == [str(n) for n in range(59, -1, -1)]
    assert text.count("task.recorded") == 30


def test_the_timeline_says_when_the_keyboard_has_paused_it(ledger, site, page):
    ledger.add("task", "First")
    page.goto(site.url)
    page.goto(f"{site.base}/timeline")

    page.keyboard.press("j")
    expect(page.locator("#pulse")).to_contain_text("paused")
    ledger.add("task", "Second")
    page.keyboard.press("Escape")

    expect(page.locator("#live")).to_contain_text("Second")


def test_a_record_says_in_words_that_it_is_partly_superseded(ledger, site, page):
    ledger.add("decision", "Use cron", id="DR-1", status="accepted", text="![the jobs](jobs.png)")
    links = [Link(PARTLY_SUPERSEDES, "DR-1")]
    ledger.add("decision", "Timers for backups", status="accepted", links=links)
    page.goto(site.url)

    page.goto(f"{site.base}/records/DR-1")

    expect(page.locator("#status")).to_have_text("accepted, partly superseded")
    expect(page.locator(".prose")).to_have_text("[image: the jobs]")
