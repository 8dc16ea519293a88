import pytest


@pytest.fixture
def team(team_url, project):
    """An open ledger on a server."""
    with project.open() as ledger:
        ledger.init()
        yield ledger
