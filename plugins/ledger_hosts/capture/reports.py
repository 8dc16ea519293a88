"""The findings, follow-ups and lessons in what an agent says."""

import re
from enum import Enum

from ledger import Draft
from ledger.model.framing import printable, without_ledger_output
from ledger.model.kinds import severity_rank

# Most messages report nothing, and must not pay for the Markdown parser.
_MARKER = r"(?i)(?:finding|follow.?up|todo|action item|lessons?(?: learn\w+)?)[*_ \\]*[:：\[(]"
_SEVERITY = (
    r"(?i)\b(?:critical|high|medium|moderate|low|major|minor|blocker|severity|p[0-3]|[chml]-\d+)\b"
)
_WEAKNESS = (
    r"(?i)vuln|inject|xss|csrf|ssrf|idor|traversal|bypass|hard-?coded|leak|expos|unauth|escalat"
    r"|security|code execution|plain ?text|redirect|\"findings\"|attacker"
    r"|(?:must|should)[- ]fix|(?:blocking|important) issues"
    r"|\bany [\w -]{0,20}(?:user|caller|tenant)"
)


class Strictness(Enum):
    """How much of a text to take as owed. An agent's "I still need to" is usually done next."""

    MARKED = "a remark on the way: only what is marked, and findings"
    STATED = "an answer: also work that is plainly left"
    GUESSED = "a sub-agent's report or a hand-off: also candidates"


def reported_in(text: str, strictness: Strictness) -> list[Draft]:
    text = without_ledger_output(printable(text.replace("\r\n", "\n")))
    found = _marked(text) if re.search(_MARKER, text) else []
    if strictness is not Strictness.MARKED:
        found += _owed(
            text, ("open", "candidate") if strictness is Strictness.GUESSED else ("open",)
        )
    if re.search(_SEVERITY, text) or re.search(_WEAKNESS, text):
        from ledger_hosts.capture.reviews import findings_in

        findings = findings_in(text)
        # "That should be fixed" is part of the finding, and says nothing on its own.
        told = " ".join(" ".join(each.text.split()) for each in findings)
        found = [each for each in found if not _is_part_of(each, told)] + findings
    first: dict[str | None, Draft] = {}
    for draft in found:
        kept = first.setdefault(draft.key, draft)
        if draft.kind == "finding" and severity_rank(draft.severity) < severity_rank(kept.severity):
            kept.severity = draft.severity
    return list(first.values())


def _is_part_of(draft: Draft, findings: str) -> bool:
    is_marked = re.search(_MARKER, findings) is not None
    return draft.kind == "followup" and not is_marked and draft.title.rstrip("…") in findings


def _marked(text: str) -> list[Draft]:
    from ledger.text.markdown import outline
    from ledger_sources.prose import Note, drafts_in
    from ledger_sources.prose.scanner import scan_markers

    others = [draft for draft in drafts_in(text, Note()) if draft.kind != "followup"]
    return [*others, *scan_markers(outline(text), Note())]


def _owed(text: str, statuses: tuple[str, ...]) -> list[Draft]:
    from ledger_sources.prose import Note, drafts_in

    drafts = drafts_in(text, Note())
    return [each for each in drafts if each.kind == "followup" and each.status in (None, *statuses)]
