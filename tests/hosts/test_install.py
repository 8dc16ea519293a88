import json
import os
import random
import re
import subprocess
import tomllib
from pathlib import Path

import pytest

from ledger import InvalidInput, Ledger
from ledger_hosts.install import command_lines
from ledger_hosts.install.diagnosis import faults
from ledger_hosts.install.installer import install, uninstall
from ledger_hosts.registry import all_hosts, host_named
from tests.hosts.chat import STALE, Output

THEIRS = {"type": "command", "command": "notify-send done"}
SETTINGS = {
    "model": "läuft",
    "hooks": {"SessionStart": [{"hooks": [THEIRS]}], "Notification": []},
    "mcpServers": {"other": {"command": "other"}},
}
CODEX_CONFIG = '# Mine\nmodel = "m"\n\n[mcp_servers.other]\ncommand = "other"\n'


@pytest.fixture(autouse=True)
def in_project(project, monkeypatch):
    monkeypatch.chdir(project.root)


def put(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
    return path


def files_in(*folders):
    found = (path for folder in folders for path in folder.rglob("*") if ".git" not in path.parts)
    return {path: path.read_bytes() for path in found if path.is_file()}


def stop_command(host, root=None):
    hooks = json.loads(host_named(host).hooks_file(root).read_text())["hooks"]
    return hooks["AfterAgent" if host == "gemini" else "Stop"][-1]["hooks"][0]["command"]


def run_as_host(command, payload, path):
    environment = {**os.environ, "PATH": path}
    done = subprocess.run(
        ["/bin/sh", "-c", command],
        input=json.dumps(payload).encode(),
        capture_output=True,
        env=environment,
    )
    assert (done.returncode, done.stderr) == (0, b"")
    return done.stdout


@pytest.mark.parametrize("scope", ["user", "project"])
def test_install_merges_repeats_and_is_undone_to_the_byte(host, scope, project, home):
    root = project.root if scope == "project" else None
    hooks_file, servers_file = (
        host_named(host).hooks_file(root),
        host_named(host).servers_file(root),
    )
    put(servers_file, CODEX_CONFIG if host == "codex" else json.dumps(SETTINGS))
    put(hooks_file, json.dumps(SETTINGS, indent=4, ensure_ascii=False)).chmod(0o640)
    before = files_in(home, project.root)

    assert install(host, scope).mcp

    start = json.loads(hooks_file.read_text())["hooks"]["SessionStart"]
    assert start[0]["hooks"] == [THEIRS]
    assert f"recall-ledger hook {host}" in start[1]["hooks"][0]["command"]
    assert hooks_file.stat().st_mode & 0o777 == 0o640
    if host == "codex":
        servers = tomllib.loads(servers_file.read_text())["mcp_servers"]
    else:
        servers = json.loads(servers_file.read_text())["mcpServers"]
    assert (list(servers), servers["ledger"]["args"]) == (["other", "ledger"], ["mcp"])
    assert not install(host, scope).changed

    uninstall(host, scope)

    assert files_in(home, project.root) == before
    assert not uninstall(host, scope).changed


def test_the_commands_say_what_they_changed_or_why_not(project):
    path = project.root / ".gemini" / "settings.json"

    assert project.json("install", "gemini", "--scope", "project")["changed"] == [str(path)]
    assert project.json("uninstall", "gemini", "--scope", "project")["changed"] == [str(path)]
    put(path, "[]")
    done = project.run("install", "gemini", "--scope", "project")
    assert (done.returncode, str(path) in done.stderr) == (2, True)


@pytest.mark.parametrize("host", [each.name for each in all_hosts()])
@pytest.mark.parametrize("scope", ["user", "project"])
def test_uninstall_leaves_no_file_that_install_made(host, scope, project, home):
    assert install(host, scope).mcp
    assert not install(host, scope).changed
    uninstall(host, scope)

    assert not files_in(home, project.root)
    assert [each.name for each in project.root.iterdir()] == [".git"]


@pytest.mark.parametrize(
    "text",
    [
        "{}",
        '{"hooks": {}, "mcpServers": {}}',
        '\ufeff{\r\n\t"big": 123456789012345678901234567890.10\r\n}\r\n',
        '// Mine\n{\n  "url": "http://a/*b", // why\n  "hooks": { /* none yet */ }\n}\n',
        '{"hooks": {"SessionStart": [], "enabled": true}}',
    ],
)
def test_comments_and_layout_survive(text):
    path = put(host_named("gemini").hooks_file(None), text)

    assert install("gemini").changed
    assert not install("gemini").changed
    uninstall("gemini")

    assert path.read_bytes().decode() == text


@pytest.mark.parametrize(
    "text",
    [
        CODEX_CONFIG.rstrip(),
        CODEX_CONFIG.replace("\n", "\r\n", 1),
        CODEX_CONFIG.replace("\n", "\r\n"),
        f"{CODEX_CONFIG}\n[profiles.fast]\nmodel = 'm'\n# The end\n",
        "mcp_servers = {other = {command = 'x'}}\n",
        "mcp_servers.other.command = 'x'\n",
    ],
)
def test_so_does_the_layout_of_codexs_config(text):
    path = put(host_named("codex").servers_file(None), text)

    assert install("codex").mcp
    uninstall("codex")

    assert path.read_bytes().decode() == text


def test_hooks_that_the_person_added_beside_ours_stay():
    install("claude-code")
    path = host_named("claude-code").hooks_file(None)
    for seed in range(10):
        install("claude-code")
        settings = json.loads(path.read_text())
        chance = random.Random(seed)
        groups = settings["hooks"][chance.choice(["Stop", "PreToolUse"])]
        groups[-1]["hooks"].insert(chance.randrange(2), THEIRS)
        path.write_text(json.dumps(settings, indent=chance.choice([None, 2])))

        uninstall("claude-code")

        assert "ledger" not in path.read_text()
        assert path.read_text().count("notify-send") == seed + 1


@pytest.mark.parametrize("text", ['{"a": 1,', "[]", '{"hooks": []}', '{"hooks": {"Stop": 1}}'])
def test_settings_that_cannot_be_read_are_left_and_named(text, project, home):
    path = put(host_named("claude-code").hooks_file(None), text)

    with pytest.raises(InvalidInput, match=re.escape(str(path))):
        install("claude-code")

    assert files_in(home) == {path: text.encode()}


def test_a_broken_second_file_leaves_the_first_unwritten(home):
    path = put(host_named("codex").servers_file(None), "mcp_servers = 1")

    with pytest.raises(InvalidInput, match="not a table"):
        install("codex")

    assert list(files_in(home)) == [path]


def test_another_programs_server_of_the_same_name_is_left(home):
    text = '{"mcpServers": {"ledger": {"command": "accounts"}}}'
    path = put(home / ".claude.json", text)

    result = install("claude-code")
    uninstall("claude-code")

    assert not result.mcp
    assert any("Another MCP server" in step for step in result.next_steps)
    assert path.read_text() == text


def test_a_moved_program_is_repointed_and_the_persons_additions_stay(monkeypatch):
    path = host_named("codex").servers_file(None)
    with monkeypatch.context() as earlier:
        earlier.setattr(command_lines, "program", lambda: ["/old place/recall-ledger"])
        assert "/hooks" in install("codex").next_steps[0]
    mine = '\n# Mine\n[profiles.fast]\nmodel = "m"\n'
    put(path, f'{path.read_text()}timeout = 5\n\n[mcp_servers.ledger.env]\nA = "b"\n{mine}')

    install("codex")

    assert "old place" not in path.read_text() + path.with_name("hooks.json").read_text()
    server = tomllib.loads(path.read_text())["mcp_servers"]["ledger"]
    assert (server["timeout"], server["env"]) == (5, {"A": "b"})
    uninstall("codex")
    assert path.read_text() == mine


def test_codex_passes_its_server_what_chooses_the_ledger(project, tmp_path, monkeypatch):
    install("codex")
    path = host_named("codex").servers_file(None)
    put(path, re.sub(r"env_vars = .*", 'env_vars = ["MINE"]', path.read_text()))
    monkeypatch.setenv("LEDGER_DIR", str(tmp_path))
    assert "keeps LEDGER_DIR from the MCP server" in str(list(faults(project.root)))

    install("codex")

    passed = tomllib.loads(path.read_text())["mcp_servers"]["ledger"]["env_vars"]
    assert passed[:4] == ["MINE", "LEDGER_URL", "LEDGER_DIR", "LEDGER_HOME"]
    assert "MCP" not in str(list(faults(project.root)))


def test_linked_settings_stay_linked_but_a_project_cannot_link_outside(project, home):
    real = put(home / "dotfiles" / "settings.json", "{}")
    for folder in (home, project.root):
        (folder / ".claude").mkdir()
        (folder / ".claude" / "settings.json").symlink_to(real)

    with pytest.raises(InvalidInput, match="outside the project"):
        install("claude-code", "project")
    install("claude-code")

    assert (home / ".claude" / "settings.json").is_symlink()
    assert "recall-ledger" in real.read_text()


def test_the_hosts_own_variable_moves_its_settings(host, tmp_path, home, monkeypatch):
    variables = {
        "claude-code": "CLAUDE_CONFIG_DIR",
        "codex": "CODEX_HOME",
        "gemini": "GEMINI_CLI_HOME",
    }
    monkeypatch.setenv(variables[host], str(tmp_path / "elsewhere"))

    install(host)

    assert files_in(tmp_path / "elsewhere")
    assert not files_in(home)


def test_the_installed_command_needs_no_path_and_runs_once_with_both_scopes(chat, project):
    payload = chat.payload("Stop", last_assistant_message=STALE, prompt_response=STALE)
    install(chat.host)
    install(chat.host, "project", project.root)
    folder = str(Path(command_lines.program()[0]).parent)

    assert not run_as_host(stop_command(chat.host, project.root), payload, folder)
    assert Output.checked(
        chat.host, payload, run_as_host(stop_command(chat.host), payload, "")
    ).hold


def test_a_program_that_is_gone_blocks_nothing_and_doctor_names_it(chat, project, monkeypatch):
    assert not list(faults(project.root))
    monkeypatch.setattr(command_lines, "program", lambda: ["/it's gone/recall-ledger"])
    install(chat.host)

    assert not run_as_host(stop_command(chat.host), {}, "/usr/bin:/bin")
    problem, fix = next(faults(project.root))
    assert "/it's gone/recall-ledger, which is not there" in problem
    assert fix == f"Run `ledger install {chat.host}`."


def test_doctor_names_a_missing_hook_and_a_switch(project):
    install("claude-code")
    assert not list(faults(project.root))
    path = host_named("claude-code").hooks_file(None)
    settings = json.loads(path.read_text()) | {"disableAllHooks": True}
    del settings["hooks"]["Stop"]
    path.write_text(json.dumps(settings))

    missing, switched = (problem for problem, _ in faults(project.root))

    assert "no hook for Stop" in missing
    assert "switches all hooks off" in switched


def test_the_windows_commands_are_recognised_as_ours(host, monkeypatch):
    monkeypatch.setattr(command_lines, "program", lambda: [r"C:\My Tools\recall-ledger.exe"])

    launch = command_lines.hook_launch(host, is_shared=False, platform="nt")
    [entry] = host_named(host).hook_entry("SessionStart", launch)["hooks"]

    assert command_lines.is_our_hook(entry, host)
    assert command_lines.missing_program(entry) == r"C:\My Tools\recall-ledger.exe"
    assert "/dev/null" not in entry.get("commandWindows", entry["command"])


@pytest.mark.parametrize(
    ("variable", "name"),
    [
        ("CLAUDECODE", "claude-code"),
        ("CODEX_THREAD_ID", "codex"),
        ("GEMINI_CLI", "gemini"),
        ("COPILOT_CLI", "copilot"),
        ("OPENCODE", "opencode"),
        ("CURSOR_AGENT", "cursor"),
    ],
)
def test_an_agents_shell_is_not_the_owner(project, monkeypatch, variable, name):
    monkeypatch.setenv(variable, "1")

    with Ledger.open(project.root) as ledger:
        assert str(ledger.add("task", "Paint the shed").actor) == f"agent {name}"
