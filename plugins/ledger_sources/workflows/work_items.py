"""The shapes in which Markdown holds work: boxes, bullets, headings and table rows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from ledger.model.drafts import Draft
from ledger.model.kinds import CLOSED, UNKNOWN
from ledger.text.dates import find_date
from ledger.text.headlines import fingerprint, says_nothing
from ledger.text.id_shapes import TASK_ID
from ledger.text.labels import labelled
from ledger.text.markdown import Heading, Item, Table, plain
from ledger.text.markdown.spans import Span, within
from ledger.text.status_words import DONE_SIGNS, bare_status, task_status
from ledger_sources.prose.prose_file import ProseFile
from ledger_sources.workflows.item_titles import ANY_ID, NOUNS, item_title

WORDED_ID = "worded-id"
"""The tag of a spec whose id, as "dark-mode", is also what people call the thing that it built."""

# A star after the box is Kiro's mark for an optional task.
_BOX = rf"\\?\[([ xX~/>!?.=*_{DONE_SIGNS}-]?)\ufe0f?\\?\](?:\\?\*(?!\S))?(?:\s+|$)|([☐☑☒]) *"
_BOX_STATUS = {"": "open", " ": "open", "_": "open", "?": "open", "☐": "open"}
_BOX_STATUS |= {">": "deferred", "!": "blocked"} | dict.fromkeys(f"xX☒{DONE_SIGNS}", "done")
_LEGEND = r"\[([~/>!?.=*-])\]`?\s*[=:—–|-]?\s*([A-Za-z' ]{3,20})"
_STATUS_NAME = (
    r"(?i)(?:current |task |story )?(?:status|state)|statut|estado|статус|状态|狀態|状態|상태"
)
_STATUS_COLUMN = rf"{_STATUS_NAME}|done\??|progress|ステータス|[{DONE_SIGNS}]"
_HEADED_ID = r"(?:(?i:task) |(?=T-?\d))(?P<id>(?:T-?)?\d+(?:\.\d+)*[a-z]?)"
_TITLE_COLUMNS = (
    r"title|name|任务|标题",
    rf"(?:work |backlog )?(?:{NOUNS}|item|issue|bug|work|deliverable|idea|risk)s?|功能|项目",
    r"description|summary|what.*|action|goal|scope|change|topic|内容|描述",
)


@dataclass(slots=True, eq=False)
class WorkItem:
    title: str
    line: int
    end: int
    text: str = ""
    id: str | None = None
    status: str | None = None
    """None where the item itself does not say."""
    raw_status: str | None = None
    parent: "WorkItem | None" = None
    type: str | None = None
    scope: str | None = None
    aliases: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)

    @property
    def key(self) -> str:
        """Leaves the path out, so that an item which moves to an archive stays one record."""
        name = self.id or fingerprint(self.title, self.parent.key if self.parent else None)
        return f"{self.scope or ''}/{name.lower()}"

    def draft(self, parent: str | None = None) -> Draft:
        """`parent` is the id of a container in another file."""
        closed = find_date(self.raw_status or "") if self.status in CLOSED else None
        title = self.title or self.id or ""
        return Draft(
            "task",
            title,
            "" if plain(self.text) == title else self.text,
            id=self.id,
            aliases=self.aliases,
            status=self.status or "open",
            raw_status=self.raw_status,
            parent=None if self.parent else parent,
            parent_key=self.parent.key if self.parent else None,
            tags=self.tags,
            fields={"type": self.type},
            status_at=closed.at if closed else None,
            scope=self.scope,
            line=self.line,
            key=self.key,
        )


def has_box(item: Item) -> bool:
    return item.checked is not None or re.match(_BOX, item.text) is not None


def boxes(page: ProseFile, ids: str = ANY_ID) -> list[WorkItem]:
    """Every check box, at any depth. A box under another has it as its parent."""
    legend = _legend(page)
    boxed = [item for item in page.outline.items if has_box(item) and not item.quoted]
    found: dict[Item, WorkItem] = {}
    for item, following in zip(boxed, [*boxed[1:], None], strict=False):
        written = item.text if item.checked is None else f"[{' x'[item.checked]}] {item.text}"
        span = item.line, min(item.end, following.line if following else item.end)
        if work := _box(page, written, span, ids, legend):
            work.parent = found.get(item.parent) if item.parent else None
            found[item] = work
    return sorted([*found.values(), *_bare_boxes(page, ids, legend)], key=lambda each: each.line)


def _bare_boxes(page: ProseFile, ids: str, legend: dict[str, str]) -> Iterator[WorkItem]:
    """People leave the bullet out."""
    for paragraph in page.outline.paragraphs:
        lines = () if paragraph.item or paragraph.quoted else paragraph.text.split("\n")
        for number, line in enumerate(lines, paragraph.line):
            if work := _box(page, line.strip(), (number, number + 1), ids, legend):
                yield work


def _box(
    page: ProseFile, written: str, span: Span, ids: str, legend: dict[str, str]
) -> WorkItem | None:
    if not (box := re.match(_BOX, written)):
        return None
    mark, words = box[2] or box[1], written[box.end() :]
    title = item_title(words, ids)
    is_legend = bare_status(plain(words)) or re.search(r"\[[ xX]\]\W+\w", words[:40])
    if not (title.words or title.id) or says_nothing(words) or (is_legend and span[0] < 30):
        return None
    status = legend.get(mark) or _BOX_STATUS.get(mark, "in_progress")
    if status == "done":
        is_overruled = title.status == "cancelled"
    else:
        is_overruled = title.is_final if title.status == "done" else title.status is not None
    if is_overruled and title.status and (title.status != "open" or status == "open"):
        status = title.status
    text = re.sub(rf"^\s*(?:(?:[-*+]|\d+[.)])\s+)?(?:{_BOX})", "", page.text([span]))
    raw_status = title.mark if title.status == status else None
    return WorkItem(title.words, *span, text, title.id, status, raw_status or f"[{mark}]")


def _legend(page: ProseFile) -> dict[str, str]:
    """`[-]` is work in progress in one project and cancelled in the next, so files often say."""
    said = (
        (mark, bare_status(words)) for mark, words in re.findall(_LEGEND, page.file.head[:4000])
    )
    return {mark: status for mark, status in said if status}


def bullet(page: ProseFile, item: Item, ids: str = ANY_ID) -> WorkItem:
    """A list item without a box."""
    title = item_title(item.text, ids)
    span = item.line, item.end
    text = re.sub(r"^\s*(?:[-*+]|\d+[.)])\s+", "", page.text([span]))
    status, raw_status = (title.status, title.mark) if title.is_final else (None, None)
    if stated := status_line(page, (item.line + 1, item.end)):
        status, raw_status = task_status(stated), stated
    return WorkItem(title.words, *span, text, title.id, status, raw_status)


def section(page: ProseFile, heading: Heading, ids: str = ANY_ID) -> WorkItem:
    """A heading, with the status that it or a `Status:` line under it gives."""
    title = item_title(heading.title, ids)
    status, raw_status = title.status, title.mark
    stated = status_line(page, (heading.body_line, heading.own_end)) or _under_status(page, heading)
    # People write "DONE" on the heading, and leave the "Status: TODO" under it.
    is_closed = status in CLOSED and re.search(r"[^\W\d]", raw_status or "")
    if stated and is_closed and task_status(stated) == "open" and "reopen" not in stated.lower():
        stated = None
    if stated and (not status or task_status(stated) != UNKNOWN):
        status, raw_status = task_status(stated), stated
    text = page.text([(heading.body_line, heading.end)])
    return WorkItem(title.words, heading.line, heading.end, text, title.id, status, raw_status)


def status_line(page: ProseFile, span: Span) -> str | None:
    """The value of the first `Status:` field, which may share its line with others."""
    for _, line in page.outline.prose_lines(*span):
        if line.lstrip().startswith("|"):
            line = line.strip("| ").replace("|", ":", 1)
        for part in re.split(r"\s[·|•]\s|\s(?=\*\*\w+:)", line):
            label = labelled(plain(part).lstrip("->+* "))
            if label and label[1] and re.fullmatch(_STATUS_NAME, label[0]):
                return label[1][:200]
    return None


def _under_status(page: ProseFile, heading: Heading) -> str | None:
    for child in heading.children:
        label = labelled(plain(child.title)) or (plain(child.title), "")
        if re.fullmatch(_STATUS_NAME, label[0]):
            first = plain(page.outline.section(child).partition("\n")[0]).lstrip("-* ")
            value = label[1] or (first if task_status(first) != UNKNOWN else None)
            return value or status_line(page, (child.body_line, child.end))
    return None


def rows(table: Table, ids: str = ANY_ID) -> list[WorkItem]:
    """Empty for a table that has no column of titles."""
    header = [plain(cell) for cell in table.header]
    statuses = [*_columns(header, _STATUS_NAME), *_columns(header, _STATUS_COLUMN)]
    status_at = next(iter(statuses), None)
    id_at = _id_column(table, header, ids)
    named = (n for pattern in _TITLE_COLUMNS for n in _columns(header, f"(?i){pattern}"))
    others = (n for n in range(len(header)) if (statuses if id_at is None else n > id_at))
    title_at = next((n for n in (*named, *others) if n not in (id_at, *statuses)), id_at)
    if title_at is None:
        return []
    found = []
    for row in table.rows:
        title = item_title(row.cells[title_at], ids)
        named_as = item_title(row.cells[id_at], ids) if id_at is not None else title
        cells = zip(header, row.cells, strict=True)
        text = "\n".join(f"{name}: {cell}" for name, cell in cells if cell)
        work = WorkItem(title.words, row.line, row.line + 1, text, named_as.id or title.id)
        if id_at is not None and re.fullmatch(NOUNS, header[id_at].lower()) and not work.id:
            number = re.fullmatch(r"\d+(?:\.\d+)*[a-z]?", named_as.words)
            work.id = f"{header[id_at].lower()} {number[0]}" if number else None
        marked = title if title.status and title.is_final else named_as
        work.status, work.raw_status = marked.status, marked.mark
        if status_at is not None and (stated := plain(row.cells[status_at])).strip("-—– "):
            work.status, work.raw_status = _cell_status(stated), stated[:200]
        if re.search(r"[^\W\d]", work.title) or work.id:
            found.append(work)
    return found


def has_status_column(table: Table) -> bool:
    return bool(_columns([plain(cell) for cell in table.header], _STATUS_COLUMN))


def _cell_status(cell: str) -> str:
    if box := re.fullmatch(_BOX, cell):
        return _BOX_STATUS.get(box[2] or box[1], "in_progress")
    return task_status(cell)


def _columns(header: list[str], pattern: str) -> list[int]:
    return [n for n, name in enumerate(header) if re.fullmatch(pattern, name)]


def _id_column(table: Table, header: list[str], ids: str) -> int | None:
    """One of the first columns, in which most cells are an id or a number and nothing else."""
    for column, name in enumerate(header[:3]):
        titles = [item_title(row.cells[column], ids) for row in table.rows]
        bare = [
            each.id or each.words for each in titles if re.fullmatch(r"[\d.]*[a-z]?", each.words)
        ]
        is_other = re.search(r"(?i)prio|sever|depend|effort|size|block", name)
        if 2 * len({*bare} - {""}) > len(titles) and not is_other:
            return column
    return None


def top_items(page: ProseFile, span: Span) -> list[Item]:
    return [item for item in within(page.outline.items, span) if not (item.depth or item.quoted)]


def rolled_up(parts: list[WorkItem]) -> str:
    """A container's status, from those of its parts."""
    statuses = {each.status or "open" for each in parts}
    if statuses and statuses <= CLOSED:
        return "done" if "done" in statuses else "cancelled"
    return "in_progress" if statuses & {"done", "in_progress"} else "open"


def numbered_tasks(page: ProseFile, scope: str) -> list[WorkItem]:
    """Those of a file that has nothing but tasks, as "2.1 Read headers" or "T012 Add it"."""
    tasks = boxes(page, rf"(?:[Tt]ask )?(?P<id>{TASK_ID}|\d{{1,3}}(?:\.\d+)*[a-z]?)")
    if not any(task.id for task in tasks):
        tasks = sorted([*_headed_tasks(page, tasks), *tasks], key=lambda each: each.line)
    for task in tasks:
        task.scope = scope
        task.id = f"task {task.id}" if task.id and task.id[0].isdigit() else task.id
        labels = re.match(r"(?:\[[\w ,+-]{1,12}\]\s*)*", task.title)
        task.title = task.title[labels.end() if labels else 0 :]
    return tasks


def _headed_tasks(page: ProseFile, steps: list[WorkItem]) -> Iterator[WorkItem]:
    """Agents also write "### Task 2.1: Read headers", over prose or over boxes with no numbers."""
    for heading in page.outline.headings:
        task = section(page, heading, _HEADED_ID)
        own = [each for each in steps if task.line < each.line < task.end]
        if task.id and (own or task.status or not steps):
            task.status = task.status or rolled_up(own)
            for step in own:
                step.parent = step.parent or task
            yield task


def spec_drafts(name: str, tasks: list[WorkItem]) -> Iterator[Draft]:
    """The tasks of the spec in the folder `name`, after a record of the spec itself."""
    number = re.match(r"\d{3,4}(?=-[^\W\d])", name)
    title = re.sub(r"^[\d-]+-(?=\D)", "", name).replace("-", " ")
    spec = WorkItem(title, 1, 1, id=name, status=rolled_up(tasks), type="spec")
    spec.aliases = [f"{noun} {number[0]}" for noun in ("feature", "spec")] if number else []
    spec.tags = [] if number else [WORDED_ID]
    if tasks:
        yield spec.draft()
    yield from (task.draft(parent=name) for task in tasks)
