"""Recalls the few settled records that a prompt is about, whatever its wording."""

from __future__ import annotations

import math
import re
from itertools import dropwhile
from typing import TYPE_CHECKING

from ledger import Hit, Section, hookimpl
from ledger.text.small_talk import ACKNOWLEDGING, is_small_talk

if TYPE_CHECKING:
    from ledger import Memory, Moment, Record

_KINDS = ("decision", "incident", "lesson", "finding")
_CANDIDATES, _SHOWN = 8, 3
# A longer prompt is a specification or a pasted log, which other checks read.
_LONGEST_PROMPT, _LONGEST_BODY = 600, 6000
_IN_BODY, _ENOUGH, _SHARE_OF_BEST = 0.8, 0.26, 0.6
_LEAST_FOR_AN_ORDER, _UNSETTLED, _SHORT_LESSON = 1.5, 0.8, 25
_BEFORE_AN_ORDER = ACKNOWLEDGING | {"lets", "let's", "now", "also", "can", "could", "you"}
_ASKS_BACK = (
    r"(?i)\b(?:(?:did|have|had)(?:n['’]?t)? (?:we|you|i)(?: \w+)? (?:tr(?:y|ied)|consider\w*"
    r"|look(?:ed)? (?:at|into)|use[d]?|rule[d]? out|reject\w*|decided?|say|said|tell you|told you)"
    r"(?: about| on)?|why (?:not|don['’]?t we use))\b(?P<topic>[^?.\n]{2,200})"
)


@hookimpl
def on_decision_point(moment: Moment, memory: Memory) -> list[Section] | None:
    text = moment.text
    if moment.point != "prompt" or len(text) > _LONGEST_PROMPT or is_small_talk(text):
        return None
    if asked := re.search(_ASKS_BACK, text):
        from ledger.topics import telling_words

        # "Did we try this before?" names nothing, so the quotes need not be opened for it.
        return [_what_was_tried(asked, memory)] if telling_words(asked["topic"]) else None
    # Errors share most of their words, so those are matched by their fingerprints instead.
    if re.search(r"[a-z](?:Error|Exception):", text) or not memory.count(_KINDS):
        return None
    from ledger_checks.lessons.triggers import without_trifles

    found = about(without_trifles(text), memory, _KINDS, _is_an_order(text))
    hits = [hit for hit in found if _is_in_force(hit)]
    return [Section("May bear on this", hits[:_SHOWN], priority=33, passages=0)]


def _is_an_order(prompt: str) -> bool:
    from ledger.text.lexicon import is_command

    words = [*dropwhile(_BEFORE_AN_ORDER.__contains__, re.findall(r"[\w']+", prompt.lower()))]
    return is_command(words) and words[0] not in ("need", "want", "have")


def about(text: str, memory: Memory, kinds: tuple[str, ...], is_order: bool = False) -> list[Hit]:
    """Ranked by how much of the prompt each covers. A raw score says nothing across ledgers."""
    from ledger.topics import telling_weights

    weights = telling_weights(text)
    query = " ".join(word for word in text.split() if telling_weights(word))
    found = memory.recall(query, limit=_CANDIDATES, kind=kinds).hits if weights else []
    for hit in found:
        share = _covered(weights, hit, is_order) / (sum(weights.values()) + 1)
        hit.similarity = round(share * math.sqrt(hit.score / (found[0].score or 1)), 4)
    found = sorted(found, key=lambda hit: -hit.similarity)
    least = max(_ENOUGH, found[0].similarity * _SHARE_OF_BEST) if found else 0
    return [hit for hit in found if hit.similarity >= least]


def _covered(weights: dict[str, float], record: Record, is_order: bool) -> float:
    from ledger.topics import term_counts

    told = (each for each in record.fields.values() if isinstance(each, str))
    title = term_counts(record.title)
    body = term_counts(" ".join([record.text[:_LONGEST_BODY], record.reason or "", *told]))
    shared = {
        term: 1 if term in title else min(1, _IN_BODY + 0.2 * math.log(body[term]))
        for term in weights
        if term in title or term in body
    }
    # One everyday word, such as "commit", is in some record of every project.
    # An order is mostly routine, so there one rare word in a record's body is not enough either.
    least = _LEAST_FOR_AN_ORDER if is_order and title.keys().isdisjoint(shared) else 1
    is_chance = sum(weights[term] for term in shared) < least
    # A short lesson is all title, and one word of it says nothing of the sense that is meant.
    is_chance |= record.kind == "lesson" and len(shared) == 1 and len(body) < _SHORT_LESSON
    return 0 if is_chance else sum(weights[term] * place for term, place in shared.items())


def _is_in_force(hit: Hit) -> bool:
    if hit.kind == "finding":
        return hit.status == "open"
    # A rejected option is worth knowing. A rule that the owner dropped would only mislead.
    if hit.status == "rejected" and "captured" in hit.tags:
        return False
    return hit.status != "superseded" and not hit.missing_from_source and "noise" not in hit.tags


def _what_was_tried(asked: re.Match[str], memory: Memory) -> Section:
    """Asked outright, so finished work, commits and the owner's own words count too."""
    topic = asked["topic"]
    work = about(topic, memory, ("task", "journal", "plan"))
    said = about(topic, memory.quotes, ()) if memory.quotes else []
    for hit in said:
        hit.personal = True
    hits = [
        *about(topic, memory, _KINDS),
        *[*filter(_is_an_earlier_word, said)][:1],
        *(hit for hit in work if not (hit.is_gate_draft or "document" in hit.tags)),
    ]
    hits.sort(key=lambda hit: -hit.similarity * (1 if hit.kind in _KINDS else _UNSETTLED))
    # Said, so that the agent does not guess. "Did you…" is mostly about this session.
    is_of_the_past = re.match(r"(?i)\S+ we\b", asked[0])
    lines = ["Nothing close to that is on record."] if is_of_the_past and not hits else []
    return Section(
        "Decided or tried before", hits, lines, priority=29, most=_SHOWN, passages=0, is_answer=True
    )


def _is_an_earlier_word(hit: Hit) -> bool:
    return "quote" in hit.tags and not re.search(_ASKS_BACK, hit.text)
