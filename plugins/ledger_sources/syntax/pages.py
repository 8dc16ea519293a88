"""The pages that lie among records and are none: templates, READMEs and indexes."""

import re

from ledger.errors import UnreadableSource
from ledger.model.sources import SourceFile

_MARKDOWN = (".md", ".markdown", ".mdx", ".mdown")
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
    return file.location.suffix.lower() in _MARKDOWN


def page_role(file: SourceFile) -> str | None:
    """What a page is by its name, if that makes it no record."""
    stem = file.location.stem.lower()
    return next((role for role, name in _ROLES.items() if name.fullmatch(stem)), None)


def not_a_record(role: str) -> UnreadableSource:
    return UnreadableSource(f"It is {role}, not a record.")


def refuse_non_record(file: SourceFile) -> None:
    if role := page_role(file):
        raise not_a_record(role)
