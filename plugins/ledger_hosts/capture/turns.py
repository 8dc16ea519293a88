"""An owner's turn, without what they pasted into it, and an agent's closing words."""

import re
from itertools import groupby

from ledger.model.redaction import redact
from ledger.quote_spool import CONCLUSION, QUOTE, RULING, Quote
from ledger.text.lexicon import DO_NOT_AS_TYPED
from ledger.text.small_talk import is_small_talk

_LONGEST, _READ_AT_EACH_END = 2000, 20_000
_LONGEST_SAMPLE, _PASTED_FROM = 10, 3
_SHORTEST_CONCLUSION = 60
_CORRECTS = (
    r"(?i)\b(?:never|always|must|instead|rather|from now on|make sure|ensure|prefer|remember"
    rf"|should ?n[o'’]?t|{DO_NOT_AS_TYPED}|except)\b"
)
_MACHINES = (
    r"\s{2,}\S|\s*(?:[$❯>#{}\[\]<|│+]|at |File \"|Traceback|\d{1,4}[-/:]\d\d|[A-Z]{4,5}\b[: ])"
    r"|.*(?:[;{}]\s*$|\w\.\w{1,4}:\d|\.{5}|[-=─]{5})"
)


def quote_of(words: str, session: str | None, at: str = "") -> Quote | None:
    """None for a bare acknowledgement."""
    if is_small_talk(words) or not any(map(str.isalpha, words)) or re.fullmatch(r"/\S+", words):
        return None
    text = own_words(words)
    return Quote(text, session, at, (QUOTE, RULING) if re.search(_CORRECTS, text) else (QUOTE,))


def conclusion_of(answer: str, session: str | None, agent: str, at: str = "") -> Quote | None:
    if len(answer) < _SHORTEST_CONCLUSION:
        return None
    return Quote(_within_limit(redact(_ends_of(answer))), session, at, (CONCLUSION,), agent)


def own_words(turn: str) -> str:
    # Redacted before it is cut: half a secret no longer looks like one.
    turn = redact(_ends_of(turn.replace("\r\n", "\n")))
    if turn.count("\n") < _PASTED_FROM:
        return _within_limit(turn.strip())
    kept: list[str] = []
    for number, part in enumerate(turn.split("```")):
        lines = part.strip("\n").split("\n")
        if number % 2:
            kept += [_left_out(lines)] if len(lines) > _LONGEST_SAMPLE else ["```", *lines, "```"]
            continue
        for is_pasted, group in groupby(filter(str.strip, lines), _is_machines):
            run = [*group]
            # The first line of an error is what someone would search for.
            kept += [run[0], _left_out(run[1:])] if is_pasted and len(run) > _PASTED_FROM else run
    return _within_limit("\n".join(kept))


def _is_machines(line: str) -> bool:
    is_item = re.match(r"\s*(?:[-*]|\d+[.)]) ", line)
    return not is_item and re.match(_MACHINES, line[:300]) is not None


def _left_out(lines: list[str]) -> str:
    return f"[{len(lines):,} pasted lines left out]"


def _ends_of(text: str) -> str:
    """Cut at the ends of lines or words, which no secret straddles."""
    if len(text) <= 2 * _READ_AT_EACH_END:
        return text
    head, tail = text[:_READ_AT_EACH_END].rpartition(" ")[0], text[-_READ_AT_EACH_END:]
    return f"{head}\n[… cut …]\n{tail.partition(' ')[2]}"


def _within_limit(text: str) -> str:
    if len(text) <= _LONGEST:
        return text
    head, tail = text[: _LONGEST * 2 // 3], text[-_LONGEST // 3 :]
    return f"{head} [… {len(text) - len(head) - len(tail):,} characters left out …] {tail}"
