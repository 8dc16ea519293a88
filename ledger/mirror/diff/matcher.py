"""Finds the record that each statement is about, through edits, renames and moves."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from difflib import SequenceMatcher

from ledger.errors import UnreadableSource
from ledger.mirror.diff.parsed_file import ParsedFile
from ledger.mirror.diff.statements import Keys, Statement, key_of
from ledger.model.records import Record
from ledger.model.redaction import storable
from ledger.store.known_findings import known_finding
from ledger.store.reader import Reader

_MOST_ORPHANS = 20_000
_REWORDED = 0.9
_MOST_COMPARISONS = 20_000


@dataclass
class Neighbours:
    """What the other files say, for telling a record that has moved from one that looks alike."""

    read: Callable[[str], ParsedFile]
    is_gone: Callable[[str], bool]
    present: dict[str, str] = field(default_factory=dict)
    """The path of each file that is here, by its source's uid."""
    changed: set[str] = field(default_factory=set)
    absent: set[str] = field(default_factory=set)
    """Uids of the sources that have records, but no file here."""
    _stated: dict[str, set[str] | None] = field(default_factory=dict)
    _orphans: list[str] | None = None

    def is_orphan(self, record: Record) -> bool:
        if record.source_uid not in self.absent:
            return False
        return record.source is None or not record.mirrored or self.is_gone(record.source.path)

    def has_left(self, record: Record) -> bool:
        """Whether its own file no longer states it."""
        path = self.present.get(record.source_uid or "")
        if path is None:
            return self.is_orphan(record)
        if path not in self.changed and not record.erased:
            return record.missing_from_source
        if path not in self._stated:
            self._stated[path] = self._keys_in(path)
        stated = self._stated[path]
        return stated is not None and key_of(record) not in stated

    def orphans(self, reader: Reader) -> list[Record]:
        if self._orphans is None:
            found: list[Record] = []
            for source_uid in self.absent:
                found += reader.records_of(source_uid, 0, _MOST_ORPHANS - len(found))
            self._orphans = [record.uid for record in found if "like" in record.origin]
        return [
            record for record in reader.stored(self._orphans).values() if self.is_orphan(record)
        ]

    def _keys_in(self, path: str) -> set[str] | None:
        """None where it cannot be told."""
        try:
            reading = self.read(path)
            keys = {each.key for each in reading.first_batch}
        except UnreadableSource:
            return None
        return None if reading.is_huge or reading.may_lack_records else keys


@dataclass(slots=True)
class Matcher:
    """For one file."""

    reader: Reader
    keys: Keys
    source_uid: str
    own: list[Record]
    """The file's records. Empty for a huge file, whose records are found by uid alone."""
    neighbours: Neighbours | None
    """None for standard input, to which nothing moves."""
    has_seen: Callable[[Record], bool]
    """Whether this checkout can have had the record, and so can have rewritten it."""
    is_namesake: Callable[[Record, Statement], bool] = lambda record, statement: False
    """Whether another branch gave the same id to something else."""
    passed_over: set[str] = field(default_factory=set)
    """Uids of the records whose key the file states, but of another record."""

    def match(self, statements: list[Statement], *, follow_edits: bool) -> None:
        """Gives each its uid and, unless it is new, its record."""
        by_key: dict[str, list[Record]] = defaultdict(list)
        for record in self.own:
            by_key[key_of(record)].append(record)
        for statement in statements:
            statement.record = self._among_own(statement, by_key.get(statement.key, []))
            statement.uid = statement.record.uid if statement.record else ""
            statement.is_borrowed = statement.has_moved = False
        taken = {each.uid for each in statements}
        self._by_uid([each for each in statements if not each.record], taken)
        new = [each for each in statements if not each.record]
        self.passed_over -= taken
        spare = [
            each for each in self.own if each.uid not in taken and each.uid not in self.passed_over
        ]
        if new and follow_edits and self.neighbours:
            orphans = [
                record for record in self.neighbours.orphans(self.reader) if record.uid not in taken
            ]
            self._by_likeness([each for each in new if not each.is_reported], spare, orphans)
            _by_wording([each for each in new if each.is_reported], spare)
        for statement in new:
            if statement.is_reported and not statement.record:
                self._as_known_finding(statement)

    def _among_own(self, statement: Statement, with_its_key: list[Record]) -> Record | None:
        """There are several where two branches each gave out the same id."""

        def differs(record: Record) -> tuple[bool, bool, bool]:
            text = statement.attributes["text"]
            return (
                record.origin.get("content") != statement.content,
                record.title != storable(statement.attributes["title"]),
                not text or record.text != storable(text),
            )

        def is_other(record: Record) -> bool:
            is_named = statement.draft.mirrored and statement.draft.id and not record.erased
            is_changed = is_named and record.origin.get("content") != statement.content
            return bool(is_changed) and all(differs(record)) and self.is_namesake(record, statement)

        fitting = [each for each in with_its_key if not is_other(each)]
        if len(fitting) > 1:
            fitting.sort(key=lambda r: (differs(r), r.missing_from_source, not self.has_seen(r)))
        self.passed_over.update(each.uid for each in with_its_key if each not in fitting[:1])
        return fitting[0] if fitting else None

    def _as_known_finding(self, statement: Statement) -> None:
        """One that an agent, a command or another file has reported."""
        if statement.attributes["kind"] != "finding":
            return
        known = known_finding(self.reader, statement.attributes)
        if known and (known.source_uid != self.source_uid or self.neighbours is None):
            statement.record, statement.uid, statement.is_borrowed = known, known.uid, True

    def _by_uid(self, statements: list[Statement], taken: set[str]) -> None:
        first = self.reader.stored("r" + each.key for each in statements)
        for statement in statements:
            statement.uid = "r" + statement.key
            if statement.uid not in first:
                continue
            if statement.is_reported:
                statement.record = record = first[statement.uid]
                statement.has_moved = self._is_orphan(record)
            else:
                candidates = (
                    each for each in self._holders(statement, first) if each.uid not in taken
                )
                statement.record = self._best(statement, candidates)
            if statement.record:
                statement.uid = statement.record.uid
                taken.add(statement.uid)

    def _holders(self, statement: Statement, first: dict[str, Record]) -> Iterator[Record]:
        """The records that began with its key. Leaves it with the first uid that is free."""
        for uid in self.keys.uids(statement.key, self.source_uid):
            statement.uid = uid
            if not (record := first.get(uid) or self.reader.stored([uid]).get(uid)):
                return
            yield record

    def _is_orphan(self, record: Record) -> bool:
        return self.neighbours is not None and self.neighbours.is_orphan(record)

    def _has_left(self, record: Record) -> bool:
        return self.neighbours is not None and self.neighbours.has_left(record)

    def _best(self, statement: Statement, candidates: Iterable[Record]) -> Record | None:
        holders = list(candidates)
        others = [each for each in holders if each.source_uid != self.source_uid]
        own = [each for each in holders if each.source_uid == self.source_uid]
        if record := self._among_own(statement, own):
            return record
        marks = statement.likenesses(self.keys)
        alike = [each for each in others if _is_alike(statement, marks, each)]
        if moved := next(filter(self._has_left, alike), None):
            return moved
        for record in alike:
            is_copy = record.origin.get("content") == statement.content
            if (is_copy and statement.draft.id is None) or record.erased:
                statement.is_borrowed = True
                return record
        rewritten = (each for each in others if each.scope == statement.draft.scope or each.erased)
        return next((r for r in rewritten if self.has_seen(r) and self._has_left(r)), None)

    def _by_likeness(
        self, new: list[Statement], spare: list[Record], orphans: list[Record]
    ) -> None:
        """An edited entry keeps its heading or its text. A renumbered file keeps its text."""
        by_mark: dict[str, list[Record]] = defaultdict(list)
        for record in sorted([*spare, *orphans], key=lambda each: each.missing_from_source):
            for mark in filter(None, record.origin.get("like", ())):
                by_mark[mark].append(record)
        if not by_mark:
            return
        taken: set[str] = set()
        marked = [(statement, statement.likenesses(self.keys)) for statement in new]
        for which in (1, 0):
            for statement, marks in marked:
                found = (each for each in by_mark.get(marks[which], ()) if each.uid not in taken)
                fitting = (each for each in found if self._may_become(each, statement, marks))
                if not statement.record and (edited := next(fitting, None)):
                    statement.record, statement.uid = edited, edited.uid
                    taken.add(edited.uid)

    def _may_become(self, record: Record, statement: Statement, marks: list[str]) -> bool:
        is_own = record.source_uid == self.source_uid
        if statement.draft.id is None:
            is_dated = statement.attributes["created_at"] is not None
            return is_own or is_dated or record.erased or record.origin["like"][1] == marks[1]
        # Within one tracker, another id is another record.
        return not is_own and bool(marks[1]) and record.origin["like"] == marks


def _is_alike(statement: Statement, marks: list[str], record: Record) -> bool:
    return (
        record.origin.get("content") == statement.content
        or any(mark and mark in record.origin.get("like", ()) for mark in marks)
        or (record.scope == statement.draft.scope and record.title == statement.attributes["title"])
    )


def _by_wording(new: list[Statement], spare: list[Record]) -> None:
    """A follow-up whose line was finished, or had a typo put right, is the same follow-up."""
    reported = [record for record in spare if not record.mirrored and not record.erased]
    if len(new) * len(reported) > _MOST_COMPARISONS:
        return
    matched: dict[str, Record] = {}
    for statement in new:
        found = (record for record in reported if _is_reworded(record, statement))
        if record := matched.get(statement.key) or next(found, None):
            statement.record, statement.uid = record, record.uid
            matched[statement.key] = record
            reported = [each for each in reported if each is not record]


def _is_reworded(record: Record, statement: Statement) -> bool:
    draft = statement.draft
    if (record.kind, record.parent) != (draft.kind, draft.parent):
        return False
    if record.fields.get("thread") != draft.fields.get("thread"):
        return False
    if len({record.fields.get("path"), draft.fields.get("path")} - {None}) > 1:
        return False
    old, new = record.text or record.title, draft.text or draft.title
    if old == new and "path" in draft.fields and "path" not in record.fields:
        return True  # It has been put under its file's name.
    if record.origin.get("unfinished") and new.startswith(old):
        return True
    if re.findall(r"\d+", old) != re.findall(r"\d+", new):
        return False
    words = SequenceMatcher(None, old.split(), new.split())
    edits = [each for each in words.get_opcodes() if each[0] != "equal"]
    if len(edits) != 1:
        return False
    _, start, end, new_start, new_end = edits[0]
    before, after = " ".join(old.split()[start:end]), " ".join(new.split()[new_start:new_end])
    is_typo = SequenceMatcher(None, before, after).ratio() >= 0.8
    return is_typo and SequenceMatcher(None, old, new).ratio() >= _REWORDED
