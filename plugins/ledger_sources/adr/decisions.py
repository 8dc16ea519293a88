"""Turns one decision, from a file of its own or from a register, into a draft."""

import re
from dataclasses import dataclass, field
from itertools import dropwhile

from ledger.model.drafts import MAX_ID_LENGTH, Draft
from ledger.model.ids import id_key
from ledger.model.kinds import UNKNOWN, WITHDRAWN
from ledger.model.records import SUPERSEDED_BY, SUPERSEDES, Link
from ledger.model.sources import SourceFile
from ledger.text.dates import find_date, parse_date
from ledger.text.id_shapes import LOOSE_ID
from ledger.text.lexicon import CAUSES, any_of
from ledger.text.markdown import plain
from ledger.text.sentences import sentences
from ledger.text.status_words import ENDED
from ledger_sources.adr.assertions import Assertion
from ledger_sources.adr.field_names import RELATIONS, is_field
from ledger_sources.adr.names import Naming
from ledger_sources.adr.relations import VERB
from ledger_sources.adr.stated_status import StatedStatus
from ledger_sources.adr.status_phrases import STATUS_WORD, first_status, is_nothing
from ledger_sources.trackers.tasks import RELATED

_LONGEST_MARKED_TITLE = 500
_PARTLY = r"(?:partially |partly )?"
_REPLACED = r"(?:super[sc]eded\b[^.;:]{0,40}?\b|replaced )by"
_REPLACING = rf"{_PARTLY}(?:super[sc]edes|{_REPLACED}|amends|amended by)\b"
_CALLOUT = r"[\W\d_]{0,24}(?:(?:note|update|warning|important|caution|notice)\b[\W\d_]{0,24}){0,3}"
# "Rejected: polling" lists an alternative, so such words need capitals or a date to be a banner.
_BANNER = re.compile(
    rf"(?i){_CALLOUT}{_PARTLY}(?:(?:super[sc]eded|deprecated|obsolete|(?-i:{ENDED.upper()}))"
    rf"(?:\s*(?:$|[^\w\s]|\d)| (?:in|on|as|since|by)\b)|(?:{ENDED})\W+(?:on )?\d{{4}}-)"
)
_LINK_LINE = re.compile(rf"(?i){_CALLOUT}{_REPLACING}")
_ABOUT_ITSELF = re.compile(
    r"(?i)(?:^|[.:!)\]—–][*_]{0,2}\s)[\W_]{0,12}(this(?: (?:adr|decision|record|document|proposal)"
    r"|(?= super[sc]edes))"
    rf"(?: record)?[*_ ]+(?:(?:is|was|has|been|now|since|later|hereby|also|fully|therefore)[*_ ]+)*"
    rf"{_PARTLY}(?:{ENDED}|replaced by|super[sc]edes|replaces|overrules|amends"
    r"|no longer (?:valid|active|applies|applicable|current|holds))\b.*)"
)
_TITLE_MARK = re.compile(
    rf"(?i)\s{{0,8}}(?:[(\[]\W{{0,8}}(?:status: )?({_PARTLY}(?:(?:{ENDED}|accepted|proposed|draft)"
    rf"(?:\W*|[\s,:;—–-]+(?:by|in|on|see|\d)[^()\[\]]*)|super[sc]edes [^()\[\]]*))[)\]]"
    rf"|(?:\s[—–·-]+\s|^)\W{{0,8}}((?:{ENDED})(?: by .*|\W*$|(?=:))):?)"
)
# One of the fields of a heading such as "D-9 · 2026-01-02 · Accepted · Queue uploads".
_TITLE_FIELD = re.compile(
    rf"(?i)\W*(?:{ENDED}|accepted|approved|adopted|decided|proposed|provisional|draft"
    rf"|{_PARTLY}{_REPLACED} .*)\W*"
)
_FORMER_ID = re.compile(rf"(?<![\w-]){LOOSE_ID}\b|\bADR \d+")
_ARROW = re.compile(
    r"\s{0,8}(?:->|=>|→|,?\s\(?(?:replaced (?:by|with)|in favou?r of|use|now)\s)\s*"
)
_WHY = re.compile(
    rf"(?i)\b(?:{any_of(CAUSES)}|due to|as it|reject\w*|declin\w*|decided (?:not|against))\b"
)


@dataclass(slots=True)
class StatedDecision:
    id: str | None
    title: str
    """As written, with any marks such as "(superseded)"."""
    text: str
    line: int
    assertions: list[Assertion]
    aliases: list[str] = field(default_factory=list)
    filed_as: str | None = None
    """The status that its folder or its section of the register stands for."""
    dated: str | None = None

    def values(self, label: str) -> list[Assertion]:
        return [each for each in self.assertions if each.label == label]


def decision(
    entry: StatedDecision, naming: Naming, file: SourceFile, scope: str, day_first: bool
) -> Draft:
    stated = _stated_status(entry)
    title, marks = _without_marks(entry.title)
    standing = _standing(entry, stated, marks, naming)
    raw_status = plain(stated[0].text).strip("*_ ") if stated else plain(standing.decisive)
    status = standing.status or (None if stated else file.default_status) or UNKNOWN
    retires, replacement = _retired_names(entry, naming)
    created = _date(entry, "date", day_first) or entry.dated or _first_logged(entry, day_first)
    return Draft(
        "decision",
        title or entry.id or "",
        entry.text,
        id=entry.id,
        aliases=_aliases(entry),
        status=status,
        raw_status=raw_status or None,
        reason=_reason(entry, stated, standing) if status in WITHDRAWN else None,
        links=_distinct_links([link for link in standing.links if link.id != entry.id]),
        retires=retires,
        tags=[tag for each in entry.values("tags") for tag in _tags(each.text)],
        fields={"replacement": replacement},
        created_at=created or (None if status == "superseded" else standing.at),
        updated_at=_date(entry, "updated", day_first),
        status_at=standing.at,
        scope=scope,
        line=stated[0].line if stated else entry.line,
    )


def _stated_status(entry: StatedDecision) -> list[Assertion]:
    """Deep in the argument, "Status:" is often something else's, so there it is a last resort."""
    stated = entry.values("status")
    if up_front := [each for each in stated if each.up_front]:
        own = [each for each in up_front if each.section in ("", up_front[0].section)]
        known = list(dropwhile(lambda each: not first_status(each.text), own))
        return known or up_front
    opening = (each for each in entry.assertions[:3] if each.up_front and each.label is None)
    if alone := [each for each in opening if STATUS_WORD.fullmatch(plain(each.text))]:
        return alone[:1]
    return [each for each in stated if STATUS_WORD.match(_letters_on(plain(each.text)))][:1]


def _standing(
    entry: StatedDecision, stated: list[Assertion], marks: list[str], naming: Naming
) -> StatedStatus:
    standing = StatedStatus(naming, entry.id)
    for each in stated:
        # Under a Status heading, later paragraphs explain, and may speak of anything.
        if standing.status is None or _opens_with_status(each.text):
            standing.read_status(each.text)
        else:
            _read_prose(each, standing)
    for mark in marks:
        if first_status(mark):
            standing.read_status(mark)
        else:
            standing.read_remark(mark)
    for each in entry.assertions:
        if each.label == "related":
            standing.links += [Link(RELATED, target) for target in naming.mask(each.text)[1]]
        elif each.label in RELATIONS and not is_nothing(each.text):
            standing.read_remark(f"{each.label} {each.text}")
        if each.label in (None, "related", "reason") or (
            each.label == "status" and each not in stated
        ):
            _read_prose(each, standing)
    struck = "deprecated" if _is_struck(entry.title) and not stated else None
    filed = entry.filed_as or struck
    if standing.status is None or (filed in WITHDRAWN and standing.status not in WITHDRAWN):
        standing.status = filed or standing.status
    return standing


def _is_struck(title: str) -> bool:
    return title.count("~~") > 1 and title.rstrip().endswith("~~")


def _opens_with_status(text: str) -> bool:
    words = plain(text)
    date = find_date(words[:40])
    opening = _letters_on(
        words[date.end :] if date and not _letters_on(words[: date.start]) else words
    )
    return bool(STATUS_WORD.match(opening) or VERB.match(opening))


def _read_prose(statement: Assertion, standing: StatedStatus) -> None:
    text = statement.text
    # In the argument, "Replaced by a cache" is about something else. A link line names a record.
    is_link = _LINK_LINE.match(text) and standing.naming.mask(text)[1]
    is_unset = is_field(text) and ":" in text and is_nothing(text.partition(":")[2])
    if is_link or (statement.up_front and _BANNER.match(text) and not is_unset):
        standing.read_remark(re.sub(rf"(?i)^{_CALLOUT}", "", text))
    elif sentence := _ABOUT_ITSELF.search(text):
        standing.read_remark(sentence[1])
    elif "sedes this" in text or (
        statement.label == "status" and statement.up_front and not is_field(text)
    ):
        standing.read_links(text)


def _letters_on(text: str) -> str:
    return re.sub(r"^[\W\d_]+", "", text)


def _without_marks(title: str) -> tuple[str, list[str]]:
    words = plain(title).replace("~~", "")
    if len(words) > _LONGEST_MARKED_TITLE:
        return words, []
    parts = re.split(r" [·|] ", words)
    marks = [part for part in parts if len(parts) > 1 and _TITLE_FIELD.fullmatch(part)]
    if marks:
        words = " · ".join(part for part in parts if part not in marks)
    marks += [match[1] or match[2] for match in _TITLE_MARK.finditer(words)]
    kept = _TITLE_MARK.sub(lambda match: match[0] if "edes " in match[0].lower() else "", words)
    return kept.strip(" :—–-"), marks


def _date(entry: StatedDecision, label: str, day_first: bool) -> str | None:
    dates = (
        parse_date(plain(each.text), day_first)
        for each in entry.values(label)
        if each.up_front or each.section.lower() == label
    )
    return next(filter(None, dates), None)


def _first_logged(entry: StatedDecision, day_first: bool) -> str | None:
    logged = (each for each in entry.assertions if re.fullmatch(r"(?i)change ?log", each.section))
    return min(filter(None, (parse_date(each.text, day_first) for each in logged)), default=None)


def _aliases(entry: StatedDecision) -> list[str]:
    values = [plain(each.text) for each in entry.values("aliases") if not is_nothing(each.text)]
    former = [match for value in values for match in _FORMER_ID.findall(value)]
    own = id_key(entry.id or "")
    return [a for a in (*entry.aliases, *former) if id_key(a) != own and len(a) <= MAX_ID_LENGTH]


def _tags(text: str) -> list[str]:
    return [
        tag
        for part in re.split("," if "," in text else " ", plain(text))
        if (tag := part.strip(" #[]"))
    ]


def _distinct_links(links: list[Link]) -> list[Link]:
    """One link a record: a mention adds nothing to a typed link, nor a part to the whole."""
    stated = set(links)
    typed = {link.id for link in links if link.type != RELATED}
    whole = (link for link in stated if link.type in (SUPERSEDES, SUPERSEDED_BY))
    wholes = {Link(f"partly-{link.type}", link.id) for link in whole}
    return [
        link
        for link in dict.fromkeys(links)
        if link not in wholes and (link.type != RELATED or link.id not in typed)
    ]


def _retired_names(entry: StatedDecision, naming: Naming) -> tuple[list[str], str | None]:
    names, replacements = [], [plain(each.text) for each in entry.values("replacement")]
    for each in entry.values("retires"):
        for clause in () if is_nothing(each.text) else each.text.split(";"):
            old, *new = _ARROW.split(clause, maxsplit=1)
            old = re.sub(r"\([^()]*\)|\s[—–].*", "", old)
            quoted = re.findall(r"[`\"“]([^`\"“”]+)[`\"”]", old)
            listed = [plain(part).strip(". ") for part in re.split(r",|\band\b", old)]
            names += quoted or [name for name in listed if 0 < len(name.split()) <= 4]
            replacements += [plain(part).strip('.)"“” ').removesuffix(" instead") for part in new]
    names = [name for name in names if not naming.mask(name)[1]]
    return names, ", ".join(dict.fromkeys(replacements)) or None if names else None


def _reason(entry: StatedDecision, stated: list[Assertion], standing: StatedStatus) -> str | None:
    """Its own words for why it was withdrawn, if it has any."""
    # The plain "Reason" of a superseded record is why it was once made.
    labelled = [
        each
        for each in entry.values("reason")
        if standing.status == "rejected" or each.section.lower() not in ("", "reason")
    ]
    for text in (
        *(each.text for each in labelled),
        standing.decisive,
        *(s.text for s in stated[1:]),
    ):
        explanation = STATUS_WORD.sub("", standing.naming.mask(text)[0])
        if len(re.findall(r"[^\W\d_]{2,}", explanation)) >= 3:
            return plain(text)
    if standing.status != "rejected":
        return None
    for each in entry.assertions:
        if re.match(r"(?i)\W*(?:decision|outcome|rationale)", each.section or each.text):
            said = sentences(plain(each.text))
            if why := next((one for one in said if _WHY.search(one)), None):
                return why
    return None
