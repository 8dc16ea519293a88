"""Whether a sentence takes a file or a symbol to exist, to be made, or to be gone."""

import re

from ledger.text.lexicon import CONDITIONS, MISSING, NOUN_NEGATIONS, any_of, words
from ledger.text.mood import governor_of
from ledger.text.vicinity import OTHER, Reading, plain, without_brackets

_MAKES = words(
    "create add write generate scaffold introduce draft make build emit produce define declare "
    "implement put place extract save export output store document record author touch set"
)
_MOVES = words("move rename extract split copy write save export output port convert log dump emit")
_NEEDS = words(
    "edit modify update change extend patch fix refactor rewrite adjust tweak amend rename move "
    "split reuse wrap see follow mirror copy port"
)
_JOINS = words("wire hook plug append insert integrate")
_MADE = r"(?:created|added|written|generated|introduced|produced|scaffolded)"
_CALLED_NEW = re.compile(
    r"\b(?:new|fresh|empty|proposed|future|planned|called|named|such as|example|say|mkdir(?: p)?)"
    r"(?: (?!in\b|to\b|from\b|of\b|for\b|on\b)\w+){0,2}(?: [,:(—]| at| in| under)?$"
)
_NEW_AFTER = re.compile(
    rf"(?:[,:—] )?(?:(?:which|that) )?(?:(?:is |as )?(?:a )?new\b|create\b|add$|"
    r"to (?:create|add)(?= [,;:)]|$)|"
    rf"(?:will|to|must|should|is to|needs to) be {_MADE}|is {_MADE}|(?:we|i) (?:will|ll) "
    r"(?:create|add|write)|will (?:hold|contain|house|define|export|provide))"
)
_NEW_LABEL = re.compile(r"\b(?:new|creat\w+|add|added|outputs?|deliverables?|proposed)\b")
_EDIT_LABEL = re.compile(r"\b(?:modif\w+|edit\w*|chang\w+|updat\w+|existing)\b")
_TO_EDIT = re.compile(
    r"(?:\w+ )?(?:files? )?(?:to )?(?:modif\w+|edit(?:ed)?|change|updated?|existing)"
    r"(?: files?)?(?: :)?"
)
_GONE_BEFORE = re.compile(
    rf"\b{any_of(NOUN_NEGATIONS, MISSING, CONDITIONS, 'former formerly old was')}"
    r"(?: (?:a|an|the|such|file|have|use|in|from|longer))*$"
)
_GONE_AFTER = re.compile(
    r"(?:, )?(?:(?:which|that) )?(?:(?:is|are|was|were|has|have|had|been|now|since|got) )*"
    rf"(?:{any_of(MISSING)}|gone|retired|replaced|rewritten|"
    r"squashed|no longer|(?:does|do|did) not (?:yet )?(?:exist|resolve)|never existed|"
    r"not (?:yet )?(?:in|on|there|merged)|if (?:it exists|present|any))\b"
)
_IN_THE_TREE = re.compile(
    r"\b(?:existing|current|reuse|reusing|already (?:have|has))(?: (?:the|to))?$"
)
_EDITS = re.compile(
    r"\b(?:extend|modify|update|change|edit|refactor|rename|patch|wrap|fix)(?: the)?$"
)
_IN_A_FILE = re.compile(rf"(?:\w+ )?(?:in|from) {OTHER}")
_ALREADY_IN = re.compile(r"\b(?:already|existing|currently|reuse|lives?)(?: \w+){0,3} (?:in|at)$")
_IS_THERE = re.compile(r"(?:\w+ )?(?:(?:is|are) )?(?:already|lives|in the (?:tree|repo|codebase))")


def will_be_made(reading: Reading) -> bool:
    before = reading.clause_before
    if _CALLED_NEW.search(reading.before):
        return True
    if any(_NEW_AFTER.match(each) for each in (reading.aside, reading.after)):
        return True
    clause = before.split() or without_brackets(reading.before).rstrip(" (:—").split()
    if reading.before.endswith("→"):
        return True
    if governor := governor_of(clause):
        return governor.is_ahead and _makes(
            governor.verb, clause[len(clause) - governor.distance :]
        )
    return _NEW_LABEL.search(_label_of(reading, clause)) is not None


def _makes(verb: str, between: list[str]) -> bool:
    """ "Add X" and "add tests in X" make it; "add a field to X" needs it to be there."""
    if "existing" in between[-2:]:
        return False
    links = ("to", "into", "in", "at", "under", "as", "from", "of", "for", "on", "like", "using")
    link = next((word for word in reversed(between) if word in links), None)
    if link in ("to", "into"):
        return verb in _MOVES
    return verb in _MAKES and link in (None, "in", "at", "under", "as")


def is_needed(reading: Reading) -> bool:
    """It is to be edited, read or reused. A design names many files that are still to come."""
    if is_taken_to_exist(reading) or _ALREADY_IN.search(reading.clause_before):
        return True
    clause = reading.clause_before.split()
    governor = governor_of(clause)
    if governor is None:
        return _TO_EDIT.fullmatch(_label_of(reading, clause)) is not None
    verb, *between = clause[len(clause) - governor.distance - 1 :]
    # "The worker reads X" describes what is being built, and gives no instruction.
    if verb != governor.verb or not governor.is_ahead or governor.denied:
        return False
    if between[-1:] in (["to"], ["into"]):
        # "Add to X:" and "add the types to X" are how plans write a new file.
        return verb in _JOINS or (verb == "add" and between[0] in ("a", "an"))
    return verb in _NEEDS or (between[-1:] == ["from"] and verb in _MAKES)


def _label_of(reading: Reading, clause: list[str]) -> str:
    """The nearest field name, cell or heading that says whether a file is new or edited."""
    cells = [cell.partition(" —")[0] for cell in map(plain, reading.sentence.block.row)]
    short = [cell for cell in cells if len(cell.split()) <= 3]
    labels = [" ".join(clause), *short, *reading.labels[:2]]
    return next(
        (each for each in labels if _NEW_LABEL.search(each) or _EDIT_LABEL.search(each)), ""
    )


def is_said_to_be_gone(reading: Reading) -> bool:
    if reading.is_struck_out or _GONE_BEFORE.search(reading.clause_before):
        return True
    return any(_GONE_AFTER.match(each) for each in (reading.aside, reading.after))


def is_taken_to_exist(reading: Reading) -> bool:
    """Calling or updating a symbol is not enough: it may be a library's, or the plan's own."""
    is_edited_in_a_file = _EDITS.search(reading.clause_before) and _IN_A_FILE.match(reading.after)
    is_there = _IN_THE_TREE.search(reading.clause_before) or _IS_THERE.match(reading.after)
    return bool(is_edited_in_a_file or is_there)
