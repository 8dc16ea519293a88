"""A file that is one decision: Nygard, MADR, log4brains, and what agents make of them."""

import re
from dataclasses import replace

from ledger.errors import UnreadableSource
from ledger.model.drafts import Draft
from ledger.model.sources import SourceFile
from ledger.text.dates import find_date, writes_day_first
from ledger.text.markdown import Heading, Outline, plain
from ledger_sources.adr.assertions import Assertion, assertions
from ledger_sources.adr.decisions import StatedDecision, decision
from ledger_sources.adr.detection import is_decision_folder
from ledger_sources.adr.field_names import label_of
from ledger_sources.adr.names import (
    DEFAULT_PREFIX,
    Named,
    Naming,
    in_file_name,
    in_title,
    is_decision_prefix,
    record_name,
)
from ledger_sources.adr.status_phrases import is_menu, only_status
from ledger_sources.syntax.page_roles import not_a_record
from ledger_sources.syntax.values import LooseRow

_PLACEHOLDER = re.compile(
    r"(?i)[{<\[][^{}<>\[\]]*[}>\]]|\{\{.*\}\}"
    r"|(?:(?:adr|short|architectur\w+|decision|record) )*(?:title|template)"
)
_UNNUMBERED = re.compile(
    r"(?i)(?:adr|decision|architecture decision record)(?:[- ](?:x+|n+))?\s*[:—–-]\s+"
)
_SECTION = re.compile(
    r"(?i)\W*(?:context|decision|summary|background|problem|introduction|overview)"
    r"(?: and .*| statement)?\W*"
)


def read_record(file: SourceFile, values: LooseRow, page: Outline) -> Draft:
    name = record_name(file.location)
    heading = _title_heading(page)
    start = heading.body_line if heading else page.body_line
    above = assertions(page, page.body_line, heading.line) if heading else []
    entry = StatedDecision(None, "", page.text(start, page.end), heading.line if heading else 1, [])
    entry.assertions = [*_settings(values, page), *above, *assertions(page, start, page.end)]
    if heading and (preamble := page.text(page.body_line, heading.line)):
        entry.text = f"{preamble}\n\n{entry.text}"
    entry.text = entry.text or values.text("decision", "description", "summary")

    title = plain(values.text("title") or (heading.title if heading else ""))
    headed = _own_id(title, name) or _own_id(plain(heading.title) if heading else "", name)
    if titled := _own_id(title, name):
        title = titled.rest
    title = _UNNUMBERED.sub("", title, count=1) if _UNNUMBERED.match(title) else title
    if not title or _PLACEHOLDER.fullmatch(title):
        _refuse_blank(entry, titled=bool(title), numbered=bool(re.match(r"\D*0*[1-9]", name)))
        stated = (
            each.text
            for each in entry.values("title")
            if each.up_front or each.section.lower() == "title"
        )
        title = next((t for t in stated if not _PLACEHOLDER.search(t)), "") or _title_from(name)
    entry.title = title

    naming = _identify(entry, name, headed, values, file)
    date = find_date(name)
    entry.dated = date.at if date else None
    scope, entry.filed_as = _filing(file, name)
    return decision(entry, naming, file, scope, writes_day_first(file.text))


def _title_heading(page: Outline) -> Heading | None:
    first = page.headings[0] if page.headings else None
    if first is None or _SECTION.fullmatch(plain(first.title)):
        return None
    if label_of(first.title) in ("status", "date") or plain(first.title).lower() == "title":
        return None
    has_peers = any(each.level <= first.level for each in page.headings[1:])
    return first if first.level == 1 or not has_peers or in_title(plain(first.title)) else None


def _settings(values: LooseRow, page: Outline) -> list[Assertion]:
    found = []
    for key in values.raw:
        if label := label_of(key):
            lines = enumerate(page.lines[: page.body_line], 1)
            line = next((number for number, text in lines if text.startswith(key)), 1)
            for value in values.items(key):
                # YAML reads `{ accepted }` as a mapping.
                is_braced = isinstance(value, dict) and not any(value.values())
                text = ", ".join(value) if is_braced else LooseRow({key: value}).text(key)
                found += [Assertion(label, text, line)] if text else []
    return found


def _own_id(title: str, name: str) -> Named | None:
    """The id that opens a title, unless it is the subject, as in "S3 buckets are private"."""
    named, filed = in_title(title), in_file_name(name)
    if named and named.prefix and not is_decision_prefix(named.prefix):
        return named if filed and _same_number(named, filed) and "-" in named.prefix else None
    return named


def _same_number(one: Named, other: Named) -> bool:
    return one.number.lstrip("0") == other.number.lstrip("0")


def _identify(
    entry: StatedDecision, name: str, headed: Named | None, values: LooseRow, file: SourceFile
) -> Naming:
    """The file name has the last word on the number, since headings get copied."""
    filed = in_file_name(name)
    stated = _own_id(values.text("id", "adr", "number"), name)
    written = next((each for each in (stated, headed) if each and each.prefix), None)
    named = filed or stated or headed
    if named is None:
        entry.id = name
        return Naming(pattern=file.id_pattern)
    if written and not named.prefix and not file.id_pattern:
        named = replace(named, prefix=written.prefix)
    naming = Naming(named.prefix or DEFAULT_PREFIX, len(named.number), file.id_pattern)
    entry.id = naming.id_of(named)
    if not filed and find_date(name) and not named.prefix:
        entry.id = name
    entry.aliases = [name] if not name.isdecimal() else []
    if filed and not filed.prefix:
        entry.aliases.append(f"{DEFAULT_PREFIX}{filed.number}")
    if written and _same_number(written, named):
        entry.aliases.append(f"{written.prefix}{written.number}")
    return naming


def _refuse_blank(entry: StatedDecision, titled: bool, numbered: bool) -> None:
    if titled and (not numbered or any(is_menu(each.text) for each in entry.values("status"))):
        raise not_a_record("a template")
    if not entry.text and not entry.assertions:
        raise UnreadableSource("It is empty.")


def _title_from(name: str) -> str:
    date, named = find_date(name), in_file_name(name)
    rest = named.rest if named else name[date.end :] if date and date.start == 0 else name
    words = " ".join(re.split(r"[-_\s]+", rest)).strip()
    return words[:1].upper() + words[1:]


def _filing(file: SourceFile, name: str) -> tuple[str, str | None]:
    """Its collection's folder, and the status if it lies in a subfolder such as `rejected`."""
    folder = file.location.parent if name == file.location.stem else file.location.parent.parent
    status = only_status(folder.name) if not is_decision_folder(folder.name) else None
    if status or folder.name.lower() in ("archive", "drafts", "old"):
        return str(folder.parent), status
    return str(folder), None
