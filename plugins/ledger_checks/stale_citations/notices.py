"""Judges each citation of a record that is not live, by the sentence that makes it."""

import re
from collections import Counter, defaultdict

from ledger import Degraded, Mention, Moment, Notice, Record
from ledger.model.ids import id_key, split_key
from ledger.model.records import PARTLY_SUPERSEDES, SUPERSEDES
from ledger.model.verdicts import Remark
from ledger.text.document import Sentence, document_of
from ledger.text.roles import Role, role_of
from ledger.text.roles.marks import is_marked_finished
from ledger.text.roles.senses import sense_of
from ledger.text.sentences import Span
from ledger.text.vicinity import Reading, read
from ledger_checks._phrases import excerpt, named, status_facts
from ledger_checks.stale_citations.withdrawal import is_authority, relies_on, says_withdrawn

CODE = "stale-citation"
_DEEDS = {"waits": "treats it as still to come", "works": "gives it work"}
_BUILDS_ON = re.compile(r"(?<!not )\b(?:rely|relies|builds?) on$")
_NEEDS_ITS_RESULT = re.compile(r"\b(?:depend|requir|prerequisite|extend)\w*", re.IGNORECASE)
_READ_HOWEVER_LATE = 20
_READ_IN_A_SENTENCE = 4


def stale_citations(moment: Moment, mentions: list[Mention]) -> list[Notice | Degraded]:
    by_record: dict[str, list[Mention]] = defaultdict(list)
    for each in mentions:
        by_record[each.citation.uid or id_key(each.citation.text)].append(each)
    text = _CitingText(moment, mentions)
    found: list[Notice | Degraded] = []
    for number, group in enumerate(by_record.values()):
        if moment.remaining <= 0 and number >= _READ_HOWEVER_LATE:
            unread = len(by_record) - number
            return [*found, Degraded(f"no time was left to read how {unread} ids are cited")]
        found += filter(None, [text.judge(group)])
    return found


class _CitingText:
    def __init__(self, moment: Moment, mentions: list[Mention]) -> None:
        self._moment = moment
        self._document = document_of(moment.text)
        self._spans = [(each.start, each.end) for each in mentions]
        unknown = {id_key(each.citation.text): each for each in mentions if not each.citation.id}
        self._unknown = Counter(map(_prefix, unknown.values()))
        self._cited_in: dict[int, set[str | None]] = defaultdict(set)
        for each in mentions:
            self._cited_in[self._key(self._document.sentence_at(each.start))].add(each.citation.uid)

    def judge(self, mentions: list[Mention]) -> Notice | None:
        """All of them name one record."""
        first, point = mentions[0], self._moment.point
        standing, record = first.citation.standing, first.record
        if standing in ("live", "unstated", "unratified"):
            return None
        found = (read(self._document, span, self._spans) for span in self._distinct(mentions))
        readings = [each for each in found if each]
        if any(map(_gives_it_out, readings)):
            return None
        if record and standing == "closed" and record.status != "abandoned":
            return self._closed(record, readings)
        if point == "dispatch" or not readings:
            return None
        if record is None:
            # Several strangers with one prefix are examples, or a tracker that is kept elsewhere.
            is_alone = self._unknown[_prefix(first)] <= 1
            return _unresolved(first, readings) if is_alone and point != "answer" else None
        return self._withdrawn(record, first, readings)

    def _distinct(self, mentions: list[Mention]) -> list[Span]:
        """A pasted log can name one id thousands of times, in the same words."""
        by_sentence: dict[tuple[str, tuple[str, ...]], list[Span]] = defaultdict(list)
        for each in mentions:
            sentence = self._document.sentence_at(each.start)
            setting = (*sentence.block.labels, *sentence.block.row)
            if not sentence.block.is_code:
                by_sentence[sentence.text, setting].append((each.start, each.end))
        return [span for spans in by_sentence.values() for span in spans[:_READ_IN_A_SENTENCE]]

    def _closed(self, record: Record, readings: list[Reading]) -> Notice | None:
        subject = self._moment.subject
        if record.kind not in ("task", "followup", "finding"):
            return None
        if subject and subject.uid == record.uid:
            message = f"The task of this brief, {named(record)}, is {status_facts(record)}."
            return Notice(CODE, message, record.id, uid=record.uid)
        leanings = [(role, each) for each in readings if (role := _leaning(each, record))]
        if not leanings:
            return None
        role, reading = max(leanings, key=lambda each: each[0].is_certain)
        message = (
            f"{named(record)} is {status_facts(record)}, but "
            f"{excerpt(reading.sentence.text)} {_DEEDS[role.deed]}. "
            f"Check what it left, then name an open task or say that it is {record.status}."
        )
        return Notice(CODE, message, record.id, role.is_certain, record.uid)

    def _withdrawn(self, record: Record, first: Mention, readings: list[Reading]) -> Notice | None:
        subject = self._moment.subject
        if subject and (subject.uid == record.uid or _replaces(subject, record, first.chain)):
            return None
        silent = [each for each in readings if not self._says_so(each, record, first.chain)]
        # Once a text has said what became of a record, it may go on to describe it.
        if self._moment.point == "answer" or len(silent) < len(readings):
            silent = [each for each in silent if relies_on(each) or role_of(each)]
        if not silent:
            return None
        cited = excerpt(silent[0].sentence.text)
        if first.citation.standing == "partly-superseded":
            later = named(first.chain[-1]) if first.chain else first.citation.successor
            message = f"{named(record)} is partly superseded by {later}. Check {cited} against it."
            return Notice(CODE, message, record.id, uid=record.uid)
        advice = f"Follow {first.citation.successor}" if first.citation.successor else "Drop it"
        message = (
            f"{named(record)} is {status_facts(record, first.chain)}, but {cited} does not say so. "
            f"{advice}, or say that it is {record.status}."
        )
        is_certain = any(relies_on(each) or not _is_further_reading(each) for each in silent)
        return Notice(CODE, message, record.id, is_certain, record.uid)

    def _says_so(self, reading: Reading, record: Record, chain: tuple[Record, ...]) -> bool:
        successors = {*record.successors, *record.partial_successors, *(each.uid for each in chain)}
        if successors & self._cited_in[self._key(reading.sentence)]:
            return True
        is_work = record.kind in ("task", "plan")
        return says_withdrawn(reading) or (is_work and is_marked_finished(reading))

    def _key(self, sentence: Sentence) -> int:
        """A row of a table is read as one sentence."""
        return (
            self._document.text.rfind("\n", 0, sentence.start)
            if sentence.block.row
            else sentence.start
        )


def _prefix(mention: Mention) -> str | None:
    return split_key(id_key(mention.citation.text))[0]


def _gives_it_out(reading: Reading) -> bool:
    """With "ID: T-1" a text numbers an item of its own, whatever else has had that id."""
    return reading.before == "id :" and not reading.after


def _leaning(reading: Reading, task: Record) -> Role | None:
    # Work that was called off left nothing to build on.
    is_built_on = task.status == "cancelled" and _BUILDS_ON.search(reading.before)
    if is_built_on and not is_marked_finished(reading):
        return Role("waits", True, "builds on")
    # A finished spec is a part of the product, which later work rightly depends on.
    if task.status == "done" and task.fields.get("type") == "spec":
        setting = " ".join((reading.before, *reading.labels[:1]))
        if _NEEDS_ITS_RESULT.search(setting):
            return None
    return role_of(reading)


def _is_further_reading(reading: Reading) -> bool:
    block = reading.sentence.block
    senses = (sense for label in (block.field, *block.labels) if (sense := sense_of(label)))
    return next(senses, None) in ("reference", "record")


def _replaces(subject: Record, record: Record, chain: tuple[Record, ...]) -> bool:
    if subject.uid in (*record.successors, *(each.uid for each in chain)):
        return True
    names = {record.uid, *map(id_key, (record.id, *record.aliases))}
    return any(
        (link.uid or id_key(link.id)) in names
        for link in subject.links
        if link.type in (SUPERSEDES, PARTLY_SUPERSEDES)
    )


def _unresolved(mention: Mention, readings: list[Reading]) -> Notice | None:
    """Most ids that name nothing are examples, or new ones that the text itself gives out."""
    spelling = mention.citation.text
    roles = [role_of(each) for each in readings]
    is_its_own = any(
        role and role.rule.endswith(("heading", "entry")) and role.deed == "works" for role in roles
    )
    is_needed = any(role and role.is_certain for role in roles) or any(map(is_authority, readings))
    if is_its_own or not is_needed:
        return None
    if not mention.candidates:
        # On real plans it is an example, or a task that is filed along with the plan.
        return Remark("unknown-id", f"No record has the id {spelling}. Check its spelling.")
    dead = [each for each in mention.candidates if each.is_withdrawn or each.is_closed]
    if not dead:
        return None
    place = f" in {home}" if (home := dead[0].scope or dead[0].source) else ""
    message = (
        f"{len(mention.candidates)} records have the id {spelling}, and {named(dead[0])}{place} "
        f"is {status_facts(dead[0])}. Say which you mean."
    )
    return Notice("ambiguous-id", message)
