"""The words in which people say how far work has got, and whether a decision stands.

The names in capitals are patterns without groups, for lower-case text.
"""

import re
import unicodedata
from functools import lru_cache

from ledger.model.kinds import UNKNOWN

DONE = (
    r"(?:done|closed|completed?|finished|fixed|resolved|shipped|released|merged|landed|deployed"
    r"|implemented|verified|delivered|settled|wrapped up)"
)
CANCELLED = (
    r"(?:cancell?ed|won['’ ]?t ?(?:do|fix|implement)|dropped|abandoned|dismissed|scrapped"
    r"|discarded|moot)"
)
FINISHED = rf"(?:{DONE}|{CANCELLED})"
REPAIRED = r"(?:fixed|resolved|remediated|addressed|patched)"
TICKS = "✅✔✓"
DONE_SIGNS = f"{TICKS}☑"
# The verbs with which a report says what was done.
WORK_REPORTED = (
    r"(?:added|built|changed|completed|created|finished|fixed|implemented|merged|migrated|moved"
    r"|refactored|removed|renamed|replaced|rewrote|shipped|switched|updated|wrote)"
)
# Said of a term or a lesson, in a decision's own banner, and in any sentence about a decision.
OUTDATED = r"(?:retired|deprecated|obsolete|superseded)"
ENDED = (
    r"(?:super[sc]eded|deprecated|rejected|withdrawn|obsolete|reversed|reverted|revoked|retired)"
)
NO_LONGER_IN_FORCE = (
    r"(?:super[sc]ed\w+|supersession|deprecat\w+|obsolete\w*|overrul\w+|overturn\w*|"
    r"withdr[ae]wn?|retired|revoked|rescinded|repealed|outdated|out of date|no longer|any ?more|"
    r"rejected|rejection|declined|turned down|ruled out|decided against|voted down|vetoed|"
    r"(?:not|never)(?: been| got)? (?:accepted|adopted|approved|in force|current|shipped)|"
    r"abandoned|scrapped|discarded|historical(?:ly)?)"
)

# A status field can use words that would mean something else in a sentence. Where two start at
# one place the earlier wins, so that "not doing" is not merely "not ...".
_TASK_PHRASES = {
    "cancelled": rf"{CANCELLED}|will not \w+|not (?:planned|doing|needed|applicable|required)"
    r"|tombstoned?|deleted|removed|rejected|declined|obsolete|duplicate|invalid|superseded|skipped"
    r"|absorbed|withdrawn|descoped|no longer \w+",
    "blocked": r"blocked|waiting|stuck|needs (?:info|input|decision)",
    "deferred": r"deferred|(?:on )?hold|postponed|paused|parked|later|someday|ice ?box|snoozed",
    "in_progress": r"in ?progress|doing|wip|started|active|ongoing|underway|contexted|working"
    r"|hooked|claimed|(?:in ?|under |needs )?review(?:ing)?|testing|qa|verifying|implementing"
    r"|in (?:dev|development|test|flight)|partial(?:ly)?|partly|(?:almost|nearly|mostly) \w+",
    "open": r"not (?:yet )?\w+|to ?do|to be \w+|(?:re ?)?open(?:ed)?|pending|new|backlog|ready"
    r"|draft(?:ed)?|planned|planning|next|inbox|triage|pinned|queued|proposed|idea|incomplete"
    r"|unstarted|unresolved|needs (?:plan|spec|design|refinement|grooming)",
    "done": rf"{DONE}|archived",
}
_UNSPACED_TASK_PHRASES = {
    "open": "未完成|未开始|未開始|未着手|未完了|待办|待辦|待开发|计划中|미완료|대기",
    "cancelled": "已?取消|中止|취소",
    "in_progress": "进行中|進行中|开发中|対応中|作業中|部分完成|진행 ?중",
    "done": "已?完成|完了|已实现|已修复|완료",
}
_TASK_SIGNS = {
    "done": DONE_SIGNS,
    "in_progress": "🚧🔄🔨🏗",
    "deferred": "⏸💤",
    "open": "⬜☐🔲⏳📋🔜📅❌✗",
}
TASK_SIGNS = "".join(_TASK_SIGNS.values())
# These say how far work has got even in a title, where "testing" or "new" is only a topic.
_UNMISTAKABLE = (
    rf"(?:{FINISHED}|skipped|rejected|superseded|obsolete|descoped|blocked|deferred|postponed"
    r"|on hold|parked|paused|in ?progress|in review|wip|doing|partial(?:ly)?|(?:nearly|mostly) \w+"
    r"|not (?:yet )?(?:started|done|implemented|needed|planned)|planned|pending|to ?do|backlog"
    rf"|{'|'.join(_UNSPACED_TASK_PHRASES.values())})"
)
_SECTION_FILLER = (
    r"\b(?:recent(?:ly)?|currently|already|previously|the|all|work|tasks?|items?|features?|issues?"
    r"|bugs?|risks?|tickets?|stories|milestones?|phases?|list|log|archive|history|this \w+|so far"
    r"|and|or|v?\d+)\b"
)
_SECTIONS = {
    "done": r"what (?:works|s (?:working|done|built))|accomplished|accomplishments",
    "in_progress": r"active|ongoing|in flight|working on",
    "deferred": r"someday(?: maybe)?|ice ?box|parking lot",
    "open": r"(?:(?:what s|coming|possible|potential|do|for|still) )?(?:next|up next|"
    r"next (?:up|steps)|now|later|soon|future|upcoming|ideas"
    r"|open|ready|inbox|remaining|outstanding|wish ?list|nice to haves?|tech(?:nical)? debt)"
    r"|future \w+|current(?: sprint)?|(?:high|medium|low)(?:er|est)?(?: priority)?|priority"
    r"|p\d(?: .*)?|(?:short|near|mid|medium|long) term(?: backlog)?"
    r"|what s (?:left|next).*|must haves?",
}
_TASK_PHRASE = "|".join(
    rf"(?P<{status}>\b(?:{phrases})\b|{_UNSPACED_TASK_PHRASES.get(status, '(?!)')})"
    for status, phrases in _TASK_PHRASES.items()
)
_JOINING = ("", "as", "for", "but", "and", "now", "currently", "to")
_NO_OBJECT = r"$| (?:by|on|of|for|until|in|into|as|because|see|with|at|\d+)\b"

_INCIDENT_PHRASES = {
    "open": r"open|ongoing|unresolved|investigating|active|(?:not|partially) \w+",
    "moot": r"moot|obsolete|no longer \w+",
    "settled": rf"{DONE}|mitigated",
}

# Longer phrases come first where they contain another status, as "not accepted" does.
DECISION_PHRASES = {
    "proposed": r"not (?:yet \w+|decided|final\w*|implemented|started)|(?:to be|being) \w+"
    r"|(?:pending|awaiting|needs?|ready for|for|in|under)[ -](?:approval|acceptance|review"
    r"|discussion|consideration|decision|evaluation|progress)|propos(?:ed|al|ing)|draft(?:ed|ing)?"
    r"|pending|open|rfc|wip|tbd|undecided|experimental|exploring|exploratory|tentative|candidate"
    r"|provisional|deferred|postponed|parked|on[ -]hold|planned|submitted|discussion|idea|new"
    r"|requests? for comments?|vorgeschlagen|entwurf|proposée?|brouillon|propuest[oa]"
    r"|borrador|propost[oa]|rascunho"
    r"|предложено?|черновик|не реализовано?|önerildi|taslak",
    "rejected": r"(?:not|never) (?:accepted|adopted|approved|pursued|chosen|taken|proceeding)"
    r"|won['’]?t[ -]?(?:do|fix|implement)|will not \w+|no-go|rejected|declined|denied"
    r"|refused|withdrawn|abandoned|cancell?ed|dropped|discarded|dismissed|vetoed"
    r"|decided (?:against|not to)|unaccepted|nicht (?:akzeptiert|angenommen|beschlossen)"
    r"|non (?:acceptée?|adoptée?|accettat[oa])|no (?:acept|aprob)ad[oa]|não (?:aceit|aprovad)[oa]"
    r"|не принято?|abgelehnt|verworfen|rejetée?|refusée?|rechazad[oa]|rejeitad[oa]|отклонено?"
    r"|reddedildi|kabul edilmedi",
    "deprecated": r"no longer \w+|not (?:active|current|valid|in (?:use|force|effect))|deprecated"
    r"|depreciated|obsoleted?|retired|outdated|revoked|reverted|reversed|rescinded|repealed"
    r"|retracted|rolled back|archived|inactive|historical|expired|sunset|void|dead|removed"
    r"|veraltet|obsolète|dépréciée?|obsolet[oa]|deprecad[oa]|depreciad[oa]"
    r"|descontinuad[oa]|устарело?",
    "superseded": r"super[sc]e+ded|replaced|overruled|overridden|ersetzt|abgelöst"
    r"|remplacée?|reemplazad[oa]|sustituid[oa]|substituíd[oa]|superad[oa]|заменено?|değiştirildi",
    "accepted": r"accept(?:ed)?|approved|adopted|implemented|active|decided|agreed|ratified|final"
    r"|finali[sz]ed|done|completed?|confirmed|locked|settled|resolved|current"
    r"|in (?:force|effect|use)"
    r"|effective|shipped|live|applied|enacted|binding|stable|valid|amended|revised|updated"
    r"|akzeptiert|angenommen|beschlossen|acceptée?|adoptée?|aceptad[oa]|aprobad[oa]|aceit[oa]"
    r"|aprovad[oa]|accettat[oa]|принято?|реализовано?|kabul edildi",
}
# Scripts with no spaces between words.
UNSPACED_DECISION_PHRASES = {
    "proposed": "提议|提案|草案|草稿|待定|제안"
    "|待(?:批准|通过|接受)|未批准|未承認|承認待|미승인|승인 ?대기",
    "rejected": "拒绝|否决|却下|거부|기각"
    "|[不未]被?(?:接受|采纳|通过|採用|採択)|不承認|不批准|[미불]채택|불승인",
    "deprecated": "废弃|弃用|廃止|非推奨|폐기",
    "superseded": "取代|替代|置換|置き換え|대체",
    "accepted": "接受|采纳|通过|批准|承認|採用|採択|승인|채택|수락",
}


@lru_cache(maxsize=256)
def task_status(field: str) -> str:
    """The status that a status field gives. An empty one is open, and a strange one unknown.

    Its first status word decides. The next refines it only if it stands alone: "Closed
    (duplicate)" is cancelled and "Ready for review" in progress, but "Done (tests skipped)" and
    "Done, pending release" are done.
    """
    if not field.strip():
        return "open"
    words = _words(field)
    first, second, *_ = *re.finditer(_TASK_PHRASE, words), None, None
    if not first:
        return sign_status(field) or UNKNOWN
    status = str(first.lastgroup)
    if second and words[first.end() : second.start()].strip() in _JOINING:
        refined, order = str(second.lastgroup), list(_TASK_PHRASES)
        outranks = order.index(refined) < (1 if status == "done" else order.index(status))
        if outranks and re.match(_NO_OBJECT, words[second.end() :]):
            return refined
    return status


def opening_status(text: str) -> str | None:
    """As `task_status`, for a text that opens with a status word or a sign. Otherwise None."""
    if re.match(_TASK_PHRASE, _words(text[:80])):
        return task_status(text[:200])
    return sign_status(text.lstrip("*_`[( ")[:1])


def bare_status(text: str) -> str | None:
    """The status of a text that says nothing else, as "In progress" or "✅ Done 2026-03-04"."""
    words = re.sub(r"(?: on)? ?\b\d+\b", "", _words(text[:200])).strip()
    if not words:
        return sign_status(text)
    return None if re.sub(_TASK_PHRASE, "", words).strip() else task_status(words)


def marked_status(remark: str) -> str | None:
    """The status that a remark on a title gives: "✅", "SKIPPED, no time", "deferred to May".

    "duplicate rows" and "blocked users" give none.
    """
    words = _words(remark[:200])
    sign = sign_status(remark.strip()[:1])
    if not (word := re.match(rf"{_UNMISTAKABLE}\b", words)):
        is_shouted = re.fullmatch(r"\W*[A-Z]{4}[A-Z ]*+[\W\d]*", remark[:200])
        return (bare_status(remark) if is_shouted else None) or sign
    is_shouted = re.match(r"\W*[A-Z]{3}", remark)
    rest = words[word.end() :]
    is_remark = re.match(rf"{_NO_OBJECT}| (?:to|via|v\d)", rest) or re.match(r"\W*\w+[,;]", remark)
    return task_status(words) if is_shouted or is_remark or bare_status(words) else sign


@lru_cache(maxsize=1024)
def section_status(heading: str) -> str | None:
    """The status of what stands under a heading such as "Recently completed" or "Up next"."""
    name = (
        re.sub(r"[(\[].*|\s[—–-]\s.*|:.*| / .*", "", heading[:200])
        .replace("’", " ")
        .replace("'", " ")
    )
    words = " ".join(re.sub(_SECTION_FILLER, "", _words(name)).split())
    if re.match(rf"{_UNMISTAKABLE}\b", words) and (status := bare_status(words)):
        # "Phase 2 done" is that phase's status, and names no section.
        return None if re.match(r"\W*\w+ \d", name) and not opening_status(name) else status
    return next((status for status, names in _SECTIONS.items() if re.fullmatch(names, words)), None)


def sign_status(text: str) -> str | None:
    """What the first sign in a text, such as a tick, stands for."""
    found = (status for mark in text for status, signs in _TASK_SIGNS.items() if mark in signs)
    return None if text.isascii() else next(found, None)


def incident_status(text: str) -> str | None:
    """The status with which a text opens, if it does."""
    words = _words(text[:80])
    found = (name for name, said in _INCIDENT_PHRASES.items() if re.match(rf"(?:{said})\b", words))
    return next(found, None)


def _words(text: str) -> str:
    spelled = re.sub("['’]", "", unicodedata.normalize("NFKC", text).lower())
    return " ".join(re.findall(r"[^\W_]+", spelled))
