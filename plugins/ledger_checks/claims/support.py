"""Whether memory bears out each specific that an answer attributes to it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ledger import Degraded, Moment, Notice
from ledger.model.framing import quoted
from ledger.model.verdicts import PrivateNotice
from ledger.text.document import document_of
from ledger.text.id_shapes import TRACKER_ID
from ledger_checks.claims.attribution import MemoryClaim
from ledger_checks.claims.evidence import Evidence
from ledger_checks.claims.figures import wrong_figures
from ledger_checks.claims.names import unknown_names

if TYPE_CHECKING:
    from ledger import Memory

_SECONDS_IN_HAND = 0.3
_ADVICE = "Correct it, or say that it is not from memory."


def unsupported(
    claims: list[MemoryClaim], moment: Moment, memory: Memory
) -> Iterator[Notice | Degraded]:
    evidence = Evidence(moment, memory)
    text = _without_ids(moment.text, memory)
    seen: set[str] = set()
    for number, (start, end, is_hinted) in enumerate(claims):
        if moment.remaining < _SECONDS_IN_HAND:
            yield Degraded(f"no time was left to check {len(claims) - number} claims about memory")
            return
        sentence = document_of(moment.text).sentence_at(start)
        claim = text[start:end]
        cited = evidence.cited_between(sentence.start, sentence.end)
        faults = [*wrong_figures(claim, is_hinted, cited, evidence, memory)]
        if not is_hinted:
            faults += unknown_names(claim, start == sentence.start, evidence, memory)
        for specific, known, is_sure, is_private in faults:
            if specific not in seen:
                seen.add(specific)
                message = (
                    f"The answer attributes {quoted(specific, 80)} to memory, {known} {_ADVICE}"
                )
                kind = PrivateNotice if is_private else Notice
                yield kind("unsupported-claim", message, hold=is_sure and evidence.is_complete)


def _without_ids(text: str, memory: Memory) -> str:
    """The citation check answers for ids, and an address is no claim."""
    spans = [(each.start, each.end) for each in memory.mentions]
    spans += [each.span() for each in re.finditer(rf"\b\w+://\S+|{TRACKER_ID}", text)]
    letters = list(text)
    for start, end in spans:
        letters[start:end] = "·" * (end - start)
    return "".join(letters)
