"""Which personal facts a prompt calls for."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from ledger import Hit, Record, Section
from ledger.text.lexicon import words

if TYPE_CHECKING:
    from ledger import Memory

_READ = 2000
_SHORT = 8
_UNASKED_SHOWN = 5
_CUES = words("my me mine myself remember recall remind")
# The words of the request itself, which leave its topic.
_ASKING = words(
    "remember remembered recall recollect remind know tell told say said mention mentioned list "
    "show "
    "give saved stored noted kept learned learnt shared memory memories fact facts note notes "
    "personal information info details everything anything something things stuff please got far "
    "hey hi hello thanks thank ok okay yes yeah sure continue go ahead good great file record"
)
_NAME = r"(?<![.!?\n] )(?<!^)\b[A-Z][^\W\dA-Z_]+\b|\b[A-Z][^\W\dA-Z_]+(?=['’]s\b)"


def facts_for(prompt: str, own: Memory) -> Section | None:
    prompt = prompt[:_READ].strip()
    said = re.findall(r"\w+", prompt.lower())
    is_short = len(said) <= _SHORT
    if not (is_short or "?" in prompt or _CUES.intersection(said) or re.search(_NAME, prompt)):
        return None
    facts = own.records("fact", "active")
    topic = " ".join(word for word in said if word not in _ASKING)
    if asked := _asked_for(prompt, topic, facts):
        return _all_of(asked, len(facts), own)
    touched = _touched_on(prompt, topic, facts)
    hits = [_hit(each, "the prompt touches on it") for each in touched[-_UNASKED_SHOWN:]]
    omitted = len(touched) - len(hits)
    return Section("Personal facts", hits, omitted=omitted, more="ledger facts") if hits else None


def _asked_for(prompt: str, topic: str, facts: list[Record]) -> list[Record]:
    from ledger.topics import about, ideas, terms_of

    wanted = ideas(topic)
    found = about(topic, facts) if wanted else facts
    if not found:
        return []
    has = terms_of(found[0])
    lacking = sum(has.isdisjoint(idea) for idea in wanted)
    if not wanted and not re.search(r"(?i)\b(?:me|my|i|remember|recall|facts|memories)\b", prompt):
        return []
    if lacking > 2:
        return []
    from ledger.intent import guard_intent

    intent = guard_intent(prompt)
    # "Birthday parser" is a topic too, but not one that these facts are about.
    is_question = "?" in prompt or len(prompt.split()) > len(wanted) + 1
    if wanted and not lacking:
        return found if intent != "capability" or is_question else []
    is_personal = intent == "personal" and is_question
    return found if is_personal or (intent == "ask" and not wanted) else []


def _touched_on(prompt: str, topic: str, facts: list[Record]) -> list[Record]:
    """Facts that share a person's name, "my something", or two telling words with the prompt."""
    from ledger.stack import technology
    from ledger.topics import ideas, terms_of, weighted_terms

    names = {name for name in re.findall(_NAME, prompt) if not technology(name)}
    names = {name for name in names if 1.0 in weighted_terms(name).values()}
    owned = ideas(" ".join(re.findall(r"(?i)\bmy (\w+)", prompt)))
    telling = {term for term, weight in weighted_terms(topic).items() if weight == 1.0}
    scored = []
    for fact in facts:
        text = fact.text or fact.title
        shared = len(telling & terms_of(fact))
        is_named = not names.isdisjoint(re.findall(r"\w+", text))
        theirs = weighted_terms(" ".join(re.findall(r"(?i)\bmy (\w+)", text)))
        is_mine = any(theirs.get(term) == 1.0 for idea in owned for term in idea)
        scored.append(shared + is_named + is_mine)
    most = max(scored)
    return [fact for fact, score in zip(facts, scored, strict=True) if score == most >= 2]


def _all_of(asked: list[Record], total: int, own: Memory) -> Section:
    """The budget decides how many fit, and the core says how many did not."""
    hits = [_hit(each, "the prompt asks for it") for each in asked if not own.was_shown(each)]
    earlier = len(asked) - len(hits)
    line = f"Asked for: {len(asked)} of the {total} that the user has saved."
    if earlier:
        line += f" You were shown {earlier} of them earlier; `ledger facts` lists all."
    return Section("Personal facts", hits, [line], priority=10, more="ledger facts")


def _hit(fact: Record, why: str) -> Hit:
    return Hit.of(fact, why=why, personal=True)
