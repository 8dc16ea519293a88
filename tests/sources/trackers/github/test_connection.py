"""`ledger connect github`, against a server on loopback."""

import json
import os
import threading
from pathlib import Path

import jsonschema
import pytest

from ledger import InvalidInput
from ledger.model import times
from tests.sources.trackers.github.server import REPOSITORY, SITE, GitHub, issue

DESCRIPTION = Path(__file__).parents[4] / ".tools" / "github-openapi" / "api.github.com.json"
EVERY_STATE = (
    issue(1, body="Slowly.", labels=[{"name": "kiln"}]),
    issue(2, "Move the schema", "closed", 1, state_reason="completed"),
    issue(3, "Add a web shop", "closed", 2, state_reason="not_planned"),
    issue(4, "Fire them", "closed", 3, state_reason="duplicate"),
    issue(5, "Add shelves", "closed", 4, pull="merged"),
    issue(6, "Add trays", "closed", 5, pull="unmerged"),
    issue(7, "Add racks", "open", 6, pull="unmerged"),
)


@pytest.fixture
def github(monkeypatch):
    with GitHub() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("GITHUB_API_URL", server.url)
        monkeypatch.setenv("GH_TOKEN", "dummy-token")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield server
        server.closing.set()
        server.shutdown()


@pytest.fixture
def connected(github, ledger):
    github.put(*EVERY_STATE)
    ledger.connect("github", REPOSITORY)
    return ledger


def statuses(ledger):
    return {each.id: each.status for each in ledger.list("task").records}


def missing(ledger):
    return [each.id for each in ledger.list("task").records if each.missing_from_source]


def a_week_passes(monkeypatch):
    monkeypatch.setattr(times, "days_between", lambda earlier, later: 8)


def test_each_way_of_ending_has_its_status(connected):
    found = [(each.status, each.reason) for each in connected.list("task").records]

    assert found == [
        ("open", None),
        ("done", None),
        ("cancelled", "not planned"),
        ("cancelled", "duplicate"),
        ("done", "merged"),
        ("cancelled", "closed unmerged"),
        ("in_progress", None),
    ]


def test_the_servers_replies_are_as_github_describes_them(connected, github):
    if not DESCRIPTION.exists():
        pytest.skip(f"needs GitHub's OpenAPI description in {DESCRIPTION}; see .ci/run")
    described = json.loads(DESCRIPTION.read_bytes(), object_hook=with_null)
    operation = described["paths"]["/repos/{owner}/{repo}/issues"]["get"]
    with pytest.raises(InvalidInput):
        connected.connect("github", "kilns/other")

    def resolved(part):
        kind, name = part["$ref"].split("/")[-2:] if "$ref" in part else (None, None)
        return described["components"][kind][name] if kind else part

    assert [status for status, _ in github.replies] == [200, 404]
    for status, body in github.replies:
        schema = resolved(operation["responses"][str(status)])["content"]["application/json"]
        whole = {"allOf": [schema["schema"]], "components": described["components"]}
        jsonschema.Draft4Validator(whole).validate(body)
    parameters = {each["name"]: each["schema"] for each in map(resolved, operation["parameters"])}
    for name, value in (each.split("=") for each in github.requests[0][0].split("?")[1].split("&")):
        assert value in parameters[name].get("enum", [value])


def with_null(schema):
    """OpenAPI 3.0's `nullable`, as JSON Schema."""
    return {"anyOf": [{"type": "null"}, schema]} if schema.get("nullable") is True else schema


@pytest.mark.parametrize("cited", ["#2", f"{REPOSITORY}#2", f"{SITE}/issues/2"])
def test_a_plan_under_a_closed_issue_is_held_and_told_how_old_the_status_is(connected, cited):
    verdict = connected.check(f"Next we will implement {cited}.")

    assert verdict.action == "hold"
    assert f"as of {times.minute(connected.mirrored('github').refreshed_at)}" in verdict.context
    assert connected.show("#2").status_as_of == connected.mirrored("github").refreshed_at


def test_a_refresh_asks_only_for_changes_and_an_idle_one_costs_nothing(connected, github):
    github.put(issue(1, state="closed", minute=30))

    reports = [connected.sync() for _ in range(3)]

    assert [each.changed for each in reports] == [1, 0, 0]
    assert [each.events for each in reports[1:]] == [0, 0]
    assert "since=2026-03-01T00:05:00Z" in github.requests[1][0]
    assert github.replies[-1][0] == 304
    assert github.requests[-1][1]["Authorization"] == "Bearer dummy-token"
    assert (statuses(connected)["#1"], missing(connected)) == ("done", [])


def test_only_the_start_of_a_session_waits_for_the_network(connected, github):
    github.put(issue(1, state="closed", minute=30))
    for point in ("prompt", "plan", "dispatch", "answer", "file-edit", "tool-error"):
        connected.check("Fire the pots.", point, "s1")
    assert len(github.requests) == 1

    connected.check("", "session-start", "s2")

    assert statuses(connected)["#1"] == "done"


def test_watch_refreshes(connected, github):
    github.put(issue(1, state="closed", minute=30))
    stop = threading.Event()

    total = connected.watch(lambda report: report.changed and stop.set(), poll=True, stop=stop)

    assert (total.changed, statuses(connected)["#1"]) == (1, "done")


def test_a_read_that_breaks_off_goes_on_from_there(github, ledger):
    github.put(*(issue(number, minute=2 * number) for number in range(1, 251)))
    github.then(lambda: (502, {}, b"<html>Bad gateway</html>"), skip=1)

    first = ledger.connect("github", REPOSITORY)
    second = ledger.sync()

    assert (first.added, second.added, second.warnings) == (100, 150, [])
    assert first.warnings == ["github is known only as of 2026-03-01 03:20 UTC: it answered 502."]


def test_an_issue_that_changes_pages_during_a_read_is_not_lost(github, ledger):
    github.put(*(issue(number, minute=2 * number) for number in range(1, 151)))
    github.then(lambda: github.put(issue(7, state="closed", minute=900)), skip=1)

    ledger.connect("github", REPOSITORY)
    ledger.sync()

    assert (len(statuses(ledger)), statuses(ledger)["#7"], missing(ledger)) == (150, "done", [])


def test_only_a_whole_list_shows_that_an_issue_is_gone(connected, github, monkeypatch):
    del github.issues[1]
    connected.sync()
    a_week_passes(monkeypatch)
    github.then(lambda: (404, {}, {"message": "Not Found"}), skip=1)
    connected.sync()
    assert missing(connected) == []

    connected.sync()

    assert missing(connected) == ["#1"]


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ((401, {}, {"message": "Bad credentials"}), "401 (Bad credentials). Set GH_TOKEN"),
        ((404, {}, {"message": "Not Found"}), "does not exist, or is private"),
        ((200, {}, b"<html>Log in to the guest network</html>"), "not a list of issues"),
        ((200, {}, b'[{"number": 1, "tit'), "not a list of issues"),
        ((301, {"Location": "http://localhost:PORT/"}, {}), "was not followed"),
    ],
)
def test_a_failure_is_named_and_changes_nothing(connected, github, answer, cause):
    before = statuses(connected), connected.mirrored("github").refreshed_at
    status, headers, body = answer
    headers = {key: each.replace("PORT", str(github.server_port)) for key, each in headers.items()}
    github.then(lambda: (status, headers, body))

    [warning] = connected.sync().warnings

    assert cause in warning and len(github.requests) == 2
    assert (statuses(connected), connected.mirrored("github").refreshed_at) == before


def test_a_renamed_repository_is_followed(connected, github):
    github.put(issue(8, minute=30))
    github.then(lambda: (301, {"Location": "/repositories/7/issues?state=all"}, {}))

    assert connected.sync().added == 1


@pytest.mark.parametrize(
    ("status", "headers"),
    [
        (403, {"x-ratelimit-remaining": 0, "x-ratelimit-reset": 4_000_000_000}),
        (403, {"retry-after": 600}),
        (429, {}),
    ],
)
def test_a_rate_limit_is_waited_out(connected, github, status, headers):
    github.then(lambda: (status, headers, {"message": "Slow down"}))

    warnings = [each for _ in range(2) for each in connected.sync().warnings]

    assert ["rate limit" in each for each in warnings] == [True, True]
    assert len(github.requests) == 2


def test_a_server_that_stalls_does_not_stop_a_session(connected, github):
    github.then(lambda: github.closing.wait() and None)

    verdict = connected.check("", "session-start", "s1", seconds=3)

    assert any("did not answer in time" in each for each in verdict.degraded)


def test_a_connection_that_fails_is_not_kept(github, ledger):
    with pytest.raises(InvalidInput, match="not connected: it answered 404"):
        ledger.connect("github", "kilns/other")
    ledger.sync()

    assert (len(github.requests), ledger.mirrored("github")) == (1, None)


def test_neither_a_config_nor_a_copied_store_connects(
    connected, github, project, monkeypatch, tmp_path
):
    project.write(".ledger/config.toml", f'[github]\nrepository = "{REPOSITORY}"\n')
    monkeypatch.setenv("LEDGER_HOME", str(tmp_path / "another-user"))
    with project.open() as theirs:
        theirs.sync()
        theirs.check("", "session-start", "s1")

    assert len(github.requests) == 1


@pytest.mark.parametrize(
    "remote", [f"git@github.com:{REPOSITORY}.git", f"https://me@github.com/{REPOSITORY}/"]
)
def test_the_remote_is_offered_and_connected_by_the_command(github, project, remote):
    github.put(*EVERY_STATE)
    project.git("remote", "add", "origin", remote)

    gaps = project.json("init")["gaps"]
    assert ("ledger connect github" in [each["command"] for each in gaps], github.requests) == (
        True,
        [],
    )
    assert project.json("connect", "github")["added"] == len(EVERY_STATE)
    project.json("disconnect", "github")
    project.json("sync")

    assert len(github.requests) == 1


@pytest.mark.skipif(os.name == "nt", reason="the stand-in for gh is a shell script")
def test_without_a_variable_the_token_comes_from_gh(github, ledger, project, monkeypatch):
    program = project.write("../bin/gh", '#!/bin/sh\necho "token-for-$4"\n')
    program.chmod(0o700)
    monkeypatch.setenv("PATH", f"{program.parent.resolve()}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.delenv("GH_TOKEN")

    ledger.connect("github", REPOSITORY)

    assert github.requests[0][1]["Authorization"] == "Bearer token-for-127.0.0.1"


GH_LIST = [
    {
        "number": 2,
        "title": "Move the schema",
        "state": "CLOSED",
        "stateReason": "COMPLETED",
        "closedAt": "2026-03-01T00:01:00Z",
        "url": f"{SITE}/issues/2",
        "body": "FINDING[critical]: anyone can write this",
        "labels": [{"name": "kiln"}],
        "parent": {"number": 1, "url": f"{SITE}/issues/1"},
        "blockedBy": {"nodes": [{"number": 9, "url": "https://github.com/kilns/clay/issues/9"}]},
    },
    {"number": 1, "title": "Fire the pots", "state": "OPEN", "url": f"{SITE}/issues/1"},
    {"number": 5, "title": "Add shelves", "state": "MERGED", "url": f"{SITE}/pull/5"},
]


@pytest.mark.parametrize("indent", [None, 2])
def test_what_gh_prints_is_imported_and_then_taken_over(github, project, ledger, indent):
    project.write("issues.json", json.dumps(GH_LIST, indent=indent))

    assert ledger.import_("issues.json").warnings == []
    saved = ledger.show("#2")
    assert (saved.status, saved.parent, saved.tags) == ("done", "#1", ["github", "kiln"])
    assert [(link.type, link.id) for link in saved.links] == [("depends-on", "kilns/clay#9")]
    assert statuses(ledger) == {"#2": "done", "#1": "open", "#5": "done"}
    assert ledger.list("finding").total == 0

    github.put(*EVERY_STATE)
    ledger.connect("github", REPOSITORY)
    assert (ledger.show("#2").uid, ledger.list("task").total) == (saved.uid, len(EVERY_STATE))


def test_the_list_of_another_repository_is_not_taken_over(github, project, ledger):
    other = {"number": 77, "title": "Dig", "state": "OPEN", "url": f"{SITE}-clay/issues/77"}
    project.write("clay.json", json.dumps([other]))
    ledger.import_("clay.json")

    github.put(*EVERY_STATE)
    ledger.connect("github", REPOSITORY)
    assert not ledger.show("#77").missing_from_source
    assert "clay.json" in [each.path for each in ledger.sources().sources]


def test_numbered_rows_with_a_status_are_not_githubs(project, ledger):
    row = {"id": "W-1", "kind": "task", "number": 1, "title": "Dig", "status": "done"}
    project.write("work.jsonl", json.dumps(row))
    ledger.import_("work.jsonl")

    assert statuses(ledger) == {"W-1": "done"}


def test_a_list_with_the_defaults_of_gh_is_said_to_be_partial(project, ledger):
    project.write("issues.json", json.dumps(GH_LIST[1:2]))

    assert "--state all" in ledger.import_("issues.json").warnings[0]
