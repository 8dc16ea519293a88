"""AsciiDoc and reStructuredText, made Markdown enough for an outline. Lines keep their numbers."""

import re

from ledger.model.sources import SourceFile

_FIELD = re.compile(r"(?m)^:([\w -]+):[ \t]+")
_ASCIIDOC_HEADING = re.compile(r"(?m)^(={1,6})(?= \S)")
_ASCIIDOC_LISTING = re.compile(r"(?m)^(?:-{4,}|\.{4,})$")
_ADORNMENT = re.compile(r"([=\-#*~^+\"'`])\1{2,}\s*")


def as_markdown(file: SourceFile, text: str) -> str:
    text = text.replace("\u00a0", " ")  # Pasted in after a `#`, it would hide the heading.
    suffix = file.location.suffix.lower()
    if suffix == ".rst":
        return _FIELD.sub(r"\1: ", _underlined_headings(text))
    if suffix in (".adoc", ".asciidoc"):
        text = _ASCIIDOC_HEADING.sub(lambda match: "#" * len(match[1]), text)
        return _FIELD.sub(r"\1: ", _ASCIIDOC_LISTING.sub("```", text))
    return text


def _underlined_headings(text: str) -> str:
    """A heading's level is the order in which its style of underline first appears."""
    original = text.split("\n")
    lines = ["" if _ADORNMENT.fullmatch(line) else line for line in original]
    levels: dict[tuple[str, bool], int] = {}
    for index, underline in enumerate(original[1:]):
        if lines[index].strip() and _ADORNMENT.fullmatch(underline):
            overlined = index > 0 and original[index - 1] == underline
            level = levels.setdefault((underline[0], overlined), len(levels) + 1)
            lines[index] = f"{'#' * level} {lines[index].strip()}"
    return "\n".join(lines)
