"""What the owner decided in chat: their exact words, with the proposal that they answer."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ledger.model.framing import quoted, without_ledger_output
from ledger.model.redaction import redact
from ledger.text.common_words import STOP_WORDS
from ledger.text.lexicon import DO_NOT
from ledger.text.sentences import sentence_spans
from ledger_hosts.capture.stances import Stance, gives_opinion
from ledger_hosts.capture.titles import gist_of, title_of
from ledger_hosts.plans import is_plan_shaped
from ledger_hosts.transcripts import Entry

_PROPOSES = (
    r"(?i)"
    r"\b(?:(?:best|better|simplest|right) (?:approach|option|way|design|fit|choice) (?:is|would be)"
    r"|we ought to|(?:I['’]m |^)going with|(?:two|three|four) options\b|options are:"
    r"|^(?=(?:use|switch|keep|drop|move|go with|store|replace) .*\?$)"
    r"|(?:I|we)(?:['’]d| would)? (?:strongly )?(?:propose|recommend|suggest)|propos(?:al|ed"
    r"|ing)"
    r"|(?:my|the) (?:recommendation|suggestion|preference)|recommendation\b|I['’]d (?:go|use)"
    r"|recommended(?:\W*[:)]| (?:approach|option|way|fix|design))"
    r"|(?:we|I) (?:should|could)(?! be\b)|(?:shall|should) (?:I|we)|(?:how|what) about|let['’]s"
    r"|option [a-d1-4]\b"
    r"|(?:want|like) me to|do you (?:want|prefer)(?! me)|would you (?:like|prefer)(?! me)|OK (?:to"
    r"|if))"
)
_INTENDS = r"(?i)\b(?:I|we)(?:['’]ll| will|['’](?:m|re) going to| plan to) "
_OFFERS = r"(?i)\b(?:I|we) can "
_HAS_CHOSEN = (
    r"(?i)"
    r"\b(?:I|we)(?:['’]ve| have)? (?:switched|chosen?|used|added|moved|picked|went with|replaced) "
)
_LAYS_DOWN = (
    rf"(?i)\b(?:we (?:use|keep|{DO_NOT}|don’t|never|always|only)|instead)\b"
    r"|(?:^|[.,] )(?:never|always)"
)
_ASKS_CONSENT = (
    r"(?i)"
    r"\b(?:agreed?|approve|ok(?:ay)?|sounds? (?:good|right)|work for you|thoughts|objections?"
    r"|go ahead|proceed)\b[^.?!]{0,30}\?"
)
# Leave to carry on is no decision about the project.
_CHORE = (
    r"(?i)"
    r"\W*(?:(?:to|that|we|I|you|now|also|just|go ahead and|next)\W+)*(?:$|commit|push|continu"
    r"|proceed"
    r"|go (?:on|ahead)|keep going|carry on|show|explain|look|check|read\b|retry|dig|investigat"
    r"|summari[sz]|walk|take a look|help|anything|lint|see\b|review|tidy|clean\b|bump|squash|rebase"
    r"|(?:(?:re-?)?run(?:ning)?|start|begin|open|try|stop|wait|do|fix|apply|make|implement|address"
    r"|add|write|update|create)(?: (?:on|with|the|a|some|full|all|unit))*"
    r"(?:\W*$| (?:it|that|this|so|th[eo]se|them|now|again|here|changes?|fix(?:es)?|tests?|suite"
    r"|build"
    r"|changelog|readme|docstrings?|linter|docs|comments?|pr|pull|commit|implement\w+)\b))"
)
_ASKS_BACK = r"(?i)^\W*(?:why|what|how|when|where|which|who)\b|\b(?:can|could) you\b"
_DECLARED = (
    r"(?i)\W*(?:(?:decision|decided|approved|rejected|ratified)\s*[:—–-]"
    r"|I (?:approve|reject)|(?:I|we)(?:['’]ve| have)? decided)"
)
_CHOOSING = frozenset({"let's", "use", "please", "make"})
_BUTTON = "Implement the plan."
_LONGEST_RULING, _LONGEST_PROPOSAL = 4000, 1500
_WORDS_OF_SUBSTANCE, _ASKED_WITHIN = 5, 200


@dataclass(slots=True, frozen=True)
class Ruling:
    title: str = ""
    text: str = ""
    quote: str = ""
    statement: str = ""
    """What is now decided, for the `ratify` check. A proposal that was turned down is not."""
    plan: str = ""
    """The plan that it approves."""


def ruling_in(words: str, stance: Stance, entries: Sequence[Entry]) -> Ruling | None:
    """`entries` is the conversation so far, which may or may not have `words` at its end."""
    if len(words) > _LONGEST_RULING:
        return None
    kind, said = _last_turn(entries, words)
    said = redact(without_ledger_output(said)).strip()
    plan = said if kind == "plan" or is_plan_shaped(said) else ""
    if words == _BUTTON:
        return Ruling(plan=plan) if plan else None
    if stance == "answered" and not _picks_up(words, said):
        return None
    has_substance = len(words.split()) >= _WORDS_OF_SUBSTANCE
    is_contested = has_substance and stance != "approved"
    proposal = _proposal(said, bool(plan), words if is_contested else "")
    if not proposal:
        is_declared = has_substance and re.match(_DECLARED, words)
        return Ruling(title_of(words), words, words, words) if is_declared else None
    return _ruling(words, stance, *proposal, plan)


def refusal_of(plan: str, words: str) -> Ruling:
    """From a host's dialog for approving plans."""
    plan = redact(without_ledger_output(plan)).strip()
    return _ruling(words, "rejected", gist_of(plan), _excerpt(plan, 0), plan)


def _ruling(words: str, stance: Stance, gist: str, passage: str, plan: str) -> Ruling:
    has_substance = len(words.split()) >= _WORDS_OF_SUBSTANCE
    # "No, keep Postgres" is the decision itself, while "Yes" only points at one.
    title = words if has_substance and stance != "approved" else f"{stance.capitalize()}: {gist}"
    if stance == "answered" and not has_substance:
        title = f"Answered {quoted(words)}: {gist}"
    text = f"The agent proposed:\n{_block(passage)}\n\nThe owner {stance} it:\n{_block(words)}"
    statement = words if stance == "rejected" else f"{passage}\n\n{words}"
    return Ruling(title_of(title), text, words, statement, plan if stance == "approved" else "")


def ruling_on(question: str, answer: str) -> Ruling | None:
    """From a host's dialog of questions."""
    asked = re.search(_PROPOSES, question)
    is_chore = re.match(_CHORE, question[asked.end() :] if asked else question)
    if not answer.strip() or (is_chore and len(answer.split()) < _WORDS_OF_SUBSTANCE):
        return None
    text = f"The agent asked:\n{_block(question)}\n\nThe owner answered:\n{_block(answer)}"
    return Ruling(f"{title_of(question)} {title_of(answer)}", text, answer, f"{question}\n{answer}")


def _picks_up(words: str, said: str) -> bool:
    """Whether the owner names something that was said, to judge it or because they were asked."""
    ending = said[-_LONGEST_PROPOSAL:]
    theirs, asked = (set(re.findall(r"[\w']+", each.lower())) for each in (words, ending))
    named = (theirs - STOP_WORDS - _CHOOSING or theirs) & asked
    is_reply = "?" in ending[-_ASKED_WITHIN:] or gives_opinion(words)
    return (
        is_reply and bool(named) and not (re.match(_CHORE, words) or re.search(_ASKS_BACK, words))
    )


def _last_turn(entries: Sequence[Entry], words: str) -> tuple[str, str]:
    """The agent's last message, unless the owner has spoken since."""
    turn: list[Entry] = []
    for index, (kind, text) in enumerate(reversed(entries)):
        if kind == "owner" and (index or text != words):
            break
        if kind in ("agent", "plan"):
            turn.append((kind, text))
    plans = [entry for entry in turn if entry[0] == "plan"]
    return next(iter(plans or turn), ("", ""))


def _proposal(said: str, is_plan: bool, objection: str) -> tuple[str, str] | None:
    """Its gist and its passage. A bare statement of intent counts only if it is contested."""
    if is_plan:
        return gist_of(said), _excerpt(said, 0)
    cues = [_PROPOSES, *([_INTENDS] if objection else [])]
    cues += [_INTENDS, _OFFERS] if re.search(_ASKS_CONSENT, said) else []
    cues += [_HAS_CHOSEN] if re.search(_LAYS_DOWN, objection) else []
    spans = [*sentence_spans(said, max(len(said) - 20 * _LONGEST_PROPOSAL, 0), typed=True)]
    for cue in cues:
        for sentence in (said[start:end] for start, end in spans):
            if (found := re.search(cue, sentence)) and not re.match(
                _CHORE, sentence[found.end() :]
            ):
                return sentence.strip("#*- "), _excerpt(said, said.rfind(sentence))
    return None


def _excerpt(said: str, start: int) -> str:
    if len(said) <= _LONGEST_PROPOSAL:
        return said
    end = start + _LONGEST_PROPOSAL
    return f"{'… ' if start > 0 else ''}{said[start:end]}{' …' if end < len(said) else ''}"


def _block(text: str) -> str:
    return "\n".join(f"> {line}".rstrip() for line in text.strip().split("\n"))
