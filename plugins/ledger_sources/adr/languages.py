"""Puts who replaces whom into English, where a record says it in another language.

It works on masked text, in which `⟦n⟧` stands for a record. Words that it cannot read beside the
record's name are taken to limit the replacement, which leaves both records in force.
"""

import re
from collections.abc import Callable

_ARTICLE = r"(?:l['’]|(?:l[ae]|el|al?|o|die|den|das|il)\b)\s*"
_AND = r"(?:[,、和与及]|et|y|e|und|и)"
_RECORDS = rf"(?P<records>⟦\d+⟧(?:\s*{_AND}\s*(?:{_ARTICLE})?⟦\d+⟧)*)"
_NOT_A_BREAK = r"[^⟦;；。.,，()（）—→]"
_SUCCESSOR_FIRST = re.compile(
    rf"(?P<part>部分)?[被由] *{_RECORDS}(?P<limit>{_NOT_A_BREAK}*?)所?(?:取代|替代)"
    r"|(?P<named>⟦\d+⟧) *(?:に(?:より|よって)?|で|에 의해|으?로|ile|tarafından) *"
    r"(?P<some>一部|일부 ?|부분 ?|kısmen )?(?:置換|置き換え|대체|değiştirildi)"
)
_OLDER_FIRST = re.compile(
    rf"{_RECORDS}(?P<limit>{_NOT_A_BREAK}*?)"
    r"(?:を(?:置換|置き換え)|[을를] ?대체|(?:['’]\w+ )?yerin[eiı] (?:geçer|alır))"
)
# "Ersetzt" and "已取代" mean both "replaces" and "replaced".
_VERB_FIRST = re.compile(
    r"(?i)(?:(?<!\w)(?:remplace|reemplaza|sustituye|substitui|sostituisce|заменяет"
    r"|(?P<either>ersetzt(?! (?:durch|von)\b)))(?!\w)"
    r"|(?<![被已])(?<!被部分)(?P<part>部分)?(?:取代|替代)了?(?=[\s:：]*[\w⟦])|(?P<or>已取代))"
    rf"[\s:：]*(?:{_ARTICLE})*(?:(?P<limit>{_NOT_A_BREAK}{{0,80}}?){_RECORDS}(?P<more> *[\w§「])?)?"
)


def in_english(masked: str, is_older: Callable[[int], bool]) -> str:
    """`is_older` tells whether the nth record has a lower number than the one that is read."""

    def verb_first(match: re.Match[str]) -> str:
        first = re.search(r"\d+", match["records"] or "")
        if (match["either"] or match["or"]) and not (first and is_older(int(first[0]))):
            return match[0]
        is_partly = match["part"] or match["limit"] or match["more"]
        return _clause("supersedes", match["records"] or "it", is_partly) + (match["more"] or "")

    masked = _SUCCESSOR_FIRST.sub(_successor_first, masked)
    masked = _OLDER_FIRST.sub(_older_first, masked)
    return _VERB_FIRST.sub(verb_first, masked)


def _successor_first(match: re.Match[str]) -> str:
    is_partly = match["part"] or match["some"] or re.search("部分", match["limit"] or "")
    return _clause("superseded by", match["records"] or match["named"], is_partly)


def _older_first(match: re.Match[str]) -> str:
    return _clause("supersedes", match["records"], match["limit"].strip())


def _clause(verb: str, records: str, is_partly: object) -> str:
    named = " and ".join(re.findall(r"⟦\d+⟧", records)) or records
    return f"; {'partly ' if is_partly else ''}{verb} {named}; "
