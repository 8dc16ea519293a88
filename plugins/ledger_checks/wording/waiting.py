"""Whether a clause waits for a task, or calls it unfinished."""

import re

from ledger.text.lexicon import is_adverb, is_past
from ledger.text.mood import governor_of, is_past_or_denied, is_reported, is_subject
from ledger_checks.wording.clauses import OTHER, Reading

# What may stand between a preposition and its id: "on the X migration", "on the completion of X".
UP_TO_THE_ID = (
    r"(?: (?:the |a |an )?(?:\w+ )?(?:completion|landing|outcome|results?|merge|rest|remainder|"
    r"end|delivery|scope|part|half|work|subtask|child|migration|pr|branch) (?:of|in|on|for|under))?"
    r"(?: (?:the|a|an|our|both|either|same|existing|upcoming|pending|open|new|next|planned))*$"
)
_WAITS_ON = re.compile(
    r"\b(?:(?:depend(?:s|ing|ent|ency|encies)?|contingent|conditional|predicated|hinges?|hangs)"
    r"(?: \w+ly| also)? (?:up)?on|"
    r"(?:blocked|gated|held up|stalled|stuck|held|parked|queued|sequenced) (?:by|on|behind)|"
    r"(?:block|gate|queue|sequence)s?(?: \w+){0,4} (?:on|behind)|downstream of|"
    r"(?:wait(?:s|ing)?|hold(?:s|ing)?(?: off)?) (?:for|on)|await(?:s|ing)?|pending|subject to|"
    r"requires?|requiring|needs?|(?:blocker|prereq\w*|dependency) (?:is|remains)|until|till?)"
    + UP_TO_THE_ID
)
_WHEN = re.compile(
    r"\b(once|when|whenever|after|as soon as|before|if|unless|provided|assuming|upon|"
    r"the (?:moment|minute|day)|by the time|ahead of|"
    r"following(?= (?:the )?(?:completion|merge|landing)))"
    r"(?: (?:complet|finish|land|merg|shipp|clos)ing)?" + UP_TO_THE_ID
)
_FOR_ITS_PRODUCT = re.compile(
    r"\b(?:once|until|as soon as|(wait(?:s|ing)? (?:for|on))) "
    r"(?:(?:\w+ ){1,3}from|\w+ (?:on|of))$"
)
ONCE_WE_HAVE = re.compile(
    r"\b(?:once|after|when|until|as soon as) (?:we|i|you) (?:ve|have) "
    r"(?:done|finished|completed|landed|merged|shipped|closed)$"
)
_ARRIVAL = (
    r"(?:(?:is|are|has|have|gets?) (?:been |\w+ly )?(?:\w+ed|done|complete|ready|in|out|live|built"
    r"|available)|(?:land|ship|merge|close|complete|finish|wrap|arrive|run|exist)(?:e?s)?"
    r"|goes (?:in|out|live))\b"
)
_ARRIVES = re.compile(
    rf"(?:'s )?(?:\w+ ){{0,3}}?{_ARRIVAL}|[a-z]{{2,}}[^s\W]s(?: the\b| an?\b| its\b| ,|$)"
)
_ARRIVES_LATER = re.compile(
    rf"[^{OTHER}]{{0,30}}\b(?:once|when|after|until|as soon as) (?:it|that|they|both) {_ARRIVAL}"
)
_ITS_ARRIVAL = re.compile(
    r"(?:'s )?(?:completion|landing|shipping|merging|finishing|being (?:done|\w+ed))\b(?! page)"
)
_STILL_OPEN = re.compile(
    r"(?:'s \w+ |, which |[:—] (?=\w+(?: \w+)?$))?(?:(?:is|are|remains?|stays?) )?"
    r"(?:(?:still|currently|now) )?"
    r"(?:open|pending|outstanding|ongoing|unfinished|incomplete|under ?way|blocked|blocking|wip|"
    r"in (?:progress|flight|review)|to ?do|(?:up )?next(?! to)|being \w+|scheduled|planned|due|"
    r"(?:not|yet to)(?: yet| be| been)* "
    r"(?:done|ready|finished|started|merged|closed|complete|land)\w*|"
    r"(?:has|have|will|does) (?:not|yet to)(?: yet| been| be)* "
    r"(?:land|ship|merg|start|finish|clos|complet|pick|assign|done|ready|exist yet)\w*|"
    r"(?:a|the|our) (?:\w+ )?(?:prerequisite|blocker|dependency|precondition)|blocks|gates|"
    r"on hold|(?:in|on) the backlog|"
    r"slips|slipping|delayed|running late|left(?= to|$)|(?<=.)assigned to|(?:top|high) priority|"
    r"(?:half|halfway|nearly|almost|partly|mostly) (?:done|there|ready|finished|complete)|"
    r"to be \w+|on the critical path|unblocks|(?:comes?|goes|go|lands?) (?:first|before)|"
    r"first(?= ,|$)|(?<=.)(?:required|needed)(?= before| first| for|$))\b"
)
_IS_NEXT = re.compile(
    r"\b(?:next(?: up| step| task| one)?|remaining \w+|left|remains|then|after that|to do|"
    r"(?:step|phase) \w+|(?:first|second|last|final) (?:step|piece)|critical path|order|plan) "
    r"(?:is|are|comes)$"
)
_BECOMES = re.compile(r"(?:done|merged|finished|closed|landed|completed?|in) (?:first|before|by)")
_THEN_WE = re.compile(r"(?:, )?(?:we|i) (?:can|will|ll)\b")
_AFTER = ("after", "upon", "following")
LONGEST_NAME = 6


def waits(reading: Reading, before: str) -> bool:
    """`before` is its clause, up to the id."""
    after = reading.clause_after
    if _is_called_unfinished(reading, before):
        return True
    if _BECOMES.match(after) and re.search(r"\b(?:needs?|wants?|get|requires?)$", before):
        return not is_past_or_denied(before.split()[:-1])
    if _ITS_ARRIVAL.match(after) and not reading.has_past:
        return not re.search(r"\b(?:since|with|from|thanks to)$", before)
    if _ARRIVES_LATER.match(after) or re.search(r"\b(?:not|no|nothing)\b.* without$", before):
        return not any(map(is_past, before.split()))
    if cue := _WAITS_ON.search(before):
        lead = before[: cue.start()].split()
        if cue[0].startswith(("until", "til")):
            return not _tells_of_the_past(lead, after)
        return not is_past_or_denied(lead) and not _names_its_product(cue[0], after)
    if ONCE_WE_HAVE.search(before):
        return not any(map(is_past, after.split()))
    if (cue := _FOR_ITS_PRODUCT.search(before)) and not _WHEN.search(before):
        lead, product = before[: cue.start()].split(), cue[0].split()
        is_told = is_past_or_denied(lead) or any(map(is_past, product))
        return bool(cue[1] or _ARRIVES.match(after)) and not is_told
    cue = _WHEN.search(before)
    return cue is not None and _is_a_condition(cue[1], before[: cue.start()].split(), after)


def waits_for_a_name(host: str) -> bool:
    """As in "depends on the schema work (X)", where the brackets give the name's id."""
    clause = host.replace(" :", "").split()
    for end in range(max(0, len(clause) - LONGEST_NAME), len(clause)):
        lead = " ".join(clause[:end])
        if (cue := _WAITS_ON.search(lead)) and not cue[0].startswith(("need", "requir")):
            is_told = is_past_or_denied(lead[: cue.start()].split())
            return not is_told and not any(map(is_past, clause[end:]))
    return False


def _is_called_unfinished(reading: Reading, before: str) -> bool:
    after = reading.clause_after
    if _STILL_OPEN.fullmatch(reading.aside) or _IS_NEXT.search(before):
        return True
    is_about_it = is_subject(before) or after.startswith(", which")
    return is_about_it and _STILL_OPEN.match(after) is not None and not is_reported(before)


def _is_a_condition(conjunction: str, lead: list[str], after: str) -> bool:
    if _tells_of_the_past(lead, after):
        return False
    if _ARRIVES.match(after):
        return True
    # "After X" can also mean "since X", so it takes an order or a promise to be a wait.
    governor = governor_of(lead or after.partition(",")[2].split()[:4])
    if not lead and conjunction == "after":
        if _THEN_WE.match(after):
            return True
        governor = governor or governor_of(after.partition(") :")[2].split()[:4])
    is_planned = governor and governor.is_ahead and governor.verb not in ("need", "clean")
    if conjunction in ("before", "ahead of"):
        is_shipped = governor and governor.verb in ("land", "ship", "merge", "go", "finish")
        return bool(governor and governor.is_ahead and (governor.denied or is_shipped))
    return conjunction in _AFTER and bool(is_planned or lead[-1:] == ["only"])


def _names_its_product(cue: str, after: str) -> bool:
    """As in "needs the X helper, added last week"."""
    return "the" in cue.split() and any(map(is_past, after.split()[:4]))


def _tells_of_the_past(lead: list[str], after: str) -> bool:
    following = [word for word in after.split() if not is_adverb(word)][:1]
    if following and is_past(following[0]):
        return True
    governor = governor_of(lead or after.partition(",")[2].split()[:3])
    return governor is not None and governor.is_past
