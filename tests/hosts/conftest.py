import pytest

from tests.hosts.chat import HOSTS, Chat, add_tasks
from tests.hosts.events import Sender


@pytest.fixture(params=HOSTS)
def host(request):
    return request.param


@pytest.fixture
def chat(host, project, ledger, home, monkeypatch):
    """A session in a project where id-131 is done and id-140 is in progress."""
    monkeypatch.chdir(home)
    add_tasks(ledger)
    return Chat(host, project.root, home)


@pytest.fixture
def sender(host, project, ledger, home, monkeypatch):
    """The same, for a host with a format of its own."""
    monkeypatch.chdir(home)
    add_tasks(ledger)
    return Sender(host, project.root)
