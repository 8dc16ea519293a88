"""Whether a clause gives a task work: as the doer, as the place for it, or as the thing to do."""

import re

from ledger.text import lexicon
from ledger.text.lexicon import base_of, is_adverb, is_command, is_past, words
from ledger.text.mood import (
    Governor,
    governor_of,
    is_past_or_denied,
    is_reported,
    is_subject,
)
from ledger_checks.wording.clauses import Reading
from ledger_checks.wording.timing import is_dated_ahead
from ledger_checks.wording.waiting import UP_TO_THE_ID

_PLACE = re.compile(
    r"\b(in|into|inside|within|under|via|through|to|onto|on|by|with|alongside|for|during|against|"
    r"as|part(?= of))(?:(?<=part) of)?" + UP_TO_THE_ID
)
_CHANNELS = ("under", "via", "through", "part")
_BARE_OBJECT = re.compile(r"(?: (?:up|off|out|on)| the (?:scope|rest) of)?" + UP_TO_THE_ID)
_TAKEN_ON = words(
    "finish complete implement do start begin resume continue pick tackle land ship deliver close "
    "execute work wrap assign dispatch schedule prioritize prioritise claim take kick finalize "
    "finalise resolve address handle merge expand widen broaden split give hand get delegate "
    "unblock knock chase reprioritize reprioritise"
)
# Their object exists already, so "the shim in X" is what X left, and not where the work goes.
_PRESUPPOSING = words(
    "fix delete remove replace simplify supersede cover fill close patch refactor rework rewrite "
    "improve clean tidy correct repair optimize optimise test investigate debug address resolve"
)
# In the present tense these tell what its code does, and not what it is going to do.
_BEHAVES = words("document record make store log load run save send open give leave")
_THROUGH_ONE = re.compile(r"\b(?:of|in|via|through|with|using|as|by) an?$")
_MAKES_A_NEW_ONE = re.compile(r"(?:migration|subtask|pr|commit|patch|follow up)\b")
_READY = words("ready complete finished in out live available responsible a")
_AS_A_SOURCE = re.compile(
    r"as (?:an?|the) (?:\w+ )?(?:example|template|model|guide|reference)|a (?:read|look|skim)\b"
)
_LEFT_TO_OTHERS = re.compile(r"\w+ an? (?:\w+ )?(?:follow up|bug|regression)\b")
_STRETCHED = words("extend use reuse update amend grow")
_TO_WHAT_END = re.compile(
    r"(?:'s (?:scope|\w+ criteria)|(?:to|so|with|by|for(?! reference)|as the vehicle)\b)"
)
_WHOEVER = re.compile(
    r"\b(?:who(?:ever)? (?:takes|picks up|owns|does|implements|works on)|"
    r"(?:agent|person|engineer|team|developer|someone) (?:working on|assigned to|on|doing|take))$"
)
_TAKES = re.compile(r"\b(?:takes|picks up|tackles|claims|am on)$")
_NOT_BEGUN = re.compile(r"\b(?:have|has) not (?:yet )?(?:started|finished|begun|merged)(?: on)?$")
_POINTS_AT = re.compile(r"\b(?:point|refer|link|relate|date)(?:s|ing)?(?: back)?$|\ba follow up$")
_SETTLES = re.compile(r"^(?:this|it)(?: \w+)? (?:closes|resolves|completes|implements|finishes)$")
_BESIDE = re.compile(
    r"\b(?:(?:in parallel|concurrently|in (?:lock)?step|in tandem) (?:with|to)|"
    r"at the same time as|(?:track|monitor|watch) (?:the )?progress (?:on|of|in))$"
)
_ITS_DUTY = re.compile(r"'s (?:to do|job|responsibility|remit|territory|problem|concern)\b")
_PROMISES = re.compile(
    r"(?:will|ll|shall|should|must|can|would(?= be (?:the|a) (?:\w+ )?(?:place|home))|"
    r"(?:is|are) (?:going|meant|supposed|expected|about|set) to|"
    r"(?:is|are|has|have|needs?|ought) to|needs?|to(?= \w+ (?:the|a|an)\b)|"
    r"(?:is|remains) (?:where|responsible|"
    r"the (?:\w+ )?(?:place|home|vehicle|ticket|task) (?:for|to|where)))\b ?(\w*)"
)
_VEHICLE = re.compile(r"(?:'s )?(?:(?:migration|work|pr|branch|task|ticket|owner|change)s?\b)?")
_AS_A_MODEL = re.compile(r"\b(?:the ones?|(?:build on|from|like|than) the \w+)$")
_ITS_WORK = re.compile(
    r"(?:'s )?(?:migration|work|pr|branch|scope|change|acceptance|to do|instead|too|as well)"
)
# "The notes in X", "thanks to X": the preposition belongs to this word, not to the verb.
_SOURCES = words(
    "discussion notes note pattern approach design comment comments review analysis description "
    "bug regression example findings decision reasoning rationale details spec convention as "
    "thanks due similar compared prior related addition response contrast like unlike according "
    "consistent line compatible conflict conflicts regressions gap typo mistake flaw oversight todo"
)


def does_work(reading: Reading, before: str) -> bool:
    """It is the subject of a promise, or of work told in the present tense."""
    after = reading.clause_after
    if after.startswith(", which "):
        return after.startswith((", which will", ", which is going to"))
    if _ITS_DUTY.match(after):
        return not is_past_or_denied(before.split())
    rest = _after_its_noun(after)
    if not is_subject(before) or is_reported(before):
        return False
    if "already" in rest[:5] or "only" in rest[:3] or lexicon.NEGATIONS & set(rest[:3]):
        return False
    if _LEFT_TO_OTHERS.match(after):
        return False
    if is_dated_ahead(f"{before} {after}") and not reading.has_past:
        return True
    rest = [word for word in rest if not is_adverb(word)]
    if promise := _PROMISES.match(" ".join(rest)):
        if " where" in promise[0] and "will" not in rest and any(map(is_past, rest[2:])):
            return not lexicon.PRESENT_BE.isdisjoint(rest[1:]) or "gets" in rest
        if promise[1] == "be" and rest[1] == "be":
            return _will_be_worked_on(rest[0], "".join(rest[2:3]))
        if promise[1] == "have":
            return rest[0] == "will" and any(map(is_past, rest[2:3]))
        return promise[1] not in ("serve", "show", "explain", "tell")
    # In "the X tests are good", what looked like its verb is a noun.
    if len(rest) < 2 or rest[1] in lexicon.PRESENT_BE | lexicon.PAST_AUXILIARIES | lexicon.MODALS:
        return False
    verb = rest[1] if rest[0] in ("is", "are") and rest[1].endswith("ing") else rest[0]
    base = base_of(verb) if verb.endswith(("s", "ing")) else None
    return base not in (None, verb) and base not in lexicon.CONSULTING | _BEHAVES


def _will_be_worked_on(modal: str, complement: str) -> bool:
    """As in "will be merged" and "should be ready", unlike "should be enough"."""
    if is_past(complement) or complement.endswith("ing"):
        return modal != "can" and base_of(complement) not in lexicon.CONSULTING
    return complement in _READY or (modal in ("will", "would") and complement in ("the", "where"))


def is_given_work(reading: Reading, before: str) -> bool:
    if _is_asked_to_act(reading, before):
        return True
    if _THROUGH_ONE.search(before) and _MAKES_A_NEW_ONE.match(reading.clause_after):
        return not reading.has_past and not is_past_or_denied(before.split()[:-1])
    if place := _PLACE.search(before):
        preposition = "part" if re.match(r"as .* of", place[0]) else place[1]
        return _is_the_place(reading, before[: place.start()].split(), preposition)
    governor = governor_of(_BARE_OBJECT.sub("", f" {before}", count=1).split())
    if _NOT_BEGUN.search(before):
        return True
    if _TAKES.search(before) and reading.clause_after.split()[:1] in ([], [","], ["and"]):
        return not reading.has_past
    if governor is None or not governor.is_ahead or governor.denied or governor.distance:
        return False
    if _AS_A_SOURCE.match(reading.clause_after):
        return False
    if governor.verb in _STRETCHED:
        return _is_stretched(governor.verb, reading.clause_after)
    return governor.verb in _TAKEN_ON and not reading.clause_after.startswith("'s")


def _is_stretched(verb: str, after: str) -> bool:
    """To extend the X migration is more work for X. To extend the X helper is not."""
    rest = " ".join(_after_its_noun(after))
    is_the_task = not after or rest != after.removeprefix("'s ")
    if is_the_task and verb in ("extend", "amend", "grow"):
        return True
    return bool(_TO_WHAT_END.match(after) or _TO_WHAT_END.match(rest))


def _after_its_noun(after: str) -> list[str]:
    """In "the X migration will", the migration is X."""
    return _VEHICLE.sub("", after, count=1).split()


def _is_the_place(reading: Reading, lead: list[str], preposition: str) -> bool:
    if (
        lead
        and _SOURCES.intersection(lead[-1 - (lead[-1] == "left") :])
        and preposition not in (*_CHANNELS, "into")
    ):
        return False
    if lead[:1] in (["credit"], ["thanks"]) or _POINTS_AT.search(" ".join(lead)):
        return False
    if preposition in ("in", "inside", "within") and _is_what_it_left(reading, lead):
        return False
    if lead[-1:] == ["work"] and preposition == "on":
        preposition = "in"
    has_lead = any(word.isalnum() and not is_adverb(word) for word in lead)
    governor = governor_of(lead) if has_lead else _elsewhere(reading)
    if governor is None or (governor.time == "present" and preposition == "part"):
        has_topic = bool(lead) or reading.before != reading.clause_before
        return preposition in _CHANNELS and has_topic and not reading.has_past
    # In "add it to the table X made", the id opens a clause of its own.
    opens_a_clause = any(map(is_past, reading.clause_after.split()[:1]))
    return governor.places_work(preposition) and not opens_a_clause


def _is_what_it_left(reading: Reading, lead: list[str]) -> bool:
    """As in "fix the race in X" and "in X's parser". A promise to fix it in X is another matter."""
    after = reading.clause_after
    if after.startswith("'s ") and not _ITS_WORK.match(after):
        return True
    if _AS_A_MODEL.search(" ".join(lead)):
        return True
    governor = governor_of(lead)
    if governor is None or governor.verb not in _PRESUPPOSING or _ITS_WORK.match(after):
        return False
    governed = lead[len(lead) - governor.distance :]
    is_promised = governor.verb != "supersede" and {"will", "ll", "to"}.intersection(lead[:4])
    return governed[:1] == ["the"] and not is_promised


def _is_asked_to_act(reading: Reading, before: str) -> bool:
    """As in "let X add it", "we count on X to add it" and "whoever takes X"."""
    lead, rest = before.split(), _after_its_noun(reading.clause_after)
    if lead == ["move"] and rest[:1] == ["to"]:
        return True
    if _BESIDE.search(before) or _SETTLES.match(before):
        return not reading.has_past
    if re.search(r"\b(?:ask|tell|ping|get) the$", before) and rest[:1] == ["to"]:
        return True
    if _WHOEVER.search(before):
        return not any(map(is_past, rest[:2]))
    if not lead or is_past_or_denied(lead) or is_reported(before):
        return False
    if re.search(r"\b(?:let|have|make)(?: the)?$", before):
        return is_command(rest)
    if re.search(r"\bis (?:\w+ )?for$", before):
        return rest[:1] == ["to"]
    is_expected = re.search(
        r"\b(?:on|(?<!tests )for|(?:expect|ask|want|need|trust)s?|get|d like)$", before
    )
    return is_expected is not None and rest[:1] == ["to"] and is_command(rest[1:])


def _elsewhere(reading: Reading) -> Governor | None:
    """The verb of "under X, add the trigger", and of "add the trigger (under X)"."""
    after = reading.clause_after
    if after.startswith(")"):
        return governor_of(reading.before.rpartition("(")[0].split())
    main_clause = after.partition(",")[2] if "," in after.split()[:4] else after.lstrip(": ")
    return governor_of(main_clause.split()[:4])
