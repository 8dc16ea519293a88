"""Any other Markdown file of the project."""

from collections.abc import Iterator

from ledger import hookimpl
from ledger.model.sources import Parsed, SourceFile, SourceFormat
from ledger_sources.syntax.instructions import NOT_INSTRUCTIONS, is_instruction
from ledger_sources.syntax.page_roles import is_markdown

_BOILERPLATE = (
    "licen[sc]e*",
    "code[-_]of[-_]conduct",
    "*third[-_]party*",
    "*template",
    "template*",
)


class Documents:
    name = "documents"
    last_resort = True
    patterns = ("*.md", *(f"!{name}.md" for name in _BOILERPLATE), *NOT_INSTRUCTIONS)

    def detect(self, file: SourceFile) -> int:
        return 5 if is_markdown(file) else 0

    def parse(self, file: SourceFile) -> Iterator[Parsed]:
        from ledger_sources.documents.sections import unread_parts

        if file.named or not is_instruction(file):
            yield from unread_parts(file, [])


@hookimpl
def register_sources() -> list[SourceFormat]:
    return [Documents()]
