"""Whether memory has a number or a date, and has it for the thing that the answer says."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from ledger.model.framing import quoted
from ledger.model.kinds import KINDS
from ledger_checks.claims.evidence import Evidence, Fault, Witness
from ledger_checks.claims.quantities import day_of, is_within
from ledger_checks.claims.specifics import Figure, figures_in, telling, topic_of

if TYPE_CHECKING:
    from ledger import Memory

# The words in front of a number, and how far from it the truth may then lie.
_TOLERANCES = {
    r"(?:about|around|roughly|approximately|approx\.|some|nearly|almost|close to|~)": (0.88, 1.12),
    r"(?:over|more than|at least|above|upwards of)": (1.0, 1.5),
    r"(?:under|less than|fewer than|below)": (0.66, 1.0),
}


class _Known(NamedTuple):
    """A figure in memory, beside one that is claimed."""

    figure: Figure
    witness: Witness
    fit: int
    """How surely the two are figures for the same thing."""
    subject: frozenset[str]
    """The terms of the claim's subject that stand near it."""


def wrong_figures(
    claim: str, is_hinted: bool, cited: list[Witness], evidence: Evidence, memory: Memory
) -> Iterator[Fault]:
    for figure in figures_in(claim):
        if _is_no_claim(figure, claim, memory):
            continue
        witnesses = evidence.on(f"{figure.wording} {figure.sentence}")
        if _is_borne_out(figure, witnesses):
            continue
        witnesses = list(dict.fromkeys(witnesses + evidence.on(figure.wording)))
        if _is_borne_out(figure, witnesses):
            continue
        # A unit in common, or a citation, is itself a sign that two figures are for one thing.
        has_unit = figure.quantity.measure not in ("", "date")
        rival = _rival(figure, witnesses, 2 if is_hinted and not has_unit else 1)
        if rival := rival or _rival(figure, cited, 0 if has_unit else 1):
            is_private = rival.witness.is_personal or rival.witness.record is None
            says = quoted(rival.figure.phrase, 200)
            yield Fault(figure.wording, f"but {rival.witness.name} says {says}.", True, is_private)
        elif is_hinted:
            continue
        elif any(_is_of_its_kind(figure, each.figure) for each in _agreeing(figure, witnesses)):
            # It may only have been put in other words.
            yield Fault(figure.wording, "which has that figure only on another subject.", False)
        else:
            yield Fault(figure.wording, "which has no such figure.")


def _is_no_claim(figure: Figure, claim: str, memory: Memory) -> bool:
    """The pronoun "one", time reckoned from today, or the answer's own count of what it read."""
    quantity = figure.quantity
    if claim[quantity.start : quantity.end].lower() == "one":
        return True
    if re.match(r" (?:ago|back|old)\b", claim[quantity.end :]) and quantity.measure:
        return "old" not in figure.wording
    if quantity.measure or not isinstance(quantity.value, int | float):
        return False
    kinds = [kind for kind in KINDS if topic_of(kind) <= figure.counted]
    is_tally = figure.counted & topic_of(
        "note record entry memory thing item point detail follow-up"
    )
    return bool(kinds or is_tally) and quantity.value <= max(
        memory.count(kinds), 3 * bool(is_tally)
    )


def _is_borne_out(claimed: Figure, witnesses: list[Witness]) -> bool:
    rivals = list(_rivals(claimed, witnesses))
    return any(
        _is_for_the_same(claimed, each, witnesses)
        and not any(_outdoes(rival, each) for rival in rivals)
        for each in _agreeing(claimed, witnesses)
    ) or any(_is_its_date(each, claimed) for each in witnesses)


def _is_for_the_same(claimed: Figure, known: _Known, witnesses: list[Witness]) -> bool:
    """It stands by the claim's subject, or counts the same things while nothing else is on it."""
    near = known.witness.near(known.figure.quantity.start)
    if " of " in claimed.wording and claimed.counted.isdisjoint(near) and not known.fit:
        return False  # "Of runway" is not a rewording.
    if known.subject:
        return True
    if any(each.is_on(claimed.subject) for each in witnesses if each is not known.witness):
        return False
    return _is_of_its_kind(claimed, known.figure) or not (
        near.isdisjoint(claimed.clause) and (claimed.subject or claimed.counted)
    )


def _is_of_its_kind(claimed: Figure, known: Figure) -> bool:
    has_unit = bool(claimed.quantity.measure) and claimed.quantity.measure == known.quantity.measure
    return has_unit or not claimed.counted.isdisjoint(known.counted)


def _outdoes(rival: _Known, known: _Known) -> bool:
    """Memory has the claimed number, but another one for the thing that is claimed."""
    if rival.figure.sentence == known.figure.sentence or rival.subject <= known.subject:
        return rival.witness is known.witness and rival.fit > known.fit + 1
    return rival.fit > known.fit and len(rival.subject) > len(known.subject)


def _agreeing(claimed: Figure, witnesses: list[Witness]) -> Iterator[_Known]:
    for witness in witnesses:
        for each in witness.figures:
            if _is_comparable(claimed, each) and _agrees(claimed, each):
                yield _beside(claimed, each, witness)


def _rivals(claimed: Figure, witnesses: list[Witness]) -> Iterator[_Known]:
    for witness in witnesses:
        for each in witness.figures:
            if _is_comparable(claimed, each) and not _agrees(claimed, each):
                yield _beside(claimed, each, witness)


def _rival(claimed: Figure, witnesses: list[Witness], least: int) -> _Known | None:
    """Memory's own figure for the same thing, if it fits at least that well."""
    rivals = (
        each
        for each in _rivals(claimed, witnesses)
        if each.fit >= least and _measure_alike(claimed, each.figure)
    )
    return max(rivals, key=lambda each: (each.fit, len(each.subject)), default=None)


def _beside(claimed: Figure, known: Figure, witness: Witness) -> _Known:
    shared = (claimed.clause | claimed.counted) & (known.clause | known.counted)
    fit = len(shared) + 2 * bool(claimed.counted & known.counted)
    subject = claimed.subject & witness.near(known.quantity.start)
    return _Known(known, witness, fit, subject)


def _is_comparable(claimed: Figure, known: Figure) -> bool:
    measures = {claimed.quantity.measure, known.quantity.measure}
    # `timeout = 30` and "a budget of 400" leave out their unit.
    unitless = next((each for each in (claimed, known) if not each.quantity.measure), None)
    is_bare = unitless is not None and not unitless.counted and "date" not in measures
    return len(measures) == 1 or is_bare


def _measure_alike(claimed: Figure, known: Figure) -> bool:
    """They have one unit or, with none, do not count different things."""
    if claimed.quantity.measure or known.quantity.measure:
        return claimed.quantity.measure == known.quantity.measure
    return not (claimed.counted and known.counted and claimed.counted.isdisjoint(known.counted))


def _agrees(claimed: Figure, known: Figure) -> bool:
    ours, theirs = claimed.quantity.value, known.quantity.value
    if isinstance(ours, tuple) and isinstance(theirs, tuple):
        return is_within(ours, theirs)
    if isinstance(ours, str | tuple) or isinstance(theirs, str | tuple):
        return ours == theirs
    if claimed.quantity.measure != known.quantity.measure:
        return re.findall(r"\d+", claimed.wording) == re.findall(r"\d+", known.wording)
    for wording, (low, high) in _TOLERANCES.items():
        if re.search(rf"{wording} ?$", claimed.before):
            return ours * low <= theirs <= ours * high
    return math.isclose(ours, theirs)


def _is_its_date(witness: Witness, figure: Figure) -> bool:
    """The day on which a record on the subject was written or changed."""
    record, claimed = witness.record, figure.quantity.value
    if record is None or not isinstance(claimed, tuple):
        return False
    if telling(figure.subject) and figure.subject.isdisjoint(witness.topic):
        return False
    stamps = filter(None, (record.created_at, record.updated_at, record.status_at))
    return any(is_within(claimed, day_of(stamp)) for stamp in stamps)
