"""A file of many decisions: under headings, in a table, or as a list."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from ledger.model.drafts import Draft
from ledger.model.ids import id_key
from ledger.model.sources import SourceFile
from ledger.text.dates import find_date, writes_day_first
from ledger.text.markdown import Heading, Item, Outline, Table, plain
from ledger_sources.adr.assertions import Assertion, assertions
from ledger_sources.adr.decisions import StatedDecision, decision
from ledger_sources.adr.field_names import label_of, split_labels
from ledger_sources.adr.names import (
    DEFAULT_PREFIX,
    Named,
    Naming,
    in_title,
    is_decision_prefix,
)
from ledger_sources.adr.status_phrases import is_menu, is_nothing, only_status
from ledger_sources.syntax.page_roles import not_a_record

_A_SERIES = 3
_PARTS = r"status|decision|context|rationale|why|reason(?:ing)?|consequences|chosen|choice|decided"
_OWN_PART = re.compile(rf"(?i)\W*(?:{_PARTS})\W*")
_PART_LINE = re.compile(rf"(?i)[\W_]*(?:{_PARTS})(?:[*_]*:|\.?\*\*)")
_FURNITURE = re.compile(
    r"(?i)\W*(?:(?:\w+ ){0,2}(?:template|format)|how to .*|index|legend|usage)\W*|.*yyyy.*"
)
_BOLD_OPENING = re.compile(r"\W*?(?:\*\*|__)(.+?)(?:\*\*|__)[\s:.—–·-]*", re.DOTALL)
_PAGE_LINK = re.compile(r"\]\(([^()\s#]+\.(?:md|adoc|rst))[^()]*\)")
_TRAILING_RULE = re.compile(r"\n(?:-{3,}|\*{3,})$")
_REMARK = re.compile(
    r"(?i)(?:[(.;—]|\*\*)\s*+[*_]{0,6}+((?:partly |partially )?super[sc]ede[sd]\b[^)]*)"
)


@dataclass(slots=True)
class _Found:
    named: Named | None
    entry: StatedDecision
    end: int
    """The line after it."""


def read_register(file: SourceFile, page: Outline) -> list[Draft]:
    """Empty if it lists no decisions. Raises `UnreadableSource` if it only points to them."""
    found = _entries(page)
    naming = _naming(found, file)
    for each in found:
        each.entry.id = naming.id_of(each.named) if each.named else None
    entries = [each.entry for each in found if not _is_blank(each.entry)]
    own = [entry for entry in entries if not _points_elsewhere(entry, page, naming)]
    if found and not own:
        raise not_a_record("an index page" if entries else "a template")
    day_first = writes_day_first(file.text)
    drafts = [decision(entry, naming, file, file.path, day_first) for entry in own]
    for draft in drafts:
        draft.key = None if draft.id else draft.title
    return drafts


def _entries(page: Outline) -> list[_Found]:
    headed = _with_ids(page)
    rows = [each for table in page.tables for each in _rows(table, page)]
    listed = [] if headed else _main_series(list(_listed(page)))
    dated = _dated_items(page)
    unnamed = _without_ids(page, dated)
    if headed or listed or any(each.named and each.named.prefix for each in rows):
        others = unnamed or [_dated_entry(page, item) for item in dated]
        return _with_unnamed(_with_summary(headed or listed, rows), others)
    return unnamed or rows or [_dated_entry(page, item) for item in dated]


def _with_unnamed(named: list[_Found], others: list[_Found]) -> list[_Found]:
    """A few entries with ids do not make the many without them mere furniture."""
    starts = {each.entry.line for each in named}
    taken = {line for each in named for line in range(each.entry.line, each.end)}
    outside = [each for each in others if each.entry.line not in taken]
    alone = [each for each in outside if starts.isdisjoint(range(each.entry.line, each.end))]
    if len(alone) < _A_SERIES:
        return named
    # Where most of them hold entries with ids, they are only groups, such as days.
    kept = outside if 2 * len(alone) > len(outside) else alone
    found = [*named, *(replace(each, named=None) for each in kept)]
    return sorted(found, key=lambda each: each.entry.line)


def _with_summary(found: list[_Found], rows: list[_Found]) -> list[_Found]:
    """A table beside full entries adds to what they say, and may hold further decisions."""
    by_id = {_key(each.named): each.entry for each in found}
    prefixes = {key.rpartition("-")[0] for key in by_id}
    further = []
    for row in (each for each in rows if each.named):
        if entry := by_id.get(_key(row.named)):
            entry.assertions += row.entry.assertions
        elif not found or _key(row.named).rpartition("-")[0] in prefixes:
            further.append(row)
    return found + further


def _key(named: Named | None) -> str:
    return id_key(f"{named.prefix or ''}{named.number}") if named else ""


def _main_series(found: list[_Found]) -> list[_Found]:
    """Drops look-alikes, such as "S3 buckets" among the entries D-1, D-2 and D-3."""
    counts = Counter(each.named.prefix for each in found if each.named)
    usual = [prefix for prefix in counts if prefix and is_decision_prefix(prefix)]
    # "UI-01" is the first of its own series, which "UTF-8" is not.
    padded = {each.named.prefix for each in found if each.named and each.named.number[0] == "0"}
    series = (prefix for prefix in counts if counts[prefix] > 1 or prefix in padded)
    own = usual or [prefix for prefix in series if prefix and "-" in prefix]
    if not usual and sum(counts[prefix] for prefix in own) < 2:
        return []
    return [each for each in found if each.named and each.named.prefix in own]


def _with_ids(page: Outline) -> list[_Found]:
    headings = {h.line: (h, named) for h in page.headings if (named := in_title(plain(h.title)))}
    series = _main_series(
        [
            _Found(n, StatedDecision(None, "", "", line, []), line)
            for line, (_, n) in headings.items()
        ]
    )
    chosen = [headings[each.entry.line] for each in series]
    keys = {heading.line: _key(named) for heading, named in chosen}
    # "### DR-7 amendment" inside DR-7 is part of it.
    chosen = [
        (heading, named)
        for heading, named in chosen
        if all(keys.get(above.line) != _key(named) for above in heading.ancestors())
    ]
    ends = [*(heading.line for heading, _ in chosen[1:]), page.end]
    return [
        _Found(named, _section(page, heading, named.rest, end), end)
        for (heading, named), following in zip(chosen, ends, strict=False)
        for end in [_end(page, heading, following)]
    ]


def _end(page: Outline, heading: Heading, next_entry: int) -> int:
    """An entry keeps "Status" and "Context" headings that were typed at its own level."""
    end = heading.end
    peers = heading.parent.children if heading.parent else page.headings
    for peer in (each for each in peers if heading.end <= each.line < next_entry):
        if peer.line == end and _OWN_PART.fullmatch(plain(peer.title)):
            end = peer.end
    return min(end, next_entry)


def _without_ids(page: Outline, dated: list[Item]) -> list[_Found]:
    """Headings with the parts of a decision under them, or else dated or numbered ones."""
    candidates = [
        heading
        for heading in page.headings
        if (heading.level > 1 or heading is not page.headings[0])
        and not any(
            _OWN_PART.fullmatch(plain(h.title)) or _FURNITURE.fullmatch(plain(h.title))
            for h in (heading, *heading.ancestors())
            if h is not page.headings[0]
        )
    ]
    # Whatever stands beside a "Decision" heading is a part of that decision.
    whole = {h for h in candidates if any(c.title.lower() == "decision" for c in h.children)}
    candidates = [heading for heading in candidates if whole.isdisjoint(heading.ancestors())]
    in_items = {line for item in dated for line in range(item.line, item.end)}
    chosen = [heading for heading in candidates if _has_parts(page, heading, in_items)]
    marked = [h for h in candidates if find_date(h.title) or in_title(plain(h.title))]
    found = []
    for heading in _side_by_side(chosen, marked):
        named = in_title(title := plain(heading.title))
        named = named if named and not named.prefix else None
        entry = _section(page, heading, named.rest if named else title, heading.end)
        found.append(_Found(named, entry, heading.end))
    # Numbers that start again in each section are no ids.
    numbers = Counter(_key(each.named) for each in found if each.named)
    return [replace(f, named=None) for f in found] if numbers.total() > len(numbers) + 1 else found


def _side_by_side(chosen: list[Heading], marked: list[Heading]) -> list[Heading]:
    """Those at the usual level, and whole decisions at another that neither hold nor lie in one."""
    level = Counter(heading.level for heading in chosen or marked).most_common(1)
    entries = {heading for heading in (*chosen, *marked) if heading.level == level[0][0]}
    groups = {above for heading in entries for above in heading.ancestors()}
    for heading in chosen:
        if heading not in groups and entries.isdisjoint(heading.ancestors()):
            entries.add(heading)
    return sorted(entries, key=lambda each: each.line)


def _has_parts(page: Outline, heading: Heading, but_for: set[int]) -> bool:
    lines = page.prose_lines(heading.body_line, heading.own_end)
    return any(_PART_LINE.match(text) for line, text in lines if line not in but_for) or any(
        _OWN_PART.fullmatch(plain(child.title)) for child in heading.children
    )


def _dated_items(page: Outline) -> list[Item]:
    """The list items that open with a date, if the page is mostly those."""
    dates = ((item, find_date(plain(item.text)[:40])) for item in page.items if item.depth == 0)
    items = [item for item, date in dates if date and date.start <= 1]
    length = sum(len(page.text(item.line, item.end)) for item in items)
    if 2 * length < len(page.text(page.body_line, page.end)):
        return []
    above = (_heading_above(page, item.line) for item in items)
    return [] if any(h and _OWN_PART.fullmatch(plain(h.title)) for h in above) else items


def _dated_entry(page: Outline, item: Item) -> _Found:
    entry = _item(page, plain(item.text), item.line, item.end)
    entry.title = re.sub(r"(?i)^decision: ", "", entry.title)
    return _Found(None, entry, item.end)


def _section(page: Outline, heading: Heading, title: str, end: int) -> StatedDecision:
    text = _TRAILING_RULE.sub("", page.text(heading.body_line, end)).rstrip()
    title = f"~~{title}" if heading.title.startswith("~~") and "~~" in title else title
    entry = StatedDecision(
        None, title, text, heading.line, assertions(page, heading.body_line, end)
    )
    _place(entry, heading.parent)
    return entry


def _place(entry: StatedDecision, above: Heading | None) -> None:
    """Takes the date out of the title, and what the headings above say of date and status."""
    date = find_date(entry.title)
    if date and not re.search(r"\w", entry.title[: date.start]):
        entry.title = entry.title[date.end :].lstrip(" :·|—–-)]") or entry.title
    groups = [plain(each.title) for each in (above, *above.ancestors())] if above else []
    date = date or next(filter(None, map(find_date, groups)), None)
    entry.dated = date.at if date else None
    entry.filed_as = next(filter(None, map(only_status, groups)), None)


def _heading_above(page: Outline, line: int) -> Heading | None:
    return next((each for each in reversed(page.headings) if each.line < line), None)


def _rows(table: Table, page: Outline) -> Iterator[_Found]:
    header = [plain(cell) for cell in table.header]
    labels = ["id" if name == "#" else label_of(name) for name in header]
    wording = [
        n
        for n, name in enumerate(header)
        if re.match(r"(?i)(?:decision|summary|what)s?\b", name) and not labels[n]
    ]
    title_at = labels.index("title") if "title" in labels else next(iter(wording), None)
    if title_at is None:
        return
    above = _heading_above(page, table.line)
    for row in table.rows:
        title = row.cells[title_at]
        if is_nothing(plain(title)) and len(plain(title).split()) < 2:
            continue
        id_at = labels.index("id") if "id" in labels else 0
        named = in_title(plain(row.cells[id_at]))
        if named and id_at == title_at:
            title = named.rest
        cells = [each for each in zip(header, labels, row.cells, strict=True) if each[2]]
        text = "\n".join(f"- {name}: {cell}" for name, label, cell in cells if label != "id")
        said = [Assertion(label, cell, row.line) for _, label, cell in cells]
        for _, label, cell in cells:
            said += [] if label else _remarks(cell, row.line)
        entry = StatedDecision(None, title, text, row.line, said)
        _place(entry, above)
        yield _Found(named, entry, row.line + 1)


def _listed(page: Outline) -> Iterator[_Found]:
    """Items and paragraphs that open with an id: "- **D-12** Money is held in cents"."""
    openers = [
        (paragraph, named)
        for paragraph in page.paragraphs
        if not (paragraph.item and paragraph.item.depth)
        and (paragraph.item or paragraph.text.startswith(("**", "__", "~~")))
        and (named := in_title(plain(paragraph.text)))
        and named.prefix
    ]
    starts = [*(paragraph.line for paragraph, _ in openers[1:]), page.end]
    for (paragraph, named), following in zip(openers, starts, strict=False):
        above = _heading_above(page, paragraph.line)
        last = paragraph.item.end if paragraph.item else above.own_end if above else page.end
        end = min(last, following)
        bold = _BOLD_OPENING.match(paragraph.text)
        headline = in_title(plain(bold[1])) if bold else None
        title = headline.rest if headline and len(headline.rest.split()) > 1 else named.rest
        yield _Found(named, _item(page, title, paragraph.line, end), end)


def _item(page: Outline, opening: str, line: int, end: int) -> StatedDecision:
    title = re.split(r"(?<=[a-z)`])\.(?:\s|$)", opening)[0]
    lines = [re.sub(r"^(?:[-+\s]|\*\s)+", "", text) for _, text in page.prose_lines(line, end)]
    said = [Assertion(*pair, line) for text in lines for pair in split_labels(text) if pair[0]]
    said += _remarks(" ".join(lines), line)
    entry = StatedDecision(None, title, page.text(line, end), line, said)
    _place(entry, _heading_above(page, line))
    return entry


def _remarks(text: str, line: int) -> list[Assertion]:
    """A terse entry says in passing that it was superseded."""
    return [Assertion(None, remark[1], line) for remark in _REMARK.finditer(text)]


def _naming(found: list[_Found], file: SourceFile) -> Naming:
    named = [each.named for each in found if each.named]
    prefix = Counter(each.prefix for each in named).most_common(1)[0][0] if named else None
    width = min((len(each.number) for each in named if each.prefix == prefix), default=0)
    return Naming(prefix or DEFAULT_PREFIX, width, file.id_pattern)


def _is_blank(entry: StatedDecision) -> bool:
    """True for the entry that a register keeps for copying."""
    unnamed = re.fullmatch(r"[\[{<].*[\]}>]", entry.title.strip()) and "](" not in entry.title
    unchosen = any(is_menu(each.text) for each in entry.values("status"))
    return bool(unnamed) or (unchosen and "title" in entry.title.lower())


def _points_elsewhere(entry: StatedDecision, page: Outline, naming: Naming) -> bool:
    """True for an index's line about a decision that has a file of its own."""
    opening = page.lines[entry.line - 1]
    if entry.id is None:
        return bool(_PAGE_LINK.search(entry.title) and entry.title.startswith("["))
    targets = (naming.of_file(target) for target in _PAGE_LINK.findall(f"{opening}\n{entry.text}"))
    return any(target and id_key(target) == id_key(entry.id) for target in targets)
