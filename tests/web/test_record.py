from playwright.sync_api import expect

from ledger import Link
from ledger.model.records import PARTLY_SUPERSEDES


def test_the_graph_reads_along_its_arrows_and_fits_a_phone(project, ledger, visit, page):
    row = {"kind": "task", "id": "id-7", "title": "Schedule the jobs"}
    ledger.import_(project.write_lines("tasks.jsonl", [row]))
    ledger.add("decision", "Use cron", id="DR-1", status="accepted", at="2026-01-05")
    replaces = {"links": [Link("supersedes", "DR-1")], "text": "Came up in id-7."}
    ledger.add("decision", "Timers", id="DR-2", status="accepted", **replaces)
    ledger.add("followup", "Remove the crontab", parent="DR-2")

    visit("/records/DR-2")
    expect(page.locator(".relation")).to_have_text(["superseded by", "cited by", "spawned"])
    assert page.locator(".graph line[marker-end]").count() == 3
    older, centre = (
        page.locator(".node", has_text=each).bounding_box() for each in ("DR-1", "DR-2")
    )
    assert older["x"] < centre["x"]
    page.locator(".graph a", has_text="id-7").click()
    expect(page.locator("dl")).to_contain_text("tasks.jsonl:1")

    page.set_viewport_size({"width": 360, "height": 740})
    visit("/records/DR-1")
    expect(page.locator(".graph a", has_text="DR-2")).to_be_in_viewport(ratio=1)
    page.fill("[name=as_of]", "2026-01-06")
    page.get_by_role("button", name="Show").click()
    expect(page.locator("#status")).to_have_text("accepted")
    expect(page.locator(".graph")).to_have_count(0)


def test_a_past_date_has_no_later_successor(project, ledger, visit, page):
    for name, day, status in (
        ("0015-poll", "2023-10-25", "superseded by [ADR-0038](0038-push.md)"),
        ("0038-push", "2024-03-14", "accepted"),
    ):
        front = f"---\nstatus: {status}\ndate: {day}\n---\n"
        project.write(f"docs/decisions/{name}.md", f"{front}\n# {name}\n\n## Decision\n\nSo.\n")
    ledger.init()

    visit("/records/ADR-15?as_of=2023-12-01")
    expect(page.locator("#status")).to_have_text("not known for that date")
    expect(page.locator(".graph")).to_have_count(0)

    visit("/records/ADR-15?as_of=2024-04-01")
    expect(page.locator(".graph")).to_contain_text("ADR-0038")


def test_a_finding_is_shown_as_written_with_its_flow_and_help(ledger, visit, page):
    snippet = "def load(text):\n    # *any* input\n    return eval(text)"
    fields = {
        "evidence": snippet,
        "help": "https://scanner.invalid/rules/eval",
        "code_flow": ["app.py:3: from the request", "pkg/__init__.py:9: to eval"],
    }
    message = "Unsafe call in pkg/__init__.py\n  with *args and `x`"
    ledger.add("finding", "Eval in pkg/__init__.py", text=message, fields=fields)
    ledger.add("finding", "Other", fields={"help": "javascript:alert(1)"})
    ledger.add("task", "Tidy", id="T-1", text="Edit pkg/__init__.py, __with care__.")

    visit("/records/FND-1")
    assert page.locator(".written").all_inner_texts() == [message, snippet]
    expect(page.locator("#flow li")).to_have_text(fields["code_flow"])
    expect(page.locator("dd a")).to_have_attribute("href", fields["help"])
    visit("/records/FND-2")
    assert page.locator("dd a").count() == 0
    ledger.add("journal", text="FINDING[high]: eval in pkg/__init__.py is _very_ unsafe")
    visit("/records/FND-3")
    expect(page.locator("h1")).to_have_text("eval in pkg/__init__.py is very unsafe")
    visit("/records/T-1")
    expect(page.locator(".prose")).to_have_text("Edit pkg/__init__.py, with care.")


def test_it_says_in_words_that_it_is_partly_superseded(ledger, visit, page):
    ledger.add("decision", "Use cron", id="DR-1", status="accepted", text="![the jobs](jobs.png)")
    links = [Link(PARTLY_SUPERSEDES, "DR-1")]
    ledger.add("decision", "Timers for backups", status="accepted", links=links)

    visit("/records/DR-1")

    expect(page.locator("#status")).to_have_text("accepted, partly superseded")
    expect(page.locator(".prose")).to_have_text("[image: the jobs]")


def test_undo_of_unmute_mutes_only_what_was_muted(ledger, visit, page):
    task = ledger.add("task", "Move the schema", status="done")
    for code in ("stale-citation", "unread-record"):
        ledger.mute(task.id, code)
    visit(f"/records/{task.uid}")

    page.get_by_role("button", name="Unmute").click()
    page.get_by_role("button", name="Undo").click()

    expect(page.locator(".toast")).to_contain_text("is muted for every agent")
    assert ledger.show(task.id).muted == ["stale-citation", "unread-record"]
