"""Brings the index up to the log. The caller holds the lock."""

import math
import stat
import time
from contextlib import suppress
from pathlib import Path

import orjson
from tantivy import Document, Index, IndexWriter

from ledger.files import private_folder
from ledger.model.records import Record
from ledger.progress import Progress
from ledger.search.index import (
    CURSOR,
    FIRST,
    IndexHead,
    IndexView,
    at_position,
    microseconds,
    schema,
)
from ledger.search.passages import DRAFT, NOISE, TERMS, Passage, passages_of
from ledger.store.head import Head
from ledger.store.reader import Reader

_PAGE = 200
_SLICE = 10_000
_HEAP_BYTES = 48_000_000


def advance(
    folder: Path, indexed: IndexView | None, reader: Reader, deadline: float, progress: Progress
) -> None:
    """Index oldest first, and commit once. With a deadline, only one slice of records."""
    head = reader.log.head()
    index = Index(schema(), str(private_folder(folder)))
    writer = index.writer(_HEAP_BYTES, 1)
    try:
        writer.garbage_collect_files()  # A killed commit leaves a file whose name this one wants.
        batch = _Batch(writer, indexed)
        position, done = batch.start, 0
        total = reader.count_changed_after(position)
        while page := reader.changed_between(position, head.position, _PAGE):
            for position, record in page:  # noqa: B007 - the last one is the cursor
                batch.put(record)
                done += 1
                if time.monotonic() > deadline:
                    break
            progress("Indexing", done, max(done, total))
            if time.monotonic() > deadline or (done >= _SLICE and deadline != math.inf):
                reached = next(reader.log.after(position - 1, position))
                head = Head(head.ledger_id, position, reached.hash)
                break
        batch.commit(head)
    finally:
        writer.wait_merging_threads()
    _make_private(folder)


def _make_private(folder: Path) -> None:
    """Tantivy gives its files the usual mode, and they hold the records' words."""
    for path in folder.iterdir():
        with suppress(OSError):  # The folder is private in any case.
            if stat.S_ISREG(mode := path.lstat().st_mode) and mode & 0o077:
                path.chmod(0o600)


class _Batch:
    def __init__(self, writer: IndexWriter, indexed: IndexView | None) -> None:
        self._writer = writer
        self._indexed = indexed
        self.start = indexed.cursor.head.position if indexed else 0
        self._passages = indexed.cursor.passages if indexed else 0
        self._terms = indexed.cursor.terms if indexed else 0

    def put(self, record: Record) -> None:
        passages = passages_of(record)
        if self._indexed and record.position <= self.start:
            before = self._indexed.of_record(record.position)
            if before == passages:
                return  # Only its status changed. A deleted copy would still count in frequencies.
            # By term, the number would be taken as signed, and nothing would be deleted.
            self._writer.delete_documents_by_query(at_position(record.position))
            self._count(before, -1)
        self._count(passages, 1)
        for passage in passages:
            self._writer.add_document(_document(passage, passages))

    def commit(self, head: Head) -> None:
        cursor = Document()
        cursor.add_text("labels", CURSOR)
        cursor.add_bytes("stored", orjson.dumps(IndexHead(head, self._passages, self._terms)))
        self._writer.delete_documents_by_term("labels", CURSOR)
        self._writer.add_document(cursor)
        self._writer.commit()

    def _count(self, passages: list[Passage], sign: int) -> None:
        for passage in passages:
            if passage.field == TERMS:
                self._passages += sign
                self._terms += sign * passage.length


def _document(passage: Passage, of_record: list[Passage]) -> Document:
    document = Document()
    document.add_text(passage.field, passage.weighted_terms())
    labels = [passage.kind]
    if not passage.weight:
        labels.append(NOISE)
    if not passage.part:
        labels.append(FIRST)
        if len(of_record) > 1 and passage.kind != DRAFT:
            document.add_text("later", " ".join(each.body for each in of_record[1:]))
        if passage.family:
            document.add_text("family", passage.family)
    document.add_text("labels", " ".join(labels))
    document.add_unsigned("position", passage.position)
    document.add_integer("created", microseconds(passage.created_at))
    document.add_bytes("stored", orjson.dumps(passage.row()))
    return document
