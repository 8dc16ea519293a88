"""Parses one file into statements, a batch at a time."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain

from ledger.errors import InvalidInput, UnreadableSource
from ledger.mirror.budget import Budget
from ledger.mirror.diff.rows import LARGEST_FILE, Edit, Rows, marks_of
from ledger.mirror.diff.statements import Keys, Said, Statement, StatementMaker, Version
from ledger.mirror.scan.formats import Formats, parsed
from ledger.mirror.scan.places import Place
from ledger.mirror.scan.saved_file import SavedFile
from ledger.model.drafts import Draft
from ledger.model.sources import Scan, SourceFile, SourceFormat, SourceWarning

BATCH = 10_000
_WARNINGS_PER_FILE = 50


@dataclass
class ParsedFile:
    saved: SavedFile
    options: Place
    is_named: bool
    formats: Formats
    keys: Keys
    budget: Budget
    beside: Callable[[str, list[str]], list[SourceFile]] = lambda path, patterns: []
    """Gives the other files that match a format's patterns for this one's companions."""
    edit: Edit | None = None
    """With one, only the lines that it has changed are read."""
    scans: list[Scan] = field(default_factory=list)
    may_lack_records: bool = False
    _warnings: list[str] = field(default_factory=list)
    _unlisted_warnings: int = 0

    @property
    def path(self) -> str:
        return self.options.path

    @cached_property
    def format(self) -> SourceFormat:
        return self.formats.choose(self._bare_file())

    @cached_property
    def companion_patterns(self) -> list[str]:
        return self.formats.companions_for(self.format, self.path)

    @cached_property
    def companions(self) -> list[SourceFile]:
        return self.beside(self.path, self.companion_patterns)

    @cached_property
    def rows(self) -> Rows | None:
        """Only for a format whose lines are independent."""
        saved = self.saved
        if self.edit:
            return self.edit.rows
        if not getattr(self.format, "independent_lines", False):
            return None
        if saved.status.st_size > LARGEST_FILE or not saved.is_json_lines:
            return None
        with saved.open() as stream:
            marks = marks_of(stream)
        return Rows(marks) if saved.content or saved.is_steady else None

    def narrowed(self, before: Rows, touched: set[str]) -> "ParsedFile | None":
        """A reading of the changed lines alone, where that gives what a whole one would."""
        if not self.rows or not (edit := Edit(before, self.rows, touched)).is_small:
            return None
        part = replace(self, edit=edit, scans=[], _warnings=[])
        try:
            is_enough = edit.is_all_said_by(part.first_batch)
        except UnreadableSource:
            return None  # Only the whole reading can tell a bad line from a bad file.
        return part if is_enough and not (part.warnings or part.scans or part.is_huge) else None

    @cached_property
    def maker(self) -> StatementMaker:
        return StatementMaker(self.keys)

    @cached_property
    def first_batch(self) -> list[Statement]:
        """All of an ordinary file, so that one that turns out unreadable has changed nothing."""
        if self.saved.may_conflict:
            for _ in parsed(self.format, self._file()):
                self.budget.check()
        return next(self._batches)

    @cached_property
    def is_huge(self) -> bool:
        return len(self.first_batch) == BATCH

    @property
    def may_need_other_files(self) -> bool:
        """Whether it names a parent that it does not hold, and offers one of its own instead."""
        drafts = [each.draft for each in self.first_batch]
        ids = {draft.id for draft in drafts}
        return any(
            draft.parent and draft.parent_key and draft.parent not in ids for draft in drafts
        )

    def batches(self) -> Iterator[list[Statement]]:
        """Raises `UnreadableSource`. A huge file's batches are emptied once they are used."""
        is_huge = self.is_huge
        for batch in chain([self.first_batch], self._batches):
            yield batch
            if is_huge:
                batch.clear()

    @property
    def warnings(self) -> list[str]:
        more = f"{self.path}: {self._unlisted_warnings:,} more warnings are not shown."
        return [*self._warnings, *([more] if self._unlisted_warnings else [])]

    def warn(self, message: str, line: int | None = None) -> None:
        if len(self._warnings) < _WARNINGS_PER_FILE:
            self._warnings.append(f"{self.path}{f':{line}' if line else ''}: {message}")
        else:
            self._unlisted_warnings += 1

    def version(self, content: bytes | None, companions: Sequence[SourceFile]) -> Version:
        """What the file said when it had this content. Nothing, if it was unreadable then."""
        said: Version = {}
        maker = StatementMaker(self.keys)
        lines = self.edit.other_lines_of(content) if self.edit and content else None
        file = replace(self._file(content, lines), companions=companions)
        try:
            for item in parsed(self.format, file) if content else ():
                self.budget.check()
                if isinstance(item, Draft) and (each := _stated(maker, item)):
                    said[each.key] = Said(each.content, each.status)
        except UnreadableSource:
            return {}
        return said

    @cached_property
    def _batches(self) -> Iterator[list[Statement]]:
        batch: list[Statement] = []
        lines = self.edit.new_lines if self.edit else None
        for item in parsed(self.format, self._file(lines=lines)):
            self.budget.check()
            if isinstance(item, Draft):
                self._add(item, batch)
            elif isinstance(item, SourceWarning):
                self.may_lack_records |= item.lost_record
                self.warn(item.message, item.line)
            elif isinstance(item, Scan):
                self.scans.append(item)
            else:
                raise UnreadableSource(
                    f"The plugin {self.format.name} gave a {type(item).__name__}."
                )
            if len(batch) == BATCH:
                yield batch
                self.maker.spill()
                batch = []
        yield batch

    def _add(self, draft: Draft, batch: list[Statement]) -> None:
        try:
            batch.append(self.maker.state(draft))
        except (ValueError, TypeError, AttributeError) as error:
            self.may_lack_records = True
            self.warn(f"It was left out. {error}", draft.line)

    def _file(self, content: bytes | None = None, lines: set[int] | None = None) -> SourceFile:
        file = self._bare_file(content, lines)
        file.settings, file.companions = self.formats.settings_for(self.format), self.companions
        return file

    def _bare_file(self, content: bytes | None = None, lines: set[int] | None = None) -> SourceFile:
        return SourceFile(
            self.path,
            self.saved.open if content is None else SourceFile.of(self.path, content).open,
            self.saved.modified_at,
            self.is_named,
            self.options.id_pattern or None,
            self.options.default_status or None,
            lines,
        )


def _stated(maker: StatementMaker, draft: Draft) -> Statement | None:
    try:
        return maker.state(draft)
    except InvalidInput:
        return None
