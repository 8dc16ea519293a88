"""Mirrors a source that is no file, such as an issue tracker. No branch has a say in it."""

from collections.abc import Iterable, Sequence
from functools import cache, partial

from ledger.errors import InvalidInput
from ledger.mirror import registry
from ledger.mirror.diff.authority import Authority
from ledger.mirror.diff.branch_rules import SOURCE_WINS
from ledger.mirror.diff.file_history import FileHistory
from ledger.mirror.diff.matcher import Matcher, Neighbours
from ledger.mirror.diff.statements import Statement, StatementMaker
from ledger.mirror.diff.steps import Diff, Differ, unforgetting, vanishing
from ledger.mirror.scan.cache import Cache
from ledger.mirror.scan.survey import Workspace
from ledger.mirror.sync.sync_context import SyncContext
from ledger.mirror.synced import Synced
from ledger.model import times
from ledger.model.drafts import Draft
from ledger.model.sources import ImportReport
from ledger.store import lookup
from ledger.store.reader import Reader

_BATCH = 2_000
_LONGEST_NAME = 200


def take_drafts(
    workspace: Workspace,
    name: str,
    drafts: Iterable[Draft],
    *,
    complete: bool,
    refreshed_at: times.Time | None,
    cursor: str | None,
    replaces: Sequence[str],
    deadline: float,
) -> Synced[ImportReport]:
    if not (
        isinstance(name, str) and 0 < len(name.strip()) <= _LONGEST_NAME and name.isprintable()
    ):
        raise InvalidInput(
            f"{name!r} cannot name a source.", f"Use one line of 1 to {_LONGEST_NAME} characters."
        )
    at = times.timestamp(refreshed_at) if refreshed_at else times.now()
    store = workspace.store
    refreshes = Cache.of_services(store.folder, store.reader.log)
    context = SyncContext(workspace, workspace.places(), refreshes, deadline=deadline)
    ServiceSync(context, name, replaces).run(drafts, at, complete=complete)
    refreshes = Cache.of_services(store.folder, store.reader.log)
    refreshes.seen[context.keys.service_uid(name)] = [at, cursor]
    refreshes.is_modified = True
    refreshes.save()
    return context.result(context.finish())


class ServiceSync:
    def __init__(self, context: SyncContext, name: str, replaces: Sequence[str]) -> None:
        self._context = context
        self._name = name
        self._uid = context.keys.service_uid(name)
        self._replaced = {context.keys.source_uid(path): path for path in replaces}
        self._is_first = not context.writer.reader.has_records_of(self._uid)
        self._authority = Authority(FileHistory(context.checkout, name), SOURCE_WINS)
        self._stated: set[str] = set()
        self._has_left_some_out = False

    def run(self, drafts: Iterable[Draft], at: str, *, complete: bool) -> None:
        # All of them first: a generator that waits for the network must not hold the write lock.
        statements = self._statements(drafts)
        context, writer = self._context, self._context.writer
        with context.writing():
            if not registry.is_live_service(writer.reader, self._uid):
                self._note_refresh(at)
                context.revise(self._uid, unforgetting)
            noted = writer.events + writer.pending
            for start in range(0, len(statements), _BATCH):
                self._take(statements[start : start + _BATCH], at)
                writer.commit_if_due()
            if complete and not self._has_left_some_out:
                for uid in (self._uid, *self._replaced):
                    context.revise(
                        uid,
                        lambda each: (
                            None if each.uid in self._stated else vanishing(each, self._authority)
                        ),
                    )
            for path in set(self._replaced.values()) - context.places.forgotten:
                registry.note_place(writer.transaction, context.keys, path, mirrored=False)
            if not noted and writer.events + writer.pending:
                self._note_refresh(at)

    def _statements(self, drafts: Iterable[Draft]) -> list[Statement]:
        # A service that is read page by page can give a record twice. The later one is newer.
        latest: dict[object, Draft] = {}
        for number, draft in enumerate(drafts):
            if not isinstance(draft, Draft):
                raise InvalidInput(f"{self._name} gave a {type(draft).__name__}, not a Draft.")
            name = draft.key or draft.id
            latest[repr((draft.kind, name, draft.scope)) if name else number] = draft
        maker, statements = StatementMaker(self._context.keys), []
        for draft in latest.values():
            try:
                statements.append(maker.state(draft))
            except (ValueError, TypeError, AttributeError) as error:
                self._leave_out(draft.id or draft.title, str(error))
        return statements

    def _take(self, batch: list[Statement], at: str) -> None:
        context = self._context
        diff = context.writer.planned(partial(self._diff, batch=batch, at=at))
        for step in diff.steps:
            transaction = context.writer.transaction
            if refusal := context.effects.apply(transaction, step, gated=not self._is_first):
                self._leave_out(step.values.get("id") or step.values.get("title"), refusal)
        context.report.unchanged += diff.unchanged
        self._stated.update(each.uid for each in batch)

    def _diff(self, reader: Reader, batch: list[Statement], at: str) -> Diff:
        keys = self._context.keys
        replaced = Neighbours(self._context.open, lambda path: True, absent={*self._replaced})
        Matcher(reader, keys, self._uid, [], replaced, lambda record: True).match(
            batch, follow_edits=False
        )
        return Differ(
            keys,
            self._name,
            self._uid,
            self._authority,
            written_at=lambda statement: at,
            resolves=cache(lambda name: bool(lookup.resolve(reader, name))),
            is_first_reading=self._is_first,
        ).plan(batch)

    def _note_refresh(self, at: str) -> None:
        registry.note_service(self._context.writer.transaction, self._uid, self._name, at)

    def _leave_out(self, which: object, why: str) -> None:
        self._has_left_some_out = True
        self._context.report.warnings.append(f"{self._name}: {which!r:.80} was left out. {why}")
