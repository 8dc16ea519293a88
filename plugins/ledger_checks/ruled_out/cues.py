"""By what a plan can be seen to name a thing that was ruled out: a proper name, or its words."""

import re
from functools import lru_cache
from typing import NamedTuple

from ledger.model.rejections import Rejection
from ledger.text.lexicon import ADOPTING, DETERMINERS, is_command
from ledger.topics import weighted_terms

WORD = re.compile(r"[^\W_]+")
_CODE = re.compile(r"`([^`]+)`")
_CAPITALS = r"(?:[A-Z][\w+#]*|[a-z]+[A-Z]\w*)(?:\.[a-z]+)?"
_PROPER = re.compile(rf"(?<![\w`./-]){_CAPITALS}(?:[ -]{_CAPITALS})*(?![\w`/'’-])")
_ASIDE = re.compile(r"\s{0,8}\([^()]*\)?")
_CHOICES = re.compile(r" / |,? or |, |(?<=\w\w)/(?=[A-Z])")
# What was not done about one issue says nothing of the next.
_ONE_ISSUE = re.compile(r"#\d+\b")
_VERSION = re.compile(r" v?\d+(?:\.\w+)*$")
# "Only in the header" and "in the header too" differ by such a word alone.
QUALIFIERS = frozenset({"only", "all", "every", "both", "off"})
_LONGEST_NAME = 3


class Cues(NamedTuple):
    names: list[str]
    """Any one of these is the thing."""
    phrases: list[dict[str, float]]
    """Stems with their weights. A sentence must have most of one phrase."""


@lru_cache(maxsize=8192)
def stem_of(word: str) -> tuple[str, float]:
    """An empty stem for a word such as "the"."""
    word = re.sub(r"(?<=[A-Z]{2})s$", "", word).lower()
    return (word, 1.0) if word in QUALIFIERS else next(iter(weighted_terms(word).items()), ("", 0))


def stems(text: str) -> dict[str, float]:
    return {stem: weight for stem, weight in map(stem_of, WORD.findall(text)) if stem}


def telling(phrase: dict[str, float]) -> set[str]:
    return {stem for stem, weight in phrase.items() if weight > 0.5}


def is_outright(rejection: Rejection) -> bool:
    """Its whole record is about it, so it holds anywhere. An option holds in its own debate."""
    is_titled = rejection.record is not None and rejection.reason == rejection.record.title
    return rejection.kind == "out-of-scope" or (rejection.kind == "prohibition" and is_titled)


def cues_of(rejection: Rejection) -> Cues:
    if rejection.kind == "option" and _ONE_ISSUE.search(_ASIDE.sub("", rejection.name)):
        return Cues([], [])
    label = _without_verb(_ASIDE.sub("", rejection.name))
    choices = [_VERSION.sub("", each.strip("` ")) for each in _CHOICES.split(label)]
    is_list = all(len(each.split()) <= _LONGEST_NAME for each in choices)
    names = [each for each in choices if _is_a_name(each, rejection)] if is_list else []
    if rejection.kind == "option" and not names:
        names += _names_inside(rejection.name)
    parts = [label, *([label.partition(": ")[2]] if ": " in label else [])]
    phrases = [phrase for phrase in map(stems, parts) if _is_telling(phrase, rejection)]
    return Cues(list(dict.fromkeys(names)), phrases)


def _without_verb(label: str) -> str:
    words = label.split()
    while len(words) > 1 and (words[0].lower() in ADOPTING | DETERMINERS or words[0] == "on"):
        words.pop(0)
    return " ".join(words)


def _is_a_name(text: str, rejection: Rejection) -> bool:
    weights = list(stems(text).values())
    if not weights or max(weights) < 1 or len(text) < 3:
        return False
    if is_outright(rejection):
        return len(text.split()) <= 2
    is_code = " " not in text and not text.isalpha()
    return is_code or _PROPER.fullmatch(text) is not None


def _names_inside(label: str) -> list[str]:
    """Products and settings, as in "Use Style Dictionary as the generator"."""
    names = [each for each in _CODE.findall(label) if re.fullmatch(r"[\w@-]+[-._][\w.-]+", each)]
    prose = _CODE.sub("``", label)
    if (
        prose.istitle()
        or sum(word[0].islower() for word in WORD.findall(prose) if len(word) > 3) == 0
    ):
        return names
    for found in _PROPER.finditer(prose):
        name, is_first = (
            found[0],
            not prose[: found.start()].strip() or prose[: found.start()].endswith(": "),
        )
        if is_first:
            first, _, rest = name.partition(" ")
            is_verb = first.lower() in ADOPTING | DETERMINERS or is_command([first.lower(), "it"])
            name = rest if is_verb and first[1:].islower() else name
        if len(name) > 2 and max(stems(name).values(), default=0) >= 1:
            names.append(name)
    return names


def _is_telling(phrase: dict[str, float], rejection: Rejection) -> bool:
    """ "Do nothing" and "a simpler approach" name nothing."""
    weight = sum(phrase[stem] for stem in telling(phrase))
    if is_outright(rejection):
        return len(phrase) > 1 and weight > 0
    return weight >= (2.5 if rejection.kind == "not-planned" else 1.1)
