"""A host that another package adds is served as the built-in ones are."""

import json
import shutil
import subprocess

import pytest

from examples import pipe_host
from tests.hosts.chat import SOUND, STALE, add_tasks


@pytest.fixture
def site(tmp_path, monkeypatch):
    folder = tmp_path / "site"
    (folder / "pipe-1.dist-info").mkdir(parents=True)
    entry_points = "[recall_ledger.hosts]\npipe = pipe_host"
    (folder / "pipe-1.dist-info" / "entry_points.txt").write_text(entry_points)
    shutil.copy(pipe_host.__file__, folder)
    monkeypatch.setenv("PYTHONPATH", str(folder))
    return folder


def test_the_example_host_is_installed_answered_and_uninstalled(
    site, project, ledger, home, monkeypatch
):
    add_tasks(ledger)
    project.json("install", "pipe")
    hooks = json.loads((home / ".pipe" / "hooks.json").read_text())["hooks"]

    def send(event, text=""):
        given = json.dumps({"text": text, "id": "s1", "dir": str(project.root)})
        command = ["sh", "-c", hooks[event][0]["command"]]
        return json.loads(subprocess.check_output(command, input=given, cwd=home, text=True))

    assert "Keep mention times fresh" in send("opened")["context"]
    assert "done since 2026-07-12" in send("planned", STALE)["retry_with"]
    assert "id-140 is in_progress" in send("planned", SOUND)["show"]
    monkeypatch.setenv("PIPE_AGENT", "1")
    assert project.json("add", "task", "Paint the shed")["actor"]["name"] == "pipe"
    project.json("uninstall", "pipe")
    assert not (home / ".pipe" / "hooks.json").exists()


def test_a_host_that_raises_blocks_nothing(site, project, ledger):
    done = project.run("hook", "pipe", "--event", "asked", stdin='{"text": "no id"}')

    assert done.returncode == 0
    assert "KeyError" in json.loads(done.stdout)["show"]


def test_a_host_that_cannot_load_is_named_and_costs_the_others_nothing(site, project):
    (site / "pipe_host.py").write_text("import no_such_module")

    assert "no_such_module" in project.run("install", "pipe").stderr
    assert project.json("install", "gemini")["changed"]
