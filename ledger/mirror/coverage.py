"""Says what is mirrored here, and what is not, each gap with the command that closes it."""

import shlex
from collections import Counter
from collections.abc import Iterator

from ledger.git import git_fault
from ledger.mirror.budget import Budget
from ledger.mirror.cited_prefixes import about_prefixes, unsourced_prefixes
from ledger.mirror.scan.cache import Cache
from ledger.mirror.scan.discovery import ignored_sources, project_files, settings_files
from ledger.mirror.scan.formats import Formats
from ledger.mirror.scan.places import Places
from ledger.mirror.scan.services import service_states
from ledger.mirror.scan.survey import Workspace
from ledger.mirror.scan.unread_places import UnreadPlace, unread_places
from ledger.model.coverage import Coverage, Covered, Gap, Inventory
from ledger.plugins import CHECKS, HOSTS, SOURCES
from ledger.store.reader import Reader, Where

_CALLED = {
    "submodule": "The submodule",
    "repository": "The repository",
    "link": "The linked folder",
    "sibling": "The neighbouring repository",
}


def coverage_of(workspace: Workspace) -> Coverage:
    places, cache, reader = workspace.places(), workspace.cache(), workspace.store.reader
    formats = Formats(workspace.plugins)
    formats.use_settings(settings_files(places, cache.seen.get("tool_settings", ())))
    services = service_states(workspace.store)
    covered = _by_format(cache) + [
        Covered(each.name, 0, reader.count(Where(source_uid=uid)), each.refreshed_at)
        for uid, each in services.items()
    ]
    location = places.location
    files = project_files(places, Budget())
    sources = {path for path, entry in cache.entries() if not entry.skipped}
    sources |= {each.name for each in services.values()}
    inventory = Inventory(location.root, location.main_root, files, sources, places.forgotten)
    gaps = [
        *_of_the_setup(places, cache),
        *map(_of_a_place, unread_places(places, formats, files)),
        *_of_ignored_files(places, formats),
        *_from_plugins(workspace, inventory),
        *_of_the_records(reader),
    ]
    return Coverage(covered, gaps)


def _by_format(cache: Cache) -> list[Covered]:
    files, records = Counter[str](), Counter[str]()
    for _, entry in cache.entries():
        if entry.records and not entry.skipped:
            files[entry.format] += 1
            records[entry.format] += entry.records
    return [Covered(name, files[name], count) for name, count in records.most_common()]


def _of_the_setup(places: Places, cache: Cache) -> Iterator[Gap]:
    if not places.discovers:
        yield Gap("no-discovery", "Only the files that you have named are read.", "ledger init")
    if places.location.git_dir and (fault := git_fault(places.location.root)):
        yield Gap("git", f"Branches and history are not followed. {fault.cause}", fault.command)
    if waiting := places.unapproved():
        message = f"Sources outside the project wait for your approval: {', '.join(waiting)}."
        yield Gap("untrusted", message, "ledger trust", offer=True)
    if cache.faults:
        message = f"{len(cache.faults):,} source file(s) can no longer be read."
        yield Gap("unreadable", message, "ledger sources")


def _of_a_place(place: UnreadPlace) -> Gap:
    subject = f"{_CALLED[place.kind]} {place.path}"
    if not place.files:
        command = shlex.join(["git", "submodule", "update", "--init", "--", place.path])
        return Gap(place.kind, f"{subject} is not checked out, and may hold notes.", command)
    example = place.files[0].removeprefix(f"{place.path}/")
    what = example if len(place.files) == 1 else f"{len(place.files):,} files, such as {example}"
    message = f"{subject} is not read. It holds {what}."
    return Gap(place.kind, message, _importing(place.to_import()), offer=True)


def _of_ignored_files(places: Places, formats: Formats) -> Iterator[Gap]:
    for path, files in ignored_sources(places, formats, Budget()).items():
        command = _importing(UnreadPlace("ignored", path, files).to_import())
        yield Gap("ignored", f"git ignores {path}, so it is not read.", command, offer=True)


def _from_plugins(workspace: Workspace, inventory: Inventory) -> Iterator[Gap]:
    plugins, failures = workspace.plugins, list[str]()
    for group in (SOURCES, HOSTS):
        plugins.problems(group)  # Loads it: a plugin of any group may know of a gap.
    for answer in plugins.collect(CHECKS, "find_gaps", failures, project=inventory):
        for gap in answer if isinstance(answer, list | tuple) else [answer]:
            if isinstance(gap, Gap):
                yield gap
            else:
                failures.append(f"find_gaps gave {gap!r}, which is no Gap")
    for failure in failures:
        yield Gap("plugin", f"Some gaps may be missing here: {failure}.", "ledger plugins")


def _of_the_records(reader: Reader) -> Iterator[Gap]:
    if unsourced := unsourced_prefixes(reader):
        yield Gap("unsourced-ids", about_prefixes(unsourced), "ledger import PATH")
    kinds = {kind for kind, _ in reader.counts()}
    if "task" not in kinds:
        message = "No task is known, so no plan can be held for reviving finished work."
        yield Gap("no-tasks", message, "ledger import PATH")
    if "decision" not in kinds:
        message = "No decision is known, so no plan can be held for going against one."
        yield Gap("no-decisions", message, 'ledger add decision "TITLE"')


def _importing(paths: list[str]) -> str:
    return shlex.join(["ledger", "import", *(f"./{p}" if p[0] in "-~" else p for p in paths)])
