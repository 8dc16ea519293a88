"""Finds the verb that governs the end of a clause, with its tense and mood."""

import re
from dataclasses import dataclass
from typing import Literal

from ledger.text import lexicon
from ledger.text.lexicon import base_of, is_adverb, is_command, is_past, words

# With no auxiliary, or a present one, these still say where work is going to happen.
_ASSIGNED = words(
    "deferred postponed punted tracked scheduled planned slated assigned delegated queued owned "
    "earmarked reserved left parked scoped targeted expected"
)
_ASSIGNED_IF_PRESENT = words(
    "handled covered addressed folded bundled rolled included delivered done moved pushed batched"
)
_HAPPENS = words(
    "go land ship belong happen ride fall come arrive move fit slot piggyback continue start begin"
)
_INTENDS = words(
    "need needs want wants plan plans going have has intend intends propose is are ought aim like"
)
_PROPOSES = words("propose proposes suggest suggests recommend recommends consider by start")
_AUXILIARIES = lexicon.PAST_AUXILIARIES | lexicon.PRESENT_BE | {"be"}
_PAST_SIGNS = words("was were had did previously originally used")
_BEFORE_A_NOUN = lexicon.DETERMINERS - {"that"}
_PROMISES = words("will ll shall should let going propose")
_BEFORE_AN_ORDER = words(": — , then we i")
_BROWSES = words("see look read find")
_RATHER = (["rather", "than"], ["instead", "of"])
_OPENS_A_CLAUSE = re.compile(
    r"(?:^|,|\b(?:and|then|that|so|while|since|as|think|assumes?|sure|ensure|hope|where|meanwhile|"
    r"because|eventually|later))"
    r"(?: ?\b(?:the|both|only|now|also))?$"
)
# Not every preposition can say where work goes: "add tests for X", "replace it with X".
_VERBS_FOR = {
    "for": words(
        "leave left save reserve reserved schedule plan slated earmarked queue park hold "
        "target dispatch"
    ),
    "with": words(
        "come arrive ship land bundle batch go ride combine merge deliver coordinate continue "
        "start lump group fold belong"
    ),
    "on": words("work piggyback ride tack continue focus start put land hang bolt go"),
    "as": words("file log track book record raise"),
    "against": words("file log track book record raise"),
}


@dataclass(slots=True, frozen=True)
class GoverningVerb:
    verb: str
    time: Literal["past", "present", "ahead"]
    distance: int
    """How many words follow it."""
    denied: bool = False
    passive: bool = False

    @property
    def is_past(self) -> bool:
        return self.time == "past"

    @property
    def is_ahead(self) -> bool:
        return self.time == "ahead"

    def places_work(self, preposition: str) -> bool:
        if not self.is_ahead or self.denied:
            return False
        if preposition in _VERBS_FOR:
            return self.verb in _VERBS_FOR[preposition]
        if preposition == "by":
            return self.passive and self.verb != "left" and self.verb not in lexicon.CONSULTING
        is_channel = preposition in ("under", "via", "through", "part")
        if self.verb in lexicon.CONSULTING:
            return self.verb not in _BROWSES if is_channel else self.verb in ("apply", "keep")
        return True


def governor_of(clause: list[str]) -> GoverningVerb | None:
    """The last verb of these words. Nouns that look like verbs are told by what precedes them."""
    for index in reversed(range(len(clause))):
        lead = [word for word in clause[:index] if not is_adverb(word)]
        if time := _time_of(clause, index, lead):
            word = clause[index]
            nearby = {*clause[max(0, index - 3) : index], *clause[index + 1 :][-1:], clause[0]}
            denied = (
                bool(nearby & lexicon.NEGATIONS and clause[0] != "why") or clause[-2:] in _RATHER
            )
            return GoverningVerb(
                base_of(word) or word, time, len(clause) - index - 1, denied, is_past(word)
            )
    return None


def is_ahead(sentence: list[str]) -> bool:
    """Whether these words give an order or make a promise."""
    if not _PROMISES.isdisjoint(sentence):
        return True
    starts = [0, *(n + 1 for n, word in enumerate(sentence) if word in _BEFORE_AN_ORDER)]
    return any(is_command(sentence[n : n + 4]) and sentence[n + 1 : n + 2] != [":"] for n in starts)


def is_past_or_denied(lead: list[str]) -> bool:
    """Of the words that lead up to a verb: "was blocked by", "does not depend on"."""
    is_denied = lexicon.NEGATIONS.intersection(lead[-3:]) or lead[:1] in (["nothing"], ["none"])
    return bool(is_denied or _PAST_SIGNS.intersection(lead[-3:]))


def is_reported(before: str) -> bool:
    """In "the notes said that X is open", the present tense is not the writer's."""
    return any(map(is_past, before.split()[-3:]))


def is_subject(before: str) -> bool:
    """What comes after these words opens a clause."""
    return _OPENS_A_CLAUSE.search(before) is not None


def _time_of(
    clause: list[str], index: int, lead: list[str]
) -> Literal["past", "present", "ahead"] | None:
    word, previous = clause[index], lead[-1] if lead else ""
    if not word.isalpha() or is_adverb(word) or word in lexicon.DETERMINERS | lexicon.PREPOSITIONS:
        return None
    if is_past(word) or (word in lexicon.UNCHANGING and previous in _AUXILIARIES):
        return _time_of_participle(clause, index, lead)
    if previous in lexicon.MODALS or lead[-1:] == ["d"]:
        return "past" if word == "have" and previous != "will" else "ahead"
    base = base_of(word)
    if previous == "to" and (word == base or is_command(clause[index:])):
        return _time_of_infinitive(lead[:-1])
    if word.endswith("ing") and base not in (None, word):
        if previous in ("was", "were", "while", "when", "after"):
            return "past"
        is_planned = previous in lexicon.PRESENT_BE | _PROPOSES | {"m", "be"} or not lead
        return "ahead" if is_planned else None
    if previous in ("do", "does", "did") and base:
        return "past" if previous == "did" else "ahead"
    opens = not lead or lead == ["why"] or previous == "," or clause[index - 1] in ("and", "then")
    if opens and is_command(clause[index:]) and (not lead or index + 1 < len(clause)):
        earlier = governor_of(clause[:index]) if lead and previous != "," else None
        return earlier.time if earlier else "ahead"
    if previous in ("we", "i") and base == word:
        return "past" if word in lexicon.UNCHANGING else "ahead"
    if base and lead and previous not in lexicon.DETERMINERS and index >= len(clause) - 2:
        return "ahead" if base in _HAPPENS and "already" not in clause else None
    if base and base not in lexicon.CONSULTING and word != base and _has_object(clause, index):
        return "ahead"
    if word in lexicon.PRESENT_BE:
        return "present"
    return None


def _has_object(clause: list[str], index: int) -> bool:
    """ "The table gets a trigger": a plan tells of its work in the present tense."""
    is_relative = clause[index - 1] in ("that", "which")
    return not is_relative and clause[index + 1 : index + 2] in (["a"], ["an"], ["the"], ["its"])


def _time_of_infinitive(lead: list[str]) -> Literal["past", "present", "ahead"] | None:
    if not lead or lead[-1] in _INTENDS:
        return "past" if {"was", "were"} & set(lead[-2:]) else "ahead"
    earlier = governor_of(lead[-12:])
    return earlier.time if earlier else "ahead"


def _time_of_participle(
    clause: list[str], index: int, lead: list[str]
) -> Literal["past", "present", "ahead"] | None:
    word, previous = clause[index], lead[-1] if lead else ""
    following = clause[index + 1] if index + 1 < len(clause) else ""
    if "already" in clause[max(0, index - 2) : index]:
        return "past"
    if previous in ("be", "being", "get", "gets"):
        return "past" if {"was", "were", "had"} & set(lead[-4:]) else "ahead"
    if previous in lexicon.PAST_AUXILIARIES or previous in lexicon.SUBJECTS:
        return "past"
    if word in _ASSIGNED and following in ("", "out", "separately"):
        return "ahead"
    if previous in lexicon.PRESENT_BE:
        return "ahead" if word in _ASSIGNED_IF_PRESENT else "present"
    # "Add the updated trigger", "add updated_at": it describes the noun after it.
    describes = following.isalnum() and following not in lexicon.DETERMINERS | lexicon.PREPOSITIONS
    if lead and (previous in _BEFORE_A_NOUN or (describes and _opens_a_phrase(lead))):
        return None
    return "past"


def _opens_a_phrase(lead: list[str]) -> bool:
    return lead[-1] in lexicon.PREPOSITIONS or is_command(lead)
