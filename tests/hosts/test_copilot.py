import json

import pytest

from ledger_hosts.hook import Exchange
from ledger_hosts.install.installer import install
from ledger_hosts.registry import host_named
from tests.hosts.chat import CACHE_PLAN, DECISION, SOUND, STALE, add_decision

pytestmark = pytest.mark.parametrize("host", ["copilot"])


@pytest.fixture
def state(sender, home):
    folder = home / ".copilot" / "session-state" / sender.session
    folder.mkdir(parents=True)
    return folder


def write_down(state, kind, text, **fields):
    with (state / "events.jsonl").open("a") as stream:
        print(json.dumps({"type": kind, "data": {"content": text}, **fields}), file=stream)


def test_the_plan_is_read_from_its_file_and_kept_once_approved(sender, state, ledger):
    present = {"toolName": "exit_plan_mode", "toolArgs": {"summary": "Add the trigger"}}
    (state / "plan.md").write_text(STALE, encoding="utf-16")
    assert "done since" in sender.send("preToolUse", **present)["permissionDecisionReason"]

    (state / "plan.md").write_text(SOUND)
    assert "id-140 is in_progress" in sender.send("preToolUse", **present)["message"]
    sender.send("postToolUse", **present, toolResult={"textResultForLlm": "Plan not approved."})
    assert ledger.list("plan", "approved").total == 0
    sender.send("postToolUse", **present, toolResult={"textResultForLlm": "Plan approved! Exited."})

    [plan] = ledger.list("plan", "approved").records
    assert (plan.text.strip(), plan.tags) == (SOUND.strip(), ["captured"])


def test_a_draft_brings_the_closest_decisions_and_is_never_denied(sender, state, ledger):
    add_decision(ledger)
    given = {"path": str(state / "plan.md"), "file_text": CACHE_PLAN + STALE}

    assert not sender.send("preToolUse", toolName="create", toolArgs=given)
    after = sender.send("postToolUse", toolName="create", toolArgs=given, toolResult={})
    assert DECISION in after["additionalContext"]


def test_a_hold_and_a_brief_come_back_as_prompts_and_are_not_the_owners(sender, state, ledger):
    write_down(state, "assistant.message", STALE)
    reason = sender.send("agentStop", stop_hook_active=False)["reason"]
    before = ledger.log().total
    rule, child = "Decision: never use Redis for id-131.", {"agentId": "a1", "parentAgentId": "p"}

    assert not sender.send("userPromptSubmitted", prompt=reason)
    assert not sender.send("userPromptSubmitted", prompt=rule, **child)
    write_down(state, "user.message", reason)
    write_down(state, "user.message", rule, agentId="a1")
    sender.send("sessionEnd")

    assert not [each for each in ledger.log(after=before).events if each.actor.role == "owner"]


def test_plan_modes_own_sentences_are_not_the_owners(sender, ledger):
    words = "Decision: we keep sessions in signed cookies."
    preface = "[[PLAN]] I want to create an implementation plan. Please:\n1. Analyze the codebase"

    sender.send("userPromptSubmitted", prompt=f"{preface}\n\nMy request: {words}")

    assert [each.fields["quote"] for each in ledger.list("decision").records] == [words]


def test_only_the_main_agents_last_message_of_this_turn_is_its_answer(sender, state):
    write_down(state, "assistant.message", STALE)
    assert not sender.send("agentStop", agentId="a1", parentAgentId=sender.session)
    write_down(state, "user.message", "Carry on.")
    write_down(state, "assistant.message", STALE, agentId="a1")

    assert not sender.send("agentStop")


def test_a_command_has_failed_when_its_result_ends_so(sender, ledger):
    error = "OperationalError: no such table: mentions_fts"
    ledger.add("incident", "Cold start fails", fields={"symptom": error})

    def after(code):
        result = {"textResultForLlm": f"{error}\n<shellId: 0 completed with exit code {code}>"}
        return sender.send("postToolUse", toolName="bash", toolResult=result)

    assert not after(0)
    assert "Cold start" in after(3)["additionalContext"]


def test_events_are_told_apart_without_their_names(sender):
    copilot = host_named("copilot")
    for event, fields in sender.every_event():
        payload = sender.payload(event, **fields)
        assert copilot.read(payload, "").occasion == copilot.read(payload, event).occasion


def test_arguments_may_be_json_in_a_string(sender):
    given = json.dumps({"prompt": "Review id-131.", "agent_type": "explore"})

    brief = sender.send("preToolUse", toolName="task", toolArgs=given)["modifiedArgs"]

    assert (brief["agent_type"], "done since" in brief["prompt"]) == ("explore", True)


def test_claude_codes_hooks_stand_aside_and_log_nothing(sender, project, monkeypatch):
    def as_claude(event, **fields):
        payload = {"hook_event_name": event, "session_id": "s1", "cwd": sender.folder, **fields}
        exchange = Exchange(["claude-code"])
        exchange.hear(json.dumps(payload).encode())
        return json.loads(exchange.output() or "{}")

    monkeypatch.setenv("COPILOT_CLI", "1")
    monkeypatch.setenv("CLAUDECODE", "1")  # Either was started from the other's shell.
    copilots = {"timestamp": "2026-03-01T09:00:00Z"}

    assert not as_claude("UserPromptSubmit", prompt="Finish id-131", **copilots)
    assert "ledger install copilot" in as_claude("SessionStart", **copilots)["additionalContext"]
    install("copilot", path=project.root)
    assert not as_claude("SessionStart", **copilots)
    assert not (project.store / "sessions").exists()
    assert "hookSpecificOutput" in as_claude("UserPromptSubmit", prompt="Finish id-131")
