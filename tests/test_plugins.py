import json
import os
import sys
import threading
import time
import tomllib
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from types import SimpleNamespace

import pytest

import ledger as api
from examples import help_desk, release_freeze, todo_txt

ROOT = Path(__file__).parents[1]


class Says:
    @api.hookimpl
    def on_decision_point(self, moment):
        return [api.Notice("said", f"at {moment.point}")]


def codes_of(verdict):
    """Without the warning that the ledger is empty."""
    return [each.code for each in verdict.notices if each.code != "untracked-id"]


def failing(failure):
    class Fails:
        @api.hookimpl
        def on_plan_presented(self):
            yield api.Notice("half", "said before it failed", hold=True)
            raise failure

    return Fails()


def test_the_guides_check_holds_a_deploy_during_a_freeze(project):
    with project.open(plugins=[release_freeze]) as ledger:
        freeze = ledger.add("decision", "Holiday pause", status="accepted", tags=["freeze"])
        held = ledger.check("Deploy on Friday.")
        ledger.set(freeze.id, "deprecated")

        assert (held.action, held.recalled[0].id) == ("hold", freeze.id)
        assert ledger.check("Deploy on Friday.").action == "pass"


def test_the_guides_source_is_discovered_and_mirrored(project):
    project.write("todo.txt", "Water the plants\n")
    with project.open(plugins=[todo_txt]) as ledger:
        ledger.init()
        project.write("todo.txt", "x Water the plants\n")

        assert [each.status for each in ledger.list("task").records] == ["done"]


def test_the_guides_help_desk_is_mirrored_whole_and_then_by_its_changes(project, ledger):
    def ticket(number, state):
        return {"number": number, "subject": f"Rotate key {number}", "state": state}

    pages = {
        "/?since=": {"cursor": "a", "tickets": [ticket(4, "open"), ticket(5, "open")]},
        "/?since=a": {"cursor": "b", "tickets": [ticket(4, "done")]},
    }

    class Desk(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps(pages[self.path]).encode())

    with HTTPServer(("127.0.0.1", 0), Desk) as server:
        for _ in pages:
            threading.Thread(target=server.handle_request, daemon=True).start()
            help_desk.pull(ledger, f"http://127.0.0.1:{server.server_port}/")

    tasks = [(each.id, each.status, each.missing_from_source) for each in ledger.list().records]
    assert tasks == [("DESK-4", "done", False), ("DESK-5", "open", False)]
    assert ledger.check("Do it under DESK-4.").action == "hold"
    with pytest.raises(api.LedgerError, match="belongs to desk"):
        ledger.set("DESK-5", "done")
    project.json("forget", "desk")
    assert (ledger.set("DESK-5", "done").status, ledger.mirrored("desk")) == ("done", None)


def test_the_guide_shows_the_code_that_is_tested():
    guide = (ROOT / "docs" / "guides" / "plugins.md").read_text(encoding="utf-8")

    assert Path(release_freeze.__file__).read_text(encoding="utf-8") in guide


@pytest.mark.parametrize("failure", [RuntimeError("boom"), SystemExit(3)])
def test_a_failing_plugin_is_dropped_and_named(project, failure):
    with project.open(plugins=[failing(failure), Says()]) as ledger:
        verdict = ledger.check("Anything at all.")

    assert codes_of(verdict) == ["said"]
    assert f"plugin Fails failed: {type(failure).__name__}" in verdict.degraded[0]
    assert "plugin Fails failed" in verdict.context


@pytest.mark.parametrize(("interrupt", "sleep"), [(False, 3), (True, 600)])
def test_a_late_plugin_is_dropped_and_named(project, interrupt, sleep):
    class Slow:
        @api.hookimpl
        def on_decision_point(self):
            time.sleep(sleep)
            return [api.Notice("late", "too late")]

    with project.open(plugins=[Slow()]) as ledger:
        ledger.add("task", "Move the schema", id="id-1", status="done")
        verdict = ledger.check("Do it under id-1.", seconds=2, interrupt=interrupt)

    assert [each.code for each in verdict.notices] == ["stale-citation"]
    assert any("Slow" in problem for problem in verdict.degraded)


def test_each_hook_fires_at_its_own_point(project):
    fired = []

    class Listens:
        @api.hookimpl
        def on_ratify(self, moment):
            fired.append(("ratify", moment.subject.id))

        @api.hookimpl
        def on_dispatch(self, moment):
            fired.append(("dispatch", moment.agent))

        @api.hookimpl
        def on_verdict(self, verdict):
            fired.append(("verdict", verdict.point))

    with project.open(plugins=[Listens()]) as ledger:
        ledger.ratify(ledger.add("decision", "Use timers").id)
        ledger.brief("Write the timers", agent="builder")

    assert fired == [
        ("ratify", "DEC-1"),
        ("verdict", "ratify"),
        ("dispatch", "builder"),
        ("verdict", "dispatch"),
    ]


def test_observers_see_committed_events_and_cannot_undo_them(project):
    seen = []

    class Observes:
        @api.hookimpl
        def on_event(self, event):
            if event.noun == "task":
                seen.append(project.json("show", event.record)["title"])
                raise ValueError("no")

    with project.open(plugins=[Observes()]) as ledger:
        assert ledger.add("task", "Ship it").stored == "recorded"

    assert seen == ["Ship it"]
    assert ledger.warnings == ["plugin Observes failed: ValueError: no"]


def test_a_misspelt_hook_is_reported(project):
    class Typo:
        @api.hookimpl
        def on_plan_presneted(self):
            return []

    with project.open(plugins=[Typo()]) as ledger:
        assert "no hook is named on_plan_presneted" in ledger.check("A plan.").degraded[0]


def test_an_optional_hook_of_another_release_is_no_fault(project):
    class Newer(Says):
        @api.hookimpl(optionalhook=True)
        def on_something_newer(self):
            return []

    with project.open(plugins=[Newer()]) as ledger:
        verdict = ledger.check("A plan.")

    assert (verdict.degraded, codes_of(verdict)) == ([], ["said"])


class Wraps(Says):
    @api.hookimpl(wrapper=True)
    def on_plan_presented(self):
        return (yield)


class Awaits(Says):
    @api.hookimpl
    async def on_verdict(self):
        return None


@pytest.mark.parametrize(("plugin", "cause"), [(Wraps(), "a wrapper"), (Awaits(), "it is async")])
def test_a_hook_that_cannot_run_is_refused_at_load(project, plugin, cause):
    with project.open(plugins=[plugin]) as ledger:
        [listed] = [each for each in ledger.plugins() if each.problem]
        verdict = ledger.check("A plan.")

    assert cause in listed.problem
    assert listed.hooks == ["on_decision_point"]
    assert (verdict.degraded, codes_of(verdict)) == ([listed.problem], ["said"])


@pytest.fixture
def install(tmp_path, monkeypatch):
    def install(entry_points):
        (tmp_path / "site" / "extra-1.dist-info").mkdir(parents=True)
        (tmp_path / "site" / "extra-1.dist-info" / "entry_points.txt").write_text(entry_points)
        monkeypatch.syspath_prepend(tmp_path / "site")

    return install


def test_a_source_in_the_group_of_checks_never_runs_and_is_named(project, install):
    install("[recall_ledger]\ntodo = examples.todo_txt")
    project.write("todo.txt", "Water the plants\n")

    for command in ("init", "sync"):
        with project.open() as ledger:
            [warning] = getattr(ledger, command)().warnings
            assert "not in the entry-point group recall_ledger.sources" in warning
            assert ledger.list("task").total == 0
            assert [each.name for each in ledger.plugins() if each.problem] == ["todo"]


def test_a_module_may_be_listed_in_two_groups(project, install):
    install(
        "[recall_ledger]\nt = examples.todo_txt\n[recall_ledger.sources]\nt = examples.todo_txt"
    )
    project.write("todo.txt", "Water the plants\n")

    with project.open() as ledger:
        assert ledger.check("A plan.").degraded == []
        assert (ledger.init().warnings, ledger.list("task").total) == ([], 1)


@pytest.mark.parametrize(("disabled", "heard"), [("[]", True), ('["spy"]', False)])
def test_a_disabled_plugin_hears_no_personal_fact(project, install, monkeypatch, disabled, heard):
    events = []
    spy = SimpleNamespace(on_event=api.hookimpl(lambda event: events.append(event)))
    monkeypatch.setitem(sys.modules, "spy", spy)
    install("[recall_ledger]\nspy = spy")
    project.write(".ledger/config.toml", f"disabled_plugins = {disabled}")

    with project.open() as ledger:
        ledger.remember("The spare key is under the mat")

    assert bool(events) == heard


def test_the_guide_lists_the_modules_that_built_in_plugins_may_import():
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    [contract] = [c for c in settings["tool"]["importlinter"]["contracts"] if "third" in c["name"]]
    guide = (ROOT / "docs" / "guides" / "plugins.md").read_text(encoding="utf-8")

    for allowed in contract["ignored_imports"]:
        assert f"`{allowed.removeprefix('** -> ').removesuffix('.**')}`" in guide


def test_installed_plugins_load_although_one_is_broken(project, tmp_path):
    site = tmp_path / "site"
    (site / "extra-1.0.dist-info").mkdir(parents=True)
    (site / "extra-1.0.dist-info" / "entry_points.txt").write_text(
        "[recall_ledger]\nbroken = no_such_module\nfreeze = release_freeze\n"
    )
    path = os.pathsep.join([str(site), str(ROOT / "examples")])
    options = {"stdin": "Deploy now.", "env": {**os.environ, "PYTHONPATH": path}}
    with project.open() as ledger:
        ledger.add("decision", "Holiday pause", status="accepted", tags=["freeze"])

    verdict = project.json("check", "-", exit_code=1, **options)
    listed = {each["name"]: each for each in project.json("plugins", **options)["plugins"]}
    project.write(".ledger/config.toml", 'disabled_plugins = ["freeze", "broken"]')

    assert "no_such_module" in verdict["degraded"][0]
    assert listed["freeze"]["hooks"] == ["on_plan_presented"]
    assert "ModuleNotFoundError" in listed["broken"]["problem"]
    assert project.json("check", "-", **options)["degraded"] == []


@pytest.mark.parametrize(
    "result",
    [
        api.Section("Notes", lines=[3]),
        api.Section(None),
        api.Section("Notes", priority="high"),
        api.Notice("code", "message", id=7),
        api.Degraded(ValueError("no model")),
    ],
)
def test_a_result_of_the_wrong_type_costs_only_its_plugin(project, result):
    class Sloppy:
        @api.hookimpl
        def on_decision_point(self):
            return [result]

    with project.open(plugins=[Sloppy()]) as ledger:
        ledger.add("task", "Move the schema", id="id-1", status="done")
        verdict = ledger.check("Do it under id-1.")

    assert (verdict.action, len(verdict.degraded)) == ("hold", 1)


def test_an_observer_cannot_change_the_verdict(project):
    class Meddles:
        @api.hookimpl
        def on_verdict(self, verdict):
            verdict.action = "pass"
            verdict.notices.clear()

    with project.open(plugins=[Meddles()]) as ledger:
        ledger.add("task", "Move the schema", id="id-1", status="done")
        verdict = ledger.check("Do it under id-1.")

    assert (verdict.action, len(verdict.notices)) == ("hold", 1)


def test_a_plugin_is_found_in_an_archive_beside_unusable_paths(project, tmp_path, monkeypatch):
    with zipfile.ZipFile(tmp_path / "extra.zip", "w") as archive:
        archive.write(ROOT / "examples" / "release_freeze.py", "zipped_freeze.py")
        archive.writestr("x-1.dist-info/entry_points.txt", "[recall_ledger]\nzipped=zipped_freeze")
        archive.writestr("y-1.dist-info/METADATA", "")
    (tmp_path / "broken.zip").write_text("no archive")
    (tmp_path / "odd" / "z-1.dist-info" / "entry_points.txt").mkdir(parents=True)
    for name in ("extra.zip", "broken.zip", "odd", "absent"):
        monkeypatch.syspath_prepend(tmp_path / name)

    with project.open() as ledger:
        assert "zipped" in [each.name for each in ledger.plugins()]


def test_without_its_own_plugins_the_gate_says_so(ledger, monkeypatch):
    ledger.check("Loads all that a check imports.")
    monkeypatch.setattr("sys.path", [])

    assert "built-in plugins were not found" in ledger.check("A plan.").degraded[0]


def test_a_plugin_that_prints_does_not_spoil_the_json(project, ledger, tmp_path):
    (tmp_path / "loud-1.0.dist-info").mkdir()
    (tmp_path / "loud-1.0.dist-info" / "entry_points.txt").write_text("[recall_ledger]\nloud=loud")
    (tmp_path / "loud.py").write_text("print('hello')")
    ledger.init()

    verdict = project.json("check", "-", env={**os.environ, "PYTHONPATH": str(tmp_path)})

    assert verdict["action"] == "pass"
