"""Whether a sentence treats a task as still to come: it waits on it, or gives it work.

The evidence is grammar: the tense and mood of the verb that governs the id, and whether the id is
that verb's subject, its object, or the place where it happens.
"""

import re
from typing import Literal

from ledger_checks.wording import verbs
from ledger_checks.wording.clauses import OTHER, Reading, plain, without_brackets
from ledger_checks.wording.governors import Governor, governor_of
from ledger_checks.wording.verbs import base_of, is_adverb, is_command, is_past, words

Leaning = Literal["waits", "works"]

# "on the X migration", "on the completion of X"
_ARTICLE = (
    r"(?: (?:the |a |an )?(?:\w+ )?(?:completion|landing|outcome|results?|merge|rest|remainder|"
    r"end|delivery|scope|part|half|work|subtask|child|migration|pr|branch) (?:of|in|on|for|under))?"
    r"(?: (?:the|a|an|our|both|either|same|existing|upcoming|pending|open|new|next|planned))*$"
)
_WAITS_ON = re.compile(
    r"\b(?:(?:depend(?:s|ing|ent|ency|encies)?|contingent|conditional|hinges?|predicated) (?:up)?on|"
    r"(?:blocked|gated|held up|stalled|stuck|held|parked|queued|sequenced) (?:by|on|behind)|"
    r"(?:block|gate|queue|sequence)s?(?: \w+){0,4} (?:on|behind)|"
    r"(?:wait(?:s|ing)?|hold(?:s|ing)?(?: off)?) (?:for|on)|await(?:s|ing)?|pending|subject to|"
    r"requires?|requiring|needs?|(?:blocker|prerequisite|dependency) (?:is|remains)|until|till)"
    + _ARTICLE
)
_WHEN = re.compile(r"\b(once|when|whenever|after|as soon as|before|if|unless|provided)" + _ARTICLE)
_ARRIVES = re.compile(
    r"(?:'s )?(?:\w+ ){0,3}?(?:(?:is|are|has|have|gets?) (?:been |\w+ly )?(?:\w+ed|done|complete|"
    r"ready|in|out|live|built)|(?:land|ship|merge|close|complete|finish|wrap|deliver|arrive)(?:e?s)?|"
    r"goes (?:in|out|live))\b"
)
_STILL_OPEN = re.compile(
    r"(?:'s \w+ |, which |[:—] )?(?:(?:is|are|remains?|stays?) )?(?:(?:still|currently|now) )?"
    r"(?:open|pending|outstanding|ongoing|unfinished|incomplete|under ?way|blocked|blocking|wip|"
    r"in (?:progress|flight|review)|to ?do|(?:up )?next(?! to)|being \w+|scheduled|planned|due|"
    r"(?:not|yet to)(?: yet| be| been)* (?:done|finished|started|merged|closed|complete|land)\w*|"
    r"(?:has|have) (?:not|yet to)(?: yet| been)* (?:land|ship|merg|start|finish|clos|complet)\w*|"
    r"(?:a|the|our) (?:\w+ )?(?:prerequisite|blocker|dependency|precondition)|blocks|gates|"
    r"(?:comes?|goes|go|lands?) (?:first|before)|first(?= ,|$)|required(?= before| first|$))\b"
)
_PLACE = re.compile(
    r"\b(in|into|inside|within|under|via|through|to|onto|on|by|with|alongside|for|during|against|"
    r"as(?= (?:\w+ ){0,2}(?:part|subtask|child) of)|as(?=$))" + _ARTICLE
)
_BARE_OBJECT = re.compile(r"(?: (?:up|off|out|on))?" + _ARTICLE)
_TAKEN_ON = words(
    "finish complete implement do start begin resume continue pick tackle land ship deliver close "
    "execute work wrap assign dispatch schedule prioritize prioritise claim take kick finalize "
    "finalise resolve address handle merge expand widen split give hand get delegate have let ask"
)
_STRETCHED = re.compile(r"(?:'s (?:scope|\w+ criteria)|(?:'s )?(?:\w+ )?(?:to|so|with|by)\b)")
_PROMISES = re.compile(
    r"(?:will|ll|shall|should|must|can|(?:is|are) (?:going|meant|supposed|expected|about|set) to|"
    r"(?:is|are|has|have|needs?|ought) to|needs?|to(?= \w+ (?:the|a|an)\b)|"
    r"is (?:where|responsible|the (?:\w+ )?(?:place|home|vehicle|ticket|task) (?:for|to))) ?(\w*)"
)
_SUBJECT_ENDS = re.compile(r"(?:^|,|\b(?:and|then|that|so|while|since|as|think|where|meanwhile))$")
_NOUN_AFTER = re.compile(r"(?:'s )?(?:(?:migration|work|pr|branch|task|ticket|owner|change)s? )?")
_WAIT_LABEL = re.compile(
    r"\b(?:depends?(?: on)?|dependenc(?:y|ies)|deps|blocked (?:by|on)|blockers?|pre ?req\w*|"
    r"requires|needs|wait(?:s|ing)? (?:on|for)|gated (?:on|by)|preconditions?|after|pending|"
    r"must \w+ first)(?: (?:the following|these|tasks?|issues?|first))*$"
)
_WORK_LABEL = re.compile(
    r"\b(?:to ?do|next(?: steps?| up)?|remaining(?: \w+)?|in progress|tracked (?:in|by|under)|"
    r"tracking|assigned to|vehicle|target|lands in|upcoming(?: \w+)?|action items|owner|"
    r"(?:work|tasks) to \w+|(?:execution|work) order|open (?:tasks|work|items))$"
)
_HISTORY_LABEL = re.compile(
    r"\b(?:related|references?|see also|background|context|history|prior|previous|earlier|done|"
    r"completed|closed|shipped|landed|merged|fixed|resolved|finished|delivered|discovered|found|"
    r"sources?|origin|changelog|examples?|evidence|so far|builds on|links)\b"
)
_SOURCES = words(
    "discussion notes note pattern approach design comment comments review analysis description "
    "bug regression example findings decision reasoning rationale details spec convention as "
    "thanks due similar compared prior related addition response contrast like unlike according "
    "consistent line compatible conflict conflicts regressions tests test coverage"
)


def leaning_of(reading: Reading) -> Leaning | None:
    """Call it for a sentence that does not say that the task is over."""
    if reading.sentence.block.is_code or reading.after.endswith("?"):
        return None
    before = _without_insertion(reading.clause_before)
    if _waits(reading, before):
        return "waits"
    if _is_subject_of_work(reading, before) or _is_given_work(reading, before):
        return "works"
    return None if before not in ("", "the") else _by_position(reading)


def _without_insertion(clause: str) -> str:
    """ "Depends, for now, on" reads as "depends on"."""
    return re.sub(r" , (?:\w+ ){1,3},(?= \w+$)", "", clause)


def _waits(reading: Reading, before: str) -> bool:
    after = reading.clause_after
    if _STILL_OPEN.fullmatch(reading.aside):
        return True
    if _STILL_OPEN.match(after) and (_is_subject(before) or after.startswith(", which")):
        return not _is_reported(before)
    if cue := _WAITS_ON.search(before):
        lead = before[: cue.start()].split()
        if cue[0].startswith(("until", "till")):
            return not _tells_of_the_past(lead, after)
        return not _is_past_or_denied(lead) and not _names_its_product(cue[0], after)
    if cue := _WHEN.search(before):
        lead = before[: cue.start()].split()
        if _tells_of_the_past(lead, after):
            return False
        if _ARRIVES.match(after) or re.match(r"[a-z]+[^s\W]s (?:the|a|an|its)\b", after):
            return True
        main_clause = lead or after.partition(",")[2].split()
        governor = governor_of(main_clause)
        return cue[1] == "after" and governor is not None and governor.is_ahead
    return False


def _names_its_product(cue: str, after: str) -> bool:
    """ "Needs the X helper, added last week" is about what the task left behind."""
    return "the" in cue.split() and any(map(is_past, after.split()[:4]))


def _is_past_or_denied(lead: list[str]) -> bool:
    recent = set(lead[-3:])
    is_past_tense = recent & {"was", "were", "had", "did", "previously", "originally", "used"}
    return bool(is_past_tense or recent & verbs.NEGATIONS or lead[:1] in (["nothing"], ["none"]))


def _tells_of_the_past(lead: list[str], after: str) -> bool:
    following = [word for word in after.split() if not is_adverb(word)][:1]
    if following and is_past(following[0]):
        return True
    governor = governor_of(lead)
    return governor is not None and governor.is_past


def _is_reported(before: str) -> bool:
    return any(is_past(word) for word in before.split()[-3:])


def _is_subject(before: str) -> bool:
    return _SUBJECT_ENDS.search(re.sub(r" ?\b(?:the|both|only|now|also)$", "", before)) is not None


def _is_subject_of_work(reading: Reading, before: str) -> bool:
    after = reading.clause_after
    if after.startswith(", which "):
        after = after.removeprefix(", which ")
        return after.startswith(("will", "is going to"))
    if not _is_subject(before) or _is_reported(before):
        return False
    noun = _NOUN_AFTER.match(after)
    rest = after[noun.end() if noun else 0 :].split()
    if "already" in rest[:2] or verbs.NEGATIONS & set(rest[:3]):
        return False
    rest = [word for word in rest if not is_adverb(word)]
    if promise := _PROMISES.match(" ".join(rest)):
        return promise[1] not in ("have", "serve", "show", "explain", "tell") and not (
            promise[1] == "be" and base_of(" ".join(rest[2:3])) in verbs.CONSULTING
        )
    verb = rest[0] if rest else ""
    if verb in ("is", "are") and rest[1:] and rest[1].endswith("ing"):
        verb = rest[1]
    base = base_of(verb) if verb.endswith(("s", "ing")) else None
    is_work = base is not None and base != verb and base not in verbs.CONSULTING
    return is_work and len(rest) > 1 and not _is_filed_as_history(reading)


def _is_given_work(reading: Reading, before: str) -> bool:
    if place := _PLACE.search(before):
        lead = before[: place.start()].split()
        if lead and (lead[-1] in _SOURCES and place[1] not in ("under", "via", "as", "into")):
            return lead[-1] in ("tests", "test", "coverage") and place[1] in ("in", "to")
        governor = governor_of(lead) if lead else _fronted(reading)
        if governor is None:
            is_channel = place[1] in ("under", "via", "as") and bool(
                lead or reading.before != before
            )
            return is_channel and not _has_past(reading) and not _is_filed_as_history(reading)
        return governor.places_work(place[1]) and not _is_described(reading.clause_after)
    lead = _BARE_OBJECT.sub("", f" {before}", count=1).split()
    governor = governor_of(lead)
    if governor is None or not governor.is_ahead or governor.denied or governor.distance:
        return False
    if governor.verb in ("extend", "use", "reuse", "update", "amend", "grow", "broaden"):
        return not before.endswith("the") and _STRETCHED.match(reading.clause_after) is not None
    return governor.verb in _TAKEN_ON and not reading.clause_after.startswith("'s")


def _is_described(after: str) -> bool:
    """ "To the table X added": the id opens a clause of its own, about the past."""
    return any(map(is_past, after.split()[:1]))


def _fronted(reading: Reading) -> Governor | None:
    """ "Under X, add the trigger": the verb comes afterwards."""
    after = reading.clause_after
    main_clause = after.partition(",")[2] if "," in after.split()[:4] else after.lstrip(": ")
    return governor_of(main_clause.split()[:4])


def _has_past(reading: Reading) -> bool:
    return any(map(is_past, without_brackets(f"{reading.before} {reading.after}").split()))


def _is_filed_as_history(reading: Reading) -> bool:
    return any(_HISTORY_LABEL.search(label) for label in _labels(reading)[:2])


def _labels(reading: Reading) -> list[str]:
    """With the label on its own line, as in "Depends on: X"."""
    own = re.search(r"([^:;(,—]*) [:—](?: the)?$", without_brackets(reading.before))
    labels = [own[1].strip()] if own else []
    return [*labels, *(without_brackets(label).rstrip(" :") for label in reading.labels)]


def _by_position(reading: Reading) -> Leaning | None:
    """No verb governs it: it is an item of a list, a cell, a label, or in brackets."""
    block, after = reading.sentence.block, reading.clause_after.split()
    said = [word for word in after if word.isalnum() and not is_adverb(word)]
    if said and is_past(said[0]):
        return None
    host = reading.before.rpartition("(")[0] if after[:1] == [")"] else ""
    for label in _labels(reading)[: 1 if host else 2]:
        if _WAIT_LABEL.search(label) and not host:
            return None if _is_past_or_denied(label.split()) else "waits"
        if _HISTORY_LABEL.search(label):
            return None
        if _WORK_LABEL.search(label) and not host:
            return "works"
    if host:
        is_last = after == [")"] or after[1] in (",", "and", ";")
        return "works" if is_last and _is_step(without_brackets(host)) else None
    if reading.before.endswith((":", "—", "→")) and not after:
        return "works" if _is_step(reading.before) or _is_numbered(reading.before) else None
    if reading.before and not _is_numbered(reading.before):
        return None
    steps = [" ".join(said), *map(plain, block.row)]
    return "works" if block.ticked is False or any(map(_is_step, steps)) else None


def _is_numbered(text: str) -> bool:
    return re.fullmatch(r"(?:step|phase|wave|stage|then|first|next) ?\w* [:—,(]", text) is not None


def _is_step(text: str) -> bool:
    """An order to do something, with nothing in it that is already done."""
    clause = re.split(r"[;:] (?=\w)|, then ", text)[-1].split()
    governor = governor_of([word for word in clause if word.isalnum()])
    if governor is None or OTHER in clause or "from" in clause or "existing" in clause:
        return False
    is_order = is_command(clause) or governor.is_ahead
    return is_order and len(clause) > 1 and governor.places_work("in")
