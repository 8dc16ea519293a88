import pytest

from tests.share.support import call


@pytest.fixture
def first(project):
    """A project that shares, and has recorded nothing yet."""
    project.write(".ledger/config.toml", "[mirror]\ngit_history = false\n")
    call(project, "share")
    project.commit()
    return project
