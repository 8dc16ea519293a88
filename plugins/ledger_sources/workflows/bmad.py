"""BMAD: `sprint-status.yaml`, which outranks the `Status:` line of each story's own file."""

import re
from collections.abc import Iterator

from ledger import Draft, hookimpl
from ledger.errors import UnreadableSource
from ledger.model.kinds import UNKNOWN
from ledger.model.sources import Parsed, SourceFile, SourceFormat, SourceWarning
from ledger.text.status_words import task_status
from ledger_sources.prose.prose_file import ProseFile
from ledger_sources.syntax.conflicts import refuse_conflicts
from ledger_sources.syntax.instructions import NOT_INSTRUCTIONS
from ledger_sources.syntax.page_roles import first_title
from ledger_sources.workflows.decision_lists import NON_GOAL, decisions, exclusions
from ledger_sources.workflows.layout import Layout
from ledger_sources.workflows.work_items import WorkItem, section

# Read by line: the comments name the epics, and agents leave remarks that are not valid YAML.
_BLOCK = r"(?m)^development_status:[^\n]*\n((?:[ \t#][^\n]*\n|\n)*)"
_ENTRY = r"""(\s+)["']?([\w.-]+)["']?:(?:\s+(.*))?"""
_EPIC = r"epic-(\d+[a-z]?(?:[-.]\d+)?)(?:-([a-z].*))?"
_STORY = r"(?P<noun>Story) (?P<number>\d+[a-z]?(?:\.\d+[a-z]?)+)"


class SprintStatus:
    name = "bmad"
    patterns = ("sprint-status*.yaml", "sprint-status*.yml", "!*template*", *NOT_INSTRUCTIONS)

    def detect(self, file: SourceFile) -> int:
        is_yaml = file.location.suffix.lower() in (".yaml", ".yml")
        is_named = file.location.name.lower().startswith("sprint-status")
        return 94 if is_yaml and (is_named or "\ndevelopment_status:" in file.head) else 0

    def parse(self, file: SourceFile) -> Iterator[Parsed]:
        refuse_conflicts(file.text)
        epic: WorkItem | None = None
        titles = dict(re.findall(r"(?m)^\s*#\W*Epic ([\w.]+)\s*[:—–-]\s*(.+)", file.text)[::-1])
        for key, stated, line in _entries(file.text):
            item = WorkItem(_words(key), line, line + 1, status=_status(stated), raw_status=stated)
            if key.endswith("retrospective"):
                continue
            if named := re.fullmatch(_EPIC, key):
                number = named[1].replace("-", ".")
                item.id, item.type, epic = f"Epic {number}", "epic", item
                item.title = titles.get(number, _words(named[2] or key)).strip(" =-")
            elif key.startswith("epic-"):
                item.id, item.type, epic = key, "epic", item
            else:
                _name_story(item, key, epic)
            if item.status == UNKNOWN:
                yield SourceWarning(f"The status {stated[:60]!r} is not one that is known.", line)
            item.tags = ["archived"] if "archive" in file.path.lower() else []
            yield item.draft()


def _entries(text: str) -> Iterator[tuple[str, str, int]]:
    if not (block := re.search(_BLOCK, text + "\n")):
        raise UnreadableSource("It has no `development_status`, where BMAD lists its stories.")
    lines = enumerate(block[1].split("\n"), text.count("\n", 0, block.start(1)) + 1)
    entries = [(n, each) for n, line in lines if (each := re.fullmatch(_ENTRY, line.rstrip()))]
    # Some projects give each story a mapping, with its status as one of the keys.
    stated: dict[int, tuple[str, str]] = {}
    for line, entry in entries:
        key, value = entry[2], re.sub(r"(?:^|\s)#.*", "", entry[3] or "").strip("\"' ")
        if key == "status" and stated:
            last = next(reversed(stated))
            stated[last] = stated[last][0], value
        elif re.match(r"(?:epic-|story-)?\d", key) or (value and entry[1] == entries[0][1][1]):
            stated[line] = key, value
    return ((key, value, line) for line, (key, value) in stated.items())


def _status(stated: str) -> str:
    return "open" if stated.lower() in ("optional", "approved") else task_status(stated)


def _words(key: str) -> str:
    return re.sub(r"[-_]+", " ", key).capitalize()


def _name_story(item: WorkItem, key: str, epic: WorkItem | None) -> None:
    """Under Epic 3.5, `3-5-2-x` is Story 3.5.2. Under Epic 3, `3-5-2fa` is Story 3.5."""
    item.id, item.type = key, "story"
    own = re.escape(str(epic.id).removeprefix("Epic ")).replace(r"\.", "[-.]") if epic else "(?!)"
    story = r"[-.](\d+[a-z]?(?:\.\d+)?)(?:-(.*))?"
    in_epic = re.fullmatch(rf"(?:story-)?({own}){story}", key)
    if named := in_epic or re.fullmatch(rf"(?:story-)?(\d+[a-z]?){story}", key):
        number = f"{named[1].replace('-', '.')}.{named[2]}"
        item.id, item.aliases = f"Story {number}", [f"Story {number.replace('.', '-')}"]
        if named[3]:
            item.title = _words(named[3])
            item.aliases.append(key)
    item.parent = epic if in_epic or not named else None


def _read_page(page: ProseFile) -> Iterator[Draft]:
    """Before version 6 there was no YAML, and each story's file had the last word."""
    if "architecture" in page.file.location.stem.lower():
        yield from decisions(page, None)
        yield from exclusions(page, None, NON_GOAL)
    elif page.outline.headings and not page.file.companions:
        story = section(page, page.outline.headings[0], _STORY)
        if story.id and story.raw_status:
            story.status, story.type = _status(story.raw_status), "story"
            story.aliases = [story.id.replace(".", "-")]
            yield story.draft()


def _confidence(file: SourceFile) -> int:
    is_story = re.match(rf"\W*{_STORY}", first_title(file))
    return 66 if is_story or "architecture" in file.location.stem.lower() else 0


def _companions(path: str) -> list[str]:
    return [] if "architecture" in path.lower() else ["*sprint-status*.yaml"]


@hookimpl
def register_sources() -> list[SourceFormat]:
    pages = ("**/stories/**/*[0-9][-.][0-9]*.md", "**/_bmad-output/**/architecture*.md")
    return [
        SprintStatus(),
        Layout("bmad-pages", pages, _read_page, confidence=_confidence, companions=_companions),
    ]
