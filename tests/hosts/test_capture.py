import itertools
import json
import os
import time
from types import SimpleNamespace

import pytest

from ledger_hosts import occasions
from ledger_hosts.capture import recorder
from tests.hosts.chat import FINDING, SOUND, Chat, add_tasks

PROPOSAL = "I looked at the load. I recommend we keep sessions in Redis, for an hour. Agreed?"
HANDOFF = "The trigger is in place.\n\nNext steps:\n- Backfill the archive rows"

claude_code = pytest.mark.parametrize("host", ["claude-code"])


def captured(ledger, kind=None):
    return ledger.list(kind, tag="captured").records


def next_session(chat, home):
    return Chat(chat.host, chat.folder, home, "s2")


@pytest.mark.parametrize(
    ("words", "stance"),
    [
        ("yes", "approved"),
        ("No, we are not adding Redis. Sessions stay in Postgres.", "rejected"),
        ("Sounds good, but make the expiry a day.", "corrected"),
        ("Use Memcached, not Redis.", "corrected"),
        ("Redis, please", "answered"),
        ("I'm happy with that.", "approved"),
        ("Cool, go ahead", "approved"),
        ("That's a no from me.", "rejected"),
        ("We're going with Postgres here, Redis is overkill.", "answered"),
        ("Can we not use Redis? Postgres will do.", "answered"),
    ],
)
def test_the_owners_words_are_kept_with_the_proposal(chat, ledger, words, stance):
    chat.answer(PROPOSAL)

    receipt = chat.prompt(words).message

    [decision] = captured(ledger)
    assert (decision.kind, decision.status) == ("decision", "proposed")
    assert (decision.actor.role, decision.actor.session) == ("owner", "s1")
    assert decision.fields["quote"] == words
    assert f"The agent proposed:\n> {PROPOSAL}\n\nThe owner {stance} it" in decision.text
    assert decision.id in receipt
    assert "\n" not in receipt


@claude_code
def test_approving_a_proposal_that_leans_on_a_dead_decision_warns_both(chat, ledger):
    ledger.add("decision", "Soft-delete everything", id="DR-047", status="accepted")
    ledger.add("decision", "Delete for real", id="DR-060", status="accepted")
    ledger.set("DR-047", "superseded", by="DR-060")
    chat.write_down("assistant", "I propose we keep tombstones for ever, as mandated by DR-047.")

    output = chat.prompt("Agreed.")

    assert not output.hold
    assert "DR-060" in output.context
    assert "DR-060" in output.message


@claude_code
@pytest.mark.parametrize(
    ("said", "words"),
    [
        (PROPOSAL, "continue"),
        (PROPOSAL, "No idea. What does the load look like?"),
        (PROPOSAL, "Yes but why Redis?"),
        (PROPOSAL, "Let's fix the login page"),
        (PROPOSAL, "Now fix the login page"),
        (PROPOSAL, "<task-notification>Yes, go ahead</task-notification>"),
        ("All done. Shall I commit this?", "yes"),
        ("Want me to run the tests?", "Yes please, go ahead"),
        ("Would you like me to continue?", "no"),
        ("The function returns a list.", "ok"),
        (PROPOSAL, "why Redis"),
        (PROPOSAL, "Actually, first fix the login test"),
        (PROPOSAL, "The login page takes too long"),
        ("We should be good now. The build is green.", "Sure. Now add a logout button"),
        ("Fixed. I could also tidy the imports.", "no thanks"),
        ("The linter recommended a newer config, which I applied.", "looks good"),
        (PROPOSAL, "The load takes too long in staging, can you look at the logs"),
        ("The tests pass. We can ship when you like.", "No, the login page is still broken"),
        ("The options are parsed in cli.py now.", "Perfect"),
        ("I'd suggest reviewing the diff before merging.", "looks good"),
        ("I've added the test.", "No, that still fails with a KeyError"),
    ],
)
def test_small_talk_and_leave_to_carry_on_are_no_decisions(chat, ledger, said, words):
    chat.answer(said)

    assert not chat.prompt(words).message
    assert not captured(ledger)


@claude_code
@pytest.mark.parametrize(
    ("said", "words"),
    [
        ("Two options: A) SQLite, B) Postgres. Which one?", "B"),
        ("Use Redis for sessions?", "y"),
        ("We can cache this in Redis. Thoughts?", "yes do that"),
        ("I've switched the store to MongoDB.", "No, we use Postgres everywhere."),
    ],
)
def test_a_proposal_need_not_call_itself_one(chat, ledger, said, words):
    chat.answer(said)

    chat.prompt(words)

    assert [each.fields["quote"] for each in captured(ledger, "decision")] == [words]


@claude_code
@pytest.mark.parametrize(("tool", "kept"), [("ExitPlanMode", 1), ("Bash", 0)])
def test_what_the_owner_types_to_turn_a_plan_down_is_kept(chat, ledger, tool, kept):
    words = "No triggers, we set timestamps in the application."
    used = {"type": "tool_use", "id": "t1", "name": tool, "input": {"plan": SOUND}}
    preface = "The tool use was rejected. To tell you how to proceed, the user said:"
    refused = {"tool_use_id": "t1", "is_error": True, "content": f"{preface}\n{words}"}
    for role, part in (("assistant", used), ("user", refused)):
        chat.append(json.dumps({"type": role, "message": {"content": [part]}}) + "\n")

    chat.answer("Understood.")

    decisions = captured(ledger, "decision")
    assert [(each.fields["quote"], each.actor.role) for each in decisions] == [
        (words, "owner")
    ] * kept
    assert all("Add the trigger under id-140" in each.text for each in decisions)


@claude_code
def test_a_yes_belongs_to_the_latest_message_only(chat, ledger):
    chat.answer(PROPOSAL)
    chat.prompt("Tell me about the tests")

    chat.prompt("yes")

    assert not captured(ledger)


@pytest.mark.parametrize("host", ["codex"])
def test_a_brief_to_a_sub_agent_is_not_the_owners_word(chat, ledger):
    chat.write_down("assistant", PROPOSAL)

    chat.send("UserPromptSubmit", agent_id="a1", prompt="Decision: sessions stay in Postgres.")

    assert not captured(ledger)


@pytest.mark.parametrize("host", ["claude-code", "gemini"])
def test_answers_to_the_hosts_questions_are_kept(chat, ledger):
    answers = {"Which store?": "SQLite", "Shall I proceed?": "Yes"}
    if chat.host == "gemini":
        result = {"llmContent": json.dumps({"answers": dict(enumerate(answers.values()))})}
        chat.tool("ask_user", "AfterTool", result, questions=[{"question": q} for q in answers])
    else:
        chat.tool("AskUserQuestion", "PostToolUse", {"answers": answers})

    [decision] = captured(ledger)
    assert (decision.title, decision.fields["quote"]) == ("Which store? SQLite", "SQLite")
    assert decision.actor.role == "owner"


@claude_code
def test_a_plan_that_was_checked_and_approved_is_one_record(chat, ledger):
    chat.tool("ExitPlanMode", plan=SOUND)
    chat.tool("ExitPlanMode", "PostToolUse", {"plan": SOUND})
    chat.append(json.dumps({"type": "user", "toolUseResult": {"plan": SOUND}}) + "\n")
    chat.end()

    [plan] = ledger.list("plan").records
    assert (plan.status, plan.title) == ("approved", "Add the trigger under id-140.")
    assert [event.actor.role for event in ledger.show(plan.id).history] == ["agent", "owner"]


def test_markers_are_kept_once_and_attributed_to_the_agent(chat, ledger):
    chat.answer(f"{FINDING}\nFOLLOW-UP: Rotate the staging key.\nLESSON: Migrate before seeding.")
    chat.answer(FINDING)
    chat.end()

    records = captured(ledger)
    assert sorted(each.kind for each in records) == ["finding", "followup", "lesson"]
    assert {(each.actor.role, each.actor.name) for each in records} == {("agent", chat.host)}


def test_an_ordinary_session_leaves_nothing_behind(chat, ledger):
    events = ledger.log().total
    chat.start()
    chat.prompt("What does parse() return?")
    chat.write_down("assistant", "I still need to read the file. Let me check for SQL injection.")
    chat.answer("It returns a list. You should pass it bytes; the cost is low.")
    chat.prompt("thanks")
    chat.answer("You're welcome!")
    chat.end()

    assert ledger.log().total == events


@claude_code
def test_a_plans_checklist_is_not_a_list_of_follow_ups(chat, ledger):
    chat.answer("## Plan\n- [ ] Add the column\n- [ ] Backfill it\n\nFOLLOW-UP: Tell support.")

    assert [each.title for each in captured(ledger)] == ["Tell support."]


@claude_code
def test_a_sub_agents_doubts_are_kept_as_candidates(chat, ledger):
    report = "The importer needs an amendment pass before dispatch. We should revisit the cache."

    chat.send("SubagentStop", agent_id="a1", agent_type="Explore", last_assistant_message=report)

    assert [each.status for each in captured(ledger, "followup")] == ["open", "candidate"]


def test_the_ledgers_own_output_never_becomes_memory(chat, ledger):
    ledger.add("finding", "FINDING[high]: The cache is shared between tenants")
    told = chat.start().context

    for _ in range(3):
        chat.answer(f"I was told:\n\n{told}")

    assert not captured(ledger)


def test_the_closing_hand_off_is_kept_when_the_session_ends(chat, ledger, home):
    chat.answer(HANDOFF)
    chat.prompt("thanks")
    chat.answer("Any time.")
    assert not captured(ledger)

    chat.end()

    assert [each.text for each in ledger.list("journal", tag="hand-off").records] == [HANDOFF]
    assert "The trigger is in place" in next_session(chat, home).start().context


@claude_code
def test_a_killed_sessions_hand_off_waits_until_it_is_plainly_over(chat, ledger, home):
    chat.answer(HANDOFF)
    next_session(chat, home).start()
    assert not captured(ledger, "journal")

    os.utime(chat.transcript, (time.time() - 3600,) * 2)
    next_session(chat, home).start()

    [handoff] = captured(ledger, "journal")
    assert handoff.actor.session == "s1"


@claude_code
def test_a_summary_keeps_no_personal_fact_and_no_secret(chat, ledger):
    ledger.add("fact", "Ana's birthday is 3 May", personal=True)
    token = "ghp_" + "a1B2" * 9
    summary = f"We moved the trigger with {token}.\nAna's birthday is 3 May, they said."

    chat.send("PostCompact", compact_summary=f"<analysis>Hm</analysis><summary>{summary}</summary>")

    [journal] = captured(ledger)
    assert journal.text.startswith("We moved the trigger")
    assert not any(each in journal.title + journal.text for each in ("birthday", token, "Hm"))


@claude_code
@pytest.mark.parametrize("padding", [0, *range(20, 45, 4)])
def test_nothing_else_that_is_captured_repeats_a_personal_fact(chat, ledger, padding):
    ledger.add("fact", "Wilhelmina's birthday is 3 May", personal=True)
    reason = f"{'and ' * padding}since **Wilhelmina\u2019s birthday** is 3 May and so on"

    chat.answer(f"FOLLOW-UP: Move the release, {reason}.\n\nI suggest we ship in June, {reason}.")
    chat.prompt("Agreed")

    records = captured(ledger)
    assert [each.kind for each in records] == ["followup", "decision"]
    assert not [each for each in records if "Wilhelmina" in each.title + each.text]


def test_a_killed_session_is_salvaged_up_to_its_torn_last_line(chat, ledger, home):
    chat.start()
    chat.write_down("user", "FINDING[low]: Pasted by the person, so not the agent's to report.")
    chat.append("not json\n")
    chat.write_down("assistant", f"A cut emoji \ud83d\n\n{FINDING}")
    last = json.dumps(chat.row("assistant", "FINDING[low]: The log is world-readable."))
    chat.append(last[:-20])

    started = next_session(chat, home).start()

    assert "skips the tenant check" in started.context
    assert "1 unreadable line(s)" in started.message
    [finding] = captured(ledger)
    assert (finding.status, finding.actor.session) == ("open", "s1")

    chat.append(last[-20:])
    assert "unreadable" not in next_session(chat, home).start().message
    assert len(captured(ledger)) == 2


@claude_code
def test_a_salvage_that_runs_out_of_time_says_so_and_goes_on_next_time(
    chat, ledger, home, monkeypatch
):
    chat.start()
    chat.write_down("assistant", "\n".join(f"FINDING[low]: m{n} leaks." for n in range(12)))
    with monkeypatch.context() as slow:
        ticks = itertools.count(time.monotonic(), 0.6)
        slow.setattr(recorder, "time", SimpleNamespace(monotonic=ticks.__next__, time=time.time))
        slow.setattr(occasions, "time", SimpleNamespace(monotonic=lambda: next(ticks)))
        started = next_session(chat, home).start()

    assert "wait for the next start" in started.message
    assert 0 < len(captured(ledger)) < 12
    assert "m0 leaks" in started.context

    next_session(chat, home).start()
    assert len(captured(ledger)) == 12


@claude_code
def test_a_killed_sub_agents_own_transcript_is_salvaged_too(chat, ledger, home):
    chat.start()
    own = chat.transcript.with_suffix("") / "subagents" / "agent-a1.jsonl"
    own.parent.mkdir(parents=True)
    row = chat.row("assistant", FINDING) | {
        "isSidechain": True,
        "timestamp": "2026-03-04T05:06:07Z",
    }
    own.write_text(json.dumps(row))

    assert "skips the tenant check" in next_session(chat, home).start().context
    assert captured(ledger)[0].created_at.startswith("2026-03-04")


@claude_code
def test_an_erased_finding_does_not_come_back_by_salvage(chat, ledger, project, home):
    chat.answer(FINDING)
    project.json("erase", captured(ledger)[0].id, "--yes")
    for bookmark in (project.store / "transcripts").iterdir():
        bookmark.write_text("scrambled")
    chat.start("resume")
    next_session(chat, home).start()

    files = [path for path in project.store.rglob("*") if path.is_file()]
    ledger.close()
    assert not [path for path in files if path.exists() and b"tenant check" in path.read_bytes()]


@claude_code
def test_a_resolved_finding_returns_whoever_reports_it(chat, ledger, home):
    chat.answer(FINDING)
    ledger.set(captured(ledger)[0].id, "resolved", reason="Checked now")

    chat.answer(FINDING)
    assert ledger.list("finding", "open").total == 1
    ledger.set(captured(ledger)[0].id, "resolved", reason="Checked again")
    chat.start("resume")
    assert ledger.list("finding", "open").total == 0

    next_session(chat, home).answer(FINDING)
    assert ledger.list("finding", "open").total == 1


def test_capture_can_be_switched_off_and_does_not_reach_back_afterwards(
    chat, ledger, project, home
):
    config = project.write(".ledger/config.toml", "[hosts]\ncapture = false")
    assert "FINDING" not in chat.start().context
    chat.answer(PROPOSAL)
    chat.prompt("Yes, do that.")
    for payload in chat.every_event():
        chat.send(payload.pop("hook_event_name"), **payload)
    chat.answer(f"{FINDING}\n{HANDOFF}")
    chat.end()
    config.unlink()

    next_session(chat, home).start()

    assert not captured(ledger)


def test_other_peoples_transcripts_are_read_without_a_fault(real_data, project, ledger, home):
    add_tasks(ledger)
    files = sorted((real_data / "transcripts").rglob("*.jsonl"))
    for number, path in enumerate(files):
        chat = Chat(
            "codex" if "codex" in path.parts else "claude-code", project.root, home, str(number)
        )
        chat.append(path.read_text(encoding="utf-8").rstrip("\n") + "\n")
        chat.write_down("assistant", f"FINDING[low]: Module m{number} leaks handles.")
        message = chat.end().message
        assert "behind" not in message
        assert "unreadable" not in message

    assert len(captured(ledger, "finding")) == len(files) > 0
