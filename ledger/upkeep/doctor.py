"""The parts of `doctor` that look at the store, its files and its snapshots."""

import os
import shlex
import stat
from collections.abc import Iterator
from pathlib import Path

from ledger.config import Config
from ledger.errors import FormatTooNew, NotInitialised, StoreError
from ledger.location import Location
from ledger.store import Store
from ledger.store.verification import Verification
from ledger.upkeep.archive import Archive
from ledger.upkeep.erasure import unfinished
from ledger.upkeep.outcomes import Diagnosis
from ledger.upkeep.snapshots import Series, snapshot_settings, snapshots_folder
from ledger.upkeep.stored_events import Chain, Unsound

_REBUILD = "`ledger rebuild`"
_SALVAGE = (
    "Run `ledger salvage`: it keeps the damaged store as it is, and makes a sound one from what "
    "is readable there and in the snapshots. If you have an export, name it too."
)
_FAULTS_NAMED = 5


def needs_only_rebuilding(verification: Verification) -> bool:
    return all(_REBUILD in problem for problem in verification.problems)


def examine_log(store: Store, report: Diagnosis) -> bool:
    """Whether the rest can be examined."""
    try:
        found = store.verify()
    except NotInitialised:
        raise
    except StoreError as error:
        way = "Check LEDGER_URL and the server." if store.is_team else "Check its permissions."
        hint = error.hint if isinstance(error, FormatTooNew) else way
        report.problems.append(f"{error.cause} {hint}")
        return False
    report.events = found.events
    if found.ok:
        report.notes.append(f"The chain of {found.events:,} events and the current state agree.")
        return True
    named = [each.partition(f"; {_REBUILD}")[0].rstrip(".") for each in found.problems]
    more = len(named) - _FAULTS_NAMED
    rest = f"; and {more:,} more, which `ledger verify` lists" if more > 0 else ""
    faults = "; ".join(named[:_FAULTS_NAMED]) + rest
    fix = f"Run {_REBUILD}." if needs_only_rebuilding(found) else _SALVAGE
    if store.is_team and any("truncated or replaced" in each for each in named):
        head = store.folder / store.backend.head_file
        fix = f"If the server was put back on purpose, rename {head} to old-head. Otherwise: {fix}"
    report.problems.append(f"{faults[0].upper()}{faults[1:]}. {fix}")
    return False


def examine_erasures(store: Store, report: Diagnosis) -> None:
    for marker, record in unfinished(store).items():
        other = f" If the tables' owner has done that, delete {marker}." if store.is_team else ""
        report.problems.append(
            f"The erasure of {record.id} did not finish, so copies of its text may remain. "
            f"Run `ledger erase {record.uid} --yes`.{other}"
        )


def examine_permissions(store: Store, report: Diagnosis) -> None:
    """A private folder keeps all that is in it private."""
    if not os.access(store.folder, os.W_OK) and store.folder.exists():
        report.notes.append(f"{store.folder} is read-only here: new records wait in the inbox.")
    for folder in (store.folder, snapshots_folder()) if os.name == "posix" else ():
        if exposed := next(_open_to_others(folder), None):
            report.problems.append(
                f"Other users can read or change {exposed}. "
                f"Run `chmod -R go-rwx {shlex.quote(str(folder))}`."
            )


def examine_snapshots(store: Store, location: Location, config: Config, report: Diagnosis) -> None:
    if not snapshot_settings(config).enabled:
        report.notes.append("Snapshots are switched off.")
        return
    head = store.reader.log.head()
    series, covered = Series.of(location, head.ledger_id), 0
    for generation in series.generations():
        try:
            length = 0 if generation.is_unused() else _checked_length(generation.path)
        except Unsound as fault:
            report.problems.append(
                f"The snapshot {generation.path} is damaged: {fault}. "
                "The ledger is sound, so delete that file: the next write begins a new one."
            )
            continue
        covered = max(covered, length if generation.is_part_of(store.reader) else 0)
    if covered >= head.position:
        report.notes.append(f"A snapshot in {series.folder} has every event.")
    elif head.position > 1:
        report.problems.append(
            f"The snapshots in {series.folder} lack {head.position - covered:,} event(s). "
            "Make that folder writable, or keep a copy with `ledger export FILE`."
        )


def _checked_length(snapshot: Path) -> int:
    chain = Chain()
    with snapshot.open("rb") as stream:
        for event in Archive(stream).events():
            chain.add(event)
    return chain.position


def _open_to_others(path: Path) -> Iterator[Path]:
    try:
        mode = path.lstat().st_mode
    except FileNotFoundError:
        return
    if stat.S_ISREG(mode) and mode & 0o066 and path.name != ".gitignore":
        yield path
    elif stat.S_ISDIR(mode) and mode & 0o011:
        for child in sorted(path.iterdir()):
            yield from _open_to_others(child)
