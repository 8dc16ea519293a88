"""Keeps the text that a reader has made no record of."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from ledger.model.drafts import Draft
from ledger.model.sources import Parsed, SourceFile, SourceWarning
from ledger.text.dates import find_date
from ledger.text.headlines import headline
from ledger.text.markdown import outline
from ledger_sources.prose.pasted_output import without_pasted_output
from ledger_sources.prose.reports import tidied
from ledger_sources.syntax.conflicts import refuse_conflicts
from ledger_sources.syntax.instructions import is_agent_guide
from ledger_sources.syntax.page_roles import first_title

# A longer file is kept in sections, so that an edit does not put all of it on the log again.
_ONE_RECORD = 24_000
_ONLY_A_PREFACE = 300
_LIST_MARKS = re.compile(r"[\s>]*(?:(?:[-*+]|\d+[.)])\s+)?(?:\[.?\]\s*)?")


def unread_parts(
    file: SourceFile, drafts: Sequence[Draft], *, warn: bool = False
) -> Iterator[Parsed]:
    """With `warn`, says so if that is most of the file."""
    if is_agent_guide(file) and not file.named:
        return
    text = without_pasted_output(tidied(file.text))
    refuse_conflicts(text)
    lines = text.split("\n")
    rest = _unread(lines, drafts) if drafts else lines
    size = _prose_size(rest)
    if size <= (_ONLY_A_PREFACE if drafts else 0):
        return
    if warn and 2 * size > (whole := _prose_size(lines)) and size > _ONLY_A_PREFACE:
        read = f"Only {1 - size / whole:.0%} of it was" if drafts else "Nothing in it was"
        yield SourceWarning(f"{read} read as records. The rest is kept as searchable text.")
    yield from _sections(file, rest)


def _unread(lines: list[str], drafts: Sequence[Draft]) -> list[str]:
    """Lines keep their numbers."""
    held = {_words(line) for draft in drafts for line in draft.text.split("\n")}
    openings = {draft.line for draft in drafts}
    return [
        "" if (number in openings or _words(line) in held) and not line.startswith("#") else line
        for number, line in enumerate(lines, 1)
    ]


def _words(line: str) -> str:
    return _LIST_MARKS.sub("", line, count=1).rstrip()


def _prose_size(lines: list[str]) -> int:
    return sum(len(line.strip(" -|:=*")) for line in lines if not line.startswith("#"))


def _sections(file: SourceFile, lines: list[str]) -> Iterator[Draft]:
    title = headline(first_title(file)) or file.location.stem
    names = {1: title}
    if sum(map(len, lines)) > _ONE_RECORD:
        for heading in outline("\n".join(lines)).headings:
            if heading.level <= 2 and (name := headline(heading.title)) != title:
                names[heading.line] = f"{title}: {name}"
    dated = find_date(file.location.name)
    seen: Counter[str] = Counter()
    for start, end in pairwise((*sorted(names), len(lines) + 1)):
        part, name = lines[start - 1 : end - 1], names[start]
        if _prose_size(part):
            seen[name] += 1
            yield Draft(
                "journal",
                name,
                re.sub(r"\n{3,}", "\n\n", "\n".join(part)).strip(),
                tags=["document"],
                created_at=dated.at if dated else None,
                line=start,
                key=f"{file.path}#{name if start > 1 else ''}#{seen[name]}",
            )
