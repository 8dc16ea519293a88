import pytest

from ledger import Ledger
from tests.checks.support import codes, commit_on

FILES = {
    "src/billing/tax.py": "def round_vat(): ...\n",
    "web/app/[slug]/page.tsx": "export const NavBar = 1\n",
    "docs/plan.md": "Reuse the existing `parse_rates`.\n",
    ".gitignore": "reports/\n",
}


@pytest.fixture
def head(project, ledger):
    ledger.add("task", "Sweep the floor")
    return commit_on(project, "2026-01-10", FILES)


@pytest.mark.parametrize(
    ("plan", "path"),
    [
        ("The picker is already in `web/ui/Picker.tsx`.", "web/ui/Picker.tsx"),
        ("Add a field to src/billing/rates.py:40.", "src/billing/rates.py"),
        ("Files to modify:\n- **motor_driver.c**", "motor_driver.c"),
        ("See [the guide](docs/guide.md#top).", "docs/guide.md"),
        ("Wire it into src\\billing\\ledger.py.", "src/billing/ledger.py"),
        ("Reuse what is in `src/shipping/`.", "src/shipping/"),
        ("Create src/new.py from src/old.py.", "src/old.py"),
        ("Edit src/tax.py.", 'there is "src/billing/tax.py"'),
    ],
)
def test_a_path_that_is_not_in_the_tree_is_a_warning(ledger, head, plan, path):
    verdict = ledger.check(plan)

    assert (verdict.action, codes(verdict)) == ("warn", ["missing-path"])
    assert path in verdict.notices[0].message
    assert "new.py" not in verdict.notices[0].message


@pytest.mark.parametrize(
    "plan",
    [
        "Edit src/billing/tax.py:1, billing/tax.py, tax.py and `web/app/[slug]/page.tsx`.",
        "Create `src/billing/rates.py`, then call it from rates.py's tests.",
        "Add tests in tests/test_rates.py and tests/test_vat.py.",
        "Split on commas/tabs/`;` first.",
        "Move the rounding into src/billing/money.py.",
        "We will write a new module, src/billing/money.py, for this.",
        "New files:\n- src/a.py: the parser\n- src/b.py",
        "| File | Change |\n|--|--|\n| src/a.py | new |",
        "- src/a.py (new)\n- src/b.py will be created",
        "Create `src/shipping/`, and keep the rates in src/shipping/rates.py.",
        "src/legacy.py was deleted, and there is no src/util.py.",
        "See https://example.org/a/b.py and github.com/acme/tool/main.go.",
        "Use Node.js and/or Vue.js, client/server, `@acme/ui/button.js`, `acme/tool`, TCP/IP.",
        "Match src/**/*.py, `src/<name>.py`, src/{a,b}.py and path/to/file.py.",
        "Read ~/.config/tool.toml, /etc/tool/tool.conf and ../other/main.py.",
        "Open dist/bundle.js, reports/weekly.csv and settings.json.",
        "```\npython scripts/example.py\n```",
        "The parser, src/rates/parser.py, turns each row into a rate.",
        "The worker reads `mail/inbox.jsonl` every minute.",
        "Add to `src/billing/rates.py`:\n\n```python\nRATE = 1\n```",
        "Keep the messages in a file of their own (e.g., `src/billing/texts.py`).",
        "## File changes\n\n| File | Change |\n|--|--|\n| `src/a.py` | NEW - the rate table |",
    ],
)
def test_what_exists_will_be_made_or_is_no_path_is_left_alone(ledger, head, plan):
    verdict = ledger.check(plan)

    assert (verdict.notices, verdict.degraded) == ([], [])


def test_a_text_too_long_to_check_says_so(ledger, head):
    verdict = ledger.check("Edit src/gone.py. " + "round_vat " * 11_000, "dispatch")

    assert codes(verdict) == ["missing-path"]
    assert verdict.degraded == ["code drift was checked in the first 100,000 characters"]


def test_running_out_of_time_is_reported(ledger, head, monkeypatch):
    monkeypatch.setattr("ledger_checks.code_drift.tree._LONGEST_WAIT", 0)

    verdict = ledger.check("Edit src/gone.py.")

    assert verdict.degraded == ["no time was left to check paths, commits, changed files, symbols"]


def test_paths_are_checked_outside_git_too(tmp_path):
    (tmp_path / "src").mkdir()
    (tmp_path / "src" / "tax.py").write_text("")
    with Ledger.open(tmp_path) as ledger:
        ledger.add("task", "Sweep the floor")
        [notice] = ledger.check("Edit tax.py and rates.py, as in commit 4be91a7.").notices

    assert notice.message == 'This text cites "rates.py": not in the working tree.'


@pytest.mark.parametrize(
    ("plan", "expected"),
    [
        ("Reuse the existing `parse_rates` helper.", ["missing-symbol"]),
        ("`SideBar` already handles this.", ["missing-symbol"]),
        ("Change round_gst() in src/billing/tax.py.", ["missing-symbol"]),
        ("Reuse the existing `round_vat`, and update `NavBar`.", []),
        ("Add `parse_rates`, then call `parse_rates` with a `TaskGroup`.", []),
    ],
)
def test_a_symbol_said_to_exist_is_looked_for_in_the_source(ledger, head, plan, expected):
    assert codes(ledger.check(plan)) == expected


@pytest.mark.parametrize("plan", ["Revert commit {}.", "It was fixed in `{}`.", "Cherry-pick {}."])
def test_a_commit_that_a_rewrite_removed_is_unknown(project, ledger, head, plan):
    rewritten = commit_on(project, "2026-01-11", {"a.txt": "a"})
    project.git("reset", "-q", "--hard", head)

    for lost in (rewritten, rewritten[:12], "4be91a7"):
        assert codes(ledger.check(plan.format(lost))) == ["unknown-commit"]
    assert codes(ledger.check(plan.format(head[:12]))) == []


def test_other_hexadecimal_words_are_no_commits(ledger, head):
    plan = "Colour #1a2b3c4d, trace id `9f8e7d6c5b4a`, in 550e8400-e29b-41d4, at 20260110, defaced."

    assert codes(ledger.check(plan)) == []


def test_a_note_is_checked_only_if_the_plan_cites_it(ledger, head):
    text = "Glaze shrinkage is computed in src/glaze.py since commit 4be91a7."
    ledger.add("journal", "Glaze shrinkage", id="J-1", text=text)

    recalled = ledger.check("Show the glaze shrinkage.")
    verdict = ledger.check("Show the glaze shrinkage of J-1.")

    assert (recalled.recalled[0].id, recalled.notices, recalled.remarks) == ("J-1", [], [])
    assert [(each.code, each.id) for each in verdict.notices] == [
        ("missing-path", "J-1"),
        ("unknown-commit", "J-1"),
    ]


@pytest.mark.parametrize(
    ("path", "note", "plan"),
    [
        (
            "evals/layers.py",
            "evals/layers.py asserts five exposure layers.",
            "Report exposure layers.",
        ),
        (
            "db/seed.sql",
            "The vineyard backfill in `db/seed.sql` is pending.",
            "Run the vineyard backfill.",
        ),
        ("fw/pump.c", "Duty is capped in fw/pump.c.", "Raise the limit in fw/pump.c."),
    ],
)
def test_a_closed_tasks_note_is_history_and_its_file_may_have_changed(
    project, ledger, path, note, plan
):
    commit_on(project, "2026-01-10", {path: "old"})
    ledger.add("task", "Groundwork", id="T-1", status="done", at="2026-02-02")
    ledger.add("journal", note, id="J-1", parent="T-1", at="2026-02-01")

    plan += " See J-1."
    unchanged = ledger.check(plan)
    change = commit_on(project, "2026-03-05", {path: "new"})
    changed = ledger.check(plan)
    [notice] = changed.remarks

    assert "history, not current truth: T-1 is done since 2026-02-02" in unchanged.context
    assert unchanged.remarks == []
    assert (changed.action, notice.code, notice.id) == ("pass", "changed-path", "J-1")
    assert notice.message.replace('"', "'") in changed.context.replace('"', "'")
    assert f"2026-03-05 in commit {change[:7]}" in notice.message


def test_an_edit_counts_before_it_is_committed_and_a_tasks_own_commit_does_not(
    project, ledger, head
):
    text = "Rounds in src/billing/tax.py."
    ledger.add("task", "Rounding", id="T-1", text=text, status="done", at="2026-02-01T11:00:00Z")
    commit_on(project, "2026-02-01", {"src/billing/tax.py": "rounded"}, "T-1: round")
    assert ledger.check("Builds on T-1.").remarks == []

    project.write("src/billing/tax.py", "edited")

    assert "changed in the working tree" in ledger.check("Builds on T-1.").remarks[0].message


@pytest.mark.parametrize(
    "plan",
    [
        "Edit src/menu/drawer.ts to add a link.",
        "Change src/menu/drawer.ts to create the list lazily.",
        "Update `src/menu/drawer.ts` to add paging.",
    ],
)
def test_a_file_that_is_edited_in_order_to_add_something_must_exist(ledger, plan):
    assert "missing-path" in codes(ledger.check(plan))
    assert "missing-path" not in codes(ledger.check("src/menu/drawer.ts (to create)"))


def test_records_that_were_not_checked_for_drift_are_counted(ledger):
    for number in range(1, 15):
        ledger.add("task", f"Wrote kiln/cone{number}.py", id=f"T-{number}", status="done")
        ledger.add("task", "Swept the floor", id=f"S-{number}", status="done")

    many = ledger.check("Found in " + ", ".join(f"T-{n}" for n in range(1, 15)))
    without_code = ledger.check("Found in " + ", ".join(f"S-{n}" for n in range(1, 15)))

    assert many.degraded == ["code drift was checked in 12 of 14 records: not from T-13 on"]
    assert without_code.degraded == []


def test_names_that_were_not_looked_up_are_counted(project, ledger):
    ledger.add("task", "Fired the first cone in kiln/cone0.py", status="done")
    names = [f"kiln/cone{number}.py" for number in range(65)]
    for name in names:
        project.write(name, "")

    many = ledger.check("Create " + ", ".join(names), seconds=600)
    few = ledger.check("Create " + ", ".join(names[:12]), seconds=600)

    assert "Paths and symbols not looked up in memory" in many.context
    assert "not looked up" not in few.context
