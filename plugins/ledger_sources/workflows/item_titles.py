"""Takes an item's first line apart into its id, its title and the status written on it."""

import re
from functools import lru_cache
from typing import NamedTuple

from ledger.text.headlines import headline
from ledger.text.id_shapes import PREFIXED_ID
from ledger.text.markdown import plain
from ledger.text.status_words import TASK_SIGNS, marked_status

CONTAINERS = ("phase", "milestone", "sprint", "epic", "stage", "wave")
NOUNS = "|".join((*CONTAINERS, "story", "task", "plan", "feature", "ticket"))
ANY_ID = (
    rf"(?:(?i:{NOUNS}|risk|bug|issue|item):? )?(?P<id>{PREFIXED_ID})"
    rf"|(?P<noun>(?i:{NOUNS})) #?(?P<number>\d{{1,4}}(?:\.\d+)*[a-zA-Z]?)"
)

_LONGEST = 1500
_AFTER_ID = r"(?![\w/%+']|[-.]\w)[\])]?[\s:.·|—–-]*"
_DECORATION = r"[^\w\[(`\"'“#@/.<$-]*"
_LABEL = r"\[([^\[\]]{1,24})\]\s*|([A-Z][A-Z ]{2,14})(?::| [—–-]) +"
_BOLD = r"[^\w*]*\*\*(.+?)\*\*"
_BREAK = rf"\s[—–·|-]{{1,2}}\s|—|\s?[(\[（]|\s(?=[{TASK_SIGNS}])|:\s"


class ItemTitle(NamedTuple):
    id: str | None
    words: str
    status: str | None
    """What a sign, a remark such as "(deferred)" or a strike through it says."""
    mark: str | None
    is_final: bool
    """Nothing follows the mark, so that it speaks of the whole item."""


@lru_cache(maxsize=2048)
def item_title(written: str, ids: str = ANY_ID) -> ItemTitle:
    """`ids` is a pattern with a group `id`, or with `noun` and `number`."""
    written = written[:_LONGEST]
    status, mark, words = _opening_mark(plain(written).replace("~~", ""))
    item_id, words = _leading_id(words, ids)
    if item_id and not status:
        status, mark, words = _opening_mark(words)
    is_final = True
    if closing := _closing_mark(words):
        words, remark, rest = closing
        if not status or marked_status(remark) == "cancelled":
            status, mark, is_final = marked_status(remark), remark, not re.search(r"[^\W\d]", rest)
    if (
        not status
        and re.match(r"[^\w~]{0,20}(?:\S++\s++)?~~", written)
        and _is_mostly_struck(written)
    ):
        status, mark = "done", "struck out"
    if bold := re.match(_BOLD, written, re.DOTALL):
        lead = _leading_id(_opening_mark(plain(bold[1]).replace("~~", ""))[2], ids)[1]
        if len(lead.split()) > 1 and words.startswith(lead) and _ends_a_title(words, len(lead)):
            words = lead
    return ItemTitle(item_id, headline(words).strip(" :—–-"), status, mark, is_final)


def _leading_id(words: str, ids: str) -> tuple[str | None, str]:
    if not (match := re.match(rf"[\[(]?(?:{ids}){_AFTER_ID}", words)):
        return None, words
    parts = match.groupdict()
    return parts.get("id") or f"{parts['noun']} {parts['number']}", words[match.end() :]


def _opening_mark(words: str) -> tuple[str | None, str | None, str]:
    decoration = re.match(_DECORATION, words)
    assert decoration
    mark, words = decoration[0].strip(), words[decoration.end() :]
    if (label := re.match(_LABEL, words)) and marked_status(label[1] or label[2]):
        mark, words = label[1] or label[2], words[label.end() :]
    status = marked_status(mark)
    return status, mark if status else None, words


def _closing_mark(words: str) -> tuple[str, str, str] | None:
    """The title, the first remark after it that gives a status, and what follows that."""
    breaks = [each for each in re.finditer(_BREAK, words) if each.start()]
    for here, following in zip(breaks, [*breaks[1:], None], strict=False):
        end = following.start() if following else len(words)
        remark = re.split(r"[)\]）]", words[here.end() : end])[0].strip()
        if marked_status(remark):
            is_worded = marked_status(re.sub(r"^\W+", "", remark))
            rest = words[here.end() :].removeprefix(remark if is_worded else "")
            return words[: here.start()], remark, re.sub(r"\([^()]*\)", "", rest)
    if shouted := re.search(r"(?<=[a-z)]) ([A-Z]{4,}(?: [A-Z]+)?)$", words):
        return (words[: shouted.start()], shouted[1], "") if marked_status(shouted[1]) else None
    return None


def _is_mostly_struck(written: str) -> bool:
    """Unlike "~~Redis~~ SQLite for the cache", which corrects a word."""
    _, struck, rest = [*written.split("~~", 2), ""][:3]
    return len(struck) > len(rest) or bool(re.match(r"[*_]*\s*[^\w\s]", rest))


def _ends_a_title(words: str, length: int) -> bool:
    return words[length - 1] in ".:" or re.match(r"\s*(?:$|[^\w\s,])", words[length:]) is not None
