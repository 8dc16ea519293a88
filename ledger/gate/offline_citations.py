"""Citations while a team's server is down: the ids that the local index knows, without status."""

from ledger.errors import StoreUnavailable
from ledger.gate.memory import Memory
from ledger.model.kinds import UNKNOWN
from ledger.model.verdicts import Citation, Mention
from ledger.store.keys import reference_key
from ledger.text.ids import candidate_groups

_MOST_IDS = 100


def unconfirmed_mentions(text: str, memory: Memory) -> list[Mention]:
    candidates = [each for group in candidate_groups(text) for each in group]
    spellings = " ".join(dict.fromkeys(text[each.start : each.end] for each in candidates))
    try:
        hits = memory.recall(spellings, limit=_MOST_IDS).hits if candidates else []
    except StoreUnavailable:
        return []  # There is no index either, and the verdict already says that the server is down.
    known = {reference_key(hit.id): hit for hit in hits}
    return [
        Mention(
            each.start,
            each.end,
            Citation(text[each.start : each.end], hit.id, UNKNOWN, "unstated", uid=hit.uid),
            hit,
        )
        for each in candidates
        if (hit := known.get(each.key))
    ]
