"""What a page is by its name and title. Templates, READMEs and indexes are no records."""

import re

from ledger.errors import UnreadableSource
from ledger.model.sources import SourceFile

MARKDOWN = (".md", ".markdown", ".mdx", ".mdc", ".mdown")

_TITLE = re.compile(r"^# +(.+)", re.MULTILINE)
_INSTRUCTIONS = re.compile(r"(?:^|/)(?:\.\w+/(?:commands|agents|workflows|prompts)|_?templates?)/")
_NO_RECORD = re.compile(r"readme|index|(?:.*[\W_])?template|template[\W_].*")
_ROLES = {
    "a README": re.compile(r"read[-_ ]?me(?:[-_. ].{1,8})?"),
    "an index page": re.compile(r"(?:0+[-_ ])?(?:adrs?[-_ ])?_?(?:index|toc|summary|sidebar)"),
    "a guide": re.compile(r"contributing|agents|claude|gemini|changelog"),
    # "0016-custom-prompt-template" is a record about templates.
    "a template": re.compile(
        r"[\W_]*(?:(?:adr|madr|decision|record|task|issue|ticket|architecture|short|long|full|bare"
        r"|minimal|log|0+|x+|n+|9{3,}|yyyy|mm|dd)[\W_]*)*(?:template|skeleton)s?"
        r"(?:[\W_]+(?:adr|madr|short|long|full|bare|minimal|decision|record|task|v?\d))*[\W_]*"
        r"|(?:adr[-_])?(?:x{3,}|n{3,}|yyyy)(?:[-_m].*)?|.*\.template"
    ),
}


def is_markdown(file: SourceFile) -> bool:
    return file.location.suffix.lower() in MARKDOWN


def first_title(file: SourceFile) -> str:
    """Roughly the document's title, for `detect`."""
    match = _TITLE.search(file.head[:2000])
    return match[1] if match else ""


def refuse_scaffolding(file: SourceFile) -> None:
    """Discovery also meets the instructions for writing such files, which record nothing."""
    is_instruction = _INSTRUCTIONS.search(file.path.lower())
    is_index = _NO_RECORD.fullmatch(file.location.stem.lower()) and not re.search(
        r"\d{4}", file.path
    )
    if not file.named and (is_instruction or is_index):
        raise UnreadableSource("It is a template, an index or an agent's instructions.")


def is_memory_index(file: SourceFile) -> bool:
    return file.location.stem.lower() == "memory"


def page_role(file: SourceFile) -> str | None:
    """What a page is by its name, if that makes it no record."""
    stem = file.location.stem.lower()
    return next((role for role, name in _ROLES.items() if name.fullmatch(stem)), None)


def not_a_record(role: str) -> UnreadableSource:
    return UnreadableSource(f"It is {role}, not a record.")


def refuse_non_record(file: SourceFile) -> None:
    if role := page_role(file):
        raise not_a_record(role)
