"""Finds plugins and calls them one at a time, so that none can break another."""

import os
import sys
import threading
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import pluggy

from ledger import hookspecs

if TYPE_CHECKING:
    from importlib.resources.abc import Traversable

CHECKS = "recall_ledger"
SOURCES = "recall_ledger.sources"
CONSUMERS = "recall_ledger.consumers"
HOSTS = "recall_ledger.hosts"
COMMANDS = "recall_ledger.commands"
BARE_COMMANDS = "recall_ledger.bare_commands"

_OWN_DISTRIBUTION = "recall_ledger-"
_METADATA = (".dist-info", ".egg-info")
_ARCHIVES = (".zip", ".whl", ".pyz")


class EntryPoint(NamedTuple):
    group: str
    name: str
    target: str

    def load(self) -> Any:
        module, _, attributes = self.target.partition("[")[0].strip().partition(":")
        loaded = import_module(module)
        for attribute in filter(None, attributes.split(".")):
            loaded = getattr(loaded, attribute)
        return loaded


@dataclass(slots=True, frozen=True)
class PluginInfo:
    name: str
    hooks: list[str]
    problem: str | None = None


class Implementation(NamedTuple):
    plugin: str
    hook: pluggy.HookImpl
    rank: tuple[int, ...]

    def __call__(self, **arguments: Any) -> Any:
        wanted = (*self.hook.argnames, *self.hook.kwargnames)
        return self.hook.function(**{key: arguments[key] for key in wanted if key in arguments})


def entry_points() -> tuple[EntryPoint, ...]:
    """Ours first. Read directly: `importlib.metadata` would add a third to a hook's run time."""
    return _entry_points_on(tuple(each for each in sys.path if each and isinstance(each, str)))


@cache
def _entry_points_on(search_path: tuple[str, ...]) -> tuple[EntryPoint, ...]:
    distributions: dict[str, Traversable] = {}
    for place in search_path:
        for distribution in _distributions_in(place):
            name = distribution.name.rpartition(".")[0].partition("-")[0] + "-"
            distributions.setdefault(name.lower(), distribution)
    names = sorted(distributions, key=lambda name: (name != _OWN_DISTRIBUTION, name))
    return tuple(point for name in names for point in _declared_in(distributions[name]))


def _distributions_in(place: str) -> "list[Traversable]":
    """None where Python could import nothing either: in what is missing or unreadable."""
    try:
        if place.endswith(_ARCHIVES) and Path(place).is_file():
            import zipfile

            inside = zipfile.Path(place).iterdir() if zipfile.is_zipfile(place) else ()
            return [each for each in inside if each.name.endswith(_METADATA)]
        return [Path(each.path) for each in os.scandir(place) if each.name.endswith(_METADATA)]
    except (OSError, ValueError):
        return []


def _declared_in(distribution: "Traversable") -> Iterator[EntryPoint]:
    try:
        text = (distribution / "entry_points.txt").read_bytes().decode(errors="replace")
    except (OSError, KeyError):
        return
    group = ""
    for line in map(str.strip, text.splitlines() if CHECKS in text else ()):
        if line.startswith("["):
            group = line.strip("[]")
        elif group.startswith(CHECKS) and "=" in line and not line.startswith(("#", ";")):
            name, _, target = line.partition("=")
            yield EntryPoint(group, name.strip(), target.strip())


def describe_failure(plugin: str, error: BaseException) -> str:
    return f"plugin {plugin} failed: {type(error).__name__}: {error}"


class Plugins:
    """Groups load on first use. A plugin that cannot load is left out and named in `problems`."""

    def __init__(self, given: Iterable[object] = (), disabled: Iterable[str] = ()) -> None:
        self._manager = pluggy.PluginManager(hookspecs.PROJECT)
        self._manager.add_hookspecs(hookspecs)
        self._disabled = set(disabled)
        self._loaded: set[str] = set()
        self._ordered: dict[tuple[str, str], list[Implementation]] = {}
        self._loading = threading.RLock()
        self._problems: dict[str, tuple[str, str]] = {}
        self._given = [self._register(CHECKS, _name_of(plugin), plugin) for plugin in given]

    def implementations(self, group: str, hook: str) -> list[Implementation]:
        """In calling order: `tryfirst`, ours, installed ones, given ones, `trylast`."""
        with self._loading:
            if (group, hook) not in self._ordered:
                self._load(group)
                self._ordered[group, hook] = self._in_order(hook)
            return self._ordered[group, hook]

    def _in_order(self, hook: str) -> list[Implementation]:
        order = [name for name, _ in self._manager.list_name_plugin()]
        found = [
            Implementation(
                name := each.plugin_name,
                each,
                (each.trylast - each.tryfirst, name in self._given, order.index(name)),
            )
            for each in getattr(self._manager.hook, hook).get_hookimpls()
        ]
        return sorted(found, key=lambda each: each.rank)

    def collect(self, group: str, hook: str, problems: list[str], **arguments: Any) -> list[Any]:
        """What each implementation returned, other than None. Failures are added to `problems`."""
        results = []
        for implementation in self.implementations(group, hook):
            try:
                result = implementation(**arguments)
                results.append(list(result) if isinstance(result, Iterator) else result)
            except (Exception, SystemExit) as error:
                problems.append(describe_failure(implementation.plugin, error))
        return [result for result in results if result is not None]

    def problems(self, group: str) -> list[str]:
        self._load(group)
        found = [problem for owner, problem in self._problems.values() if owner == group]
        if not any(point.group == CHECKS for point in entry_points()):
            # Otherwise every plan would pass, and nothing would say why.
            found.append("the built-in plugins were not found: install recall-ledger as a package")
        return found

    def describe(self) -> list[PluginInfo]:
        for group in (CHECKS, SOURCES, CONSUMERS, HOSTS):
            self._load(group)
        working = {
            name: [caller.name for caller in self._manager.get_hookcallers(plugin) or ()]
            for name, plugin in self._manager.list_name_plugin()
        }
        return [
            PluginInfo(name, working.get(name, []), self._problems.get(name, ("", None))[1])
            for name in {**working, **self._problems}
        ]

    def _load(self, group: str) -> None:
        with self._loading:
            if group not in self._loaded:
                self._loaded.add(group)
                for point in entry_points():
                    if point.group == group:
                        self._load_entry(point)

    def _load_entry(self, point: EntryPoint) -> None:
        if point.name in self._disabled:
            return
        try:
            plugin = point.load()
        except (Exception, SystemExit) as error:
            self._problems[point.name] = (point.group, describe_failure(point.name, error))
            return
        if not (members := getattr(plugin, "__plugin_package__", False)):
            self._register(point.group, point.name, plugin)
            return
        if not isinstance(members, dict):
            paths = sorted(Path(plugin.__path__[0]).glob("[a-z]*.py"))
            members = {path.stem: path.stem for path in paths}
        for name, module in members.items():
            target = f"{plugin.__name__}.{module}"
            self._load_entry(EntryPoint(point.group, f"{point.name}.{name}", target))

    def _register(self, group: str, name: str, plugin: object) -> str:
        if self._manager.is_registered(plugin):
            return name
        self._ordered = {}
        while self._manager.has_plugin(name):
            name += "+"
        try:
            self._manager.register(plugin, name)
        except Exception as error:
            self._manager.unregister(name=name)
            self._problems[name] = (group, describe_failure(name, error))
            return name
        # pluggy says nothing of a misspelt hook, which would then never run.
        callers = self._manager.get_hookcallers(plugin) or ()
        if unknown := [caller.name for caller in callers if not caller.has_spec()]:
            self._problems[name] = (group, f"plugin {name}: no hook is named {unknown[0]}")
        return name


def _name_of(plugin: object) -> str:
    return str(getattr(plugin, "__name__", type(plugin).__name__))
