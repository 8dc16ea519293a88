import os

import pytest

from ledger import InvalidInput
from ledger_hosts.install.diagnosis import faults
from ledger_hosts.install.installer import install, uninstall
from ledger_hosts.registry import host_named
from tests.hosts.chat import STALE

pytestmark = pytest.mark.parametrize("host", ["opencode"])


def test_an_answer_that_cannot_be_sent_back_warns_and_spends_no_hold(sender):
    assert "done since" in sender.send("idle", text=STALE, can_hold=False)["message"]
    assert "done since" in sender.send("idle", text=STALE, can_hold=True)["hold"]


def test_a_patch_to_a_plan_is_held(sender):
    patch = "*** Begin Patch\n*** Add File: PLAN.md\n+" + STALE.replace("\n", "\n+")

    assert sender.send("before", tool="apply_patch", args={"patchText": patch})["hold"]


def test_a_database_that_cannot_be_read_is_named_and_the_checks_still_run(sender, home):
    database = home / ".local" / "share" / "opencode" / "opencode.db"
    database.parent.mkdir(parents=True)
    database.write_bytes(b"not a database" * 100)

    output = sender.send("idle", text=STALE, can_hold=True)

    assert output["hold"]
    assert f"cannot read {database}" in output["message"]


@pytest.mark.parametrize(("version", "is_named"), [("1.19.5", False), ("opencode v2.2.5", True)])
def test_doctor_names_a_plugin_api_that_does_not_work(
    host, project, tmp_path, monkeypatch, version, is_named
):
    program = tmp_path / ("opencode.bat" if os.name == "nt" else "opencode")
    program.write_text(f"@echo {version}" if os.name == "nt" else f"#!/bin/sh\necho {version}")
    program.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    assert not list(faults(project.root))

    steps = install(host, path=project.root).next_steps

    for said in (steps, list(faults(project.root))):
        assert ("OpenCode 2.2.5 has the V2 plugin API" in str(said)) == is_named


def test_settings_with_comments_and_trailing_commas_are_kept_to_the_byte(host, project):
    text = '{\n  // Mine\n  "mcp": {\n    "a": {"command": ["a,]"],},\n  },\n}\n'
    path = project.write("opencode.jsonc", text)

    assert install(host, "project", project.root).mcp
    assert not install(host, "project", project.root).changed
    uninstall(host, "project", project.root)

    assert path.read_text() == text


def test_another_plugin_of_the_same_name_is_left(host, project):
    path = host_named(host).hooks_file(project.root)
    project.write(path, "export const Mine = async () => ({})")

    with pytest.raises(InvalidInput, match="not the ledger's plugin"):
        install(host, "project", project.root)
    uninstall(host, "project", project.root)

    assert "Mine" in path.read_text()
