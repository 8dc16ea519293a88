"""The sentences that an answer says in its own voice."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ledger.text.common_words import DENIAL
from ledger.text.lexicon import CONDITIONS, any_of
from ledger.text.sentences import sentences

if TYPE_CHECKING:
    from ledger.text.document import Sentence

_QUOTED = r"`[^`\n]*`|\"[^\"\n]*\"|“[^”\n]*”|(?<!\w)'[^'\n]{4,80}'(?!\w)"
# What follows is supposed, denied, asked or talked about, and not asserted.
_UNASSERTED = (
    rf"(?:\b(?:{any_of(CONDITIONS)}|when(?:ever)?|once|until|{DENIAL}"
    r"|suppose|pretend|claim(?:s|ing)?|say(?:ing)?|phrases?"
    r"|(?:make sure|ensure|assert|verify|check|so) that)|n't)\b[^,;:—–]*$"
)


def spoken(text: str) -> Iterator[tuple["Sentence", str]]:
    """Each sentence, and its words in lower case at the same places, with quotations blanked."""
    from ledger.text.document import document_of

    for sentence in document_of(text):
        line = text[text.rfind("\n", 0, sentence.block.start) + 1 : sentence.block.start]
        if not sentence.block.is_code and ">" not in line:
            yield sentence, own_words(sentence.text)


def roughly_spoken(text: str) -> list[str]:
    """As `spoken`, but with code and quoted blocks left in, so it needs no Markdown parser."""
    lines = sentences(text.replace("|", "\n"), typed=True)
    return [own_words(each) for each in lines]


def own_words(text: str) -> str:
    bare = re.sub(_QUOTED, lambda quote: "·" * len(quote[0]), text.replace("’", "'"))
    return bare.replace("İ", "I").lower().replace("*", " ")


def is_asserted(said: str, position: int) -> bool:
    return re.search(_UNASSERTED, said[max(0, position - 60) : position]) is None
