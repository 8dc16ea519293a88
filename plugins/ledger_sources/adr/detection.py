"""Tells decision records from other pages by path and first lines, without parsing them."""

import posixpath
import re

from ledger.errors import UnreadableSource
from ledger.model.sources import SourceFile
from ledger.text.date_shapes import DAY_IN_NAME
from ledger_sources.adr.asciidoc_and_rst import as_markdown
from ledger_sources.adr.names import (
    SUFFIXES,
    in_file_name,
    is_decision_prefix,
    is_front_page,
    record_name,
)
from ledger_sources.syntax.page_roles import page_role

_FOLDER = re.compile(
    r"(?i)(?:.*[\W_])?(?:m?adrs?\d?(?:[\W_].*)?|decisions|decision[\W_]?(?:record|log|register)s?)"
)
_REGISTER_NAME = re.compile(
    r"(?i)(?:.*[\W_])?(?:adrs?|decisions|(?:decisions?|adr)[\W_]?(?:log|register|records?|ledger))"
    r"(?:[\W_]+(?:archive|v?[\d-]+))?"
)
_ID = r"(?:[A-Z]+-)?(?:[A-Z]{0,2}DR|DEC|AD|D|Decision)[-_ ]?#?\d"
_ID_HEADING = re.compile(rf"(?m)^#{{1,4}} \W*{_ID}")
_ID_TABLE = re.compile(rf"(?m)^\|.*\b(?i:status)\b.*\n.*\n\|\W*{_ID}")
_TITLE = r"(?m:\A(?:(?!^# ).*\n){0,60}+# )"
_ID_TITLE = re.compile(rf"{_TITLE}\W*(?:[A-Z]DR[-_ ]?#?\d|(?:DR|DEC)-\d|ADR:)")
_REGISTER_TITLE = re.compile(
    rf"(?im){_TITLE}.*\b(?:decisions? (?:log|register|records|ledger)|decisions|adrs)\W*$"
)
_STATUS = re.compile(r"(?im)^[\W_]{0,8}status[*_]*\s*(?:[:|]|$)")
_SIGNS = {
    "context": re.compile(r"(?im)^(?:#{1,4} |\*\*)[\W\d]*(?:context|problem statement)\b"),
    "decision": re.compile(r"(?im)^(?:#{1,4} |\*\*)[\W\d]*decision(?: outcome)?\W*$"),
    "consequences": re.compile(
        r"(?im)^#{1,4} [\W\d]*(?:consequences|considered options|decision drivers)"
    ),
}
_ARGUMENT = re.compile(
    r"(?im)^[^\w\n]{0,8}(status|context|decision|why|rationale|reason|consequences)"
    r"[*_]*(?:[:.]|$)"
)
_ABOUT_DECISIONS = re.compile(r"(?i)\barchitectur\w+ decision|\bADRs?\b")


def is_decision_folder(name: str) -> bool:
    return _FOLDER.fullmatch(name) is not None


def folder_named_by(settings: SourceFile) -> str:
    """adr-tools keeps its folder's path in `.adr-dir`."""
    named = settings.text.strip().partition("\n")[0].replace("\\", "/")
    return posixpath.normpath(posixpath.join(posixpath.dirname(settings.path), named)).lower()


def role_of(file: SourceFile) -> str | None:
    """What it is if it is no record. A README in a numbered folder is that folder's record."""
    if record_name(file.location) != file.location.stem:
        return None
    role = page_role(file)
    return None if role and is_front_page(file.location) and _has_full_entries(file) else role


def _has_full_entries(file: SourceFile) -> bool:
    """An index only names or sums up decisions. A register argues them."""
    entries = _ID_HEADING.split(as_markdown(file, file.head))[1:]
    full = sum(len(set(map(str.lower, _ARGUMENT.findall(entry)))) > 1 for entry in entries)
    return full > 1 and 2 * full >= len(entries)


def is_one_record(file: SourceFile) -> bool:
    """True when its name or title settles it, so that "D1" and "D2" inside are only its parts."""
    name, head = record_name(file.location), as_markdown(file, file.head)
    is_dated = re.match(DAY_IN_NAME, name)
    if _REGISTER_NAME.fullmatch(name) and not is_dated and not re.match(r"\D{0,4}\d{3}", name):
        return False
    if in_file_name(name):
        return True
    if titles := re.findall(r"(?m)^# \W*[A-Z]{0,2}DR[-_ ]?\d", head):
        return len(titles) == 1
    once = all(len(_SIGNS[part].findall(head)) == 1 for part in ("context", "decision"))
    return once and bool(is_dated or not _REGISTER_TITLE.match(head))


def may_be_one_record(file: SourceFile) -> bool:
    """For a page such as "Record decisions", whose name only sounds like a register's."""
    has_parts = _SIGNS["decision"].search(file.head) or re.search(
        r"(?i)\bstatus\W{0,2}:", file.head
    )
    return is_one_record(file) or bool(has_parts) or file.location.stem[0].isdigit()


def is_named_as_register(file: SourceFile) -> bool:
    if record_name(file.location) == file.location.stem and is_front_page(file.location):
        return True  # It has passed `role_of`.
    return bool(_REGISTER_NAME.fullmatch(file.location.stem) or _REGISTER_TITLE.match(file.head))


def confidence(file: SourceFile) -> int:
    if file.location.suffix.lower() not in SUFFIXES:
        return 0
    head = as_markdown(file, file.head)
    at_home = any(map(is_decision_folder, file.location.parts[-3:-1])) or (
        posixpath.dirname(file.path).lower() in map(folder_named_by, file.settings)
    )
    signs = sum(bool(sign.search(head)) for sign in _SIGNS.values())
    if role_of(file):
        is_about = signs > 1 or _ABOUT_DECISIONS.search(head[:400])
        is_projects_own = file.location.parent.name == "" and not file.named
        return 70 if at_home else 42 if is_about and not is_projects_own else 0
    name = record_name(file.location)
    named, has_status = in_file_name(name), bool(_STATUS.search(head))
    if named and (
        at_home or (named.prefix and len(named.prefix) > 2 and is_decision_prefix(named.prefix))
    ):
        return 93
    if _ID_TITLE.match(head):
        return 90
    if len(_ID_HEADING.findall(head)) > 1 and (is_named_as_register(file) or at_home):
        return 90
    if at_home:
        return 80 if signs or has_status else 45
    if is_named_as_register(file) and not (named and is_one_record(file)):
        return 75 if _lists_decisions(file) else 0
    entries = len(_ID_HEADING.findall(head))
    if entries > 1 and len(_STATUS.findall(head)) * 2 > entries:
        return 70
    if _opens_with_entries(head):
        return 70
    return _by_shape(name, head, signs + has_status)


def _opens_with_entries(head: str) -> bool:
    """Under any name, a page is a register if decisions and their statuses are all it has."""
    headings = re.findall(r"(?m)^#+ .*", head)
    if headings and _ID_HEADING.match(headings[0]):
        return _STATUS.search(head) is not None
    return len(headings) <= 1 and _ID_TABLE.search(head) is not None


def _by_shape(name: str, head: str, signs: int) -> int:
    """Away from a decision folder, a page needs several of a decision's parts."""
    numbered = bool(re.match(r"\d{3,4}[-_][^\W\d]|\d{8}-", name))
    decisions = len(_SIGNS["decision"].findall(head))
    if decisions and (decisions == 1 or numbered) and signs + numbered >= 3:
        return 75
    return 60 if re.match(r"0\d{3}-", name) and _SIGNS["context"].search(head) else 0


def _lists_decisions(file: SourceFile) -> bool:
    """A decision log in plain prose is better read as a journal."""
    from ledger.text.markdown import outline
    from ledger_sources.adr.registers import read_register

    try:
        return bool(read_register(file, outline(as_markdown(file, file.head))))
    except UnreadableSource:
        return True  # `parse` gives the reason.
