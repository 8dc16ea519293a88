"""What the user asks for by name: `init`, `import`, `sync`, `trust` and `forget`."""

import os
import shutil
import tempfile
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from ledger import trust
from ledger.errors import InvalidInput, StoreUnavailable, UnreadableSource
from ledger.location import link_repository, unlink_repository
from ledger.mirror import Mirror, registry
from ledger.mirror.discovery import ignored_sources
from ledger.mirror.places import READ, WHOLE_PROJECT, Place, Places, lies_in
from ledger.mirror.prefixes import unsourced_prefixes
from ledger.mirror.reports import Discovery, Found, Source, Sources, Trusted
from ledger.mirror.snapshots import look_at
from ledger.mirror.syncing import Request, Sync
from ledger.model.sources import ImportReport, Skipped
from ledger.progress import Progress

STANDARD_INPUT = "-"
_CAUSES_IN_AN_ERROR = 5


def initialise(mirror: Mirror, progress: Progress) -> Discovery:
    places, cache, changes = mirror.survey()
    sync = Sync(mirror, places, cache, progress=progress)
    if not places.discovers:
        with sync.writing():
            registry.note_place(sync.writer.transaction, sync.keys, WHOLE_PROJECT, mirrored=True)
        places.named.add(WHOLE_PROJECT)
    report = sync.run(replace(changes, rescan=True), Request(lambda path: True, retry_skipped=True))
    report.skipped += ignored_sources(places, sync.formats, sync.budget)
    files, records = Counter[str](), Counter[str]()
    for entry in sync.read_well.values():
        files[entry.format] += 1
        records[entry.format] += entry.records
    found = [Found(name, files[name], count) for name, count in records.most_common()]
    unsourced = unsourced_prefixes(mirror.store.reader)
    if unsourced:
        cited = ", ".join(f"{prefix}- ({count:,} times)" for prefix, count in unsourced.items())
        report.warnings.append(
            f"These id prefixes are often cited, but no source has them: {cited}. "
            "If their records are kept elsewhere, `ledger import PATH` adds them."
        )
    report.warnings += places.problems
    return Discovery.of(report, str(mirror.store.folder), found, unsourced)


def synchronise(
    mirror: Mirror, progress: Progress, *, force: bool, retry: bool = True
) -> ImportReport:
    places, cache, changes = mirror.survey()
    sync = Sync(mirror, places, cache, progress=progress, force=force)
    report = sync.run(replace(changes, rescan=True), Request(retry_skipped=retry))
    report.warnings += [*places.problems, *cache.problems()]
    return report


def import_paths(
    mirror: Mirror, paths: Sequence[Path], stream: BinaryIO | None, progress: Progress
) -> ImportReport:
    """Raises `InvalidInput` if nothing at all could be read."""
    places, cache, changes = mirror.survey()
    sync = Sync(mirror, places, cache, progress=progress)
    has_read_stream = stream is not None and _take_stream(sync, stream)
    names = [name for path in dict.fromkeys(paths) if (name := _admitted(sync, path))]
    if WHOLE_PROJECT in names:
        raise InvalidInput("That is the whole project.", "`ledger init` finds its sources.")
    # A file that is found anyway needs no name of its own, unless it was forgotten.
    new = [name for name in names if places.is_forgotten(name) or not places.root_of(name)]
    places.named.update(names)
    places.forgotten.difference_update(names)
    wanted = set(names)

    def is_named(path: str) -> bool:
        return path in wanted or any(str(each.as_posix()) in wanted for each in Path(path).parents)

    request = Request(is_named, only_named=True, new_places=new)
    report = sync.run(replace(changes, rescan=True), request) if names else sync.finish()
    seen = [*sync.read_well, *(each.path for each in report.skipped)]
    for name in names:
        if (places.location.root / name).is_dir() and not any(lies_in(path, name) for path in seen):
            report.skipped.append(Skipped(name, "It is an empty folder."))
    if not (sync.read_well or has_read_stream):
        raise _nothing_read(report.skipped)
    for name in names:
        if not places.is_inside(places.real_path(name)) and any(
            lies_in(path, name) for path in sync.read_well
        ):
            try:
                _approve(places, name)
            except StoreUnavailable as error:
                report.warnings.append(str(error))
    return report


def approve_config(mirror: Mirror, progress: Progress) -> Trusted:
    places, _, _ = mirror.survey()
    waiting = places.unapproved()
    for path in waiting:
        _approve(places, path)
    approved = [places.real_path(path).as_posix() for path in waiting]
    return Trusted.of(synchronise(mirror, progress, force=False), approved)


def list_sources(mirror: Mirror) -> Sources:
    places, cache, _ = mirror.survey()
    found = [
        Source(path, entry.format or None, entry.records, entry.skipped or None)
        for path in cache.files
        if (entry := cache.entry(path))
    ]
    for root in places.roots:
        if not any(lies_in(path, root) for path in cache.files):
            found.append(Source(root, None, 0, places.refusal(root) or "Nothing is there."))
    return Sources(found, len(found))


def forget(mirror: Mirror, path: Path) -> ImportReport:
    """Its records stay, and from now on belong to the ledger."""
    places, cache, _ = mirror.survey()
    name = places.name_of(path)
    sync = Sync(mirror, places, cache)
    reader = mirror.store.reader
    uids = [
        uid
        for uid in registry.source_uids(reader)
        if lies_in(registry.path_of(reader, uid) or "\0", name)
    ]
    inner = [root for root in places.roots if lies_in(root, name)]
    if name == WHOLE_PROJECT or not (
        uids or inner or any(lies_in(each, name) for each in cache.files)
    ):
        raise InvalidInput(f"{name} is not a source.", "`ledger sources` lists them.")
    with sync.writing():
        for place in {name, *inner}:
            registry.note_place(sync.writer.transaction, sync.keys, place, mirrored=False)
        for uid in uids:
            sync.reconciler.release(uid)
    for place in inner:
        if not places.is_inside(real := places.real_path(place)):
            trust.withdraw(places.location, READ, real.as_posix())
            unlink_repository(real, places.location)
    return sync.finish()


def _admitted(sync: Sync, path: Path) -> str | None:
    """Naming a path is approval to read it."""
    name = sync.places.name_of(path)
    if not name.isprintable():
        sync.report.skipped.append(Skipped(ascii(name)[1:-1], "Its name is not valid text."))
    elif not os.path.lexists(path):
        sync.report.skipped.append(Skipped(name, "It does not exist."))
    else:
        sync.places.allow(name)
        return name
    return None


def _approve(places: Places, name: str) -> None:
    real = places.real_path(name)
    trust.approve(places.location, READ, [real.as_posix()])
    link_repository(real, places.location)


def _take_stream(sync: Sync, stream: BinaryIO) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "input.jsonl")
        with copy.open("wb") as spool:
            shutil.copyfileobj(stream, spool)
        try:
            snapshot = look_at(copy)
            snapshot.read()
            with sync.writing():
                reading = sync.reading_of(snapshot, Place(STANDARD_INPUT), is_named=True)
                sync.take(reading, is_first_import=True, is_mirrored=False)
        except UnreadableSource as error:
            sync.report.skipped.append(Skipped(STANDARD_INPUT, str(error)))
            return False
    return True


def _nothing_read(skipped: list[Skipped]) -> InvalidInput:
    causes = [f"{each.path}: {each.reason}" for each in skipped[:_CAUSES_IN_AN_ERROR]]
    if len(skipped) > len(causes):
        causes.append(f"And {len(skipped) - len(causes):,} more.")
    return InvalidInput(" ".join(["Nothing was imported.", *causes]))
