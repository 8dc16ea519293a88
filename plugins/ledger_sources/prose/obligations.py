"""Plain statements that work is still owed. `benchmarks.followups` measures these rules."""

import re
from collections.abc import Iterator
from functools import lru_cache

from ledger.text.lexicon import DO_NOT, HEDGES
from ledger.text.markdown import plain
from ledger.text.sentences import clauses, sentences
from ledger.text.status_words import DONE, DONE_SIGNS

CUES = (
    *("need", "must", "should", "still", "yet", "remain", "defer", "postpone", "outstanding"),
    *("pending", "forget", "remember", "have to", "has to", "require", "owe", "revisit"),
    *("follow", "left ", "before", "circle back", "come back", "until"),
)
"""Every statement that the rules accept holds one of these."""

_LONGEST = 600
# Code in capitals, as `REVIEW-NEEDED`, is a status and is read.
_STATUS_CODE = r"`([A-Z]+(?:-[A-Z]+)+)`"
_QUOTED = r"`[^`]*`|\"[^\"]*\"|“[^“”]*”"

_NEEDS = r"(?:needs?|requires?|must|ha(?:s|ve) to|ought to)"
_MILESTONE = (
    r"(?:dispatch|releas|ship|merg|deploy|launch|go[- ]live|going live|roll-?out|cut-?over|publish"
    r"|tagging|sign-?off|hand-?o|freeze|demo\b|audit\b|beta\b|ga\b|prod\b|production|v\d|milestone"
    r"|sprint|phase|(?:mon|tues|wednes|thurs|fri)day|q[1-4]\b|we\b|anyone\b|next\b|[a-z]+-\d)"
)
_BEFORE = rf"(?:before|prior to|ahead of) (?:[\w.'-]+ ){{0,4}}?{_MILESTONE}"
_CHORE = (
    r"(?:pass|review|rewrite|rework|update|fix|clean-?up|refactor|audit|follow-?up|backfill"
    r"|amendment|revision|sign-?off|decision|look|bisect|re-?run|re-?test|owner|ticket)\b"
)
_CHORE_VERB = (
    r"(?:re-\w+|re(?:view|vis|writ|work|run|generat|test|do|bas|nam|mov|plac)|updat|fix|migrat"
    r"|rotat|backfill|clean|amend|document|audit|approv|sign|merg|bump|correct|upgrad)\w{0,3}?"
)
_WHO = r"(?:we|i|someone|somebody|(?:the )?owner|(?:the )?next (?:session|agent))"


def _any_of(*patterns: str) -> str:
    return "|".join(rf"\b(?:{pattern})" for pattern in patterns)


_SURE = _any_of(
    rf"(?:{_NEEDS}|should(?: be)?|(?:is|are) (?:needed|required)) .*\b{_BEFORE}",
    rf"^{_BEFORE}.*\b{_NEEDS} ",
    rf"(?:(?:do|must|can|should) ?not|don't|can't|blocks) {_MILESTONE}.*\buntil .*"
    rf"(?:\b{_CHORE_VERB}(?:ed|en)\b|\b{_CHORE})",
    rf"(?:wants|is due|awaits|is owed) (?:an?|another) (?:[\w-]+ ){{0,2}}{_CHORE}.*\b{_BEFORE}",
    rf"{_CHORE} (?:still )?(?:needed|required|pending|due) {_BEFORE}",
    rf"^(?:make|be) sure to .*\b{_BEFORE}",
    rf"^{_BEFORE}[^,]*, (?:please )?{_CHORE_VERB} ",
    r"still (?:needs?|ha(?:s|ve) to|owes?|to (?:do|be \w+))\b",
    r"(?:must|should) still be \w+ed\b",
    r"(?:is|are|remains?|still) (?:still )?(?:outstanding|owed|to be (?!seen)\w+)\b",
    r"(?:has|have|is|are) yet to\b",
    rf"needs? (?:an?|another|one more|its own|their own) (?:[\w-]+ ){{0,2}}{_CHORE}",
    rf"needs? (?:to be )?{_CHORE_VERB}(?:ing|ed|en)\b",
    rf"(?:must|should|ha(?:s|ve) to) (?:be |get )?{_CHORE_VERB}\w* "
    r".*\b(?:before|prior to|first)\b",
    rf"(?:needs?(?! to (?!be ))|{_WHO} (?:need to|must|have to)) .*\b(?:before|prior to)\b",
    r"(?:some(?:one|body)|next (?:session|agent)) (?:needs to|must|should|has to)\b",
    rf"^(?:{DO_NOT} forget|remember) to\b",
    r"(?:verification|review|action|follow-?up|decision)[- ](?:needed|required)(?::| \()",
    r"(?:separate|follow-?up|future|later) (?:task|pr|commit|session|change) (?:should|must|needs)",
)
_DOUBTFUL = _any_of(
    rf"{_WHO}(?:'ll| will| also| now)? (?:needs? to|should|must|ha(?:s|ve) to|owes?)\b",
    r"(?:will need|needs? to be|needs? (?:more|further|\w+ing)|still requires?)\b",
    r"not yet (?:been )?\w+|(?:not|n't|no) (?:[\w/-]+ ){1,4}yet\b",
    r"(?:deferred|postponed|left) (?:to|until|for|as) (?:a |the )?"
    r"(?:future|later|next|follow|separate|user|owner|phase|v\d)",
    r"(?:is|are) (?:deferred|postponed)\b",
    r"(?:still|remains?) (?:open|pending|missing|broken|un(?:tested|verified|fixed|done|resolved))",
    r"still (?:queued|uncommitted|unreleased)|(?:must|has to) be \w+ed before",
    r"(?:revisit|circle back|come back to)\b",
    r"(?:as|in|for|is|are|be|belongs? to) an? (?:\S+ ){0,3}follow-?up\b",
    r"follow-?up (?:worth|can|could|may|should|will)\b",
    r"(?:was|were|and|deliberately|explicitly|intentionally) deferred\b|^optional\W+deferred",
    rf"pending (?:[\w-]+ ){{0,2}}(?:{_CHORE}|approval|confirmation|verification)",
    r"(?:run|tests?|smoke|check|review|verification) (?:\S+ ){0,6}pending\W*$",
    r"needs? an? (?:\S+ ){0,3}(?:run|test|check|build|smoke)\b",
    r"(?:is|are) still (?:needed|required|un(?:\w+ed|run)|a carry)",
    r"(?:verification|review|smoke|testing)[- ]needed",
    r"left (?:out of scope|half|unfinished|undone|to the (?:user|owner))",
)
# The obligation is denied, met, or a standing rule rather than one piece of work.
_NOT_OWED = (
    r"\b(?:no longer|nothing|none|nobody|no need|needs? no|requires? no|(?:must|should) never"
    r"|must not|should not|(?:not|n't) (?:\w+ )?(?:need|require|have to)|always|whenever|each time"
    r"|used to|turned out|now requires?|no (?:\S+ ){1,4}(?:is |are )?"
    r"(?:needed|required|outstanding|needs?|remains?))\b|n't (?:need|require|have to)"
)
_HEDGED = (
    rf"\b(?:{'|'.join(sorted(HEDGES))}|when|any|each|every"
    r"|(?:that|users?|callers?|clients?|you) (?:still )?(?:needs?|must|should|have)|said|thought)\b"
)
_SETTLED = rf"^~~|(?:[{DONE_SIGNS}]|(?:(?:[—\u2013(]| -) ?|\bnow ){DONE})\W*$"


def obligations(text: str) -> Iterator[tuple[str, str]]:
    """The sentences that state one, each with `open`, or with `candidate` when in doubt."""
    if not has_cue(text):
        return
    for sentence in sentences(text):
        if status := judge(sentence):
            yield sentence, status


def has_cue(text: str) -> bool:
    lowered = text.lower()
    return any(cue in lowered for cue in CUES)


@lru_cache(maxsize=4096)
def judge(sentence: str) -> str | None:
    if not has_cue(sentence) or sentence.endswith("?"):
        return None
    unquoted = re.sub(_QUOTED, "it", re.sub(_STATUS_CODE, r"\1", sentence[:_LONGEST]))
    words = plain(unquoted).lower().replace("\u2019", "'")
    if re.search(_SETTLED, words):
        return None
    owed = [clause for clause in clauses(words) if not re.search(_NOT_OWED, clause)]
    sure = [(clause, match) for clause in owed if (match := re.search(_SURE, clause))]
    if any(
        not re.compile(_HEDGED).search(clause, 0, match.start() + len("should "))
        for clause, match in sure
    ):
        return "open"
    return "candidate" if sure or any(re.search(_DOUBTFUL, each) for each in owed) else None
