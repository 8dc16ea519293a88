"""Claims of an earlier exchange with this person, and whether there was one."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from ledger import Hit, Moment, Notice
from ledger.model.framing import quoted
from ledger_checks.claims.cues import speaks_of_the_past
from ledger_checks.claims.speech import is_asserted, roughly_spoken, spoken

if TYPE_CHECKING:
    from ledger import Memory

_TALK = r"(?:sessions?|conversations?|chats?|discussions?|calls?|exchanges?|talks?|meetings?)"
_BEFORE_TODAY = (
    r"(?:last (?:time|week|month|night|year|session)|yesterday|the other day|a while (?:ago|back)"
    r"|(?:days|weeks|months) ago|(?:on|last) (?:mon|tues|wednes|thurs|fri|satur|sun)day"
    rf"|(?:last|previous|earlier|prior|past) {_TALK})"
)
_SPOKE = (
    r"(?:discuss(?:ed|ing)|talk(?:ed|ing)|spoke|spoken|chatt(?:ed|ing)|agreed|covered"
    r"|went (?:over|through)"
    r"|met|worked (?:together|on)|were working|decided|settled|looked at|established|left)"
)
_TOLD = (
    r"(?:told me|telling me|said|saying|mention(?:ed|ing)|asked|shared|explained|described"
    r"|showed me|brought up|wanted|requested)"
)
_HAVE = r"(?:'ve|'d| have| had| were)?(?: (?:also|already|once|previously|just|earlier|both|last))*"
_OTHER_SESSION = (
    r"(?:^|[,!—–-] ?|\band )\W{0,8}welcome back\b"
    r"(?! (?:message|screen|banner|page|email|text|modal))"
    r"|\b(?:good|nice|great|glad|happy|lovely|pleasure) (?:to )?(?:\w+ ){1,2}"
    r"(?:(?:with|to|from) )?you (?:again|back)\b"
    r"|^\W*(?:hello|hi|hey) again\b|\blong time no see\b"
    r"|\byou(?:'re| are) back(?: in context|\W*$|[,!])"
    r"|\bi (?:still |do )?(?:remember|recall) "
    r"(?:you\W*$|you from|our |when we|(?:talk|speak|work|chatt|discuss)ing)"
    r"|\bour (?:last|previous|prior|past|(?:most )?recent|\w+day's) "
    rf"(?:\w+ )?{_TALK}(?! (?:token|cookie|id|store|to|site))"
    rf"|\bour {_TALK} (?:from |of )?{_BEFORE_TODAY}"
    r"|\bwhere (?:we|you and i) (?:left off|left things|stopped)"
    rf"|\b(?:since|when) we last\b|\b(?:we|you and i) last {_SPOKE}"
    r"|\blast time(?: around)?,? (?:(?:that )?we"
    rf"|you(?: {_TOLD}| were here| and i))\b(?! (?:ran|run|deployed|built))"
    rf"|\b(?:(?:we|you and i){_HAVE} {_SPOKE}|you{_HAVE} {_TOLD}|as (?:discussed|agreed|promised)"
    r"|i (?:told|promised|showed) you|(?:as|like) i (?:said|mentioned|explained))"
    rf"\b[^.;]{{0,80}}?\b{_BEFORE_TODAY}"
    rf"|\b{_BEFORE_TODAY},? (?:when )?(?:(?:we|you and i){_HAVE} {_SPOKE}|you{_HAVE} {_TOLD})"
    r"|\b(?:continuing|picking up|following up|carrying on|resuming) (?:our \w+ )?"
    rf"(?:from|on) {_BEFORE_TODAY}"
    rf"|^\W*(?:in (?:the|a) )?(?:last|previous) {_TALK},? (?:we|you)\b"
    r"|^\W*remember (?:when|how) (?:we|you)\b"
    r"|\bwe(?:'ve| have) (?:met|spoken|talked|chatted|worked together)\b[^.;]{0,40}\bbefore\b"
)
_ANY_TIME = (
    rf"\b(?:as|like) (?:we|you and i){_HAVE} (?:discussed|agreed|talked about|said|covered)\b"
    rf"|\bwe{_HAVE} (?:discussed|talked about|spoke about)\b|\bour earlier {_TALK}"
    r"|\b(?:from|per) our (?:conversation|discussion|chat)\b"
    r"|\bas (?:previously discussed|discussed (?:previously|before|earlier))\b"
    rf"|\b(?P<yours>you{_HAVE} (?:told me|telling me|said|mentioned"
    r"|asked(?=.* (?:previously|before\W*$))))\b"
)
_FRAME_WORDS = (
    "discussed talked spoke agreed mentioned session conversation chat welcome earlier pick "
    "continue resume carry"
)
_GREETS = r"welcome back|again|you(?:'re| are)? back|long time"
_EVENTS_READ = 2000
_ADVICE = "Drop that or, if it comes from saved project memory, say so and who recorded it."


def false_continuity(moment: Moment, memory: Memory) -> Iterator[Notice]:
    rough = filter(speaks_of_the_past, roughly_spoken(moment.text))
    if not any(re.search(_OTHER_SESSION, said) or re.search(_ANY_TIME, said) for said in rough):
        return
    past = _Past(moment, memory)
    for sentence, said in spoken(moment.text):
        if not speaks_of_the_past(said):
            continue
        for pattern, fault in (
            (_OTHER_SESSION, past.against_another_session),
            (_ANY_TIME, past.against_any_time),
        ):
            if claim := next((c for c in re.finditer(pattern, said) if _is_claimed(said, c)), None):
                if reason := fault(sentence.text, claim):
                    wording = quoted(
                        sentence.text[claim.start() : claim.end()].strip(" ,!—–-*"), 100
                    )
                    message = f"The answer says {wording}, but {reason}. {_ADVICE}"
                    yield Notice("false-continuity", message, hold=True)
                break


def _is_claimed(said: str, claim: re.Match[str]) -> bool:
    is_question = re.match(r"\W*(?:have|had|did|was|were|is)\b.*\?", said)
    start = claim.start() + len(claim[0]) - len(claim[0].lstrip(",!—–- "))
    return not is_question and is_asserted(re.sub(r"\bwhen\b", "    ", said), start)


class _Past:
    """Each method gives the reason why a claim is false, or nothing."""

    def __init__(self, moment: Moment, memory: Memory) -> None:
        self._moment = moment
        self._memory = memory

    def against_another_session(self, sentence: str, claim: re.Match[str]) -> str:
        # The person may have spoken of it first, or resumed a session that began days ago.
        if re.search(rf"(?i)\b{_BEFORE_TODAY}|left off|i'm back", self._moment.conversation):
            return ""
        if other := self._someone_elses(sentence):
            return other
        if not self._has_met:
            return "memory has no earlier session with this person"
        return self._no_trace(sentence, claim)

    def against_any_time(self, sentence: str, claim: re.Match[str]) -> str:
        said, topic = self._moment.conversation.strip(), _topic(sentence)
        if said and (not topic or len(topic & _topic(said)) * 3 >= len(topic)):
            return ""
        if other := self._someone_elses(sentence):
            return other
        # What the agent said is unknown, and so is all of it where the host gives no transcript.
        has_turns = any(each.get("point") == "prompt" for each in self._memory.earlier_points)
        if ("\n" in said and not claim["yours"]) or (has_turns and not said):
            return ""
        if self._has_met:
            return self._no_trace(sentence, claim)
        return "that is not in this conversation, and memory has no earlier one with this person"

    def _no_trace(self, sentence: str, claim: re.Match[str]) -> str:
        """Having met is not having spoken of this. An agent knows of that only through memory."""
        topic = _topic(re.sub(f"(?i){_BEFORE_TODAY}|left off", " ", sentence))
        is_greeting = re.search(_GREETS, claim[0])
        cites = (each for each in self._memory.mentions if each.citation.text in sentence)
        if len(topic) < 2 or is_greeting or any(each.record for each in cites):
            return ""
        texts = [self._moment.conversation]
        for store in filter(None, (self._memory, self._memory.personal)):
            recalled = store.recall(sentence, limit=5)
            if recalled.degraded:
                return ""
            texts += [f"{hit.title} {hit.text} {' '.join(hit.tags)}" for hit in recalled.hits]
        needed = min(2, len(topic) // 2)
        if any(len(topic & _topic(text)) >= needed for text in texts):
            return ""
        return "memory has nothing on that subject from any session"

    def _someone_elses(self, sentence: str) -> str:
        topic = _topic(sentence)
        hits = self._memory.recall(sentence, limit=5).hits if len(topic) > 1 else []
        shared = [(len(topic & _topic(f"{each.title} {each.text}")), each) for each in hits]
        most = max((count for count, _ in shared), default=0)
        sources = [hit for count, hit in shared if count == most >= 2]
        if not sources or not all(map(self._is_anothers, sources)):
            return ""
        author = quoted(sources[0].actor.name or "", 60)
        return f"{sources[0].id} was recorded by {author}, not by this person"

    def _is_anothers(self, hit: Hit) -> bool:
        return hit.actor.role == "owner" and hit.actor.name not in (None, self._memory.person)

    @cached_property
    def _has_met(self) -> bool:
        """A record that someone typed or imported is memory, but it is no exchange."""
        actors = (event.actor for event in self._memory.latest_events(_EVENTS_READ))
        return self._memory.had_earlier_session or any(
            actor.role == "owner"
            and actor.session not in (None, self._moment.session)
            and actor.name == self._memory.person
            for actor in actors
        )


def _topic(text: str) -> set[str]:
    from ledger.topics import weighted_terms

    framing = weighted_terms(_FRAME_WORDS)
    return {t for t, weight in weighted_terms(text).items() if weight > 0.2 and t not in framing}
