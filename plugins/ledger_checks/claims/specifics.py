"""Numbers, dates and names, each with the words that say what it is of."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from ledger.text.lexicon import is_past, words
from ledger.text.sentences import Span, phrase_spans, sentence_spans
from ledger.topics import inherent_weight, says_little, weighted_terms
from ledger_checks.claims.quantities import Quantity, quantities_in

_FOLLOWING = re.compile(r"[ -](?:of (?:the |our |your )?)?((?:[^\W\d][\w-]*+ ?){1,3})")
_NAME = re.compile(
    r"`([\w./-]{3,60})`|(?<![\w./-])((?:[A-ZÀ-Þ]|[a-z]+[A-Z])\w*+(?:[.-]\w+)*+(?: [A-ZÀ-Þ]\w*+)*+)"
)
_REACH = 160
_ROUGHLY = "roughly approximately approx nearly upwards fewer"
# Written with capitals, but no one would call them a name that was made up.
_NOT_NAMES = words(
    "i ok api apis ui ux ci cd pr prs url urls id ids cli sdk db sql http https json yaml csv pdf "
    "cpu gpu gpus ram utc am pm todo mvp qa ceo cto cfo vp eta faq ai llm os readme adr adrs the a "
    "an and you your we our it its they this that there dr mr mrs ms english usd eur ttl sla"
)


@dataclass(slots=True, frozen=True)
class Figure:
    """A number or a date."""

    quantity: Quantity
    wording: str
    before: str
    """The few words in front, as "about" or "more than"."""
    counted: frozenset[str]
    """The terms of what follows it: "entities", or "runway" in "4 months of runway"."""
    clause: frozenset[str]
    subject: frozenset[str]
    """The terms that say what it is about, other than what is counted."""
    phrase: str
    sentence: str


def figures_in(text: str) -> Iterator[Figure]:
    for each in quantities_in(text):
        before, after = _around(text, each.start, each.end, phrase_spans)
        opening, ending = _around(text, each.start, each.end, _sentence_spans)
        own, following = text[each.start : each.end], text[each.end :][:_REACH]
        counted = "" if each.measure == "date" else _counted(following)
        things, clause = topic_of(counted), topic_of(f"{before} {after}")
        aside = things | topic_of(_ROUGHLY)
        yield Figure(
            each,
            own + following[: following.find(counted) + len(counted)] if counted else own,
            text[max(each.start - 20, 0) : each.start].lower(),
            things,
            clause,
            _meant(clause - aside) or _meant(topic_of(opening) - aside),
            f"{before}{own}{after}".strip(),
            f"{opening}{own}{ending}".strip(),
        )


def names_in(text: str, opens_sentence: bool) -> Iterator[tuple[str, frozenset[str]]]:
    """Each with the terms of what is said of it.

    A capital at the start of a sentence makes a name only with some other sign of one.
    """
    for each in quantities_in(text):
        text = text[: each.start] + "0" * (each.end - each.start) + text[each.end :]
    for found in _NAME.finditer(text):
        parts = (found[1] or found[2]).split()
        lead = text[: found.start()].rstrip(" *_\"“'(")
        is_first = lead.endswith((":", ".", "!", "?", "|")) or (opens_sentence and not lead)
        if found[2] and is_first and parts[0].istitle() and not _acts(parts, text[found.end() :]):
            parts = parts[1:]
        if parts := [part for part in parts if part.lower() not in _NOT_NAMES and len(part) > 1]:
            said = " ".join(_around(text, *found.span(), phrase_spans))
            yield " ".join(parts), _meant(topic_of(said))


def topic_of(text: str) -> frozenset[str]:
    return frozenset(term for term in weighted_terms(text) if not term[0].isdigit())


def telling(terms: Iterable[str]) -> frozenset[str]:
    return frozenset(term for term in terms if inherent_weight(term) == 1)


def _meant(terms: Iterable[str]) -> frozenset[str]:
    return frozenset(term for term in terms if not says_little(term))


def _sentence_spans(text: str) -> Iterator[Span]:
    return sentence_spans(text, typed=True)


def _around(
    text: str, start: int, end: int, spans: Callable[[str], Iterable[Span]]
) -> tuple[str, str]:
    """What comes before and after a specific in its own phrase or sentence."""
    first = max(start - _REACH, 0)
    # The comma in "May 3, 2026" ends nothing.
    window = text[first:start] + "0" * (end - start) + text[end : end + _REACH]
    opens, ends = next(span for span in spans(window) if span[1] > start - first)
    return text[first + opens : start], text[end : first + ends]


def _acts(parts: list[str], after: str) -> bool:
    """As in "Priya owns billing", where the verb takes a person, or in "Sponsor: Acme"."""
    personal = (
        r" (?:owns|runs|handles|is responsible|is in charge|works (?:at|for)|lives|leads|manages"
        r"|maintains|prefers|wants|approved|decided|said|joined"
        r"|is (?:the|your|our) (?:\w+ )?\w*(?:er|or|lead|contact|client|name))\b"
    )
    is_telling = set(weighted_terms(parts[0]).values()) == {1.0}
    stands_alone = not after.strip(" .*_")
    return is_telling and (len(parts) > 1 or stands_alone or re.match(personal, after) is not None)


def _counted(after: str) -> str:
    following = _FOLLOWING.match(after)
    taken: list[str] = []
    for word in following[1].split() if following else ():
        if not weighted_terms(word) or (taken and is_past(word)):
            break
        taken.append(word)
        if word.endswith("s") and not word.endswith("ss"):
            break
    return " ".join(taken)
