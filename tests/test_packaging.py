"""The product as a new user gets it: installed outside the checkout, with no extras."""

import json
import os
import shutil
import subprocess
import sys
import venv
import zipfile
from pathlib import Path

import pytest

from tests.support import Project

ROOT = Path(__file__).parents[1]
SHIPPED = ("ledger", "plugins", "pyproject.toml", "README.md", ".gitignore")
PACKAGES = {f"ledger_{name}" for name in ("checks", "consumers", "frameworks", "hosts", "sources")}
# pip needs the real environment, where its configuration is.
INSTALLING = dict(os.environ)


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.fixture
def checkout(tmp_path):
    copy = Project.create(tmp_path / "checkout")
    for name in SHIPPED:
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, copy.root / name)
    copy.commit()
    return copy.root


def wheel_of(checkout):
    run(sys.executable, "-m", "build", "--wheel", checkout, env=INSTALLING)
    (wheel,) = (checkout / "dist").iterdir()
    top = {name.partition("/")[0] for name in zipfile.ZipFile(wheel).namelist()}
    assert {name for name in top if not name.endswith(".dist-info")} == {"ledger", *PACKAGES}
    return wheel


@pytest.mark.parametrize("requirement", [wheel_of, lambda checkout: f"git+{checkout.as_uri()}"])
def test_an_installed_package_holds_a_stale_plan(requirement, checkout, project, tmp_path):
    venv.create(tmp_path / "venv")
    scripts = tmp_path / "venv" / ("Scripts" if os.name == "nt" else "bin")
    pip = (sys.executable, "-m", "pip", "--python", scripts / "python")
    run(*pip, "install", "--no-compile", requirement(checkout), env=INSTALLING)
    issue = {"id": "bd-a1", "title": "Move the schema", "status": "closed", "issue_type": "task"}
    project.write_lines(".beads/issues.jsonl", [issue])
    project.write("plan.md", "Add the trigger under bd-a1.")

    def ledger(*arguments):
        command = [scripts / "recall-ledger", *arguments]
        return subprocess.run(command, cwd=project.root, capture_output=True, text=True)

    started, checked = ledger("init"), ledger("check", "plan.md", "--json")

    assert (started.returncode, started.stderr) == (0, "")
    assert (checked.returncode, json.loads(checked.stdout)["degraded"]) == (1, [])
    assert ledger("demo").returncode == 0
    for extra in ("ui", "mcp"):
        refused = ledger(extra)
        assert (refused.returncode, "extra" in refused.stderr) == (2, True)
