"""Finds retired terms in tables, lists, definitions and headings."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ledger.model.drafts import Draft
from ledger.model.sources import Parsed, SourceFile, SourceWarning
from ledger.text.lexicon import DO_NOT
from ledger.text.markdown import Heading, Table, plain
from ledger.text.markdown.spans import Span, within
from ledger.text.status_words import OUTDATED
from ledger_sources.prose.prose_file import ProseFile
from ledger_sources.prose.statements import statements

_GONE = rf"(?:{OUTDATED}|banned|forbidden|renamed|no longer used)"
_AVOID = (
    rf"(?:(?:[a-z]+ )?to avoid|avoid|(?:{DO_NOT}|never) (?:use|say)|formerly"
    r"|(?:deprecated|retired|banned|former|old) (?:synonyms|aliases|names|terms)"
    r"|previously|former|instead of|replaces|renamed from)"
)
_RETIRED_SECTION = re.compile(
    rf"^[\W\d]*(?:{_GONE}\W*(?:and |or )?)+$|\b(?:to avoid|{DO_NOT} use)\b|^\W*avoid\W*$"
    rf"|\b(?:{_GONE}|legacy|old|former) (?:term|names|words|vocabulary|concepts|aliases|language)",
    re.IGNORECASE,
)
_OLD_COLUMN = re.compile(
    rf"\W*(?:{_GONE}(?! (?:to|by|on|in)\b)|{_AVOID}|old|legacy|was|not$)", re.I
)
_NEW_COLUMN = re.compile(
    r"\W*(?:use|say|new|now|replace(?:ment|d)|prefer|current|canonical|approved|successor|instead"
    r"|correct|renamed to|superseded by)",
    re.IGNORECASE,
)
_TERM_COLUMN = re.compile(r"\W*(?:term|name|word|concept)", re.IGNORECASE)
_DEFINITION = re.compile(
    r"(?P<term>~~.+?~~|(?:(?:\*\*[^*]+\*\*|`[^`]+`)(?:(?:, | / )(?=[*`]))?)+"
    r"|[\"“][^\"”]+[\"”]|[^:(→—\u2013]{1,60}?(?=\s*[:(→—\u2013]"
    r"| -+>? | =>))(?P<rest>.*)",
    re.DOTALL,
)
_MARKED_GONE = re.compile(
    rf"(?:^[\W_]{{0,9}}(?:status\W+)?|[(\[][*_]{{0,3}}|[.|] [*_]{{0,3}}(?:status\W+)?){_GONE}"
    r"(?:[*_]{0,3}\s*(?:$|[.,;:)\]|—\u2013(-])|[*_]{0,3} (?:in|on|by|to|since|as|term|name|\d))",
    re.IGNORECASE,
)
_MARKED = r"\*\*[^*]+\*\*|`[^`]+`|\[[^\[\]]+\]|[\"“][^\"”]+[\"”]"
_REPLACEMENT = re.compile(
    r"(?:→|-+>|=>|\b(?:(?<!not )(?<!n't )(?<!never )(?:use|say)(?: instead)?|prefer|see"
    r"|now(?: called)?|(?:replaced|superseded) (?:by|with)|renamed(?: to)?|in favou?r of)\b:?)"
    rf"\s*(?P<name>{_MARKED}|\w[\w ./-]{{0,60}}?(?= instead| in | since |[,;(|]|\.?$|\. | [—-] ))",
    re.IGNORECASE,
)
_OLD_NAMES = re.compile(
    rf"(?:[*_]{{0,3}}\b_?{_AVOID}[*_]{{0,3}}:[*_]{{0,3}}"
    r"|\b(?:formerly|previously (?=called|known)|renamed from)(?: ?called| ?known as)?"
    rf"|\b{_AVOID}(?= [`\"“*]))\s*(?P<names>.+?)(?=\.\s|\.?$|[;)|]| [—(])",
    re.IGNORECASE,
)
# Such a label opens a part of the entry above it, and is no term of its own.
_ASPECT = re.compile(
    rf"[\W_]{{0,9}}(?:{_AVOID}|definition|meaning|examples?|usage|notes?|related(?: terms)?"
    r"|see also|synonyms|aliases|source|why|context|where)[\W_]{0,9}",
    re.IGNORECASE,
)
_PLACEHOLDER = re.compile(r"\[[^\[\]]*\]|\{.*\}|")
_LONGEST_TERM = 6


@dataclass(slots=True, frozen=True)
class _Retired:
    term: str
    replacement: str | None
    text: str
    line: int


def read_glossary(file: SourceFile) -> Iterator[Parsed]:
    document = ProseFile(file)
    yield from document.warnings()
    found = list(_in_section(document, None, document.preamble))
    for heading in document.outline.headings:
        found += _in_section(document, heading, (heading.body_line, heading.own_end))
    pairs = {(each.term.casefold(), (each.replacement or "").casefold()) for each in found}
    by_term: dict[str, _Retired] = {}
    for retired in sorted(found, key=lambda each: each.replacement is None):
        # Two terms that are each to be avoided for the other are both in use.
        if ((retired.replacement or "").casefold(), retired.term.casefold()) not in pairs:
            by_term.setdefault(retired.term.casefold(), retired)
    if not by_term and file.named:
        yield SourceWarning("This glossary retires no term, and only those become records.")
    for retired in sorted(by_term.values(), key=lambda each: each.line):
        yield _decision(retired, document.created_at)


def _decision(retired: _Retired, at: str | None) -> Draft:
    instead = f": say “{retired.replacement}”" if retired.replacement else ""
    return Draft(
        "decision",
        f"“{retired.term}” is a retired term{instead}",
        retired.text,
        status="accepted",
        retires=[retired.term],
        tags=["glossary"],
        fields={"replacement": retired.replacement},
        created_at=at,
        line=retired.line,
        key=f"term:{retired.term.casefold()}",
    )


def _in_section(document: ProseFile, heading: Heading | None, span: Span) -> Iterator[_Retired]:
    outline = document.outline
    is_listing = heading is not None and any(map(_names_a_list, (heading, *heading.ancestors())))
    for table in within(outline.tables, span):
        yield from _in_table(table, is_listing)
    term = None
    if heading and heading.level > 1 and not _names_a_list(heading):
        term = heading.title
        yield from _replaced_by(term, term, heading.line)
        definition = document.text([span]).partition("\n\n")[0]
        if not heading.children and (found := list(_in_heading(heading, definition, is_listing))):
            yield from found
            return
    for paragraph in within(outline.paragraphs, span):
        for statement in statements(paragraph):
            text, line = statement.text, statement.line
            match = _DEFINITION.match(text)
            if match and not _ASPECT.fullmatch(match["term"]):
                term = match["term"]
                is_listed = is_listing and (statement.item is not None or term[0] in "*`")
                if is_listed or "~~" in term or _MARKED_GONE.search(match["rest"]):
                    yield from _retired(term, match["rest"], text, line)
                    continue
            elif is_listing and statement.opens_item:
                yield from _retired(text, "", text, line)
            yield from _replaced_by(term, text, line)


def _in_heading(heading: Heading, definition: str, is_listing: bool) -> Iterator[_Retired]:
    name, bracket, remark = heading.title.partition("(")
    rest = f"{bracket}{remark} {definition}".strip()
    groups_terms = definition.startswith(("**", "- ", "* ", "|"))
    is_marked = _MARKED_GONE.match(rest) if groups_terms else _MARKED_GONE.search(rest)
    if is_marked or "~~" in name or (is_listing and not groups_terms):
        yield from _retired(name, rest, f"{heading.title}: {definition}", heading.line)


def _names_a_list(heading: Heading) -> bool:
    return _RETIRED_SECTION.search(heading.title[:100].partition("(")[0]) is not None


def _in_table(table: Table, is_listing: bool) -> Iterator[_Retired]:
    def column(pattern: re.Pattern[str], other_than: int | None = None) -> int | None:
        named = (n for n, cell in enumerate(table.header) if pattern.match(plain(cell)))
        return next((n for n in named if n != other_than), None)

    old = column(_OLD_COLUMN)
    new, term = column(_NEW_COLUMN, old), column(_TERM_COLUMN, old) or 0
    for row in table.rows:
        cells = row.cells
        if all(_PLACEHOLDER.fullmatch(cell) for cell in cells):
            continue
        text, rest = " | ".join(filter(None, cells)), " | ".join(cells[term + 1 :])
        if old is not None:
            successor = new if new is not None else term
            stated = cells[successor] if successor != old else None
            yield from _retired(cells[old], rest if stated is None else "", text, row.line, stated)
        elif is_listing or "~~" in cells[term] or _MARKED_GONE.search(f"{cells[term]} | {rest}"):
            stated = cells[new] if new not in (None, term) and new else None
            yield from _retired(cells[term], rest, text, row.line, stated)
        else:
            yield from _replaced_by(cells[term], text, row.line)


def _retired(
    terms: str, rest: str, text: str, line: int, replacement: str | None = None
) -> Iterator[_Retired]:
    if replacement is None and (match := _REPLACEMENT.search(rest)):
        replacement = match["name"]
    for term in _terms(terms):
        yield _Retired(term, _bare(replacement or "") or None, text, line)


def _replaced_by(term: str | None, text: str, line: int) -> Iterator[_Retired]:
    for match in _OLD_NAMES.finditer(text):
        names = match["names"]
        # "Formerly a part of the shed" tells a history, and names nothing.
        if ":" in match[0] or not re.match(
            r"(?:an?|the|part|used|in|on|it|this|these|\w+ing) ", names
        ):
            yield from _retired(names, "", text, line, term or "")


def _terms(text: str) -> list[str]:
    parts = re.split(r"[,;、]| / |<br ?/?>| or ", re.sub(r"\s\([^()]*\)?", "", text))
    return [term for part in parts if (term := _bare(part)) and len(term.split()) <= _LONGEST_TERM]


def _bare(text: str) -> str:
    name = (
        re.sub(r"\s\(.*", "", plain(text.replace("~~", ""))).strip(" \"'“”[]:—\u2013").rstrip(".")
    )
    return "" if re.fullmatch(r"(?i)\W*(?:none|n/a|nothing)?\W*", name) else name
