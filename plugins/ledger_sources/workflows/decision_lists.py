"""The decisions and out-of-scope lists inside a design, a roadmap or a project's state."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ledger.model.drafts import Draft
from ledger.text.dates import find_date
from ledger.text.headlines import fingerprint, headline, says_nothing
from ledger.text.id_shapes import LISTED_ID
from ledger.text.labels import labelled
from ledger.text.markdown import Heading, Item, Table, plain
from ledger.text.markdown.spans import Span, within
from ledger.text.sentences import sentences
from ledger_sources.prose.prose_file import ProseFile
from ledger_sources.workflows.work_items import has_box, top_items

OUT_OF_SCOPE = "out-of-scope"
"""The tag of what the whole project has ruled out."""
NON_GOAL = "non-goal"
"""The tag of what only one change leaves out."""
LOCAL = "local"
"""The tag of a decision that was taken for one piece of work, and binds no other."""

_DECISIONS = (
    r"(?i)[\W\d]{0,30}(?:[\w&/-]+ ){0,3}"
    r"(?:decisions|decision (?:log|gates|summary)|技术决策|设计决策|决策)"
    r"(?: (?:made|taken|log|(?:and|&) .*|for .*))?\s*(?:[(:—].*|\W*)"
)
_UNDECIDED = r"(?i)\b(?:open|pending|needed|deferred|unresolved|outstanding|future|discretion)\b"
_ONE_DECISION = (
    r"(?i)(?:(?:design |final )?decision|결정(?: ?사항)?|决策|决定|決定|decisión|decisão)"
)
_PART = r"(?i)\W*(?:rationale|alternatives?|options|trade-?offs?|risks?|context|why)\b.{0,14}"
_EXCLUDED = (
    r"(?i)[\W\d]*(?:(?:explicit(?:ly)?|deliberately|intentionally|key|project) )*"
    r"(?:non[- ]?goals?|(?:out[- ]of|not in|outside)[- ]scope|scope \(.*\bout\b.*|not planned"
    r"|won['’]?t (?:do|fix|build|have)|not doing|anti[- ](?:goals|features)|非目标|ruled out"
    r"|(?:\w+ ){0,2}(?:considered (?:and|but) rejected|rejected ideas)|rejected"
    r"|what .{0,30}(?:(?:does|do|will|are|is|['’]re) not|(?:does|do|won)n?['’]t)"
    r" (?:do|build)(?:ing)?)"
    r"(?: (?:for|in|of) .*)?\s*(?:[(:/—–].*|\W*)"
)
_OWN_ID = rf"\[?({LISTED_ID})\]?[\s:.—–-]+"
_NUMBER = r"(?i)(?:(?:decision|决策|d|r)[ -]?\d*[a-z]?|\d+(?:\.\d+)*)(?:[.):]|\s[—–-])\s+"
_REASON = r"\s(?:[—–]|--?)\s|—|:\s|\s(?=\(|because\b)"


def decision_spans(page: ProseFile) -> list[Span]:
    return [span for _, span in _sections(page, _DECISIONS)]


def exclusion_spans(page: ProseFile) -> list[Span]:
    return [span for _, span in _sections(page, _EXCLUDED)]


def decisions(
    page: ProseFile, scope: str | None, status: str = "accepted", *, grouped: bool = False
) -> list[Draft]:
    """`grouped`: a heading over a list is only a topic, and each item under it is a decision."""
    found: list[Draft] = []
    read: list[Span] = []
    for heading, span in _sections(page, _DECISIONS):
        if not heading or not re.search(_UNDECIDED, heading.title):
            found += _in_section(page, heading, span, grouped)
        read.append(span)
    for draft in _labelled_decisions(page):
        if not any(start <= (draft.line or 0) < end for start, end in read):
            found.append(draft)
    placed = [_placed(page, draft, scope, status) for draft in found if draft.title]
    is_local = scope or re.search(r"(?i)state|todo|task|plan|context", page.file.location.stem)
    return [replace(draft, tags=[LOCAL]) for draft in placed] if is_local else placed


def exclusions(page: ProseFile, scope: str | None, tag: str) -> list[Draft]:
    found = []
    for _, span in _sections(page, _EXCLUDED):
        for table in within(page.outline.tables, span):
            for draft, cells in _rows(table):
                found.append(replace(draft, reason=plain(cells[0]) if cells else None))
        for item in top_items(page, span):
            title, reason = _thing_and_reason(item.text)
            found.append(replace(_listed(page, item, span), title=title, reason=reason))
    return [
        _placed(page, replace(draft, tags=[tag]), scope, "rejected")
        for draft in found
        if draft.title and not says_nothing(draft.title)
    ]


def _sections(page: ProseFile, name: str) -> list[tuple[Heading | None, Span]]:
    """Under a heading or a label. One that lies inside another is a part of that."""
    headed: list[tuple[Heading | None, Span]] = [
        (heading, (heading.body_line, heading.end))
        for heading in page.outline.headings
        if heading.level > 1 and re.fullmatch(name, plain(heading.title)[:200])
    ]
    listed = [(None, span) for label, span in page.labelled_lists if re.fullmatch(name, label)]
    outermost: list[tuple[Heading | None, Span]] = []
    for heading, span in sorted([*headed, *listed], key=lambda each: each[1][0]):
        if not outermost or span[0] >= outermost[-1][1][1]:
            outermost.append((heading, span))
    return outermost


def _in_section(
    page: ProseFile, heading: Heading | None, span: Span, grouped: bool
) -> Iterator[Draft]:
    children = heading.children if heading else []
    own = span[0], children[0].line if children else span[1]
    leads = [
        each
        for each in within(page.outline.paragraphs, own)
        if not each.item and each.text.startswith("**") and not _is_part(each.text)
    ]
    for table in within(page.outline.tables, own) if not leads else ():
        yield from (draft for draft, _ in _rows(table))
    for lead, end in zip(leads, [*(each.line for each in leads[1:]), own[1]], strict=False):
        yield _draft(_lead_of(lead.text), page.text([(lead.line, end)]), lead.line)
    for item in top_items(page, own) if not leads else ():
        if not (says_nothing(item.text) or _is_part(item.text) or has_box(item)):
            yield _listed(page, item, own)
    for child in children:
        inner = child.body_line, child.end
        items = top_items(page, inner)
        if re.search(_UNDECIDED, child.title) or re.fullmatch(_PART, plain(child.title)):
            continue
        is_argued = any(_is_part(each.text) for each in within(page.outline.paragraphs, inner))
        has_ids = any(re.match(_OWN_ID, plain(each.text)) for each in items)
        is_group = re.fullmatch(_DECISIONS, plain(child.title))
        if is_group or has_ids or (grouped and items and not child.children and not is_argued):
            yield from _in_section(page, child, inner, grouped)
        elif text := page.text([inner]):
            yield _draft(plain(child.title), text, child.line)


def _is_part(text: str) -> bool:
    label = labelled(text.partition("\n")[0])
    name = label[0] if label else ""
    return bool(re.fullmatch(_PART, name) or (label and re.fullmatch("(?i)chosen|choice", name)))


def _labelled_decisions(page: ProseFile) -> Iterator[Draft]:
    """Each "Decision" label or heading, with the rest of its topic as its text."""
    for heading in page.outline.headings:
        named = re.fullmatch(
            rf"{_ONE_DECISION}(?: \d+)?(?:\s*[:：—–-]\s*(.+))?", plain(heading.title)
        )
        lines = page.outline.prose_lines(heading.body_line, heading.own_end)
        labels = ((n, labelled(line.lstrip("-> ").removeprefix("* "))) for n, line in lines)
        starts = [n for n, label in labels if label and re.fullmatch(_ONE_DECISION, label[0])]
        if named and (named[1] or heading.level > 1):
            topic = heading.parent if _shares_a_topic(heading) else None
            text = page.text([(heading.body_line, topic.end if topic else heading.end)])
            yield _draft(named[1] or _opening(text), text, heading.line, topic)
            continue
        ends = [*starts[1:], heading.end if len(starts) == 1 else heading.own_end]
        for start, end in zip(starts, ends, strict=False):
            text = page.text([(start, end)])
            said = re.split("[:：]", text, maxsplit=1)[-1].lstrip("*_ \n")
            yield _draft(_opening(said), text, start, heading)


def _shares_a_topic(heading: Heading) -> bool:
    """True where the headings beside it are its rationale and alternatives."""
    peers = heading.parent.children if heading.parent and heading.parent.level > 1 else []
    return sum(bool(re.match(_ONE_DECISION, plain(each.title))) for each in peers) == 1


def _opening(text: str) -> str:
    first = re.split(r"\n\s*(?:\n|[-*] |\*\*|\d+\. )", text.strip().removeprefix("- "))[0]
    return next(iter(sentences(plain(first))), "")


def _rows(table: Table) -> Iterator[tuple[Draft, list[str]]]:
    """Each with the cells after its title."""
    header = [plain(cell) for cell in table.header]
    wording = (
        n for n, name in enumerate(header) if not re.fullmatch(r"(?i)#|id|date|no\.?|phase", name)
    )
    named = (n for n, name in enumerate(header) if re.fullmatch(_ONE_DECISION, name))
    column = next(named, next(wording, 0))
    for row in table.rows:
        cells = zip(header, row.cells, strict=True)
        text = "\n".join(f"{name}: {cell}" for name, cell in cells if cell)
        if not says_nothing(row.cells[column]):
            yield _draft(plain(row.cells[column]), text, row.line), row.cells[column + 1 :]


def _listed(page: ProseFile, item: Item, span: Span) -> Draft:
    text = page.text([(item.line, min(item.end, span[1]))])
    return _draft(_lead_of(item.text), re.sub(r"^\s*(?:[-*+]|\d+[.)])\s+", "", text), item.line)


def _lead_of(text: str) -> str:
    bold = re.match(r"\*\*([^*]+)\*\*", text)
    is_title = bold and len(bold[1].split()) > 2 and not bold[1].endswith(":")
    return plain(bold[1]) if bold and is_title else _opening(text)


def _thing_and_reason(text: str) -> tuple[str, str | None]:
    words = plain(text)
    bold = re.match(r"\*\*([^*]+)\*\*\s*(?:[:.(—–-]|$)|\*\*([^*]+[.:])\*\*", text)
    thing = plain(bold[1] or bold[2]) if bold else re.split(_REASON, _opening(text))[0]
    reason = words.removeprefix(thing).lstrip(" :.—–-")
    return headline(thing).rstrip(".:"), reason or None


def _draft(title: str, text: str, line: int, topic: Heading | None = None) -> Draft:
    own_id = re.match(_OWN_ID, title)
    title = title[own_id.end() :] if own_id else _without_number(title)
    if topic and topic.level > 1:
        title = f"{_without_number(plain(topic.title))}: {title}"
    return Draft("decision", headline(title).rstrip(": "), text, own_id and own_id[1], line=line)


def _without_number(title: str) -> str:
    return title[match.end() :] if (match := re.match(_NUMBER, title)) else title


def _placed(page: ProseFile, draft: Draft, scope: str | None, status: str) -> Draft:
    dated = find_date(draft.title[:30])
    name = draft.id or fingerprint(draft.title)
    return replace(
        draft,
        status="deprecated" if draft.text.startswith("~~") else status,
        scope=scope,
        created_at=dated.at if dated else page.created_at,
        key="/".join((scope or "", page.file.location.name, *draft.tags, name)),
    )
