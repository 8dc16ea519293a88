"""Journals, devlogs, retros, post-mortems and hand-offs, and any other text that the user names."""

from collections.abc import Iterator

from ledger import hookimpl
from ledger.model.sources import Parsed, SourceFile, SourceFormat
from ledger_sources.syntax.instructions import NOT_INSTRUCTIONS, is_instruction
from ledger_sources.syntax.page_roles import MARKDOWN

_TEXT = (".txt", ".text", ".log", ".rst", ".org", ".adoc", "")
_STEMS = (
    *("*devlog*", "dev[-_]log*", "development[-_]log*", "*worklog*", "work[-_]log*", "logbook"),
    *("journal", "journal[-_][0-9]*", "*[-_]journal", "diary", "*[-_]diary", "progress"),
    *("session[-_]log*", "session[-_]notes*", "notes", "retro", "retro[-_]*", "*[-_]retro"),
    *("*retrospective*", "*postmortem*", "*post[-_]mortem*", "incident[-_]report*"),
    *("*handoff*", "*hand[-_]off*", "*handover*", "*hand[-_]over*", "next[-_]session*"),
    *("*continuation[-_]prompt*", "follow[-_]ups", "followups"),
    # For a log in plain prose, which has no entries to make decisions of.
    *("decisions", "decision[-_]log"),
)
_FOLDERS = (
    *("journal", "journals", "devlog", "devlogs", "dev-log", "worklog", "worklogs", "diary"),
    *("retro", "retros", "retrospectives", "postmortem", "postmortems", "post-mortems"),
    *("incidents", "handoff", "handoffs", "hand-offs", "handover", "handovers"),
    *("session[-_]logs", "session[-_]notes", "continuation[-_]prompts"),
)


class Journals:
    name = "journal"
    patterns = (
        *(f"{stem}.md" for stem in _STEMS),
        *(f"**/{folder}/**/*.md" for folder in _FOLDERS),
        *("devlog.txt", "journal.txt", "progress.txt", "claude-progress.txt"),
        *NOT_INSTRUCTIONS,
    )

    def detect(self, file: SourceFile) -> int:
        suffix = file.location.suffix.lower()
        if suffix in MARKDOWN:
            return 0 if is_instruction(file) and not file.named else 20
        return 10 if suffix in _TEXT and not file.head.lstrip().startswith(("{", "[{")) else 0

    def parse(self, file: SourceFile) -> Iterator[Parsed]:
        from ledger_sources.documents.sections import unread_parts
        from ledger_sources.journals.journal_records import read_journal

        return unread_parts(file, []) if is_instruction(file) else read_journal(file)


@hookimpl
def register_sources() -> list[SourceFormat]:
    return [Journals()]
