"""A file of prose, read as far as its outline, its dates and its labelled values."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from ledger.model.sources import SourceFile, SourceWarning
from ledger.text.dates import FoundDate, find_date, writes_day_first
from ledger.text.labels import labelled
from ledger.text.markdown import Heading, outline, plain
from ledger.text.markdown.spans import Span
from ledger_sources.prose.pasted_output import without_pasted_output
from ledger_sources.prose.reports import tidied
from ledger_sources.syntax.conflicts import refuse_conflicts
from ledger_sources.syntax.doubtful_dates import date_doubts
from ledger_sources.syntax.front_matter import split_front_matter

_OPENING_LINES = 8
_BLANK_RUN = re.compile(r"\n(?:[ \t]*\n){2,}")
_RULE = re.compile(r"\s*(?:[-*_] *){3,}|\s*")
_EMPTY_FENCE = re.compile(r"(?m)^[ \t>]*(```+|~~~+)\w*\n[\s>]*\1[ \t]*$")
_BULLET = re.compile(r"[\s>|]*(?:[-*+]\s+|\d+[.)]\s+)?")
_ONLY_TAGS = r"(?m)^(?: *(?><summary>.*</summary>|</?(?!pre|script|style)[\w-]+(?: [^<>]*)?>))+ *$"
_IN_A_LIST = re.compile(r"[\s|]|[-*+]\s|\d+[.)]\s")
_DATE_LABEL = re.compile(
    r"(?:(?:incident|session|entry|start) )?date(?: ?(?:[/&]|and) ?time)?|when|written|created"
    r"|captured|recorded|measured|generated|logged|added|time(?:stamp)?|datum|fecha|日期",
    re.IGNORECASE,
)
_AROUND_A_DATE = re.compile(
    r"(?:[\W\d_]|(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?|date|日)*",
    re.IGNORECASE,
)


@dataclass(slots=True, frozen=True)
class Title:
    """A heading's words, and the date among them."""

    text: str
    at: str | None
    undated: str

    @property
    def is_bare_date(self) -> bool:
        return self.at is not None and _AROUND_A_DATE.fullmatch(self.undated) is not None


class ProseFile:
    def __init__(self, file: SourceFile, *, untagged: bool = False) -> None:
        """`untagged` leaves out lines such as `<details>`, which hide the Markdown below them."""
        saved = re.sub(_ONLY_TAGS, "", tidied(file.text)) if untagged else tidied(file.text)
        text = without_pasted_output(saved)
        refuse_conflicts(text)
        matter = split_front_matter(text)
        self.file = file
        self.matter = matter.values
        self.outline = outline(text, matter.body_line)
        self._text = text
        self._pasted = _pasted_lines(saved, text)
        self._titles: dict[Heading, Title] = {}

    @cached_property
    def _day_first(self) -> bool:
        return writes_day_first(self._text)

    @cached_property
    def created_at(self) -> str | None:
        """The date that the front matter, the lines above any heading, or the path gives."""
        stated = self.matter.date("date", "created", "created_at", "timestamp")
        path = "/".join(self.file.location.parts[-3:])
        found = find_date(self.file.location.name) or find_date(path)
        return stated or self.date_line(self.preamble) or (found.at if found else None)

    @property
    def preamble(self) -> Span:
        headings = self.outline.headings
        return self.outline.body_line, headings[0].line if headings else self.outline.end

    def title(self, heading: Heading) -> Title:
        if heading not in self._titles:
            text = plain(heading.title)
            if found := self._find_date(text):
                undated = f"{text[: found.start]} {text[found.end :]}".strip(" -—\u2013·|:,()[]")
                self._titles[heading] = Title(text, found.at, undated)
            else:
                self._titles[heading] = Title(text, None, text)
        return self._titles[heading]

    def written_at(self, heading: Heading) -> str | None:
        for each in (heading, *heading.ancestors()):
            if at := self.title(each).at or self.date_line((each.body_line, each.own_end)):
                return at
        return self.created_at

    def date_line(self, span: Span) -> str | None:
        for line in self._opening_lines(span):
            label = labelled(line)
            is_labelled = label is not None and _DATE_LABEL.fullmatch(label[0])
            words = plain(line[:200])
            if found := self._find_date(words):
                before = words[: found.start].strip(" |:").removesuffix(" on")
                is_alone = _AROUND_A_DATE.fullmatch(before + words[found.end :])
                if is_labelled or is_alone or _DATE_LABEL.fullmatch(before):
                    return found.at
        return None

    def stated(self, span: Span, *names: str) -> str | None:
        """The value of a label, as `Branch: main`, at the start of a stretch."""
        lines = self._opening_lines(span)
        found = filter(None, (labelled(plain(line)) or labelled(line) for line in lines))
        labels = {label.lower(): value for label, value in found}
        return next((plain(labels[name]) for name in names if labels.get(name)), None)

    @cached_property
    def labelled_lists(self) -> list[tuple[str, Span]]:
        """Each label that stands alone, as `**Non-goals:**`, with the list or table under it."""
        found: list[tuple[str, Span]] = []
        label, start, was_blank = None, 0, False
        for number, line in (*self.outline.prose_lines(), (self.outline.end, "#")):
            is_blank = not line.strip()
            if not (is_blank or _IN_A_LIST.match(line)):
                opening = labelled(line)
                if label and (was_blank or opening or line.startswith("#")):
                    found.append((label, (start, number)))
                    label = None
                if opening and not opening[1]:
                    label, start = opening[0], number + 1
            was_blank = is_blank
        return found

    def text(self, spans: Sequence[Span]) -> str:
        """Without the rules and the runs of blank lines that only set entries apart."""
        numbers = (n for span in spans for n in range(*span) if n not in self._pasted)
        lines = [self.outline.lines[n - 1] for n in numbers]
        while lines and _RULE.fullmatch(lines[-1]):
            lines.pop()
        first = next((n for n, line in enumerate(lines) if not _RULE.fullmatch(line)), 0)
        return _BLANK_RUN.sub("\n\n", "\n".join(lines[first:])).rstrip()

    def warnings(self) -> Iterator[SourceWarning]:
        line = self.outline.unclosed_line
        if line and any(each.startswith("#") for each in self.outline.lines[line:]):
            message = "A code fence or comment is never closed, so it hides the headings after it."
            yield SourceWarning(message, line, lost_record=True)
        yield from date_doubts(self._text)

    def _find_date(self, text: str) -> FoundDate | None:
        return find_date(text, self._day_first)

    def _opening_lines(self, span: Span) -> list[str]:
        lines: list[str] = []
        for _, line in self.outline.prose_lines(*span):
            if line.strip():
                lines.append(_BULLET.sub("", line, count=1))
            if len(lines) == _OPENING_LINES:
                break
        return lines


def _pasted_lines(original: str, cleaned: str) -> set[int]:
    """The lines that held the ledger's own output, and a fence that held nothing else."""
    if original == cleaned:
        return set()
    pairs = enumerate(zip(original.split("\n"), cleaned.split("\n"), strict=True), 1)
    pasted = {number for number, (before, after) in pairs if before != after and not after.strip()}
    for fence in _EMPTY_FENCE.finditer(cleaned):
        first = cleaned.count("\n", 0, fence.start()) + 1
        lines = range(first, first + fence[0].count("\n") + 1)
        if not pasted.isdisjoint(lines):
            pasted.update(lines)
    return pasted
