"""Whether a sentence owns up to a record's standing, and whether it leans on a withdrawn one."""

import re

from ledger.text.lexicon import is_command, is_past
from ledger_checks.wording.clauses import OTHER, Reading, plain, without_brackets
from ledger_checks.wording.waiting import ONCE_WE_HAVE

_OVER = (
    r"(?:done|closed|completed?|finished|shipped|merged|landed|resolved|fixed|delivered|released|"
    r"implemented|cancell?ed|dropped|abandoned|dismissed|settled|moot|wrapped up|over|wontfix|"
    r"satisfied|in place|live|behind us|out of the way|no longer \w+)"
)
_HEDGE = r"(?:(?:now|already|long|since|all|both|just|also|\w+ly|marked(?: as)?) )*"
_IS = rf"{_HEDGE}(?:(?:is|are|was|were|has|have|had|got) {_HEDGE}(?:been )?)?{_HEDGE}"
_IS_OVER = re.compile(rf"(?:(?:status )?[:,—→] )?(?:(?:which|that) )?(?:status : )?{_IS}{_OVER}\b")
_OVER_BEFORE = re.compile(
    rf"\b(?:(?!complete$)(?<!as ){_OVER}(?: :)?|re ?open(?:s|ed|ing)?|un ?cancel)$"
)
_SAID_LATER = re.compile(
    r"(?:^|[,;(—] |\b(?:though|although|but|as|since|because|know|and) )"
    rf"(?:it|they|which|both|all|(?:that|this|the) (?:one|task|ticket|issue|work)) {_IS}{_OVER}\b"
    r"|\buntil (?:yesterday|last|recently)\b"
    rf"|[(—,:] {_IS}{_OVER}(?: (?:on|in|last|since|\d+)\b[\w ]*)?(?: \)|$)|\bre ?open"
)
_IT_IS_OVER = re.compile(rf"(?:it|that|they|both) {_IS}(?:{_OVER}|on main)\b(?! (?:when|once|if))")
_NOT_YET = re.compile(
    r"\b(?:once|when|whenever|until|till?|after|if|unless|before|as soon as|provided|assuming|"
    r"sure|ensure|wait(?:s|ing)? (?:for|on)|needs?|get)(?: that| the| both| all)?$"
)
_SAID_IN_THE_PAST = re.compile(r"(?:was|were|had|got|\w+ed)\b")
_LABELLED_OVER = re.compile(rf"^[\w ]*\( {_IS}{_OVER} \)(?: :)?$")
_ONLY_OVER = re.compile(rf"(?:\( )?{_IS}{_OVER}\b(?! (?:when|once|by|if|after|before)\b)")

_WITHDRAWN = re.compile(
    r"\b(?<!not )(?:super[sc]ed\w+|supersession|deprecat\w+|obsolete\w*|overrul\w+|overturn\w*|"
    r"withdr[ae]wn?|retired|revoked|rescinded|repealed|outdated|out of date|defunct|no longer|"
    r"any ?more|rejected|rejection|declined|turned down|ruled out|decided against|voted down|"
    r"vetoed|(?:not|never)(?: got| get| been)? "
    r"(?:accepted|adopted|approved|in force|current|shipped)|"
    r"abandoned|scrapped|discarded|sunset|historical(?:ly)?)\b"
)
_A_RECORD = r"(?:decision|adr|proposal|record|rule|policy|plan|approach|option|alternative|idea)s?"
_ONCE = re.compile(
    r"\b(?:formerly|used to|originally|previously|at the time|back (?:then|when)|at first)\b"
)
# These are as often about what a decision says as about the decision.
_GONE = (
    r"(?:replaced|overridden|reversed|reverted|dropped|dead|stale|void|amended|gone|old|history)"
)
_IS_GONE = re.compile(
    rf"(?:[:,—→] )?(?:(?:which|that) )?{_IS}{_GONE}\b(?! (?!by|in|on|and|so|but|now|last)[a-z])"
)
_SET_ASIDE = re.compile(
    rf"\b(?:{_GONE}|former|legacy|replac(?:e|es|ing)|overrid(?:e|es|ing)|revers(?:e|es|ing)|"
    r"reject(?:s|ing)?|retir(?:e|es|ing)|unlike|instead of|rather than|contrary to|away from|"
    r"(?:left ?overs?|left behind|remnants?|remains|traces) (?:from|of|by)|said no to|"
    r"(?:migrat|mov|switch)\w* off(?: of)?|(?:undo|unwind|revert|roll back)(?: what)?|"
    r"(?:not|never) (?:go back|return|revert) to|"
    r"(?:that|which)(?: still)? (?:mention|cite|reference)s?|"
    r"(?:we|had) considered|"
    r"depart\w* from|ignor(?:e|es|ing)|disregard\w*|older than|successor (?:of|to)|"
    r"(?:not|never|stop|stopped) (?:be )?(?:follow|us|rely|apply|adopt|implement|cit|reviv)\w*"
    rf"(?: on)?)(?: :| the| {_A_RECORD}(?: [(,])?)?$"
)
_TEARS_DOWN = re.compile(
    r"(?:(?:we|i) (?:will|ll|can) )?(?:remove|delete|drop|(?:rip|tear|strip|take) out|clean up|"
    r"get rid of) (?:the|all|any)(?:(?: \w+){1,2} (?:that|which)(?: \w+)*)?$"
)
_DOES_NOT_APPLY = re.compile(r"(?:does|do|did) not (?:apply|hold|bind|stand|govern|make it|pass)\b")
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
_AS_ADJECTIVE = re.compile(r"(?:mandated|required|compliant|approved|prescribed|sanctioned)\b")
_SPEAKS_NOW = re.compile(
    r"(?:'s (?:\w+ ){1,3}|, which )?(?:(?:still|also|already|\w+ly) )?"
    r"(?:is|are|must|will|does|do|has us|(?!was|as|vs|plus)[a-z]+[^s\W]s)\b"
)
_PAST_SETTING = re.compile(r"\b(?:was|were|had|did|(?:we|i|they|it|team) (?:\w+ed|chose|built))\b")
_IS_A_RULE = re.compile(r"\b(?:must|should|(?:have|has|need) to|policy|rule|convention|standard)\b")
_PRESENT = re.compile(r"\b(?:is|are|must|should|will|ll|need|needs|have to|has to|can|we \w+)\b")


def says_closed(reading: Reading) -> bool:
    """ "X, which is done" does. "Once X is done" and "will be done in X" do not."""
    block = reading.sentence.block
    if block.ticked or reading.is_struck_out or _ONLY_OVER.match(reading.aside):
        return True
    if any(_ONLY_OVER.match(plain(cell)) and len(cell.split()) <= 4 for cell in block.row):
        return True
    before, after = reading.clause_before, reading.after
    if any(_LABELLED_OVER.search(each) for each in (reading.before, *reading.labels[:1])):
        return True
    is_called_over = _OVER_BEFORE.search(reading.before) and not ONCE_WE_HAVE.search(before)
    if is_called_over or _SAID_LATER.search(reading.aside):
        return True
    if _IS_OVER.match(after):
        if block.ticked is False and after[0].isalpha() and len(after.split()) <= 2:
            return False
        is_aside = after[0] in ",:—"
        return is_aside or not _NOT_YET.search(before) or _is_narrative(before, after)
    return _SAID_LATER.search(after.partition(OTHER)[0].strip()) is not None


def adds_that_it_is_over(following: str) -> bool:
    """The next sentence, as in "X adds the table. It was merged in March."."""
    return _IT_IS_OVER.match(plain(following)) is not None


def _is_narrative(before: str, after: str) -> bool:
    return bool(_SAID_IN_THE_PAST.match(after)) and not before.endswith(("get", "need", "needs"))


def says_withdrawn(reading: Reading) -> bool:
    """It is called superseded, rejected or past, or the sentence turns away from it."""
    if reading.is_struck_out or _SET_ASIDE.search(reading.before):
        return True
    if any(_IS_GONE.match(each) for each in (reading.aside, reading.after)):
        return True
    if _DOES_NOT_APPLY.match(reading.after):
        return True
    if _TEARS_DOWN.match(reading.before) and not re.match(r"\w+s$", reading.after):
        return True
    context = [*reading.labels[:2], *map(plain, reading.sentence.block.row)]
    if any(_WITHDRAWN.search(each) and len(each.split()) <= 6 for each in context):
        return not relies_on(reading) or bool(reading.sentence.block.row)
    said = " ; ".join(_ABOUT_A_THING.sub("", each) for each in _about_it(reading))
    is_once = _ONCE.search(reading.clause_before) or (_ONCE.search(said) and not relies_on(reading))
    return bool(is_once or _WITHDRAWN.search(said))


def _about_it(reading: Reading) -> list[str]:
    """The parts of the sentence that are not about another record, or what this one says."""
    before, after = reading.before, reading.after
    if OTHER in before:
        before = re.split(r"[,;)]| (?:and|but|so) ", before.rpartition(OTHER)[2], maxsplit=1)[-1]
    if OTHER in after:
        after = re.sub(r"(?:[,;]|\b(?:and|but|not|unlike)\b)[^,;]*$", "", after.partition(OTHER)[0])
    if _ANOTHER_SUBJECT.match(after):
        after = "".join(re.split(r"([,;(—]| but | though | although )", after, maxsplit=1)[1:])
    return [before, reading.aside, after]


def relies_on(reading: Reading) -> bool:
    """It is given as the authority for something, now."""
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
