from playwright.sync_api import expect


def check(page, plan):
    page.fill("textarea", plan)
    with page.expect_navigation():
        page.keyboard.press("Control+Enter")


def test_the_reason_comes_first_and_leads_to_the_citation_that_holds(ledger, visit, page):
    ledger.add("task", "Move the schema", id="id-131", status="done")
    ledger.add("task", "Audit the schema", id="id-7", status="done")
    steps = "".join(f"{n}. Tidy <b>part</b> {n}.\n" for n in range(1, 200))
    plan = f"Found in review of id-7. As id-131 showed, it is slow.\n\n{steps}\n"
    visit("/check")

    check(page, f"{plan}Add the trigger in an id-131 migration.")

    expect(page.locator("#verdict h2")).to_contain_text("hold")
    expect(page.locator(".notice")).to_be_in_viewport()
    expect(page.locator(".plan")).to_contain_text("<b>part</b>")
    expect(page.locator("mark.holds")).to_have_text(
        "id-131 holds the plan: done since " + ledger.show("id-131").status_at[:10]
    )
    assert page.locator(".plan mark").count() == 3
    page.get_by_role("link", name="line 203").click()
    expect(page.locator("mark.holds")).to_be_in_viewport()


def test_back_and_reload_keep_the_plan_and_check_nothing_again(ledger, visit, page):
    ledger.add("task", "Move the schema", id="id-131", status="done")
    plan = "Add the trigger in an id-131 migration."
    visit("/check")
    check(page, plan)
    events = ledger.log(limit=0).total

    page.locator(".plan a").click()
    for step in (page.go_back, page.reload):
        step()
        expect(page.locator("#verdict h2")).to_contain_text("hold")
    page.go_back()

    expect(page.locator("textarea")).to_have_value(plan)
    assert ledger.log(limit=0).total == events


def test_settings_apply_at_once_and_a_gate_that_is_off_gives_no_pass(project, ledger, visit, page):
    ledger.add("task", "Move the schema", id="id-131", status="done")
    visit("/check")
    for setting, said in (("warn", "take note"), ("off", "not checked")):
        project.write(".ledger/config.toml", f'gate = "{setting}"')
        check(page, "Add the trigger in an id-131 migration.")
        expect(page.locator("#verdict h2")).to_contain_text(said)
    expect(page.locator("#verdict .live")).to_have_count(0)

    project.write(".ledger/config.toml", "gate = ")
    visit("/")
    expect(page.locator(".banner", has_text="earlier settings")).to_contain_text("config.toml")


def test_a_hold_with_no_citation_leads_to_the_words_that_it_quotes(ledger, visit, page):
    ledger.add("decision", "Never use Redis, we tried it", tags=["standing-rule"])
    visit("/check")

    check(page, "1. Tidy the imports.\n2. Add Redis as a cache.")

    expect(page.locator("mark.holds")).to_have_text("Add Redis as a cache.")
    expect(page.locator(".jump")).to_contain_text("line 2")


def test_a_result_that_is_opened_again_shows_nothing_that_was_erased(ledger, visit, page):
    ledger.add("task", "Move the schema for Wendelin", id="id-131", status="done")
    lesson = ledger.add("lesson", "Ask Ostrava before a migration", tags=["schema"], personal=True)
    visit("/check")
    for name, word in ((lesson.uid, "Ostrava"), ("id-131", "Wendelin")):
        check(page, "Add the trigger in an id-131 schema migration.")
        expect(page.locator("main")).to_contain_text(word)

        ledger.erase(name)
        page.reload()

        expect(page.locator(".banner")).to_contain_text("no longer at hand")
        assert word not in page.content()
