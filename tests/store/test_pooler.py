"""A team's server behind a real PgBouncer."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from ledger.errors import StoreError
from tests.postgres import pooler

OWN_STATE = (
    "SELECT name FROM pg_settings WHERE source = 'session' "
    "AND name NOT IN ('application_name', 'client_encoding') "
    "UNION ALL SELECT name FROM pg_prepared_statements "
    "UNION ALL SELECT * FROM pg_listening_channels() "
    "UNION ALL SELECT locktype FROM pg_locks WHERE locktype = 'advisory'"
)


def test_all_works_through_one_shared_session_and_leaves_nothing_in_it(
    postgres, team_url, project, monkeypatch, tmp_path
):
    with pooler(postgres, team_url, "transaction", size=1) as url:
        monkeypatch.setenv("LEDGER_URL", url)
        with project.open() as ledger:
            ledger.init()
            for number in range(8):
                ledger.add("finding", f"Fault {number}", key=f"retry-{number % 7}")
            ledger.import_(project.write_lines("t.jsonl", [{"kind": "task", "title": "Export"}]))
            ledger.set("FND-2", "resolved", reason="fixed")
            ledger.check("Fix FND-2.", session="s")
            ledger.findings.ack(ledger.findings.claim().token)
            ledger._store.wait_for_commit(0.01)
            ledger.erase("FND-3")
            ledger.rebuild()
            ledger.export(tmp_path / "all.jsonl")

            assert ledger.findings.status().open == 5
            assert ledger.recall("export").hits
            assert ledger.doctor().problems == []
            assert postgres.sql(url, OWN_STATE) == []


def test_writers_that_change_sessions_lose_nothing(postgres, team_url, project, monkeypatch):
    name = team_url.rpartition("/")[2]
    postgres.sql(team_url, f"ALTER DATABASE {name} SET synchronous_commit = off")
    ready = threading.Barrier(3)

    def write(writer):
        with project.open() as own:
            ready.wait()
            return [own.add("task", f"Task {writer} {n}").id for n in range(10)]

    with pooler(postgres, team_url, "transaction", size=3) as url:
        monkeypatch.setenv("LEDGER_URL", url)
        with project.open() as ledger, ThreadPoolExecutor(3) as threads:
            ledger.init()
            ids = [each for some in threads.map(write, range(3)) for each in some]

            assert sorted(ids) == sorted(f"TSK-{n}" for n in range(1, 31))
            assert ledger.verify().ok
            with ledger._store.backend.writing(5) as connection:
                assert connection.execute("SHOW synchronous_commit") == [("on",)]


def test_statement_mode_is_refused_by_name(postgres, team_url, project, monkeypatch):
    with pooler(postgres, team_url, "statement", size=1) as url:
        monkeypatch.setenv("LEDGER_URL", url)
        with project.open() as ledger, pytest.raises(StoreError, match="statement pooling mode"):
            ledger.init()
