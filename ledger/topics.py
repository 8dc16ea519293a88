"""What a text is about, and which personal facts are about a topic."""

from collections import Counter
from collections.abc import Iterable
from functools import cache

from ledger.model.records import Record
from ledger.search.terms import CODE, terms, terms_by_chunk
from ledger.search.weights import inherent_weight, says_little

__all__ = [
    "about",
    "ideas",
    "inherent_weight",
    "repeated_words",
    "says_little",
    "telling_weights",
    "telling_words",
    "term_counts",
    "terms_of",
    "weighted_terms",
]

# Asking for a word on the left also finds those on the right, but not the other way round.
_KINDS = {
    "birthday bday birthdate dob birth born": "",
    "anniversary wedding married": "",
    "allergy allergic intolerance intolerant": "",
    "preference prefer favourite favorite": "likes loves enjoys dislikes hates",
    "dislike hate": "",
    "family relatives": "wife husband spouse partner mother mum mom father dad parent sister "
    "brother sibling son daughter child children kid aunt uncle cousin niece nephew grandmother "
    "grandfather grandma grandpa",
    "kids children child": "son daughter",
    "parents": "mother mum mom father dad",
    "siblings": "sister brother",
    "spouse": "wife husband partner",
    "mother mum mom": "",
    "father dad": "",
    "pets": "dog cat puppy kitten rabbit hamster parrot",
    "food diet dietary eat": "vegetarian vegan allergic allergy gluten lactose dish meal cuisine",
    "drink": "coffee tea wine beer espresso",
    "address live": "",
    "phone mobile telephone": "",
    "contacts": "phone mobile telephone email address",
    "health medical": "doctor dentist medication allergy allergic blood",
    "travel trip holiday vacation": "flight passport hotel seat",
    "colleague coworker": "manager boss teammate",
    "colour color": "",
}


def weighted_terms(text: str) -> dict[str, float]:
    """Its terms as search has them: 1 for one that names a topic, down to 0.2 for "thing"."""
    return {term: inherent_weight(term) for term in terms(text)}


def telling_weights(text: str) -> dict[str, float]:
    return {term: inherent_weight(term) for term in telling_words(text)}


def term_counts(text: str) -> Counter[str]:
    return Counter(terms(text))


def telling_words(text: str) -> set[str]:
    """Its terms, less those that say little. A path or a symbol counts by its parts."""
    return {term for term in terms(text) if not says_little(term) and not term.startswith(CODE)}


def repeated_words(text: str) -> set[str]:
    """The terms that it has more than once, outside its paths and symbols."""
    chunks = terms_by_chunk(text.split())
    prose = (chunk for chunk in chunks if not any(term.startswith(CODE) for term in chunk))
    counts = Counter(term for chunk in prose for term in set(chunk))
    return {term for term, count in counts.items() if count > 1}


def ideas(text: str) -> list[frozenset[str]]:
    """For each telling word of the text, the terms that a fact about it may use."""
    return [_kin().get(term, frozenset({term})) for term in dict.fromkeys(terms(text))]


def terms_of(fact: Record) -> frozenset[str]:
    return frozenset(terms(" ".join([fact.title, fact.text, *fact.tags])))


def about(topic: str, facts: Iterable[Record]) -> list[Record]:
    """Those that have the most of the topic's words, in the order given."""
    wanted = ideas(topic)
    if not wanted:
        # A name such as "Will" is also a word that says nothing.
        return [each for each in facts if topic.casefold().strip() in each.text.casefold()]
    termed = [(fact, terms_of(fact)) for fact in facts]
    counted = [(fact, sum(not has.isdisjoint(idea) for idea in wanted)) for fact, has in termed]
    most = max((count for _, count in counted), default=0)
    return [fact for fact, count in counted if count == most > 0]


@cache
def _kin() -> dict[str, frozenset[str]]:
    return {
        term: frozenset(terms(f"{asked} {found}"))
        for asked, found in _KINDS.items()
        for term in terms(asked)
    }
