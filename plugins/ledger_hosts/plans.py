"""Tells a plan that comes as an ordinary answer, by its shape."""

import re

from ledger.text.sentences import without_fenced_code
from ledger.text.status_words import TICKS

_TITLE = (
    r"(?im)^[ \t]{0,3}(?:#{1,6} +|\*\*|__)?(?:[\w'’-]+ ){0,3}?"
    r"(?:plan|proposal|roadmap|(?:proposed|recommended|suggested) (?:approach|changes|design|steps)"
    r"|implementation (?:steps|strategy|order))"
    r"(?:[*_ ]*(?:$|[:—–(]|- )| (?:for|to|of) .{0,100}(?<![.!?])$)"
    r"|\A#{1,6} +(?:approach|spec)\b|\A[*_]{0,2}(?:my )?approach[*_]{0,2}:"
)
_ANNOUNCED = (
    r"(?i)\b(?:here(?:'s|’s| is) (?:[\w-]+ ){1,3}(?:plan|approach|proposal)"
    r"|here(?:'s|’s| is) (?:how|what) (?:I|we)(?:['’](?:ll|d)| will| would| plan| propose)"
    r"|(?:my|the|our) (?:\w+ )?plan (?:is|would be)(?: to\b| as follows|:)"
    r"|I (?:plan|intend) to|I propose|(?:I|we)(?:['’]ll|['’]d| will| would):"
    r"|step 1\W.{1,300}\bstep 2\W)"
)
_STEP = (
    r"(?im)^[ \t]{0,3}(?:#{1,6} +)?(?:\*\*)?"
    r"(?:\d{1,2}[.)]|[-*+] \[ \]|(?:step|phase) \d+\W)[ *]*(.+)"
)
_STEPS_LABEL = r"(?im)^[#* ]{0,8}(?:next )?steps[*: ]{0,4}$"
_BULLET = r"(?m)^[ \t]{0,3}[-*+] +\**(.+)"
_TO_DO = (
    r"(?i)(?:(?:first|then|next|finally|afterwards),? )?(?:(?:I|we)(?:['’]ll| will) \w+|add"
    r"|backfill"
    r"|build|change|configure|convert|create|define|delete|deploy|document|drop|enable|expose"
    r"|extend"
    r"|extract|finish|fix|implement|introduce|land|make|merge|migrate|move|port|put|refactor|remove"
    r"|rename|replace|reuse|rewrite|run|schedule|ship|split|store|switch|test|update|use|verify"
    r"|wait"
    r"|wire|write)\b(?![-/:])"
)
_INTENT = r"(?i)\b(?:I|we)(?:['’]ll| will| am going to|['’](?:m|re) going to) (?!be\b|wait|let\b)"
# At the opening only: a report often ends with what the agent will do next.
_WILL_BUILD = (
    r"(?i)\A(?:(?:sure|ok|okay|got it|understood)\W+)?[^.!?\n]{0,60}"
    r"\b(?:I|we)(?:['’]ll| will|['’](?:m|re) going to) (?:add|build|create|extend|implement"
    r"|introduce|migrate|move|refactor|replace|rewrite)\b"
)
_SEQUENCE = r"(?i)\b(?:first|then|next|after that|finally)\b"
_DONE = rf"(?i)(?:(?!embed)\w{{2,}}[^\We]ed|built|ran|wrote|made|done)\b|[{TICKS}]"
_SEARCHED = 100_000


def is_plan_shaped(answer: str) -> bool:
    """True for a text that sets out work to come, as opposed to one that reports or explains."""
    text = without_fenced_code(answer[:_SEARCHED])
    steps = re.findall(_STEP, text)
    items = steps or re.findall(_BULLET, text)
    if sum(bool(re.match(_DONE, each)) for each in items) * 2 > len(items):
        return False
    if re.search(_TITLE, text) or re.search(_ANNOUNCED, text) or "<proposed_plan>" in text:
        return True
    if re.search(_STEPS_LABEL, text):
        return len(steps) >= 2 or sum(bool(re.match(_TO_DO, each)) for each in items) >= 2
    to_do = sum(bool(re.match(_TO_DO, each)) for each in steps)
    if to_do >= 2 and to_do * 2 >= len(steps):
        return True
    in_order = len(re.findall(_SEQUENCE, text))
    return in_order > 0 and bool(re.search(_INTENT if in_order > 1 else _WILL_BUILD, text))
