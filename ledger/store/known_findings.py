"""Whether a report is of a finding that the ledger has, whichever way either came in."""

import re
from typing import Any

from ledger.model.kinds import CLOSED, SEVERITIES
from ledger.model.records import Record
from ledger.model.redaction import storable
from ledger.store.backlog import Backlog
from ledger.store.deliveries import wording_key
from ledger.store.reader import Reader

Values = dict[str, Any]

_PLACE = re.compile(r"(?:\./)*((?:[A-Za-z]:)?[^\s:]+?)(?::(\d{1,9})(?:[:-]\d+)?)?")
_BEYOND_A_RATING = re.compile(
    rf"\b(?!(?:{'|'.join(SEVERITIES)}|severity|finding)\b|\d{{1,3}}[.)] )[^\W_]"
)
# These are about one report of a fault, or are weighed on their own. Any other field names it.
_NOT_NAMING = {
    "reporter",
    "sightings",
    "line",
    "column",
    "end_line",
    "end_column",
    "location",
    "evidence",
    "code_flow",
}


def located(fields: Values) -> Values:
    """With `path` and `line`, where they were given together as `api/export.py:12`."""
    place = _PLACE.fullmatch(str(fields.get("path") or fields.get("location") or "").strip())
    if place is None or not ("path" in fields or place[2] or re.search(r"\.\w+$", place[1])):
        return fields
    line = {"line": int(place[2])} if place[2] else {}
    return {**line, **fields, "path": place[1].replace("\\", "/")}


def known_finding(reader: Reader, attributes: Values) -> Record | None:
    # An id of its own, or an ending, says that this is not a known finding seen again.
    if attributes["id"] or attributes["status"] in CLOSED:
        return None
    fields, text = storable(located(attributes["fields"])), storable(attributes["text"])
    key = wording_key(storable(attributes["title"]), fields.get("path"))
    namesakes = Backlog(reader).with_fingerprints([key]).get(key, [])
    task = attributes.get("parent_uid") or attributes["parent"]
    same = [each for each in namesakes if _is_same(each, fields, text, task)]
    return min(same, key=lambda each: each.fields.get("line") != fields.get("line"), default=None)


def _is_same(record: Record, fields: Values, text: str, task: str | None) -> bool:
    """In doubt it is another finding: a double costs a minute, and a merger hides a fault."""

    def differs(name: str) -> bool:
        return name in fields and name in record.fields and fields[name] != record.fields[name]

    if any(map(differs, fields.keys() - _NOT_NAMING)):
        return False
    if "path" in fields and "line" in fields and fields["line"] == record.fields.get("line"):
        return True
    evidence = str(fields.get("evidence", ""))
    if (
        _details(text, record.title)
        and _details(record.text, record.title)
        and not says(record.text, text)
    ):
        return False
    if differs("line"):
        return bool(evidence) and says(str(record.fields.get("evidence", "")), evidence)
    if differs("evidence") and not says(str(record.fields["evidence"]), evidence):
        return False
    if "path" in fields or "location" in fields:
        return "line" in fields or "line" in record.fields or not differs("location")
    # A bare title under another task, such as "Missing auth check", is about that task's code.
    tasks = {record.parent, record.parent_uid, *(each.uid or each.id for each in record.links)}
    is_other_task = task and (record.parent or record.parent_uid) and task not in tasks
    return not is_other_task or bool(text and record.text)


def _details(text: str, title: str) -> bool:
    """False for a text that only repeats the title, with a rating or a number before it."""
    rests = (
        re.sub(r"[*_`]", "", part).replace(title.rstrip("."), "") for part in text.split("\n\n")
    )
    return any(_BEYOND_A_RATING.search(rest.lower()) for rest in rests)


def says(whole: str, part: str) -> bool:
    """By whole paragraphs: "user 12" does not say "user 1"."""
    return not part.strip() or f"\n\n{part.strip()}\n\n" in f"\n\n{whole.strip()}\n\n"
