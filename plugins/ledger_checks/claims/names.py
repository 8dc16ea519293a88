"""Whether memory has a name, and has it on the subject that the answer gives it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ledger.stack import names_of, technology
from ledger_checks.claims.evidence import Evidence, Fault, Witness
from ledger_checks.claims.specifics import names_in, topic_of

if TYPE_CHECKING:
    from ledger import Memory


def unknown_names(
    claim: str, opens_sentence: bool, evidence: Evidence, memory: Memory
) -> Iterator[Fault]:
    here = Witness(f"{memory.root.name} {memory.person}")
    for name, subject in names_in(claim, opens_sentence):
        spellings = [name, *names_of(technology(name) or "")]
        if _naming([here], spellings):
            continue
        naming = _naming(evidence.on(" ".join(spellings)), spellings)
        if naming and (not subject or _share(naming, subject)):
            continue
        # Whoever recorded it is shown with a record, though no search finds them.
        on_the_claim = evidence.on(claim)
        naming += _naming(on_the_claim, spellings)
        if not naming:
            yield Fault(name, "which has no such name.")
        elif not _share(naming, subject):
            others = [each for each in on_the_claim if each.is_on(subject)]
            if other := max(others, key=lambda each: len(subject & each.topic), default=None):
                known = f"which has that name only on another subject: {other.name} lacks it."
                yield Fault(name, known, is_sure=subject <= other.topic)


def _share(witnesses: list[Witness], subject: frozenset[str]) -> bool:
    return any(not subject.isdisjoint(each.topic) for each in witnesses)


def _naming(witnesses: list[Witness], spellings: list[str]) -> list[Witness]:
    return [each for each in witnesses if any(_names(each, name) for name in spellings)]


def _names(witness: Witness, name: str) -> bool:
    if re.search(rf"(?<![^\W_]){re.escape(name)}(?![^\W_])", witness.text, re.IGNORECASE):
        return True
    # "EU-hosted" and "Open Claw" are respellings. "OpenClaw" is not made of "open" and "claw".
    proper = topic_of(re.sub(r"-[a-z]+\b", "", name))
    joined = topic_of(name.replace(" ", "").lower())
    return any(terms and terms <= witness.topic for terms in (proper, joined))
