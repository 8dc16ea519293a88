"""Finds plugins and calls them one at a time, so that none can break another."""

import inspect
import os
import sys
import threading
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

import pluggy

from ledger import hookspecs

CHECKS = "recall_ledger"
SOURCES = "recall_ledger.sources"
CONSUMERS = "recall_ledger.consumers"
HOSTS = "recall_ledger.hosts"
COMMANDS = "recall_ledger.commands"
BARE_COMMANDS = "recall_ledger.bare_commands"

# Every other hook belongs to CHECKS.
_GROUP_OF_HOOK = {
    "register_sources": SOURCES,
    "register_services": SOURCES,
    "read_note": SOURCES,
    "register_consumers": CONSUMERS,
    "register_hosts": HOSTS,
    "register_commands": COMMANDS,
}
_HOOK_GROUPS = (CHECKS, SOURCES, CONSUMERS, HOSTS, COMMANDS)
_OWN_DISTRIBUTION = "recall_ledger-"
_METADATA = (".dist-info", ".egg-info")
_FILE = "entry_points.txt"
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
    """One line of `ledger plugins`."""

    name: str
    hooks: list[str]
    problem: str | None = None


class _Problem(NamedTuple):
    plugin: str
    groups: Collection[str]
    """Those whose users are told."""
    message: str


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
    texts: dict[str, str] = {}
    for place in search_path:
        for folder, text in _entry_point_files(place):
            texts.setdefault(folder.rpartition(".")[0].partition("-")[0].lower() + "-", text)
    ours = [name for name, text in texts.items() if CHECKS in text]
    ours.sort(key=lambda name: (name != _OWN_DISTRIBUTION, name))
    return tuple(point for name in ours for point in _declared_in(texts[name]))


def _entry_point_files(place: str) -> list[tuple[str, str]]:
    """Each distribution's folder and text. None where Python could import nothing either."""
    try:
        if place.endswith(_ARCHIVES) and Path(place).is_file():
            import zipfile

            inside = zipfile.Path(place).iterdir() if zipfile.is_zipfile(place) else ()
            files = {each.name: each / _FILE for each in inside if each.name.endswith(_METADATA)}
            return [
                (name, file.read_text("utf-8", "replace") if file.exists() else "")
                for name, file in files.items()
            ]
        folders = [name for name in os.listdir(place) if name.endswith(_METADATA)]  # noqa: PTH208
    except (OSError, ValueError):
        return []
    return [(name, _text_of(f"{place}/{name}/{_FILE}")) for name in folders]


def _text_of(path: str) -> str:
    try:
        with open(path, "rb", buffering=0) as file:  # noqa: PTH123 - a third of pathlib's time
            return file.read().decode(errors="replace")
    except OSError:
        return ""


def _declared_in(text: str) -> Iterator[EntryPoint]:
    group = ""
    for line in map(str.strip, text.splitlines()):
        if line.startswith("["):
            group = line.strip("[]")
        elif group.startswith(CHECKS) and "=" in line and not line.startswith(("#", ";")):
            name, _, target = line.partition("=")
            yield EntryPoint(group, name.strip(), target.strip())


def describe_failure(plugin: str, error: BaseException) -> str:
    return f"plugin {plugin} failed: {type(error).__name__}: {error}"


class _Manager(pluggy.PluginManager):
    def parse_hookimpl_opts(self, plugin: object, name: str) -> pluggy.HookimplOpts | None:
        """pluggy's careful look at every name of every module would be a tenth of a hook."""
        if isinstance(plugin, ModuleType) and name in vars(plugin):
            found = vars(plugin)[name]
            if not (callable(found) and hasattr(found, f"{self.project_name}_impl")):
                return None
        return super().parse_hookimpl_opts(plugin, name)


class Plugins:
    """Groups load on first use. What cannot run is left out, and named in `problems`."""

    def __init__(self, given: Iterable[object] = (), disabled: Iterable[str] = ()) -> None:
        self._disabled = set(disabled)
        self._loaded: set[str] = set()
        self._ordered: dict[tuple[str, str], list[Implementation]] = {}
        self._loading = threading.RLock()
        self._problems: list[_Problem] = []
        self._runnable: dict[str, list[str]] = {}
        """Each plugin's hooks, other than those that were refused."""
        self._waiting: list[tuple[EntryPoint, Collection[str], Collection[str]]] = []
        """Checks that are not imported yet, each with its groups and its decision points."""
        self._given = [self._register(_name_of(each), each, _HOOK_GROUPS) for each in given]

    @cached_property
    def _manager(self) -> _Manager:
        manager = _Manager(hookspecs.PROJECT)
        manager.add_hookspecs(hookspecs)
        return manager

    def implementations(self, group: str, hook: str) -> list[Implementation]:
        """In calling order: `tryfirst`, ours, installed ones, given ones, `trylast`."""
        with self._loading:
            if (group, hook) not in self._ordered:
                self._load(group)
                self._ordered[group, hook] = self._in_order(hook)
            return self._ordered[group, hook]

    def prepare_for(self, point: str | None) -> None:
        """Loads the checks that act only at some decision points: this one, or with None, any."""
        with self._loading:
            self._load(CHECKS)
            waiting, self._waiting = self._waiting, []
            for entry, groups, points in waiting:
                if point is None or point in points:
                    self._load_entry(entry, groups)
                else:
                    self._waiting.append((entry, groups, points))

    def _in_order(self, hook: str) -> list[Implementation]:
        order = [*self._runnable]
        found = [
            Implementation(
                name := each.plugin_name,
                each,
                (each.trylast - each.tryfirst, name in self._given, order.index(name)),
            )
            for each in getattr(self._manager.hook, hook).get_hookimpls()
            if hook in self._runnable[each.plugin_name]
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
        if group in (SOURCES, CONSUMERS):
            self._load(CHECKS)  # Where a plugin that was meant for this group is likeliest to be.
        found = [each.message for each in self._problems if group in each.groups]
        if not any(point.group == CHECKS for point in entry_points()):
            # Otherwise every plan would pass, and nothing would say why.
            found.append("the built-in plugins were not found: install recall-ledger as a package")
        return found

    def describe(self) -> list[PluginInfo]:
        for group in (CHECKS, SOURCES, CONSUMERS, HOSTS):
            self._load(group)
        self.prepare_for(None)
        faults: dict[str, list[str]] = {}
        for each in self._problems:
            faults.setdefault(each.plugin, []).append(each.message)
        return [
            PluginInfo(name, self._runnable.get(name, []), "; ".join(faults.get(name, ())) or None)
            for name in {**self._runnable, **faults}
        ]

    def _load(self, group: str) -> None:
        with self._loading:
            if group not in self._loaded:
                self._loaded.add(group)
                for point in entry_points():
                    if point.group == group:
                        groups = {e.group for e in entry_points() if e.target == point.target}
                        self._load_entry(point, groups)

    def _load_entry(self, point: EntryPoint, groups: Collection[str]) -> None:
        """`groups` are all that list it, since one module can be both a check and a source."""
        if point.name in self._disabled:
            return
        try:
            plugin = point.load()
        except (Exception, SystemExit) as error:
            failure = describe_failure(point.name, error)
            self._problems.append(_Problem(point.name, [point.group], failure))
            return
        if not (members := getattr(plugin, "__plugin_package__", False)):
            self._register(point.name, plugin, groups)
            return
        if not isinstance(members, dict):
            paths = sorted(Path(plugin.__path__[0]).glob("[a-z]*.py"))
            members = {path.stem: path.stem for path in paths}
        only_at = getattr(plugin, "__plugin_points__", {})
        for name, module in members.items():
            entry = EntryPoint(point.group, f"{point.name}.{name}", f"{plugin.__name__}.{module}")
            if name not in only_at:
                self._load_entry(entry, groups)
            elif entry.name not in self._disabled:
                self._runnable.setdefault(entry.name, [])  # It keeps its place in the order.
                self._waiting.append((entry, groups, only_at[name]))

    def _register(self, name: str, plugin: object, groups: Collection[str]) -> str:
        if self._manager.is_registered(plugin):
            return name
        self._ordered = {}
        while self._manager.has_plugin(name):
            name += "+"
        try:
            self._manager.register(plugin, name)
        except Exception as error:
            self._manager.unregister(name=name)
            self._problems.append(_Problem(name, groups, describe_failure(name, error)))
            return name
        self._runnable[name] = []
        for caller in self._manager.get_hookcallers(plugin) or ():
            own = [each for each in caller.get_hookimpls() if each.plugin is plugin]
            home = _GROUP_OF_HOOK.get(caller.name, CHECKS)
            if caller.name == "find_gaps":
                home = next((each for each in (SOURCES, HOSTS) if each in groups), home)
            if not caller.has_spec() and all(each.optionalhook for each in own):
                continue  # It is for another release.
            if refusal := _refusal(caller, own, None if home in groups else home):
                told = {home} if groups is _HOOK_GROUPS else {home, *groups}
                self._problems.append(_Problem(name, told, f"plugin {name}: {refusal}"))
            else:
                self._runnable[name].append(caller.name)
        return name


def _refusal(
    caller: pluggy.HookCaller, own: list[pluggy.HookImpl], missing_group: str | None
) -> str | None:
    """pluggy accepts each of these, and the hook would then fail or never run."""
    hook = caller.name
    if not caller.has_spec():
        return f"no hook is named {hook}"
    if missing_group:
        return (
            f"{hook} is not run, since the plugin is not in the entry-point group {missing_group}"
        )
    if any(each.wrapper or each.hookwrapper for each in own):
        return f"{hook} is not run, since a wrapper cannot wrap plugins that each run alone"
    is_async = (inspect.iscoroutinefunction, inspect.isasyncgenfunction)
    if any(test(each.function) for each in own for test in is_async):
        return f"{hook} is not run, since it is async; call asyncio.run in a plain function"
    return None


def _name_of(plugin: object) -> str:
    return str(getattr(plugin, "__name__", type(plugin).__name__))
