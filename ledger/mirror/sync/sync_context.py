"""What the parts of one sync share: the store's writer, git, the parsers and the report."""

import math
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import BinaryIO, TypeVar

from ledger.errors import UnreadableSource
from ledger.mirror import registry
from ledger.mirror.budget import Budget
from ledger.mirror.diff import followups
from ledger.mirror.diff.checkout import Checkout
from ledger.mirror.diff.matcher import Neighbours
from ledger.mirror.diff.parsed_file import ParsedFile
from ledger.mirror.diff.statements import Keys
from ledger.mirror.diff.steps import Diff, Step
from ledger.mirror.scan.cache import Cache, stamp_at
from ledger.mirror.scan.companions import Companions
from ledger.mirror.scan.formats import Formats
from ledger.mirror.scan.places import Places
from ledger.mirror.scan.saved_file import CommittedFile, SavedFile, look_at, stamp_of_blob
from ledger.mirror.scan.survey import Workspace
from ledger.mirror.sync.writer import Effects, Writer
from ledger.mirror.synced import Synced
from ledger.model.events import Actor
from ledger.model.records import Record
from ledger.model.sources import ImportReport, SourceFile
from ledger.progress import Progress, unwatched
from ledger.store.reader import Reader

Report = TypeVar("Report", bound=ImportReport)

# A file that would not fit at this rate is not worth opening.
_BYTES_READ_A_SECOND = 100_000_000
_SLOW_TO_PARSE_BYTES = 200_000


class SyncContext:
    def __init__(
        self,
        workspace: Workspace,
        places: Places,
        cache: Cache,
        *,
        deadline: float = math.inf,
        progress: Progress = unwatched,
        force: bool = False,
    ) -> None:
        self.workspace, self.places, self.cache = workspace, places, cache
        self.root = places.location.root
        self.progress = progress
        self.force = force
        self.budget = Budget(deadline)
        self.formats = Formats(workspace.plugins)
        self.companions = Companions(cache.seen.setdefault("companions", {}))
        self.skips_documents = workspace.is_visited or deadline != math.inf
        self.keys = Keys(workspace.store.reader.log.ledger_id)
        self.writer = Writer(
            workspace.store, Actor("file", branch=places.location.branch), self.budget
        )
        last_read = None if force else cache.seen.get("commit")
        self.checkout = Checkout(places, self.budget, last_read, workspace.read_in_main_worktree())
        self.neighbours = Neighbours(self.open, self.is_gone)
        self.effects = Effects(
            workspace.store.reader.log.head().position, **cache.seen.pop("left", {})
        )
        self.report = self.effects.report
        self.documents: dict[str, bool] = {}
        """What `is_document` has found, or has been spared finding."""
        if not workspace.is_visited:
            self.effects.accepted += cache.take_deferred()

    def open(self, path: str) -> ParsedFile:
        """Raises `UnreadableSource`."""
        if reason := self.places.refusal(path):
            raise UnreadableSource(reason)
        saved = self._look_at(path)
        size = saved.status.st_size
        self.budget.check(size / _BYTES_READ_A_SECOND if saved.is_allowed else 0)
        saved.read(may_be_empty=self.is_document(path))
        options, is_named = self.places.options_for(path), bool(self.places.root_of(path))
        return ParsedFile(
            saved, options, is_named, self.formats, self.keys, self.budget, self._beside
        )

    def stamp(self, path: str) -> int | None:
        blob = self.places.left_out.get(path)
        return stamp_of_blob(blob) if blob else stamp_at(os.path.join(self.root, path))  # noqa: PTH118

    def _look_at(self, path: str) -> SavedFile:
        if not (blob := self.places.left_out.get(path)):
            return look_at(self.root / path)
        if (content := self.checkout.blob(blob)) is None:
            raise UnreadableSource(
                "It lies outside this sparse checkout, and git has not fetched it.",
                "Add its folder with `git sparse-checkout add`.",
            )
        seconds = self.checkout.time_of(str(self.checkout.refs.head))
        return CommittedFile(self.root / path, blob, content, seconds)

    def _open_companion(self, path: str) -> BinaryIO:
        saved = self._look_at(path)
        saved.read(may_be_empty=True)
        return saved.open()

    def is_document(self, path: str) -> bool:
        """Whether the format of last resort alone wants it."""
        if path not in self.documents:
            is_wanted = self.places.root_of(path) or self.formats.looks_for(path)
            self.documents[path] = not is_wanted and bool(self.formats.last_resort_for(path))
        return self.documents[path]

    def is_turned_down(self, path: str) -> bool:
        is_sure = not (self.places.root_of(path) or self.formats.problems)
        return is_sure and self.formats.turns_down(path)

    def _beside(self, path: str, patterns: list[str]) -> list[SourceFile]:
        return [
            SourceFile(each, partial(self._open_companion, each))
            for each in self.companions.of(path, patterns)
            if not self.places.refusal(each)
        ]

    def let_others_write_before(self, reading: ParsedFile) -> None:
        if reading.saved.status.st_size > _SLOW_TO_PARSE_BYTES:
            self.writer.commit()

    def is_gone(self, path: str) -> bool:
        """Rather than moved out of reach, or never checked out in this worktree."""
        if os.path.lexists(self.root / path) or path in self.places.left_out:
            return False
        in_main_worktree = os.path.lexists(self.places.location.main_root / path)
        return not in_main_worktree or self.checkout.has_had(path)

    def has_records(self, path: str) -> bool:
        return self.writer.reader.has_records_of(self.keys.source_uid(path))

    def carry_out(self, plan: Callable[[Reader], Diff]) -> Diff:
        made = self.writer.planned(plan)
        for step in made.steps:
            if refusal := self.effects.apply(self.writer.transaction, step):
                self.report.warnings.append(refusal)
        return made

    def revise(self, source_uid: str, step_for: Callable[[Record], Step | None]) -> None:
        """Goes through a file's records, a page at a time."""
        page: list[Record] = []

        def plan(reader: Reader, after: int) -> Diff:
            page[:] = reader.records_of(source_uid, after, registry.PAGE)
            return Diff([step for step in map(step_for, page) if step])

        self.carry_out(partial(plan, after=0))
        while page:
            self.writer.commit_if_due()
            self.carry_out(partial(plan, after=page[-1].position))

    @contextmanager
    def writing(self) -> Iterator[None]:
        """All that was written in it is committed by its end."""
        try:
            yield
            if threads := self.effects.threads:
                plan = partial(followups.settle_threads, threads=threads, start=self.effects.start)
                settled = self.carry_out(plan)
                self.effects.notices += followups.drops_in(settled)
                threads.clear()
            self.writer.commit()
        except BaseException as error:
            self.writer.abandon(error)
            raise

    def finish(self) -> ImportReport:
        effects, reader = self.effects, self.workspace.store.reader
        if self.workspace.is_visited:
            return ImportReport(self.writer.events, self.report.added, self.report.changed)
        effects.notices += followups.left_open(reader, effects.closed_tasks)
        if effects.vanished:
            records = "record is" if effects.vanished == 1 else "records are"
            self.report.warnings.append(
                f"{effects.vanished:,} {records} no longer in any source: marked "
                "missing_from_source, with the last status kept."
            )
        self.report.events += self.writer.events
        self.report.warnings += [*effects.notices, *dict.fromkeys(self.formats.problems)]
        return self.report

    def result(self, report: Report) -> Synced[Report]:
        return Synced(
            report, accepted=dict.fromkeys(self.effects.accepted), scans=self.effects.scans
        )
