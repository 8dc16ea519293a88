from importlib import import_module
from pathlib import Path

import pytest

import ledger_checks
from ledger import Moment
from ledger.model.verdicts import POINTS


def test_every_check_in_the_package_is_listed_as_a_plugin():
    folder = Path(ledger_checks.__file__).parent
    with_hooks = {
        path.relative_to(folder).parts[0].removesuffix(".py")
        for path in folder.rglob("*.py")
        if "@hookimpl" in path.read_text(encoding="utf-8")
    }
    assert with_hooks == set(ledger_checks.__plugin_package__)


@pytest.mark.parametrize(("name", "points"), ledger_checks.__plugin_points__.items())
def test_a_check_does_nothing_at_the_points_that_do_not_load_it(name, points):
    module = import_module(f"ledger_checks.{name}")
    hooks = {key for key, value in vars(module).items() if hasattr(value, "recall_ledger_impl")}

    assert hooks in ({"on_decision_point"}, {"on_plan_presented"})
    if hooks == {"on_plan_presented"}:
        assert points == {"plan"}
        return
    for point in {*POINTS} - points:
        moment = Moment(point, "Why did ADR-1 drop src/queue.py? KeyError: 'x'", paths=("a.py",))
        assert not list(module.on_decision_point(moment, memory=None) or ())
