"""Decision records: one a file, or many in a register."""

from collections.abc import Iterator

from ledger import hookimpl
from ledger.errors import UnreadableSource
from ledger.model.kinds import UNKNOWN
from ledger.model.sources import Parsed, SourceFile, SourceFormat, SourceWarning
from ledger.text.markdown import outline
from ledger_sources.adr import detection
from ledger_sources.adr.asciidoc_and_rst import as_markdown
from ledger_sources.syntax.conflicts import refuse_conflicts
from ledger_sources.syntax.doubtful_dates import date_doubts
from ledger_sources.syntax.front_matter import split_front_matter
from ledger_sources.syntax.instructions import NOT_INSTRUCTIONS, is_instruction
from ledger_sources.syntax.page_roles import not_a_record

_FOLDERS = (
    "adr",
    "adrs",
    ".adr",
    "madr",
    "*[-_]adr",
    "*[-_]adrs",
    "*decisions",
    "*decision?record*",
    "*decision?log*",
)
_FILES = (
    "adr[-_ 0-9]*",
    "adr",
    "adrs",
    "*decisions",
    "*decision*log",
    "*decision*register",
    "*decision*records",
    "**/arch*/**/[0-9][0-9][0-9]*",
)


class DecisionRecords:
    name = "decision-records"
    patterns = (
        *(
            f"{stem}.{suffix}"
            for stem in (*(f"**/{folder}/**/*" for folder in _FOLDERS), *_FILES)
            for suffix in ("md", "markdown", "mdx", "adoc", "rst")
        ),
        *NOT_INSTRUCTIONS,
    )
    settings = (".adr-dir",)
    version = 3

    def patterns_from(self, settings: SourceFile) -> list[str]:
        return [f"{detection.folder_named_by(settings)}/*.{each}" for each in ("md", "adoc", "rst")]

    def detect(self, file: SourceFile) -> int:
        confidence = detection.confidence(file)
        return 0 if confidence and is_instruction(file) else confidence

    def parse(self, file: SourceFile) -> Iterator[Parsed]:
        from ledger_sources.adr.record_files import read_record
        from ledger_sources.adr.registers import read_register
        from ledger_sources.adr.ruled_out import note_ruled_out
        from ledger_sources.documents.sections import unread_parts

        if role := detection.role_of(file):
            raise not_a_record(role)
        refuse_conflicts(file.text)
        values = split_front_matter(file.text).values
        page = outline(as_markdown(file, file.text))
        drafts = [] if detection.is_one_record(file) else read_register(file, page)
        is_register = detection.is_named_as_register(file)
        if not is_register and sum(draft.id is not None for draft in drafts) < 2:
            drafts = []
        if not drafts and is_register and not detection.may_be_one_record(file):
            raise UnreadableSource("It lists no decisions under headings, in a table or in a list.")
        yield from date_doubts(file.text)
        for draft in drafts or [read_record(file, values, page)]:
            if draft.status == UNKNOWN and draft.raw_status:
                message = f"The status {draft.raw_status[:60]!r} is not one that the ledger knows."
                yield SourceWarning(message, draft.line)
            note_ruled_out(draft, page)
            yield draft
        if drafts:
            yield from unread_parts(file, drafts, warn=True)


@hookimpl
def register_sources() -> list[SourceFormat]:
    return [DecisionRecords()]
