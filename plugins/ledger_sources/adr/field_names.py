"""The field names of decision records, and what each one means."""

import re

from ledger.text.date_shapes import ISO_DAY
from ledger_sources.syntax.values import plain_key

_NAMES = {
    "status": "status, state, decision status, adr status, current status, status history, statut"
    ", status and date, estado, stato, situação, статус, durum, 状态, 狀態, ステータス, 状態, 상태",
    "date": "date, decided, decision date, date decided, decided on, decided at, created"
    ", created at, created date, date created, date recorded, recorded, date proposed, datum"
    ", fecha, data, дата, tarih, 日期, 日付, 날짜",
    "updated": "updated, last updated, updated at, last modified",
    "id": "id, adr, adr id, decision id, ref, no, number, record",
    "title": "title, name, topic, subject",
    "tags": "tags, labels",
    "aliases": "crosswalk, former id, former ids, formerly, previous id, old id, legacy id"
    ", original id, alias, aliases, also known as, renumbered from",
    "retires": "retires, retired names, retired name, retired terms, retired term",
    "replacement": "replacement, use instead, replace with",
    "reason": "reason, rejected because, rejection reason, reason for rejection, why rejected"
    ", reason rejected, why it was rejected, why superseded, superseded because"
    ", reason for supersession, deprecation reason, reason for deprecation",
    # These are read as the start of a sentence.
    "superseded by": "superseded by, superceded by, replaced by, obsoleted by, successor"
    ", ersetzt durch, remplacé par, remplacée par, reemplazado por, reemplazada por"
    ", substituído por, substituída por, заменено, 被取代, 被替代",
    "partly superseded by": "partly superseded by, partially superseded by, superseded in part by",
    "supersedes": "supersedes, supercedes, replaces, obsoletes, overrules, superseded decision"
    ", ersetzt, remplace, reemplaza, reemplaza a, sustituye a, substitui, заменяет, 取代, 替代",
    "partly supersedes": "partly supersedes, partially supersedes, supersedes in part",
    "amends": "amends, extends, refines",
    "amended by": "amended by, extended by, refined by",
    "depends on": "depends on, builds on",
    "related": "related, related to, relates to, related adrs, related decisions, see also",
}
RELATIONS = tuple(_NAMES)[tuple(_NAMES).index("superseded by") :]
_MEANINGS = {plain_key(name): label for label, names in _NAMES.items() for name in names.split(",")}

_NAME = r"[^\W\d_][\w /()-]{0,30}?"
_MARKED = rf"(?:\*\*|__|\*|_)({_NAME})(?:\s?[:：.](?:\*\*|__|\*|_)|(?:\*\*|__|\*|_)\s?[:：—–-])"
_OPENING = re.compile(
    rf"[^\w*\[(~]*(?:{_MARKED}|\*{{0,2}}({_NAME})\s?[:：](?!//)|\*\*({_NAME})\*\*$)"
)
# Several fields on one line: "Date: … · Status: …", or simply one bold label after another.
_LATER = re.compile(rf"(?:\s[·•|]\s+|\s(?=\*\*|__|Status:))(?=(?:{_MARKED}|({_NAME})[:：]\s))")
_VERB_FIRST = re.compile(
    r"[\W_]*(?:(?:Super[sc]ede[sd]|Amend(?:s|ed)|Replace[sd]|Deprecated)\b"
    rf"|(?:{ISO_DAY}\W+)?(?:Accepted|Rejected|Proposed|Withdrawn)\W*(?:$|\d|on ))"
)


def label_of(name: str) -> str | None:
    if re.search(r"(?i)\((?:in )?part", name):
        name = f"partly {name}"
    return _MEANINGS.get(plain_key(re.sub(r"^[\W\d_]+|<!--.*|(?<=\w)\W*[(\[].*", "", name)))


def starts_statement(line: str) -> bool:
    opening = _OPENING.match(line)
    if opening and (opening[1] or label_of(_name(opening)) or _name(opening)[0].isupper()):
        return True
    return _VERB_FIRST.match(line) is not None


def split_labels(text: str) -> list[tuple[str | None, str]]:
    """Each field on a line as its meaning and value. Other text comes whole, with no meaning."""
    pairs: list[tuple[str | None, str]] = []
    cuts = [(0, 0)]
    for later in _LATER.finditer(text):
        if (
            later[0].strip()
            or label_of(_name(later))
            or (later[1] and ":" in text[later.end() :][:40])
        ):
            cuts.append(later.span())
    for (_, start), (end, _) in zip(cuts, [*cuts[1:], (len(text), 0)], strict=True):
        part = text[start:end]
        opening = _OPENING.match(part)
        label = label_of(_name(opening)) if opening else None
        pairs.append((label, part[opening.end() :].strip() if opening and label else part.strip()))
    return pairs


def is_field(text: str) -> bool:
    """True for a line that opens with any label, known or not."""
    return _OPENING.match(text) is not None


def _name(match: re.Match[str]) -> str:
    return next(group for group in match.groups() if group)
