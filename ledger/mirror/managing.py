"""Lists, approves and forgets sources."""

from pathlib import Path

from ledger.errors import InvalidInput
from ledger.mirror import Mirror, registry
from ledger.mirror.importing import synchronise
from ledger.mirror.places import WHOLE_PROJECT, lies_in
from ledger.mirror.reports import Source, Sources, Trusted
from ledger.mirror.session import Session
from ledger.mirror.steps import releasing
from ledger.model.sources import ImportReport
from ledger.progress import Progress


def list_sources(mirror: Mirror) -> Sources:
    places, cache, _ = mirror.survey()
    found = [
        Source(path, entry.format or None, entry.records, entry.skipped or None)
        for path, entry in cache.entries()
    ]
    found += [
        Source(root, None, 0, places.refusal(root) or "Nothing is there.")
        for root in places.roots
        if not any(lies_in(path, root) for path in cache.files)
    ]
    return Sources(sorted(found, key=lambda source: source.path), len(found))


def approve_config(mirror: Mirror, progress: Progress) -> Trusted:
    places, _, _ = mirror.survey()
    waiting = places.unapproved()
    for path in waiting:
        places.approve(path)
    approved = [places.real_path(path).as_posix() for path in waiting]
    return Trusted.of(synchronise(mirror, progress), approved)


def forget(mirror: Mirror, path: Path) -> ImportReport:
    """Its records stay, and from now on belong to the ledger."""
    places, cache, _ = mirror.survey()
    name, reader = places.name_of(path), mirror.store.reader
    paths = {uid: registry.path_of(reader, uid) for uid in registry.source_uids(reader)}
    uids = [uid for uid, each in paths.items() if each and lies_in(each, name)]
    roots = [root for root in places.roots if lies_in(root, name)]
    is_known = uids or roots or any(lies_in(each, name) for each in cache.files)
    if name == WHOLE_PROJECT or not is_known:
        raise InvalidInput(f"{name} is not a source.", "`ledger sources` lists them.")
    session = Session(mirror, places, cache)
    with session.writing():
        for place in {name, *roots}:
            registry.note_place(session.writer.transaction, session.keys, place, mirrored=False)
        for uid in uids:
            session.revise(uid, releasing)
    for each in [each for each in cache.files if lies_in(each, name)]:
        cache.forget(each)
    cache.save()
    for root in roots:
        places.withdraw_approval(root)
    return session.finish()
