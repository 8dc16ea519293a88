"""The words and tags of a review."""

import re
from typing import Any

from ledger.text.common_words import DENIAL
from ledger.text.markdown import plain
from ledger.text.markers import severity_in
from ledger.text.status_words import DONE_SIGNS, REPAIRED


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE | re.MULTILINE)


_WORD = (
    r"(?P<severity>critical|blocker|high|major|medium|moderate|low|minor|info(?:rmational)?|p[0-4])"
)
_LEVEL = rf"{_WORD}(?:[- ](?:severity|risk))?"
_NUMBER = r"(?:#?\d{1,3}[.):]? +)?"
_LEADING = _pattern(
    rf"[^\w\[(]{{0,6}}{_NUMBER}(?:[\[(](?:severity:? )?{_LEVEL}[\])][\s:—–-]*"
    rf"|{_LEVEL.replace('<severity>', '<bare>')}(?: (?:finding|issue|vulnerability))?"
    r"(?: ?\([^()]{1,40}\))?(?:\s*[:—–|·]\s*|\s+-+\s+))"
)
_BOLD = _pattern(rf"[^\w*]{{0,6}}{_NUMBER}\*\*\W{{0,3}}{_LEVEL}\*\*\s+")
_TRAILING = _pattern(
    rf"\s(?:[\[(](?:severity:? )?{_LEVEL}(?:[,;][^()\[\]]{{0,40}})?[\])](?=\s*(?:$|[:.—–-]|(?:in"
    r"|at)\b))"
    rf"|[—–-] \W{{0,3}}{_LEVEL.replace('<severity>', '<bare>')}\W{{0,3}}$)"
)
_SHOUTED = re.compile(r"(?P<severity>HIGH|MEDIUM|LOW|CRITICAL)(?P<bare>) +(?![A-Z]{4,}\b)")
_ALERT = re.compile(
    r"\W{0,4}(?:SECURITY|(?i:security (?:issue|bug|flaw|hole|finding|concern|problem"
    r"|vulnerability)|vulnerability(?: found)?)) ?[:—–] +"
)
_CODED = re.compile(r"\W{0,3}([CHML])-\d{1,3}\]?[\s:.—–-]+")
_CODES = {"C": "critical", "H": "high", "M": "medium", "L": "low"}
_NUMBERED = _pattern(r"\W{0,3}(?:vuln(?:erability)?|finding)[ -]?#?\d{1,3}\s*(?:[:.—–-]\s*|$)")
_GROUP = _pattern(
    rf"\W*{_NUMBER}{_WORD}(?: ?/ ?\w+)?(?:(?:[- ](?:severity|risk)|[- ]priority(?= \w))?"
    r"(?: security)?(?: (?:issues?|findings?|vulnerabilit(?:y|ies)|problems?|bugs?|concerns?))?)"
    r"(?: ?\([^()]{1,40}\))?\W*"
)
_SETTLED_GROUP = _pattern(
    rf"\W*(?:(?:already|previously|issues|findings|what (?:I|was)) )*(?:{REPAIRED}"
    r"|dismissed|false positives?|ruled out|non-issues|not (?:an issue|vulnerable)"
    r"|fixes(?: applied| made)?)(?: (?:issues|findings|in this \w+))?(?: ?\(\d+\))?\W*"
)
_UNRATED_GROUP = _pattern(
    r"\W*(?:security (?:review )?(?:findings|issues|concerns)|vulnerabilities)(?: found)?\W*"
)
_URGENCY_GROUP = _pattern(
    r"\W*(?:(?P<high>must[- ]fix|blocking(?= issues))|should[- ]fix|important(?= issues))"
    r"(?: issues)?(?: before merg\w+)?(?: ?\([^()]{1,40}\))?\W*"
)
_ANY_FINDINGS = _pattern(rf"\W*{_NUMBER}(?:(?:key|review|audit) )?(?:findings|issues found)\W*")
_REPAIRS = _pattern(
    rf"(?:.*\. )?(?:(?:I|we)(?:['’]ve| have)? )?(?:now )?{REPAIRED}"
    r"(?!.*\b(?:but|not|remain\w*|left|still|open|found)\b)[^.;]*:"
)
_SCALE = _pattern(
    r"(?!.*\b(?:by|with|findings?|issues?|found)\b)(?:.*\. )?\W*(?:\d[\d.]* )?(?:"
    r"(?:\w+ ){0,2}(?:severity|risk|priority|rating|log) "
    r"(?:levels|definitions|scale|legend|key|classifications?|criteria)\b(?:.*:)?|levels:|legend)\W*"
)
_FILE = r"(?<![\w/.:@-])((?:/?[\w.@-]{1,80}/){0,20}[\w.-]{1,80}\.[A-Za-z]{1,8})"
_PLACE = re.compile(rf"{_FILE}(?::L?|#L|`?,? \(?(?:at )?lines?:? )(\d{{1,7}})\b")
_LEADING_PLACE = re.compile(rf"({_FILE}:\d{{1,7}})(?:[-:]\d{{1,7}})?[\s:—–-]+")
_NAMED_FILE = _pattern(rf"\b(?:file|location|path|where)\W{{1,8}}{_FILE}")

RATING = _pattern(
    r"\b(?:severity|(?P<risk>risk)(?: rating)?|cvss(?: ?v?[\d.]{1,3})?(?: score)?)(?: level)?"
    rf"\s?[:=]\W{{0,6}}(?:\d{{1,2}}\.\d\W{{1,4}})?{_WORD}\b(?!-)"
)
RATING_ROW = _pattern(rf"\W*severity\W*\|\W*{_WORD}\W*$")
RATING_COLUMN = _pattern(r"sev(?:erity|\.)?|risk(?: level)?|priority|level")
FAULT_COLUMNS = ("finding", "issue", "vulnerab", "problem")
TITLE_COLUMNS = ("title", *FAULT_COLUMNS, "summary", "description", "what", "detail", "comment")
TITLE_LABEL = _pattern(r"title|finding|issue|vulnerability|problem|summary|description")
ASPECT = _pattern(
    r"(?:description|details?|impact|severity|confidence|category|type|status|cwe|cvss|owasp|files?"
    r"|location|lines?|evidence|code|(?:exploit|attack)(?:ation| scenario)?|proof of concept|poc"
    r"|(?:suggested |recommended )?(?:fix|remediation|mitigation)|recommendations?|references?"
    r"|steps to reproduce|why it matters|root cause|affected \w+|vulnerable code)\W*"
)
REVIEW = _pattern(
    r"\b(?:review|audit|finding|vulnerab|security|severity|(?:issues?|bugs?) found|found \w+ "
    r"(?:issue|bug|problem))"
)
_WEAKNESSES = (
    r"(?:sql|command|shell|code|template|header|ldap) injection|xss|cross-site \w+|csrf|ssrf|idor"
    r"|(?:path|directory) traversal|auth\w* bypass|remote code execution|privilege escalation"
    r"|open redirect|hard-?coded (?:\w+ )?(?:secret|password|credential|key|token)s?"
    r"|security (?:hole|flaw|issue|bug|problem|risk)|vulnerability"
    r"|(?:critical|high|medium|low)[- ]severity (?:issue|bug|finding|problem)"
)
WEAKNESS = _pattern(rf"\b(?:{_WEAKNESSES})\b")
_ALLEGES = _pattern(
    r"\b(?:(?:is|are|be|looks?|seems?|appears?) (?:\w+ )?vulnerable to "
    r"|(?:found|noticed|spotted|discovered|there(?:['’]s| is| may be| might be)|ha(?:s|ve)"
    r"|contains?"
    rf"|allows?|enables?|possible|potential|(?:this|that|it) is|looks like) (?:[\w-]+ ){{0,3}}"
    rf"(?:{_WEAKNESSES})\b"
    r"|(?:leaks?|logs?|exposes?|stores?) (?:[\w'-]+ ){0,3}(?:password|secret|token|credential"
    r"|key)s?"
    r" (?:in plain ?text|to (?:any|the log|unauth))"
    r"|(?P<harm>(?:an attacker|(?:so|lets?|means|allows?) (?:any (?:[\w-]+ )?(?:user"
    r"|caller|tenant)|unauthenticated \w+))"
    r" (?:can |could |to )?(?:\w+ly )?(?:read|access|delete"
    r"|forge|steal|execute|bypass|impersonate|modify|overwrite|download)\b(?! only)))"
)
_DENIES = _pattern(rf"\b(?:{DENIAL}|without|when)\b|n['’]t\b")
_DISCLAIMS = _pattern(
    rf"\b(?:{REPAIRED}|fix(?:es)?|prevents?|avoids?|protects?|no longer|otherwise"
    r"|if|whether|unless|would|was|were|let me|check(?:ing)? for|for example)\b|\?\W*$"
)
_OWED = _pattern(
    r"\b(?:should|must|needs?|ha(?:s|ve)|ought)(?: to)?(?: be| get| a)? "
    r"(?:fix\w*|patch\w*|address\w*)"
)
_CALLED = _pattern(
    r"\b(?:this|that|it)(?: is|['’]s) an? (?P<kind>[\w-]+(?: [\w-]+){0,3}?),? (?:and|that|which) "
    rf"(?:it )?{_OWED.pattern}"
)
SETTLED = _pattern(
    rf"^\W*(?:{REPAIRED}|no (?:\w+ ){{0,3}}(?:issues|findings|vulnerabilities|problems))\b"
    rf"|[{DONE_SIGNS}]|^~~|(?:[(\[—–-] ?|\b(?:now|already) )(?:{REPAIRED}|false positive"
    r"|not exploitable)\b[^.]{0,30}\W*$"
)
STATUS_SETTLED = _pattern(
    rf"^\W{{0,8}}(?:status|verdict)\W{{1,8}}(?:{REPAIRED}|false positive|dismissed)"
)
# A count, a heading, or a finding that the ledger has already and the agent is reading back.
NO_TITLE = _pattern(
    r"\w+ priority\W*$|\W*FND-\d|\W*none (?:found|identified|detected)\W*$"
    r"|\W*\d+(?:\W*$|\s*[,;|(]| (?:issues?|findings?|found)\b|\.?\d* ?(?:ms|s|%)\W*$)"
)
HEDGED = _pattern(
    r"\b(?:possibly|possible(?= \w)|potential(?:ly)?|may be|might|maybe|suspect(?:ed)?"
    r"|unconfirmed|unverified|not (?:sure|confirmed)|could be|needs? (?:verif|confirm))|\?\s*$"
)
LOW_CONFIDENCE = _pattern(
    r"confidence(?: score)?\W{1,8}(?:low|0\.[0-6]|[1-6] ?/ ?10|[1-6]\d ?%)|\blow confidence"
    r"|\b(?:could not|couldn['’]t|did not|have not) (?:confirm|verif)"
)


def tagged(line: str) -> tuple[str | None, str, bool]:
    """A title's severity, the rest of it, and whether it calls itself a finding."""
    if bold := _BOLD.match(line):
        return severity_in(bold["severity"]), plain(line[bold.end() :]).lstrip(":—–- "), False
    title = plain(line)
    if place := _LEADING_PLACE.match(title):
        rating, rest, _ = tagged(title[place.end() :])
        if rating:
            return rating, f"{rest} ({place[1]})", False
    numbered = _NUMBERED.match(title)
    title = title[numbered.end() :] if numbered else title
    severity = None
    if coded := _CODED.match(title):
        severity, title = _CODES[coded[1]], title[coded.end() :]
    if tag := _LEADING.match(title) or _SHOUTED.match(title) or _TRAILING.search(title):
        severity = severity_in(tag["severity"] or tag["bare"])
        title = title[: tag.start()] + title[tag.end() :]
    alert = _ALERT.match(title)
    title = title[alert.end() :] if alert else title
    return severity, re.sub(r"^\d{1,3}[.)] +", "", title).strip(), bool(numbered or coded or alert)


def group_of(title: str) -> str | None:
    """The severity of a heading like "High-risk issues", `unrated`, `any`, `settled` or `scale`."""
    title = plain(title[:120])
    if _SETTLED_GROUP.fullmatch(title) or _REPAIRS.fullmatch(title):
        return "settled"
    if _SCALE.fullmatch(title):
        return "scale"
    if urgency := _URGENCY_GROUP.fullmatch(title):
        return "high" if urgency["high"] else "medium"
    if _ANY_FINDINGS.fullmatch(title):
        return "any"
    if _UNRATED_GROUP.fullmatch(title):
        return "unrated"
    return found["severity"] if (found := _GROUP.fullmatch(title)) else None


def alleges_a_weakness(sentence: str) -> bool:
    """A "not" after the claim, or before the harm that follows, is what the weakness is."""
    found = _ALLEGES.search(sentence)
    if not found or _DISCLAIMS.search(_OWED.sub("", sentence)):
        return False
    return bool(found["harm"]) or not _DENIES.search(sentence, 0, found.end())


def kind_of_weakness(text: str) -> str:
    """A well-known one, or the writer's own word in "That is a … and should be fixed"."""
    if known := WEAKNESS.search(text):
        return known[0]
    called = _CALLED.search(text)
    return called["kind"] if called else ""


def location_in(text: str) -> dict[str, Any]:
    if place := _PLACE.search(text):
        return {"path": place[1], "line": int(place[2])}
    return {"path": named[1]} if (named := _NAMED_FILE.search(text)) else {}
