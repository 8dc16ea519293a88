"""The role of an id in running text, by the tense and mood of the verb that governs it."""

import re

from ledger.text import lexicon
from ledger.text.lexicon import base_of, is_adverb, is_past, words
from ledger.text.mood import GoverningVerb, governor_of, is_past_or_denied, is_reported, is_subject
from ledger.text.roles.role import Role
from ledger.text.vicinity import OTHER, Reading

# What may stand between a preposition and its id: "on the X migration", "on the completion of X".
_UP_TO_THE_ID = (
    r"(?: (?:the |a |an )?(?:\w+ )?(?:completion|landing|outcome|results?|merge|rest|scope|part|"
    r"work|subtask|migration|pr|branch) (?:of|in|on|for|under))?"
    r"(?: (?:the|a|an|our|both|either|same|upcoming|pending|open|new|next|planned))*$"
)
_WAITS_ON = re.compile(
    r"\b(?:(?:depend(?:s|ing|ent|ency|encies)?|contingent|hinges?)(?: \w+ly| also)? (?:up)?on|"
    r"(?:blocked|gated|held up|stalled|stuck|queued) (?:by|on|behind)|"
    r"(?:wait(?:s|ing)?|hold(?:s|ing)?(?: off)?) (?:for|on)|await(?:s|ing)?|pending|"
    r"requires?|needs?|(?:blocker|prereq\w*|dependency) is|until|till?|"
    r"(?:un)?block(?:s|ing)|enables)" + _UP_TO_THE_ID
)
_WHEN = re.compile(
    r"\b(once|when|after|as soon as|before|if|unless|assuming|ahead of)"
    r"(?: (?:complet|finish|land|merg|shipp|clos)ing| (?:we|i) (?:ve|have) \w+)?" + _UP_TO_THE_ID
)
_ARRIVES = re.compile(
    r"(?:'s )?(?:\w+ ){0,3}?(?:(?:is|are|has|have|gets?) (?:been |\w+ly )?"
    r"(?:\w+ed|done|complete|ready|in|out|live|built|available)|goes (?:in|out|live)|"
    r"(?:land|ship|merge|close|complete|finish|arrive|exist)(?:e?s)?)\b"
    r"|[a-z]{2,}[^s\W]s(?: the\b| an?\b| its\b| ,|$)"
)
_STILL_OPEN = re.compile(
    r"(?:, which )?(?:(?:is|are|remains?) (?:(?:still|currently|now) )?|still |not yet )"
    r"(?:open|pending|outstanding|unfinished|under ?way|blocked|blocking|in (?:progress|flight|"
    r"review)|next(?! to)|being \w+|scheduled|planned|not(?: yet)? (?:done|ready|\w+ed)|"
    r"(?:a|the|our) (?:\w+ )?(?:prerequisite|blocker|dependency)|"
    r"(?:required|needed) (?:before|first))\b"
    r"|(?:must|has to|needs to) (?:be (?:\w+ed|done|complete)|land|complete|ship) (?:first|before)"
    r"|(?:has|have) not(?: yet| been)* (?:land|ship|merg|start|finish)ed"
    r"|(?:blocks|gates|unblocks|(?:comes|goes|lands) (?:first|before)|first$)\b"
)
_PROMISE = re.compile(
    r"(?:will|ll|shall|should|must|may|needs?|(?:is|are) (?:going|meant|supposed|expected) to|"
    r"(?:is|are|has|have) to|is where)\b"
    r"(?! (?:not|no|have \w+ed|have been|be enough|serve|show|explain))"
)
_PLACE = re.compile(
    r"\b(in|into|inside|within|under|via|through|to|onto|on|by|with|alongside|for|during|against|"
    r"part(?= of))(?:(?<=part) of)?" + _UP_TO_THE_ID
)
_RANGE = re.compile(rf"{OTHER} (?:through|to)$")
_CHANNELS = ("under", "via", "through", "part")
_BARE_OBJECT = re.compile(r"(?: (?:up|off|out|on))?" + _UP_TO_THE_ID)
_ITS_WORK = re.compile(r"(?:'s )?(?:migration|work|pr|branch|scope|task|ticket|change)s?\b ?")
_TO_WHAT_END = re.compile(r"(?:migration )?(?:to|so|with|by)\b")
_TAKEN_ON = words(
    "finish complete implement do start begin resume continue pick tackle land ship deliver close "
    "execute work wrap assign dispatch schedule prioritize prioritise claim take resolve address "
    "handle merge expand split delegate unblock"
)
# Their object exists already, so "the shim in X" is what X left, and not where the work goes.
_PRESUPPOSING = words(
    "fix delete remove replace simplify patch refactor rework rewrite improve clean correct "
    "optimize optimise test investigate debug address resolve supersede cover fill"
)
# "The notes in X", "thanks to X": the preposition belongs to this word, not to the verb.
_SOURCES = words(
    "discussion notes note pattern approach design comment comments review analysis description "
    "bug regression example findings decision reasoning rationale details spec convention as "
    "one thanks due similar compared prior related addition like unlike according consistent "
    "up back"
)
_CHILD_OF = re.compile(r"^(?:(?:this|it) is )?(?:an? )?(?:child|subtask|part) of(?: the)?$")
_SETTLES = re.compile(r"(?:this|it)(?: \w+)? (?:closes|resolves|completes|implements|addresses)$")
_LONGEST_NAME = 6


def role_by_grammar(reading: Reading) -> Role | None:
    before, after = reading.clause_before, reading.clause_after
    if after.startswith(")") and reading.before.endswith("("):
        # "Depends on the schema work (X)" is read as "depends on X".
        return _by_its_name(reading)
    if _CHILD_OF.search(before):
        return Role("works", False, "child")
    if _SETTLES.match(before):
        return Role("works", True, "settles")
    return _waits(before, after) or _does_work(reading) or _is_given_work(reading)


def _by_its_name(reading: Reading) -> Role | None:
    host = reading.before[:-1].split()
    after = reading.clause_after[1:].strip()
    for end in reversed(range(max(0, len(host) - _LONGEST_NAME), len(host))):
        if is_past(host[end]) or host[end] in lexicon.PREPOSITIONS | {",", ";"}:
            break
        lead = " ".join(host[:end])
        if lead and not re.search(r"\b(?:needs?|requires?)$", lead) and _waits(lead, after):
            return Role("waits", True, "waits for a name")
    return _waits("", after) if len(host) <= _LONGEST_NAME else None


def _waits(before: str, after: str) -> Role | None:
    is_about_it = (is_subject(before) or after.startswith(", which")) and not is_reported(before)
    if is_about_it and _STILL_OPEN.match(after):
        return Role("waits", True, "called open")
    if cue := _WAITS_ON.search(before):
        lead = before[: cue.start()].split()
        if cue[0].startswith(("until", "til")):
            return None if _tells_of_the_past(lead, after) else Role("waits", True, "until")
        # "Needs the X helper, added last week" names what it left.
        is_product = "the" in cue[0].split() and any(map(is_past, after.split()[:4]))
        return None if is_past_or_denied(lead) or is_product else Role("waits", True, "waits on")
    if not (cue := _WHEN.search(before)):
        return None
    lead = before[: cue.start()].split()
    if _tells_of_the_past(lead, after):
        return None
    if _ARRIVES.match(after) or (" " in cue[0].removeprefix(cue[1]) and not _is_told(lead)):
        return Role("waits", True, "condition")
    # "After X" can also mean "since X", so it takes an order or a promise to be a wait.
    governor = governor_of(lead or after.partition(",")[2].split()[:4])
    if governor and governor.is_ahead and (cue[1] in ("after", "ahead of") or governor.denied):
        return Role("waits", True, "order")
    return None


def _is_told(lead: list[str]) -> bool:
    return any(map(is_past, lead[-2:]))


def _tells_of_the_past(lead: list[str], after: str) -> bool:
    following = [word for word in after.split() if not is_adverb(word)][:1]
    if following and is_past(following[0]):
        return True
    governor = governor_of(lead or after.partition(",")[2].split()[:3])
    return governor is not None and governor.is_past


def _does_work(reading: Reading) -> Role | None:
    """It is the subject of a promise, or of work told in the present tense."""
    before, after = reading.clause_before, reading.clause_after
    if after.startswith((", which will", ", which is going to")):
        return Role("works", True, "promise")
    its_work = _ITS_WORK.match(after)
    rest = after[its_work.end() if its_work else 0 :].split()
    if not is_subject(before) or is_reported(before) or {"already", "not"} & set(rest[:4]):
        return None
    rest = [word for word in rest if not is_adverb(word)]
    if _PROMISE.match(" ".join(rest)) and not (rest[1:2] == ["where"] and reading.has_past):
        return Role("works", rest[0] != "may", "promise")
    # In "the X tests are good", what looked like its verb is a noun.
    if len(rest) < 2 or rest[1] in lexicon.AUXILIARIES:
        return None
    verb = rest[1] if rest[0] in ("is", "are") and rest[1].endswith("ing") else rest[0]
    base = base_of(verb) if verb.endswith(("s", "ing")) else None
    if base in (None, verb) or base in lexicon.CONSULTING:
        return None
    return Role("works", verb.endswith("ing"), "present tense")


def _is_given_work(reading: Reading) -> Role | None:
    before, after = reading.clause_before, reading.clause_after
    if (place := _PLACE.search(before)) and not _RANGE.search(before):
        lead = before[: place.start()].split()
        if _is_the_place(reading, lead, place[1]):
            is_plain = place[1] in (*_CHANNELS, "into") or not after or bool(_ITS_WORK.match(after))
            return Role("works", is_plain or not after[0].isalpha() or after[:3] == "of ", "place")
        return None
    governor = governor_of(_BARE_OBJECT.sub("", f" {before}", count=1).split())
    if governor is None or not governor.is_ahead or governor.denied or governor.distance:
        return None
    is_extended = governor.verb in ("extend", "use", "amend") and _TO_WHAT_END.match(after)
    if is_extended or (governor.verb in _TAKEN_ON and not after.startswith(("'s", "as "))):
        return Role("works", True, "taken on")
    return None


def _is_the_place(reading: Reading, lead: list[str], preposition: str) -> bool:
    if lead and lead[-1] in _SOURCES and preposition not in (*_CHANNELS, "into"):
        return False
    if preposition in ("in", "inside", "within") and _is_what_it_left(reading, lead):
        return False
    has_lead = any(word.isalnum() and not is_adverb(word) for word in lead)
    governor = governor_of(lead) if has_lead else _elsewhere(reading)
    relative = next((n for n, word in enumerate(lead) if word in ("that", "which")), 0)
    if governor and governor.time == "present" and relative and preposition in _CHANNELS:
        # The verb of "add a light for jobs that are late, under X" is the first.
        return _is_the_place(reading, lead[:relative], preposition)
    if governor is None or (governor.time == "present" and preposition == "part"):
        has_topic = bool(lead) or reading.before != reading.clause_before
        return preposition in _CHANNELS and has_topic and not reading.has_past
    # In "add it to the table X made", the id opens a clause of its own.
    opens_a_clause = any(map(is_past, reading.clause_after.split()[:1]))
    return governor.places_work(preposition) and not opens_a_clause


def _is_what_it_left(reading: Reading, lead: list[str]) -> bool:
    """As in "fix the race in X" and "in X's parser". A promise to fix it in X is another matter."""
    after = reading.clause_after
    if _ITS_WORK.match(after):
        return False
    governor = governor_of(lead)
    if governor is None or governor.verb not in _PRESUPPOSING:
        return after.startswith("'s ")
    governed = lead[len(lead) - governor.distance :]
    return governed[:1] in (["the"], ["a"], ["an"]) and not {"will", "ll", "to"}.intersection(
        lead[:4]
    )


def _elsewhere(reading: Reading) -> GoverningVerb | None:
    """The verb of "under X, add the trigger", and of "add the trigger (under X)"."""
    after = reading.clause_after
    if after.startswith(")"):
        return governor_of(reading.before.rpartition("(")[0].split())
    main_clause = after.partition(",")[2] if "," in after.split()[:4] else after.lstrip(": ")
    return governor_of(main_clause.split()[:4])
