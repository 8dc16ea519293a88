"""Payloads as Cursor's documentation gives them. The program itself cannot be scripted."""

import json

import pytest

from ledger_hosts.hook import Exchange
from ledger_hosts.install.installer import install, uninstall
from ledger_hosts.registry import host_named
from tests.hosts.chat import CACHE_PLAN, DECISION, FINDING, SOUND, STALE, add_decision

pytestmark = pytest.mark.parametrize("host", ["cursor"])


def write(sender, event, text, path="docs/plans/next.md"):
    given = {"file_path": f"{sender.folder}/{path}", "content": text}
    return sender.send(event, tool_name="Write", tool_input=given)


def answer(sender, text, **fields):
    assert sender.send("afterAgentResponse", text=text) == {}
    return sender.send("stop", **{"status": "completed", "loop_count": 0} | fields)


def test_a_session_starts_with_the_digest(sender):
    assert "Keep mention times fresh" in sender.send("sessionStart")["additional_context"]


def test_a_stale_plan_is_denied_and_the_corrected_one_is_not_allowed_in_the_users_stead(sender):
    denied = write(sender, "preToolUse", STALE)

    assert (denied["permission"], "done since" in denied["agent_message"]) == ("deny", True)
    assert write(sender, "preToolUse", SOUND) == {}


def test_the_closest_decisions_come_after_the_write(sender, ledger):
    add_decision(ledger)

    assert write(sender, "preToolUse", CACHE_PLAN) == {}
    assert DECISION in write(sender, "postToolUse", CACHE_PLAN)["additional_context"]


def test_a_brief_is_grounded_and_keeps_its_other_arguments(sender):
    given = {"prompt": "Review id-131.", "subagent_type": "explore"}

    output = sender.send("preToolUse", tool_name="Task", tool_input=given)

    assert list(output) == ["updated_input"]
    assert output["updated_input"]["subagent_type"] == "explore"
    assert "done since" in output["updated_input"]["prompt"]


def test_an_answer_is_kept_until_the_stop_and_no_longer(sender, ledger, project):
    reason = answer(sender, STALE)["followup_message"]

    assert "done since" in reason
    assert sender.send("beforeSubmitPrompt", prompt=reason) == {}
    assert answer(sender, FINDING, loop_count=1) == {}
    assert ledger.list("finding").records[0].actor.name == "cursor"
    assert not list((project.store / "remarks").iterdir())


@pytest.mark.parametrize("fields", [{"status": "aborted"}, {"loop_count": 1}])
def test_nothing_is_sent_back_after_an_abort_or_a_second_time(sender, fields):
    assert answer(sender, STALE, **fields) == {}


def test_what_an_old_release_would_drop_at_a_prompt_does_not_count_as_shown(sender):
    assert sender.send("beforeSubmitPrompt", prompt="See id-131", cursor_version="3.9.2") == {}
    assert (
        "done since" in sender.send("beforeSubmitPrompt", prompt="See id-131")["additional_context"]
    )


def test_of_several_roots_the_edited_one_is_the_project(sender, home):
    given = {"file_path": f"{sender.folder}/PLAN.md", "content": STALE}
    roots = [str(home), sender.folder]

    assert sender.send("preToolUse", tool_name="Write", tool_input=given, workspace_roots=roots)


def test_its_transcripts_give_the_owners_words_without_the_wrapping(sender, project, home):
    name = "-".join(part.replace("_", "-") for part in project.root.parts[1:]).replace("--", "-")
    path = home / ".cursor" / "projects" / name / "agent-transcripts" / "c1" / "c1.jsonl"
    path.parent.mkdir(parents=True)
    path.touch()
    text = "<attached_files>x</attached_files>\n<user_query>\nNever use Redis.\n</user_query>"
    row = {"role": "user", "message": {"content": [{"type": "text", "text": text}]}}

    assert list(host_named("cursor").transcripts([project.root])) == [(path, "c1")]
    assert list(host_named("cursor").entries(row)) == [("owner", "Never use Redis.")]


@pytest.mark.parametrize("event", ["preToolUse", "PreToolUse"])
def test_claude_codes_hooks_stand_aside_and_spend_no_hold(sender, event):
    given = {"file_path": f"{sender.folder}/PLAN.md", "content": STALE}
    payload = sender.payload(event, tool_name="Write", tool_input=given, cwd=sender.folder)
    exchange = Exchange(["claude-code"])

    exchange.hear(json.dumps(payload | {"session_id": sender.session}).encode())

    assert exchange.output() == b"{}"
    assert write(sender, "preToolUse", STALE)["permission"] == "deny"


def test_the_persons_own_hooks_stay(host, home):
    path, text = (
        home / ".cursor" / "hooks.json",
        '{"version": 1, "hooks": {"stop": [{"command": "a"}]}}',
    )
    path.parent.mkdir()
    path.write_text(text)

    install(host, path=home)
    theirs, ours = json.loads(path.read_text())["hooks"]["stop"]
    uninstall(host, path=home)

    assert (theirs, "hook cursor" in ours["command"]) == ({"command": "a"}, True)
    assert path.read_text() == text
