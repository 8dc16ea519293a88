"""Takes in what the user asks for: `init`, `import` and `sync`."""

import os
import shutil
import tempfile
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import BinaryIO

from ledger.errors import InvalidInput, StoreUnavailable, UnreadableSource
from ledger.mirror import Mirror, registry
from ledger.mirror.cache import Entry
from ledger.mirror.discovery import ignored_sources
from ledger.mirror.places import WHOLE_PROJECT, Place, lies_in
from ledger.mirror.prefixes import unsourced_prefixes
from ledger.mirror.reading import Reading
from ledger.mirror.reconciling import Reconciler
from ledger.mirror.reports import Discovery, Found
from ledger.mirror.session import Session
from ledger.mirror.snapshots import look_at
from ledger.mirror.syncing import Request, Sync
from ledger.mirror.worktrees import counting, visit_all
from ledger.model.sources import ImportReport, Skipped
from ledger.progress import Progress

STANDARD_INPUT = "-"
_CAUSES_IN_AN_ERROR = 5


def initialise(mirror: Mirror, progress: Progress) -> Discovery:
    places, cache, changes = mirror.survey()
    session = Session(mirror, places, cache, progress=progress)
    if not places.discovers:
        with session.writing():
            transaction = session.writer.transaction
            registry.note_place(transaction, session.keys, WHOLE_PROJECT, mirrored=True)
        places.named.add(WHOLE_PROJECT)
    sync = Sync(session, Request(named=lambda path: True))
    report = sync.run(replace(changes, rescan=True))
    report.skipped += ignored_sources(places, session.formats, session.budget)
    if unsourced := unsourced_prefixes(mirror.store.reader):
        cited = ", ".join(f"{prefix}- ({count:,} times)" for prefix, count in unsourced.items())
        report.warnings.append(
            f"These id prefixes are often cited, but no source has them: {cited}. "
            "If their records are kept elsewhere, `ledger import PATH` adds them."
        )
    report.warnings += places.problems
    counting(report, visit_all(mirror))
    found = _by_format(sync.files.mirrored.values())
    return Discovery.of(report, str(mirror.store.folder), found, unsourced)


def synchronise(mirror: Mirror, progress: Progress, *, force: bool = False) -> ImportReport:
    places, cache, changes = mirror.survey()
    session = Session(mirror, places, cache, progress=progress, force=force)
    report = Sync(session, Request(thorough=True)).run(replace(changes, rescan=True))
    report.warnings += [*places.problems, *cache.problems()]
    return counting(report, visit_all(mirror))


def import_paths(
    mirror: Mirror, paths: Sequence[Path], stream: BinaryIO | None, progress: Progress
) -> ImportReport:
    """Raises `InvalidInput` if nothing at all could be read."""
    places, cache, changes = mirror.survey()
    session = Session(mirror, places, cache, progress=progress)
    names = {name for path in dict.fromkeys(paths) if (name := _admitted(session, path))}
    if WHOLE_PROJECT in names:
        raise InvalidInput("That is the whole project.", "`ledger init` finds its sources.")
    has_read_stream = stream is not None and _take_stream(session, stream)
    sync = Sync(session, Request(lambda path: _is_among(path, names), only_named=True))
    sync.files.new_places = sorted(
        name for name in names if places.is_forgotten(name) or not places.root_of(name)
    )
    places.named.update(sync.files.new_places)
    places.forgotten -= names
    report = sync.run(replace(changes, rescan=True)) if names else session.finish()
    read = sync.files.mirrored
    for name in sorted(names):
        if any(lies_in(path, name) for path in ([name] if name in read else read)):
            _keep_approval(session, name)
        elif not any(lies_in(each.path, name) for each in report.skipped):
            report.skipped.append(Skipped(name, "It is an empty folder."))
    if not (read or has_read_stream):
        raise _nothing_read(report.skipped)
    return report


def _by_format(entries: Collection[Entry]) -> list[Found]:
    files, records = Counter(entry.format for entry in entries), Counter[str]()
    for entry in entries:
        records[entry.format] += entry.records
    return [Found(name, files[name], count) for name, count in records.most_common()]


def _admitted(session: Session, path: Path) -> str | None:
    """Naming a path is approval to read it."""
    name = session.places.name_of(path)
    if name.encode(errors="replace").decode() != name:
        session.report.skipped.append(Skipped(ascii(name)[1:-1], "Its name is not valid UTF-8."))
    elif not os.path.lexists(path):
        session.report.skipped.append(Skipped(name, "It does not exist."))
    else:
        session.places.allow(name)
        return name
    return None


def _is_among(path: str, names: set[str]) -> bool:
    return path in names or any(str(folder) in names for folder in PurePosixPath(path).parents)


def _keep_approval(session: Session, name: str) -> None:
    try:
        session.places.approve(name)
    except StoreUnavailable as error:
        session.report.warnings.append(str(error))


def _take_stream(session: Session, stream: BinaryIO) -> bool:
    """Through a file, since parsers read the start twice and it may not fit in memory."""
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "input.jsonl")
        with copy.open("wb") as spool:
            shutil.copyfileobj(stream, spool)
        try:
            snapshot = look_at(copy)
            snapshot.read()
            place = Place(STANDARD_INPUT)
            reading = Reading(snapshot, place, True, session.formats, session.keys, session.budget)
            with session.writing():
                Reconciler(session, reading, is_new_source=True, is_mirrored=False).run()
        except UnreadableSource as error:
            session.report.skipped.append(Skipped(STANDARD_INPUT, str(error)))
            return False
    return True


def _nothing_read(skipped: list[Skipped]) -> InvalidInput:
    causes = [f"{each.path}: {each.reason}" for each in skipped[:_CAUSES_IN_AN_ERROR]]
    if len(skipped) > len(causes):
        causes.append(f"And {len(skipped) - len(causes):,} more.")
    return InvalidInput(" ".join(["Nothing was imported.", *causes]))
