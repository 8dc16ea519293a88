import pytest

from tests.hosts.chat import add_tasks


@pytest.fixture
def tasks(ledger):
    """A ledger in which id-131 is done and id-140 is in progress."""
    add_tasks(ledger)
    return ledger
