"""The role of an id that owns a heading, a list item, a table cell or a field."""

import re

from ledger.text.lexicon import CONSULTING, is_adverb, is_command, is_past, words
from ledger.text.roles.marks import is_marked_open
from ledger.text.roles.role import Role
from ledger.text.roles.senses import Sense, sense_of
from ledger.text.vicinity import OTHER, Reading, plain, without_brackets

_LEADS_A_TITLE = ("", ":", "—", ",", "→", "(", ")", ";", "/", "&")
_NUMBER = r"(?:(?:\d++\w?|\( in progress \)|[→—]|and|or|then|the) ?)*"
_FIELD = re.compile(r"(?:^|[;(] )([^:;(,—→]+) [:—→](?: the)?$")
_NOT_A_STEP = words(f"{OTHER} from existing per same like spec")
_LONGEST_NAME = 8


def role_by_position(reading: Reading) -> Role | None:
    block = reading.sentence.block
    own = _own_label(reading)
    labels = [own] if own else []
    senses = [sense for label in (*labels, *block.labels) if (sense := sense_of(label))]
    opens, host = _opens_its_block(reading), _host(reading)
    in_field = bool(own and sense_of(own))
    if not (opens or in_field or host is not None):
        return None
    if is_marked_open(reading):
        return Role("waits", True, "marked open")
    nearest = senses[0] if senses else None
    if nearest in ("record", "reference") or "record" in senses[:2]:
        return None
    if in_field:
        return _in_field(nearest)
    if block.is_heading:
        is_step = sense_of(host or "") == "work" or _is_step(host or _title(reading))
        return Role("works", is_step, "heading")
    if opens:
        return _as_entry(reading, nearest)
    return _beside_a_name(reading, host or "", nearest)


def _own_label(reading: Reading) -> str:
    """As in "Depends on: X", and "Depends on: the schema (X)"."""
    before = reading.before
    if _host(reading) is not None and " : " in before:
        label, _, name = without_brackets(before.rpartition("(")[0]).rpartition(" : ")
        before = f"{label} :" if len(name.split()) <= _LONGEST_NAME else ""
    field = _FIELD.search(without_brackets(before))
    return field[1] if field and len(field[1].split()) <= _LONGEST_NAME else ""


def _opens_its_block(reading: Reading) -> bool:
    block = reading.sentence.block
    if reading.sentence.start != block.start or not re.fullmatch(_NUMBER, reading.before):
        return False
    first = reading.after.partition(" ")[0]
    if first in _LEADS_A_TITLE:
        return block.kind != "paragraph" or first in ("", ":", "—")
    return block.is_heading or (block.kind != "paragraph" and reading.has_title)


def _host(reading: Reading) -> str | None:
    """What the brackets around it belong to, if they hold little else."""
    host, bracket, inside = reading.before.rpartition("(")
    closes = re.match(r"(?:[,:—] (?:\w+ ){1,2})?\)", reading.after)
    if bracket and closes and inside.strip() in ("", "for", "in", "via", "tracked in"):
        return host.strip()
    if reading.sentence.block.is_heading and not reading.after:
        return reading.before.rstrip(" :—")
    is_last = reading.before.endswith((" :", " —", " →")) and not reading.after
    return reading.before[:-2] if is_last else None


def _title(reading: Reading) -> str:
    return reading.after.lstrip(":—→) ")


def _in_field(sense: Sense | None) -> Role:
    if sense == "wait":
        return Role("waits", True, "wait field")
    return Role("works", sense != "family", f"{sense} field")


def _as_entry(reading: Reading, sense: Sense | None) -> Role | None:
    block = reading.sentence.block
    if sense == "wait":
        return Role("waits", True, "wait entry")
    if block.kind == "cell" and not block.column:
        return None
    is_step = any(map(_is_step, (_title(reading), *map(plain, block.row))))
    is_planned = "work" in (sense, *map(sense_of, block.columns[:1]))
    if block.ticked is False or is_planned or is_step:
        return Role("works", True, "work entry")
    if any(map(is_past, _title(reading).split()[:2])):
        return None
    return Role("works", False, "entry") if _title(reading) or block.row or sense else None


def _beside_a_name(reading: Reading, host: str, sense: Sense | None) -> Role | None:
    """As in "Add the column (X)", and "The schema (X)" under "Prerequisites"."""
    block, name = reading.sentence.block, without_brackets(host)
    is_first = reading.sentence.start == block.start
    if sense == "wait" and is_first and len(name.split()) <= _LONGEST_NAME:
        return None if reading.has_past else Role("waits", True, "wait name")
    if reading.after.partition(")")[2].split()[:1] not in ([], [","], ["and"], [";"], [":"]):
        return None
    if _is_step(name) or (block.ticked is False and is_first):
        return Role("works", block.kind == "item", "step")
    is_named = is_first and block.kind != "paragraph" and len(name.split()) <= _LONGEST_NAME
    if is_named and sense == "work" and not reading.has_past:
        return Role("works", False, "work name")
    return None


def _is_step(text: str) -> bool:
    """An order to do something, as opposed to one to look at what is there."""
    clause = re.split(r"[;:] (?=\w)|, then ", text)[-1].split()
    said = [word for word in clause if word.isalnum() and not is_adverb(word)]
    if len(said) < 2 or not is_command(said) or _NOT_A_STEP.intersection(clause):
        return False
    return said[0] not in CONSULTING and not is_past(said[-1])
