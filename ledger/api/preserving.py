"""export, restore and salvage."""

from __future__ import annotations

import math
import os
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from ledger.api.erasing import Erasing
from ledger.api.snapshotting import as_argument
from ledger.errors import InvalidInput, StoreDamaged, StoreUnavailable
from ledger.location import personal_folder
from ledger.store.reader import Where

if TYPE_CHECKING:
    from ledger.upkeep.outcomes import Exported, Restored, Salvaged

_STANDARD_STREAM = "-"


class Preserving(Erasing):
    def export(self, path: str | os.PathLike[str]) -> Exported:
        """Write every event to a file, or to standard output for `-`. Writers need not stop."""
        from ledger.upkeep import export
        from ledger.upkeep.outcomes import Exported

        file = _file(path)
        own = (self._store.folder, *self._inbox.folders, personal_folder())
        if file:
            export.refuse_own_files(file, own)
        self._store.reader  # noqa: B018
        self.warnings += self._drain(math.inf)
        if file:
            head = export.export_to_file(self._store, file, self.progress)
        else:
            head = export.export_to_stream(self._store, sys.stdout.buffer, self.progress)
        return Exported(str(file or _STANDARD_STREAM), head.position, head.hash)

    def restore(self, path: str | os.PathLike[str]) -> Restored:
        """Make this the ledger in an export or a snapshot, whole or not at all.

        It must have no records yet, other than those that `init` found in files and in git.
        """
        from ledger.upkeep.archive import Archive
        from ledger.upkeep.restore import discovers_files, restore
        from ledger.upkeep.snapshots import Series
        from ledger.upkeep.stored_events import Unsound

        file = _file(path)
        name = file or "standard input"
        with ExitStack() as stack:
            try:
                source = file or os.dup(sys.stdin.fileno())
                archive = Archive(stack.enter_context(open(source, "rb")))  # noqa: PTH123
                replaced, mirrored = restore(self._store, archive, self.progress)
            except OSError as error:
                raise InvalidInput(f"Cannot restore {name}: {error.strerror}.") from error
            except Unsound as fault:
                raise InvalidInput(
                    f"Cannot restore {name}: {fault}.", "Nothing was changed."
                ) from None
            except StoreDamaged as damage:
                raise StoreDamaged(damage.cause, self._salvage_with(file)) from None
        if replaced and replaced != archive.ledger_id:
            Series.of(self.location, replaced).remove()
        result = self._after_restoring()
        if mirrored and not discovers_files(self._store.reader):
            result.warnings.append("Run `ledger init` to mirror this project's files again.")
        return result

    def salvage(self, *exports: str | os.PathLike[str]) -> Salvaged:
        """Make a sound ledger from a damaged one, its snapshots, and any exports that are given.

        The damaged store is kept. A sound one is left alone, and a server's is only read.
        """
        from ledger.upkeep.doctor import needs_only_rebuilding
        from ledger.upkeep.outcomes import Salvaged
        from ledger.upkeep.salvage import salvage

        files = [_file(path) or Path(_STANDARD_STREAM) for path in exports]
        self.progress("Verifying the log", 0, None)
        found = self._store.verify()
        if needs_only_rebuilding(found):
            self.warnings += found.problems
            return Salvaged(found.events, found.head)
        result = salvage(self._store, self.location, files, self.progress)
        if not self._store.is_team:
            self.warnings += self._after_restoring().warnings
        return result

    def _salvage_with(self, export: Path | None) -> str:
        flag = " --global" if self._personal is self else ""
        named = f" {as_argument(export)}" if export else ""
        return (
            "Nothing was changed. If that is a copy of this ledger, "
            f"`ledger salvage{flag}{named}` joins it with what is left here and in the snapshots."
        )

    def _after_restoring(self) -> Restored:
        from ledger.upkeep.erasure import clear_mirror_cache
        from ledger.upkeep.outcomes import Restored

        reader = self._store.reader
        head = reader.log.head()
        result = Restored(head.position, reader.count(Where()), head.hash)
        try:
            clear_mirror_cache(self._store)
            self._search.rebuild(self.progress)
        except (StoreUnavailable, OSError) as error:
            result.warnings.append(f"The log is whole, but its caches were not made again: {error}")
        self._take_snapshot(self.lock_timeout, math.inf)
        return result


def _file(path: str | os.PathLike[str]) -> Path | None:
    """None for the standard stream."""
    name = os.fspath(path)
    if not name or "\0" in name:
        raise InvalidInput(f"{name!r} is not a path.")
    return None if path == _STANDARD_STREAM else Path(os.path.expanduser(name)).absolute()  # noqa: PTH111
