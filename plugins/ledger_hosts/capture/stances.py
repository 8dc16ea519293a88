"""Whether a prompt opens by approving, rejecting or correcting something. Runs on every prompt."""

import re
from typing import Literal

from ledger.text.sentences import sentences
from ledger.text.small_talk import is_small_talk

Stance = Literal["approved", "rejected", "corrected", "answered"]
"""`answered` is only a guess: it counts if it picks up what the agent has just asked."""

_APPROVALS = (
    *("yes", "yep", "yeah", "yup", "sure", "agreed", "i agree", "approved", "approve", "i approve"),
    *("accepted", "i accept", "ratified", "confirmed", "lgtm", "sgtm", "go ahead", "go for it"),
    "go ahead with",
    *("go with", "let's go with", "we'll go with", "let's do", "let's use", "do it", "do that"),
    *("ship it", "sounds good", "sounds right", "looks good", "that works", "works for me"),
    *("makes sense", "that makes sense", "that's fine", "fine by me", "good idea", "good plan"),
    *("good call", "great idea", "i like", "option", "implement the plan", "decision", "decided"),
    *("we decided", "we've decided", "i've decided", "that sounds good", "that looks good"),
    *("exactly", "that's right", "that's correct", "absolutely", "make it so", "please do"),
    *("agree", "love it", "sounds great", "looks great", "all good", "i'm fine with", "fine with"),
    *("i'm happy with", "i'm ok with", "i'm okay with", "i'm good with", "i'm on board"),
)
_REJECTIONS = (
    *("no", "nope", "nah", "rejected", "reject", "i reject", "denied", "i disagree", "don't"),
    *("do not", "never", "let's not", "not that", "absolutely not", "definitely not", "scrap"),
    *("drop that", "forget that", "bad idea", "i don't want", "we don't want", "i don't like"),
    *("we won't", "we will not", "we're not", "we are not", "i'd rather not", "please don't"),
    *("i don't think so", "we tried that", "that won't work", "we can't", "we shouldn't"),
    *("veto", "vetoed", "hell no", "hard no", "that's a no", "i'm against", "not a fan"),
)
_CORRECTIONS = (
    *("actually", "instead", "rather", "i'd rather", "i'd prefer", "i prefer", "correction"),
    *("not quite", "that's wrong", "that is wrong", "wrong", "that's not", "almost", "close but"),
    *("keep the", "keep it", "keep using", "let's keep", "stick with", "let's stick", "stay with"),
)
# What follows one of these is what it judges.
_TAKES_AN_OBJECT = (
    *(
        "go with",
        "let's go with",
        "we'll go with",
        "let's use",
        "i approve",
        "i accept",
        "i reject",
    ),
    *("i agree", "i disagree", "i'm fine with", "i'm happy with", "i'm ok with", "i'm okay with"),
    *("i'm good with", "i'm against", "that's a no", "let's not", "i'd rather not", "i'd rather"),
    *("i'd prefer", "stick with", "let's stick", "stay with", "keep using", "option"),
    *("we decided", "we've decided", "i've decided", "we tried that", "go ahead with"),
)
# These may as well be about something else, so they count only if they pick up the proposal.
_ORDERS = (
    *("don't", "do not", "never", "please don't", "i don't want", "we don't want", "i don't like"),
    *("we won't", "we will not", "we're not", "we are not", "we can't", "we shouldn't", "i prefer"),
    *("actually", "instead", "rather", "keep the", "keep it", "let's keep", "i like", "let's do"),
)
_GOES_ON = ("please", "thanks", "to me", "keep", "just", "that's", "we", "i")
_CHOICES = ("use", "please use", "let's", "we'll", "we should", "pick", "choose", "i'd go")
_WHOLE_APPROVALS = ("", "go", "correct", "proceed", "do so")
_APPROVALS_ALONE = ("correct", "y", "perfect", "great", "let's go")
_NO_STANCE = (
    *("no idea", "no problem", "no worries", "no rush", "no need", "no such", "no one", "no tests"),
    *("never mind", "don't forget", "do not forget", "don't worry", "don't know", "don't stop"),
    *("no i meant", "no wait", "don't commit", "do not commit", "don't push", "do not push"),
    *("actually first", "actually wait", "actually before", "actually never mind"),
)
_SOFTENERS = (
    *("ok", "okay", "alright", "right", "great", "good", "fine", "perfect", "hmm", "well"),
    *("thanks", "cool", "nice", "oh", "ah"),
)
_OPINIONS = (
    *("is fine", "are fine", "is ok", "is good", "otherwise fine", "works for me"),
    *("overkill", "bad idea", "a mistake", "off the table", "not an option", "rule out", "no go"),
    *("too long", "too short", "too much", "too slow", "too heavy", "too risky", "too complex"),
    *("going with", "go with", "sticking with", "staying on", "make it", "not use", "prefer"),
)
_AMENDS = ("but", "except", "instead", "however", "rather than")
_OPENING, _WORDS_OF_A_CHOICE = 240, 3


def stance_of(prompt: str) -> Stance | None:
    opening = prompt[:_OPENING].lower().replace("’", "'")
    words = re.findall(r"[\w']+", opening)
    if "?" in opening:
        first, *others = sentences(opening.replace("\n", " "), typed=True)
        if first.endswith("?"):
            return "answered" if others and gives_opinion(prompt) else None
    said = " ".join(words) + " "
    if opening.startswith(("👍", "+1")) or said.strip() in _APPROVALS_ALONE:
        return "approved"
    stance = _opening_stance(said, opening)
    if not stance and words and words[0] in _SOFTENERS:
        rest = said.partition(" ")[2]
        agrees = rest.strip() in _WHOLE_APPROVALS or _opens(rest, _AMENDS)
        is_ok = agrees and words[0] in ("ok", "okay", "fine")
        stance = "approved" if is_ok else _opening_stance(rest, opening.partition(words[0])[2])
    if stance == "approved" and any(f" {each} " in said for each in _AMENDS):
        return "corrected"
    if not stance and (" instead " in said or (_opens(said, _CHOICES) and ", not " in opening)):
        return "corrected"
    is_brief = 0 < len(words) <= _WORDS_OF_A_CHOICE and not is_small_talk(prompt)
    is_choice = is_brief or _opens(said, _CHOICES)
    return stance or ("answered" if is_choice or gives_opinion(prompt) else None)


def gives_opinion(prompt: str) -> bool:
    """As in "Redis is overkill", which names its subject before it takes a side."""
    words = re.findall(r"[\w']+", prompt[:_OPENING].lower())
    said = f" {' '.join(words)} "
    return words[:1] == ["not"] or any(f" {each} " in said for each in _OPINIONS)


def _opening_stance(said: str, typed: str) -> Stance | None:
    """`typed` has the punctuation that `said` lacks."""
    if _opens(said, _NO_STANCE):
        return None
    stances: dict[Stance, tuple[str, ...]]
    stances = {"rejected": _REJECTIONS, "corrected": _CORRECTIONS, "approved": _APPROVALS}
    for stance, phrases in stances.items():
        opening = [phrase for phrase in phrases if said.startswith(f"{phrase} ")]
        if phrase := max(opening, key=len, default=""):
            rest = said.removeprefix(phrase).strip()
            if _stands_alone(phrase, rest, typed) or phrase in _TAKES_AN_OBJECT:
                return stance
            return "answered" if phrase in _ORDERS else None
    return None


def _stands_alone(phrase: str, rest: str, typed: str) -> bool:
    """ "No, keep it" and "yes go ahead" take a side. "No errors" and "sure enough" take none."""
    if not rest or _opens(f"{rest} ", (*_APPROVALS, *_REJECTIONS, *_CHOICES, *_AMENDS, *_GOES_ON)):
        return phrase not in _ORDERS or not rest
    last = re.escape(phrase.rpartition(" ")[2])
    return phrase not in _ORDERS and bool(re.search(rf"\b{last}\s*[-,.;:!—–\n]", typed[:40]))


def _opens(said: str, phrases: tuple[str, ...]) -> bool:
    return said.startswith(tuple(f"{phrase} " for phrase in phrases))
