"""Whether a sentence treats a task as still to come: it waits on it, or gives it work.

The evidence is grammar: the tense and mood of the verb that governs the id. Where no verb does,
it is the id's position: under which label, in which column, beside which step.
"""

import re
from typing import Literal

from ledger.text.lexicon import is_adverb, is_command, is_past, words
from ledger.text.mood import governor_of, is_past_or_denied
from ledger_checks.wording.assigning import does_work, is_given_work
from ledger_checks.wording.clauses import OTHER, Reading, plain, without_brackets
from ledger_checks.wording.timing import is_a_slot, is_called_coming, is_dated_ahead, says_under_way
from ledger_checks.wording.waiting import LONGEST_NAME, waits, waits_for_a_name

Leaning = Literal["waits", "works"]

_WAIT_LABEL = re.compile(
    r"\b(?:depends?(?: on)?|dependenc(?:y|ies)|deps|blocked(?: by| on)?|blockers?|pre ?req\w*|"
    r"requires|needs|wait(?:s|ing)? (?:on|for)|gated (?:on|by)|gates?|preconditions?|after|pending|"
    r"before (?:we|you|\w+ing)(?: \w+)?|must \w+ first)"
    r"(?: (?:the following|these|tasks?|issues?|first))*$"
)
_WORK_LABEL = re.compile(
    r"\b(?:to ?do|next(?: steps?| up)?|remaining(?: \w+)*|in progress|tracked (?:in|by|under)|"
    r"tracking|assigned to|vehicle|target|lands in|upcoming(?: \w+)?|action items|owner|"
    r"(?:work|tasks) to \w+|order(?: of \w+)?|outstanding|backlog|dispatch|ready|"
    r"sequenc(?:e|ing)|open (?:tasks|work|items)|critical path|follow up work)$"
)
_PLAN_LABEL = re.compile(r"\b(?:plan|steps|schedule|roadmap|rollout)$")
_HISTORY_LABEL = re.compile(
    r"\b(?:related|references?|see also|background|context|history|prior|previous|earlier|done|"
    r"completed|closed|shipped|landed|merged|fixed|resolved|finished|delivered|discovered|found|"
    r"sources?|origin|changelog|examples?|evidence|so far|builds on|links|"
    r"current state|existing|recap)\b"
)
_ID_COLUMN = re.compile(r"(?:(?:sub)?task|ticket|issue|bead|story|card|id|where|via|in|)s?(?: id)?")
_NUMBERED = re.compile(r"(?:step|phase|wave|stage|then|first|next|todo)(?: \w+)? [:—,(]")
_INSERTION = re.compile(r" , (?:\w+ ){1,3},(?= \w+$)")
_NOT_A_STEP = words(f"{OTHER} from existing per same like spec")
_COMMIT_LINE = re.compile(r"[0-9a-f]{7,40} |(?:feat|fix|chore|docs|refactor|test) :")


def leaning_of(reading: Reading) -> Leaning | None:
    """It does not ask whether the sentence also says that the task is over."""
    before = _INSERTION.sub("", reading.clause_before)
    if waits(reading, before):
        return "waits"
    is_promise = re.search(r"\b(?:will|should|must)\b", reading.clause_after)
    is_history = any(_HISTORY_LABEL.search(label) for label in _labels(reading)[:2])
    if is_called_coming(reading) and not any(map(is_past, reading.clause_after.split())):
        return "waits"
    if is_given_work(reading, before) or (
        does_work(reading, before) and (is_promise or not is_history)
    ):
        return "works"
    return _by_position(reading) if before in ("", "the") else None


def _labels(reading: Reading) -> list[str]:
    """With the label on its own line, as in "Depends on: X"."""
    own = re.search(r"([^:;(,—→]*) [:—→](?: the)?$", without_brackets(reading.before))
    labels = [own[1].strip()] if own else []
    return [*labels, *(without_brackets(label).rstrip(" :") for label in reading.labels)]


def _by_position(reading: Reading) -> Leaning | None:
    after = reading.clause_after.split()
    said = [word for word in after if word.isalnum() and not is_adverb(word)]
    if said and is_past(said[0]):
        # "[ ] X merged" is a condition that has yet to be met.
        is_unticked = reading.sentence.block.ticked is False and not reading.before
        return "waits" if is_unticked and len(said) <= 3 else None
    host = reading.before.rpartition("(")[0] if after[:1] == [")"] else ""
    if waits_for_a_name(host):
        return "waits"
    labels = _labels(reading)
    for label in labels[: 1 if host else 2]:
        if _WAIT_LABEL.search(label) and len(host.split()) <= LONGEST_NAME:
            return None if is_past_or_denied(label.split()) else "waits"
        if _HISTORY_LABEL.search(label):
            return None
        if not host and (_WORK_LABEL.search(label) or _is_scheduled(reading, label, labels)):
            return "works"
    if reading.sentence.block.row and not _is_in_an_id_column(reading):
        return None
    if not reading.before and any(map(says_under_way, reading.sentence.block.row)):
        return "waits"
    if not reading.has_past and is_dated_ahead(host):
        return "waits"
    return "works" if _stands_by_a_step(reading, host, said) else None


def _is_scheduled(reading: Reading, label: str, labels: list[str]) -> bool:
    """It is a whole entry of a plan or of a week. A report has weeks too."""
    if not (_PLAN_LABEL.search(label) or is_a_slot(label)):
        return False
    is_entry = not reading.before or reading.before.endswith("→") or reading.before[:-2] == label
    is_named = reading.after[:1] in ("", ":", "—", ",", "→")
    is_report = any(map(is_past, reading.after.split())) or any(map(_HISTORY_LABEL.search, labels))
    return is_entry and is_named and not is_report


def _is_in_an_id_column(reading: Reading) -> bool:
    """Under "Precedent" or "Introduced by", an id is not the ticket for its row's step."""
    is_alone = not reading.before and not reading.after
    return not is_alone or any(_ID_COLUMN.fullmatch(each) for each in reading.labels[:1] or [""])


def _stands_by_a_step(reading: Reading, host: str, said: list[str]) -> bool:
    """As in "Add it (X)", "Add it: X", "X: add it", "[ ] X", or a row that holds a step."""
    before, after, block = reading.before, reading.clause_after.split(), reading.sentence.block
    if _NUMBERED.fullmatch(before):
        return not reading.has_past and (not said or is_command(said))
    if host:
        return after[1:2] in ([], [","], ["and"], [";"]) and _is_step(without_brackets(host))
    if re.fullmatch(r"(?:task|ticket|issue|bead) :", before):
        return any(is_command(label.split()) and _is_step(label) for label in reading.labels[:1])
    if before:
        is_last = before.endswith((":", "—", "→")) and not after
        return is_last and len(before.split()) > 3 and _is_step(before[:-2])
    steps = [step for step in (" ".join(said), *map(plain, block.row)) if is_command(step.split())]
    return block.ticked is False or any(map(_is_step, steps))


def _is_step(text: str) -> bool:
    """An order to do something, with nothing in it that is already done."""
    clause = re.split(r"[;:] (?=\w)|, then ", text)[-1].split()
    governor = governor_of([word for word in clause if word.isalnum()])
    if governor is None or _NOT_A_STEP.intersection(clause) or _COMMIT_LINE.match(text):
        return False
    return len(clause) > 1 and governor.places_work("in")
