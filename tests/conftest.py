import os
from pathlib import Path

import pytest

from tests.support import Project

pytest_plugins = ["tests.postgres"]

SHARED_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
_INHERITED = (
    "LEDGER_",
    "XDG_",
    "GIT_",
    "CLAUDE",
    "CODEX",
    "GEMINI",
    "ANTHROPIC",
    "OPENAI",
    "AI_AGENT",
    "CURSOR",
    "COPILOT",
    "OPENCODE",
    "GH_",
    "GITHUB_",
    "BEADS_",
)
_NO_REAL_DATA = "needs the real files: set REAL_DATA to their folder"


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """No test sees the real home folder, or the agent that may be running the tests."""
    scratch = tmp_path_factory.mktemp("home")
    for name in [name for name in os.environ if name.startswith(_INHERITED)]:
        monkeypatch.delenv(name)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(scratch))
    if os.name == "nt":
        monkeypatch.setenv("LEDGER_HOME", str(scratch / "ledger"))
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_NAME", "tests")
        monkeypatch.setenv(f"GIT_{role}_EMAIL", "tests@example.invalid")
    return scratch


@pytest.fixture
def project(tmp_path):
    """An empty git repository on the branch `main`."""
    return Project.create(tmp_path / "project")


@pytest.fixture
def ledger(project):
    with project.open() as opened:
        yield opened


@pytest.fixture(scope="session")
def real_data():
    """Other people's files, which are not part of this repository."""
    folder = Path(os.environ.get("REAL_DATA", SHARED_DATA))
    if not folder.is_dir():
        pytest.skip(_NO_REAL_DATA)
    return folder


def pytest_sessionfinish(session):
    """`.ci/run` installs everything but other people's files, so nothing else may be missing."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if not (os.environ.get("ALL_TOOLS_INSTALLED") and reporter):
        return
    if any(_NO_REAL_DATA not in str(each.longrepr) for each in reporter.stats.get("skipped", [])):
        reporter.write_line("\nOnly tests of real files may be skipped here.", red=True)
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
