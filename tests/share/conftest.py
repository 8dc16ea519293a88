import pytest

from tests.share.support import call


@pytest.fixture(autouse=True)
def lean_git(home, monkeypatch):
    """These tests run git very often, and need neither its housekeeping nor its samples."""
    (home / ".gitconfig").write_text("[maintenance]\nauto = false\n[receive]\nautogc = false\n")
    monkeypatch.setenv("GIT_TEMPLATE_DIR", "")


@pytest.fixture
def first(project):
    """A project that shares, and has recorded nothing yet."""
    project.write(".ledger/config.toml", "[mirror]\ngit_history = false\n")
    call(project, "share")
    project.commit()
    return project
