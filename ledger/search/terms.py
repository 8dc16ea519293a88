"""From text to the terms that are indexed and asked for."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from functools import cache
from itertools import chain, pairwise

from ledger.model.ids import id_key
from ledger.search.memo import Memo
from ledger.text.common_words import STOP_WORDS
from ledger.text.id_shapes import NUMBERED_NAME

CODE = "#"
"""Starts a term that is a file name, two steps of a path, or an identifier."""

_LONGEST_TERM = 80
_LONGEST_CACHED = 200
_AROUND_WORDS = "`'\"*()[]{}<>,.;:!?"
_UNSPACED = "\u0e00-\u0eff\u1100-\u11ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0002ffff"
# Vowel signs of the Indic scripts are marks, which \w leaves out.
_LETTER = "\\w\u0900-\u0963\u0966-\u0dff"
_ASCII_NAME = re.compile(r"\w+(?:(?:[-.]|/\.?)\w+)*/?")
_HUMPS = re.compile(r"(?<=[a-z0-9])(?=[A-Z][a-z])|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_JOINTS = re.compile(r"[-_]+")
_NUMBERED = re.compile(NUMBERED_NAME)
_SITE = re.compile(r"[\w.-]+\.(?:com|org|net|io|dev)")
_FILE_NAME = re.compile(r"[\w.-]*\w\w\.[A-Za-z][A-Za-z0-9]{0,5}")


def terms(text: str) -> list[str]:
    """In order, with repeats. A compound name gives its words, and itself as a whole."""
    return list(chain.from_iterable(terms_by_chunk(text.split())))


def terms_by_chunk(chunks: list[str]) -> Iterator[tuple[str, ...]]:
    """The terms of each piece of text, which has no white space in it."""
    if max(map(len, chunks), default=0) > _LONGEST_CACHED:
        return (_analysed(each) if len(each) > _LONGEST_CACHED else _known[each] for each in chunks)
    return map(_known.__getitem__, chunks)


@cache
def _stemmer() -> Callable[[str], list[str]]:
    from tantivy import Filter, TextAnalyzerBuilder, Tokenizer

    return TextAnalyzerBuilder(Tokenizer.raw()).filter(Filter.stemmer("english")).build().analyze


def stem(word: str) -> str:
    return _stemmer()(word[:_LONGEST_TERM])[0]


def _analysed(chunk: str) -> tuple[str, ...]:
    bare = chunk.strip(_AROUND_WORDS)
    if bare != chunk and len(bare) <= _LONGEST_CACHED:
        return _known[bare]
    if not chunk.isascii():
        found = _foreign_terms(chunk)
    elif chunk.isalpha() and (chunk.islower() or chunk.istitle()):
        word = chunk.lower()
        return () if word in STOP_WORDS else (stem(word),)
    else:
        found = chain.from_iterable(map(_name_terms, _ASCII_NAME.findall(chunk.replace("\\", "/"))))
    return tuple([term[:_LONGEST_TERM] for term in found])


_known = Memo(_analysed)


def _name_terms(name: str) -> Iterator[str]:
    if _NUMBERED.fullmatch(name):
        key = id_key(name)
        yield key
        yield from map(stem, key.split("-"))
        return
    steps = name.rstrip("/").split("/")
    for step in steps:
        for part in step.split("."):
            yield from _word_terms(part)
    if _SITE.fullmatch(steps[0]):
        return
    if is_file := _FILE_NAME.fullmatch(steps[-1]):
        yield CODE + steps[-1].lower()
    if is_file or len(steps) > 2 or name.endswith("/"):
        yield from (f"{CODE}{outer}/{inner}".lower() for outer, inner in pairwise(steps))


def _word_terms(name: str) -> Iterator[str]:
    """`navRegistry`, `nav_registry` and `nav-registry` share all their terms but the CODE one."""
    if name.isalnum() and name.islower():
        yield from () if name in STOP_WORDS else (stem(name),)
        return
    words = [word.lower() for part in _JOINTS.split(name) for word in _HUMPS.split(part) if word]
    for word in words:
        if word not in STOP_WORDS:
            yield stem(word)
    if len(words) > 1:
        yield stem("".join(words))
        if "-" not in name:
            yield CODE + "_".join(words)


@cache
def _foreign_patterns() -> tuple[re.Pattern[str], re.Pattern[str]]:
    return (
        re.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u00ad\u200b-\u200d]"),
        re.compile(f"[{_LETTER}]+(?:[-./][{_LETTER}]+)*"),
    )


_PLAIN = str.maketrans(
    {"ß": "ss", "ø": "o", "Ø": "O", "ł": "l", "Ł": "L", "đ": "d", "Đ": "D", "ı": "i", "ς": "σ"}
    | {"æ": "ae", "Æ": "Ae", "œ": "oe", "Œ": "Oe", "‐": "-", "‑": "-", "\\": "/"}
)


def _runs(text: str) -> list[str]:
    """Every second one is in a script without spaces."""
    # The pattern is slow to compile, and most text that is not ASCII has only a dash or an arrow.
    if all(each < "\u0e00" or "\u1200" <= each < "\u3040" for each in text):
        return [text]
    return _unspaced().split(text)


@cache
def _unspaced() -> re.Pattern[str]:
    return re.compile(f"([{_UNSPACED}]+)")


def _foreign_terms(chunk: str) -> Iterator[str]:
    accents, names = _foreign_patterns()
    bare = accents.sub("", unicodedata.normalize("NFKD", chunk)).translate(_PLAIN)
    for number, run in enumerate(_runs(unicodedata.normalize("NFC", bare))):
        if number % 2:
            # These scripts do not mark words, so each character and each pair stands for one.
            yield from run
            yield from (run[start : start + 2] for start in range(len(run) - 1))
        else:
            for name in names.findall(run):
                yield from _name_terms(name)
