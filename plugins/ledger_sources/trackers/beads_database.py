"""Current beads keeps its issues in Dolt, and no longer writes them to a file as they change."""

import hashlib
import posixpath
import re
import shlex
from collections.abc import Iterable, Iterator
from pathlib import Path

from ledger import Gap, Inventory
from ledger.errors import InvalidInput, UnreadableSource
from ledger.model import times
from ledger.model.drafts import Draft
from ledger.model.services import Fetched
from ledger.model.sources import SourceFile, SourceFormat, SourceWarning

FOLDER = ".beads"
SETTINGS = tuple(f"**/{FOLDER}/{name}" for name in ("metadata.json", "config.yaml", "redirect"))


class BeadsDatabase:
    name = "beads"
    is_local = True

    def __init__(self, reader: SourceFormat) -> None:
        self._reader = reader

    def target(self, root: Path, given: str | None) -> str:
        folder = (root / (given or "")).resolve()
        folder = folder.parent if folder.name == FOLDER else folder
        if not (folder / FOLDER).is_dir():
            raise InvalidInput(
                f"{folder} has no {FOLDER} folder.",
                "Name one that has: `ledger connect beads PATH`.",
            )
        return str(folder)

    def takes_over(self, root: Path, target: str, export: str) -> bool:
        return (root / export).parent.resolve() == (Path(target) / FOLDER).resolve()

    def fetch(self, target: str, cursor: str | None, seconds: float) -> Fetched:
        from ledger_sources.trackers.programs import ProgramFailed, run_program

        started = times.now()
        try:
            printed = run_program(["bd", "export"], seconds, {}, Path(target))
            # A clone whose database was never fetched has none, which is not the same as no issues.
            if not printed.strip():
                return Fetched(cursor=cursor, stopped="`bd export` printed no issues.")
            if (digest := hashlib.sha256(printed).hexdigest()) == cursor:
                return Fetched(cursor=cursor, as_of=started)
            parsed = list(self._reader.parse(SourceFile.of(f"{FOLDER}/issues.jsonl", printed)))
        except (ProgramFailed, UnreadableSource) as error:
            return Fetched(cursor=cursor, stopped=str(error))
        faults = [each for each in parsed if isinstance(each, SourceWarning)]
        return Fetched(
            [each for each in parsed if isinstance(each, Draft)],
            complete=not any(each.lost_record for each in faults),
            cursor=digest,
            as_of=started,
            warnings=[f"line {each.line} of `bd export`: {each.message}" for each in faults],
        )


def gaps(project: Inventory) -> Iterator[Gap]:
    if BeadsDatabase.name in project.sources:
        return
    nested = (posixpath.dirname(path) for path in project.files if f"/{FOLDER}/" in path)
    for folder in (FOLDER, *{each for each in nested if each.endswith(FOLDER)}):
        cause = why_not_live(folder, _settings_on_disk(project.root, folder))
        if cause and not project.was_forgotten(folder):
            effect = "may be stale" if project.reads(folder) else "is not seen"
            place = filter(None, [posixpath.dirname(folder)])
            command = shlex.join(["ledger", "connect", "beads", *place])
            yield Gap("beads-database", f"{folder} {effect}: {cause}.", command, offer=True)


def why_not_live(folder: str, settings: Iterable[SourceFile]) -> str | None:
    """Why an export in that `.beads` folder cannot be relied on, if it cannot."""
    own = {each.location.name: each.head for each in settings if _is_in(each, folder)}
    if elsewhere := own.get("redirect", "").strip():
        return f"its redirect says that the tracker is in {elsewhere.splitlines()[-1]}"
    is_dolt = re.search(r'"(?:backend|database)"\s*:\s*"dolt"', own.get("metadata.json", ""))
    exports = re.search(
        r"(?m)^export(?:\.|:\s*\n(?: .*\n)*? +)auto:\W*true", own.get("config.yaml", "")
    )
    return (
        "beads keeps its issues in Dolt, where only `bd export` reads them"
        if is_dolt and not exports
        else None
    )


def _settings_on_disk(root: Path, folder: str) -> Iterator[SourceFile]:
    """git ignores the redirect, so discovery does not list it."""
    for pattern in SETTINGS:
        path = root / folder / posixpath.basename(pattern)
        if path.is_file() and not path.is_symlink():
            yield SourceFile.of(f"{folder}/{path.name}", path.read_bytes())


def _is_in(file: SourceFile, folder: str) -> bool:
    return posixpath.dirname(file.path) == folder
