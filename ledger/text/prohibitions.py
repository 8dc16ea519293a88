"""What a sentence forbids."""

import re
from collections.abc import Iterator

from ledger.text.common_words import STOP_WORDS
from ledger.text.lexicon import ADOPTING, DETERMINERS
from ledger.text.markdown import plain
from ledger.text.sentences import clauses, sentences

_OPENING = (
    r"(?:^|[,:] )[^\w`]{0,20}+"
    r"(?:(?:and|also|so|please|just|ok|okay|remember(?: that| to)?|from now on)\W+)*"
)
_ORDER = re.compile(
    _OPENING + r"(?:(?:we|i|you|agents?|(?:this|the|our) (?:project|repo\w*|codebase|team))"
    r"(?: (?:will|shall|must|should|are|have decided|decided?))?(?:'ll|'re)? )?"
    r"(?:never(?: ever)?|do ?n[o'’]?t(?: ever)?|do not|does not|won['’]t|must ?n[o'’]t|must not|"
    r"should ?n[o'’]t|(?<![,:] )not(?: going)?(?: to)?|no longer|stop|avoid)"
    r"(?: want(?: you| us)?(?: to)?)? (?P<what>.+)",
    re.IGNORECASE,
)
_NO = re.compile(_OPENING + r"no (?:more )?(?P<what>.+)", re.IGNORECASE)
_BANNED = re.compile(
    _OPENING + r"(?P<what>[^,:]+?) (?:(?:is|are) (?:\w+ly |now )?(?:forbidden|banned|prohibited|"
    r"off[ -]limits|off the table|"
    r"not (?:allowed|permitted|to be used))|(?:must|shall|should|will) "
    r"(?:not|never) be (?:used|added|introduced|adopted))\b",
    re.IGNORECASE,
)
_REASON = re.compile(
    r"(?:,(?! (?:\S+ ){0,2}(?:or|nor)\b| \S+,)|[:!(]|\.(?: |$)| [—–-] | (?:because|since|so|"
    r"as(?! an? | the | our )|instead|again|anymore|any more|anywhere|ever|here|at all|"
    r"(?:in|for|to) (?:this|the|our) (?:project|repo\w*|codebase|app))\b).*",
    re.IGNORECASE,
)
# With these the rule has cases in which it does not hold, which only a reader can tell.
_QUALIFIED = re.compile(r"(?i)\b(?:unless|without|except|until|before|if|when|yet|for now)\b")
_NOT_A_BAN = re.compile(r"(?i)(?:forget|worry|mind|hesitate|know|think|need|have|be|only|just)\b")
_PASSED_OVER = re.compile(
    r"(?i)\buse .{1,60}?(?:,? (?:and )?(?:not|never)|,? instead of|,? rather than) (.+)"
)
# Whatever the three patterns above accept has one of these. Most titles have none.
_SIGN = re.compile(
    r"no |n[o'’]t|do ?nt|never|stop|avoid|forbidden|banned|prohibited|limits|the table"
)
_LONGEST = 10


def forbidden_by(text: str, *, adoptions_only: bool = False) -> Iterator[tuple[str, str]]:
    """Each thing, with its sentence. "Never use Redis or Valkey" forbids two.

    A long document says "must not" of many small things, so there `adoptions_only` keeps to what
    is not to be used or added.
    """
    if not _SIGN.search(" ".join(text.replace("**", "").casefold().split())):
        return
    for sentence in sentences(text, typed=not adoptions_only):
        for clause in () if sentence.endswith("?") else clauses(sentence.replace("**", "")):
            if (what := _forbidden(clause, adoptions_only)) and not _QUALIFIED.search(clause):
                yield from ((name, plain(sentence)) for name in _things(what))


def passed_over(rule: str) -> Iterator[str]:
    """What "always use pnpm, not npm" forbids."""
    if (found := _PASSED_OVER.search(rule)) and not _QUALIFIED.search(rule):
        yield from _things(found[1])


def _forbidden(clause: str, adoptions_only: bool) -> str:
    if found := _BANNED.search(clause):
        return found["what"]
    if found := _ORDER.search(clause):
        verb, _, rest = found["what"].partition(" ")
        verbs = {verb.lower(), re.sub("ing$", "", verb.lower()), re.sub("ing$", "e", verb.lower())}
        if verbs & ADOPTING:
            return re.sub(r"^(?:on|in|to|for|back) ", "", rest)
        return "" if adoptions_only or _NOT_A_BAN.match(verb) else found["what"]
    found = None if adoptions_only else _NO.search(clause)
    return found["what"] if found else ""


def _things(what: str) -> Iterator[str]:
    reason = _REASON.search(re.sub(r"`[^`]*`", lambda code: "x" * len(code[0]), what))
    what = what[: reason.start()] if reason else what
    parts = re.split(r",? n?or |, ", what)
    # In "no mocks or stubs in the tests", the last words belong to both.
    shared = re.search(r" (?:in|for|on|to|from) .*", parts[-1])
    for part in parts:
        words = (part if not shared or part is parts[-1] else part + shared[0]).split()
        words = words[1:] if words and words[0].lower() in DETERMINERS else words
        if len(words) <= _LONGEST and not STOP_WORDS.issuperset(map(str.lower, words)):
            yield " ".join(words)
