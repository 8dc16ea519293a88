"""All that the text of a decision rules out, as the entries of its `ruled_out` field."""

import re
from typing import TypedDict

from ledger.text.alternatives import SIGNS, decided, rejected_options
from ledger.text.markdown import outline
from ledger.text.prohibitions import forbidden_by

_FORBIDS = re.compile(r"\bnot\b|\bnever\b|n['’]t\b|forbidden|banned|prohibited", re.IGNORECASE)


class Exclusion(TypedDict):
    kind: str
    name: str
    reason: str
    line: int
    """Counted from the start of the text."""


def exclusions(title: str, text: str) -> list[Exclusion]:
    if not (SIGNS.search(text) or _FORBIDS.search(text)):
        return []
    page = outline(text, body_line=1)
    found = [
        Exclusion(kind="option", name=name, reason=reason, line=line)
        for name, reason, line in rejected_options(page, title)
    ]
    verdict = decided(page)
    for paragraph in page.paragraphs:
        if not page.headings or paragraph.text.partition("\n")[0] in verdict:
            found += [
                Exclusion(kind="prohibition", name=name, reason=sentence, line=paragraph.line)
                for name, sentence in forbidden_by(paragraph.text, adoptions_only=True)
            ]
    return found
