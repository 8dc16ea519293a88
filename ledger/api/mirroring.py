"""init, import, sync, watch, trust, sources and forget."""

from __future__ import annotations

import math
import os
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from ledger.api.snapshotting import Snapshotting
from ledger.errors import InvalidInput

if TYPE_CHECKING:
    from ledger.mirror.reports import Discovery, Sources, Trusted
    from ledger.model.sources import ImportReport

Report = TypeVar("Report", bound="ImportReport")


class Mirroring(Snapshotting):
    """A relative path is taken from the current folder if that is in the project, else its root."""

    def init(self) -> Discovery:
        """Create the ledger if there is none, then find the project's files and import them."""
        from ledger.mirror.importing import initialise

        self._store.create()
        report = self._indexed(initialise(self._mirror, self.progress))
        report.warnings += self._offer_of_snapshot()
        return report

    def import_(self, *paths: str | os.PathLike[str]) -> ImportReport:
        """Import files or folders, and mirror them from now on. `-` reads standard input once."""
        from ledger.mirror.importing import STANDARD_INPUT, import_paths

        if not paths:
            raise InvalidInput("Name at least one file or folder to import.")
        files = [self._absolute(path) for path in paths if path != STANDARD_INPUT]
        stream = sys.stdin.buffer if STANDARD_INPUT in paths else None
        return self._indexed(import_paths(self._mirror, files, stream, self.progress))

    def sync(self, *, force: bool = False) -> ImportReport:
        """Read what has changed. With `force`, this checkout wins even if it is older."""
        from ledger.mirror.importing import synchronise

        return self._indexed(synchronise(self._mirror, self.progress, force=force))

    def watch(
        self,
        on_sync: Callable[[ImportReport], None] | None = None,
        *,
        poll: bool = False,
        stop: threading.Event | None = None,
    ) -> ImportReport:
        """Sync on every save, until `stop` is set. Returns the totals.

        `on_sync` is called after the first sync, and after each that has something to report.
        """
        from ledger.mirror.watching import Watcher

        def synced(report: ImportReport) -> None:
            self._indexed(report)
            if on_sync:
                on_sync(report)

        self._store.reader  # noqa: B018 - without a ledger there is nothing to wait for
        return Watcher(self._mirror, synced, stop or threading.Event()).run(poll=poll)

    def trust(self) -> Trusted:
        """Approve, on this machine, the sources that lie outside the project, and read them."""
        from ledger.mirror.managing import approve_config

        return self._indexed(approve_config(self._mirror, self.progress))

    def sources(self) -> Sources:
        """The files that are mirrored, and those that were passed over."""
        from ledger.mirror.managing import list_sources

        self.warnings += self._catch_up(math.inf)
        return list_sources(self._mirror)

    def forget(self, path: str | os.PathLike[str]) -> ImportReport:
        """Stop mirroring a file or folder. Its records stay, and `set` can then change them."""
        from ledger.mirror.managing import forget

        return self._indexed(forget(self._mirror, self._absolute(path)))

    def _indexed(self, report: Report) -> Report:
        self.warnings += self._drain(math.inf)
        self._search.catch_up(self.progress)
        return report

    def _absolute(self, path: str | os.PathLike[str]) -> Path:
        if not os.fspath(path) or "\0" in os.fspath(path):
            raise InvalidInput(f"{os.fspath(path)!r} is not a path.")
        given, root, here = Path(os.path.expanduser(path)), self.location.root, Path.cwd()  # noqa: PTH111
        is_here = here.is_relative_to(root) or (not (root / given).exists() and given.exists())
        return (here if is_here else root) / given
