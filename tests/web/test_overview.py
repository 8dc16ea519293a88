from playwright.sync_api import expect

STALE = "Add the trigger in an id-131 migration."


def test_an_empty_ledger_says_how_to_fill_it_and_blames_no_filter(site, page):
    page.goto(site.url)

    expect(page.get_by_text("The ledger is empty")).to_be_visible()
    assert "token" not in page.url
    page.get_by_role("link", name="Run the full check").click()
    expect(page.get_by_text("events verify")).to_be_visible()
    for path in ("/search", "/search?q=zebra", "/triage", "/timeline?only=told", "/muted"):
        page.goto(site.base + path)
        assert "filter" not in page.locator(".empty").first.inner_text()


def test_it_shows_severities_the_most_urgent_and_what_is_covered(project, ledger, visit, page):
    ledger.add("followup", "Rotate the leaked key", severity="critical", at="2025-01-01")
    for number in range(6):
        ledger.add("followup", f"Tidy note {number}")
        ledger.add("finding", f"Fault {number}", severity="high" if number < 2 else "low")
    project.write("TODO.md", "Waiting on JIRA-1, JIRA-2, JIRA-3, JIRA-4 and JIRA-5.")
    ledger.import_(project.write_lines("tasks.jsonl", [{"kind": "task", "title": "Ship"}]))
    project.write(".gitmodules", '[submodule "docs"]\n\tpath = docs\n\turl = ../docs\n')
    project.git("remote", "add", "origin", "https://github.com/example/shop.git")

    visit("/")

    expect(page.locator("#followups li").first).to_contain_text("Rotate the leaked key")
    expect(page.locator(".severities a")).to_have_text(["2 high", "4 low"])
    expect(page.locator("#coverage")).to_contain_text("1 record in 1 file")
    gaps = ledger.coverage().gaps
    assert gaps
    for gap in gaps:
        expect(page.locator("#coverage")).to_contain_text(gap.command)


def test_a_proposed_decision_is_accepted_through_the_gate_or_rejected(project, ledger, visit, page):
    ledger.add("task", "Move the schema", id="id-131", status="done")
    ledger.add("decision", "Triggers", id="DR-1", text=STALE)
    ledger.add("decision", "Never use Redis", id="DR-2", tags=["captured"])
    adr = "# 7. Use queues\n\nDate: 2026-01-05\n\n## Status\n\nProposed\n\n## Decision\n\nQueue.\n"
    ledger.import_(project.write("docs/adr/0007-use-queues.md", adr))
    visit("/")

    def press(name, row=""):
        scope = page.locator("#decisions li", has_text=row) if row else page.locator("#outcome")
        scope.get_by_role("button", name=name).click()

    expect(page.locator("#decisions")).to_contain_text("Edit docs/adr/0007-use-queues.md:7")
    press("Accept", "DR-1")
    expect(page.locator("#outcome")).to_contain_text("DR-1 was held")
    expect(page.locator("#outcome")).to_contain_text("id-131")
    assert ledger.show("DR-1").status == "proposed"
    press("Accept anyway")
    expect(page.locator("#outcome")).to_contain_text("DR-1 is now accepted")
    press("Undo")
    expect(page.locator("#outcome")).to_contain_text("DR-1 is proposed again")
    press("Reject", "DR-2")
    expect(page.locator("#outcome")).to_contain_text("DR-2 is now rejected")


def test_a_hold_is_marked_wrong_counted_and_unmuted(ledger, visit, page):
    ledger.add("task", "Move the schema", id="id-131", status="done")
    ledger.add("journal", text="The graph has 179 entities.")
    answer = "According to my notes there are 227 entities."
    ledger.check("Tidy the imports.")
    ledger.check(STALE)
    ledger.check(answer, "answer", "s1")
    visit("/")
    expect(page.locator(".legend")).to_contain_text("2 held")
    assert page.locator(".chart rect").count() == 2

    for words, share in (("id-131", "1 of 2 marked wrong (50%)"), ("227", "2 of 2")):
        page.locator(".notice", has_text=words).get_by_role("button", name="Mark wrong").click()
        expect(page.locator(".legend")).to_contain_text(share)
    assert (ledger.check(STALE).action, ledger.check(answer, "answer").action) == ("pass", "pass")

    visit("/muted")
    for words in ("id-131", "227"):
        page.locator("#muted li", has_text=words).get_by_role("button", name="Unmute").click()
        expect(page.locator("#muted")).not_to_contain_text(words)
    assert (ledger.check(STALE).action, ledger.check(answer, "answer").action) == ("hold", "hold")


def test_what_is_ruled_out_is_listed_with_its_reason(ledger, visit, page):
    rule = ledger.add("decision", "Never use Redis, we tried it", tags=["standing-rule"])

    visit("/muted")

    expect(page.locator("#ruled-out li b")).to_have_text("Redis")
    expect(page.locator("#ruled-out .passage")).to_contain_text("we tried it")
    expect(page.locator("#ruled-out li a")).to_have_attribute("href", f"/records/{rule.uid}")


def test_the_demo_opens_on_its_sample_project(serving, page):
    with serving("demo", "--ui") as site:
        page.goto(site.url)

        expect(page.locator("#gate")).to_contain_text("id-131")
