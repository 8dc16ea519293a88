"""Cuts paragraphs where a label or a marker starts something new."""

from collections.abc import Iterator
from dataclasses import dataclass

from ledger.text.labels import labelled
from ledger.text.markdown import Item, Paragraph
from ledger.text.markers import find_marker

_WRAP_WIDTH = 68


@dataclass(slots=True)
class Stretch:
    text: str
    line: int
    item: Item | None

    @property
    def opens_item(self) -> bool:
        return self.item is not None and self.item.line == self.line


def statements(paragraph: Paragraph) -> Iterator[Stretch]:
    first, *others = paragraph.text.split("\n")
    lines, start, item = [first], paragraph.line, paragraph.item
    for number, line in enumerate(others, start + 1):
        if _starts_anew(line, lines[-1]):
            yield Stretch(" ".join(lines), start, item)
            lines, start = [], number
            if line.startswith("**") and labelled(line):
                # Markdown takes a label straight after a list for more of its last item.
                item = None
        lines.append(line.strip())
    yield Stretch(" ".join(lines), start, item)


def _starts_anew(line: str, previous: str) -> bool:
    if (marker := find_marker(line)) and marker.start == 0 and not line.lstrip()[0].islower():
        return True
    if labelled(line) and not line.lstrip()[:1].islower():
        return True
    if line.startswith("<") or previous.endswith(">"):
        return True
    wrapped = len(previous) >= _WRAP_WIDTH or previous.endswith((",", ":", ":**"))
    return line.lstrip()[:1].isupper() and (not wrapped or previous.endswith((".", "!", "?")))
