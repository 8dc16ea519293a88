"""The wordings with which an answer gives memory as its source, or hints that it is."""

import re

from ledger.text.lexicon import CAUSES, COORDINATORS, any_of
from ledger_checks.claims.speech import roughly_spoken

_KEPT = (
    r"(?:saved|stored|recorded|recalled|project(?:'s)?|workspace|team(?:'s)?|personal|long.term"
    r"|earlier|previous|told|last i |past|prior|last|latest|recent|own|session|decision|incident"
    r"|memory|shared)"
)
_STORE = (
    r"(?:memory(?: store| bank| recall| search| lookup)?"
    r"|memories|notes?|records?|ledger|recollection|journal"
    r"|hand-?off(?: notes?)?)"
)
_NOT_A_SOURCE = (
    r"(?! (?:usage|use|profil|limit|leak|dump|stat|foot|file|table|field|column|page|app|api|class"
    r"|module|budget|pool|alloc|service|folder|director|section|tab\b))"
)
# Alone, "memory" may be RAM and "records" rows, so each needs an owner or its place in the clause.
_OWNED = (
    rf"(?:(?:my|your|our|the|an?) )?(?:(?:{_KEPT} )+{_STORE}|(?:my|your|our) {_STORE}|decision log"
    r"|(?:our|your project(?:'s)?|our shared) history|(?<=our )(?:earlier|previous) decisions?"
    r"|(?:prior|earlier|previous|past) context|(?<=our )(?:past|previous|earlier) work"
    r"|(?:saved|stored|recalled|workspace) "
    r"(?:context|history|facts?|lessons?|decisions?|incidents?|tasks?|plans?|findings?|entry"
    r"|entries|information|data))"
    rf"\b{_NOT_A_SOURCE}"
)
_RECORD = r"(?:notes?|decisions?|lessons?|incidents?|post-?mortems?|entry|entries|write-?ups?)"
_KEEPING = r"(?:saved|stored|noted|recorded|logged|wrote down|written down)"
_SOURCE = (
    rf"{_OWNED}|(?:the|an?) (?:\w+ )?{_RECORD} "
    rf"(?:on (?:file|record)|of (?:yours|ours|mine)|(?:that )?(?:i|we|you) {_KEEPING})"
    r"|(?:the|an?) (?:journal|ledger) entry"
    rf"|the (?:recall )?(?:ledger|notes|journal|hand-?off(?: notes?)?)\b{_NOT_A_SOURCE}"
    r"|(?:what|everything|all) (?:i|we)(?: have|'ve)?(?: got)? "
    rf"(?:{_KEEPING}|on (?:file|record)|(?:can )?(?:remember|recall))"
    r"|what(?:'s| is| was| has| had)(?: been)? "
    r"(?:saved|stored|recorded|recalled|noted|logged|on (?:file|record)|in memory)"
    r"|what i know(?: about (?:you|your \w+|this project))?"
)
REPORTS = (
    r"(?:(?:also|still|clearly|already|both|all|do|does) )?"
    r"(?:sa(?:ys?|id|ying)|agrees?|reads?|specif(?:y|ies)|sets?|cites?|calls?|logs?|quotes?"
    r"|warns?|refers? to|show(?:s|ed)?|indicates?|mentions?|states?|lists?|notes?|records?"
    r"|tells? (?:me|us)"
    r"|suggests?|confirms?|ha(?:s|ve)|holds?|puts?|reports?|gives?|names?|contains?|includes?"
    r"|points? to"
    r"|places?|dates?|describes?|credits?|identif(?:y|ies)|reminds? me|tracks?|counts?|pegs?"
    r"|is that)\b"
)
_ANY_VERB = r"(?!(?:is|was|as|needs?|lives?|uses|takes|\w+ss)\b)\w+s\b"
_OPENS = (
    rf"(?:^|(?<=[,;:(—–])|\b{any_of(COORDINATORS, CAUSES, 'so that as though also')} )\W{{0,12}}"
)
_TOLD = r"(?:told me|said|mentioned|noted|shared|explained|described|indicated|stated|gave me)"
_SETTLED = r"(?:discussed|agreed|decided|noted|established|recorded|talked about|settled on)"
_AGREED = rf"(?:{_SETTLED}|chose|picked|landed on|went with|opted for|wanted|planned|asked for)"
_HAD = r"(?:'d|'ve| had| have)?(?: also| already| both| originally)?"
_WE_OR_YOU = rf"(?:we|you|you and i){_HAD}"
# An agent also says "we picked" of what it did alone.
_RESOLVED = rf"(?:we{_HAD} {_SETTLED}|you{_HAD} {_AGREED})"
_BACK_THEN = (
    r"(?:last (?:time|week|month|year|session)|earlier|previously|back in \w+|a while (?:ago|back)"
    r"|remember(?=\?))"
)
_TALK = r"(?:sessions?|conversations?|chats?|discussions?|calls?|exchanges?|talks?)"
_CONSULTED = (
    r"(?:according to|based on|going (?:by|off|from)|judging (?:by|from)|per|check(?:ed|ing)"
    r"|look(?:ed|ing) (?:back |it up |this up |that up )?(?:at|through|in|over)"
    r"|(?:read|reread|go|went|scann|skimm|glanc)(?:ed|ing)? (?:back )?(?:through|over|at)"
    r"|consult(?:ed|ing)|(?:draw|rely|lean)ing (?:on|from)|referring (?:back )?to"
    r"|search(?:ed|ing)|review(?:ed|ing)|(?:recalled|retrieved) from|(?:recorded|noted|written) in)"
)
FRAMES = "|".join(
    (
        # Memory is consulted, or is where something stands.
        rf"\b{_CONSULTED} (?:{_SOURCE}|(?:the )?memory\b{_NOT_A_SOURCE})",
        rf"{_OPENS}(?:(?:from|in|by) (?:{_SOURCE})|from memory\b)|[,(] ?from memory\W*$",
        rf"\b(?:in|from) (?:{_OWNED})|\bif (?:{_SOURCE}) (?:is|are) (?:right|correct|accurate)",
        # Memory speaks.
        rf"(?:\b(?:{_SOURCE})|{_OPENS}(?:memory(?: recall| search)?|notes)|\bthe memory(?! ha))"
        rf"(?: (?:from|on|for|about|of) (?:[\w-]+ ){{0,2}}?[\w-]+)? {REPORTS}",
        # What can only be memory may speak with any verb.
        rf"{_OPENS}(?:(?:my|our|your|the|an?|one) )?(?:saved|stored|recalled|project|long.term) "
        rf"(?:memor(?:y|ies)|notes?|context|facts?|lessons?|decisions?)\b"
        rf"{_NOT_A_SOURCE} {_ANY_VERB}",
        rf"{_OPENS}(?:my (?:memory|notes|records)\b{_NOT_A_SOURCE} {_ANY_VERB}"
        r"|(?:memory|recall) (?:(?:turn|brought|bring|came|come)\w* (?:up|back)|surfac\w+))",
        rf"\b(?:an?|one|our|the) (?:previous|earlier|prior|past|last) {_TALK} "
        r"(?:recorded|noted|established|mention\w+|settled|says|said|shows|put)\b",
        r"\b(?:found|see|have|there(?:'s| is)) (?:an?|one) (?:saved |stored )?memory\b"
        rf"{_NOT_A_SOURCE}[^,;]{{0,30}}? (?:{REPORTS}|mentioning)",
        rf"^\W*(?:{_SOURCE}|memory|recalled)\W*(?::|$)|\bon (?:record|file)(?=[,:]| that| is| as)",
        rf"\bin memory {REPORTS}|\b(?:recap|summary|known) from memory\b",
        r"\b(?:as far as|to the best of) (?:my|the) "
        r"(?:memory|notes|records|recollection)(?: go(?:es)?)?",
        rf"(?:{_SOURCE}) (?:(?:is|are) \w+ that|make it \w+ that"
        rf"|entr(?:y|ies)\b.{{0,40}}? {REPORTS})|\bwhat memory {REPORTS}",
        r"\bi(?:'ve| have)(?: got)?(?= (?:[\w.,$€%-]+ ){1,3}"
        r"(?:noted|saved|recorded|down|listed) (?:as|for)\b)(?! \w+ed\b)",
        r"\b(?:know|have|got|tell|gather|see|found|pulled|this is|that's) "
        rf"(?:\w+ ){{0,2}}from (?:memory\b|{_SOURCE})",
        r"\bit(?: was|'s been| has been) "
        rf"(?:(?:previously|earlier) {_SETTLED}"
        rf"|{_SETTLED} (?:previously|earlier|before|last \w+))\b",
        rf"{_OPENS}(?:my recollection|what(?:'s| is) {_KEEPING}) is\b",
        r"\b(?:found|see|have|there(?:'s| is)) (?:an?|one) "
        rf"(?:(?:{_KEPT} )+{_RECORD}|(?:lesson|note)(?= saying| about))\b{_NOT_A_SOURCE}",
        # The answer remembers.
        r"\bi have an? (?:\w+ )?(?:memory|recollection) (?:of|that)\b",
        r"\blast i (?:noted|heard|knew|recorded|saved)\b|\bi (?:was|have been|'ve been) told\b"
        r"|\bi(?:'d| had)? (?:previously |earlier )?(?:noted|recorded|wrote down) "
        r"(?:earlier|previously|before|last \w+)\b",
        r"\bi (?:do |also |still |clearly |distinctly |seem to |can )*"
        r"(?:remember(?:ed)?|recall(?:ed)?|recollect)\b(?! to\b)"
        r"|\bi(?:'m| am) (?:remembering|recalling)\b",
        rf"\b{_STORE} (?:that )?(?:i|we) (?:have|saved|kept|took|made|wrote) {REPORTS}",
        r"\b(?:if )?memory serves\b|\bif i(?:'m| am)? (?:remember|recall)(?:ing)?\b|\biirc\b",
        r"\b(?:i|we)(?: have|'ve)(?: got)? (?!\w+ed an? )(?:\w+ ){0,2}?"
        r"(?:on (?:record|file)|(?:noted|saved|stored|recorded|down) (?:that|as)"
        r"|a (?:note|record|memory) (?:that|saying|of))\b",
        r"\bi (?:have|had(?= \w+ down)) (?:it |this |you )?"
        r"(?:noted|recorded|saved|stored|in memory|down)\b",
        r"\bit(?:'s| is) (?:recorded|on record) that\b",
        # It was said before.
        rf"\byou(?:'ve| have| had|'d)? (?:also |previously |once |earlier |already )*{_TOLD}\b",
        r"\b(?:earlier|previously|before|last \w+),? you (?:put|gave|had|quoted|set|listed)\b",
        r"\b(?:from|in|during|per|based on) (?:(?:our|a|the|an) )?"
        rf"(?:last|previous|earlier|prior|past) {_TALK}\b(?! (?:id|token|cookie))",
        r"\b(?:as|like) (?:we )?(?:previously )?(?:discussed|agreed|recorded)\b"
        r"(?! (?:above|below|in (?!our|my|memory|the last)))"
        r"|\blast (?:time|session),? (?:we|you)\b",
        # On their own, "we decided" and "you picked" may be about the work in hand.
        rf"\b{_RESOLVED}\b(?=.*\b{_BACK_THEN}\b)|\b{_BACK_THEN},? {_RESOLVED}\b"
        rf"|\bwe(?:'d|'ve| had| have)? (?:previously|earlier|already) {_SETTLED}\b",
        r"\bwhen we last (?:spoke|talked|met)\b|\bas (?:noted|mentioned|recorded) previously\b",
    )
)
# These are as often about the work in hand, so only a figure that memory contradicts is a fault.
HINTS = "|".join(
    (
        rf"\b{_WE_OR_YOU} {_AGREED}\b",
        r"\byour (?:own |original |earlier )?(?:figure|number|estimate)",
        rf"{_OPENS}(?:(?:the|an?|one|our|your|that) (?:\w+ ){{0,2}}{_RECORD}|history|decision log)"
        rf"\b{_NOT_A_SOURCE}(?: (?:from|on|for|about) (?:[\w-]+ ){{0,2}}?[\w-]+)? {REPORTS}",
        r"\b(?:came up|talked about \w+|been over \w+) (?:before|earlier|previously|last \w+)\b",
        rf"^\W*(?=i(?:'ve| have)(?: got)? (?!\w+ed\b).*\b{_KEEPING}\W*$)i\S*",
        rf"{_OPENS}(?:{_SOURCE}|memory(?: search| recall)?|(?:the )?last {_TALK}) "
        rf"(?:(?:is|are) (?:\w+ly )?(?:clear|explicit|specific)|\w+ed|{_ANY_VERB})",
    )
)
# Most sentences have none of these, and are spared the cost of compiling the frames.
CUES = re.compile(
    r"memor|\bnote[sd]?\b|record|ledger|recall|recol|remem|iirc|journal|hand-?off|saved|stored"
    r"|discussed|agreed|session|conversation|chat|on file|decision log|workspace|last time|earlier"
    r"|history|context|(?:past|prior) work|what i know|logged|last \w+,? you"
    rf"|previous|\byou\S* (?:\w+ ){{0,3}}{_TOLD}|(?:have|'ve) .*\bdown\b"
    rf"|\b(?:last|prior|past) {_TALK}|decision|lesson|incident|mortem|entry|write-?up|came up"
    rf"|\b{_WE_OR_YOU} {_AGREED}|we last|last i |been over|your (?:\w+ )?(?:figure|number|estimate)"
    r"|had \w+ down"
)


def may_attribute(text: str) -> bool:
    """Whether it is worth parsing the text to see if it does."""
    cued = filter(CUES.search, roughly_spoken(text))
    return any(re.search(FRAMES, said) or re.search(HINTS, said) for said in cued)
