"""Which feature, change or tag a piece of work is in, where ids start again in each."""

import os
import re
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import PurePosixPath

import orjson

from ledger.location import Location
from ledger.model.records import Record
from ledger.text.date_shapes import ISO_DAY

# Each tool's own note of what is being worked on: its file, and the key in it.
_CURRENT = (
    (".taskmaster/state.json", "currentTag"),
    (".specify/feature.json", "feature_directory"),
)
_RESTARTS = re.compile(r"T\d+[a-z]?|task [\d.]+[a-z]?|D-\d+", re.IGNORECASE)


class Whereabouts:
    def __init__(self, location: Location, paths: tuple[str, ...]) -> None:
        self._location = location
        self._paths = [PurePosixPath(each) for each in paths]

    def clues(self) -> Iterator[Callable[[Record], bool]]:
        """Tests of a record, the most telling first."""
        yield lambda each: bool(each.source and PurePosixPath(each.source.path) in self._paths)
        yield lambda each: any(_is_its(each, *path.parent.parts) for path in self._paths)
        yield lambda each: _is_its(each, self._branch.rpartition("/")[2])
        yield lambda each: each.scope in self._current

    def is_elsewhere(self, record: Record) -> bool:
        """Beside `specs/002/plan.md`, "T007" is not the T007 that only `specs/001` has so far."""
        if not (record.source and _RESTARTS.fullmatch(record.id)):
            return False
        folder = PurePosixPath(record.source.path).parent
        if not _is_its(record, folder.name) or any(clue(record) for clue in self.clues()):
            return False
        features = folder.parents[1] if folder.parent.name == "archive" else folder.parent
        named = [self._branch.rpartition("/")[2], *self._current]
        has_its_own = any(
            name and (self._location.root / features / name).is_dir() for name in named
        )
        return has_its_own or any(features in path.parent.parents for path in self._paths)

    def is_about(self, record: Record) -> bool:
        """The file being written is the record's own, as a story's is, or lies in its folder."""
        if any(record.id == path.parent.name for path in self._paths):
            return record.kind == "task"
        names = [name for name in (record.id, *record.aliases) if "-" in name and name[0].isdigit()]
        return (
            any(path.name.startswith((f"{n}-", f"{n}.")) for n in names for path in self._paths)
            and record.kind == "task"
        )

    @cached_property
    def _branch(self) -> str:
        return self._location.branch or ""

    @cached_property
    def _current(self) -> set[str]:
        found = [os.environ.get("SPECIFY_FEATURE")]
        for name, key in _CURRENT:
            try:
                found.append(orjson.loads((self._location.root / name).read_text("utf-8-sig"))[key])
            except (OSError, ValueError, KeyError, TypeError):
                continue  # Then the id stays ambiguous, and the verdict says so.
        return {PurePosixPath(each).name for each in found if isinstance(each, str) and each}


def _is_its(record: Record, *names: str) -> bool:
    """An archived change has its date before its name."""
    dated = rf"(?:{ISO_DAY}-)?{re.escape(record.scope or '')}"
    return bool(record.scope) and any(re.fullmatch(dated, name) for name in names)
