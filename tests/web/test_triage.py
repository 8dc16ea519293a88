from playwright.sync_api import expect


def scan(project, ledger, results):
    """Each result is a rule, a level and a path."""
    run = {
        "tool": {"driver": {"name": "Sieve"}},
        "results": [
            {
                "ruleId": rule,
                "level": level,
                "message": {"text": f"Result number {number}"},
                "locations": [{"physicalLocation": {"artifactLocation": {"uri": path}}}],
            }
            for number, (rule, level, path) in enumerate(results)
        ],
    }
    ledger.import_(project.write_lines("scan.sarif", [{"version": "2.1.0", "runs": [run]}]))


def count(ledger, status):
    return ledger.list("finding", status, limit=0).total


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def test_a_thousand_findings_of_one_rule_go_in_one_action_and_come_back(
    project, ledger, visit, page
):
    noise = [("S101", "note", f"tests/unit/t{n}.py") for n in range(1000)]
    scan(project, ledger, [*noise, ("S101", "note", "app/a.py"), ("S602", "error", "tests/b.py")])
    visit("/triage")
    expect(page.locator(".pick").first).to_contain_text("Sieve · S602 · tests/b.py")

    for name, value in (
        ("Rule", "S101"),
        ("Folder", "tests"),
        ("Severity", "low"),
        ("Tool", "Sieve"),
    ):
        with page.expect_navigation():
            page.locator(f"#filter-{name.lower()}").select_option(value)
    page.get_by_label("Select all 1,000").check()
    late = {"tool": "Sieve", "rule": "S101", "path": "tests/new.py"}
    ledger.add("finding", "Came after the page was shown", severity="low", fields=late)
    head = ledger.log(limit=0).total
    page.fill("#bulk-reason", "Tests may assert")
    press(page.locator("#bulk"), "Dismiss")

    expect(page.locator("#outcome")).to_contain_text("1,000 findings are now dismissed.")
    assert [each.data["batch"] for each in ledger.log(head).events] == [head + 1] * 1000
    assert count(ledger, "open") == 3
    press(page, "Undo")
    expect(page.locator("#outcome")).to_contain_text("1,000 findings are open again.")
    assert count(ledger, "open") == 1003
    visit("/timeline")
    expect(page.locator(".what", has_text="1,000 records changed status")).to_have_count(2)


def test_triage_on_postgresql_puts_a_candidate_back_as_a_candidate(team_url, ledger, visit, page):
    for title in ("Maybe a leak", "Maybe a race", "Maybe a hole"):
        ledger.add("finding", title, status="candidate")
    visit("/triage")
    page.get_by_role("link", name="Unconfirmed").click()

    page.get_by_label("Select FND-1").check()
    page.get_by_label("Select FND-3").check()
    expect(page.locator("#selected")).to_have_text("2 selected")
    page.fill("#bulk-reason", "Not reachable")
    press(page.locator("#bulk"), "Dismiss")
    expect(page.locator(".pick")).to_have_count(1)
    page.get_by_role("link", name="Closed").click()
    expect(page.locator(".pick").first).to_contain_text("Reason: Not reachable")
    press(page.locator(".pick", has_text="FND-3"), "Put back")

    expect(page.locator("#outcome")).to_contain_text("FND-3 is unconfirmed again.")
    statuses = [each.status for each in ledger.list("finding").records]
    assert statuses == ["dismissed", "candidate", "candidate"]
    assert ledger._store.is_team


def test_an_action_keeps_the_place_the_focus_and_other_typing(project, ledger, visit, page):
    scan(project, ledger, [("S1", "note", f"f{n}.py") for n in range(30)])
    visit("/triage")
    rows = page.locator(".pick")
    rows.nth(17).locator("[name=reason]").fill("Half a thought")
    rows.nth(18).get_by_role("checkbox").check()
    rows.nth(15).locator("[name=reason]").fill("Meant")
    place = page.evaluate("scrollY")

    press(rows.nth(15), "Dismiss")

    expect(page.locator("#outcome")).to_contain_text("FND-16 is now dismissed.")
    assert page.evaluate("scrollY") == place > 0
    expect(page.get_by_label("Reason for FND-18")).to_have_value("Half a thought")
    expect(page.get_by_label("Select FND-19")).to_be_checked()
    expect(rows.nth(15).locator("a.record")).to_be_focused()
    page.keyboard.type("jx")
    expect(page.get_by_label("Select FND-18")).to_be_checked()


def test_a_double_click_acts_once_and_a_refusal_loses_nothing(ledger, visit, page):
    for title in ("Update the guide", "Rotate the keys"):
        ledger.add("followup", title)
    ledger.add("finding", "Tokens never expire")

    visit("/triage?kind=followup")
    page.locator(".pick").first.get_by_role("button", name="Done").dblclick(delay=150)
    expect(page.locator("#outcome")).to_contain_text("is now done")
    assert sorted(each.status for each in ledger.list("followup").records) == ["done", "open"]

    visit("/triage")
    page.get_by_label("Reason for FND-1").fill(" ")
    press(page.locator(".pick"), "Dismiss")
    expect(page.get_by_role("alert")).to_have_text("A finding is only dismissed with a reason.×")
    page.get_by_label("Reason for FND-1").fill("Meant")
    page.locator(".pick").get_by_role("button", name="Dismiss").dblclick()
    expect(page.locator("#outcome")).to_contain_text("FND-1 is now dismissed.")
    expect(page.locator(".empty")).to_have_text("There are no open findings.")


def test_emptying_the_last_page_shows_the_one_before(project, ledger, visit, page):
    scan(project, ledger, [("S1", "note", f"f{n}.py") for n in range(28)])
    ledger.erase("FND-1")
    visit("/triage?page=2")
    expect(page.locator(".pager")).to_contain_text("26–27 of 27")

    press(page, "This page")
    page.fill("#bulk-reason", "Fixed")
    press(page.locator("#bulk"), "Resolve")

    expect(page.locator(".pick")).to_have_count(25)
    expect(page.locator("#triaged")).not_to_contain_text("erased")


def test_triage_works_without_scripts(ledger, site, browser):
    ledger.add("incident", "The disk filled up")
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(site.url)
        press(page, "Settle")
        expect(page.locator("#outcome")).to_contain_text("is now settled")
        press(page, "Undo")
        expect(page.locator("#incidents")).to_contain_text("The disk filled up")
