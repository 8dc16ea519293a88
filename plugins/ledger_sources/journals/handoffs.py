"""Tells which parts of a document are hand-offs, and which thread each belongs to."""

import re
from collections.abc import Iterator, Sequence

from ledger.text.dates import find_date
from ledger.text.labels import is_section_name, labelled, work_list
from ledger.text.markdown import Heading
from ledger.text.markdown.spans import Span
from ledger_sources.prose.prose_file import ProseFile

_WORD = r"(?:hand[-_ ]?(?:off|over)s?|(?:continuation|resume|kick-?off)[-_ ]prompts?|交接)"
_IN_NAME = re.compile(rf"{_WORD}|next[-_ ]session", re.IGNORECASE)
_AS_TITLE = re.compile(
    rf"\W*(?:(?:session|agent|repo|project|shift|context|s?\d+)\W+){{0,3}}(?:{_WORD}|next session)"
    r"\s*(?:$|[^\w\s]|\d|(?:for|to|from|prompt|notes?|log|document|summary)\b)"
    rf"|.*[:—·\u2013-] {_WORD}$",
    re.IGNORECASE,
)
_NUMBERED = re.compile(rf"\W*(?:session|s|{_WORD})[ #-]*(\d{{1,9}})\b", re.IGNORECASE)
_SCOPED = re.compile(r"(\S+(?: \+ \S+)*) [·|] .+")
_LABELS = ("thread", "scope", "workstream", "branch")
_FILLER = re.compile(
    rf"{_WORD}|\b(?:s?\d\w*|v\d+|docs?|archived?|old|latest|current|final|sessions?|prompts?"
    r"|notes?|claude|agents?)\b"
)


def is_handoff_file(document: ProseFile) -> bool:
    path = "/".join(document.file.location.parts[-3:])
    return bool(_IN_NAME.search(f"{path} {document.matter.text('type', 'kind') or ''}"))


def is_one_handoff(document: ProseFile) -> bool:
    """True when a hand-off's sections have no heading above them all."""
    if not is_handoff_file(document):
        return False
    top = [heading for heading in document.outline.headings if not heading.parent]
    if any(work_list(heading.title) and not _starts_one(document, heading) for heading in top):
        return True
    has_title = len(top) == 1 and top[0].level == 1
    return not has_title and not any(_starts_one(document, h) for h in document.outline.headings)


def handoff_headings(document: ProseFile) -> set[Heading]:
    top = [heading for heading in document.outline.headings if not heading.parent]
    return set(_handoffs_among(document, top, is_handoff_file(document)))


def _handoffs_among(
    document: ProseFile, headings: Sequence[Heading], expected: bool
) -> Iterator[Heading]:
    for heading in headings:
        is_announced = _AS_TITLE.match(document.title(heading).undated) is not None
        inner = list(_handoffs_among(document, heading.children, expected or is_announced))
        may_be = is_announced or (
            expected and (heading.level == 1 or _starts_one(document, heading))
        )
        has_list = any(work_list(child.title) and child not in inner for child in heading.children)
        is_one = has_list or not inner or _dates_only_sections(document, heading, inner)
        yield from [heading] if may_be and is_one else inner


def _dates_only_sections(document: ProseFile, heading: Heading, dated: list[Heading]) -> bool:
    """True where a few sections have a date, which does not make them a log of hand-offs."""
    if 2 * len(dated) > len(heading.children) or heading.children[-1].end == dated[-1].end:
        return False
    return sum(_lists_work(document, each) for each in dated) < 2


def _lists_work(document: ProseFile, heading: Heading) -> bool:
    lines = document.outline.prose_lines(heading.body_line, heading.end)
    texts = (line.lstrip("#-+ ") for _, line in lines)
    return any(work_list(label[0] if (label := labelled(text)) else text) for text in texts)


def last_updated(document: ProseFile, span: Span) -> str | None:
    """A hand-off that is rewritten in place is as old as its last update."""
    found = find_date(document.stated(span, "last updated", "updated") or "")
    return document.matter.date("last_updated", "updated") or (found.at if found else None)


def _starts_one(document: ProseFile, heading: Heading) -> bool:
    title = document.title(heading)
    if _NUMBERED.match(title.undated):
        return True
    if is_section_name(title.undated):
        return False
    return bool(title.at or (heading.children and _has_date_line(document, heading)))


def _has_date_line(document: ProseFile, heading: Heading) -> bool:
    return document.date_line((heading.body_line, heading.own_end)) is not None


def session_number(title: str) -> int:
    return int(match[1]) if (match := _NUMBERED.match(title)) else 0


def thread_of(document: ProseFile, heading: Heading | None, span: Span) -> str:
    stated = document.stated(span, *_LABELS) or document.matter.text(*_LABELS)
    title = document.title(heading) if heading else None
    scoped = _SCOPED.fullmatch(title.undated) if title and title.at else None
    if scoped and not _NUMBERED.match(scoped[1]):
        return _without_date(scoped[1]).strip(" -_").lower()
    if stated:
        return re.split(r" [(@·|—]|[,;]", stated)[0].strip().lower()
    location = document.file.location
    name = _stable(location.stem)
    folder = "" if location.is_absolute() else _stable(str(location.parent))
    return "/".join(filter(None, (folder, name))) or "hand-off"


def _stable(name: str) -> str:
    words = _FILLER.sub(" ", _without_date(name).lower().replace("_", "-"))
    return "-".join(re.findall(r"[^\W\d]+", words))


def _without_date(text: str) -> str:
    found = find_date(text)
    return text[: found.start] + text[found.end :] if found else text
