"""Judges each citation of a record that is not live, by the sentence that makes it."""

import re
from collections import defaultdict

from ledger import Degraded, Mention, Moment, Notice, Record
from ledger.model.ids import id_key
from ledger.model.records import PARTLY_SUPERSEDES, SUPERSEDES
from ledger.text.document import Sentence, document_of
from ledger_checks.wording.clauses import Reading, Span, read
from ledger_checks.wording.facts import excerpt, named, status_facts
from ledger_checks.wording.leaning import leaning_of
from ledger_checks.wording.standing import (
    adds_that_it_is_over,
    relies_on,
    says_closed,
    says_withdrawn,
)

CODE = "stale-citation"
_DEEDS = {"waits": "treats it as still to come", "works": "gives it work", "builds": "builds on it"}
_BUILDS_ON = re.compile(r"(?<!not )\b(?:rely|relies|builds?) on$")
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
        self._prose = document_of(moment.text)
        self._spans = [(each.start, each.end) for each in mentions]
        self._cited_in: dict[int, set[str | None]] = defaultdict(set)
        for each in mentions:
            self._cited_in[self._key(self._prose.sentence_at(each.start))].add(each.citation.uid)

    def judge(self, mentions: list[Mention]) -> Notice | None:
        """All of them name one record."""
        first, point = mentions[0], self._moment.point
        standing, record = first.citation.standing, first.record
        if standing in ("live", "unstated", "unratified"):
            return None
        found = (read(self._prose, span, self._spans) for span in self._distinct(mentions))
        readings = [each for each in found if each]
        if record and standing == "closed" and record.status != "abandoned":
            return self._closed(record, readings)
        if point == "dispatch" or not readings:
            return None
        if record is None:
            return None if point == "answer" else _unresolved(first)
        return self._withdrawn(record, first, readings)

    def _distinct(self, mentions: list[Mention]) -> list[Span]:
        """A pasted log can name one id thousands of times, in the same words."""
        by_sentence: dict[tuple[str, tuple[str, ...]], list[Span]] = defaultdict(list)
        for each in mentions:
            sentence = self._prose.sentence_at(each.start)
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
        for reading in readings:
            # Work that was called off left nothing to build on.
            is_built_on = record.status == "cancelled" and _BUILDS_ON.search(reading.before)
            leaning = leaning_of(reading) or ("builds" if is_built_on else None)
            if leaning and not (says_closed(reading) or self._is_over_next(reading.sentence)):
                message = (
                    f"{named(record)} is {status_facts(record)}, but "
                    f"{excerpt(reading.sentence.text)} {_DEEDS[leaning]}. "
                    f"Check what it left, then name an open task or say that it is {record.status}."
                )
                return Notice(CODE, message, record.id, True, record.uid)
        return None

    def _is_over_next(self, sentence: Sentence) -> bool:
        following = self._prose.after(sentence)
        return following is not None and adds_that_it_is_over(following.text)

    def _withdrawn(self, record: Record, first: Mention, readings: list[Reading]) -> Notice | None:
        subject = self._moment.subject
        if subject and (subject.uid == record.uid or _replaces(subject, record, first.chain)):
            return None
        silent = [each for each in readings if not self._says_so(each, record, first.chain)]
        # Once a text has said what became of a record, it may go on to describe it.
        if self._moment.point == "answer" or len(silent) < len(readings):
            silent = [each for each in silent if relies_on(each) or leaning_of(each)]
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
        return Notice(CODE, message, record.id, True, record.uid)

    def _says_so(self, reading: Reading, record: Record, chain: tuple[Record, ...]) -> bool:
        successors = {*record.successors, *record.partial_successors, *(each.uid for each in chain)}
        if successors & self._cited_in[self._key(reading.sentence)]:
            return True
        is_work = record.kind in ("task", "plan")
        return says_withdrawn(reading) or (is_work and says_closed(reading))

    def _key(self, sentence: Sentence) -> int:
        """A row of a table is read as one sentence."""
        return (
            self._prose.text.rfind("\n", 0, sentence.start)
            if sentence.block.row
            else sentence.start
        )


def _replaces(subject: Record, record: Record, chain: tuple[Record, ...]) -> bool:
    if subject.uid in (*record.successors, *(each.uid for each in chain)):
        return True
    names = {record.uid, *map(id_key, (record.id, *record.aliases))}
    return any(
        (link.uid or id_key(link.id)) in names
        for link in subject.links
        if link.type in (SUPERSEDES, PARTLY_SUPERSEDES)
    )


def _unresolved(mention: Mention) -> Notice | None:
    spelling = mention.citation.text
    if not mention.candidates:
        return Notice("unknown-id", f"No record has the id {spelling}. Check its spelling.")
    dead = [each for each in mention.candidates if each.is_withdrawn or each.is_closed]
    if not dead:
        return None
    message = (
        f"{len(mention.candidates)} records have the id {spelling}, and {named(dead[0])} in "
        f"{dead[0].scope or dead[0].source} is {status_facts(dead[0])}. Say which you mean."
    )
    return Notice("ambiguous-id", message)
