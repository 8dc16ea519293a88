"""The options that a decision weighed and did not take."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ledger.text.common_words import STOP_WORDS
from ledger.text.markdown import Heading, Item, Outline, plain
from ledger.text.negation import is_kept_out
from ledger.text.sentences import sentences

SIGNS = re.compile(r"alternativ|option|rejected|why not|ruled out|considered", re.IGNORECASE)
"""A text without these has none."""

_LIST = re.compile(
    r"[\W\d]*(?:(?:other|some|design|considered|rejected|discarded|evaluated|possible|and|the) )*"
    r"(?:alternatives?|options|(?:solutions|approaches|designs)(?= (?:considered|rejected))|"
    r"rejected(?: approaches| ideas| designs)?|ruled out|what we (?:rejected|considered|ruled out))"
    r"(?: (?:approach(?:es)?|solutions?|designs?|options|considered|rejected|evaluated|explored|"
    r"and|&|that were|we|not (?:taken|chosen)))*(?: ?[(\[].*)?\W*",
    re.IGNORECASE,
)
_HOLDS_NO_CHOICE = re.compile(r"alternative|rejected|discarded|ruled out|other|not ", re.IGNORECASE)
_DECISION = re.compile(
    r"[\W\d]*(?:the |final )?(?:decision|outcome|decision outcome|chosen \w+|resolution|conclusion"
    r"|recommendation)s?(?:\s*[:(—–-].*)?\W*",
    re.IGNORECASE,
)
_LABELLED = re.compile(r"[*_]{0,2}([^:*\n]{3,50}?)[*_]{0,2}:[*_]{0,2}[ \t]*(.*)")
_NUMBER = re.compile(
    r"(?i:\W*(?:rejected\W+)?(?:(?:option|alternative|alt\.?|approach|model|solution)s? ?[#(]?"
    r"(\d{1,2}|[a-h])\b\)?|\(?(\d{1,2}|[a-h])[.)](?= )|(?:rejected|alternative|option)(?=:)))"
    r"[\s:.—–-]*"
)
_BOLD = re.compile(r"(?:\*\*|__)(.+?)(?:\*\*|__)(.*)", re.DOTALL)
_LABEL_END = re.compile(r":\s|\s[—–-]\s|(?<!e\.g)(?<!i\.e)(?<!vs)\.(?:\s|$)|,? because\b|;\s")
_CHOSEN = re.compile(
    r"(?<!not )\b(?:chosen|selected|preferred|recommended|accepted|adopted|winner|"
    r"this (?:adr|decision|proposal)|proposed)\b|✅",
    re.IGNORECASE,
)
_REJECTED = re.compile(r"\b(?:rejected|declined|ruled out|not (?:chosen|selected))\b|❌", re.I)
_PUT_OFF = re.compile(r"\b(?:deferred|postponed|future|later|not yet|follow-?up)\b", re.I)
_NO_OPTION = re.compile(
    r"\W*(?:pros?|cons?|good|bad|neutral|notes?|why|reasons?|rationale|(?:dis)?advantages?|"
    r"trade-?offs?|description|summary|comparison|decision|verdict|examples?|rejected|none|n/a|"
    r"benefits?|drawbacks?|option|status quo|do(?:ing)? nothing|no change|keep|leave|stay|"
    r"continue|alternatives|do not|don't)\b|\W*$|\W*[\[{<]",
    re.IGNORECASE,
)
_CONSIDERED = re.compile(r"(?i)\bwe (?:\w+ )?(?:considered|rejected|ruled out) (?!that)([^,;:(]+)")
_WHY_NOT = re.compile(r"(?i)\W*why not (?:just )?(.+?)\??")
_AGAINST = re.compile(r"(?i)\b(?:bad, because|cons?\W*:|why not\b[^:]*:|rejected\b)")
_LONGEST_NAME, _LONGEST_REASON, _VERDICT = 200, 300, 40


class Option(NamedTuple):
    name: str
    reason: str
    line: int


class _Entry(NamedTuple):
    label: str
    body: str
    line: int


def rejected_options(page: Outline, title: str = "") -> list[Option]:
    verdict = decided(page)
    found: dict[str, Option] = {}
    for label, entries in _lists(page):
        # Beside "Option 1" and "Option 2", "Open points" is no option.
        numbered = [each for each in entries if _NUMBER.match(each.label) or _is_rejected(each)]
        entries = numbered if sum(bool(_NUMBER.match(e.label)) for e in entries) > 1 else entries
        chosen = [*filter(_is_marked, entries)] or [
            each for each in entries if _is_decided_on(each, verdict, title)
        ]
        # A list of options holds the one that was taken, which must be known to ban the rest.
        is_clear = bool(chosen or _HOLDS_NO_CHOICE.search(label))
        for entry in entries:
            name, opening = _name(entry.label), f"{entry.label} {entry.body[:_VERDICT]}"
            is_rejected = _is_rejected(entry) or (is_clear and not _PUT_OFF.search(opening))
            if is_rejected and entry not in chosen and not _NO_OPTION.match(name):
                reason = _reason(entry.body or _argument(page, name), verdict)
                found.setdefault(name.casefold(), Option(name, reason, entry.line))
    return list(found.values())


def decided(page: Outline) -> str:
    """What stands under "Decision", without any alternatives that are listed there."""
    for heading in page.headings:
        if _DECISION.fullmatch(plain(heading.title)):
            end = next((each.line for each in heading.children if _is_list(each)), heading.end)
            text = "\n".join(line for _, line in page.prose_lines(heading.line, end))
            return text if ":" in heading.title else text.partition("\n")[2].strip()
    labels = (_LABELLED.match(line.lstrip("-* ")) for _, line in page.prose_lines())
    return next((each[2] for each in labels if each and _DECISION.fullmatch(each[1])), "")


def _is_list(heading: Heading) -> bool:
    return _LIST.fullmatch(plain(heading.title)) is not None


def _lists(page: Outline) -> Iterator[tuple[str, list[_Entry]]]:
    for heading in page.headings:
        title = plain(heading.title)
        if _is_list(heading):
            children = [each for each in heading.children if _is_name(plain(each.title))]
            listed = _entries(page, heading.body_line, heading.own_end)
            headed = [_Entry(each.title, page.section(each), each.line) for each in children]
            yield title, headed if len(headed) >= len(listed) else listed
        elif why_not := _WHY_NOT.fullmatch(title):
            yield "rejected", [_Entry(why_not[1], page.section(heading), heading.line)]
    for paragraph in page.paragraphs:
        for number, line in enumerate(paragraph.text.split("\n"), paragraph.line):
            if (label := _LABELLED.match(line.strip())) and _LIST.fullmatch(label[1]):
                parts = re.split(r";\s(?![^()]*\))", label[2])
                inline = [_entry(part, number) for part in parts if part.strip()]
                yield label[1], inline or _items_after(page, number)


def _items_after(page: Outline, line: int) -> list[_Entry]:
    found: list[_Entry] = []
    end, depth = line + 2, None
    for item in (each for each in page.items if each.line > line):
        depth = item.depth if depth is None else depth
        if item.line > end or item.depth < depth:
            break
        if item.depth == depth:
            found.append(_item(page, item))
            end = item.end
    return found


def _entries(page: Outline, line: int, end: int) -> list[_Entry]:
    """From a table, else paragraphs that open in bold, else a list, else running text."""
    for table in (each for each in page.tables if line <= each.line < end):
        return [_Entry(row.cells[0], " ".join(row.cells[1:]), row.line) for row in table.rows]
    prose = [each for each in page.paragraphs if line <= each.line < end and not each.item]
    bold = [each for each in prose if (mark := _BOLD.match(each.text)) and _is_name(mark[1])]
    items = [each for each in page.items if line <= each.line < end and each.depth == 0]
    if bold and not (items and items[0].line < bold[0].line):
        ends = [*(each.line for each in bold[1:]), end]
        return [
            _entry(each.text, each.line, page.text(each.end, until))
            for each, until in zip(bold, ends, strict=True)
        ]
    if items:
        return [_item(page, each) for each in items]
    return [
        _Entry(said[1], each.text[said.end() :].lstrip(",;: "), each.line)
        for each in prose
        if (said := _CONSIDERED.search(sentences(each.text)[0]))
    ]


def _item(page: Outline, item: Item) -> _Entry:
    """With its number, by which the decision may name it."""
    number = re.match(r"\s*\d+[.)] ", page.lines[item.line - 1])
    below = page.text(item.line + item.text.count("\n") + 1, item.end)
    entry = _entry(item.text, item.line, below)
    is_unnumbered = number and not _NUMBER.match(entry.label)
    return entry._replace(label=f"{number[0]}{entry.label}") if number and is_unnumbered else entry


def _is_name(bold: str) -> bool:
    return bool(_NUMBER.match(bold)) or not _NO_OPTION.match(bold)


def _entry(text: str, line: int, below: str = "") -> _Entry:
    text = " ".join(text.split())
    bold = _BOLD.match(text)
    if bold and _name(bold[1]):
        return _Entry(bold[1], f"{bold[2].lstrip('.:—–- ')} {below}".strip(), line)
    text = text.replace("**", "")
    number = _NUMBER.match(text)
    cut = _LABEL_END.search(text, number.end() if number else 0)
    label, rest = (text[: cut.start()], text[cut.end() :]) if cut else (text, "")
    return _Entry(label, f"{rest} {below}".strip(), line)


def _name(label: str) -> str:
    """Code marks stay, since they show what is a name."""
    label = re.sub(r"\[([^\[\]]+)\](?:\([^()]*\)|(?= |/|$))", r"\1", label.replace("**", ""))
    number = _NUMBER.match(label)
    name = re.sub(r"(?i)(?<!\s)\s*+[(\[—–-]{1,8}+\s*+(?:rejected|not chosen)\W*$|❌|~~", "", label)
    return name[number.end() if number else 0 :].strip(' .:"“”')[:_LONGEST_NAME]


def _is_rejected(entry: _Entry) -> bool:
    return _REJECTED.search(f"{entry.label} {entry.body[:_VERDICT]}") is not None


def _is_marked(entry: _Entry) -> bool:
    mark = _CHOSEN.search(entry.label) or _CHOSEN.match(entry.body.lstrip("*_( "))
    return mark is not None and not _is_rejected(entry)


def _is_decided_on(entry: _Entry, verdict: str, title: str) -> bool:
    if _is_rejected(entry):
        return False
    opening = plain(verdict.partition("\n\n")[0])
    number = _NUMBER.match(entry.label)
    if number and (mark := number[1] or number[2]):
        named = re.search(rf"(?i)(?:option|alternative|approach|#)\W{{0,3}}{mark}\b", opening)
        if named and not is_kept_out(opening, *named.span()):
            return True
    name = plain(_name(entry.label)).partition(" (")[0]
    for text in (title, *sentences(plain(verdict))):
        named = re.search(rf"(?i)(?<!\w){re.escape(name)}(?!\w)", text) if name else None
        is_compared = named and re.search(r"\b(?:over|than|because)\b", text[: named.start()])
        if named and not is_compared and not is_kept_out(text, *named.span()):
            return True
    wanted, said = _words(name), _words(sentences(opening)[0] if opening else "")
    return len(wanted) > 2 and len(wanted & said) >= 0.8 * len(wanted)


def _words(text: str) -> set[str]:
    return {word[:5] for word in re.findall(r"\w+", text.lower()) if word not in STOP_WORDS}


def _argument(page: Outline, name: str) -> str:
    """MADR lists its options first, and argues each under a heading of its own."""
    argued = (each for each in page.headings if _name(each.title).casefold() == name.casefold())
    return next(map(page.section, argued), "")


def _reason(body: str, verdict: str) -> str:
    against = _AGAINST.search(body)
    is_all_praise = re.match(r"\W*good, because", body, re.IGNORECASE)
    text = body[against.start() :] if against else "" if is_all_praise else body
    text = plain(re.sub(r"(?m)^[ \t]*[-*+] ", "", text or verdict.partition("\n\n")[0]))
    return text if len(text) <= _LONGEST_REASON else text[:_LONGEST_REASON].rpartition(" ")[0] + "…"
