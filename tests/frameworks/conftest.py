import os

import pytest

from tests.hosts.chat import add_tasks


@pytest.fixture(autouse=True)
def no_tracing(home, monkeypatch):
    for name in [each for each in os.environ if each.startswith(("LANG", "OTEL_", "LOGFIRE"))]:
        if name != "LANG":
            monkeypatch.delenv(name)
    monkeypatch.setenv("LANGSMITH_TRACING", "false")
    monkeypatch.setenv("OPENAI_AGENTS_DISABLE_TRACING", "1")
    monkeypatch.setenv("OTEL_SDK_DISABLED", "true")


@pytest.fixture
def tasks(ledger):
    """A ledger in which id-131 is done and id-140 is in progress."""
    add_tasks(ledger)
    return ledger
