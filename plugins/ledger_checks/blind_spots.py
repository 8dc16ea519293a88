"""Says what a plan could not be checked against: an empty ledger, or a tracker that none reads."""

from __future__ import annotations

import re
from collections import defaultdict
from typing import TYPE_CHECKING

from ledger import Notice, hookimpl
from ledger.model.ids import split_key
from ledger.model.kinds import KINDS
from ledger.model.verdicts import Remark
from ledger.text.id_shapes import NO_ID_PREFIXES, NUMBERED_OR_HASHED_ID

if TYPE_CHECKING:
    from ledger import Memory, Moment, Record
    from ledger.text.ids import Candidate

CODE = "untracked-id"
_ENOUGH_HISTORY = 10
_NOTES_READ, _PREFIXES_TRIED = 40, 8
# Standards, products and a document's own numbering are written like ids.
_NO_TRACKERS = (
    f"{NO_ID_PREFIXES} ucs md crc aes rsa ecdsa ieee ecma pep cwe ghsa ssl oauth "
    "x86 arm base bsd gpl lgpl agpl apache cc gpt claude opus sonnet haiku gemini llama ubuntu "
    "python node top step stage wave tier level sprint round batch part fr nfr ac "
    "sc req us tc"
)
_REFERS = r"(?i)\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?|refs?|issue|ticket|part of)\W{1,3}$"


@hookimpl
def on_plan_presented(moment: Moment, memory: Memory) -> list[Notice]:
    if not moment.text.strip():
        return []
    return _untracked(moment, memory) or _empty(memory)


def _empty(memory: Memory) -> list[Notice]:
    # Tasks last, since they can be very many to count.
    curated = [kind for kind in KINDS if kind not in ("task", "plan", "journal")]
    if memory.count(curated) or memory.count("task"):
        return []
    if memory.count("plan", ("approved", "rejected", "abandoned")):
        return []
    commits = memory.count("journal", tag="commit")
    if memory.count("journal") > commits + memory.count("journal", tag="document"):
        return []
    advice = "`ledger import PATH` reads a tracker or a folder of decisions"
    if commits >= _ENOUGH_HISTORY or memory.quotes:
        return [Remark(CODE, f"Memory has no tasks or decisions to check against. {advice}.")]
    return [Notice(CODE, f"The ledger is empty, so this plan was not checked. {advice}.")]


def _untracked(moment: Moment, memory: Memory) -> list[Notice]:
    from ledger.text.ids import candidate_groups

    text, resolved = moment.text, {each.start for each in memory.mentions}
    left_alone = {*_NO_TRACKERS.split(), *map(str.lower, memory.config.untracked_prefixes)}
    by_prefix: dict[str, list[Candidate]] = defaultdict(list)
    for group in candidate_groups(text):
        each = group[0]
        is_unknown = resolved.isdisjoint(other.start for other in group)
        if is_unknown and re.fullmatch(NUMBERED_OR_HASHED_ID, text[each.start : each.end]):
            prefix = split_key(each.key)[0]
            if prefix and prefix not in left_alone:
                by_prefix[prefix].append(each)
    notices = []
    for prefix, found in [*by_prefix.items()][:_PREFIXES_TRIED]:
        is_foreign = not (_is_own_numbering(found) or memory.knows_prefix(prefix))
        if is_foreign and (leaned_on := _leaned_on(text, found)) and _is_in_use(prefix, memory):
            notices.append(_notice(leaned_on))
    return notices


def _is_own_numbering(found: list[Candidate]) -> bool:
    """A plan that has R-1 and R-2 is numbering its own risks."""
    return {1, 2} <= {split_key(each.key)[1] for each in found}


def _leaned_on(text: str, found: list[Candidate]) -> str | None:
    from ledger.text.roles import roles_of

    spans = [(each.start, each.end) for each in found]
    roles = zip(spans, roles_of(text, spans), strict=True)
    return next((text[start:end] for (start, end), role in roles if role), None)


def _is_in_use(prefix: str, memory: Memory) -> bool:
    """Commits or notes refer to more than one id with this prefix."""
    notes = memory.recall(prefix, kind="journal", limit=_NOTES_READ).hits
    return len({each for note in notes for each in _referred_to(prefix, note)}) > 1


def _referred_to(prefix: str, note: Record) -> list[str]:
    """A commit's body quotes all sorts of things, so there it takes a word such as "closes"."""
    if "document" in note.tags:
        return []
    text = f"{note.title}\n{note.text}"
    anywhere = len(note.title) if "commit" in note.tags else len(text)
    return [
        match[0].lower()
        for match in re.finditer(rf"(?i)(?<![\w-]){re.escape(prefix)}-[a-z0-9]+", text)
        if re.fullmatch(NUMBERED_OR_HASHED_ID, match[0])
        if match.start() < anywhere or re.search(_REFERS, text[: match.start()][-20:])
    ]


def _notice(spelling: str) -> Notice:
    prefix = spelling.rpartition("-")[0]
    message = (
        f"This plan leans on {spelling}, whose status is unknown: the project's commits and notes "
        f"use {prefix}- ids, but no source has them. Connect that tracker: `ledger import` its "
        f'export, or `ledger connect github|beads`. `untracked_prefixes = ["{prefix}"]` in '
        ".ledger/config.toml stops this."
    )
    return Notice(CODE, message, spelling)
