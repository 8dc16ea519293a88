"""Whether a text says how far a cited task has got: with a box, a sign, a cell or in words."""

import re

from ledger.text.blocks import Block
from ledger.text.roles.senses import sense_of
from ledger.text.status_words import FINISHED, bare_status, opening_status
from ledger.text.vicinity import OTHER, Reading, plain

_OVER = rf"(?:{FINISHED}|archived|satisfied|in place|live|no longer \w+)"
_HEDGE = r"(?:(?:now|already|long|since|all|both|just|also|\w+ly|marked(?: as)?) )*"
_IS = rf"{_HEDGE}(?:(?:is|are|was|were|has|have|had|got) {_HEDGE}(?:been )?)?{_HEDGE}"
_IS_OVER = re.compile(rf"(?:(?:status )?[:,—→] )?(?:(?:which|that) )?(?:status : )?{_IS}{_OVER}\b")
_ONLY_OVER = re.compile(
    rf"(?:\( )?(?:status : )?{_IS}{_OVER}\b(?! (?:when|once|by|if|after|before|first)\b)"
)
_OVER_BEFORE = re.compile(
    rf"\b(?:(?!complete$)(?<!as )(?<!be ){_OVER}(?: [:(])?|re ?open(?:s|ed|ing)?)$|^\( done \)"
)
_ONCE_WE_HAVE = re.compile(r"\b(?:once|after|when|until|as soon as) (?:we|i|you) (?:ve|have) \w+$")
_SAID_LATER = re.compile(
    r"(?:^|[,;(—] |\b(?:though|although|but|as|since|because|and) )"
    rf"(?:it|they|which|both|all|(?:that|this|the) (?:one|task|ticket|issue|work)) {_IS}{_OVER}\b"
    rf"|[(—,:→] {_IS}{_OVER}(?: (?:on|in|last|since|\d+)\b[\w ]*)?(?: [),;(]|$)|\bre ?open"
)
_NOT_YET = re.compile(
    r"\b(?:once|when|whenever|until|till?|after|if|unless|before|as soon as|provided|assuming|"
    r"sure|ensure|confirm|wait(?:s|ing)? (?:for|on)|needs?|get)(?: that| the| both| all)?$"
)
_IT_IS_OVER = re.compile(
    rf"(?:it|that|this|they|both|all) {_IS}(?:{_OVER}|on main)\b(?! (?:when|once|if))"
)
_STATUS_FIELDS = ("status", "state")
_UNDER_WAY = ("open", "in_progress", "blocked")


def is_marked_finished(reading: Reading) -> bool:
    """ "X, which is done" is. "Once X is done" and "will be done in X" are not."""
    block = reading.sentence.block
    if _is_ticked_off(block) or reading.is_struck_out or _ONLY_OVER.match(reading.aside):
        return True
    if _OVER_BEFORE.search(reading.before) and not _ONCE_WE_HAVE.search(reading.before):
        return True
    if _SAID_LATER.search(reading.aside) or _is_finished_next(reading):
        return True
    after = reading.after.removeprefix(") ")
    if not _IS_OVER.match(after) or re.match(r"[:—] complete \w", after):
        return _SAID_LATER.search(after.partition(OTHER)[0].strip()) is not None
    if block.ticked is False and after[0].isalpha() and len(after.split()) <= 2:
        return False
    before = reading.clause_before
    is_narrative = re.match(r"(?:was|were|had|got|\w+ed)\b", after) and not re.search(
        r"\b(?:get|needs?)$", before
    )
    return after[0] in ",:—" or not _NOT_YET.search(before) or bool(is_narrative)


def lists_finished_work(block: Block) -> bool:
    """A ticked item, a row with "Done" in it, or an entry under "Resolved"."""
    heading = block.headings[0] if block.headings else ""
    is_under_it = _ONLY_OVER.match(plain(heading)) and sense_of(heading) == "record"
    return _is_ticked_off(block) or bool(is_under_it)


def _is_ticked_off(block: Block) -> bool:
    cells = (cell.replace("`", "") for cell in block.row if len(cell.split()) <= 4)
    return bool(block.ticked) or any(_ONLY_OVER.match(plain(cell)) for cell in cells)


def _is_finished_next(reading: Reading) -> bool:
    """As in "X adds the table. It was merged.", or a status on the line under a heading."""
    following = reading.following
    if following is None:
        return False
    if following.block is reading.sentence.block:
        return _IT_IS_OVER.match(plain(following.text)) is not None
    if following.block.field.lower() in _STATUS_FIELDS:
        return opening_status(following.text.partition(":")[2].strip(" *_")) in (
            "done",
            "cancelled",
        )
    is_under_it = reading.sentence.block.is_heading and not following.block.is_heading
    return is_under_it and (bool(following.block.ticked) or plain(following.text)[:8] == "( done )")


def is_marked_open(reading: Reading) -> bool:
    """As in "X: the wizard (planned)", or a row with "In progress" in it."""
    rest = reading.after.partition(OTHER)[0]
    remarks = [reading.aside, *re.findall(r"[(—] ([^()—,]+)", rest)]
    block = reading.sentence.block
    # Under "Parent" or "Found in", the row's status is another task's.
    if block.columns[:1] == (block.column,) or sense_of(block.column) == "task":
        remarks += block.row
    return any(bare_status(each) in _UNDER_WAY for each in remarks if each.strip(" ❌✗"))
