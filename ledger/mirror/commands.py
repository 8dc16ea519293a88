"""What the user asks of the mirror: `init`, `import`, `sync`, `sources`, `trust` and `forget`."""

import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path, PurePosixPath
from typing import BinaryIO

from ledger.errors import InvalidInput, StoreUnavailable, UnreadableSource
from ledger.mirror import registry
from ledger.mirror.cited_prefixes import about_prefixes, unsourced_prefixes
from ledger.mirror.diff.parsed_file import ParsedFile
from ledger.mirror.diff.statements import Keys
from ledger.mirror.diff.steps import releasing
from ledger.mirror.disagreements import disagreements
from ledger.mirror.reports import Discovery, Source, Sources, Trusted
from ledger.mirror.scan.cache import STANDARD_INPUT, Cache
from ledger.mirror.scan.discovery import ignored_sources
from ledger.mirror.scan.piped_input import piped
from ledger.mirror.scan.places import WHOLE_PROJECT, Place, lies_in
from ledger.mirror.scan.services import service_states
from ledger.mirror.scan.survey import Workspace
from ledger.mirror.sync.one_file import FileSync
from ledger.mirror.sync.sync_context import SyncContext
from ledger.mirror.sync.whole_pass import Request, Sync
from ledger.mirror.synced import Synced
from ledger.mirror.worktrees import counting, visit_all
from ledger.model.catalogue import Verb
from ledger.model.events import Actor
from ledger.model.sources import ImportReport, Skipped
from ledger.progress import Progress
from ledger.store.reader import Where

_CAUSES_IN_AN_ERROR = 5


def start_discovery(workspace: Workspace) -> int:
    """Returns the number of events that it took."""
    if workspace.places().discovers:
        return 0
    keys = Keys(workspace.store.reader.log.ledger_id)
    with workspace.store.transaction(
        Actor("file", branch=workspace.location.branch)
    ) as transaction:
        registry.note_place(transaction, keys, WHOLE_PROJECT, mirrored=True)
    return transaction.appended


def initialise(workspace: Workspace, progress: Progress) -> Synced[Discovery]:
    events = start_discovery(workspace)
    places, cache, changes = workspace.survey()
    context = SyncContext(workspace, places, cache, progress=progress)
    context.report.events += events
    sync = Sync(context, Request(named=lambda path: True))
    report = sync.run(changes._replace(rescan=True))
    report.skipped += [
        Skipped(path, "git ignores it. `ledger import` reads it anyway.")
        for path in ignored_sources(places, context.formats, context.budget)
    ]
    if unsourced := unsourced_prefixes(workspace.store.reader):
        advice = "If their records are kept elsewhere, `ledger import PATH` adds them."
        report.warnings.append(f"{about_prefixes(unsourced)} {advice}")
    report.warnings += [*places.problems, *cache.problems()]
    counting(report, visit_all(workspace))
    return context.result(Discovery.of(report, str(workspace.store.folder), [], unsourced))


def synchronise(
    workspace: Workspace, progress: Progress, *, force: bool = False
) -> Synced[ImportReport]:
    places, cache, changes = workspace.survey()
    context = SyncContext(workspace, places, cache, progress=progress, force=force)
    report = Sync(context, Request(thorough=True)).run(changes._replace(rescan=True))
    report.warnings += [*places.problems, *cache.problems()]
    counting(report, visit_all(workspace))
    report.warnings += disagreements(workspace.store.reader, places, cache)
    return context.result(report)


def import_paths(
    workspace: Workspace, paths: Sequence[Path], stream: BinaryIO | None, progress: Progress
) -> Synced[ImportReport]:
    """Raises `InvalidInput` if nothing at all could be read."""
    places, cache, changes = workspace.survey()
    context = SyncContext(workspace, places, cache, progress=progress)
    names = {name for path in dict.fromkeys(paths) if (name := _admitted(context, path))}
    if WHOLE_PROJECT in names:
        raise InvalidInput("That is the whole project.", "`ledger init` finds its sources.")
    has_read_stream = stream is not None and _take_stream(context, stream)
    sync = Sync(context, Request(lambda path: _is_among(path, names), only_named=True))
    sync.files.new_places = sorted(
        name for name in names if places.is_forgotten(name) or not places.root_of(name)
    )
    places.named.update(sync.files.new_places)
    places.forgotten -= names
    report = sync.run(changes._replace(rescan=True)) if names else context.finish()
    read = sync.files.mirrored
    for name in sorted(names):
        if any(lies_in(path, name) for path in ([name] if name in read else read)):
            _keep_approval(context, name)
        elif not any(lies_in(each.path, name) for each in report.skipped):
            report.skipped.append(Skipped(name, "It is an empty folder."))
    if not (read or has_read_stream):
        raise _nothing_read(report.skipped)
    return context.result(report)


def _admitted(context: SyncContext, path: Path) -> str | None:
    """Naming a path is approval to read it."""
    name = context.places.name_of(path)
    if name.encode(errors="replace").decode() != name:
        context.report.skipped.append(Skipped(ascii(name)[1:-1], "Its name is not valid UTF-8."))
    elif not os.path.lexists(path):
        context.report.skipped.append(Skipped(name, "It does not exist."))
    else:
        context.places.allow(name)
        return name
    return None


def _is_among(path: str, names: set[str]) -> bool:
    return path in names or any(str(folder) in names for folder in PurePosixPath(path).parents)


def _keep_approval(context: SyncContext, name: str) -> None:
    try:
        context.places.approve(name)
    except StoreUnavailable as error:
        context.report.warnings.append(str(error))


def _take_stream(context: SyncContext, stream: BinaryIO) -> bool:
    try:
        with piped(stream) as saved:
            saved.read()
            place = Place(STANDARD_INPUT)
            reading = ParsedFile(saved, place, True, context.formats, context.keys, context.budget)
            with context.writing():
                FileSync(context, reading, is_new_source=True, is_mirrored=False).run()
    except UnreadableSource as error:
        context.report.skipped.append(Skipped(STANDARD_INPUT, str(error)))
        return False
    return True


def _nothing_read(skipped: list[Skipped]) -> InvalidInput:
    causes = [f"{each.path}: {each.reason}" for each in skipped[:_CAUSES_IN_AN_ERROR]]
    if len(skipped) > len(causes):
        causes.append(f"And {len(skipped) - len(causes):,} more.")
    return InvalidInput(" ".join(["Nothing was imported.", *causes]))


def list_sources(workspace: Workspace) -> Sources:
    places, cache, _ = workspace.survey()
    found = [
        Source(path, entry.format or None, entry.records, entry.skipped or None)
        for path, entry in cache.entries()
        if entry.records or entry.skipped or (entry.format and not entry.is_document)
    ]
    found += [
        Source(root, None, 0, places.refusal(root) or "Nothing is there.")
        for root in places.roots
        if not any(lies_in(path, root) for path in cache.files)
    ]
    count = workspace.store.reader.count
    found += [
        Source(each.name, "service", count(Where(source_uid=uid)), None, each.refreshed_at)
        for uid, each in service_states(workspace.store).items()
    ]
    return Sources(sorted(found, key=lambda source: source.path), len(found))


def approve_config(workspace: Workspace, progress: Progress) -> Synced[Trusted]:
    places, _, _ = workspace.survey()
    waiting = places.unapproved()
    for path in waiting:
        places.approve(path)
    approved = [places.real_path(path).as_posix() for path in waiting]
    synced = synchronise(workspace, progress)
    return Synced(Trusted.of(synced.report, approved), accepted=synced.accepted, scans=synced.scans)


def forget(workspace: Workspace, path: Path, keep: bool) -> Synced[ImportReport]:
    """Its records stay, and from now on belong to the ledger."""
    places, cache, _ = workspace.survey()
    name, reader = places.name_of(path), workspace.store.reader
    paths = {uid: registry.path_of(reader, uid) for uid in reader.source_uids()}
    uids = [uid for uid, each in paths.items() if each and lies_in(each, name)]
    roots = [root for root in places.roots if lies_in(root, name)]
    is_known = uids or roots or any(lies_in(each, name) for each in cache.files)
    if name == WHOLE_PROJECT or not is_known:
        raise InvalidInput(f"{name} is not a source.", "`ledger sources` lists them.")
    context = SyncContext(workspace, places, cache)
    with context.writing():
        for place in {name, *roots}:
            registry.note_place(context.writer.transaction, context.keys, place, mirrored=False)
        for uid in uids:
            context.revise(uid, partial(releasing, keep=keep))
    for each in [each for each in cache.files if lies_in(each, name)]:
        cache.forget(each)
    cache.save()
    for root in roots:
        places.withdraw_approval(root)
    return context.result(context.finish())


def forget_service(workspace: Workspace, name: str, keep: bool) -> Synced[ImportReport]:
    refreshes = Cache.of_services(workspace.store.folder, workspace.store.reader.log)
    context = SyncContext(workspace, workspace.places(), refreshes)
    uid = context.keys.service_uid(name)
    if not registry.is_live_service(workspace.store.reader, uid):
        raise InvalidInput(f"{name} is not a source.", "`ledger sources` lists them.")
    with context.writing():
        context.writer.transaction.note(uid, Verb.FORGOTTEN.of("service"), {"mirrored": False})
        context.revise(uid, partial(releasing, keep=keep))
    refreshes.is_modified = refreshes.seen.pop(uid, None) is not None
    refreshes.save()
    return context.result(context.finish())
