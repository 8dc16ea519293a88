"""Runs a real agent CLI against the scripted model: no network, a scratch HOME and a dummy key."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from itertools import accumulate, pairwise
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).resolve().parents[3]
# Each run has a network of its own, so the port is always free.
PORT = 18_080
PROGRAMS = {"claude-code": "claude"}
HELD = "Held. Settle each of these"
SYSTEM_PATH = "/usr/bin:/bin:/usr/sbin:/sbin"

_CODEX_CONFIG = f"""model = "mock-model"
model_provider = "mock"
check_for_update_on_startup = false
approval_policy = "never"
sandbox_mode = "workspace-write"
model_auto_compact_token_limit = 50000

[model_providers.mock]
name = "mock"
base_url = "http://127.0.0.1:{PORT}/v1"
env_key = "MOCK_API_KEY"
wire_api = "responses"

# The sandbox leaves empty folders such as .git in each place that it may write to.
[sandbox_workspace_write]
exclude_slash_tmp = true

[analytics]
enabled = false
"""
_GEMINI_SETTINGS = {
    "security": {"auth": {"selectedType": "gemini-api-key"}},
    "privacy": {"usageStatisticsEnabled": False},
    "telemetry": {"enabled": False},
    "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
}
_OPENCODE_CONFIG = {
    "model": "anthropic/claude-sonnet-4-5",
    "provider": {
        "anthropic": {"options": {"baseURL": f"http://127.0.0.1:{PORT}/v1", "apiKey": "dummy"}}
    },
}


def offline(command, home, path=""):
    """`command`, to be run with a clean environment where only loopback exists."""
    tools = {name: shutil.which(name, path=SYSTEM_PATH) for name in ("unshare", "ip")}
    if not all(tools.values()):
        pytest.skip("needs `unshare` and `ip`, to run an agent with no network")
    node = Path(shutil.which("node") or "/usr/bin/node").parent
    (home / "tmp").mkdir(exist_ok=True)
    environment = {
        "PATH": ":".join(map(str, filter(None, (path, node, SYSTEM_PATH)))),
        "HOME": home,
        "TMPDIR": home / "tmp",
        "SHELL": "/bin/bash",
        "LANG": "C.UTF-8",
        "XDG_CACHE_HOME": home.parent / "cache",  # Shared, since Copilot CLI unpacks itself there.
    }
    return [
        *(tools["unshare"], "-n" if os.geteuid() == 0 else "-rn", "env", "-i"),
        *(f"{name}={value}" for name, value in environment.items()),
        *("sh", "-c", 'ip link set lo up && exec "$@"', "sh", *map(str, command)),
    ]


@dataclass
class Session:
    requests: list
    output: str
    """What the CLI printed, which includes what a person would have been shown and asked."""

    def instructed(self):
        """The system prompt of the main agent's first request, as text."""
        first = next(each["body"] for each in self.requests if each["thread"] == "main")
        return json.dumps(first["system"], ensure_ascii=False)

    def heard(self, thread="main"):
        """The conversation in each request that the model received, as text."""
        bodies = (each["body"] for each in self.requests if each["thread"] == thread)
        parts = (body.get("messages") or body.get("input") or body["contents"] for body in bodies)
        return [json.dumps(each, ensure_ascii=False) for each in parts]


def holds(session, thread="main"):
    """How many holds the model had been told of, at each of its turns."""
    told = [0, *(each.count(HELD) for each in session.heard(thread))]
    # Claude Code words one blocked stop twice.
    return list(accumulate(int(now > before) for before, now in pairwise(told)))


class Agent:
    def __init__(self, host, project, home):
        folder = Path(os.environ.get("AGENT_CLIS", CHECKOUT / ".tools" / "agent-clis"))
        self.program = folder.absolute() / "node_modules" / ".bin" / PROGRAMS.get(host, host)
        if not self.program.exists():
            pytest.skip(f"needs the CLIs of tests/hosts/package.json in {folder}, or AGENT_CLIS")
        self.host, self.project, self.home = host, project, home
        trusted = f'\n[projects.{json.dumps(str(project.root))}]\ntrust_level = "trusted"\n'
        for name, text in {
            ".codex/config.toml": _CODEX_CONFIG + trusted,
            ".gemini/settings.json": json.dumps(_GEMINI_SETTINGS, indent=2),
            ".gemini/trustedFolders.json": json.dumps({str(project.root): "TRUST_FOLDER"}),
            ".config/opencode/opencode.json": json.dumps(_OPENCODE_CONFIG, indent=2),
        }.items():
            (home / name).parent.mkdir(parents=True, exist_ok=True)
            (home / name).write_text(text)

    def run(self, *prompts, path="", **script):
        """The script may also have the options that `Driver` reads, and a turn with `kill`."""
        job = {"host": self.host, "program": str(self.program), "project": str(self.project.root)}
        done = subprocess.run(
            offline([sys.executable, "-m", "tests.hosts.rig.driver"], self.home, path),
            input=json.dumps({**job, "prompts": prompts, **script}),
            cwd=CHECKOUT,
            capture_output=True,
            text=True,
            check=False,
        )
        assert done.returncode == 0, done.stderr
        return Session(**json.loads(done.stdout))
