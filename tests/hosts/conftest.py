import pytest

from tests.hosts.chat import HOSTS, Chat, add_tasks


@pytest.fixture(params=HOSTS)
def host(request):
    return request.param


@pytest.fixture
def chat(host, project, ledger, home, monkeypatch):
    """A session in a project where id-131 is done and id-140 is in progress."""
    monkeypatch.chdir(home)
    add_tasks(ledger)
    return Chat(host, project.root, home)
