"""Reads who replaces whom, and whether wholly, from a sentence about a decision."""

import re
from dataclasses import dataclass, field

from ledger.model.ids import id_key, split_key
from ledger.model.records import (
    PARTLY_SUPERSEDED_BY,
    PARTLY_SUPERSEDES,
    SUPERSEDED_BY,
    SUPERSEDES,
    Link,
)
from ledger.text.dates import find_date
from ledger.text.lexicon import CAUSES, COORDINATORS, MODALS, any_of
from ledger.text.negation import is_hedged, is_negated, tokens
from ledger.text.sentences import sentence_spans
from ledger_sources.adr.names import MASK
from ledger_sources.adr.status_phrases import SUPERSEDED, first_status, is_nothing
from ledger_sources.trackers.tasks import DEPENDS_ON, RELATED

VERB = re.compile(
    rf"(?<![^\W_])(?:(?P<passive>{SUPERSEDED}|(?:obsoleted|reversed|subsumed|revoked)(?= by)"
    r"|(?:merged|folded|consolidated) into(?= ⟦\d))"
    r"|(?P<active>super[sc]e+d(?:es|ing)|replaces|obsoletes|overrules|overrides|reverses)"
    r"|(?P<favour>in favou?r of|deprecated by)"
    r"|(?P<amended>(?:amended|updated|extended|refined|revised|clarified|modified) by)"
    r"|(?P<amends>amends|extends|refines|clarifies|modifies)"
    r"|(?P<depends>depends on|builds on)|(?P<related>relate[sd](?: to)?|see also))(?![^\W_])",
    re.IGNORECASE,
)
_PLAIN_LINKS = {
    "amended": "amended-by",
    "amends": "amends",
    "depends": DEPENDS_ON,
    "related": RELATED,
}
# A status line strings its parts together with marks, where a sentence would use words.
_NEXT_PART = re.compile(r";|\s(?:[–]|--?|->|→)\s|—")
_NEXT_PHRASE = re.compile(rf"[,:()\[\]]|\b{any_of(COORDINATORS, 'then')}\b")
_PART = re.compile(r"(?i)\b(?:partial(?:ly)?|partly|in[ -]parts?|parcial\w*|teilweise)\b")
_AT_LAST = re.compile(r"(?i)\b(?:full|fully|entirely|completely|wholly|then|later|now|finally)\b")
_PIECE = re.compile(
    r"(?i)§|\b(?:parts?|portions?|sections?|clauses?|items?|points?|phases?|aspects?|paragraphs?)\b"
)
_STILL_STANDS = re.compile(
    r"(?i)\b(?:only|unchanged|the rest|otherwise|still (?:stands?|appl|holds?|valid|in |govern)\w*"
    r"|stands?|remains? (?:in (?:force|effect)|active|valid|accepted|binding))\b"
)
_LIMITED = re.compile(
    r"(?i)['’]s\b|\s*(?:for(?! the (?:following|reason))|regarding|as (?:to|the)|on the|where"
    r"|with respect|w\.r\.t|insofar|except|(?:decision|rule|step|d)\s?\d)\b"
)
_AWAITING = MODALS | {"be", "when", "until", "once"}
_THE_WHOLE = re.compile(
    r"(?i)\b(?:this|the|it|its|whole|entire|adr|decisions?|record|document|proposal|approach|design"
    r"|entry|one|is|was|has|have|been|now|later|since|also|subsequently|fully|entirely|completely"
    r"|wholly|effectively|largely|mostly|officially|formally|already|status|note|update|as|of|on|in"
    r"|all|both|previous|earlier|prior|original|old|made|recorded|and|accepted|implemented|approved"
    r"|adopted|deprecated|proposed|obsolete|done)\b|[\W\d_]"
)
_BY = re.compile(
    rf"(?i)[^\w⟦]*(?:$|\d|(?:by|in|on|as|at|see|with|for|per|{any_of(CAUSES)}|due|and|after"
    r"|following|durch|par|por|pel[oa])\b)|\s*[^\w\s⟦]"
)
_JOINED = re.compile(r"(?i)(?:[,;&/+]|\b(?:and|then)(?: by)?)\s*$|^\s*$")
_THIS = re.compile(r"(?i) this(?: (?:one|adr|decision|record))?\s*(?:$|[.,;:)])")
_ASIDE = re.compile(r"\([^()]*\)?")


@dataclass(slots=True)
class Relations:
    links: list[Link] = field(default_factory=list)
    superseded: bool = False
    partly: bool = False
    at: str | None = None


@dataclass(slots=True)
class _Phrase:
    """A verb with what stands before it in its sentence, and after it up to the next verb."""

    before: str
    after: str
    ids: list[str]

    @property
    def subject(self) -> str:
        return _NEXT_PHRASE.split(self.before)[-1]

    def targets(self) -> list[tuple[str, str, str]]:
        """Each record in the list that follows the verb, with the words before and after it."""
        sentence = _first_sentence(self.after)
        marks = [mark for mark in MASK.finditer(sentence) if mark[1]]
        found: list[tuple[str, str, str]] = []
        position = 0
        for mark, following in zip(marks, [*marks[1:], None], strict=False):
            lead = sentence[position : mark.start()]
            if found and lead.count("(") > lead.count(")"):
                continue
            if found and not _JOINED.search(_ASIDE.sub("", lead)):
                break
            tail = sentence[mark.end() : following.start() if following else None]
            found.append((self.ids[int(mark[1])], "" if found else lead, tail))
            position = mark.end()
        return found


def read_relations(masked: str, ids: list[str], own_id: str | None) -> Relations:
    """`masked` and `ids` come from `Naming.mask`."""
    own = id_key(own_id or "")
    masked = MASK.sub(lambda m: "this" if m[1] and id_key(ids[int(m[1])]) == own else m[0], masked)
    found = Relations()
    verbs = list(VERB.finditer(masked))
    for verb, following in zip(verbs, [*verbs[1:], None], strict=False):
        before = _NEXT_PART.split(_last_sentence(masked, verb))[-1]
        after = masked[verb.end() : following.start() if following else None]
        if following and re.fullmatch(r"\s*(?:and|/|&)\s*", after):
            after = masked[following.end() :]  # "Supersedes and extends ADR-3"
        phrase = _Phrase(before, after, ids)
        newer = re.search(r"⟦(\d+)⟧\W*(?:(?:which|now|later) )*$", before)
        if verb["active"] and newer and _THIS.match(after) and not _has_not_happened(before):
            found.links.append(Link(SUPERSEDED_BY, ids[int(newer[1])]))
            found.superseded = True
            continue
        if _has_not_happened(phrase.subject) or re.search(
            r"(?i)\b(?:which|that)\b", phrase.subject
        ):
            continue
        if other := re.search(r"⟦(\d+)⟧", phrase.subject):
            if verb["passive"] and re.match(r"(?i) by this\b", after):
                whole = not _THE_WHOLE.sub("", phrase.subject)
                found.links.append(
                    Link(SUPERSEDES if whole else PARTLY_SUPERSEDES, ids[int(other[1])])
                )
            continue
        standing = first_status(masked[: verb.start()])
        if verb["passive"]:
            _read_passive(phrase, standing in ("accepted", "proposed"), own, found)
        elif verb["active"]:
            _read_active(phrase, found)
        else:
            link_type = _PLAIN_LINKS.get(str(verb.lastgroup), RELATED)
            if verb["favour"] and first_status(masked) == "deprecated":
                link_type = SUPERSEDED_BY
            found.links += [Link(link_type, target) for target, _, _ in phrase.targets()]
    return found


def _read_passive(phrase: _Phrase, live: bool, own: str, found: Relations) -> None:
    """`live`: the statement began with a status that is in force."""
    targets = phrase.targets()
    agent = re.match(r"(?i)[\s_-]*by\b:?(.*)", phrase.after)
    if agent and is_nothing(agent[1].replace("⟦⟧", "link")):
        return
    # "Accepted (superseded the old probe)" and "Accepted, superseded ADR-3" are active.
    names_successor = targets and not targets[0][1].strip() and not is_older(targets[0][0], own)
    has_object = re.match(r" (?:the|its|parts? of) (?!same\b|next\b|following\b)", phrase.after)
    if (live or has_object) and not _BY.match(phrase.after) and not names_successor:
        _read_active(phrase, found)
        return
    sentence = _first_sentence(phrase.after)
    opening = re.split(r"[;—]|\. [Ss]ee\b", sentence)[0]
    partly = bool(
        _PART.search(phrase.before + opening)
        or (found.partly and not _AT_LAST.search(phrase.before + opening.partition("⟦")[0]))
        or _PIECE.search(phrase.before)
        or _THE_WHOLE.sub("", _without_date(phrase.subject))
        or (live and _STILL_STANDS.search(phrase.after))
        or (live and (_LIMITED.match(phrase.after) or _PIECE.search(opening)))
        or (live and targets and _LIMITED.match(targets[0][2]))
    )
    link_type = PARTLY_SUPERSEDED_BY if partly else SUPERSEDED_BY
    found.links += [Link(link_type, target) for target, _, _ in targets]
    found.partly |= partly
    if not partly:
        found.superseded = True
        date = find_date(sentence) or find_date(phrase.before[-24:] if not live else "")
        found.at = date.at if date else found.at


def _read_active(phrase: _Phrase, found: Relations) -> None:
    if is_nothing(phrase.after.lstrip(": ")):
        return
    targets = phrase.targets()
    for target, _, tail in targets:
        lead = targets[0][1]
        limited = _THE_WHOLE.sub("", lead) or _LIMITED.match(tail) or _PIECE.search(tail[:40])
        qualified = _PART.search(phrase.subject + tail) or _STILL_STANDS.search(tail)
        found.links.append(Link(PARTLY_SUPERSEDES if limited or qualified else SUPERSEDES, target))


def _first_sentence(text: str) -> str:
    """With a "See ADR-9" after it, which is how a successor is often named."""
    spans = sentence_spans(text, typed=True)
    end = next(spans, (0, 0))[1]
    for start, following in spans:
        if not re.match(r"(?i)see\b", text[start:]):
            break
        end = following
    return text[:end]


def _last_sentence(text: str, verb: re.Match[str]) -> str:
    *_, (start, _) = sentence_spans(text, end=verb.end(), typed=True)
    return text[start : verb.start()]


def _has_not_happened(words: str) -> bool:
    is_awaited = not _AWAITING.isdisjoint(tokens(words))
    return is_awaited or is_negated(words) or is_hedged(words)


def _without_date(text: str) -> str:
    date = find_date(text)
    return text[: date.start] + text[date.end :] if date else text


def is_older(target: str, own: str) -> bool:
    theirs, ours = split_key(id_key(target))[1], split_key(own)[1]
    return theirs is not None and ours is not None and theirs < ours
