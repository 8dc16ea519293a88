"""Whatever a hook is given, it exits 0 in time with output that its host accepts."""

import json
import random
import shutil
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
from filelock import FileLock

from ledger import Launch, Ledger
from ledger_hosts.registry import host_named
from ledger_hosts.replies import Reply
from tests.hosts.chat import FINDING, HOSTS, SOUND, STALE, Chat, Output, add_tasks, hear
from tests.hosts.events import checked
from tests.support import LEDGER

claude_code = pytest.mark.parametrize("host", ["claude-code"])
STATES = ("sound", "locked", "missing", "corrupt", "misconfigured")
GARBAGE = (b"", b"\xff\xfe\x00", b"null", b"[]", b"{", b'"text"', b"[" * 100_000, b'{"a":1}{"a":2}')


@contextmanager
def store_that_is(state, project, ledger):
    ledger.close()
    for path in project.store.glob("ledger.db*") if state in ("missing", "corrupt") else ():
        path.unlink()
    if state == "corrupt":
        (project.store / "ledger.db").write_bytes(random.Random(1).randbytes(20_000))
    if state == "misconfigured":
        project.write(".ledger/config.toml", "[hosts]\ncapture = 'maybe'")
    with FileLock(project.store / ("write.lock" if state == "locked" else "unused.lock")):
        yield


def hear_all(host, payloads, state):
    outputs = [
        hear(host, each, "--deadline", "1" if state == "locked" else "300") for each in payloads
    ]
    assert not [each.message for each in outputs if "This is a bug" in each.message]
    return outputs


@pytest.mark.parametrize("state", STATES)
def test_every_event_is_answered_whatever_the_state_of_the_store(chat, project, ledger, state):
    with store_that_is(state, project, ledger):
        outputs = hear_all(chat.host, chat.every_event(), state)

    if state in ("missing", "corrupt", "misconfigured"):
        assert all("memory is unavailable" in each.message and not each.hold for each in outputs)
        assert all("memory is unavailable" in each.context for each in outputs[:2])
    else:
        assert any(each.hold for each in outputs)
        assert ("locked" in "".join(each.message for each in outputs)) == (state == "locked")
        assert ledger.list("finding").total == 1


@pytest.mark.parametrize("state", STATES[:4])
def test_so_is_every_recorded_payload(chat, project, ledger, home, real_data, state):
    files = sorted((real_data.parent / "hosts" / "payloads" / chat.host).glob("*.json"))
    texts = (path.read_text().replace("/home/user/project", str(project.root)) for path in files)
    payloads = [json.loads(text.replace("/home/user", str(home))) for text in texts]

    with store_that_is(state, project, ledger):
        outputs = hear_all(chat.host, payloads, state)

    is_unavailable = any("memory is unavailable" in each.message for each in outputs)
    assert outputs
    assert is_unavailable == (state in ("missing", "corrupt")) or state == "locked"


@pytest.mark.parametrize("host", ["codex"])
def test_a_plan_approved_while_the_store_is_locked_is_not_lost(chat, project, ledger):
    chat.write_down("assistant", SOUND)
    approval = chat.payload("UserPromptSubmit", prompt="Implement the plan.")

    with store_that_is("locked", project, ledger):
        output = hear(chat.host, approval, "--deadline", "2")

    assert "queued approved plan" in output.message
    assert ledger.list("plan", "approved").total == 1


def test_with_a_team_database_plans_are_held_and_findings_outlast_an_outage(
    project, home, postgres, team_url
):
    chat = Chat("claude-code", project.root, home)
    assert not chat.start().raw
    project.json("init")
    with Ledger.open(project.root) as team:
        add_tasks(team)
    assert chat.answer(STALE).hold

    postgres.stop()
    assert "Recall Ledger" in chat.answer(FINDING).message
    postgres.start()

    assert "skips the tenant check" in Chat("claude-code", project.root, home, "s2").start().context


def test_a_failure_is_not_hidden_behind_receipts():
    reply = Reply()
    reply.messages += [f"saved finding FND-{n}" for n in range(50)]

    reply.fail("it gave no answer within 15 s.")

    assert "memory is unavailable" in reply.for_person()


def run_hook(project, *arguments, stdin=b"", **options):
    command = [*LEDGER, "hook", *arguments]
    done = subprocess.run(command, cwd=project.root, input=stdin, capture_output=True, **options)
    assert (done.returncode, done.stderr) == (0, b"")
    return done.stdout


def test_garbage_is_named_as_such(chat, project, monkeypatch):
    monkeypatch.chdir(project.root)
    outputs = [hear(chat.host, data) for data in GARBAGE]
    outputs.append(Output.checked(chat.host, {}, run_hook(project, chat.host, stdin=GARBAGE[1])))

    assert all("not a JSON object" in each.message for each in outputs)


@pytest.mark.parametrize("arguments", [(), ("vim",), ("--nonsense",), ("", "\udcff")])
def test_a_bad_host_is_named_and_blocks_nothing(project, arguments):
    assert "is not a host" in json.loads(run_hook(project, *arguments))["systemMessage"]


@pytest.mark.parametrize("flags", [("--nonsense",), ("--deadline", "soon"), ("--deadline",)])
@claude_code
def test_a_bad_flag_is_named_and_the_checks_still_run(chat, project, flags):
    payload = chat.payload("Stop", last_assistant_message=STALE)

    data = run_hook(project, chat.host, *flags, stdin=json.dumps(payload).encode())

    output = Output.checked(chat.host, payload, data)
    assert output.hold
    assert flags[0] in output.message


@claude_code
def test_a_host_that_never_closes_the_input_is_answered_at_the_deadline(chat, project):
    command = [*LEDGER, "hook", chat.host, "--deadline", "1"]
    with subprocess.Popen(
        command, cwd=project.root, stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as hook:
        assert hook.wait(timeout=120) == 0
        assert "no answer within 1 s" in json.load(hook.stdout)["systemMessage"]


@claude_code
def test_a_plugin_that_prints_cannot_void_a_hold(chat, project, tmp_path, monkeypatch):
    site = tmp_path / "site"
    (site / "noisy-1.dist-info").mkdir(parents=True)
    (site / "noisy-1.dist-info" / "entry_points.txt").write_text("[recall_ledger]\nnoisy = noisy")
    (site / "noisy.py").write_text("print('hello', flush=True)")
    monkeypatch.setenv("PYTHONPATH", str(site))

    payload = chat.payload("PreToolUse", tool_name="ExitPlanMode", tool_input={"plan": STALE})
    done = project.run("hook", chat.host, "--deadline", "300", stdin=json.dumps(payload))

    assert Output.checked(chat.host, payload, done.stdout).hold
    assert "hello" in done.stderr


@claude_code
def test_text_is_utf_8_under_any_locale(chat, project, ledger, monkeypatch):
    ledger.add("task", "Déplacer 数据库", id="id-7")
    for name, value in {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONIOENCODING": "ascii"}.items():
        monkeypatch.setenv(name, value)
    payload = json.dumps(
        chat.payload("UserPromptSubmit", prompt="Où en est id-7"), ensure_ascii=False
    )

    assert "Déplacer 数据库" in run_hook(project, chat.host, stdin=payload.encode()).decode()


@claude_code
def test_a_finding_made_while_the_store_was_broken_is_salvaged_later(chat, project, ledger, home):
    ledger.close()
    saved = shutil.copytree(project.store, home / "saved")
    with store_that_is("corrupt", project, ledger):
        assert "unavailable" in chat.answer(FINDING).message
    for path in project.store.glob("ledger.db*"):
        path.unlink()
    shutil.copytree(saved, project.store, dirs_exist_ok=True)

    assert "tenant check" in Chat(chat.host, project.root, home, "s2").start().context


def test_fifty_hooks_at_once_lose_nothing_and_leave_no_process(project, ledger, home):
    add_tasks(ledger)
    hooks = []
    for number in range(50):
        chat = Chat(HOSTS[number % 3], project.root, home, f"s{number}")
        payload = chat.payload("UserPromptSubmit", prompt="Debug the trigger of id-131")
        if number % 10 == 0:
            report = f"FINDING[low]: Module m{number} leaks handles."
            payload = chat.payload("Stop", last_assistant_message=report, prompt_response=report)
        with (home / f"{number}.json").open("w+") as given:
            json.dump(payload, given)
            given.seek(0)
            command = [*LEDGER, "hook", chat.host, "--deadline", "300"]
            hook = subprocess.Popen(command, stdin=given, stdout=subprocess.PIPE, cwd=project.root)
        hooks.append((chat.host, payload, hook))

    outputs = [
        Output.checked(host, payload, hook.communicate()[0]) for host, payload, hook in hooks
    ]

    assert {hook.returncode for _, _, hook in hooks} == {0}
    assert sum("done since" in each.context for each in outputs) == 45
    assert ledger.list("finding").total == 5
    if sys.platform == "linux":
        assert project.root not in set(working_folders())


def working_folders():
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            yield (process / "cwd").readlink()


ODD_VALUES = (
    *(None, True, 0, -1.5, 2**70, "", " ", "\0", "\ud83d", "..", "/", "~nobody", "a" * 5000),
    *(
        [],
        [None],
        [[]],
        [{"text": 1}],
        {},
        {"": {}},
        "<recall-ledger>\n",
        "<hook_context>",
        "|\n|-|\n|",
    ),
    *(
        "> " * 300 + FINDING,
        "FINDING[",
        "# Plan",
        "Yes",
        "- [High] ",
        '{"findings": [{"title": 1}]}',
    ),
)


def mutated(value, chance):
    """`value`, with one part of it replaced or removed."""
    if not (isinstance(value, dict | list) and value) or chance.random() < 0.1:
        return chance.choice(ODD_VALUES)
    copy = value.copy()
    key = chance.choice(list(copy) if isinstance(copy, dict) else range(len(copy)))
    if chance.random() < 0.15:
        del copy[key]
    else:
        copy[key] = mutated(copy[key], chance)
    return copy


def fuzz(chat, seed, rounds):
    chance, payloads = random.Random(seed), chat.every_event()
    for _ in range(rounds):
        row = chat.row(chance.choice(("user", "assistant")), chance.choice((FINDING, STALE)))
        chat.append(json.dumps(mutated(row, chance)) + "\n")
        payload = mutated(chance.choice(payloads), chance)
        message = hear(chat.host, payload).message
        assert "unavailable" not in message or "not a JSON object" in message, payload


@claude_code
@pytest.mark.parametrize("name", ["a" * 5000, "\0", "/", "\ud83d"])
def test_a_transcript_that_cannot_exist_does_not_break_this_session_or_the_next(chat, name):
    assert "unavailable" not in chat.send("SessionEnd", transcript_path=name).message
    assert "Keep mention times fresh" in chat.start().context


def test_mutated_payloads_and_transcripts_never_break_a_hook(chat, project, monkeypatch):
    monkeypatch.chdir(project.root)
    fuzz(chat, seed=1, rounds=250)


own_formats = pytest.mark.parametrize("host", ["copilot", "opencode", "cursor"])


@own_formats
@pytest.mark.parametrize("state", STATES)
def test_so_it_is_in_the_hosts_with_formats_of_their_own(sender, project, ledger, state):
    sender.seconds = "1" if state == "locked" else "300"

    with store_that_is(state, project, ledger):
        outputs = [sender.send(event, **fields) for event, fields in sender.every_event()]

    is_usable = state in ("sound", "locked")
    assert ("memory is unavailable" in str(outputs[0])) != is_usable
    assert any("Held." in str(each) for each in outputs) == is_usable
    if is_usable:
        assert ledger.list("finding").total == 1


@own_formats
def test_nor_do_garbage_and_mutated_payloads_break_those(sender, project, monkeypatch):
    monkeypatch.chdir(project.root)
    chance, events = random.Random(1), sender.every_event()

    assert "Held." not in str([sender.send_bytes(events[2][0], data) for data in GARBAGE])
    checked(sender.host, run_hook(project, sender.host, stdin=GARBAGE[1]))
    for _ in range(150):
        event, fields = chance.choice(events)
        payload = mutated(sender.payload(event, **fields), chance)
        output = str(sender.send_bytes(event, json.dumps(payload).encode()))
        assert "unavailable" not in output or "not a JSON object" in output, payload


@pytest.mark.parametrize("host", ["copilot", "cursor"])
@pytest.mark.parametrize("program", [["/gone/recall-ledger"], ["sh", "-c", "exit 2"]])
def test_a_program_that_is_gone_or_fails_denies_no_tool(host, program):
    launch = Launch([*program, "hook", host], is_shared=False, on_windows=False)
    entry = host_named(host).hook_entry("preToolUse", launch)

    done = subprocess.run(["sh", "-c", entry.get("bash") or entry["command"]], capture_output=True)

    assert (done.returncode, checked(host, done.stdout)) == (0, {})
