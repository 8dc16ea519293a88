import pytest

from ledger import Link
from tests.checks.support import codes, commit_on, notices, recalled

SHIPPED = [
    (
        "Single source for zones",
        "Shipped `components/shell/nav-config.ts`.",
        "There is no registry of links, so hard-code one in components/shell/nav-config.ts.",
    ),
    (
        "Stop double charging",
        "Everything goes through IdempotencyGuard now.",
        "Refunds can be replayed, so write an `IdempotencyGuard`.",
    ),
    (
        "Calibrate probes",
        "Offsets live in firmware/sensors/offsets.c.",
        "Hard-code the correction in firmware/sensors/humidity.c.",
    ),
]
TOPICS = [
    ("Encrypt invoice archives", "Invoice archives are encrypted with the tenant keyring"),
    ("Tune kiln thermocouple", "Kiln thermocouple readings are averaged over a minute"),
    ("Geocode ferry terminals", "Ferry terminals are geocoded by hand"),
]


@pytest.fixture
def unrelated(ledger):
    ledger.add("decision", "Newsletters go out on Fridays", id="DR-9", status="accepted")
    ledger.add("task", "Resize avatars", id="T-9", text="See web/media/avatar.ts.", status="done")


@pytest.mark.parametrize(("title", "text", "plan"), SHIPPED)
@pytest.mark.parametrize("point", ["plan", "dispatch"])
def test_shipped_work_is_recalled_through_the_code_it_names(
    ledger, unrelated, title, text, plan, point
):
    ledger.add("task", title, id="T-1", text=text, status="done")

    assert recalled(ledger.check(plan, point)) == ["T-1"]
    assert recalled(ledger.check("Greet visitors in lib/pages/greeting.rb.", point)) == []
    assert recalled(ledger.check("Allow guests to add/remove/see `Everything`.", point)) == []


def test_a_path_that_many_records_name_ties_none_of_them_to_a_plan(ledger):
    for number, (title, _) in enumerate(TOPICS * 4):
        ledger.add("task", f"{title} {number}", text="See core/schema.py.", status="done")
    ledger.add("task", "Single source for zones", id="T-1", text="See core/zones.py.")

    verdict = ledger.check("Greet visitors, with core/schema.py and core/zones.py.")

    assert recalled(verdict)[0] == "T-1"
    assert "About the same code" not in verdict.context


def test_a_task_is_recalled_through_the_commit_that_names_it(project, ledger):
    ledger.add("task", "Single source for zones", id="T-1", status="done")
    commit_on(project, "2026-03-01", {"shell/nav.ts": "export {}"}, "Gather the zones (T-1)")
    ledger.init()

    assert "T-1" in recalled(ledger.check("Hard-code the link in shell/nav.ts."))


def test_a_brief_has_the_task_the_rule_live_statuses_and_the_symbols(project, ledger):
    project.write("billing/tax.py", "def round_vat(): ...")
    ledger.add("task", "Currency table", id="T-1", status="done", at="2026-02-01")
    ledger.add("task", "Rate feed", id="T-3")
    text = "Change `round_vat` in billing/tax.py, as found in T-1."
    ledger.add("task", "Round per line", id="T-2", text=text, links=[Link("blocked-by", "T-3")])
    ledger.add("journal", "Banker's rounding was tried", id="J-1", parent="T-2")

    verdict = project.json("brief", "T-2")

    assert verdict["notices"] == []
    assert {"T-2", "J-1", "T-3"} <= {hit["id"] for hit in verdict["recalled"]}
    for part in ("do not re-flag", '"round_vat", "billing/tax.py"', "done since 2026-02-01"):
        assert part in verdict["context"]


def test_even_a_brief_that_recalls_nothing_gets_the_rule(ledger):
    assert "not current truth" in ledger.brief("Look into it.").context


@pytest.mark.parametrize(("task", "decision"), TOPICS)
@pytest.mark.parametrize("seed", ["in progress", "hand-off", "branch"])
def test_a_session_starts_with_what_bears_on_its_work(
    project, ledger, unrelated, task, decision, seed
):
    ledger.add("decision", decision, id="DR-1", status="accepted")
    ledger.add("task", task, id="T-1", status="in_progress" if seed == "in progress" else "open")
    if seed == "hand-off":
        ledger.add("journal", "Older", text="See T-9.", tags="hand-off", at="2026-01-01")
        ledger.add("journal", "Stopping here", text="Go on with T-1.", tags="hand-off")
    if seed == "branch":
        project.git("switch", "-qc", f"feature/{task.replace(' ', '-')}")

    found = recalled(ledger.check("", "session-start"))

    assert {"DR-1", "T-1"} <= set(found)
    assert not {"DR-9", "T-9"} & set(found)


@pytest.mark.parametrize("branch", ["main", "agent-a61ddb0a", "wip/dev"])
def test_a_branch_name_that_says_nothing_seeds_nothing(project, ledger, branch):
    assert ledger.check("", "session-start").context == ""
    ledger.add("decision", "The main agent does wip on dev", status="accepted")
    project.git("switch", "-qC", branch)

    assert ledger.check("", "session-start").context == ""


def test_a_busy_digest_fits_its_budget_and_keeps_a_part_of_everything(ledger):
    for number in range(12):
        title = f"Rework the {number}th stage of the importer so that it can resume after a crash"
        ledger.add("task", title, id=f"T-{number}", status="in_progress")
        ledger.add("followup", f"Tell support about stage {number} of the importer, in writing")
    ledger.add("journal", "Stopping here", id="H-1", text="Long story. " * 200, tags="hand-off")

    verdict = ledger.check("", "session-start")

    assert len(verdict.context) <= 2000
    assert {hit.kind for hit in verdict.recalled} == {"task", "followup", "journal"}
    assert len(verdict.recalled) + verdict.omitted == 25


@pytest.mark.parametrize(
    ("owed", "on_topic"),
    [
        ("LANDING.md needs an amendment pass", "Write the landing amendment."),
        ("Rotate the webhook signing secret", "Verify each webhook with the signing secret."),
        ("Recalibrate the greenhouse hygrometer", "Chart the greenhouse hygrometer."),
    ],
)
def test_a_follow_up_outlives_its_task_until_it_is_closed(ledger, owed, on_topic):
    ledger.add("task", "Epic", id="T-1")
    ledger.add("task", "First half", id="T-1.1", parent="T-1", status="done")
    ledger.add("task", "Second half", id="T-1.2", parent="T-1")
    ledger.add("followup", owed, id="F-1", parent="T-1.1")

    for session in ("monday", "tuesday"):
        assert "left by T-1.1" in ledger.check("", "session-start", session).context
    for verdict in (ledger.brief("T-1.2"), ledger.check("Start T-1.2."), ledger.check(on_topic)):
        assert [notice.id for notice in notices(verdict, "open-followup")] == ["F-1"]
    assert codes(ledger.check("Translate the footer.")) == []

    ledger.set("F-1", "done")

    assert ledger.check("", "session-start", "friday").context == ""
    assert codes(ledger.brief("T-1.2")) == []


def test_a_guessed_follow_up_is_not_in_the_digest(ledger):
    ledger.add("task", "Epic", id="T-1")
    ledger.add("followup", "Perhaps repaint the shed", parent="T-1", status="candidate")

    context = ledger.check("", "session-start").context

    assert context == ""
    assert codes(ledger.brief("T-1")) == []


def test_a_follow_up_that_ends_in_a_full_stop_does_not_get_a_second(ledger):
    ledger.add("followup", "Amend the pilot guide.")

    [notice] = notices(ledger.check("Amend the pilot guide."), "open-followup")

    assert notice.message.startswith('FUP-1 "Amend the pilot guide." is still open.')


@pytest.mark.parametrize(
    ("plan", "is_held"),
    [
        ("Fix the typo on the moorings page.", False),
        ("Move src/moorings/fees.py to src/moorings/rates.py.", False),
        ("Invoice moorings monthly.", True),
        ("Group the moorings, and bill each group of moorings once.", True),
    ],
)
def test_one_word_of_a_title_in_passing_does_not_hold(project, plan, is_held):
    project.write(".ledger/config.toml", "hold_unread = true")
    with project.open() as ledger:
        ledger.add("decision", "Invoice moorings per stay", id="DR-8", status="accepted")

        verdict = ledger.check(plan)

    assert recalled(verdict) == ["DR-8"]
    assert bool(notices(verdict, "unread-record")) == is_held
