"""Tells the work in a free-form tracker from its acceptance lists, summaries and remarks."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from ledger.model.ids import id_key
from ledger.model.kinds import CLOSED, UNKNOWN
from ledger.text.headlines import says_nothing
from ledger.text.labels import labelled
from ledger.text.markdown import Heading, Item, plain
from ledger.text.markdown.spans import Span, within
from ledger.text.status_words import section_status, sign_status
from ledger_sources.adr.names import is_decision_prefix
from ledger_sources.prose.prose_file import ProseFile
from ledger_sources.workflows import work_items
from ledger_sources.workflows.item_titles import ANY_ID, CONTAINERS, NOUNS, item_title
from ledger_sources.workflows.work_items import WorkItem

LOOSE_ID = "loose-id"
"""The tag of an item whose id, as "Phase 2", is one that any plan might give its own parts."""

_NO_WORK = (
    r"(?i)\b(?:acceptance|criteri(?:a|on)|definition of (?:done|ready)|dod|done when|exit gates?"
    r"|(?:review|release|pr|merge|quality|verification|validation) checklist|success metrics)\b"
    r"|^\W*(?:(?:status |priority )?(?:legend|key)|(?:\w+ )?(?:template|format)|conventions?"
    r"|examples?|(?:how to|rules for) .*|prerequisites|dependencies"
    r"|(?:table of )?contents|验收.*)\W*$"
)
_ONLY_REMARKS = (
    r"(?i)\b(?:notes?|rules|principles|guidelines|references|links|resources|context|overview"
    r"|vision|goals?|summary|metrics|review|results?|lessons|\w*log(?<!backlog)|history|contributing|risks"
    r"|architecture|dependencies|questions|assumptions|constraints|status|state|verification)\W*$"
)
_KINDS_OF_WORK = (
    r"(?i)\W*(?:\w+ )?(?:tasks|bugs|bug fixes|issues|feature requests|improvements|enhancements)"
    r"(?: \(.*)?\W*"
)
_NO_SERIES = r"(?i)utf|sha|iso|gpt|http|tls|ipv|cve|cwe|rfc|aes|es|wcag|v|q|h|p|fr|nfr|ac|pr"


def checklist_items(
    page: ProseFile, *, skipped: list[Span], bullets: bool, spans: list[Span] | None = None
) -> list[WorkItem]:
    """`bullets`: the file's name says that a plain list in it is work too."""
    reader = _Checklist(page, skipped, bullets, spans)
    shapes = reader.items(any_bullet=False)
    if bullets and not any(shapes) and _is_one_list(page):
        shapes = reader.items(any_bullet=True)
    for item in shapes[1]:
        if not item.id and (number := re.match(r"(\d+(?:\.\d+)+)\.? +(?=\S)", item.title)):
            item.id, item.title = f"task {number[1]}", item.title[number.end() :]
    items = _without_repeats(shapes)
    for item in items:
        _name(item, page.file.location.name)
    return items


class _Checklist:
    def __init__(
        self, page: ProseFile, skipped: list[Span], bullets: bool, spans: list[Span] | None
    ) -> None:
        self._page = page
        self._bullets = bullets
        self._skipped = [*skipped, *_lists_of_no_work(page)]
        self._spans = spans
        self._ids = _ids_in_use(page)
        self._all_boxes = work_items.boxes(page, self._ids)
        self._boxes = [each for each in self._all_boxes if self._counts(each)]

    def items(self, any_bullet: bool) -> list[list[WorkItem]]:
        """In one list for each shape, the one that says most of an item first.

        `any_bullet` is for a file that has nothing but plain lists.
        """
        outline = self._page.outline
        headed: list[WorkItem] = []
        listed: list[WorkItem] = []
        tabled: list[WorkItem] = []
        owners: dict[Heading | None, WorkItem | None] = {None: None}
        for heading in (None, *outline.headings):
            if heading:
                owners[heading] = owners[heading.parent]
                if own := self._headed(heading, owners[heading.parent]):
                    owners[heading] = own
                    headed.append(own)
            span = (heading.body_line, heading.own_end) if heading else self._page.preamble
            owner, group = owners[heading], _group_status(heading)
            for found, items in (
                (
                    listed,
                    self._listed(heading, span, owner, group or ("open" if any_bullet else None)),
                ),
                (tabled, self._tabled(heading, span, owner, group)),
            ):
                for item in items:
                    _file_under(item, owner, group)
                    found.append(item)
        for item in reversed(headed):
            self._complete(item, [*headed, *listed, *tabled])
        marked = [each for each in listed if each.raw_status]
        return [headed, marked, tabled, [each for each in listed if not each.raw_status]]

    def _counts(self, block: WorkItem | Heading | Item) -> bool:
        if self._spans is not None and not _is_in(block.line, self._spans):
            return False
        return not _is_in(block.line, self._skipped)

    def _headed(self, heading: Heading, owner: WorkItem | None) -> WorkItem | None:
        is_title = heading.level == 1 and heading is self._page.outline.headings[0]
        if is_title or not self._counts(heading):
            return None
        item = work_items.section(self._page, heading, self._ids)
        if not item.id:
            is_group = section_status(heading.title) or re.search(_ONLY_REMARKS, item.title)
            is_detail = _is_single_task(owner) or (owner and not owner.id and not item.status)
            if is_group or is_detail or not item.title:
                return None
            if item.status is None and not self._is_described(heading):
                return None
        item.parent = owner
        if item.status is None and (group := _group_status(heading.parent)) not in (None, "open"):
            item.status = group
        return item

    def _is_described(self, heading: Heading) -> bool:
        """Under "High priority", a heading over prose is an item, and one over a list a topic."""
        span = heading.body_line, heading.end
        first = next(iter(within(self._page.outline.paragraphs, span)), None)
        if not (first and self._bullets and heading.parent and heading.parent.level > 1):
            return False
        if not (
            _group_status(heading.parent) or re.fullmatch(_KINDS_OF_WORK, heading.parent.title)
        ):
            return False
        inner = (work_items.section(self._page, each, self._ids) for each in heading.children)
        if any(each.id or each.status for each in inner) or within(self._page.outline.tables, span):
            return False
        has_boxes = any(_is_in(box.line, [span]) for box in self._boxes)
        is_numbered = re.match(r"\W*\d+[.)] ", heading.title)
        return bool(is_numbered or _is_field(first.text) or not (first.item or has_boxes))

    def _listed(
        self, heading: Heading | None, span: Span, owner: WorkItem | None, group: str | None
    ) -> Iterator[WorkItem]:
        boxes = [each for each in self._boxes if span[0] <= each.line < span[1]]
        # The boxes of one task are its own steps.
        yield from (each for each in boxes if each.id or not _is_single_task(owner))
        if _is_single_task(owner):
            return
        is_remarks = _is_remarks(heading)
        is_work = self._bullets and group and not (boxes or owner or is_remarks)
        items = work_items.top_items(self._page, span)
        has_ticks = any(sign_status(each.text) == "done" for each in items)
        for item in items:
            holds_boxes = any(item.line <= each.line < item.end for each in boxes)
            if work_items.has_box(item) or holds_boxes or not self._counts(item):
                continue
            work = work_items.bullet(self._page, item, self._ids)
            # A cross may only say "no", unless ticks beside it show that it says "not yet".
            is_marked = work.status and (work.status != "open" or has_ticks or group)
            is_signed = is_marked and self._bullets and not is_remarks
            is_plain = is_work and not _is_field(item.text)
            has_id = work.id and (work.status or group or (self._bullets and not is_remarks))
            if (is_signed or is_plain or has_id) and work.title and not says_nothing(item.text):
                yield work

    def _tabled(
        self, heading: Heading | None, span: Span, owner: WorkItem | None, group: str | None
    ) -> Iterator[WorkItem]:
        for table in within(self._page.outline.tables, span):
            rows = [each for each in work_items.rows(table, self._ids) if self._counts(each)]
            known = sum(each.status not in (None, UNKNOWN) for each in rows)
            with_ids = sum(each.id is not None for each in rows)
            has_statuses = 2 * known > len(rows) or (known and work_items.has_status_column(table))
            is_filed = 2 * with_ids > len(rows) and (group or self._bullets)
            if _is_remarks(heading):
                is_work = bool(has_statuses and with_ids)
            else:
                is_work = bool(has_statuses or is_filed or (group and self._bullets and not owner))
            if is_work:
                yield from (each for each in rows if each.id or not _is_single_task(owner))

    def _complete(self, item: WorkItem, items: list[WorkItem]) -> None:
        """A heading has the status of its parts if it states none, and leaves them their text."""
        parts = [each for each in items if item.line < each.line < item.end]
        if parts:
            item.text = self._page.text([(item.line + 1, min(each.line for each in parts))])
        steps = parts or [each for each in self._all_boxes if item.line < each.line < item.end]
        if item.status is None and steps:
            item.status = work_items.rolled_up(steps)
            listed = work_items.top_items(self._page, (item.line, item.end))
            has_boxes = any(map(work_items.has_box, listed))
            if item.status in CLOSED and not has_boxes and len(listed) > len(steps):
                item.status = "in_progress"  # Only some of its bullets are ticked off.


def _is_one_list(page: ProseFile) -> bool:
    """Unlike a backlog of essays, whose bullets are their points."""
    name = page.file.location.stem.lower()
    is_flat = all(each.level < 3 for each in page.outline.headings)
    return bool(re.search(r"to-?do", name) or (is_flat and re.search(r"task|backlog", name)))


def _is_in(line: int, spans: list[Span]) -> bool:
    return any(start <= line < end for start, end in spans)


def _lists_of_no_work(page: ProseFile) -> Iterator[Span]:
    for heading in page.outline.headings:
        title = item_title(heading.title)
        if heading.level > 1 and not title.id and re.search(_NO_WORK, title.words):
            yield heading.line, heading.end
    for label, span in page.labelled_lists:
        if re.search(_NO_WORK, label):
            yield span


def _group_status(heading: Heading | None) -> str | None:
    above = (heading, *heading.ancestors()) if heading else ()
    return next(
        filter(None, (section_status(each.title) for each in above if each.level > 1)), None
    )


def _is_remarks(heading: Heading | None) -> bool:
    name = plain(heading.title).partition("(")[0] if heading else ""
    is_overview = re.search(r"(?i)(?:roadmap|to-?do|task|project|feature)s? status", name)
    return bool(re.search(_ONLY_REMARKS, name)) and not (section_status(name) or is_overview)


def _is_single_task(owner: WorkItem | None) -> bool:
    """True for a heading that is one task, and not a phase or a feature that holds many."""
    if owner is None or owner.id is None:
        return False
    return not (owner.id.lower().startswith(CONTAINERS) or re.fullmatch(r"M-?\d+", owner.id))


def _is_field(text: str) -> bool:
    label = labelled(text.partition("\n")[0])
    fields = r"(?i)status|priority|owner|effort|why|goal|notes?|files?|depends on|(?:last )?updated"
    return label is not None and re.fullmatch(fields, label[0]) is not None


def _file_under(item: WorkItem, owner: WorkItem | None, group: str | None) -> None:
    item.parent = item.parent or owner
    if item.status is None:
        item.status = (owner.status if owner and owner.status in CLOSED else None) or group
    elif item.raw_status == "[ ]" and group not in (None, "done"):
        item.status = group


def _ids_in_use(page: ProseFile) -> str:
    """The pattern of this file's ids, without look-alikes such as "S3", "P1" and "UTF-8"."""
    outline = page.outline
    openings = (
        *(each.title for each in outline.headings),
        *(re.sub(r"^\[.?\]", "", each.text) for each in outline.items),
        *(cell for table in outline.tables for row in table.rows for cell in row.cells[:3]),
    )
    series: dict[str, list[str]] = defaultdict(list)
    for found in filter(None, (item_title(each[:80]).id for each in openings)):
        if " " not in found:
            series[re.sub(r"\d+[a-z]?(?:[.-]\d+[a-z]?)*$", "", found)].append(found)
    is_main = page.file.location.stem.isalpha()
    own = {prefix for prefix, ids in series.items() if _is_series(prefix, ids, is_main)}
    families = {prefix.partition("-")[0] for prefix in own if "-" in prefix}
    others = (each for each in series.keys() - own if each.partition("-")[0] not in families)
    strays = "|".join(sorted(re.escape(each) for prefix in others for each in series[prefix]))
    return rf"(?!(?:{strays})(?![\w-]))(?:{ANY_ID})" if strays else ANY_ID


def _is_series(prefix: str, ids: list[str], is_main: bool) -> bool:
    """Outside the main tracker, an id that stands alone only refers to an item."""
    name = prefix.rstrip("-")
    is_compound = all(re.search(r"\d[.-]\d", each) for each in ids) and name != "V"
    if re.fullmatch(_NO_SERIES, name) and not is_compound:
        return False
    if len(name) > 1 and is_decision_prefix(name.partition("-")[0]):
        return False
    is_padded = re.search(r"(?<!\d)0\d", ids[0]) is not None
    is_marked = is_padded or (prefix.endswith("-") and len(name) > 1)
    return len({*ids}) > 1 or (is_marked and is_main)


def _without_repeats(shapes: list[list[WorkItem]]) -> list[WorkItem]:
    """A summary repeats an item that stands in full elsewhere, and may alone give its status."""
    kept: list[WorkItem] = []
    for items in shapes:
        earlier = {id_key(each.id): each for each in kept if each.id}
        first: dict[str, WorkItem] = {}
        for item in items:
            key = id_key(item.id or "")
            if item.id and _says_the_same(item, first.setdefault(key, item)):
                continue
            full = earlier.get(key)
            if not full or (_is_loose(item.id or "") and not is_namesake(item, full)):
                kept.append(item)
            elif full.raw_status is None and item.raw_status and item.status != UNKNOWN:
                full.status, full.raw_status = item.status, item.raw_status
    own = set(kept)
    counts = Counter(id_key(each.id) for each in kept if each.id)
    for item in kept:
        item.parent = item.parent if item.parent in own else None
        if item.id and counts[id_key(item.id)] > 1 and _is_loose(item.id):
            # Numbers that start again in each section are no ids.
            item.id, item.title = None, f"{item.id}: {item.title}"
    return sorted(kept, key=lambda each: each.line)


def _says_the_same(item: WorkItem, first: WorkItem) -> bool:
    """As where one item is listed under two milestones."""
    shorter, longer = sorted((item.title.lower(), first.title.lower()), key=len)
    agrees = (item.status in CLOSED) == (first.status in CLOSED)
    is_other = item is first or _is_loose(item.id or "")
    return agrees and not is_other and bool(shorter) and longer.startswith(shorter)


def is_namesake(one: WorkItem, other: WorkItem) -> bool:
    words = [set(re.findall(r"[^\W\d]{3,}", each.title.lower())) for each in (one, other)]
    return not all(words) or not words[0].isdisjoint(words[1])


def _is_loose(item_id: str) -> bool:
    return re.fullmatch(rf"(?i)(?:{NOUNS}) (?!0\d\d).*|[a-z]\d(?:[.-]\d+)*", item_id) is not None


def _name(item: WorkItem, file_name: str) -> None:
    if item.id and " " in item.id:
        item.type = item.id.split()[0].lower()
    if item.id and _is_loose(item.id):
        item.scope = file_name
        item.tags.append(LOOSE_ID)
