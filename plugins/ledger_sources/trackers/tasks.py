"""What every tracker's records share: status words, labelled text and link types."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from ledger.model.kinds import UNKNOWN

DEPENDS_ON = "depends-on"
BLOCKS = "blocks"
RELATED = "related"

# In the order that they are tried, so that "not done" and "won't do" are not done or to do.
_STATUS_PATTERNS = {
    "cancelled": r"cancell?ed|won ?t ?(?:do|fix|implement)|will not \w+"
    r"|not (?:planned|doing|needed)"
    r"|tombstoned?|deleted|dropped|abandoned|rejected|declined|obsolete|duplicate|invalid"
    r"|superseded|discarded|scrapped|skipped",
    "blocked": r"(?<!not )blocked|waiting|stuck|needs (?:info|input|decision)",
    "deferred": r"deferred|(?:on )?hold|postponed|paused|parked|later|someday|ice ?box|snoozed",
    "in_progress": r"in ?progress|doing|wip|(?<!not )(?<!ready to be )started|active|ongoing"
    r"|working|hooked|claimed|(?:in ?)?review(?:ing)?|testing|qa|verifying|implementing"
    r"|in (?:dev|development|test|flight)|partial(?:ly)?|(?:almost|nearly|mostly) \w+",
    "open": r"not (?:yet )?\w+|to ?do|to be \w+|(?:re ?)?open(?:ed)?|pending|new|backlog|ready"
    r"|draft|planned|planning|next|inbox|triage|pinned|queued|proposed|idea|incomplete|unstarted"
    r"|needs (?:plan|spec|design|refinement|grooming)",
    "done": r"done|closed|completed?|finished|fixed|resolved|shipped|released|merged|deployed"
    r"|implemented|verified|delivered|archived",
}


@lru_cache(maxsize=256)
def task_status(raw: str) -> str:
    """A task with no status is open; one in a column that we cannot place is unknown."""
    if not raw.strip():
        return "open"
    spelled = re.sub("['’]", "", unicodedata.normalize("NFKC", raw).lower())
    words = " ".join(re.findall(r"[^\W_]+", spelled))
    found = [
        (match.start(), status)
        for status, pattern in _STATUS_PATTERNS.items()
        if (match := re.search(rf"\b(?:{pattern})\b", words))
    ]
    if not found:
        return UNKNOWN
    first = min(found, key=lambda each: each[0])[1]
    # "Closed (won't fix)" and "Ready for review" are settled by their later words, but the
    # rest of "Done, pending release" is a remark.
    return first if first == "done" and found[0][1] != "cancelled" else found[0][1]


def sections(opening: str, labelled: Iterable[tuple[str, str]]) -> str:
    """One Markdown text from a tracker's separate fields."""
    parts = [opening, *(f"## {label}\n\n{text}" for label, text in labelled if text)]
    return "\n\n".join(filter(None, parts))


def link_type(words: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", words))).lower()
