"""What a sentence asks for, and what it keeps out.

A thing is kept out when the words that govern it turn against it an odd number of times:
"remove X" and "without reviving X" keep X out, and "do not remove X" does not.
"""

import re

from ledger.text.lexicon import (
    ABSENT,
    AUXILIARIES,
    CONTRASTS,
    DETERMINERS,
    HEDGES,
    MODALS,
    NEGATIONS,
    PREPOSITIONS,
    REMOVING,
    STAYING,
    SUBJECTS,
    is_adverb,
    is_command,
    is_past,
    words,
)
from ledger.text.sentences import clause_spans

_TOKEN = r"`[^`]*`|[^\W_]+(?:[-./_][^\W_]+)*|~~|[,;:()→—]"
_CONTRACTIONS = (
    (r"\bwon't", "will not"),
    (r"\bcan't|\bcannot", "can not"),
    (r"n't\b|(?<=\bdo)nt\b", " not"),
    (r"-+>|=>", " → "),
    (r"\b(?:rather than|instead of|as opposed to|in place of|in lieu of)\b", "unlike"),
    (r"\b(?:out of|outside(?: of| the)?) scope\b|\bruled out\b|\boff the table\b", "excluded"),
    (
        r"\b(?:get(?:ting)? rid of|(?:rip|tear|take|strip|phase|rule|clean)\w* (?:out|up))\b",
        "remove",
    ),
    (
        r"\b(?:mov|migrat|switch|port)\w* (?:[\w`./-]+ ){0,4}?(?:away from|off(?: of)?|from)\b",
        "replace",
    ),
    (r"\b(?:decided|ruled|recommends?) against\b", "reject"),
    (r"\bprevent(?:s|ing)?\b|\bguard(?:s|ing)? against\b", "drop"),
    (r"\bnobody\b", "no one"),
    (r"\bnot (?:only|just)\b|\bwhy not\b|\bno (?:matter|doubt)\b", ""),
)
# They open a clause of their own, which an earlier negation does not reach.
_OPENS_A_CLAUSE = words("because since so while whereas although then until unless when once if")
_SUCCESSION = words("with by to → favor favour using into")
_REPLACING = words("replace swap rename supersede drop retire abandon deprecate remove")
_TRACES = words("reference references call calls support test tests docs mention mentions need")
_SUPPOSING = words("think believe mean means should will do can")
_FAILING = words("forget fail hesitate")
# A statement follows them, even inside an order: "verify that X is gone".
_BEFORE_A_STATEMENT = words("verify ensure confirm assert check prove sure so")
_LONGEST_SUBJECT = 4


def tokens(text: str) -> list[str]:
    """Lower-case words and punctuation, with contractions and set phrases written as one word."""
    text = " ".join(text.lower().replace("’", "'").replace("*", "").split())
    for pattern, meaning in _CONTRACTIONS:
        text = re.sub(pattern, meaning, text)
    return re.findall(_TOKEN, text)


def is_negated(text: str) -> bool:
    return not NEGATIONS.isdisjoint(tokens(text))


def is_hedged(text: str) -> bool:
    """It asks, supposes or guesses."""
    return text.rstrip(" *_)").endswith("?") or not HEDGES.isdisjoint(tokens(text))


def is_kept_out(sentence: str, start: int, end: int) -> bool:
    """Whether the sentence denies, removes or turns away from what it names at these offsets."""
    if sentence.count("~~", 0, start) % 2:
        return True
    if sentence.count("`", 0, start) % 2:
        start, end = sentence.rfind("`", 0, start), sentence.find("`", end) + 1 or end
    opening = max((a for a, _ in clause_spans(sentence) if a <= start), default=0)
    before, after = tokens(sentence[opening:start]), tokens(sentence[end:])
    return _is_turned_against(before) or _is_called_absent(after, _is_subject(before))


def _is_subject(before: list[str]) -> bool:
    """Whether what follows these words is what a statement is about."""
    lead = [word for word in before if word not in DETERMINERS]
    if lead and lead[-1] in _BEFORE_A_STATEMENT:
        return True
    return not is_command(before) and PREPOSITIONS.isdisjoint(before[-2:])


def is_turned_away(lead: str) -> bool:
    """Whether what follows these words is kept out, as after "We will not add"."""
    return _is_turned_against(tokens(lead))


def _is_turned_against(before: list[str]) -> bool:
    turns: list[str] = []
    outer: list[list[str]] = []
    # The comma after "Without a cache" or "To avoid a cache" ends its reach.
    is_fronted = before[:1] in (["unlike"], ["without"], ["to"], ["with"], ["after"])
    for index, word in enumerate(before):
        previous, rest = before[index - 1] if index else "", before[index + 1 :]
        if word == "(":
            outer.append(turns.copy())
        elif word == ")":
            turns = outer.pop() if outer else turns
        elif word in _OPENS_A_CLAUSE or _starts_anew(previous, word, rest):
            turns = []
        elif word == "," and is_fronted and not outer:
            turns, is_fronted = [], False
        elif word in NEGATIONS or word in CONTRASTS:
            # "Neither A nor B" and "no A and no B" turn once.
            turns = [word] if turns and turns[-1] in NEGATIONS | CONTRASTS else [*turns, word]
        elif (verb := _removing(word, previous)) or (verb := word if word in _FAILING else ""):
            if not turns or turns[-1] not in REMOVING:
                turns.append(verb)
        elif word in _SUCCESSION and turns and turns[-1] in _REPLACING:
            is_successor = turns[-1] != "remove" or word in ("favor", "favour")
            if is_successor and previous not in _TRACES:
                turns.pop()
    return len(turns) % 2 == 1


def _starts_anew(previous: str, word: str, rest: list[str]) -> bool:
    """As in "drop the cache and call X", unlike "drop the cache and X" or "do not add or use X"."""
    if word not in (",", "and", ":"):
        return word in ("we", "i") and previous not in _SUPPOSING
    rest = [each for each in rest if each in NEGATIONS or not is_adverb(each)]
    if not rest or (word == "," and "or" in rest[:4] and not set(rest[:2]) & DETERMINERS):
        return False
    return rest[0] in SUBJECTS or is_command(rest) or not MODALS.isdisjoint(rest[:4])


def _removing(word: str, previous: str) -> str:
    """The plain form of a verb that takes its object away."""
    if word in ("removal", "deletion", "retirement", "leftover", "leftovers", "remnants", "grep"):
        return "remove"
    if previous in DETERMINERS and previous not in ("this", "that"):
        return ""
    stem = re.sub(r"(?:ing|ed|es|s)$", "", word)
    return next((each for each in (word, stem, f"{stem}e", stem[:-1]) if each in REMOVING), "")


def _is_called_absent(after: list[str], is_subject: bool) -> bool:
    """As in "X must stay deleted", "X is not needed" and "X (removed in May)"."""
    while after[1:2] and after[0] in (",", "and", "or") and after[1] not in ("which", "now"):
        if not is_subject or is_command(after[1:]) or after[1] in NEGATIONS | SUBJECTS:
            return False
        after = after[2:]
    has_verb = is_denied = False
    for index, word in enumerate(after):
        if word in NEGATIONS and word not in ("without", "avoid"):
            is_denied = has_verb or after[index + 1 : index + 2] == ["longer"]
            if not is_denied:
                return False
        elif word in ABSENT:
            is_predicate = has_verb or index == 0 or after[index - 1] in ("(", ":", "—", ",", "we")
            is_passive = after[index + 1 : index + 2] not in (["the"], ["a"], ["an"])
            is_about_it = is_subject or after[0] in ("(", ",", "—", ":", "which") or index == 0
            return is_predicate and is_passive and is_about_it and not is_denied
        elif word in AUXILIARIES or word in STAYING or (has_verb and word in ("to", "longer")):
            has_verb = True
        elif is_adverb(word) or word in ("(", ")", ":", "—", ",", "which", "that", "we"):
            continue
        elif has_verb or index >= _LONGEST_SUBJECT or not is_subject or is_past(word):
            return is_denied and (is_subject or "which" in after[:2])
    return is_denied
