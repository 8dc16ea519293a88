"""export, restore, salvage and rebuild."""

from __future__ import annotations

import os
import sys
from contextlib import ExitStack
from pathlib import Path

from ledger.api.parts import Parts
from ledger.api.refresh import drain_inbox, settle_in
from ledger.api.results import Rebuilt
from ledger.api.snapshots import as_argument
from ledger.errors import InvalidInput, StoreDamaged, StoreUnavailable
from ledger.location import personal_folder
from ledger.store.reader import Where
from ledger.upkeep.archive import Archive
from ledger.upkeep.doctor import needs_only_rebuilding
from ledger.upkeep.erasure import clear_mirror_cache
from ledger.upkeep.export import export_to_file, export_to_stream, refuse_own_files
from ledger.upkeep.outcomes import Exported, Restored, Salvaged
from ledger.upkeep.restore import discovers_files
from ledger.upkeep.restore import restore as restore_store
from ledger.upkeep.salvage import salvage as salvage_store
from ledger.upkeep.snapshots import Series
from ledger.upkeep.stored_events import Unsound

_STANDARD_STREAM = "-"


def export(parts: Parts, path: str | os.PathLike[str]) -> Exported:
    file = _file(path)
    own = (parts.store.folder, *parts.inbox.folders, personal_folder())
    if file:
        refuse_own_files(file, own)
    parts.store.ensure_open()
    parts.warnings += [*settle_in(parts), *drain_inbox(parts)]
    if file:
        head = export_to_file(parts.store, file, parts.progress)
    else:
        head = export_to_stream(parts.store, sys.stdout.buffer, parts.progress)
    return Exported(str(file or _STANDARD_STREAM), head.position, head.hash)


def restore(parts: Parts, path: str | os.PathLike[str]) -> Restored:
    file = _file(path)
    name = file or "standard input"
    with ExitStack() as stack:
        try:
            source = file or os.dup(sys.stdin.fileno())
            archive = Archive(stack.enter_context(open(source, "rb")))  # noqa: PTH123
            replaced, mirrored = restore_store(parts.store, archive, parts.progress)
        except OSError as error:
            raise InvalidInput(f"Cannot restore {name}: {error.strerror}.") from error
        except Unsound as fault:
            raise InvalidInput(f"Cannot restore {name}: {fault}.", "Nothing was changed.") from None
        except StoreDamaged as damage:
            raise StoreDamaged(damage.cause, _salvage_with(parts, file)) from None
    if replaced and replaced != archive.ledger_id:
        Series.of(parts.location, replaced).remove()
    result = _after_restoring(parts)
    if mirrored and not discovers_files(parts.store.reader):
        result.warnings.append("Run `ledger init` to mirror this project's files again.")
    return result


def salvage(parts: Parts, *exports: str | os.PathLike[str]) -> Salvaged:
    files = [_file(path) or Path(_STANDARD_STREAM) for path in exports]
    parts.progress("Verifying the log", 0, None)
    found = parts.store.verify()
    if needs_only_rebuilding(found):
        parts.warnings += found.problems
        return Salvaged(found.events, found.head)
    result = salvage_store(parts.store, parts.location, files, parts.progress)
    if not parts.store.is_team:
        parts.warnings += _after_restoring(parts).warnings
    return result


def rebuild(parts: Parts) -> Rebuilt:
    parts.progress("Replaying the log", 0, None)
    events = parts.store.replay()
    parts.search.rebuild(parts.progress)
    return Rebuilt(events, parts.store.reader.count(Where()))


def _salvage_with(parts: Parts, export: Path | None) -> str:
    flag = " --global" if parts.is_personal else ""
    named = f" {as_argument(export)}" if export else ""
    return (
        "Nothing was changed. If that is a copy of this ledger, "
        f"`ledger salvage{flag}{named}` joins it with what is left here and in the snapshots."
    )


def _after_restoring(parts: Parts) -> Restored:
    reader = parts.store.reader
    head = reader.log.head()
    result = Restored(head.position, reader.count(Where()), head.hash)
    try:
        clear_mirror_cache(parts.store)
        parts.search.rebuild(parts.progress)
    except (StoreUnavailable, OSError) as error:
        result.warnings.append(f"The log is whole, but its caches were not made again: {error}")
    parts.snapshots.complete()
    return result


def _file(path: str | os.PathLike[str]) -> Path | None:
    """None for the standard stream."""
    name = os.fspath(path)
    if not name or "\0" in name:
        raise InvalidInput(f"{name!r} is not a path.")
    return None if path == _STANDARD_STREAM else Path(os.path.expanduser(name)).absolute()  # noqa: PTH111
