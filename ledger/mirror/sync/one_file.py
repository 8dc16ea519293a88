"""Makes the ledger agree with what one file says."""

from collections.abc import Callable
from functools import cache, cached_property, partial

from ledger.errors import UnreadableSource
from ledger.mirror import registry
from ledger.mirror.diff.authority import Authority
from ledger.mirror.diff.branch_rules import OUTSIDE_GIT, SOURCE_WINS
from ledger.mirror.diff.file_history import FileHistory
from ledger.mirror.diff.followups import replaced_by_tasks
from ledger.mirror.diff.matcher import Matcher
from ledger.mirror.diff.parsed_file import BATCH, ParsedFile
from ledger.mirror.diff.statements import Statement, key_of
from ledger.mirror.diff.steps import HAND_OFF, Diff, Differ, revival_in, vanishing
from ledger.mirror.scan.formats import is_last_resort
from ledger.mirror.sync.sync_context import SyncContext
from ledger.mirror.synced import FoundScan
from ledger.model.records import Record, SourceRef
from ledger.store import lookup
from ledger.store.reader import Reader


class Unfinished(UnreadableSource):
    """The file is still being written."""


def authority_over(
    context: SyncContext, path: str, reading: ParsedFile | None, *, is_wanted_whole: bool = False
) -> Authority:
    """Without a reading, the file is gone."""
    checkout = context.checkout
    file = FileHistory(checkout, path, reading, is_wanted_whole=is_wanted_whole)
    return Authority(file, SOURCE_WINS, checkout.base) if context.force else Authority.over(file)


class FileSync:
    """Standard input is read like a file, but is not mirrored."""

    def __init__(
        self,
        context: SyncContext,
        reading: ParsedFile,
        *,
        is_new_source: bool,
        is_asked_for: bool = False,
        is_mirrored: bool = True,
    ) -> None:
        self.reading = reading
        self.source_uid = context.keys.source_uid(reading.path)
        self.records = 0
        self.borrows = False
        self.may_have_lost_some = False
        self.lines: dict[str, int] = {}
        self.statuses: dict[str, str] = {}
        """By uid, as the file states them."""
        self.own_changes: dict[str, str] = {}
        """Those of them that a side branch has itself given."""
        self._context = context
        self._is_mirrored = is_mirrored
        self._had_records = context.has_records(reading.path)
        self._is_new_source = is_new_source
        self._is_first_import = is_new_source and not self._had_records
        self._matched: set[str] = set()
        self._passed_over: set[str] = set()
        # Unasked, an old branch must not bring back a file that has since been moved or deleted.
        is_wanted_whole = is_asked_for and self._is_first_import
        self.authority = (
            authority_over(context, reading.path, reading, is_wanted_whole=is_wanted_whole)
            if is_mirrored
            else Authority(FileHistory(context.checkout, reading.path), OUTSIDE_GIT)
        )

    def run(self, once_readable: Callable[[], None] = lambda: None) -> None:
        """Raises `UnreadableSource`. What has vanished is left to `mark_vanished`."""
        context, reading = self._context, self.reading
        may_be_empty = self._had_records or (
            is_last_resort(reading.format) and not reading.is_named
        )
        if not (reading.first_batch or reading.scans or may_be_empty):
            raise UnreadableSource(" ".join(["It holds no records.", *reading.warnings[:1]]))
        once_readable()
        for batch in reading.batches():
            self._reconcile(batch)
            if reading.is_huge:
                context.writer.commit()
                context.progress(f"Reading {reading.path}", self.records, None)
        if reading.scans and (self._is_new_source or not self.authority.is_old_news):
            context.effects.scans += [
                FoundScan(each, SourceRef(reading.path)) for each in reading.scans
            ]
            self.records += sum(len(each.findings) for each in reading.scans)
            if self._is_mirrored:
                context.cache.note_scan(reading.path)
        if edit := reading.edit:
            self.records += edit.kept_records
            context.report.unchanged += edit.kept_records
        self.may_have_lost_some &= not (reading.may_lack_records or reading.edit)
        context.effects.notices += reading.warnings
        if held := self.authority.held_back:
            context.effects.notices.append(
                f"{reading.path}: this checkout is behind the ledger on {held:,} of its records, "
                "which stay as they are. If the checkout is right, run `ledger sync --force`."
            )

    def mark_vanished(self) -> None:
        self._context.revise(
            self.source_uid,
            lambda record: None if self._states(record) else vanishing(record, self.authority),
        )

    def _states(self, record: Record) -> bool:
        is_stated = self.reading.maker.has_stated(key_of(record))
        return record.uid in self._matched or (is_stated and record.uid not in self._passed_over)

    def _reconcile(self, batch: list[Statement]) -> None:
        context = self._context
        plan = context.writer.planned(partial(self._plan, batch=batch))
        # Under the lock, since another process may already have stored a later version.
        if plan and self._is_mirrored and not self.reading.saved.is_current:
            raise Unfinished("It changed while it was being read.", "The next sync reads it.")
        for step in plan.steps:
            transaction = context.writer.transaction
            refusal = revival_in(step, transaction.reader, is_piped=not self._is_mirrored)
            gated = not self._is_first_import
            if refusal := refusal or context.effects.apply(transaction, step, gated=gated):
                self.reading.warn(f"It was left out. {refusal}", step.line)
        branch = context.checkout.refs.side_branch
        if branch and any(step.values.get("unmerged_on") for step in plan.steps):
            transaction, clone = context.writer.transaction, context.checkout.clone
            registry.note_branch(transaction, context.keys, branch, clone, self.source_uid)
        self.records += len(plan.steps) + plan.unchanged
        self.lines |= plan.lines
        context.report.unchanged += plan.unchanged
        stepped = {step.uid for step in plan.steps}
        for statement in batch:
            self._note(statement)
            if rows := self.reading.rows:
                rows.note(statement, is_stored=bool(statement.record) or statement.uid in stepped)

    def _note(self, statement: Statement) -> None:
        self.borrows |= statement.is_borrowed
        has_a_say = statement.draft.mirrored and not (statement.is_borrowed or self.reading.is_huge)
        if has_a_say and statement.draft.kind != "journal":
            self.statuses[statement.uid] = statement.status
            if self.authority.is_own_change(statement):
                self.own_changes[statement.uid] = statement.status
        if statement.record and key_of(statement.record) != statement.key:
            self._matched.add(statement.uid)
        if HAND_OFF in statement.draft.tags and (thread := statement.draft.fields.get("thread")):
            self._context.effects.threads.add(str(thread))

    def _plan(self, reader: Reader, batch: list[Statement]) -> Diff:
        is_huge = self.reading.is_huge
        own: list[Record] = []
        if edit := self.reading.edit:
            own = [*reader.stored(edit.replaced.values()).values()]
        elif self._had_records and self._is_mirrored and not is_huge:
            own = reader.records_of(self.source_uid, 0, 10 * BATCH)
        neighbours = self._context.neighbours if self._is_mirrored else None
        keys, has_seen = self._context.keys, self.authority.has_seen
        matcher = Matcher(
            reader, keys, self.source_uid, own, neighbours, has_seen, self.authority.is_namesake
        )
        matcher.match(batch, follow_edits=not is_huge)
        self._passed_over |= matcher.passed_over
        stated = {each.uid for each in batch}
        left = (each for each in own if each.mirrored and each.uid not in stated)
        has_lost = is_huge or any(not each.missing_from_source for each in left)
        self.may_have_lost_some = self._had_records and has_lost
        plan = Differ(
            keys,
            self.reading.path if self._is_mirrored else None,
            self.source_uid,
            self.authority,
            self._written_at,
            resolves=cache(lambda name: bool(lookup.resolve(reader, name))),
            is_first_reading=not self._had_records,
            is_huge=is_huge,
            unfinished=None if self.reading.saved.has_whole_lines else _last_reported(batch),
        ).plan(batch)
        plan.steps += replaced_by_tasks(own, batch)
        return plan

    def _written_at(self, statement: Statement) -> str:
        """For what states no time. A file of one record is as old as its first commit."""
        if statement.draft.mirrored and self._is_one_record and self._commit_dates:
            return self._commit_dates[-1]
        return self._last_changed

    @cached_property
    def _last_changed(self) -> str:
        checkout, saved = self._context.checkout, self.reading.saved
        is_committed = self._is_mirrored and checkout.is_committed(
            checkout.refs.head, self.reading.path, saved.content
        )
        return next(iter(self._commit_dates if is_committed else ()), saved.modified_at)

    @property
    def _commit_dates(self) -> list[str]:
        return self._context.checkout.dates_of(self.reading.path) if self._is_mirrored else []

    @cached_property
    def _is_one_record(self) -> bool:
        kinds = [each.draft.kind for each in self.reading.first_batch if each.draft.mirrored]
        return not self._had_records and len(kinds) == 1 and kinds != ["journal"]


def _last_reported(batch: list[Statement]) -> Statement | None:
    reported = (each for each in batch if each.is_reported)
    return max(reported, key=lambda each: each.draft.line or 0, default=None)
