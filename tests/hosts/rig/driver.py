"""Plays the person at one CLI. `Agent.run` starts it inside the closed network."""

import json
import os
import pty
import signal
import subprocess
import sys
import termios
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path

from tests.hosts.rig import PORT
from tests.hosts.rig.model import ScriptedModel

_KEY = "dummy-key-for-the-scripted-model"
_LIMIT_SECONDS = 400
# A host writes its transcript a moment after it has sent the next request.
_FLUSH_SECONDS = 2


class Driver:
    def __init__(self, job):
        self.job = job
        self.output = []
        self.model = ScriptedModel(job, PORT)
        self.model.on_turn = self._kill_if_told
        self._child = None
        os.environ.update(job.get("environment", {}))

    def claude_code(self):
        switches = (
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC",
            "DISABLE_TELEMETRY",
            "DISABLE_AUTOUPDATER",
        )
        os.environ.update(dict.fromkeys(switches, "1"), ANTHROPIC_API_KEY=_KEY)
        os.environ["ANTHROPIC_BASE_URL"] = self.model.url
        mode = "plan" if self.job.get("plan_mode") else "default"
        formats = ("--input-format", "stream-json", "--output-format", "stream-json", "--verbose")
        asking = ("--permission-prompt-tool", "stdio", "--permission-mode", mode)
        with self._started("-p", *formats, *asking):
            for prompt in self.job["prompts"]:
                self._send({"type": "user", "message": {"role": "user", "content": prompt}})
                for message in self._messages():
                    if message["type"] == "result":
                        break
                    if message["type"] == "control_request":
                        self._approve(message)

    def codex(self):
        os.environ["MOCK_API_KEY"] = _KEY
        if self.job.get("trust_hooks", True):
            self._trust_hooks()
        model = self.job.get("model", "mock-model")
        with self._app_server():
            thread = self._call("thread/start", {"model": model})["thread"]["id"]
            if self.job.get("awaits_server"):
                statuses = (each.get("params", {}).get("status") for each in self._messages())
                next(each for each in statuses if each in ("ready", "failed"))
            for number, prompt in enumerate(self.job["prompts"]):
                mode = "plan" if self.job.get("plan_mode") and not number else "default"
                turn = {"threadId": thread, "input": [{"type": "text", "text": prompt}]}
                turn["collaborationMode"] = {"mode": mode, "settings": {"model": model}}
                self._call("turn/start", turn)
                for message in self._messages():
                    is_over = message.get("method") == "turn/completed"
                    if is_over and message["params"]["threadId"] == thread:
                        break

    def gemini(self):
        os.environ.update(GEMINI_API_KEY=_KEY, GEMINI_CLI_NO_RELAUNCH="true")
        os.environ["GOOGLE_GEMINI_BASE_URL"] = self.model.url
        mode = "plan" if self.job.get("plan_mode") else "yolo"
        for number, prompt in enumerate(self.job["prompts"]):
            resume = ("--resume", "latest") if number else ()
            with self._started(
                "-m", "gemini-2.5-pro", "--approval-mode", mode, *resume, "-p", prompt
            ):
                pass

    def copilot(self):
        os.environ.update(COPILOT_OFFLINE="true", COPILOT_AUTO_UPDATE="false")
        os.environ.update(COPILOT_PROVIDER_TYPE="anthropic", COPILOT_MODEL="claude-sonnet-4")
        os.environ.update(COPILOT_PROVIDER_BASE_URL=self.model.url, COPILOT_PROVIDER_API_KEY=_KEY)
        os.environ.update(COPILOT_ALLOW_ALL="true", GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS="true")
        if self.job.get("plan_mode"):  # Its plan tool is offered only on the interactive screen.
            self._on_screen("--plan", "-i", *self.job["prompts"])
            return
        for number, prompt in enumerate(self.job["prompts"]):
            with self._started("-p", prompt, *(["--continue"] if number else [])):
                pass

    def opencode(self):
        for switch in ("AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD"):
            os.environ[f"OPENCODE_DISABLE_{switch}"] = "1"
        # It would wait for the registry to install these types, which the plugin does not import.
        for folder in (Path.home() / ".config/opencode", Path(self.job["project"], ".opencode")):
            if folder.is_dir():
                (folder / "node_modules").mkdir(exist_ok=True)
                locked = {"packages": {"": {"dependencies": {"@opencode-ai/plugin": "*"}}}}
                (folder / "package-lock.json").write_text(json.dumps(locked))
        os.environ["PWD"] = self.job["project"]
        agent = ("--agent", "plan") if self.job.get("plan_mode") else ()
        if self.job.get("on_screen"):
            self._on_screen(*agent, "--prompt", *self.job["prompts"])
            return
        for number, prompt in enumerate(self.job["prompts"]):
            with self._started("run", *agent, *(["--continue"] if number else []), prompt):
                pass

    def _on_screen(self, *arguments):
        """In a terminal, until the model is asked for a turn with `kill`.

        `keys` has what to type, once, when a text comes on the screen.
        """
        terminal, theirs = pty.openpty()
        termios.tcsetwinsize(theirs, (50, 200))
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
        self._child = subprocess.Popen(
            [self.job["program"], *arguments],
            cwd=self.job["project"],
            env={**os.environ, "TERM": "xterm-256color"},
            start_new_session=True,
            **streams,
        )
        os.close(theirs)
        limit, keys = threading.Timer(_LIMIT_SECONDS, self._kill), dict(self.job.get("keys", {}))
        limit.start()
        with suppress(OSError):  # It has ended.
            while shown := os.read(terminal, 65_536):
                self.output.append(shown.decode(errors="replace"))
                for text in [each for each in keys if each in "".join(self.output)]:
                    time.sleep(0.5)
                    os.write(terminal, keys.pop(text).encode())
        limit.cancel()
        self._kill()

    def _approve(self, message):
        given = message["request"]["input"]
        if questions := given.get("questions"):
            given["answers"] = {each["question"]: each["options"][0]["label"] for each in questions}
        answer = {"behavior": "allow", "updatedInput": given}
        response = {"subtype": "success", "request_id": message["request_id"], "response": answer}
        self._send({"type": "control_response", "response": response})

    def _trust_hooks(self):
        """What a person does in /hooks."""
        with self._app_server():
            listed = self._call("hooks/list", {"cwds": [self.job["project"]]})
        with (Path.home() / ".codex" / "config.toml").open("a") as config:
            for hook in listed["data"][0]["hooks"]:
                if hook["trustStatus"] == "untrusted":
                    config.write(f"\n[hooks.state.{json.dumps(hook['key'])}]\n")
                    config.write(f"trusted_hash = {json.dumps(hook['currentHash'])}\n")

    @contextmanager
    def _app_server(self):
        with self._started("app-server"):
            client = {"name": "tests", "version": "0"}
            self._call(
                "initialize", {"clientInfo": client, "capabilities": {"experimentalApi": True}}
            )
            yield

    def _call(self, method, parameters):
        self._send({"id": method, "method": method, "params": parameters})
        return next(each for each in self._messages() if each.get("id") == method)["result"]

    @contextmanager
    def _started(self, *arguments):
        self._child = child = subprocess.Popen(
            [self.job["program"], *arguments],
            cwd=self.job["project"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        )
        limit = threading.Timer(_LIMIT_SECONDS, self._kill)
        limit.start()
        try:
            yield
            child.stdin.close()
            self.output += child.stdout
            child.wait()
        finally:
            limit.cancel()
            self._kill()

    def _send(self, message):
        print(json.dumps(message), file=self._child.stdin, flush=True)

    def _messages(self):
        for line in self._child.stdout:
            self.output.append(line)
            if line.startswith("{"):
                yield json.loads(line)

    def _kill_if_told(self, turn):
        if turn.get("kill"):
            time.sleep(_FLUSH_SECONDS)
            self._kill()

    def _kill(self):
        with suppress(ProcessLookupError):
            os.killpg(self._child.pid, signal.SIGKILL)


if __name__ == "__main__":
    driver = Driver(json.load(sys.stdin))
    getattr(driver, driver.job["host"].replace("-", "_"))()
    json.dump({"requests": driver.model.requests, "output": "".join(driver.output)}, sys.stdout)
