"""The fields of incidents and lessons, under whichever label or heading a writer gives them."""

import re
from collections.abc import Iterator

from ledger.text.labels import labelled
from ledger.text.markdown import Heading, plain
from ledger.text.markdown.spans import Span, within
from ledger.text.status_words import incident_status
from ledger_sources.prose.prose_file import ProseFile

_NAMES = {
    "why_undetected": r"(?:why|how) .*(?:undetected|unnoticed|missed|caught|catch|detect\w*"
    r"|slipped).*|detection(?: failures?| gaps?)?|undetected",
    "root_cause": r"(?:root|underlying|actual) causes?(?: \w+)?|causes?|why it happened|diagnosis"
    r"|根因|原因",
    "symptom": r"symptoms?|what happened|what went wrong|problem|issue|failure(?: mode)?|mistake"
    r"|observed|症状|現象|现象|问题",
    "fix": r"(?:the )?fix(?:es)?(?: applied)?|resolution|solution|remediation|mitigation"
    r"|workaround|what (?:we|i)(?:'ve)? (?:changed|did)|修复|解决(?:方案)?",
    "lesson": r"(?:key )?(?:lessons?|takeaways?|learnings?)(?: \w+)?"
    r"|(?:prevention )?rule(?: added)?|prevention|insight|教训",
    "evidence": r"evidence|why|context|example|source",
    "applies_when": r"applies[ _-](?:when|to)|appl(?:y|ies)|(?:how|when) to apply|when it applies"
    r"|triggers?",
    "error": r"error(?: message)?",
    "summary": r"(?:executive |incident )?summary|impact",
    **{name: name for name in ("stack", "project", "status", "severity", "tags", "slug")},
}
_ASPECT = re.compile(
    r"[\W\d]*(?:"
    + "|".join(f"(?P<{aspect}>{names})" for aspect, names in _NAMES.items())
    + r")(?:\s*\(.*|\W*)",
    re.IGNORECASE,
)
_BULLET = re.compile(r"(\s*)(?:[-*+]\s+|\d+[.)]\s+)?")
_INCIDENT_FIELDS = ("symptom", "root_cause", "why_undetected", "fix", "lesson")
_LESSON_FIELDS = ("evidence", "applies_when", "error", "stack", "project")


def aspect_named(label: str) -> str | None:
    match = _ASPECT.fullmatch(plain(label[:100]))
    return match.lastgroup if match else None


def aspects_in(document: ProseFile, span: Span) -> dict[str, str]:
    found: dict[str, list[str]] = {}
    for aspect, text in (*_under_headings(document, span), *_after_labels(document, span)):
        if text and not any(text in known for known in found.get(aspect, ())):
            found.setdefault(aspect, []).append(text)
    return {aspect: "\n\n".join(texts) for aspect, texts in found.items()}


def incident_fields(aspects: dict[str, str]) -> dict[str, str]:
    fields = {name: aspects[name] for name in _INCIDENT_FIELDS if name in aspects}
    if symptom := aspects.get("symptom") or aspects.get("error") or aspects.get("summary"):
        fields["symptom"] = symptom
    return fields


def lesson_fields(aspects: dict[str, str]) -> dict[str, str]:
    fields = {name: aspects[name] for name in _LESSON_FIELDS if name in aspects}
    if evidence := aspects.get("evidence") or aspects.get("symptom"):
        fields["evidence"] = evidence
    return fields


def status_of_incident(stated: str | None, aspects: dict[str, str]) -> str:
    is_explained = "fix" in aspects and "root_cause" in aspects
    return incident_status(stated or "") or ("settled" if is_explained else "unknown")


def _under_headings(document: ProseFile, span: Span) -> Iterator[tuple[str, str]]:
    headings: list[Heading] = list(within(document.outline.headings, span))
    for heading in headings:
        if aspect := aspect_named(heading.title):
            yield aspect, document.text([(heading.body_line, min(heading.end, span[1]))])


def _after_labels(document: ProseFile, span: Span) -> Iterator[tuple[str, str]]:
    """A value runs to the next label that is not indented under it, or to its paragraph's end."""
    aspect, indent, lines = None, 0, list[str]()
    for number in range(*span):
        line = document.outline.lines[number - 1]
        bullet = _BULLET.match(line)
        assert bullet
        is_code = number in document.outline.hidden
        label = None if is_code else labelled(line[bullet.end() :])
        named = aspect_named(label[0]) if label else None
        is_level = len(bullet[1]) <= indent
        is_next = named or (label and is_level and line[bullet.end()] in "*_")
        is_over = line.startswith("#") or (not line.strip() and any(lines))
        if is_next or (is_over and not is_code):
            if aspect:
                yield aspect, "\n".join(lines).strip()
            aspect, indent, lines = named, len(bullet[1]), [label[1] if label else ""]
        elif aspect and (line.strip() or is_code):
            lines.append(line if is_code else line.strip().removeprefix("> "))
    if aspect:
        yield aspect, "\n".join(lines).strip()
