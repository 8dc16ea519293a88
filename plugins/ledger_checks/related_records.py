"""Recalls what a plan or a brief is about. Likeness is context: it holds only on request."""

import re
from collections.abc import Iterator

from ledger import Memory, hookimpl
from ledger.errors import StoreUnavailable
from ledger.model.kinds import UNKNOWN
from ledger.model.records import Hit
from ledger.model.verdicts import PLAN_POINTS, Contribution, Moment, Notice, Section

_SHOWN, _BY_MEANING = 5, 2
_MOST_HOLDS = 3
_VERY_CLOSE = 0.5
_QUOTED_CHARACTERS = 200
_STANDING_KINDS = ("decision", "incident", "lesson")
_WHILE_OPEN_KINDS = ("finding", "followup")


@hookimpl
def on_decision_point(moment: Moment, memory: Memory) -> Iterator[Contribution]:
    if moment.point not in PLAN_POINTS:
        return
    found = memory.close_records()
    hits = [hit for hit in found.hits if not (hit.is_muted() or _is_quoted_whole(hit, moment))]
    holds = memory.config.hold_unread and moment.point in ("plan", "ratify")
    unread = _unread(hits, moment, memory) if holds else []
    for hit in unread:
        yield Notice("unread-record", _message(hit), hit.id, hold=True, uid=hit.uid)
    # However many tasks and notes match better, the closest things that were settled have a place.
    settled = [hit for hit in hits if _must_be_read(hit)]
    closest = max(settled, key=lambda hit: hit.similarity, default=None)
    first = {hit.uid: hit for hit in (*unread, *settled[:1], *filter(None, [closest]))}
    alike = [hit for hit in memory.alike_in_meaning(_STANDING_KINDS) if not hit.is_muted()]
    first |= {hit.uid: hit for hit in alike[:_BY_MEANING] if hit.uid not in first}
    hits += [hit for hit in first.values() if hit.uid not in {each.uid for each in hits}]
    shown = [*(first | {hit.uid: hit for hit in hits}).values()][:_SHOWN]
    if shown:
        yield Section(
            "Recalled",
            shown,
            omitted=found.total - len(found.hits) + len(hits) - len(shown),
            more="ledger recall WORDS",
            passages=None if moment.point == "dispatch" else max(len(first), 1),
        )


def _unread(hits: list[Hit], moment: Moment, memory: Memory) -> list[Hit]:
    """The closest few. Once those are read, the next closest do not take their place."""
    close = [hit for hit in hits if hit.similarity >= _VERY_CLOSE and _must_be_read(hit)]
    close = _sharing_a_subject(close, moment.text) if close else []
    close.sort(key=lambda hit: -hit.similarity)
    cited = _cited(moment, memory) if close else set()
    return [
        hit
        for hit in close[:_MOST_HOLDS]
        if cited.isdisjoint([hit.uid, *hit.successors])
        and not memory.was_shown(hit)
        and not _is_from_this_conversation(hit, moment)
        and not _is_in_a_named_file(hit, moment)
        and not hit.is_muted("unread-record")
    ]


def _sharing_a_subject(hits: list[Hit], text: str) -> list[Hit]:
    """One word in common holds only if the text dwells on it, or it is all that the title says."""
    from ledger.topics import repeated_words, telling_words

    said, dwelt_on = telling_words(text), repeated_words(text)

    def shares_enough(hit: Hit) -> bool:
        parts = (hit.title, hit.text, hit.passage, hit.reason or "", *hit.tags)
        shared = said & telling_words(" ".join(parts))
        return len(shared) > 1 or bool(shared & dwelt_on) or telling_words(hit.title) <= said

    return [*filter(shares_enough, hits)]


def _must_be_read(hit: Hit) -> bool:
    if hit.kind in _WHILE_OPEN_KINDS:
        return hit.status == "open"
    return hit.kind in _STANDING_KINDS


def _is_from_this_conversation(hit: Hit, moment: Moment) -> bool:
    """A sub-agent shares its session's id, but not its context."""
    return bool(moment.session) and not moment.agent and hit.actor.session == moment.session


def _is_in_a_named_file(hit: Hit, moment: Moment) -> bool:
    """Such a finding matches by its path, and `open-finding` already warns of it."""
    if hit.kind != "finding" or not (path := hit.fields.get("path")):
        return False
    name = str(path).replace("\\", "/").rpartition("/")[2]
    return bool(name and re.search(rf"(?<![\w.-]){re.escape(name)}(?![\w-])", moment.text))


def _cited(moment: Moment, memory: Memory) -> set[str]:
    """In the text, or in the links of the record that the text belongs to."""
    try:
        mentions = memory.mentions
    except StoreUnavailable:
        return set()
    records = [
        record
        for mention in mentions
        for record in (mention.record, *mention.candidates, *mention.chain)
    ]
    if subject := moment.subject:
        records += [memory.get(link.uid or link.id, subject.scope) for link in subject.links]
    return {record.uid for record in records if record}


def _is_quoted_whole(hit: Hit, moment: Moment) -> bool:
    """A decision file that is being written matches the record that mirrors it."""
    if len(hit.text) >= _QUOTED_CHARACTERS and hit.status in ("proposed", UNKNOWN):
        return hit.text.strip() in moment.text
    return False


def _message(hit: Hit) -> str:
    successors = f" by {', '.join(hit.superseded_by)}" if hit.superseded_by else ""
    return (
        f"This closely matches {hit.kind} {hit.id} ({hit.status}{successors}), which you have not "
        "been shown. Read it below, then cite it or change course."
    )
