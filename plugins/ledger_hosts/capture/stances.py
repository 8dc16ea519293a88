"""Whether a prompt opens by approving, rejecting or correcting something. Runs on every prompt."""

import re
from typing import Literal

Stance = Literal["approved", "rejected", "corrected"]

_APPROVALS = (
    *("yes", "yep", "yeah", "yup", "sure", "agreed", "i agree", "approved", "approve", "i approve"),
    *("accepted", "i accept", "ratified", "confirmed", "lgtm", "sgtm", "go ahead", "go for it"),
    *("go with", "let's go with", "we'll go with", "let's do", "let's use", "do it", "do that"),
    *("ship it", "sounds good", "sounds right", "looks good", "that works", "works for me"),
    *("makes sense", "that makes sense", "that's fine", "fine by me", "good idea", "good plan"),
    *("good call", "great idea", "i like", "option", "implement the plan", "decision", "decided"),
    *("we decided", "we've decided", "i've decided", "that sounds good", "that looks good"),
)
_REJECTIONS = (
    *("no", "nope", "nah", "rejected", "reject", "i reject", "denied", "i disagree", "don't"),
    *("do not", "never", "let's not", "not that", "absolutely not", "definitely not", "scrap"),
    *("drop that", "forget that", "bad idea", "i don't want", "we don't want", "i don't like"),
    *("we won't", "we will not", "we're not", "we are not", "i'd rather not", "please don't"),
)
_CORRECTIONS = (
    *("actually", "instead", "rather", "i'd rather", "i'd prefer", "i prefer", "correction"),
    *("not quite", "that's wrong", "that is wrong", "wrong", "that's not", "almost", "close but"),
)
_NO_STANCE = (
    *("no idea", "no problem", "no worries", "no rush", "no need", "no such", "no one", "no tests"),
    *("never mind", "don't forget", "do not forget", "don't worry", "don't know", "don't stop"),
)
_SOFTENERS = ("ok", "okay", "alright", "right", "great", "good", "fine", "perfect", "hmm", "well")
_AMENDS = ("but", "except", "instead", "however", "rather than")
_OPENING = 240


def stance_of(prompt: str) -> Stance | None:
    opening = prompt[:_OPENING].lower().replace("’", "'")
    words = re.findall(r"[\w']+", opening)
    if re.split(r"(?<=[.!?])\s", opening)[0].endswith("?"):
        return None
    said = " ".join(words) + " "
    stance = _opening_stance(said)
    if not stance and words and words[0] in (*_SOFTENERS, "thanks"):
        rest = said.partition(" ")[2]
        agrees = words[0] in ("ok", "okay", "fine") and (not rest or _opens(rest, _AMENDS))
        stance = "approved" if agrees else _opening_stance(rest)
    if stance == "approved" and any(f" {each} " in said for each in _AMENDS):
        return "corrected"
    return stance or ("corrected" if " instead " in said else None)


def _opening_stance(said: str) -> Stance | None:
    if _opens(said, _NO_STANCE):
        return None
    if _opens(said, _REJECTIONS):
        return "rejected"
    if _opens(said, _CORRECTIONS):
        return "corrected"
    return "approved" if _opens(said, _APPROVALS) else None


def _opens(said: str, phrases: tuple[str, ...]) -> bool:
    return said.startswith(tuple(f"{phrase} " for phrase in phrases))
