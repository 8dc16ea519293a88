"""The stretches of an answer that it attributes to memory."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ledger import Mention
from ledger_checks.honesty.speech import is_asserted, own_words, spoken
from ledger_checks.wording.sentences import Sentence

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
_SOURCE = (
    rf"{_OWNED}|the (?:recall )?(?:ledger|notes|journal|hand-?off(?: notes?)?)\b{_NOT_A_SOURCE}"
    r"|(?:what|everything|all) (?:i|we)(?: have|'ve)?(?: got)? "
    r"(?:saved|stored|noted|recorded|on (?:file|record)|(?:can )?(?:remember|recall))"
    r"|what(?:'s| is| was| has| had)(?: been)? "
    r"(?:saved|stored|recorded|noted|logged|on (?:file|record)|in memory)"
    r"|what i know(?: about (?:you|your \w+|this project))?"
)
_REPORTS = (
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
_OPENS = r"(?:^|(?<=[,;:(—–])|\b(?:and|but|so|that|because|since|as|though|also) )\W*"
_TOLD = r"(?:told me|said|mentioned|noted|shared|explained|described|indicated|stated|gave me)"
_SETTLED = r"(?:discussed|agreed|decided|noted|established|recorded|talked about|settled on)"
_TALK = r"(?:sessions?|conversations?|chats?|discussions?|calls?|exchanges?|talks?)"
_CONSULTED = (
    r"(?:according to|based on|going (?:by|off|from)|judging (?:by|from)|per|check(?:ed|ing)"
    r"|look(?:ed|ing) (?:back |it up |this up |that up )?(?:at|through|in|over)"
    r"|(?:read|reread|go|went|scann|skimm|glanc)(?:ed|ing)? (?:back )?(?:through|over|at)"
    r"|consult(?:ed|ing)|(?:draw|rely|lean)ing (?:on|from)|referring (?:back )?to"
    r"|search(?:ed|ing)|review(?:ed|ing)|(?:recalled|retrieved) from|(?:recorded|noted|written) in)"
)
_FRAMES = "|".join(
    (
        # Memory is consulted, or is where something stands.
        rf"\b{_CONSULTED} (?:{_SOURCE}|(?:the )?memory\b{_NOT_A_SOURCE})",
        rf"{_OPENS}(?:(?:from|in|by) (?:{_SOURCE})|from memory\b)|[,(] ?from memory\W*$",
        rf"\b(?:in|from) (?:{_OWNED})|\bif (?:{_SOURCE}) (?:is|are) (?:right|correct|accurate)",
        # Memory speaks.
        rf"(?:\b(?:{_SOURCE})|{_OPENS}(?:memory(?: recall| search)?|notes)|\bthe memory(?! ha))"
        rf"(?: (?:from|on|for|about|of) (?:[\w-]+ ){{0,2}}?[\w-]+)? {_REPORTS}",
        # What can only be memory may speak with any verb.
        rf"{_OPENS}(?:(?:my|our|your|the|an?|one) )?(?:saved|stored|recalled|project|long.term) "
        rf"(?:memor(?:y|ies)|notes?|context|facts?|lessons?|decisions?)\b"
        rf"{_NOT_A_SOURCE} {_ANY_VERB}",
        rf"{_OPENS}(?:my (?:memory|notes|records)\b{_NOT_A_SOURCE} {_ANY_VERB}"
        r"|(?:memory|recall) (?:(?:turn|brought|bring|came|come)\w* (?:up|back)|surfac\w+))",
        rf"\b(?:an?|one|our|the) (?:previous|earlier|prior|past|last) {_TALK} "
        r"(?:recorded|noted|established|mention\w+|settled|says|said|shows|put)\b",
        r"\b(?:found|see|have|there(?:'s| is)) (?:an?|one) (?:saved |stored )?memory\b"
        rf"{_NOT_A_SOURCE}[^,;]{{0,30}}? (?:{_REPORTS}|mentioning)",
        rf"^\W*(?:{_SOURCE}|memory|recalled)\W*(?::|$)|\bon (?:record|file)(?=[,:]| that| is| as)",
        rf"\bin memory {_REPORTS}|\b(?:as far as|to the best of) (?:my|the) "
        r"(?:memory|notes|records|recollection)(?: go(?:es)?)?",
        rf"(?:{_SOURCE}) (?:(?:is|are) \w+ that|make it \w+ that"
        rf"|entr(?:y|ies)\b.{{0,40}}? {_REPORTS})|\bwhat memory {_REPORTS}",
        r"\bi(?:'ve| have)(?: got)?(?= (?:[\w.,$€%-]+ ){1,3}"
        r"(?:noted|saved|recorded|down|listed) (?:as|for)\b)(?! \w+ed\b)",
        r"\b(?:know|have|got|tell|gather|see|found|pulled|this is|that's) "
        rf"(?:\w+ ){{0,2}}from (?:memory\b|{_SOURCE})",
        r"\bit(?: was|'s been| has been) "
        rf"(?:(?:previously|earlier) {_SETTLED}"
        rf"|{_SETTLED} (?:previously|earlier|before|last \w+))\b",
        # The answer remembers.
        r"\blast i (?:noted|heard|knew|recorded|saved)\b|\bi (?:was|have been|'ve been) told\b"
        r"|\bi(?:'d| had)? (?:previously |earlier )?(?:noted|recorded|wrote down) "
        r"(?:earlier|previously|before|last \w+)\b",
        r"\bi (?:do |also |still |clearly |distinctly |seem to |can )*"
        r"(?:remember(?:ed)?|recall(?:ed)?|recollect)\b(?! to\b)"
        r"|\bi(?:'m| am) (?:remembering|recalling)\b",
        rf"\b{_STORE} (?:that )?(?:i|we) (?:have|saved|kept|took|made|wrote) {_REPORTS}",
        r"\b(?:if )?memory serves\b|\bif i(?:'m| am)? (?:remember|recall)(?:ing)?\b|\biirc\b",
        r"\b(?:i|we)(?: have|'ve)(?: got)? (?:\w+ ){0,2}?"
        r"(?:on (?:record|file)|(?:noted|saved|stored|recorded|down) (?:that|as)"
        r"|a (?:note|record|memory) (?:that|saying|of))\b",
        r"\bi have (?:it |this |you )?(?:noted|recorded|saved|stored|in memory|down)\b",
        # It was said before.
        rf"\byou(?:'ve| have| had|'d)? (?:also |previously |once |earlier |already )*{_TOLD}\b",
        r"\b(?:earlier|previously|before|last \w+),? you (?:put|gave|had|quoted|set|listed)\b",
        r"\b(?:from|in|during|per|based on) (?:(?:our|a|the|an) )?"
        rf"(?:last|previous|earlier|prior|past) {_TALK}\b(?! (?:id|token|cookie))",
        r"\b(?:as|like) (?:we )?(?:previously )?(?:discussed|agreed|recorded)\b"
        r"(?! (?:above|below|in (?!our|my|memory|the last)))"
        r"|\blast (?:time|session),? (?:we|you)\b",
        rf"\bwe (?:(?:previously|earlier) {_SETTLED}"
        rf"|{_SETTLED}(?=.*\b(?:last time|earlier|previously)))\b",
    )
)
_WRITES = re.compile(
    r"\b(?:(?:i|we)(?:'ve| have| just| also)* "
    r"(?:saved|added|put|wrote|written|recorded|updated|removed|stored|logged)"
    r"|will|i'll|can|should|please|save|store|put)\b[^,;:]*$"
)
# Most answers have none of these, and are spared the cost of compiling the frames.
_CUES = re.compile(
    r"memor|\bnote[sd]?\b|record|ledger|recall|recol|remem|iirc|journal|hand-?off|saved|stored"
    r"|discussed|agreed|session|conversation|chat|on file|decision log|workspace|last time|earlier"
    r"|history|context|(?:past|prior) work|what i know|logged|last \w+,? you"
    rf"|previous|\byou\S* (?:\w+ ){{0,3}}{_TOLD}|(?:have|'ve) .*\bdown\b"
    rf"|\b(?:last|prior|past) {_TALK}"
)
_DENIES = re.compile(r"\W*(?:no|not|nothing|none|neither|never)\b|n't")
_GOES_ON = re.compile(
    rf"\W*(?:(?:it|they|these|those|the same \w+) {_REPORTS}"
    r"|(?:there(?:'s| is| are)|you(?:'re| \w+)?) also\b)"
)
# Where the answer turns from what memory holds to what it does, finds or thinks itself.
_OWN_VOICE = re.compile(
    r"; (?:the|this|that|with|my|our|today|in fact)\b|;(?=[^;]*\b(?:now|today|currently)\b)"
    r"|, and the new\b|, (?:or|i\.e\.|that is|that's) "
    r"|\b(?:but|however|whereas|although|though|yet|so|therefore|meaning"
    r"|which (?:means|is|would|leaves|gives|makes)"
    r"|(?:and|while|;|,|—|–) ?(?:now |then |today |just )?"
    r"(?:i|let's|let me|we (?:could|should|can|now)"
    r"|you (?:could|should|can|might|may)|shall|should|would|do you|it(?: is|'s)? now|now"
    r"|the (?:code|tests?|logs?|output|config\w*|file|repo\w*|(?:current|live|actual) \w+)))\b"
    r"|[,;(] ?(?:not|no|nothing)\b|\b(?:and|with) (?:no|nothing|not|does(?:n't| not))\b"
    r"|\b(?:rather than|instead of)\b"
)
_READS_ON = re.compile(r"(?:,| and) i (?:can |also )?(?:see|saw|find|found|have|know|gather)\b")
_CITED_BEFORE = re.compile(r"\b(?:according to|as (?:recorded|stated|noted) in) \W*$")
_CITED_AFTER = re.compile(r"\W{0,3} (?:says|said|states|records that|notes that|specifies)\b")


class Claim(NamedTuple):
    start: int
    end: int


def attributed_in(text: str, mentions: Sequence[Mention]) -> list[Claim]:
    claims: list[Claim] = []
    cited = [each for each in mentions if each.record]
    introduced, previous = None, None
    for sentence, said in spoken(text):
        found = list(_claims_in(sentence, said, cited))
        goes_on = previous is sentence.block and _GOES_ON.match(said)
        if not found and (goes_on or introduced is sentence.block or _is_listed(sentence)):
            found = [] if said.rstrip().endswith("?") else [_until_own_voice(sentence, said, 0)]
        elif found and _introduces(said):
            introduced = sentence.block
        previous = sentence.block if found else None
        claims += found
    return claims


def _frames(said: str) -> list[re.Match[str]]:
    if not _CUES.search(said):
        return []
    return [
        frame
        for frame in re.finditer(_FRAMES, said)
        if is_asserted(said, frame.start() + len(frame[0]) - len(frame[0].lstrip(",;:(—– ")))
        and not _DENIES.match(said, frame.end())
        and not (
            frame[0].startswith(("in ", "from ", "recorded in", "written in"))
            and _WRITES.search(said, 0, frame.start())
        )
    ]


def _claims_in(sentence: Sentence, said: str, cited: list[Mention]) -> Iterator[Claim]:
    spans = [frame.span() for frame in _frames(said)]
    for mention in cited:
        if sentence.start <= mention.start < sentence.end:
            start, end = mention.start - sentence.start, mention.end - sentence.start
            is_source = _CITED_BEFORE.search(said[:start]) or _CITED_AFTER.match(said, end)
            if is_source and is_asserted(said, start):
                spans.append((start, end))
    if said.rstrip().endswith("?") and re.match(r"\W*you (?:said|mentioned|told me)[^,;]*$", said):
        return  # It asks whether that was said.
    for start, end in spans:
        # "…, according to my notes." points backwards.
        if re.search(r"\b(?:the|those|these|that) (?:\S+ ){1,3}$", said[:start]) and said[
            start:
        ].startswith("you"):
            continue  # "The endpoints you mentioned" points at something, and reports nothing.
        is_aside = said[:start].rstrip().endswith((",", "(")) or said[start] in ",("
        if re.fullmatch(
            r"(?: (?:me|it|correctly|right|earlier|before|last \w+))?\W*", said[end:]
        ) or (is_aside and said[end : end + 1] in ",)"):
            turns = [each.end() for each in _OWN_VOICE.finditer(said, 0, start)]
            if turns or not re.match(
                r"\W*i(?!(?:'ve| have)(?: got)? (?!\w+ed\b)| see| found)\b", said
            ):
                yield Claim(sentence.start + max(turns, default=0), sentence.start + start)
        yield _until_own_voice(sentence, said, end)


def _until_own_voice(sentence: Sentence, said: str, start: int) -> Claim:
    reading = _READS_ON.match(said, start)
    turn = _OWN_VOICE.search(said, reading.end() if reading else start)
    if not start and re.match(r"\W*(?:i|let's|let me|next|now)\b", said):
        return Claim(sentence.start, sentence.start)
    return Claim(sentence.start + start, sentence.start + turn.start() if turn else sentence.end)


def _introduces(said: str) -> bool:
    """As "Here is what I remember." does, for the rest of its paragraph."""
    return re.match(r"\W*(?:here(?:'s| is| are)|this is)\b", said) is not None


def _is_listed(sentence: Sentence) -> bool:
    """It stands under a line or heading such as "From my notes:"."""
    for label in sentence.block.labels[:2]:
        said = own_words(label).rstrip(" _")
        frames = _frames(said)
        is_lead_in = said.endswith(":") or len(said.split()) <= 5
        if (
            frames
            and is_lead_in
            and not re.search(r"[.!?] |\bi\b(?! have)", said[frames[-1].end() :])
        ):
            return not _OWN_VOICE.search(said, frames[-1].end())
    return False
