from playwright.sync_api import expect


def test_it_filters_highlights_and_gives_reasons(ledger, visit, page):
    ledger.add("decision", "Retry the exporter", text="Failed exports are retried twice.")
    ledger.add("task", "Export the archive", status="done")
    visit("/")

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


def test_its_pages_hold_every_match_once(project, ledger, visit, page):
    rows = [
        {"kind": "task", "title": f"Task {n}", "text": "daemon " * (1 + n % 5) + "word " * (n % 17)}
        for n in range(110)
    ]
    ledger.import_(project.write_lines("tasks.jsonl", rows))
    visit("/search?q=daemon")

    ids = page.locator("a.record b").all_inner_texts()
    while (following := page.locator("a[rel=next]")).count():
        visit(following.get_attribute("href"))
        ids += page.locator("a.record b").all_inner_texts()

    assert ids == [hit.id for hit in ledger.recall("daemon", 200).hits]
    assert len(set(ids)) == 110
    page.keyboard.type("jjjk")
    page.keyboard.press("Enter")
    expect(page).to_have_title(f"{ids[101]} · project · Recall Ledger")


def test_an_id_in_any_spelling_opens_its_record(ledger, visit, page):
    ledger.add("decision", "Use cron", id="ADR-0012")
    ledger.check("Tidy the imports")

    for spelling, title in (("adr 12", "Use cron"), ("pln1", "Tidy"), ("PLN-1", "Tidy")):
        visit(f"/search?q={spelling}")
        expect(page.locator("h1")).to_contain_text(title)


def test_filters_say_what_they_mean_and_never_end_in_an_error(ledger, visit, page):
    ledger.add("task", "Old", at="2025-01-05")
    ledger.add("task", "New", at="2026-01-05")

    assert visit("/search?kind=decision&status=open").ok
    expect(page.locator(".empty")).to_contain_text("No decision is ever open. It can be proposed")

    visit("/search")
    page.get_by_label("Created on or after").fill("2026-01-05")
    page.get_by_role("button", name="Search").click()
    expect(page.locator("a.record")).to_contain_text(["New"])
    expect(page.locator(".rows > li")).to_have_count(1)
