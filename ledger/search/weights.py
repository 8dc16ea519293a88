"""How much a term says, whatever the ledger holds."""

from functools import cache

from ledger.search.memo import Memo
from ledger.search.terms import CODE, stem
from ledger.text.common_words import COMMON_CODE, COMMON_WORDS, EMPTY_WORDS

_EMPTY, _COMMON = 0.2, 0.55


@cache
def known_weights() -> dict[str, float]:
    common = {stem(word): _COMMON for word in COMMON_WORDS.split()}
    empty = {stem(word): _EMPTY for word in EMPTY_WORDS.split()}
    return common | empty | {CODE + name: _EMPTY for name in COMMON_CODE.split()}


def _weight(term: str) -> float:
    return _EMPTY if len(term) < 2 or term.isdigit() else known_weights().get(term, 1.0)


inherent_weight = Memo(_weight).__getitem__


def says_little(term: str) -> bool:
    return inherent_weight(term) <= _EMPTY
