"""Which records a plan is about. A long text shares words with all, so it must share more."""

from functools import lru_cache

from ledger.model.records import Hit
from ledger.text.document import document_of
from ledger.text.paths import names_a_file, references_in
from ledger.topics import telling_words

LONG_TEXT = 2500
_CLOSE_TO_A_LONG_TEXT, _CLOSE_FOR_A_DECISION = 0.29, 0.25
_FEW_WORDS, _WORDS_TOGETHER = 20, 4


def subject_matter(text: str) -> str:
    """Without its listings but for their files: all code in one language looks alike."""
    if "```" not in text and "~~~" not in text:
        return text
    kept, position = [], 0
    for block in document_of(text).blocks:
        if block.is_code:
            line = text[block.start : block.end]
            cited = references_in(line) if "." in line else ()
            files = (each.name for each in cited if each.kind == "path" and names_a_file(each.name))
            kept += [text[position : block.start], " ".join(files)]
            position = block.end
    prose = "".join([*kept, text[position:]])
    # A text that is little else than code is about that code.
    return prose if len(prose.split()) >= _FEW_WORDS else text


def beyond_chance(hits: list[Hit], text: str) -> list[Hit]:
    if len(text) < LONG_TEXT or not hits:
        return hits

    def is_more_than_chance(hit: Hit) -> bool:
        words = telling_words(f"{hit.title} {hit.text[:1000]}")
        if len(words) > _FEW_WORDS:
            is_decision = hit.kind == "decision"
            return hit.similarity >= (
                _CLOSE_FOR_A_DECISION if is_decision else _CLOSE_TO_A_LONG_TEXT
            )
        # A one-line record finds its few words somewhere in any long text.
        needed = max(min(_WORDS_TOGETHER, len(words)), 2)
        return any(len(words & line) >= needed for line in _words_by_line(text))

    return [*filter(is_more_than_chance, hits)]


@lru_cache(maxsize=1)
def _words_by_line(text: str) -> list[set[str]]:
    return [*map(telling_words, text.splitlines())]
