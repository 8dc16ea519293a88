"""Files of lessons, and catalogues of failures."""

import re
from collections.abc import Iterator

from ledger import hookimpl
from ledger.model.sources import Parsed, SourceFile, SourceFormat
from ledger.text.date_shapes import DATED_HEADING, ISO_DAY
from ledger.text.sentences import without_fenced_code
from ledger_sources.syntax.instructions import is_instruction
from ledger_sources.syntax.page_roles import MARKDOWN, first_title

_LESSONS = re.compile(
    r"\blessons\b|\blearnings\b|\bgotchas\b|\bpitfalls\b|\bmistakes\b|we learn(?:ed|t)|经验教训"
)
_FAILURES = re.compile(
    r"\bfailures\b|failure (?:archaeology|catalog\w*|log|modes|ledger)|\bincidents\b|incident log"
    r"|known (?:issues|errors|problems)|troubleshooting|post ?mortems|bug (?:log|journal)|^bugs$"
)
_SYMPTOM = re.compile(r"(?mi)^[\W_]{0,8}symptoms?\b")
_STEMS = (
    *("lessons", "*lessons[-_ ]learn*", "*[-_]lessons", "learnings", "*[-_]learnings", "gotchas"),
    *("pitfalls", "mistakes", "failures", "failure[-_]*", "incidents", "incident[-_]log"),
    *("known[-_]issues", "known[-_]errors", "postmortems", "bugs", "bug[-_]log"),
)
_FOLDERS = ("lessons[-_]learn*", ".*/lessons", "learnings", ".learnings", "*failure-archaeology")


class Lessons:
    name = "lessons"
    patterns = (
        *(f"{stem}.md" for stem in _STEMS),
        *(f"**/{folder}/*.md" for folder in _FOLDERS),
        *(
            "**/*failure*/skill.md",
            "**/*lessons*/skill.md",
            "**/*gotchas*/skill.md",
            "**/*incident*/skill.md",
        ),
        *("**/*pitfalls*/skill.md", "docs/lessons/*.md"),
    )

    def detect(self, file: SourceFile) -> int:
        if file.location.suffix.lower() not in MARKDOWN:
            return 0
        if is_instruction(file) and not _has_entries(file):
            return 0
        name, title = _name(file), _words(first_title(file))
        if _LESSONS.search(name) or _FAILURES.search(name):
            return 58
        if _LESSONS.search(title[:24]) or _FAILURES.search(title) or _is_in_lessons_folder(file):
            return 50
        has_dated_entries = re.search(DATED_HEADING, file.head)
        return 50 if len(_SYMPTOM.findall(file.head)) >= 3 and not has_dated_entries else 0

    def parse(self, file: SourceFile) -> Iterator[Parsed]:
        from ledger_sources.notes.catalogues import read_catalogue

        in_folder = _is_in_lessons_folder(file)
        names = f"{_name(file)} {_words(first_title(file))}"
        return read_catalogue(file, of_lessons=in_folder or bool(_LESSONS.search(names)))


def _has_entries(file: SourceFile) -> bool:
    """A skill may be a catalogue of real failures, or only say how to keep one."""
    if file.location.stem.lower() in ("lessons", "learnings") and "template" not in file.path:
        return "/skills/" in f"/{file.path}"
    if re.search(r"failure (?:archaeology|catalog)", _name(file)):
        return True
    unfenced = without_fenced_code(file.head)
    entries = re.findall(r"(?mi)^[\W_]{0,8}(?:symptoms?|root cause)\b\W{1,6}[^\W_]", unfenced)
    dated = re.findall(rf"(?m)^(?:#+|[-*]) .{{0,80}}{ISO_DAY}", unfenced)
    return max(len(entries), len(dated)) >= 2


def _words(text: str) -> str:
    return re.sub(r"[\W_]+", " ", text.lower())


def _name(file: SourceFile) -> str:
    is_skill = file.location.stem.lower() == "skill"
    return _words(file.location.parent.name if is_skill else file.location.stem)


def _is_in_lessons_folder(file: SourceFile) -> bool:
    return _LESSONS.match(_words(file.location.parent.name).strip()) is not None


@hookimpl
def register_sources() -> list[SourceFormat]:
    return [Lessons()]
