"""Makes the ledger agree with what one file says."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, cached_property, partial

from ledger.errors import UnreadableSource
from ledger.mirror import registry
from ledger.mirror.applying import Effects
from ledger.mirror.authority import DefaultBranch, FileWins, Forced, SideBranch, Version
from ledger.mirror.checkout import Checkout
from ledger.mirror.matching import Matcher
from ledger.mirror.neighbours import Neighbours
from ledger.mirror.reading import BATCH, Reading
from ledger.mirror.statements import Keys, Statement, key_of
from ledger.mirror.steps import Plan, Planner, Step, releasing, vanishing
from ledger.mirror.writer import Writer
from ledger.model.records import Record
from ledger.store import lookup
from ledger.store.reader import Reader


class Overtaken(UnreadableSource):
    """The file changed while it was being read."""


@dataclass
class Reconciler:
    """What the files of one sync share."""

    writer: Writer
    keys: Keys
    checkout: Checkout
    neighbours: Neighbours
    force: bool = False
    effects: Effects = field(default_factory=Effects)

    def authority(
        self, path: str, reading: Reading | None, *, is_first_import: bool = False
    ) -> FileWins:
        """Without a reading, the file is gone."""
        checkout = self.checkout
        if self.force:
            return Forced(checkout)
        if not checkout.follows(path):
            return FileWins(checkout)

        @cache
        def read(name: str) -> Version:
            return reading.version(checkout.blob(name)) if reading else {}

        content = reading.snapshot.content if reading else None
        if checkout.refs.side_branch is None:
            return DefaultBranch(checkout, path, content, read)
        authority = SideBranch(checkout, path, content, read)
        authority.is_first_import = is_first_import
        return authority

    def mark_vanished(
        self, source_uid: str, authority: FileWins, is_stated: Callable[[Record], bool]
    ) -> None:
        self._revise(
            source_uid, lambda each: None if is_stated(each) else vanishing(each, authority)
        )

    def release(self, source_uid: str) -> None:
        self._revise(source_uid, releasing)

    def _revise(self, source_uid: str, step_for: Callable[[Record], Step | None]) -> None:
        """Goes through a file's records, a page at a time."""

        def plan_page(reader: Reader, after: int) -> Plan:
            page[:] = registry.records_of(reader, source_uid, after)
            return Plan([step for step in map(step_for, page) if step])

        page: list[Record] = []
        after = 0
        while True:
            for step in self.writer.planned(partial(plan_page, after=after)).steps:
                self.effects.apply(self.writer.transaction, step, is_first_import=False)
            self.writer.commit_if_due()
            if not page:
                return
            after = page[-1].position


@dataclass
class FileReconciler:
    shared: Reconciler
    reading: Reading
    is_first_import: bool
    is_mirrored: bool = True
    records: int = 0
    borrows: bool = False
    lines: dict[str, int] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.source_uid = self.shared.keys.source_uid(self.reading.path)
        self.had_records = registry.has_records(self.shared.writer.reader, self.source_uid)
        self.may_have_lost_some = False
        self._matched: set[str] = set()

    @cached_property
    def authority(self) -> FileWins:
        if not self.is_mirrored:
            return FileWins(self.shared.checkout)
        path = self.reading.path
        return self.shared.authority(path, self.reading, is_first_import=self.is_first_import)

    def reconcile(self, batch: list[Statement]) -> None:
        writer = self.shared.writer
        plan = writer.planned(partial(self._plan, batch=batch))
        # Under the lock: another process may already have stored a later version.
        if plan and self.is_mirrored and not self.reading.snapshot.is_current:
            raise Overtaken("It is being written.", "The next sync reads it.")
        for step in plan.steps:
            self._apply(step)
        branch = self.shared.checkout.refs.side_branch
        if branch and any(step.values.get("unmerged_on") for step in plan.steps):
            clone = self.shared.checkout.clone
            registry.note_branch(
                writer.transaction, self.shared.keys, branch, clone, self.source_uid
            )
        self.records += len(plan.steps) + plan.unchanged
        self.shared.effects.report.unchanged += plan.unchanged
        self.lines |= plan.lines
        self.borrows |= any(each.is_borrowed for each in batch)
        self._matched.update(
            each.uid for each in batch if each.record and key_of(each.record) != each.key
        )

    def is_stated(self, record: Record) -> bool:
        return record.uid in self._matched or self.reading.stater.has_stated(key_of(record))

    def _apply(self, step: Step) -> None:
        transaction, effects = self.shared.writer.transaction, self.shared.effects
        if refusal := effects.apply(transaction, step, is_first_import=self.is_first_import):
            self.reading.warn(f"It was left out. {refusal}", step.line)

    def _plan(self, reader: Reader, batch: list[Statement]) -> Plan:
        neighbours, is_huge = self.shared.neighbours, self.reading.is_huge
        looks_for_edits = self.is_mirrored and not is_huge
        own = []
        if self.had_records and looks_for_edits:
            own = registry.records_of(reader, self.source_uid, limit=4 * BATCH)
        Matcher(
            reader,
            self.shared.keys,
            self.source_uid,
            own,
            is_orphan=lambda record: self.is_mirrored and neighbours.is_orphan(record),
            has_left_its_file=lambda record: self.is_mirrored and neighbours.has_left(record),
            has_seen=self.authority.has_seen,
            orphans=lambda: neighbours.orphans(reader) if looks_for_edits else [],
        ).match(batch)
        stated = {each.uid for each in batch}
        self.may_have_lost_some = self.had_records and (
            is_huge
            or any(
                each.mirrored and not each.missing_from_source and each.uid not in stated
                for each in own
            )
        )
        return Planner(
            self.shared.keys,
            self.reading.path if self.is_mirrored else None,
            self.source_uid,
            self.authority,
            self._written_at,
            resolves=cache(lambda name: bool(lookup.resolve(reader, name))),
            is_first_reading=not self.had_records,
            is_huge=is_huge,
            unfinished=None if self.reading.snapshot.has_whole_lines else _last(batch),
        ).plan(batch)

    def _written_at(self, statement: Statement) -> str:
        """For what states no time. A file of one record is as old as its first commit."""
        dates = self._commit_dates
        if dates and statement.draft.mirrored and self._is_one_record:
            return dates[-1]
        return dates[0] if dates and self._is_committed else self._modified_at

    @cached_property
    def _modified_at(self) -> str:
        return self.reading.snapshot.modified_at

    @cached_property
    def _commit_dates(self) -> list[str]:
        return self.shared.checkout.dates_of(self.reading.path) if self.is_mirrored else []

    @cached_property
    def _is_one_record(self) -> bool:
        kinds = [each.draft.kind for each in self.reading.first_batch if each.draft.mirrored]
        return not self.had_records and len(kinds) == 1 and kinds != ["journal"]

    @cached_property
    def _is_committed(self) -> bool:
        checkout = self.shared.checkout
        return checkout.is_committed(
            checkout.refs.head, self.reading.path, self.reading.snapshot.content
        )


def _last(batch: list[Statement]) -> Statement | None:
    reported = (each for each in batch if each.is_reported)
    return max(reported, key=lambda each: each.draft.line or 0, default=None)
