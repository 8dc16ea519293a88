"""The closest decisions reach the agent while it can still revise, and the owner with the plan."""

import json

import pytest

from tests.hosts.chat import CACHE_PLAN, DECISION, STALE, add_decision

ASKED = "Plan how to cache the session tokens in Redis."


@pytest.fixture(autouse=True)
def decided(ledger):
    add_decision(ledger)


def write_draft(chat, home, text):
    if chat.host == "gemini":
        path = home / "history" / chat.session / "plans" / "plan.md"
        return chat.tool("write_file", "AfterTool", {}, file_path=str(path), content=text)
    given = {"file_path": str(home / ".claude" / "plans" / "a.md"), "content": text}
    return chat.send("PreToolUse", tool_name="Write", tool_input=given, permission_mode="plan")


@pytest.mark.parametrize("host", ["claude-code", "codex"])
def test_when_the_owner_prompts_in_plan_mode(chat):
    assert not chat.prompt(ASKED).raw
    started = {"type": "task_started", "turn_id": "t1", "collaboration_mode_kind": "plan"}
    chat.append(json.dumps({"type": "event_msg", "payload": started}) + "\n")

    output = chat.send("UserPromptSubmit", prompt=ASKED, permission_mode="plan", turn_id="t1")

    assert output.context.count(DECISION) == 1
    assert not output.message


@pytest.mark.parametrize(
    ("host", "tool", "event"),
    [("claude-code", "EnterPlanMode", "PostToolUse"), ("gemini", "enter_plan_mode", "AfterTool")],
)
def test_when_the_agent_enters_plan_mode(chat, tool, event):
    chat.write_down("user", ASKED)

    assert DECISION in chat.tool(tool, event, {}).context


@pytest.mark.parametrize("host", ["claude-code", "gemini"])
def test_when_the_plan_file_is_written_and_only_once(chat, home, ledger):
    assert DECISION in write_draft(chat, home, CACHE_PLAN).context
    assert not write_draft(chat, home, CACHE_PLAN).raw
    assert ledger.list("plan").total == 0


@pytest.mark.parametrize("host", ["gemini"])
def test_after_a_spec_is_written_where_nothing_can_be_said_before(chat):
    assert not chat.write_file("PLAN.md", CACHE_PLAN).context

    after = chat.tool("write_file", "AfterTool", {}, file_path="PLAN.md", content=CACHE_PLAN)

    assert DECISION in after.context


@pytest.mark.parametrize("host", ["claude-code"])
def test_a_draft_spends_no_hold(chat, home):
    draft = write_draft(chat, home, STALE)

    assert "done since" in draft.context
    assert not draft.hold
    assert chat.tool("ExitPlanMode", plan=STALE).hold


@pytest.mark.parametrize("host", ["claude-code"])
def test_the_owner_gets_one_line_with_the_plan_though_the_agent_has_seen_them(chat, home):
    write_draft(chat, home, CACHE_PLAN)

    output = chat.tool("ExitPlanMode", plan=CACHE_PLAN)

    assert not output.hold
    assert output.message == f'Recall Ledger: closest decisions: ADR-7 "{DECISION}" (accepted)'
