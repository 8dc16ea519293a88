import re

from playwright.sync_api import expect

SCRIPT = "<script>alert('title')</script>"


def test_stored_text_stays_text_and_fits_a_phone(ledger, visit, page):
    text = (
        "**bold** <img src=x onerror=alert(1)> [run](javascript:alert(2)) [near](/triage) "
        "![pixel](http://localhost:1/pixel.png)"
    )
    fields = dict.fromkeys(("path", "rule", "tool", "evidence"), SCRIPT + "/long" * 40)
    finding = ledger.add("finding", SCRIPT, text=text, tags=[SCRIPT], fields=fields)
    followup = ledger.add("followup", SCRIPT, text=text, parent=finding.id)
    ledger.check("", "session-start", "s1")
    ledger.mute(followup.id)
    page.set_viewport_size({"width": 360, "height": 740})

    records = [f"/records/{each.uid}" for each in (finding, followup)]
    for path in ("/", "/search?q=alert", "/timeline", "/triage", "/muted", *records):
        visit(path)
        expect(page.locator("main")).to_contain_text(SCRIPT)
        assert page.locator("main script, main img, a[href^=javascript]").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") == 360, path
    expect(page.locator(".prose strong")).to_have_text("bold")
    assert page.locator(".prose a[href^='/']").count() == 0


def test_the_theme_follows_the_system_until_it_is_switched_and_stays_legible(ledger, visit, page):
    def luminance(selector, name, part=None):
        script = "(each, [name, part]) => getComputedStyle(each, part)[name]"
        colour = page.locator(selector).evaluate(script, [name, part])
        linear = [((int(n) / 255 + 0.055) / 1.055) ** 2.4 for n in re.findall(r"\d+", colour)]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05

    ledger.add("finding", "Tokens never expire")
    visit("/triage")
    light = luminance("body", "backgroundColor")
    page.emulate_media(color_scheme="dark")
    assert luminance("body", "backgroundColor") < light
    label = luminance("#bulk-reason", "color", "::placeholder")
    assert label / luminance("#bulk-reason", "backgroundColor") > 4.5

    page.get_by_role("button", name="Light / dark").click()
    page.reload()
    assert luminance("body", "backgroundColor") == light


def test_a_browser_without_the_token_sees_nothing(ledger, site, page):
    ledger.add("finding", "Tokens never expire")

    assert page.goto(site.base).status == 403
    assert "Tokens never expire" not in page.content()
