"""What a file's name and first lines tell, without loading a parser."""

import re

from ledger.errors import UnreadableSource
from ledger.model.sources import SourceFile

MARKDOWN = (".md", ".markdown", ".mdx", ".mdc")

_TITLE = re.compile(r"^# +(.+)", re.MULTILINE)
_INSTRUCTIONS = re.compile(r"(?:^|/)(?:\.\w+/(?:commands|agents|workflows|prompts)|_?templates?)/")
_NO_RECORD = re.compile(r"readme|index|(?:.*[\W_])?template|template[\W_].*")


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
