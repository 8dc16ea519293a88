import pytest

from tests.checks.support import codes, notices

ADR = """\
# 4. Queue the mail in a table

## Status

{status}

## Decision

Outgoing mail waits in a table, and one worker drains it.

## Alternatives considered

- **Use RabbitMQ as the broker.** Rejected: one more server to patch.
- **A nightly digest batch per customer.** Rejected: receipts would come late.
- **Do nothing.** Rejected: mail is lost.
"""


@pytest.fixture
def decided(project, ledger):
    project.write("docs/adr/0004-mail.md", ADR.format(status="Accepted"))
    ledger.init()
    return ledger


def test_a_rejected_option_is_held_once_with_its_reason_and_line(decided):
    first, second = (decided.check("Send the alerts through RabbitMQ.", session="s") for _ in "12")

    [notice] = notices(first, "ruled-out")
    assert (first.action, second.action, notice.id) == ("hold", "warn", "ADR-0004")
    assert "one more server to patch" in notice.message
    assert "docs/adr/0004-mail.md:13" in notice.message


def test_a_heading_that_orders_work_to_be_completed_is_no_history(decided):
    assert decided.check("## Complete the alerts\n\n- Add RabbitMQ.").action == "hold"


def test_an_option_with_no_proper_name_is_known_by_its_words(decided):
    assert decided.check("Add a nightly batch of digests for each customer.").action == "hold"


@pytest.mark.parametrize(
    "plan",
    [
        "Add a second worker. We will not use RabbitMQ.",
        "Drain the table faster, rather than moving to RabbitMQ.",
        "Add a worker.\n\n## Alternatives considered\n\n- RabbitMQ",
        "We tried RabbitMQ last year. Add a worker.",
        "Should we look at RabbitMQ?",
        "This supersedes ADR-4. Add RabbitMQ.",
        "Do nothing on a bounce.",
        "Add a nightly backup.",
        "- [x] Add RabbitMQ for the trial\n- [ ] Add a worker",
        "| Work | State |\n|---|---|\n| Add RabbitMQ | Resolved |",
        "Add a worker.\n\n## Completed work\n\n- Add RabbitMQ for the trial",
        "Add a worker.\n\n- Kafka vs RabbitMQ throughput figures (vendor pages)",
    ],
)
def test_keeping_it_out_or_overruling_it_openly_passes(decided, plan):
    assert "ruled-out" not in codes(decided.check(plan))


@pytest.mark.parametrize("status", ["Proposed", "Superseded by ADR-9"])
def test_a_decision_that_is_not_in_force_holds_nothing(project, ledger, status):
    project.write("docs/adr/0004-mail.md", ADR.format(status=status))
    ledger.init()

    assert ledger.check("Add RabbitMQ.").action == "pass"


def test_a_name_is_not_known_by_some_of_its_words(project, ledger):
    adr = ADR.format(status="Accepted").replace("Use RabbitMQ as the broker.", "GCP Cloud Tasks")
    project.write("docs/adr/0004-mail.md", adr)
    ledger.init()

    assert ledger.check("We use GCP Cloud Run for the worker that drains mail.").action == "pass"
    assert ledger.check("Queue: GCP Cloud Tasks").action == "hold"


def test_a_product_that_the_code_uses_for_another_job_is_not_a_revival(project, decided):
    project.write("compose.yml", "services:\n  events:\n    image: rabbitmq\n")
    project.commit()

    assert decided.check("Publish the event to RabbitMQ.").action == "pass"


@pytest.mark.parametrize(
    ("record", "plan", "other"),
    [
        (
            {"title": "never use redis, we tried it", "tags": ["standing-rule"]},
            "Sessions are kept in Redis.",
            "Keep sessions in a table, with no Redis.",
        ),
        (
            {"title": "Always use pnpm, not npm", "tags": ["standing-rule"]},
            "# Cache the order history\n\n1. Install the client with npm.",
            "Install the client with pnpm.",
        ),
        (
            {"title": "Never use Postgres as a queue", "tags": ["standing-rule"]},
            "Add a job queue on top of Postgres.",
            "Add a Postgres index.",
        ),
        (
            {"title": "Offline mode", "status": "rejected", "tags": ["out-of-scope"]},
            "Add an offline mode to the app.",
            "Add a dark mode.",
        ),
        (
            {"title": "Storage", "text": "We will not use MongoDB.", "status": "accepted"},
            "Store the drafts in MongoDB.",
            "Store the drafts in a table.",
        ),
        (
            {"kind": "task", "title": "Export invoices to Excel", "status": "cancelled"}
            | {"tags": ["not-planned"]},
            "Add an Excel export of the invoices.",
            "Export the invoices to CSV.",
        ),
    ],
)
def test_each_way_of_ruling_something_out_holds(ledger, record, plan, other):
    added = ledger.add(**{"kind": "decision"} | record)

    assert [(each.id, each.hold) for each in notices(ledger.check(plan), "ruled-out")] == [
        (added.id, True)
    ]
    assert "ruled-out" not in codes(ledger.check(other))


def test_an_option_about_one_issue_bans_nothing_for_the_next(ledger):
    text = "## Alternatives\n\n- **Close #12 silently without an ADR.** Rejected: it gets lost."
    ledger.add("decision", "Record the gap", text=text, status="accepted")

    assert ledger.check("Write an ADR, and close the ticket silently.").action == "pass"


def test_a_non_goal_and_a_withdrawn_rule_ban_nothing(ledger):
    ledger.add("decision", "Offline mode", status="rejected", tags=["non-goal"])
    ledger.add("decision", "Never use Redis", status="rejected", tags=["standing-rule"])

    assert ledger.check("Add an offline mode. Add Redis.").action == "pass"
    assert ledger.ruled_out().total == 0


@pytest.fixture
def removed(project, ledger):
    for name in ("nudger", "mailer", "scratch"):
        project.write(f"jobs/{name}.py", f"print('{name}')\n")
    project.commit()
    project.git("rm", "-q", "jobs/nudger.py")
    project.git("commit", "-qm", "Remove the nudger\n\nCustomers took it for spam.")
    project.git("mv", "jobs/mailer.py", "jobs/post.py")
    project.git("commit", "-qm", "Drop the mailer name")
    project.git("rm", "-q", "jobs/scratch.py")
    project.git("commit", "-qm", "Remove the retry loop")
    ledger.init()
    return ledger


def test_a_file_that_was_removed_on_purpose_stays_away(removed):
    [held] = notices(removed.check("Create `jobs/nudger.py` with a weekly run."), "ruled-out")
    written = removed.check("print(1)", "file-edit", paths=["jobs/nudger.py"])

    assert held.hold
    assert "Customers took it for spam" in held.message
    assert (written.action, codes(written)) == ("warn", ["ruled-out"])
    assert "ruled-out" not in codes(removed.check("Do not bring back jobs/nudger.py."))
    assert [each.name for each in removed.ruled_out().rejections] == ["jobs/nudger.py"]


def test_the_digest_and_every_brief_list_what_was_forbidden_or_removed(removed):
    removed.add("decision", "Never use Redis", tags=["standing-rule"])

    for verdict in (removed.check("", "session-start"), removed.brief("Translate the footer.")):
        assert "Never use Redis" in verdict.context
        assert "Remove the nudger" in verdict.context


def test_the_command_lists_each_with_its_place(project, decided):
    listed = project.json("ruled-out")["rejections"]

    assert [(each["kind"], each["line"]) for each in listed] == [("option", 13), ("option", 14)]
    assert "docs/adr/0004-mail.md:13" in project.run("ruled-out").stdout
