"""The terms that a glossary retires. Its other definitions stay where they are."""

import re
from collections.abc import Iterator

from ledger import hookimpl
from ledger.model.sources import Parsed, SourceFile, SourceFormat
from ledger_sources.syntax.page_roles import MARKDOWN, first_title

_NAME = re.compile(r"glossar|terminolog|vocabular|lexicon|ubiquitous.language|术语", re.I)


class Glossary:
    name = "glossary"
    patterns = ("*glossary*.md", "terminology.md", "vocabulary.md", "ubiquitous[-_]language.md")

    def detect(self, file: SourceFile) -> int:
        if file.location.suffix.lower() not in MARKDOWN:
            return 0
        if _NAME.search(file.location.stem) or re.search(r"(?m)^_Avoid_:", file.head):
            return 58
        title = first_title(file)
        is_titled = _NAME.search(title) or re.match(
            r"(?i)(?:retired|deprecated) (?:terms|names)", title
        )
        return 50 if is_titled and len(title.split()) <= 4 else 0

    def parse(self, file: SourceFile) -> Iterator[Parsed]:
        from ledger_sources.notes.retired_terms import read_glossary

        return read_glossary(file)


@hookimpl
def register_sources() -> list[SourceFormat]:
    return [Glossary()]
