import json

import pytest

from ledger_hosts.plans import is_plan_shaped
from tests.hosts.chat import SOUND, STALE, Chat, hear

claude_code = pytest.mark.parametrize("host", ["claude-code"])
codex = pytest.mark.parametrize("host", ["codex"])
gemini = pytest.mark.parametrize("host", ["gemini"])


def test_a_session_starts_with_the_digest_and_a_few_lines_on_recording(chat, project):
    context = chat.start().context

    assert context.index("Keep mention times fresh") < context.index("FINDING[high]")
    assert len(context) <= 2000

    project.write(".ledger/config.toml", "[hosts]\nteach = false")
    assert chat.start().context.endswith("</recall-ledger>")


def test_a_plan_is_held_once_and_then_shown_to_the_person(chat):
    assert "done since 2026-07-12" in chat.answer(STALE).hold

    second = chat.answer(STALE)

    assert not second.hold
    assert "done since 2026-07-12" in second.message


def test_an_answer_that_was_already_sent_back_is_never_held_again(chat):
    assert not chat.answer(STALE, again=True).hold


def test_without_a_session_nothing_is_held_since_it_would_be_for_ever(chat):
    chat.session = None

    output = chat.answer(STALE)

    assert not output.hold
    assert "id-131" in output.message


def test_a_plan_that_passes_shows_the_person_its_statuses(chat):
    assert chat.answer(SOUND).message == "Recall Ledger: id-140 is in_progress"


@pytest.mark.parametrize("path", ["PLAN.md", "docs/adr/0007-triggers.md", "specs/001/tasks.md"])
def test_a_plan_file_is_held_before_it_is_written(chat, path):
    assert "stale-citation" in chat.write_file(path, STALE).hold


@claude_code
@pytest.mark.parametrize("path", ["README.md", "src/plan.py", "planet.md", "../other/PLAN.md"])
def test_other_files_are_not_plans(chat, path):
    assert not chat.write_file(path, STALE).hold


@claude_code
def test_the_plan_files_can_be_chosen(chat, project):
    project.write(".ledger/config.toml", '[hosts]\nplan_files = ["ideas/*.txt"]')

    assert not chat.write_file("PLAN.md", STALE).hold
    assert chat.write_file("ideas/next.txt", STALE).hold


@claude_code
def test_only_what_an_edit_adds_to_a_plan_is_judged(chat):
    kept = "1. Add the trigger in an id-131 migration.\n"

    tidy = chat.tool("Edit", file_path="PLAN.md", old_string=kept, new_string=f"{kept}2. Test it.")
    stale = chat.tool("Edit", file_path="PLAN.md", old_string="1. Think.", new_string=kept)

    assert (bool(tidy.hold), bool(stale.hold)) == (False, True)


def test_editing_a_file_recalls_what_is_open_about_it(chat, ledger):
    ledger.add("finding", "Totals round twice", fields={"path": "billing/invoice.py"})

    output = chat.write_file("billing/invoice.py", "x = 1")
    if chat.host == "gemini":
        output = chat.tool("write_file", "AfterTool", {}, file_path="billing/invoice.py")

    assert "Totals round twice" in output.context


def test_nothing_is_said_twice_until_a_compaction(chat, ledger):
    ledger.add("task", "Paint the shed", id="id-7", status="cancelled")
    assert "id-7" in chat.prompt("What about id-7?").context
    assert not chat.prompt("And id-7?").raw

    if chat.host == "gemini":
        chat.send("PreCompress", trigger="auto")
        assert not chat.prompt("And id-7?").raw
        chat.send("PreCompress", trigger="manual")
    else:
        chat.start("compact")

    assert "id-7" in chat.prompt("And id-7?").context


@claude_code
def test_what_a_brief_or_a_passed_answer_cites_does_not_count_as_shown_to_the_parent(chat):
    brief = chat.tool("Agent", description="d", prompt="Review id-131.").brief
    chat.answer("That came from id-131.")

    assert brief["prompt"].startswith("Review id-131.\n\n<recall-ledger>")
    assert "id-131" in chat.prompt("What about id-131?").context


@claude_code
def test_a_follow_up_to_a_sub_agent_is_grounded_only_when_memory_has_something(chat):
    assert not chat.tool("SendMessage", to="a1", message="Carry on.").raw
    assert "done since" in chat.tool("SendMessage", to="a1", message="See id-131.").brief["message"]


@claude_code
def test_what_the_host_says_in_the_users_name_is_no_prompt(chat):
    assert not chat.prompt("<task-notification>\n<result>id-131</result>\n</task-notification>").raw
    assert not chat.send("SubagentStop", agent_type="", last_assistant_message=STALE).raw


@codex
def test_only_the_plan_of_this_turn_is_taken_from_the_transcript(chat):
    plan = {"turn_id": "t1", "item": {"type": "Plan", "text": STALE}}
    chat.append(json.dumps({"type": "event_msg", "payload": plan}) + "\n")

    assert not chat.send("Stop", turn_id="t2", last_assistant_message=None).raw
    assert chat.send("Stop", turn_id="t1", last_assistant_message=None).hold


@codex
def test_a_file_that_mentions_an_error_is_not_a_failure(chat, ledger):
    error = "OperationalError: no such table: mentions_fts"
    ledger.add("incident", "Cold start fails", fields={"symptom": error})

    assert not chat.tool("Bash", "PostToolUse", error, command="cat notes.txt").raw
    assert "Cold start" in chat.tool("Bash", "PostToolUse", error, command="make").context


@gemini
def test_the_held_answer_at_the_start_of_a_retry_is_not_judged_again(chat):
    reason = chat.answer(STALE).hold
    assert not chat.prompt(reason).raw
    chat.write_down("assistant", SOUND)

    output = chat.send("Stop", prompt_response=STALE + SOUND, stop_hook_active=True)

    assert "id-131" not in output.message


def test_hooks_work_from_a_subfolder_and_a_worktree(chat, project, home, tmp_path):
    project.commit()
    project.git("worktree", "add", "-q", tmp_path / "tree")
    inner = project.write("src/deep/a.py", "").parent

    for number, folder in enumerate((inner, tmp_path / "tree")):
        assert Chat(chat.host, folder, home, f"s{number}").write_file("PLAN.md", STALE).hold


@claude_code
def test_hooks_work_after_the_agent_has_left_the_project(chat, project, home, monkeypatch):
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(project.root))

    assert Chat(chat.host, home, home).answer(STALE).hold


def test_a_project_that_was_never_initialised_hears_nothing_and_gains_no_file(host, project, home):
    chat = Chat(host, project.root, home)
    before = sorted([*project.root.rglob("*"), *home.rglob("*")])

    assert not any(hear(host, payload).raw for payload in chat.every_event())
    done = project.run("hook", host, stdin=json.dumps(chat.every_event()[0]))
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")

    assert sorted([*project.root.rglob("*"), *home.rglob("*")]) == before


def test_a_fresh_clone_of_a_project_with_settings_is_told_to_run_init(host, project, home):
    project.write(".ledger/config.toml", "")
    chat = Chat(host, project.root, home)

    assert "ledger init" in chat.start().message
    assert not chat.prompt("Debug the trigger").raw


@pytest.mark.parametrize("letter", ["語", "😀"])
def test_context_is_cut_to_the_hosts_own_measure_and_says_so(chat, ledger, project, letter):
    project.write(".ledger/config.toml", "context_budget = 50000")
    ids = [ledger.add("task", letter * 130, id=f"big-{number}").id for number in range(1, 70)]

    context = chat.prompt(f"Look at {' '.join(ids)}").context

    assert context.endswith("</recall-ledger>")
    assert "Cut to fit" in context or "Left out for space" in context


@pytest.mark.parametrize(
    "answer",
    [
        "Here's my plan: add the trigger, then backfill.",
        "## Implementation Plan\n\nThe trigger goes in first.",
        "Plan: add the trigger in a migration.",
        "**Proposed approach**\n- Add a column\n- Backfill it",
        "1. Add the column\n2. Write the trigger\n3. Run the backfill",
        "### Phase 1: Create the table\n### Phase 2: Migrate the rows",
        "First I'll add the column. Then I'll backfill it, and finally drop the old one.",
        "# Plan\n- Seed the table\n- Embed the trigger",
        "Next steps:\n1. The schema change lands\n2. The backfill follows",
        "To do this I would:\n1. Schema first\n2. Backfill second",
        "I'll add the trigger in a migration and then backfill.",
        "Approach: one migration for the column, another for the rows.",
        "I plan to put the trigger in the next migration.",
    ],
)
def test_an_answer_that_sets_out_work_is_a_plan(answer):
    assert is_plan_shaped(answer)


@pytest.mark.parametrize(
    "answer",
    [
        "Done. The tests pass.",
        "1. Added the column\n2. Wrote the trigger\n3. Fixed the test",
        "The plan worked:\n- Added the column\n- Backfilled it",
        "There are two causes:\n1. The cache is cold\n2. The index is missing",
        "The query plan for this statement uses a sequential scan.",
        "```\n# Plan\n1. Add x\n2. Add y\n```\nThat is the template.",
        "I'll let you know when it ends.",
        "I'll run the tests and then commit.",
        "The trigger is in and the tests pass. Next I'll add the index.",
    ],
)
def test_a_report_or_an_explanation_is_not(answer):
    assert not is_plan_shaped(answer)
