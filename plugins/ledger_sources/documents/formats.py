"""Any other Markdown file of the project."""

import re
from collections.abc import Iterator

from ledger import hookimpl
from ledger.model.sources import Parsed, SourceFile, SourceFormat, SourceWarning
from ledger.text.date_shapes import MONTH_IN_NAME
from ledger_sources.syntax.instructions import NOT_INSTRUCTIONS, is_instruction
from ledger_sources.syntax.page_roles import is_markdown

_BOILERPLATE = (
    "licen[sc]e*",
    "code[-_]of[-_]conduct",
    "*third[-_]party*",
    "*template",
    "template*",
)
_MANY_TICKS = 10
_ONE_PIECE_OF_WORK = (
    r"(?i)(?:^|/)(?:plans|specs?|stories|phases|changes|archived?|[\w-]*artifacts)/"
    f"|{MONTH_IN_NAME}"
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
            yield from _unread_boxes(file)


def _unread_boxes(file: SourceFile) -> Iterator[SourceWarning]:
    """Many ticks and some open boxes are a tracker's, unless they are the steps of one plan."""
    ticked, unticked = (
        len(re.findall(rf"(?m)^[-*] \[{mark}\] ", file.text)) for mark in ("[xX]", " ")
    )
    if ticked >= _MANY_TICKS and unticked and not re.search(_ONE_PIECE_OF_WORK, file.path):
        yield SourceWarning(
            f"Its {ticked + unticked} check boxes are kept only as text. "
            "Name it to `ledger import` to have them as tasks."
        )


@hookimpl
def register_sources() -> list[SourceFormat]:
    return [Documents()]
