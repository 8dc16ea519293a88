import json
from datetime import UTC, datetime, timedelta

import pytest

from ledger.stack import stack_of
from tests.support import Project

LESSONS = {
    "aud-claim": ("Some providers send the audience claim as a list", ["oauth"]),
    "drain-first": ("Drain the workers before a deploy", ["celery"]),
    "round-once": ("Round invoice totals once, in billing/totals.py", []),
}
PYTHON_TRACE = """Traceback (most recent call last):
  File "/srv/app/main.py", line {line}, in run
  File "/srv/app/{file}", line {line}, in {function}
KeyError: 'region'"""


def days_ago(days):
    return datetime.now(UTC) - timedelta(days=days)


def shown(ledger, text, point="prompt", **options):
    verdict = ledger.check(text, point, **options)
    assert not verdict.degraded
    return [hit.id for hit in verdict.recalled]


@pytest.fixture
def taught(ledger):
    for slug, (title, tags) in LESSONS.items():
        ledger.add("lesson", title, id=slug, tags=tags)
    return ledger


@pytest.mark.parametrize(
    ("prompt", "slug"),
    [
        ("We tried this before with OAuth, I think", "aud-claim"),
        ("Haven't we had trouble with invoice rounding?", "round-once"),
        ("Déjà vu. The Celery workers again", "drain-first"),
        ("Debug the OAuth callback", "aud-claim"),
        ("Morning! Please deploy the new workers", "drain-first"),
        ("I'm refactoring the invoices", "round-once"),
        ("What is going on in totals.py?", "round-once"),
        ("Is Celery a good fit here?", "drain-first"),
    ],
)
def test_a_trigger_brings_up_the_lesson_on_its_topic(taught, prompt, slug):
    assert shown(taught, prompt) == [slug]


@pytest.mark.parametrize(
    "prompt",
    [
        "Hello there",
        "Thanks for debugging the OAuth callback!",
        "Fix a typo in billing/totals.py",
        "Tidy the whitespace in the Celery workers",
        "Debug the sitemap",
        "We tried this before with the logo",
    ],
)
def test_greetings_trifles_and_other_topics_recall_nothing(taught, prompt):
    verdict = taught.check(prompt, "prompt")
    assert (verdict.action, verdict.context) == ("pass", "")


def test_looking_back_without_a_topic_means_the_work_in_hand(taught):
    assert shown(taught, "I swear we tried this before") == []
    taught.add("task", "Add a second OAuth provider", status="in_progress")
    assert shown(taught, "I swear we tried this before") == ["aud-claim"]


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("billing/totals.py", ["round-once"]),
        ("web/oauth_callback.ts", ["aud-claim"]),
        ("docs/queue.proto", ["DR-3"]),
        ("reports/totals.py", []),
        ("src/main.py", []),
    ],
)
def test_editing_a_file_recalls_what_is_tied_to_it(taught, path, expected):
    taught.add("decision", "Never renumber fields", id="DR-3", text="See docs/queue.proto.")
    assert shown(taught, "x = 1", "file-edit", paths=[path]) == expected


@pytest.mark.parametrize(
    "prompt",
    ["What did we decide about sharding?", "Didn't we rule out shards?", "Shard orders by region"],
)
def test_a_trigger_also_brings_up_a_rejected_idea_with_its_reason(ledger, prompt):
    ledger.add("decision", "Shard orders by region", status="rejected", reason="Joins got slow")
    ledger.add("decision", "Send mail in batches")
    verdict = ledger.check(prompt, "prompt")
    assert [hit.status for hit in verdict.recalled] == ["rejected"]
    assert "Joins got slow" in verdict.context


@pytest.mark.parametrize(
    ("stated", "again", "other"),
    [
        (
            PYTHON_TRACE.format(line=10, file="zones.py", function="pick"),
            PYTHON_TRACE.format(line=733, file="zones.py", function="pick"),
            PYTHON_TRACE.format(line=10, file="mail.py", function="send"),
        ),
        (
            "Error: listen EADDRINUSE :::3000",
            "Error: listen EADDRINUSE: address already in use 0.0.0.0:8080",
            "Error: listen EACCES: permission denied 0.0.0.0:80",
        ),
        (
            "java.lang.NullPointerException\n\tat shop.Cart.total(Cart.java:12)",
            "java.lang.NullPointerException: 0x7f3a\n\tat shop.Cart.total(Cart.java:480)",
            "java.lang.NullPointerException\n\tat shop.Mailer.send(Mailer.java:12)",
        ),
    ],
)
def test_an_error_is_known_by_class_code_and_top_frame(ledger, stated, again, other):
    ledger.add("lesson", "Check the setup first", fields={"error": stated})
    [hit] = ledger.check(again, "tool-error").recalled
    assert "same error fingerprint +2" in hit.why
    assert not any("fingerprint" in hit.why for hit in ledger.check(other, "tool-error").recalled)


def test_the_score_is_the_sum_of_the_parts_that_it_shows(project, ledger):
    project.write("requirements.txt", "psycopg2-binary==2.9\n")
    fields = {"stack": "postgresql", "error": "DeadlockError: deadlock detected"}
    ledger.add("lesson", "Lock rows in order", severity="high", fields=fields)
    [hit] = ledger.check("DeadlockError: deadlock detected", "tool-error", "s1").recalled
    parts = (
        "same project +3, same stack +2, same error fingerprint +2, under 90 days +1, "
        "high severity +1"
    )
    assert (hit.score, hit.why) == (9, f"{parts}; the same error")
    assert ledger.why("s1").points[0].shown[0].why == hit.why


@pytest.mark.parametrize(
    ("manifest", "content", "title", "prompt"),
    [
        ("go.mod", "module x\n", "Close the response body", "Debug the leaking response body"),
        ("Cargo.toml", "[dependencies]\n", "Never block the executor", "Refactor the executor"),
        ("package.json", "{}", "Pin the lockfile version", "Migrate the lockfile"),
    ],
)
def test_a_global_lesson_travels_to_projects_with_its_stack(
    tmp_path, manifest, content, title, prompt
):
    first, alike, unlike = (Project.create(tmp_path / name) for name in ("a", "b", "c"))
    first.write(manifest, content)
    alike.write(manifest, content)
    unlike.write("Gemfile", "gem 'rails'\n")
    with first.open() as ledger:
        ledger.add("lesson", title, personal=True)
    with alike.open() as ledger:
        [hit] = ledger.check(prompt, "prompt").recalled
        assert (hit.title, hit.score, hit.personal) == (title, 3, True)
    with unlike.open() as ledger:
        assert shown(ledger, prompt) == []


@pytest.mark.parametrize(
    ("tag", "prompt"),
    [
        ("webhooks", "Debug the webhooks"),
        ("payroll", "Haven't we had trouble with payroll before?"),
        ("terraform", "Is Terraform a good fit here?"),
    ],
)
def test_the_panel_has_the_top_three_one_line_each_and_counts_the_rest(ledger, tag, prompt):
    for number, (age, severity) in enumerate([(200, None), (5, "high"), (210, None), (5, None)]):
        ledger.add(
            "lesson",
            f"House rule {number}",
            id=f"rule-{'abcd'[number]}",
            text="A long account.",
            tags=[tag],
            at=days_ago(age),
            severity=severity,
        )
    assert ledger.check(f"Thanks for fixing the {tag}", "prompt", "s1").context == ""
    verdict = ledger.check(prompt, "prompt", "s1")
    assert [hit.score for hit in verdict.recalled] == [5, 4, 3]
    assert verdict.omitted == 1
    [line] = [line for line in verdict.context.splitlines() if "rule-b" in line]
    assert all(part in line for part in ("House rule 1", f"[{tag}]", f"{days_ago(5):%F}"))
    assert "A long account" not in verdict.context
    assert ledger.check(prompt, "prompt", "s1").context == ""


@pytest.mark.parametrize(
    ("title", "tag", "evidence", "when"),
    [
        ("Normalise the claim", "oauth", "The March outage", "Adding a provider"),
        ("Weigh before labelling", "shipping", "Forty parcels came back", "Changing carriers"),
        ("Calibrate when warm", "sensors", "Readings drifted at dawn", "Fitting a new probe"),
    ],
)
def test_show_gives_a_lesson_in_full(ledger, project, title, tag, evidence, when):
    fields = {"evidence": evidence, "applies_when": when}
    ledger.add("lesson", title, id="the-rule", tags=[tag], fields=fields)
    told = project.run("show", "the-rule").stdout
    assert all(each in told for each in (title, evidence, when, tag, f"{days_ago(0):%F}"))


@pytest.mark.parametrize("topic", ["thumbnails", "payroll", "geocoder"])
@pytest.mark.parametrize(("age", "is_flagged"), [(400, True), (330, False)])
def test_a_lesson_over_a_year_old_is_flagged(ledger, topic, age, is_flagged):
    ledger.add("lesson", f"Batch the {topic} jobs", at=days_ago(age))
    context = ledger.check(f"Scale the {topic}", "prompt").context
    assert topic in context
    assert ("over 12 months old" in context) == is_flagged


@pytest.mark.parametrize("topic", ["thumbnails", "payroll", "geocoder"])
def test_a_superseded_lesson_points_to_the_one_in_force(ledger, topic):
    ledger.add("lesson", f"Retry the {topic} for ever", id="retry-always")
    ledger.add("lesson", "Give up after a while", id="give-up")
    ledger.add("lesson", "Back off, then park the job", id="back-off")
    ledger.set("retry-always", "superseded", by="give-up")
    ledger.set("give-up", "superseded", by="back-off")
    verdict = ledger.check(f"Debug the {topic}", "prompt")
    assert [hit.id for hit in verdict.recalled] == ["back-off"]
    assert "retry-always is superseded by back-off" in verdict.context


@pytest.mark.parametrize("point", ["plan", "dispatch"])
def test_plans_and_briefs_get_lessons_too(taught, point):
    verdict = taught.check("Add a second OAuth provider to the login page.", point)
    assert any(hit.id == "aud-claim" and "same project" in hit.why for hit in verdict.recalled)


def test_a_muted_lesson_stays_away(taught):
    taught.mute("aud-claim")
    assert shown(taught, "Debug the OAuth callback") == []


@pytest.mark.parametrize(
    ("name", "content", "stack"),
    [
        (
            "pyproject.toml",
            'description = "No redis"\ndependencies = ["Django>=5"]',
            "python django",
        ),
        ("requirements-dev.txt", "# kafka\r\nasyncpg\r\n".encode("utf-16"), "python postgres"),
        (
            "apps/web/package.json",
            json.dumps({"keywords": ["vue"], "devDependencies": {"@angular/core": "1"}}),
            "node angular",
        ),
        ("package.json", '{"dependencies": {"react": ', "node react"),
        ("go.mod", "require github.com/jackc/pgx/v5 v5.5.0", "golang postgres"),
        ("compose.yaml", "services:\n  db:\n    image: mysql:8", "docker mysql"),
        ("node_modules/package.json", "{}", ""),
    ],
)
def test_the_stack_is_read_from_manifests(project, name, content, stack):
    project.write(name, content)
    assert stack_of(project.root) == set(stack.split())


@pytest.mark.parametrize("folder", ["/home/kai/shop/", "C:\\shop\\", "./"])
def test_an_edited_file_may_be_named_by_its_whole_path(taught, folder):
    assert shown(taught, f"{folder}billing/totals.py", "file-edit") == ["round-once"]


def test_a_report_of_what_the_product_does_is_a_trigger(taught):
    assert shown(taught, "The oauth page bounces people") == ["aud-claim"]
    assert shown(taught, "The oauth page looks fine now") == []


def test_an_everyday_order_is_not_a_topic(ledger):
    ledger.add("lesson", "Reindex behind an alias", id="alias", tags=["search"])
    assert shown(ledger, "Search the repo for TODO") == []
    assert shown(ledger, "Speed up the search") == ["alias"]


@pytest.mark.parametrize("kind", ["lesson", "incident"])
@pytest.mark.parametrize(
    ("stated", "again", "other"),
    [
        ("ECONNRESET from the scanner", "Error: read ECONNRESET", "Error: read ETIMEDOUT"),
        ("StaleDataError on save", "orm.exc.StaleDataError: 0 rows", "orm.exc.FlushError: 0 rows"),
        (
            "TimeoutError: pool limit reached",
            "TimeoutError: pool limit of 5 reached",
            "TimeoutError: page.goto timed out",
        ),
    ],
)
def test_lessons_and_incidents_know_an_error_alike(ledger, kind, stated, again, other):
    field = "error" if kind == "lesson" else "symptom"
    ledger.add(kind, "That bad Tuesday", id="tuesday", fields={field: stated})
    assert shown(ledger, again, "tool-error") == ["tuesday"]
    assert shown(ledger, other, "tool-error") == []
