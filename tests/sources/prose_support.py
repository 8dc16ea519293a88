"""Reads a text with whichever prose format is surest of it, as an import does."""

from textwrap import dedent

from ledger.model.drafts import Draft
from ledger.model.sources import SourceFile
from ledger_sources.journals import formats as journals
from ledger_sources.notes import glossary, lessons, memory_notes

FORMATS = [
    each
    for module in (journals, lessons, memory_notes, glossary)
    for each in module.register_sources()
]


def parsed(path, content, named=False):
    file = SourceFile.of(path, dedent(content) if isinstance(content, str) else content)
    file.named = named
    return list(max(FORMATS, key=lambda each: each.detect(file)).parse(file))


def read(path, content, kind=None):
    drafts = [each for each in parsed(path, content) if isinstance(each, Draft)]
    return [draft for draft in drafts if kind in (None, draft.attributes()["kind"])]


def titles(drafts):
    return [draft.title for draft in drafts]


def days(drafts):
    return [draft.created_at and draft.created_at[:10] for draft in drafts]
