"""Whether a moment calls for recall. This runs on every prompt, so it reads no record."""

import re
from itertools import pairwise
from typing import NamedTuple

from ledger import Moment
from ledger.text.sentences import request_spans
from ledger.text.small_talk import ACKNOWLEDGING, COURTESY

_READ_AT_EACH_END = 4000
_MOST_PATHS = 12
# Work that is worth a look back, by its stems. Relevance decides whether anything is shown.
_WORK = (
    "debug migrat scal deploy refactor fix investigat diagnos troubleshoot upgrad downgrad "
    "implement "
    "add build creat design integrat optimi speed tun profil rewrit rework restructur redesign "
    "port "
    "convert switch replac remov delet drop mov split merg extract consolidat releas ship roll "
    "rollout rollback revert publish provision configur set setup install enabl disabl introduc "
    "writ chang updat backfill shard cach harden secur rotat automat wir hook handl support mak "
    "resolv repair patch figur track trac reproduc clean simplif improv reduc increas rais lower "
    "bump pin push promot launch cut stand spin schedul import export pars validat retry stor send "
    "us adopt renam review audit plan look work run test get put turn swap untangl break decoupl"
)
_ENDINGS = ("", "e", "ing", "y", "ying", "ze", "se", "zing", "sing")
_NOUN_ENDINGS = ("ion", "ions", "ment", "ments", "zation", "sation")
_TROUBLE = (
    "error errors exception traceback panic fatal fails failing failed failure failures crash "
    "crashes crashing crashed broken broke breaks bug hangs hanging stuck flaky slow slower "
    "timeout "
    "timeouts leak leaks leaking deadlock deadlocks regression wrong keeps rejects rejected "
    "refused "
    "denied segfault throws throwing dies stopped missing duplicate duplicates outage cannot "
    "why expire expired expires expiring late lost losing down twice spam corrupt corrupted stale "
    "drift drifts incorrect invalid never problem problems issue issues trouble complaints "
    "weird times timing timed blocked"
)
_LOOKING_BACK = (
    r"\bd[eé]j[aà].vu\b|\bfamiliar\b|\brings? (?:a|any) bells?\b|\b(?:last|previous) time\b"
    r"|\b(?:have|had|did|were)(?:n't| not)? (?:we|i|you)\b"
    r"|\b(?:has|did)(?:n't)? (?:any|some)(?:one|body)\b"
    r"|\b(?:was|is)n't (?:there|this|that)\b|\b(?:has|was|had)(?:n't)? (?:this|that|it|there) "
    r"|\b(?:we|i|you|someone|this|that|it)\b[^.?!\n]{1,80}\b"
    r"(?:before(?! (?:we|i|you|the|it|\w+ing)\b)"
    r"|previously|in the past|a while (?:ago|back)|(?:weeks|months|years?) ago"
    r"|last (?:year|month|quarter|sprint))\b"
    r"|\bwe(?:'ve|'d| have| had)? (?:already \w+"
    r"|(?:once )?(?:tried|decided|agreed|rejected|ruled|learn(?:ed|t)|chose|settled))\b"
    r"|\b(?:do you|you) (?:remember|recall)\b|\bremind me\b|\bremember (?:wh\w+|how|the)\b"
    r"|\b(?:lessons?|gotchas?|pitfalls?|learnings|precedent|prior art)\b|\bdo we know\b"
    r"|\b(?:what|which|why|any)\b[^.?!\n]{0,40}\b(?:decided|decisions?|history)\b"
    r"|\bwhy (?:do|are)(?:n't)? we\b"
    r"|\b(?:same|that old) (?:\w+ ){0,2}(?:problem|issue|bug|error|thing|failure)\b"
    r"|\b(?:is|are) back\b"
    r"|\b(?:happening|happened|yet|once|here we go) again\b|\bnot the first time\b"
)
_LOOKING_BACK_WORDS = (
    "we i you anyone someone anybody somebody this that it there vu familiar bell bells time "
    "remind "
    "remember lesson lessons gotcha gotchas pitfall pitfalls learnings precedent prior decided "
    "decision decisions history same back again"
)
_TRIVIAL = (
    r"\b(?:typos?|spelling|misspel\w+|grammar|whitespace|indent\w*|punctuation|commas?|semicolons?"
    r"|capitali[sz]\w+|(?:blank|empty|trailing|extra) (?:lines?|spaces?|newlines?)|newline"
    r"|reword\w*"
    r"|wording|(?:button|link|menu) (?:label|text|colou?r)|reformat\w*|copyright|docstring"
    r"|unused imports?|sort the imports|one.liner?"
    r"|(?:a|the|this|that|todo) comment(?! (?:system|service|feature|form|api|thread|section))"
    r"|rename (?:the |this |that )?(?:\w+ )?(?:variable|var|local|parameter|argument))\b"
)
_TRIVIAL_STEMS = (
    "typo spell grammar white indent punct comm semicolon capitali line space word format "
    "copyright "
    "docstring import rename button link menu"
)
_ASKS = frozenset({"can", "could", "please", "let's", "need", "needs", "want", "should", "how"})
_COPULAS = frozenset({"is", "are", "was", "were", "looks", "worked", "works", "went"})
_ALL_IS_WELL = frozenset({"fine", "good", "great", "nice", "lovely", "works", "worked", "well"})
_OPENS_A_STATEMENT = "the a an i we it it's that that's this they my our who what when where"
_OPENS_CHAT = "i i'm we it it's that that's this they you sorry who what what's when where which"
_NOT_BEFORE_A_VERB = "the a an that this our my your last yesterday's for good nice great"
_FILE = (
    r"(?<![\w/.\\:-])(?:(?:[A-Za-z]:)?[/\\])?(?:[\w.-]++[/\\])*+"
    r"(?:[\w.-]*\w\.[A-Za-z][A-Za-z0-9]{0,5}|(?:Docker|Make)file)(?![\w(/])"
)
_ERROR = r"[a-z](?:Error|Exception)\b|\bE[A-Z]{4,}\b|\b[A-Z]{1,6}-?\d{3,5}\b|\b[45]\d\ds?\b"


class Trigger(NamedTuple):
    cause: str
    """looking back, error, work, file or stack."""
    text: str
    """What to take the topic from."""
    paths: tuple[str, ...] = ()


def trigger_at(moment: Moment) -> Trigger | None:
    text = moment.text
    if moment.point in ("plan", "dispatch"):
        return Trigger("work", text, _files_in(text)) if text.strip() else None
    if len(text) > 2 * _READ_AT_EACH_END:
        text = f"{text[:_READ_AT_EACH_END]}\n{text[-_READ_AT_EACH_END:]}"
    if moment.point == "tool-error":
        return Trigger("error", text, moment.paths) if text.strip() else None
    if moment.point == "file-edit":
        paths = moment.paths or _files_in(without_trifles(text))
        return Trigger("file", "", paths[:_MOST_PATHS]) if paths else None
    return _in_prompt(text.replace("’", "'"), moment.paths)


def _in_prompt(prompt: str, open_files: tuple[str, ...]) -> Trigger | None:
    text = without_trifles(prompt)
    lowered = text.lower()
    words = lowered.translate(str.maketrans('.,;:!?()"`', " " * 10)).split()
    if not words:
        return None
    paths = (*open_files, *_files_in(text))
    bare = {word.partition("'")[0] for word in words}
    if bare.intersection(_LOOKING_BACK_WORDS.split()) and re.search(_LOOKING_BACK, lowered):
        return Trigger("looking back", text, paths)
    if bare.intersection(_TROUBLE.split()) or "n't " in lowered or re.search(_ERROR, text):
        return Trigger("error", text, paths)
    if _names_work(words) or _is_a_request(words) or _is_a_report(words):
        return Trigger("work", text, paths)
    from ledger.stack import technologies_in

    if technologies_in(text):
        return Trigger("stack", text, paths)
    return Trigger("file", "", paths) if paths else None


def without_trifles(text: str) -> str:
    """Without its greetings and trivial edits, clause by clause."""
    if text.count("\n") > 3:
        return text
    for start, end in reversed([*request_spans(text)]):
        if _is_trifle(text[start:end].lower()):
            text = text[:start] + text[end:]
    return text


def _is_trifle(clause: str) -> bool:
    if any(stem in clause for stem in _TRIVIAL_STEMS.split()) and len(clause) < 160:
        return re.search(_TRIVIAL, clause) is not None and not re.search(
            "error|fail|crash|break", clause
        )
    words = clause.replace(",", " ").replace("!", " ").replace(".", " ").split()
    if not words or words[0] not in COURTESY:
        return False
    # "Thanks for debugging it" is over. "Hi, debug it" is not.
    request = clause.partition(",")[2] or ("" if "for" in words[:5] else " ".join(words[1:]))
    asks = _ASKS - {"can"} | {"why", "what", "we", "i", "i'm"}
    if "can you" in request:
        return False
    first = [word for word in request.split()[:1] if word != "work"]
    return not (
        asks.intersection(request.split())
        or _names_work(first)
        or set(words) & set(_TROUBLE.split())
    )


def _is_a_request(words: list[str]) -> bool:
    """Whatever its verb: an order, a wish, or a question of how to go about something."""
    told = [word for word in words if word not in ACKNOWLEDGING]
    # "It is dropping rows" reports something that is going on, and wants it looked into.
    if any(
        (one in _COPULAS or one.endswith(("'re", "'s", "'m")))
        and next_.endswith("ing")
        and next_ != "working"
        for one, next_ in pairwise(words)
    ):
        return True
    is_statement = words[0] in _OPENS_A_STATEMENT.split() or not _COPULAS.isdisjoint(words[:4])
    return len(told) > 2 and (not is_statement or not _ASKS.isdisjoint(words))


def _is_a_report(words: list[str]) -> bool:
    """ "The feed skips items" says what the product does, in the hope of a change."""
    is_content = not _ALL_IS_WELL.isdisjoint(words)
    is_of_a_thing = words[0] not in _OPENS_CHAT.split()
    return is_of_a_thing and len(words) > (3 if words[0] == "the" else 4) and not is_content


def _names_work(words: list[str]) -> bool:
    stems, nouns = set(_WORK.split()), _NOT_BEFORE_A_VERB.split()
    for before, word in zip(["", *words], words, strict=False):
        for ending in _NOUN_ENDINGS if before in nouns else (*_ENDINGS, *_NOUN_ENDINGS):
            stem = word.removeprefix("re-").removesuffix(ending)
            undoubled = stem[:-1] if stem[-1:] == stem[-2:-1] else stem
            if word.endswith(ending) and stems & {stem, undoubled, stem.removeprefix("re")}:
                return True
    return False


def _files_in(text: str) -> tuple[str, ...]:
    if "file" not in text and not any("." in word.rstrip(".") for word in text.split()):
        return ()
    found = (each.replace("\\", "/").removeprefix("./") for each in re.findall(_FILE, text))
    return tuple(dict.fromkeys(each for each in found if len(each) > 3))[:_MOST_PATHS]
