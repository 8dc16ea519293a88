"""Whether memory bears out each specific that an answer attributes to it."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ledger import Degraded, Moment, Notice
from ledger.model.framing import quoted
from ledger.model.kinds import KINDS
from ledger.stack import names_of, technology
from ledger_checks.claims.attribution import Claim
from ledger_checks.claims.evidence import Evidence, Witness
from ledger_checks.claims.quantities import day_of, is_within
from ledger_checks.claims.specifics import Figure, figures_in, names_in, topic_of
from ledger_checks.wording.sentences import prose_of

if TYPE_CHECKING:
    from ledger import Memory

_SECONDS_IN_HAND = 0.3
# The words in front of a number, and how far from it the truth may then lie.
_HEDGES = {
    r"(?:about|around|roughly|approximately|approx\.|some|nearly|almost|close to|~)": (0.88, 1.12),
    r"(?:over|more than|at least|above|upwards of)": (1.0, 1.5),
    r"(?:under|less than|fewer than|below)": (0.66, 1.0),
}
_ADVICE = "Correct it, or say that it is not from memory."


def unsupported(claims: list[Claim], moment: Moment, memory: Memory) -> Iterator[Notice | Degraded]:
    evidence = Evidence(moment, memory)
    text = _without_ids(moment.text, memory)
    seen: set[str] = set()
    for number, (start, end, is_hinted) in enumerate(claims):
        if moment.remaining < _SECONDS_IN_HAND:
            yield Degraded(f"no time was left to check {len(claims) - number} claims about memory")
            return
        sentence = prose_of(moment.text).sentence_at(start)
        claim = text[start:end]
        cited = evidence.cited_between(sentence.start, sentence.end)
        faults = [*_wrong_figures(claim, is_hinted, cited, evidence, memory)]
        if not is_hinted:
            faults += _unknown_names(claim, start == sentence.start, evidence, memory)
        for specific, known in faults:
            if specific not in seen:
                seen.add(specific)
                message = (
                    f"The answer attributes {quoted(specific, 80)} to memory, {known} {_ADVICE}"
                )
                yield Notice("unsupported-claim", message, hold=evidence.is_complete)


def _without_ids(text: str, memory: Memory) -> str:
    """The citation check answers for ids, and an address is no claim."""
    spans = [(each.start, each.end) for each in memory.mentions]
    spans += [each.span() for each in re.finditer(r"\w+://\S+|\b[A-Z]{2,8}-\d+\b", text)]
    letters = list(text)
    for start, end in spans:
        letters[start:end] = "·" * (end - start)
    return "".join(letters)


def _unknown_names(
    claim: str, opens_sentence: bool, evidence: Evidence, memory: Memory
) -> Iterator[tuple[str, str]]:
    for name in names_in(claim, opens_sentence):
        spellings = [name, *names_of(technology(name) or "")]
        witnesses = evidence.on(" ".join(spellings))
        at_hand = Witness(f"{memory.root.name} {memory.person}")
        if any(_names(each, one) for each in (*witnesses, at_hand) for one in spellings):
            continue
        # Whoever recorded it is shown with a record, though no search finds them.
        if not any(_names(each, name) for each in evidence.on(claim)):
            yield name, "which has no such name."


def _names(witness: Witness, name: str) -> bool:
    if re.search(rf"(?<![^\W_]){re.escape(name)}(?![^\W_])", witness.text, re.IGNORECASE):
        return True
    # "EU-hosted" and "Open Claw" are respellings. "OpenClaw" is not made of "open" and "claw".
    proper = topic_of(re.sub(r"-[a-z]+\b", "", name))
    joined = topic_of(name.replace(" ", "").lower())
    return any(terms and terms <= witness.topic for terms in (proper, joined))


def _wrong_figures(
    claim: str, is_hinted: bool, cited: list[Witness], evidence: Evidence, memory: Memory
) -> Iterator[tuple[str, str]]:
    topic = topic_of(claim)
    for figure in figures_in(claim):
        if _is_no_claim(figure, claim, memory):
            continue
        witnesses = evidence.on(f"{figure.wording} {figure.sentence}")
        if any(_bears_out(each, figure, topic) for each in witnesses):
            continue
        witnesses += evidence.on(figure.wording)
        if any(_bears_out(each, figure, topic) for each in witnesses):
            continue
        # A unit in common, or a citation, is itself a sign that two figures are for one thing.
        has_unit = figure.quantity.measure not in ("", "date")
        rival = _rival(figure, witnesses, 2 if is_hinted and not has_unit else 1)
        if rival := rival or _rival(figure, cited, 0 if has_unit else 1):
            yield figure.wording, _what_is_known(*rival)
        elif not is_hinted:
            yield figure.wording, "which has no such figure."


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


def _bears_out(witness: Witness, figure: Figure, topic: frozenset[str]) -> bool:
    alike = [each for each in witness.figures if _is_comparable(figure, each)]
    same = [each for each in alike if _agrees(figure, each)]
    is_on_topic = not topic or not topic.isdisjoint(witness.topic)
    if not same:
        return _is_its_date(witness, figure) and (is_on_topic or len(topic) < 3)
    fit = max(_fit(figure, each) for each in same)
    if any(_fit(figure, each) > fit + 1 for each in alike):
        return False  # The record has this number, but for something else.
    if fit or not witness.title.isdisjoint(figure.clause):
        return True
    # Put in other words, it still stands in a record on the topic. "Of runway" is not a rewording.
    is_of_something_else = " of " in figure.wording and figure.counted.isdisjoint(witness.topic)
    return (is_on_topic or _is_rare(figure)) and not is_of_something_else


def _is_comparable(claimed: Figure, known: Figure) -> bool:
    measures = {claimed.quantity.measure, known.quantity.measure}
    # `timeout = 30` and "a budget of 400" leave out their unit.
    unitless = next((each for each in (claimed, known) if not each.quantity.measure), None)
    is_bare = unitless is not None and not unitless.counted and "date" not in measures
    return len(measures) == 1 or is_bare


def _agrees(claimed: Figure, known: Figure) -> bool:
    ours, theirs = claimed.quantity.value, known.quantity.value
    if isinstance(ours, tuple) and isinstance(theirs, tuple):
        return is_within(ours, theirs)
    if isinstance(ours, str | tuple) or isinstance(theirs, str | tuple):
        return ours == theirs
    if claimed.quantity.measure != known.quantity.measure:
        return re.findall(r"\d+", claimed.wording) == re.findall(r"\d+", known.wording)
    for hedge, (low, high) in _HEDGES.items():
        if re.search(rf"{hedge} ?$", claimed.before):
            return ours * low <= theirs <= ours * high
    return math.isclose(ours, theirs)


def _fit(claimed: Figure, known: Figure) -> int:
    """How surely the two are figures for the same thing."""
    shared = (claimed.clause | claimed.counted) & (known.clause | known.counted)
    return len(shared) + 2 * bool(claimed.counted & known.counted)


def _is_rare(figure: Figure) -> bool:
    """Too exact to be in a record by chance."""
    digits = re.sub(r"\D", "", figure.wording)
    return len(digits) >= 3 and len(digits.strip("0")) >= 2


def _is_its_date(witness: Witness, figure: Figure) -> bool:
    record, claimed = witness.record, figure.quantity.value
    if record is None or not isinstance(claimed, tuple):
        return False
    stamps = filter(None, (record.created_at, record.updated_at, record.status_at))
    return any(is_within(claimed, day_of(stamp)) for stamp in stamps)


def _rival(figure: Figure, witnesses: list[Witness], least: int) -> tuple[Figure, Witness] | None:
    """Memory's own figure for the same thing, if it fits at least that well."""
    rivals = [
        (each, witness)
        for witness in witnesses
        for each in witness.figures
        if _measure_alike(figure, each) and _fit(figure, each) >= least
    ]
    return max(rivals, key=lambda each: _fit(figure, each[0]), default=None)


def _measure_alike(claimed: Figure, known: Figure) -> bool:
    """They have one unit or, with none, do not count different things."""
    if claimed.quantity.measure or known.quantity.measure:
        return claimed.quantity.measure == known.quantity.measure
    return not (claimed.counted and known.counted and claimed.counted.isdisjoint(known.counted))


def _what_is_known(rival: Figure, witness: Witness) -> str:
    record = witness.record
    source = (
        "the user" if record is None else "a personal fact" if witness.is_personal else record.id
    )
    return f"but {source} says {quoted(_around(rival), 200)}."


def _around(figure: Figure) -> str:
    """Its own clause, so that the true figures beside it are not taken for faults."""
    clauses = re.split(r"[;|]|,(?=\s)| and ", figure.sentence)
    return next((each for each in clauses if figure.wording in each), figure.wording).strip()
