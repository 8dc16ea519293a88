"""Files of lessons, and catalogues of failures."""

import re
from collections import Counter
from collections.abc import Iterator

from ledger import hookimpl
from ledger.model.sources import Parsed, SourceFile, SourceFormat
from ledger_sources.prose import Note
from ledger_sources.prose.catalogues import Catalogue
from ledger_sources.prose.documents import MARKDOWN, Document, first_title, refuse_scaffolding
from ledger_sources.prose.reported import fingerprint
from ledger_sources.prose.scanning import scan_markers

_LESSONS = re.compile(
    r"\blessons\b|\blearnings\b|\bgotchas\b|\bpitfalls\b|\bmistakes\b|we learn(?:ed|t)|经验教训"
)
_FAILURES = re.compile(
    r"\bfailures\b|failure (?:archaeology|catalog\w*|log|modes|ledger)|\bincidents\b|incident log"
    r"|known (?:issues|errors|problems)|troubleshooting|post ?mortems|bug (?:log|journal)"
)
_SYMPTOM = re.compile(r"(?mi)^[\W_]{0,8}symptoms?\b")
_STEMS = (
    *("lessons", "*lessons[-_ ]learn*", "*[-_]lessons", "learnings", "*[-_]learnings", "gotchas"),
    *("pitfalls", "mistakes", "failures", "failure[-_]*", "incidents", "incident[-_]log"),
    *("known[-_]issues", "known[-_]errors", "postmortems"),
)
_FOLDERS = ("lessons[-_]learn*", ".*/lessons", "learnings", ".learnings", "*failure-archaeology")


class Lessons:
    name = "lessons"
    patterns = (
        *(f"{stem}.md" for stem in _STEMS),
        *(f"**/{folder}/*.md" for folder in _FOLDERS),
        *("**/*failure*/skill.md", "**/*lessons*/skill.md", "docs/lessons/*.md"),
    )

    def detect(self, file: SourceFile) -> int:
        if file.location.suffix.lower() not in MARKDOWN:
            return 0
        name, title = _name(file), _words(first_title(file))
        if _LESSONS.search(name) or _FAILURES.search(name):
            return 58
        if _LESSONS.search(title[:24]) or _FAILURES.search(title) or _is_in_lessons_folder(file):
            return 50
        has_dated_entries = re.search(r"(?m)^#+ .*\d{4}-\d\d-\d\d", file.head)
        return 50 if len(_SYMPTOM.findall(file.head)) >= 3 and not has_dated_entries else 0

    def parse(self, file: SourceFile) -> Iterator[Parsed]:
        refuse_scaffolding(file)
        document = Document(file)
        yield from document.warnings()
        names = f"{_name(file)} {_words(first_title(file))}"
        of_lessons = bool(_LESSONS.search(names)) or _is_in_lessons_folder(file)
        catalogue = Catalogue(document, of_lessons)
        is_one = document.matter.text("slug") or (
            _is_in_lessons_folder(file) and document.matter.text("title", "name")
        )
        drafts = [catalogue.as_one()] if is_one else list(catalogue.drafts())
        titles = Counter(fingerprint(draft.title) for draft in drafts)
        for draft in drafts:
            is_repeated = titles[fingerprint(draft.title)] > 1
            draft.key = draft.id or fingerprint(draft.title, draft.text if is_repeated else None)
        yield from drafts
        yield from scan_markers(document.outline, Note(created_at=document.created_at, line=1))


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
