import pytest


@pytest.fixture
def quick(project):
    """A ledger that parks after three attempts, and barely pauses between them."""
    project.write(".ledger/config.toml", "[findings]\nmax_attempts = 3\nbackoff_seconds = 0.01\n")
    with project.open() as opened:
        yield opened
