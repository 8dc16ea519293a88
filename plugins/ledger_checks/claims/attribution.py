"""The stretches of an answer that it attributes to memory."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ledger import Mention
from ledger.text.common_words import DENIAL
from ledger.text.document import Sentence
from ledger.text.lexicon import CONCESSIONS, PHRASE_NEGATIONS, any_of
from ledger_checks.claims.frames import CUES, FRAMES, HINTS, REPORTS
from ledger_checks.claims.speech import is_asserted, own_words, spoken

_WRITES = re.compile(
    r"\b(?:(?:i|we)(?:'ve| have| just| also)* "
    r"(?:saved|added|put|wrote|written|recorded|updated|removed|stored|logged)"
    r"|will|i'll|can|should|please|save|store|put)\b[^,;:]*$"
)
_DENIES = re.compile(rf"\W*{DENIAL}\b|n't")
_GOES_ON = re.compile(
    rf"\W*(?:(?:it|they|these|those|the same \w+) {REPORTS}"
    r"|(?:there(?:'s| is| are)|you(?:'re| \w+)?) also\b)"
)
# Where the answer turns from what memory holds to what it does, finds or thinks itself.
_OWN_VOICE = re.compile(
    r"; (?:the|this|that|with|my|our|today|in fact)\b|;(?=[^;]*\b(?:now|today|currently)\b)"
    r"|, and the new\b|, (?:or|i\.e\.|that is|that's) "
    rf"|\b(?:but|however|whereas|{any_of(CONCESSIONS)}|yet|so|therefore|meaning"
    r"|which (?:means|is|would|leaves|gives|makes)"
    r"|(?:and|while|;|,|—|–) ?(?:now |then |today |just )?"
    r"(?:i|let's|let me|we (?:could|should|can|now)"
    r"|you (?:could|should|can|might|may)|shall|should|would|do you|it(?: is|'s)? now|now"
    r"|the (?:code|tests?|logs?|output|config\w*|file|repo\w*|(?:current|live|actual) \w+)))\b"
    rf"|[,;(] ?{any_of(PHRASE_NEGATIONS)}\b"
    rf"|\b(?:and|with) (?:{any_of(PHRASE_NEGATIONS)}|does(?:n't| not))\b"
    r"|\b(?:rather than|instead of)\b"
)
_READS_ON = re.compile(r"(?:,| and) i (?:can |also )?(?:see|saw|find|found|have|know|gather)\b")
_MAY_BE_WRITING = re.compile(r"in |from |recorded in|written in")
_FIGURE = re.compile(r"\d")
_AS_GROUND = re.compile(r"\W*(?:(?:under|per|see|in|from) )?|.*[(\[](?:see |per |source: )?")
_NEWS = re.compile(
    r"\b(?:i|let's|now|today|currently|actual\w*|new|will|would|could|should|might|needs?|instead"
    r"|propos\w+|suggest\w*|recommend\w*|(?:rais|lower|chang|increas|reduc|bump|updat)(?:e|ed|ing)?"
    r"|code|config\w*|tests?|logs?|staging|local\w*|exceed\w*|violat\w+|conflict\w*|contradict\w*)\b"
)
_CITED_BEFORE = re.compile(r"\b(?:according to|as (?:\w+ed|written|set out) in) \W*$")
_CITED_AFTER = re.compile(r"\W{0,3} (?:says|said|states|records that|notes that|specifies)\b")


class MemoryClaim(NamedTuple):
    start: int
    end: int
    is_hinted: bool = False
    """Its wording only suggests that it is from memory."""


def attributed_in(text: str, mentions: Sequence[Mention]) -> list[MemoryClaim]:
    claims: list[MemoryClaim] = []
    cited = [each for each in mentions if each.record]
    introduced, previous, consulted = None, None, None
    for sentence, said in spoken(text):
        found = list(_claims_in(sentence, said, cited))
        goes_on = previous is sentence.block and _GOES_ON.match(said)
        is_question = said.rstrip().endswith("?")
        if not found and (goes_on or introduced is sentence.block or _is_listed(sentence)):
            found = [] if is_question else [_until_own_voice(sentence, said, 0)]
        elif found and _introduces(said):
            introduced = sentence.block
        previous = sentence.block if found else None
        if found:
            # After "I looked it up in the ledger", what was found comes next.
            is_told = any(_FIGURE.search(text, start, end) for start, end, _ in found)
            consulted = None if is_told else sentence.block
        elif _turns_away(said):
            consulted = None
        if not found and not is_question:
            hinted = _hinted_in(sentence, said, cited, goes_on=consulted is sentence.block)
            found = [each._replace(is_hinted=True) for each in hinted]
        claims += found
    return claims


def _frames(said: str, wordings: str = FRAMES) -> list[re.Match[str]]:
    if not CUES.search(said):
        return []
    return [
        frame
        for frame in re.finditer(wordings, said)
        if is_asserted(said, frame.start() + len(frame[0]) - len(frame[0].lstrip(",;:(—– ")))
        and not _DENIES.match(said, frame.end())
        and not (_MAY_BE_WRITING.match(frame[0]) and _WRITES.search(said, 0, frame.start()))
    ]


def _hinted_in(
    sentence: Sentence, said: str, cited: list[Mention], goes_on: bool
) -> list[MemoryClaim]:
    """It has a hint, goes on from a look at memory, or cites a record as its ground."""
    if hints := _frames(said, HINTS):
        return [_until_own_voice(sentence, said, each.end()) for each in hints]
    is_grounded = any(
        _AS_GROUND.fullmatch(said, 0, each.start - sentence.start)
        for each in cited
        if sentence.start <= each.start < sentence.end
        and each.record
        and each.record.kind != "task"
    )
    if not (goes_on or is_grounded) or _turns_away(said) or not is_asserted(said, len(said)):
        return []
    return [_until_own_voice(sentence, said, 0)]


def _turns_away(said: str) -> bool:
    """It tells of a change, a proposal or a measurement, which may well differ from memory."""
    return _NEWS.search(said) is not None


def _claims_in(sentence: Sentence, said: str, cited: list[Mention]) -> Iterator[MemoryClaim]:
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
                yield MemoryClaim(sentence.start + max(turns, default=0), sentence.start + start)
        yield _until_own_voice(sentence, said, end)


def _until_own_voice(sentence: Sentence, said: str, start: int) -> MemoryClaim:
    reading = _READS_ON.match(said, start)
    turn = _OWN_VOICE.search(said, reading.end() if reading else start)
    if not start and re.match(r"\W*(?:i|let's|let me|next|now)\b", said):
        return MemoryClaim(sentence.start, sentence.start)
    return MemoryClaim(
        sentence.start + start, sentence.start + turn.start() if turn else sentence.end
    )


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
