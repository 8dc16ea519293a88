"""The sentences that an answer says in its own voice."""

import re
from collections.abc import Iterator

from ledger_checks.wording.sentences import Sentence, prose_of

_QUOTED = re.compile(r"`[^`\n]*`|\"[^\"\n]*\"|“[^”\n]*”|(?<!\w)'[^'\n]{4,80}'(?!\w)")
# What follows is supposed, denied, asked or talked about, and not asserted.
_UNASSERTED = re.compile(
    r"\b(?:if|unless|whether|when(?:ever)?|once|until|nothing|none|neither|nor|never|no|not|cannot"
    r"|suppose|pretend|claim(?:s|ing)?|say(?:ing)?|phrases?"
    r"|(?:make sure|ensure|assert|verify|check|so) that)\b"
    r"[^,;:—–]*$|n't\b[^,;:—–]*$"
)


def spoken(text: str) -> Iterator[tuple[Sentence, str]]:
    """Each sentence, and its words in lower case at the same places, with quotations blanked."""
    for sentence in prose_of(text):
        line = text[text.rfind("\n", 0, sentence.block.start) + 1 : sentence.block.start]
        if not sentence.block.is_code and ">" not in line:
            yield sentence, own_words(sentence.text)


def own_words(text: str) -> str:
    bare = _QUOTED.sub(lambda quote: "·" * len(quote[0]), text.replace("’", "'"))
    return bare.replace("İ", "I").lower().replace("*", " ")


def is_asserted(said: str, position: int) -> bool:
    return _UNASSERTED.search(said[max(0, position - 60) : position]) is None
