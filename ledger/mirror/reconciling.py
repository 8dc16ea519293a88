"""Makes the ledger agree with what one file says."""

from collections.abc import Callable
from functools import cache, cached_property, partial

from ledger.errors import UnreadableSource
from ledger.mirror import registry
from ledger.mirror.authority import DefaultBranch, FileWins, Forced, SideBranch, Version
from ledger.mirror.matching import Matcher
from ledger.mirror.reading import BATCH, Reading
from ledger.mirror.session import Session
from ledger.mirror.statements import Statement, key_of
from ledger.mirror.steps import HAND_OFF, Plan, Planner, vanishing
from ledger.model.records import Record, SourceRef
from ledger.model.sources import Scan
from ledger.store import lookup
from ledger.store.reader import Reader


class Unfinished(UnreadableSource):
    """The file is still being written."""


def authority_over(
    session: Session, path: str, reading: Reading | None, *, is_first_import: bool = False
) -> FileWins:
    """Without a reading, the file is gone."""
    checkout = session.checkout
    if session.force:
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


class Reconciler:
    """Standard input is read like a file, but is not mirrored."""

    def __init__(
        self,
        session: Session,
        reading: Reading,
        *,
        is_new_source: bool,
        is_asked_for: bool = False,
        is_mirrored: bool = True,
    ) -> None:
        self.reading = reading
        self.source_uid = session.keys.source_uid(reading.path)
        self.records = 0
        self.borrows = False
        self.may_have_lost_some = False
        self.lines: dict[str, int] = {}
        self._session = session
        self._is_mirrored = is_mirrored
        self._had_records = session.has_records(reading.path)
        self._is_new_source = is_new_source
        self._is_first_import = is_new_source and not self._had_records
        self._matched: set[str] = set()
        # Unasked, an old branch must not bring back a file that has since been moved or deleted.
        is_wanted_whole = is_asked_for and self._is_first_import
        self.authority = (
            authority_over(session, reading.path, reading, is_first_import=is_wanted_whole)
            if is_mirrored
            else FileWins(session.checkout)
        )

    def run(self, once_readable: Callable[[], None] = lambda: None) -> None:
        """Raises `UnreadableSource`. What has vanished is left to `mark_vanished`."""
        session, reading = self._session, self.reading
        if not (reading.first_batch or reading.scans or self._had_records):
            raise UnreadableSource(" ".join(["It holds no records.", *reading.warnings[:1]]))
        once_readable()
        for batch in reading.batches():
            self._reconcile(batch)
            if reading.is_huge:
                session.writer.commit()
                session.progress(f"Reading {reading.path}", self.records, None)
        if reading.scans and session.mirror.is_visited:
            session.effects.unread_scans.append(reading.path)
        elif reading.scans and (self._is_new_source or not self.authority.is_old_news):
            for scan in reading.scans:
                self._report(scan)
        if edit := reading.edit:
            self.records += edit.kept_records
            session.report.unchanged += edit.kept_records
        self.may_have_lost_some &= not (reading.may_lack_records or reading.edit)
        session.effects.notices += reading.warnings
        if held := self.authority.held_back:
            session.effects.notices.append(
                f"{reading.path}: this checkout is behind the ledger on {held:,} of its records, "
                "which stay as they are. If the checkout is right, run `ledger sync --force`."
            )

    def mark_vanished(self) -> None:
        self._session.revise(
            self.source_uid,
            lambda record: None if self._states(record) else vanishing(record, self.authority),
        )

    def _states(self, record: Record) -> bool:
        return record.uid in self._matched or self.reading.stater.has_stated(key_of(record))

    def _reconcile(self, batch: list[Statement]) -> None:
        session = self._session
        plan = session.writer.planned(partial(self._plan, batch=batch))
        # Under the lock, since another process may already have stored a later version.
        if plan and self._is_mirrored and not self.reading.snapshot.is_current:
            raise Unfinished("It changed while it was being read.", "The next sync reads it.")
        for step in plan.steps:
            transaction = session.writer.transaction
            if refusal := session.effects.apply(transaction, step, gated=not self._is_first_import):
                self.reading.warn(f"It was left out. {refusal}", step.line)
        branch = session.checkout.refs.side_branch
        if branch and any(step.values.get("unmerged_on") for step in plan.steps):
            transaction, clone = session.writer.transaction, session.checkout.clone
            registry.note_branch(transaction, session.keys, branch, clone, self.source_uid)
        self.records += len(plan.steps) + plan.unchanged
        self.lines |= plan.lines
        session.report.unchanged += plan.unchanged
        stepped = {step.uid for step in plan.steps}
        for statement in batch:
            self._note(statement)
            if rows := self.reading.rows:
                rows.note(statement, is_stored=bool(statement.record) or statement.uid in stepped)

    def _note(self, statement: Statement) -> None:
        self.borrows |= statement.is_borrowed
        if statement.record and key_of(statement.record) != statement.key:
            self._matched.add(statement.uid)
        if HAND_OFF in statement.draft.tags and (thread := statement.draft.fields.get("thread")):
            self._session.effects.threads.add(str(thread))

    def _report(self, scan: Scan) -> None:
        session, report = self._session, self._session.report
        source = SourceRef(self.reading.path)
        found = session.mirror.on_scan(session.writer.transaction, scan, source)
        self.records += len(scan.findings)
        report.added += found.added
        report.changed += found.changed
        report.unchanged += found.unchanged
        report.skipped += found.skipped
        session.effects.notices += found.warnings

    def _plan(self, reader: Reader, batch: list[Statement]) -> Plan:
        is_huge = self.reading.is_huge
        own: list[Record] = []
        if edit := self.reading.edit:
            own = [*reader.stored(edit.replaced.values()).values()]
        elif self._had_records and self._is_mirrored and not is_huge:
            own = registry.records_of(reader, self.source_uid, limit=10 * BATCH)
        neighbours = self._session.neighbours if self._is_mirrored else None
        keys, has_seen = self._session.keys, self.authority.has_seen
        Matcher(reader, keys, self.source_uid, own, neighbours, has_seen).match(
            batch, follow_edits=not is_huge
        )
        stated = {each.uid for each in batch}
        left = (each for each in own if each.mirrored and each.uid not in stated)
        has_lost = is_huge or any(not each.missing_from_source for each in left)
        self.may_have_lost_some = self._had_records and has_lost
        return Planner(
            keys,
            self.reading.path if self._is_mirrored else None,
            self.source_uid,
            self.authority,
            self._written_at,
            resolves=cache(lambda name: bool(lookup.resolve(reader, name))),
            is_first_reading=not self._had_records,
            is_huge=is_huge,
            unfinished=None if self.reading.snapshot.has_whole_lines else _last_reported(batch),
        ).plan(batch)

    def _written_at(self, statement: Statement) -> str:
        """For what states no time. A file of one record is as old as its first commit."""
        if statement.draft.mirrored and self._is_one_record and self._commit_dates:
            return self._commit_dates[-1]
        return self._last_changed

    @cached_property
    def _last_changed(self) -> str:
        checkout, snapshot = self._session.checkout, self.reading.snapshot
        is_committed = self._is_mirrored and checkout.is_committed(
            checkout.refs.head, self.reading.path, snapshot.content
        )
        return next(iter(self._commit_dates if is_committed else ()), snapshot.modified_at)

    @property
    def _commit_dates(self) -> list[str]:
        return self._session.checkout.dates_of(self.reading.path) if self._is_mirrored else []

    @cached_property
    def _is_one_record(self) -> bool:
        kinds = [each.draft.kind for each in self.reading.first_batch if each.draft.mirrored]
        return not self._had_records and len(kinds) == 1 and kinds != ["journal"]


def _last_reported(batch: list[Statement]) -> Statement | None:
    reported = (each for each in batch if each.is_reported)
    return max(reported, key=lambda each: each.draft.line or 0, default=None)
