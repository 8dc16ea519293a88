"""Starts a session with the work in progress, the last hand-off, and what bears on them."""

from __future__ import annotations

import re
from itertools import chain, zip_longest
from typing import TYPE_CHECKING

from ledger import Hit, Moment, Record, Section, hookimpl

if TYPE_CHECKING:
    from ledger import Memory

_TASKS_SHOWN = 4
_CITED_SHOWN = 4
_RECALLED_SHOWN = 4
_SEED_LENGTH = 2000
# They say what sort of branch it is, and nothing of its topic.
_BRANCH_FILLER = (
    "main master trunk dev develop development staging release hotfix bugfix fix feature feat "
    "chore wip tmp temp test work worktree agent branch patch session claude codex gemini cursor"
)


@hookimpl
def on_decision_point(moment: Moment, memory: Memory) -> list[Section] | None:
    if moment.point != "session-start":
        return None
    tasks = memory.records("task", "in_progress", order="changed")
    tasks = [each for each in tasks if not each.missing_from_source]
    handoffs = memory.records(status="active", tag="hand-off", order="newest", limit=1)
    cited = [each for note in handoffs for each in _cited_in(f"{note.title}\n{note.text}", memory)]
    branch = memory.location.branch or ""
    cited = list({each.uid: each for each in (*cited, *_cited_in(branch, memory))}.values())
    active, named = tasks[:_TASKS_SHOWN], cited[:_CITED_SHOWN]
    seeds = {each.id: f"{each.title}\n{each.text}" for each in (*active, *named, *handoffs)}
    if topic := _topic_of(branch):
        seeds["the branch's name"] = topic
    known = {each.uid for each in (*tasks, *named, *handoffs)}
    return [
        Section(
            "In progress",
            [Hit.of(each, why="in progress") for each in active],
            priority=20,
            compact=True,
            omitted=len(tasks) - len(active),
            more="ledger list --status in_progress",
        ),
        Section(
            "Last hand-off",
            [Hit.of(each, why="the last hand-off") for each in handoffs],
            priority=25,
            more="ledger show " + "".join(each.id for each in handoffs),
        ),
        Section(
            "Named by the hand-off or the branch",
            [Hit.of(each, why="named by the last hand-off or the branch") for each in named],
            priority=30,
            compact=True,
            omitted=len(cited) - len(named),
        ),
        Section("Bears on this work", _recall(seeds, known, moment, memory), priority=35),
    ]


def _cited_in(text: str, memory: Memory) -> list[Record]:
    """What is no longer live comes first: that is where a hand-off misleads."""
    records = [each.record for each in memory.mentions_in(text) if each.record]
    return sorted(records, key=lambda each: not (each.is_closed or each.is_withdrawn))


def _topic_of(branch: str) -> str:
    """Empty for `main`, or a name made of a hash."""
    words = [word for word in re.split(r"[\W_]+", branch.lower()) if word.isalpha()]
    words = [word for word in words if word not in _BRANCH_FILLER.split()]
    return " ".join(word for word in words if not re.fullmatch("[a-f]{6,}", word))


def _recall(seeds: dict[str, str], known: set[str], moment: Moment, memory: Memory) -> list[Hit]:
    """Each seed's best match comes before any seed's second."""
    rankings = []
    for name, text in seeds.items():
        if moment.remaining > 0:
            hits = memory.related(text[:_SEED_LENGTH], limit=3, exclude=known).hits
            for hit in hits:
                hit.why = f"bears on {name}; {hit.why}"
            rankings.append([hit for hit in hits if "hand-off" not in hit.tags])
    merged = filter(None, chain.from_iterable(zip_longest(*rankings)))
    return list({hit.uid: hit for hit in merged}.values())[:_RECALLED_SHOWN]
