"""Findings that a review gives as data: JSON, or XML-like tags."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ledger.text.markers import severity_in
from ledger.text.sentences import fenced_code
from ledger_hosts.capture.review_words import tagged
from ledger_hosts.loose_json import Json, at, objects_at, parse_object, text_at

_ELEMENT = re.compile(r"(?s)<(finding|vulnerability|issue)>(.*?)(?:</\1>|\Z)")
_FIELD = re.compile(r"<(\w{1,20})>([^<]*)</\1>")
_SURE_ABOVE, _LONGEST_TITLE = 0.7, 1000


@dataclass(slots=True, frozen=True)
class Reported:
    title: str
    text: str
    severity: str | None
    is_unsure: bool


def reported_as_data(text: str) -> list[Reported]:
    return [each for each in map(_reported, _objects(text)) if each.title]


def _objects(text: str) -> Iterator[Json]:
    others = [dict(_FIELD.findall(body)) for _, body in _ELEMENT.findall(text)]
    if '"findings"' in text or '"severity"' in text:
        for block in fenced_code(text) or [text]:
            is_list = block.lstrip().startswith("[")
            whole = f'{{"issues": {block}}}' if is_list else block
            given = parse_object(whole.encode(errors="replace"))
            yield from objects_at(given, "findings")
            others += objects_at(given, "vulnerabilities") + objects_at(given, "issues")
    # Log lines and alerts have a severity too, but say neither what is wrong nor where.
    for each in others:
        if severity_in(text_at(each, "severity")) and each.keys() & {"title", "file", "location"}:
            yield each


def _reported(given: Json) -> Reported:
    def first(*keys: str) -> str:
        return next(filter(None, (text_at(given, key).strip() for key in keys)), "")

    body = first("description", "body", "message", "details", "summary", "issue")
    tag, title, _ = tagged((first("title") or body)[:_LONGEST_TITLE])
    severity = severity_in(first("severity")) or tag or severity_in(f"p{given.get('priority')}")
    path = first("file", "path", "location")
    path = path or text_at(given, "code_location", "absolute_file_path")
    line = given.get("line") or at(given, "code_location", "line_range", "start")
    place = f"{path}:{line}" if path and isinstance(line, int | str) else path
    confidence = given.get("confidence", given.get("confidence_score"))
    is_unsure = confidence == "low" or (isinstance(confidence, float) and confidence < _SURE_ABOVE)
    text = "\n\n".join(filter(None, (place, body, first("recommendation"))))
    return Reported(title, text, severity, is_unsure)
