"""The words in which decisions state their status."""

import re

# Longer phrases come first where they contain another status, as "not accepted" does.
_PHRASES = {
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
_UNSPACED = {
    "proposed": "提议|提案|草案|草稿|待定|제안"
    "|待(?:批准|通过|接受)|未批准|未承認|承認待|미승인|승인 ?대기",
    "rejected": "拒绝|否决|却下|거부|기각"
    "|[不未]被?(?:接受|采纳|通过|採用|採択)|不承認|不批准|[미불]채택|불승인",
    "deprecated": "废弃|弃用|廃止|非推奨|폐기",
    "superseded": "取代|替代|置換|置き換え|대체",
    "accepted": "接受|采纳|通过|批准|承認|採用|採択|승인|채택|수락",
}
_SIGNS = {"✅": "accepted", "✔": "accepted", "❌": "rejected", "🚫": "rejected"}

STATUS_WORD = re.compile(
    "|".join(
        rf"(?P<{status}>(?<![^\W_])(?:{phrases})(?![^\W_])|{_UNSPACED[status]})"
        for status, phrases in _PHRASES.items()
    ),
    re.IGNORECASE,
)
SUPERSEDED = _PHRASES["superseded"]
_NOTHING = re.compile(
    r"[\W_]*(?:$|(?:none|n/?a|no|not|nothing|nil|null|tbd|empty|false|if|when|leave|link to)\b"
    r"|(?:[a-z]+[- ])?(?:x{2,}|n{3,}|y{3,})\b)|\s*(?:[—–-]\s|[{<][^/]*$)",
    re.IGNORECASE,
)


def first_status(text: str) -> str | None:
    if match := STATUS_WORD.search(text):
        return match.lastgroup
    return next((status for sign, status in _SIGNS.items() if sign in text), None)


def only_status(text: str) -> str | None:
    """The status that a folder's name or a heading such as "Rejected decisions" stands for."""
    bare = re.sub(r"(?i)\b(?:decisions?|adrs?|records?|proposals|questions)\b|[\W\d_]+", " ", text)
    parts = [STATUS_WORD.fullmatch(part) for part in (bare.strip(), *bare.split()[:1])]
    if parts[0]:
        return parts[0].lastgroup
    # "Superseded or deprecated"
    rest = STATUS_WORD.sub("", bare).split()
    return parts[1].lastgroup if parts[1:] and parts[1] and set(rest) <= {"or", "and"} else None


def is_menu(text: str) -> bool:
    """True for a template's choice of statuses, which nobody has made."""
    options = [STATUS_WORD.match(part.strip(" *_`[{<(")) for part in re.split(r"[|/,]| or ", text)]
    distinct = {option.lastgroup for option in options if option}
    return len(distinct) >= (2 if "|" in text and not re.search(r"\d", text) else 3) and (
        "|" in text or not re.search(r"\d", text)
    )


def is_nothing(value: str) -> bool:
    """True for "none", a dash and a placeholder."""
    return _NOTHING.match(value) is not None
