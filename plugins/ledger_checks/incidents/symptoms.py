"""Whether a text shows an incident's symptom, apart from the numbers and places that vary."""

import re
from itertools import pairwise

from ledger import Record
from ledger.text.lexicon import DETERMINERS, PAST_AUXILIARIES, PREPOSITIONS, words

_VARYING = re.compile(
    r"\x1b\[[0-9;]*m|\b0x[0-9a-f]+|\b(?=[a-f]*\d)[0-9a-f]{7,}\b"
    r"|(?<![\w.-])[\w.-]*+(?:[/\\][\w.-]++)+"
    r"|(?<![\w-])(?![45]\d\d\b(?![.:]\d))v?\d[\d.:]{0,60}+(?:ms|s)?\b"
)
# Said by so many unrelated failures that they tell none apart.
_STOCK_PHRASES = re.compile(
    r"traceback \(most recent call last\)|no such file or directory|command not found"
    r"|cannot read propert(?:y|ies) of (?:undefined|null)|object has no attribute"
    r"|(?:non-zero )?exit(?:ed with)? (?:code|status)|is not (?:defined|a function)|no module named"
)
# Its ranges take milliseconds to compile, which ASCII text is spared.
_WORD = r"[\u3040-\u30ff\u3400-\u9fff]|[a-z]+-\d{3,}|[^\W\u3040-\u30ff\u3400-\u9fff]+"
_ASCII_WORD = r"[a-z]+-\d{3,}|\w+"
_QUOTED = re.compile(r"`([^`\n]{6,300})`|[\"“]([^\"”\n]{12,300})[\"”]")
_FILLER = (
    DETERMINERS
    | PREPOSITIONS
    | PAST_AUXILIARIES
    | words(
        "is are be it and or but not i we when then so s t can could error errors failed fails "
        "fail failure exception fatal warning line file returned returns got get gets says "
        "typeerror valueerror attributeerror runtimeerror keyerror reading"
    )
)
_TELLING_RUN = 4
_FEWEST_WORDS = 2
ENOUGH = 0.7


def telling_words(text: str) -> list[str]:
    bare = _STOCK_PHRASES.sub(" ", _VARYING.sub(" ", text.lower()))
    found = re.findall(_ASCII_WORD if bare.isascii() else _WORD, bare)
    return [word.removesuffix("s") for word in found if word not in _FILLER]


def symptom_of(record: Record) -> str:
    return "\n".join(str(record.fields.get(name, "")) for name in ("symptom", "error")).strip()


class ErrorWords:
    """The words of an error's output, or of a prompt that may hold one."""

    def __init__(self, text: str) -> None:
        told = telling_words(text)
        self._words = set(told)
        self._pairs = set(pairwise(told))

    def resemblance(self, incident: Record) -> float:
        """From 0, for no match, to 1."""
        stated = symptom_of(incident) or incident.text[:1000]
        quotes = [code or words for code, words in _QUOTED.findall(stated) if " " in code + words]
        return max(map(self._share_of, (stated, *quotes, incident.title)))

    def overlaps(self, incident: Record) -> bool:
        """It has several of the incident's words, other than those that any error has."""
        told = telling_words(f"{incident.title} {incident.fields.get('symptom') or incident.text}")
        return len(self._words.intersection(told)) > _FEWEST_WORDS

    def _share_of(self, phrase: str) -> float:
        told = telling_words(phrase)
        shared = self._words.intersection(told)
        if len(shared) < _FEWEST_WORDS:
            return 0.0
        run = longest = 1
        for pair in pairwise(told):
            run = run + 1 if pair in self._pairs else 1
            longest = max(longest, run)
        share = len(shared) / len(set(told))
        # Three words in a row are enough when one of them is a name from the code.
        has_name = any("_" in word or len(word) > 14 for word in shared)
        if longest >= _TELLING_RUN - has_name or (longest == 3 and share >= 0.5):
            return max(share, ENOUGH)
        return share if share >= ENOUGH and longest > 1 else 0.0
