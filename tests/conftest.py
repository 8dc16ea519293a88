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
)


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
        pytest.skip("needs the real files: set REAL_DATA to their folder")
    return folder


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("CI") and reporter and reporter.stats.get("skipped"):
        reporter.write_line("\nA skipped test is a failure in CI.", red=True)
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
