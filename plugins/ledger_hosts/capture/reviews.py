"""Findings in the layouts that code and security reviews use."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import takewhile
from typing import NamedTuple

from ledger import Draft
from ledger.text.finding_places import file_above, file_in, file_label, file_mentioned_above
from ledger.text.headlines import fingerprint, headline, says_nothing
from ledger.text.labels import labelled
from ledger.text.markdown import Outline, Table, outline, plain
from ledger.text.markers import find_marker, severity_in
from ledger.text.sentences import sentences
from ledger_hosts.capture import review_words as words
from ledger_hosts.capture.review_data import Reported, reported_as_data

_BULLET = re.compile(r"^\s*(?:[-*+•]|\d{1,3}[.)])\s+")
_BOLD_LINE = re.compile(r"(\*\*|__)[^*_].*\1:?(?:\s*[(\[—–-].*)?")
_BOLD_LEVEL, _ITEM_LEVEL = 7, 8
_LONGEST_LINE, _OPENING = 1000, 400
_SENTENCES_BEFORE, _SENTENCES_AFTER = 3, 2


@dataclass(slots=True)
class _Item:
    """A heading, a bold line or a list item, with the lines that belong to it."""

    title: str
    level: int
    severity: str | None = None
    is_declared: bool = False
    """As in "Vuln 2", which makes it a finding even with no severity."""
    is_rated: bool = False
    """It has a line that gives its severity."""
    is_only_risky: bool = False
    """That line says "Risk", as it does in the summary of any change."""
    is_settled: bool = False
    is_in_scale: bool = False
    """It stands under a heading such as "Severity levels", so it probably defines one."""
    is_listed: bool = False
    """It stands under a heading such as "Security issues", which alone makes it a candidate."""
    indent: int | None = 0
    """What is indented further belongs to it. None for the heading of a group."""
    lines: list[str] = field(default_factory=list)
    file: str | None = None
    """The one that it is listed under."""
    nearby_file: str | None = None
    """One that a heading above only mentions."""

    @property
    def is_finding(self) -> bool:
        return bool(self.severity or self.is_declared or self.is_listed)


class _FileLabel(NamedTuple):
    """A heading, a line or a list item under which a file's findings stand."""

    path: str
    level: int
    indent: int | None = None


def findings_in(text: str) -> list[Draft]:
    """A finding that is hedged, or only mentioned in passing, is a candidate."""
    found = [*map(_from_data, reported_as_data(text))]
    if found:
        return found
    document = outline(text)
    # Elsewhere "CRITICAL" is more often emphasis than a rating.
    framing = (text[:_OPENING], *(heading.title for heading in document.headings))
    is_review = any(map(words.REVIEW.search, framing))
    rows = [row for table in document.tables for row in _rows(table, document)]
    found, tabled = (
        [draft for entry in entries if (draft := _finding(entry, is_review))]
        for entries in (_Segmenter(document).entries(), rows)
    )
    found += [row for row in tabled if not any(_summarises(row, each) for each in found)]
    return _told_apart(found) or [*_in_passing(document)]


def _told_apart(found: list[Draft]) -> list[Draft]:
    """Two in one review that share a title and say different things are two findings."""
    first: dict[str | None, Draft] = {}
    for draft in found:
        if first.setdefault(draft.key, draft).text != draft.text:
            draft.key = f"finding:{fingerprint(draft.key, draft.text)}"
    return found


def _summarises(row: Draft, detailed: Draft) -> bool:
    """A review often lists its findings in a table, and then again in full."""
    if len({row.fields.get("path"), detailed.fields.get("path")} - {None}) > 1:
        return False
    short, full = (set(re.findall(r"\w+", each.title.lower())) for each in (row, detailed))
    is_alike = len(short & full) * 2 > min(len(short), len(full))
    return row.severity == detailed.severity and (is_alike or row.fields == detailed.fields != {})


def _finding(entry: _Item, is_review: bool) -> Draft | None:
    text = "\n".join(entry.lines).strip()
    title = entry.title or _described(entry.lines)
    if not entry.is_finding or entry.is_settled or says_nothing(title) or _is_marked(text):
        return None
    if (
        words.SETTLED.search(title)
        or words.STATUS_SETTLED.search(text)
        or words.NO_TITLE.match(title)
    ):
        return None
    place = words.location_in(text)
    calls_itself_one = entry.is_declared or (entry.is_rated and not entry.is_only_risky)
    is_expected = (is_review or calls_itself_one) and not entry.is_in_scale
    if not (is_expected or entry.is_declared or place or entry.file or words.WEAKNESS.search(text)):
        return None
    is_unsure = words.HEDGED.search(title) or words.LOW_CONFIDENCE.search(text)
    is_sure = (entry.severity or entry.is_declared) and not is_unsure
    file = entry.file or (None if file_in(text) else entry.nearby_file)
    return _draft(title, text, entry.severity, "open" if is_sure else "candidate", file)


def _draft(
    title: str, text: str, severity: str | None, status: str, file: str | None = None
) -> Draft:
    place = words.location_in(text)
    in_title = None if place or file else file_in(title)
    if not (place or in_title) and (path := file or file_in(text)):
        place = {"path": path}
    key = f"finding:{fingerprint(plain(title), *map(str, place.values()))}"
    place = {"path": in_title} if in_title else place
    title = headline(title)
    return Draft("finding", title, text, status=status, severity=severity, fields=place, key=key)


def _is_marked(text: str) -> bool:
    """Then the reader of markers has it already."""
    marker = find_marker(_BULLET.sub("", text[:_LONGEST_LINE].partition("\n")[0].lstrip("# "), 1))
    return marker is not None


def _described(lines: list[str]) -> str:
    """The title of an entry that is only fields, or only a rating and a sentence."""
    bare = [_BULLET.sub("", line, 1).strip() for line in lines]
    for line in bare:
        if (label := labelled(line)) and words.TITLE_LABEL.fullmatch(label[0]) and label[1]:
            return label[1]
    return next((line for line in bare[1:] if line and not labelled(line)), "")


class _Segmenter:
    def __init__(self, document: Outline) -> None:
        self._document = document
        self._entries = [_Item("", 0)]
        self._groups: list[tuple[int, str]] = []
        """The enclosing headings that give a severity, or say `settled`, each with its level."""
        self._file: _FileLabel | None = None

    def entries(self) -> list[_Item]:
        document = self._document
        headings = {each.line: each for each in document.headings}
        tabled = {n for table in document.tables for n in range(table.line, table.end)}
        for number, line in enumerate(document.lines, 1):
            if heading := headings.get(number):
                self._heading(heading.title[:_LONGEST_LINE], heading.level)
            elif number in tabled:
                self._rate(words.RATING_ROW.match(line))
            elif number not in document.hidden and line.strip():
                self._line(line[:_LONGEST_LINE].rstrip())
            current = self._entries[-1]
            if not current.lines:
                current.nearby_file = file_mentioned_above(document, number)
            current.lines.append(line)
        return self._entries

    def _heading(self, title: str, level: int) -> None:
        current, path = self._entries[-1], file_label(title)
        if self._file and level <= self._file.level:
            self._file = None
        if path and current.is_finding and level > current.level:
            current.file = path
        elif path:
            self._groups = [each for each in self._groups if each[0] < level]
            self._list_under(_FileLabel(path, level))
        else:
            self._title(title, level)

    def _names_file(self, text: str, indent: int, *, is_bullet: bool) -> bool:
        """A line that is only a file heads a list, unless it is a detail of the last finding."""
        if self._file and self._file.indent is not None and indent <= self._file.indent:
            self._file = None
        if not (path := file_label(text)):
            return False
        current = self._entries[-1]
        is_nested = indent >= (current.indent or 0) + 2
        follows_at_once = not is_bullet and bool(current.lines and current.lines[-1].strip())
        if current.is_finding and (is_nested or follows_at_once or current.level < _ITEM_LEVEL):
            current.file = path
        else:
            self._list_under(_FileLabel(path, _BOLD_LEVEL, indent if is_bullet else None))
        return True

    def _list_under(self, label: _FileLabel) -> None:
        self._file = label
        self._entries.append(_Item("", label.level, indent=None))

    def _line(self, line: str) -> None:
        current, bullet = self._entries[-1], _BULLET.match(line)
        text = line[bullet.end() :] if bullet else line.strip()
        indent = len(line.expandtabs(4)) - len(line.expandtabs(4).lstrip())
        if self._names_file(text, indent, is_bullet=bullet is not None):
            return
        is_nested = current.indent is not None and indent >= current.indent + 2
        label = labelled(text)
        rating = words.RATING.search(plain(text))
        if rating and rating.start() < 4:
            if current.is_rated or (not current.level and current.lines):
                self._open("", _ITEM_LEVEL)
            self._rate(rating)
            entry = self._entries[-1]
            entry.title = entry.title or rating.string[rating.end() :].lstrip(" ]).,:—–-")
        elif label and label[1] and words.TITLE_LABEL.fullmatch(label[0]) and not is_nested:
            if label[0].lower() in ("title", "finding", "issue", "vulnerability") and (
                self._is_complete(current) or not current.is_finding
            ):
                self._open(label[1], _BOLD_LEVEL)
        elif is_nested or (label and words.ASPECT.fullmatch(label[0])):
            self._rate(rating)
        elif bullet:
            is_detail = current.is_finding and current.level < _ITEM_LEVEL
            if not is_detail and severity_in(words.group_of(text)):
                self._title(text, _BOLD_LEVEL)
            elif not is_detail or words.tagged(text)[0]:
                self._open(text, _ITEM_LEVEL)
                self._entries[-1].indent = indent
        elif _BOLD_LINE.fullmatch(text) or words.group_of(text) or any(words.tagged(text)[::2]):
            self._title(text, _BOLD_LEVEL)
        elif current.level == _ITEM_LEVEL and not current.lines[-1].strip():
            self._groups = [each for each in self._groups if each[0] < _BOLD_LEVEL]
            self._entries.append(_Item(text, _ITEM_LEVEL))
        elif not current.is_finding and not (current.lines and current.lines[-1].strip()):
            if current.level in (0, _ITEM_LEVEL):
                self._entries.append(_Item(text, _ITEM_LEVEL))
        else:
            self._rate(rating)

    @staticmethod
    def _is_complete(entry: _Item) -> bool:
        """A heading's own "Issue:" line describes it, while a second one starts the next."""
        labels = (labelled(_BULLET.sub("", line, 1)) for line in entry.lines)
        names = ("title", "finding", "issue", "vulnerability")
        return entry.level >= _BOLD_LEVEL and any(x and x[0].lower() in names for x in labels)

    def _title(self, title: str, level: int) -> None:
        self._groups = [each for each in self._groups if each[0] < level]
        if words.ASPECT.fullmatch(plain(title)):
            return
        if group := words.group_of(title):
            self._groups.append((level, group))
            self._entries.append(_Item("", level, indent=None))
        else:
            self._open(title, level)

    def _open(self, text: str, level: int) -> None:
        severity, title, is_declared = words.tagged(text)
        groups = [group for _, group in self._groups]
        inherited = severity_in(groups[-1]) if groups else None
        entry = _Item(title, level, severity or inherited, is_declared)
        entry.file = self._file.path if self._file else None
        # "Findings" also heads what an agent has merely found out.
        is_weakness = groups[-1:] == ["any"] and words.WEAKNESS.search(text) is not None
        entry.is_settled = "settled" in groups
        entry.is_in_scale = groups[-1:] == ["scale"] and level == _ITEM_LEVEL
        entry.is_listed = is_weakness or groups[-1:] == ["unrated"]
        self._entries.append(entry)
        self._rate(words.RATING.search(plain(text)))

    def _rate(self, rating: re.Match[str] | None) -> None:
        if rating:
            entry = self._entries[-1]
            entry.severity, entry.is_rated = severity_in(rating["severity"]), True
            entry.is_only_risky = bool(rating.groupdict().get("risk"))


def _rows(table: Table, document: Outline) -> Iterator[_Item]:
    names = [plain(name) for name in table.header]
    rated = next((n for n, name in enumerate(names) if words.RATING_COLUMN.fullmatch(name)), None)
    titled = [
        n for cue in words.TITLE_COLUMNS for n, name in enumerate(names) if cue in name.lower()
    ]
    if rated is None:
        return
    is_rated = "sev" in names[rated].lower()
    # Options and tasks are tabled by risk and priority too.
    lists_faults = is_rated or any(cue in " ".join(names).lower() for cue in words.FAULT_COLUMNS)
    above = next(filter(str.strip, reversed(document.lines[: table.line - 1])), "")
    is_scale = words.group_of(above.lstrip("# ")) == "scale"
    for row in table.rows:
        titles = [row.cells[n] for n in titled if n != rated and len(row.cells[n].split()) > 1]
        lines = [f"{name}: {cell}" for name, cell in zip(names, row.cells, strict=False) if cell]
        text = "\n".join(lines)
        if titles and (lists_faults or words.location_in(text) or words.WEAKNESS.search(text)):
            severity = severity_in(row.cells[rated])
            item = _Item(titles[0], 0, severity, is_rated=is_rated, is_in_scale=is_scale)
            item.lines, item.file = lines, file_above(document, table.line)
            item.nearby_file = file_mentioned_above(document, table.line)
            yield item


def _from_data(item: Reported) -> Draft:
    return _draft(item.title, item.text, item.severity, "candidate" if item.is_unsure else "open")


def _in_passing(document: Outline) -> Iterator[Draft]:
    before: list[str] = []
    for paragraph in document.paragraphs:
        said = [each[:_LONGEST_LINE] for each in sentences(paragraph.text)]
        if not (paragraph.quoted or any(map(find_marker, paragraph.text.split("\n")))):
            start = 0
            for index, sentence in enumerate(said):
                if words.alleges_a_weakness(sentence) and index >= start:
                    end = index + 1 + _continuation(said[index + 1 :])
                    lead = (
                        (said[start:index] if index else before) if _points_back(sentence) else []
                    )
                    yield _told_in_prose([*lead[-_SENTENCES_BEFORE:], *said[index:end]], sentence)
                    start = end
        before = said


def _points_back(sentence: str) -> bool:
    return sentence.startswith(("This ", "That ", "That's ", "It ", "It's ", "So "))


def _continuation(following: list[str]) -> int:
    """How many sentences go on about the same weakness."""
    goes_on = (_points_back(each) or not words.alleges_a_weakness(each) for each in following)
    return min(len([*takewhile(bool, goes_on)]), _SENTENCES_AFTER)


def _told_in_prose(said: list[str], allegation: str) -> Draft:
    """It is open once it says, with no hedge, what kind of weakness is in which file."""
    text = " ".join(said)
    kind = words.kind_of_weakness(text)
    described = next((each for each in said if file_in(each)), said[0])
    title = described if kind in described else f"{kind}: {described}"
    draft = _draft(title, text, None, "candidate")
    if kind:
        draft.fields["rule"] = kind
    is_unsure = words.HEDGED.search(allegation) or words.LOW_CONFIDENCE.search(text)
    if kind and "path" in draft.fields and not is_unsure:
        draft.status = "open"
    return draft
