"""What a trigger brings up: the top lessons, then earlier decisions and dead ends."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ledger import Hit, Moment, Section
from ledger.model.verdicts import PLAN_POINTS, QUIET_POINTS
from ledger_checks.lessons.relevance import SAME_FILE, Relevance
from ledger_checks.lessons.scorecard import LEAST_SCORE, Scorecard
from ledger_checks.lessons.triggers import Trigger

if TYPE_CHECKING:
    from ledger import Memory

_SHOWN = 3
_SHARE_OF_STRONGEST = 0.35
_SEEDS = 3
# How strongly a record must bear on the topic.
_ASKED_FOR, _UNASKED = 0.5, 1.8
_SETTLED = ("decision", "incident", "plan")
_TRIED = ("task", "journal")


def sections_for(trigger: Trigger, moment: Moment, memory: Memory) -> list[Section]:
    relevance = Relevance(trigger, moment.point == "tool-error", moment.point in PLAN_POINTS)
    is_asked = trigger.cause == "looking back"
    if is_asked and not relevance.has_topic:
        # "We tried this before" is about the work in hand.
        tasks = memory.records("task", "in_progress", order="changed", limit=_SEEDS)
        topic = "\n".join([*(each.title for each in tasks), moment.conversation[-500:]])
        relevance = Relevance(trigger._replace(text=topic), is_tool_output=False)
    if not relevance.has_topic:
        return []
    sections = [_lessons(relevance, moment, memory)]
    # At a plan or a brief, other checks recall these.
    if moment.point in QUIET_POINTS:
        sections.append(_precedents(relevance, is_asked, memory))
    return [each for each in sections if each.hits]


def _lessons(relevance: Relevance, moment: Moment, memory: Memory) -> Section:
    scorecard = Scorecard(memory.location)
    ranked: dict[str, tuple[float, Hit]] = {}
    replaced: dict[str, str] = {}
    for store in filter(None, (memory, memory.personal)):
        for strength, found in (
            relevance.find(store, ("lesson",), 1.0) if store.count("lesson") else ()
        ):
            if (hit := _in_force(found, store)) is None:
                continue
            if hit is not found:
                replaced[hit.uid] = f"{found.id} is superseded by {hit.id}."
            hit.personal = store is not memory
            is_same_error = relevance.is_same_error(found)
            parts = scorecard.parts(hit, is_personal=hit.personal, is_same_error=is_same_error)
            hit.score = sum(parts.values())
            hit.why = f"{', '.join(f'{name} +{n}' for name, n in parts.items())}; {hit.why}"
            if hit.score >= LEAST_SCORE:
                ranked.setdefault(hit.uid, (strength, hit))
    strong = sorted(_strong(list(ranked.values())), key=lambda hit: -hit.score)
    is_quiet = moment.point in QUIET_POINTS
    hits = [hit for hit in strong[:_SHOWN] if not (is_quiet and memory.was_shown(hit))]
    return Section(
        "Lessons (`ledger show ID` for one in full)",
        hits,
        [replaced[hit.uid] for hit in hits if hit.uid in replaced],
        priority=30,
        compact=True,
        omitted=len(strong[_SHOWN:]),
        more="ledger recall WORDS --kind lesson",
    )


def _in_force(lesson: Hit, store: Memory) -> Hit | None:
    if lesson.status != "superseded":
        return lesson
    chain = store.successors(lesson)
    if not chain or chain[-1].is_withdrawn or chain[-1].erased or chain[-1].is_muted():
        return None
    return Hit.of(chain[-1], why=f"it supersedes {lesson.id}")


def _precedents(relevance: Relevance, is_asked: bool, memory: Memory) -> Section:
    kinds = (*_SETTLED, *_TRIED) if is_asked else _SETTLED
    # Asked, it looks among tasks and notes too, which are too many to count.
    has_any = is_asked or memory.count(kinds)
    found = relevance.find(memory, kinds, _ASKED_FOR if is_asked else _UNASKED) if has_any else []
    strong = _strong([each for each in found if _is_precedent(*each)])
    omitted = len(strong[_SHOWN:])
    return Section(
        "Decided or tried before",
        strong[:_SHOWN],
        priority=35,
        omitted=omitted,
        more="ledger recall WORDS",
    )


def _is_precedent(strength: float, hit: Hit) -> bool:
    if hit.kind == "plan":
        return hit.status in ("rejected", "abandoned")
    if hit.kind in _TRIED:
        return strength >= _UNASKED and (hit.is_closed or hit.kind == "journal")
    return True


def _strong(found: list[tuple[float, Hit]]) -> list[Hit]:
    """The strongest first, without those that share a word where others share the subject."""
    found = sorted(found, key=lambda each: -each[0])
    least = min(found[0][0], SAME_FILE) * _SHARE_OF_STRONGEST if found else 0
    return [hit for strength, hit in found if strength >= least]
