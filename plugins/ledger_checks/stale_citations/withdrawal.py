"""Whether a sentence owns up to a record's being withdrawn, and whether it relies on it."""

import re

from ledger.text.lexicon import (
    CONCESSIONS,
    COORDINATORS,
    VERB_NEGATIONS,
    any_of,
    is_command,
    is_past,
)
from ledger.text.status_words import NO_LONGER_IN_FORCE
from ledger.text.vicinity import OTHER, Reading, plain, without_brackets

_WITHDRAWN = re.compile(rf"\b(?<!not ){NO_LONGER_IN_FORCE}\b")
_A_RECORD = r"(?:decision|adr|proposal|record|rule|policy|plan|approach|option|alternative|idea)s?"
_ONCE = re.compile(r"\b(?:formerly|used to|originally|previously|at the time|back (?:then|when))\b")
_SET_ASIDE = re.compile(
    r"\b(?:old|former|legacy|stale|dead|older than|contrary to|successor (?:of|to)|considered|"
    r"(?:overrid|revers|revert|amend|ignor|undo)\w*|depart\w* from)"
    rf"(?: :| the| what| {_A_RECORD} \()?$"
)
_OVERTAKEN = re.compile(r"(?:\w+ ){0,3}(?:overridden|reversed|reverted|amended|stale|void)\b")
_ANOTHER_SUBJECT = re.compile(
    r"(?:(?:still|also|\w+ly) )?(?:requires|mandates|says|states|demands|specifies|forbids)\b"
)
# "Deprecated endpoints" and "tokens are revoked" say nothing of a decision.
_ABOUT_A_THING = re.compile(
    r"(?<!\bwe )(?<!\bwas )(?<!\bis )(?<!\bbeen )\b(?:deprecated|obsolete|outdated|rejected|"
    rf"retired|abandoned|declined|historical|revoked|discarded) (?!(?:{_A_RECORD}|design|one|by|in|"
    r"on|as|at|for|and|but|so|the|it|this|that|because|since|after|last|now|earlier|long|when)\b)"
    rf"[a-z]+|\b(?!(?:{_A_RECORD}|it|that|which|this|they|both|these|one|but|and)\b)[a-z]+ "
    r"(?:is|are|(?:will|must|should) be) (?:rejected|revoked|declined|discarded|used to)\b"
)
_AS_AUTHORITY = re.compile(
    r"\b(?:per|according to|under|follow(?:s|ing)?|in (?:line|keeping|accordance) with|"
    r"(?:compl|consistent|align|conform|accord)\w* (?:with|to)|because of|based on|due to|"
    r"(?:rel(?:y|ies|ying)|rests?|stands?|builds?) on|stick(?:s|ing)? (?:to|with)|"
    r"(?:honou?r|obey|respect|implement|apply|applie|satisf(?:y|ie)|violate|enforce|use)(?:s|ing)?|"
    r"(?:mandat|requir|dictat|prescrib|specifi|govern|decid|agre|defin|forbidd|bann|allow|cover|"
    r"bound|stat|ratifi|approv|settl|establish|sanction|prohibit|justifi)\w* (?:by|in)|"
    r"(?:set|laid) (?:out|down) (?:by|in)|(?:is|remains)(?: still)?)(?: the| our)?$"
)
_DENIED_AUTHORITY = re.compile(
    rf"\b{any_of(VERB_NEGATIONS, 'stop stopped')}(?: be)? \w+(?: on| to| with)?$"
)
_NO_LONGER = re.compile(r"(?:, which )?(?:is|are|must|will|(?:does|do) not (?:apply|hold|bind))\b")
_AS_ADJECTIVE = re.compile(r"(?:mandated|required|compliant|approved|prescribed|sanctioned)\b")
_SPEAKS_NOW = re.compile(
    r"(?:'s (?:\w+ ){1,3}|, which )?(?:(?:still|also|already|\w+ly) )?"
    r"(?:is|are|must|will|does|do|(?!was|as|vs|plus)[a-z]+[^s\W]s)\b"
)
_PAST_SETTING = re.compile(r"\b(?:was|were|had|did|(?:we|i|they|it|team) (?:\w+ed|chose|built))\b")
_IS_A_RULE = re.compile(r"\b(?:must|should|(?:have|has|need) to|policy|rule|convention|standard)\b")
_PRESENT = re.compile(r"\b(?:is|are|must|should|will|ll|need|needs|have to|has to|can|we \w+)\b")
_NEXT_CLAUSE = re.compile(rf"[,;)]| {any_of(COORDINATORS, 'so')} ")
_LAST_CLAUSE = re.compile(rf"(?:[,;]|\b{any_of(COORDINATORS, 'not unlike')}\b)[^,;]*$")
_TURN = re.compile(rf"([,;(—]| {any_of(CONCESSIONS, 'but')} )")
_LONGEST_LABEL = 6


def says_withdrawn(reading: Reading) -> bool:
    """It is called superseded, rejected or past, or the sentence turns away from it."""
    if reading.is_struck_out or _SET_ASIDE.search(reading.before):
        return True
    if any(_OVERTAKEN.match(each.lstrip(",:— ")) for each in (reading.aside, reading.after)):
        return True
    if reading.is_kept_out and not _is_the_reason(reading):
        return True
    row = reading.sentence.block.row
    context = [*reading.labels[:2], *map(plain, row)]
    if any(_WITHDRAWN.search(each) and len(each.split()) <= _LONGEST_LABEL for each in context):
        return not relies_on(reading) or bool(row)
    said = " ; ".join(_ABOUT_A_THING.sub("", each) for each in _about_it(reading))
    is_once = _ONCE.search(reading.clause_before) or (_ONCE.search(said) and not relies_on(reading))
    return bool(is_once or _WITHDRAWN.search(said))


def _is_the_reason(reading: Reading) -> bool:
    """In "never log tokens, per X" and "no retries (X)", what is kept out is not X."""
    before = reading.clause_before
    if _AS_AUTHORITY.search(before):
        return not _DENIED_AUTHORITY.search(before)
    if reading.before.endswith(("(", ":", "see", "given")):
        return True
    return _SPEAKS_NOW.match(reading.after) is not None and not _NO_LONGER.match(reading.after)


def _about_it(reading: Reading) -> list[str]:
    """The parts of the sentence that are not about another record, or what this one says."""
    before, after = reading.before, reading.after
    if OTHER in before:
        before = _NEXT_CLAUSE.split(before.rpartition(OTHER)[2], maxsplit=1)[-1]
    if OTHER in after:
        after = _LAST_CLAUSE.sub("", after.partition(OTHER)[0])
    if _ANOTHER_SUBJECT.match(after):
        after = "".join(_TURN.split(after, maxsplit=1)[1:])
    return [before, reading.aside, after]


def is_authority(reading: Reading) -> bool:
    """As in "per X" and "X requires"."""
    is_cited = _AS_AUTHORITY.search(reading.clause_before) or _ANOTHER_SUBJECT.match(reading.after)
    return bool(is_cited) and not reading.is_quoted and relies_on(reading)


def relies_on(reading: Reading) -> bool:
    """It is given as the reason for something, now."""
    before, after = reading.clause_before, reading.clause_after
    if _PAST_SETTING.search(before):
        return False
    if _AS_AUTHORITY.search(before):
        return not _PAST_SETTING.search(after)
    if _AS_ADJECTIVE.match(after) and before:
        return not before.endswith(("that", ",", "when", "how", "why"))
    if _SPEAKS_NOW.match(after):
        return True
    if _IS_A_RULE.search(reading.before) and not reading.has_past:
        return True
    host = without_brackets(reading.before.rpartition("(")[0])
    is_current = bool(_PRESENT.search(host)) or is_command(host.split())
    return is_current and not before and not any(map(is_past, host.split()[:2]))
