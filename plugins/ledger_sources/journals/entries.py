"""Divides a journal into entries. Every line of the file ends up in one of them."""

import re
from dataclasses import dataclass, field

from ledger.text.id_shapes import DOTTED_NUMBER, NO_ID_PREFIXES
from ledger.text.labels import is_section_name
from ledger.text.lexicon import any_of
from ledger.text.markdown import Heading
from ledger.text.markdown.spans import Span
from ledger_sources.journals.handoffs import handoff_headings, is_one_handoff
from ledger_sources.prose.prose_file import ProseFile

_NO_PREFIX = f"(?!(?i:{any_of(NO_ID_PREFIXES, 'release session')})-)"
_TASK_ID = re.compile(
    rf"(?<![\w/.-]){_NO_PREFIX}((?:[A-Z][A-Z0-9]{{0,9}}|id|task)-{DOTTED_NUMBER}"
    r"|(?:bd|br)-[a-z0-9]{1,8}(?:\.\d+)*)(?![\w-])"
    r"|\{(\d+(?:\.\d+)+)\}"
)
_PROSE = re.compile(r"\w[^:=]*$|\s*(?:\S+ ){8}")
_LEADING_ID = re.compile(r"\W*(?:[A-Z]{1,5}\d+[a-z]?\b|\d\d?:\d\d\b)")


@dataclass(slots=True, eq=False)
class JournalEntry:
    heading: Heading | None
    """None for the lines above the first heading, and for a whole file."""
    spans: list[Span] = field(default_factory=list)
    """Its text, which a sub-entry can cut in two."""
    parent: "JournalEntry | None" = None
    is_handoff: bool = False


def entries(document: ProseFile) -> list[JournalEntry]:
    start = 1 if _front_matter_is_prose(document) else document.outline.body_line
    if is_one_handoff(document):
        return [JournalEntry(None, [(start, document.outline.end)], is_handoff=True)]
    handoffs = handoff_headings(document)
    found = [JournalEntry(None, [(start, document.preamble[1])])]
    owners: dict[Heading, JournalEntry] = {}
    for heading in document.outline.headings:
        owner = owners[heading.parent] if heading.parent else None
        if owner and heading not in handoffs and _is_part_of(document, heading, owner):
            _extend(owner, (heading.line, heading.own_end))
        else:
            spans = [(heading.body_line, heading.own_end)]
            owner = JournalEntry(heading, spans, owner, heading in handoffs)
            found.append(owner)
        owners[heading] = owner
    return found


def task_named(title: str) -> str | None:
    match = _TASK_ID.search(title)
    return (match[1] or f"id-{match[2]}") if match else None


def _front_matter_is_prose(document: ProseFile) -> bool:
    """A summary up there is text, and so is a first entry that stands between two rules."""
    lines = document.outline.text(1, document.outline.body_line).split("\n")[1:-1]
    return any(_PROSE.match(line) and not line.lower().startswith("title") for line in lines)


def _is_part_of(document: ProseFile, heading: Heading, owner: JournalEntry) -> bool:
    """Depends on no other entry, so that adding one never divides the rest anew."""
    assert owner.heading
    if owner.is_handoff:
        return True
    title, above = document.title(heading), document.title(owner.heading)
    is_under_the_title = owner.heading.level == 1
    if is_section_name(title.undated):
        return bool(above.at) or not (is_under_the_title or title.at)
    if title.at or task_named(title.text) or _LEADING_ID.match(title.text):
        return False
    if heading.parent is not owner.heading:
        return True
    return bool(above.at) and not (above.is_bare_date or is_under_the_title)


def _extend(entry: JournalEntry, span: Span) -> None:
    start, end = entry.spans[-1]
    entry.spans[-1:] = [(start, span[1])] if end == span[0] else [(start, end), span]
