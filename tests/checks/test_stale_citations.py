import json
import shutil

import pytest

from ledger import Link
from ledger.model.standing import live_status
from ledger.model.times import timestamp
from tests.checks.support import codes, notices


@pytest.fixture
def decisions(ledger):
    for number, title in enumerate(("Poll", "Long-poll", "Stream"), start=1):
        ledger.add("decision", title, id=f"DR-00{number}", status="accepted", at="2026-01-05")
    ledger.set("DR-001", "superseded", by="DR-002", reason="too chatty")
    ledger.set("DR-002", "superseded", by="DR-003")
    return ledger


@pytest.mark.parametrize(
    ("task", "leaning", "history"),
    [
        ("id-58", "Add the trigger via an id-58 migration.", "Builds on id-58, which is done."),
        ("PAY-204", "## Depends on\n\n- pay204\n- a sandbox key", "Found while reviewing PAY-204."),
        ("gl-9k2", "Once gl-9k2 lands, redraw the map.", "Redraw the map that gl-9k2 added."),
        ("id-12.3", "| Step | Owner |\n|--|--|\n| Seed | {12.3} |", "The seed came from {12.3}."),
    ],
)
def test_leaning_on_a_closed_task_is_held_and_history_is_not(ledger, task, leaning, history):
    ledger.add("task", "Groundwork", id=task, status="done", at="2026-03-02", reason="shipped")

    held, passed = ledger.check(leaning), ledger.check(history)

    assert held.action == "hold"
    [notice] = notices(held, "stale-citation")
    assert notice.id == task
    assert "done since 2026-03-02" in notice.message
    assert "shipped" in notice.message
    assert passed.action == "pass"
    assert [(each.id, each.status) for each in passed.citations] == [(task, "done")]


def test_each_id_in_a_sentence_has_its_own_role(ledger):
    for name in ("T-1", "T-2", "T-3"):
        ledger.add("task", "Groundwork", id=name, status="done")

    verdict = ledger.check("Found in T-1; this needs T-2 (done) and T-3.")

    assert [notice.id for notice in verdict.notices] == ["T-3"]


@pytest.mark.parametrize(
    "plan",
    ["Retries are mandated by DR-001.", "Per dr1, invoices are batched.", "Constraints: DR 1"],
)
def test_a_superseded_decision_is_held_with_the_end_of_its_chain(decisions, plan):
    [notice] = notices(decisions.check(plan), "stale-citation")

    assert notice.hold
    assert 'replaced by DR-003 "Stream" (accepted)' in notice.message
    assert "too chatty" in notice.message


@pytest.mark.parametrize(
    "plan", ["DR-001 is superseded.", "DR-003 won over DR-001.", "```\ngrep DR-001 docs\n```"]
)
def test_saying_so_or_naming_the_successor_is_enough(decisions, plan):
    assert decisions.check(plan).action == "pass"


def test_saying_so_once_does_not_excuse_relying_on_it_later(decisions):
    assert decisions.check("DR-001 is superseded. We batch, as DR-001 requires.").action == "hold"


def test_a_decision_that_rests_on_a_dead_one_is_not_ratified(decisions):
    decisions.add("decision", "Retry hourly", id="DR-004", text="This is mandated by DR-001.")

    assert decisions.ratify("DR-004").action == "hold"
    assert decisions.show("DR-004").status == "proposed"


def test_a_decision_may_cite_what_it_supersedes(decisions):
    decisions.add("decision", "Rename the shed", id="DR-005", status="rejected")
    links = [Link("supersedes", "DR-005")]
    decisions.add("decision", "Keep names", id="DR-006", text="DR-005 has the list.", links=links)

    assert "stale-citation" not in codes(decisions.ratify("DR-006"))


def test_an_answer_is_held_only_for_relying_on_a_dead_record(decisions):
    assert decisions.check("DR-001 requires it.", "answer").action == "hold"
    assert decisions.check("I read DR-001 and DR-999 today.", "answer").action == "pass"


def test_a_brief_warns_and_a_prompt_only_gets_the_status(ledger):
    ledger.add("task", "Groundwork", id="T-1", status="done")

    brief, prompt = ledger.brief("Add the column in T-1."), ledger.check("Finish T-1.", "prompt")

    assert (brief.action, codes(brief)) == ("warn", ["stale-citation"])
    assert codes(ledger.brief("T-1")) == ["stale-citation"]
    assert (prompt.action, prompt.citations[0].status) == ("pass", "done")


def test_a_partly_superseded_decision_and_a_mistyped_id_only_warn(decisions):
    links = [Link("partly-supersedes", "DR-003")]
    decisions.add("decision", "Batch", id="DR-007", status="accepted", links=links, at="2026-05-01")

    verdict = decisions.check("We follow DR-003 and DR-070, in UTF-8 and ISO-8601.")

    assert (verdict.action, codes(verdict)) == ("warn", ["stale-citation"])
    assert [each.code for each in verdict.remarks] == ["unknown-id"]
    assert "partly superseded by DR-007" in verdict.notices[0].message


@pytest.mark.parametrize(
    "plan",
    [
        "Ids look like DR-070.",
        "Run `show DR-070`.",
        "## DR-070: Batch the mail",
        "We follow DR-070, DR-071 and DR-072.",
        "**ID**: DR-001\n\nThe rest follows DR-001.",
    ],
)
def test_examples_and_a_texts_own_ids_are_not_faults(decisions, plan):
    assert decisions.check(plan).action == "pass"


def test_an_id_that_two_records_share_only_warns(project, ledger):
    project.write("app/adr/0001-a.md", "# 1. Use tabs\n\n## Status\n\nRejected\n")
    project.write("web/adr/0001-b.md", "# 1. Use rems\n\n## Status\n\nAccepted\n")
    ledger.init()

    verdict = ledger.check("Follow ADR-1.")

    assert (verdict.action, codes(verdict)) == ("warn", ["ambiguous-id"])


def test_a_number_given_out_again_names_the_decision_that_stands(project, ledger):
    project.write("docs/adr/superseded/0001-tabs.md", "# 1. Tabs\n\n## Status\n\nSuperseded\n")
    project.write("docs/adr/web/0001-rems.md", "# 1. Rems\n\n## Status\n\nAccepted\n")
    ledger.init()

    verdict = ledger.check("Follow ADR-1. The rest are in docs/adr.")

    assert (verdict.action, verdict.citations[0].status) == ("pass", "accepted")
    assert ledger.check("Follow ADR-1 (0001-tabs.md).").action == "hold"


def test_a_task_closed_on_another_branch_is_said_to_be_unmerged(project, ledger):
    issue = {"id": "gl-4a1", "title": "Survey", "status": "open", "issue_type": "task"}
    project.write_lines(".beads/issues.jsonl", [issue])
    project.commit()
    ledger.init()
    project.git("switch", "-qc", "survey")
    project.write_lines(".beads/issues.jsonl", [{**issue, "status": "closed"}])

    [notice] = ledger.check("Wait for gl-4a1.").notices

    assert "on branch survey, unmerged" in notice.message


@pytest.mark.parametrize(
    "text",
    [
        "T-1 " * 2000,
        "(" * 20_000 + "T-1",
        "|" * 20_000 + "T-1\n|--|",
        "- " * 9000 + "T-1",
        "§¤ T-1",
    ],
    ids=["repeated", "brackets", "cells", "bullets", "markers"],
)
def test_odd_text_is_still_checked(ledger, text):
    ledger.add("task", "Groundwork", id="T-1", status="done")

    verdict = ledger.check(f"{text}\n\nThis depends on T-1.", seconds=600)

    assert (verdict.action, verdict.degraded) == ("hold", [])


@pytest.mark.parametrize("snapshot", ["beads-2025-12", "beads-2026-01", "beads-rust"])
def test_real_issues_that_cite_finished_work_are_seldom_held(real_data, project, ledger, snapshot):
    tracker = project.root / "issues.jsonl"
    shutil.copyfile(real_data / "beads" / snapshot / "issues.jsonl", tracker)
    ledger.import_(tracker)
    closed = {each.id: each.status_at for each in ledger.list("task").records if each.is_closed}
    citing = held = 0
    for issue in map(json.loads, tracker.read_text(encoding="utf-8").splitlines()):
        text, written = f"{issue['title']}\n\n{issue.get('description', '')}", issue["created_at"]
        earlier = {
            name for name, at in closed.items() if name in text and (at or "9") < timestamp(written)
        }
        if earlier:
            verdict = ledger.check(text)
            citing += any(each.id in earlier for each in verdict.citations)
            held += any(
                each.hold and each.id in earlier for each in notices(verdict, "stale-citation")
            )

    assert held < 0.1 * citing, (held, citing)


def test_a_notice_words_a_status_as_the_citation_does(ledger):
    task = ledger.add("task", "Groundwork", id="T-1", status="cancelled", at="2026-03-02")

    [notice] = ledger.check("## Week 1\n- T-1").notices

    assert f"is {live_status(task)}, but" in notice.message
