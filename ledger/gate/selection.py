"""From all that the plugins said to what this agent should hear."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from ledger.gate.sessions import Session
from ledger.model.ids import id_key, split_key
from ledger.model.records import Hit, Record
from ledger.model.verdicts import (
    ONCE_CODES,
    QUIET_POINTS,
    Contribution,
    Mention,
    Moment,
    Notice,
    Remark,
    Section,
)

READ_FIRST = -25
"""The priority of the records that a hold is about."""
# A prompt gets a few titles. An incident's cure and a list that was asked for are more urgent.
_UNASKED, _PLAIN, _MOST_AT_A_PROMPT = 28, 50, 3
_RECALL_COMMAND = "ledger recall WORDS"


class Reason(NamedTuple):
    """A notice, and the key under which it is never held against an agent twice."""

    notice: Notice
    key: str


def sift_notices(
    found: list[Contribution],
    moment: Moment,
    session: Session,
    find: Callable[[str], Record | None],
) -> list[Reason]:
    """Without what the owner muted, repeats, and holds that this agent has already had."""
    reasons: dict[tuple[str, str], Reason] = {}
    for notice in (each for each in found if isinstance(each, Notice)):
        record = find(name) if (name := notice.uid or notice.id) else None
        if record is not None:
            if record.is_muted(notice.code):
                continue
            notice = replace(notice, id=notice.id or record.id, uid=record.uid)
        key = f"{notice.code} {_subject_of(notice, record)}"
        if moment.point in QUIET_POINTS and key in session.told:
            continue
        if key in session.once:
            continue
        if key in session.held:
            notice = replace(notice, hold=False)
        earlier = reasons.get((key, notice.message))
        if earlier is None or notice.hold:
            reasons[key, notice.message] = Reason(notice, key)
    # "Nothing was checked" is untrue beside a notice, which a plugin can give with no record.
    has_spoken = any(
        not (_is_blank(each) or isinstance(each, Remark)) for each, _ in reasons.values()
    )
    return [each for each in reasons.values() if not (has_spoken and _is_blank(each.notice))]


def _is_blank(notice: Notice) -> bool:
    return notice.code in ONCE_CODES and notice.id is None


def sift_mentions(mentions: list[Mention]) -> list[Mention]:
    """The first of each id."""
    first: dict[str, Mention] = {}
    for each in mentions:
        first.setdefault(each.citation.uid or each.citation.id or each.citation.text.lower(), each)
    return list(first.values())


def is_news(record: Record | None, moment: Moment, session: Session) -> bool:
    if moment.point not in QUIET_POINTS:
        return True
    return record is not None and session.shown.get(record.uid) != record.status


def sift_sections(
    found: list[Contribution], moment: Moment, session: Session, held_for: set[str | None]
) -> list[Section]:
    """Each record once, in its most urgent section. Those that explain a hold come first."""
    loose = [each for each in found if isinstance(each, Hit)]
    sections = [each for each in found if isinstance(each, Section)]
    sections.append(Section("Recalled", loose, more=_RECALL_COMMAND))
    urgent = [hit for each in sections for hit in each.hits if hit.uid in held_for]
    # Only one copy of a record is kept, and it may come from a check that did not measure it.
    for hit in urgent:
        hit.similarity = max(each.similarity for each in urgent if each.uid == hit.uid)
    sections.append(Section("Read first", urgent, priority=READ_FIRST, more="ledger show ID"))
    seen = {moment.subject.uid} if moment.subject and moment.point == "ratify" else set()
    is_answered = any(each.is_answer and (each.hits or each.lines) for each in sections)
    sifted, places = [], 0 if is_answered else _MOST_AT_A_PROMPT
    for section in sorted(sections, key=lambda each: each.priority):
        unseen: dict[str, Hit] = {}
        for hit in section.hits:
            if _identity(hit) not in seen and not hit.is_muted():
                unseen.setdefault(_identity(hit), hit)
        # What is old news keeps its place, or each repeat would bring up weaker matches.
        best = [*unseen.values()][: section.most]
        if (
            moment.point == "prompt"
            and _UNASKED <= section.priority < _PLAIN
            and not section.is_answer
        ):
            best = best[:places]
            places -= len(best)
            section = replace(section, passages=0)
        seen.update(map(_identity, best))
        hits = [hit for hit in best if section.is_answer or is_news(hit, moment, session)]
        omitted = section.omitted + len(unseen) - len(best)
        # A section's own lines are about its hits, and go when those are all old news.
        if hits or not section.hits or moment.point not in QUIET_POINTS:
            sifted.append(replace(section, hits=hits, omitted=omitted))
    return sifted


def _identity(hit: Hit) -> str:
    """A tracker that renumbers its tasks leaves a copy of each one's lessons."""
    is_copied = hit.kind == "lesson" and hit.actor.role == "file"
    return f"{hit.status} {hit.title}\n{hit.text}" if is_copied else hit.uid


def _subject_of(notice: Notice, record: Record | None) -> str:
    if record:
        return f"{record.uid} {record.status}"
    if notice.code in ONCE_CODES and notice.id:
        return split_key(id_key(notice.id))[0] or "#"
    import hashlib

    return hashlib.sha256(notice.message.encode(errors="replace")).hexdigest()[:16]
