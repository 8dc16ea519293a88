"""A sentence as plain words, seen from one thing that it names."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

from ledger.text.document import Document, Sentence
from ledger.text.lexicon import is_past
from ledger.text.negation import is_kept_out
from ledger.text.sentences import Span

IT = "§"
"""Stands for the thing in question, and for a list that it is part of."""
OTHER = "¤"
"""Stands for another thing of its kind."""

_LINK_TARGET = re.compile(r"\]\([^()\s]*\)")
_LINK_TO_IT = re.compile(rf"(\[[^\[\]{OTHER}]*)\]\([^()\s{IT}]*{IT}[^()\s]*\)")
_CODE = re.compile(rf"`[^`{IT}{OTHER}]*`")
_PATH_AROUND = re.compile(rf"(?<![\w./:-])[\w.:-]*+(?:/[\w.-]*+)*/(?=[{IT}{OTHER}])")
_REST_OF_FILE_NAME = re.compile(rf"(?<=[{IT}{OTHER}])[\w-]*\.(?:md|rst|txt|adoc)\b")
_SIGNS = (
    (re.compile("[✅✓✔☑]"), " ( done ) "),
    (re.compile("[🚧⏳🔄]"), " ( in progress ) "),
    (re.compile(r"\s(?:--?|–)\s|—|<-"), " — "),
    (re.compile("-+>|=>|⇒"), " → "),
    (re.compile(r"\bwon't"), "will not"),
    (re.compile(r"\bcan't|\bcannot"), "can not"),
    (re.compile(r"n't\b"), " not"),
    (re.compile(r"\bi'm\b"), "i am"),
    (re.compile(r"\blet's|\blet us"), "we will"),
    (re.compile(r"\b(it|that|which|there|what)'s"), r"\1 is"),
    (re.compile(r"\b(?:e\.g|cf)\."), " see "),
    (re.compile(r"\bpre-(?=[§¤])"), "older than "),
    (re.compile(r"\b(?!depends_on|blocked_by|in_progress)[^\W_]++_[^\W_]\w*"), "code"),
    (re.compile(r"(?<=[^\W_])[./](?=[^\W_])"), ""),
)
_TOKEN = re.compile(rf"'s\b|[^\W_]+|[{IT}{OTHER},;:()—→?/&+]|~~")
_NOUN = r"(?:(?:sub)?tasks?|tickets?|issues?|beads?|epics?|stor(?:y|ies)|decisions?|items?|cards?)"
_NAMED = re.compile(rf"\b(?:the )?{_NOUN} (?=[{IT}{OTHER}])")
_JOIN = r"(?:, and|, or|,|and|or|nor|/|&|\+|→|as well as|and then)"
_ASIDE = rf"(?: \( [^(){IT}{OTHER}]{{0,120}}\))?"
_LISTED_BEFORE = re.compile(rf"(?:(?:both|either) )?(?:{OTHER}{_ASIDE} {_JOIN} )+$")
_LISTED_AFTER = re.compile(rf"(?:{_JOIN} {OTHER}{_ASIDE}(?: |$))+")
_CLAUSE_START = re.compile(
    r"(?:^| )(?:[;:—(→]|, (?:and|but|so|then|while|or)|but|and then|whereas|"
    r"because(?! of)|although)(?= )"
)
_CLAUSE_END = re.compile(r"(?:^| )(?:;|, (?:and|but|so|then|while)|but|whereas)(?= )")
_BRACKETS = re.compile(r" ?\( [^()]*\)")
_OWN_BRACKETS = re.compile(r"\( ([^()]*?) ?\) ?")
_OWN_VERB = re.compile(r"(?:will|is|was|has|should|must|[a-z]+(?:s|ed))\b")
_SUBORDINATOR = re.compile(r"(?:^| )(?:once|when|until|after|if|as|that|since|before|both) ?$")


@dataclass(slots=True, frozen=True)
class Reading:
    """Lower-case words and punctuation, with one space between each."""

    sentence: Sentence
    before: str
    after: str
    """Both without the rest of the list that it is in."""
    aside: str
    """What the brackets straight after it hold."""
    span: Span
    """In the sentence."""
    following: Sentence | None = None
    is_quoted: bool = False
    """It stands inside quotation marks or a longer piece of code, as an example does."""
    has_title: bool = False
    """A capital letter follows it, as in "T-1 Add the column"."""

    @property
    def clause_before(self) -> str:
        return _CLAUSE_START.split(f"{without_brackets(self.before)} ")[-1].strip()

    @property
    def clause_after(self) -> str:
        return _CLAUSE_END.split(without_brackets(self.after))[0].strip()

    @property
    def is_struck_out(self) -> bool:
        return self.before.count("~~") % 2 == 1

    @property
    def is_kept_out(self) -> bool:
        return is_kept_out(self.sentence.text, *self.span)

    @property
    def has_past(self) -> bool:
        return any(map(is_past, without_brackets(f"{self.before} {self.after}").split()))

    @property
    def labels(self) -> list[str]:
        return [plain(label) for label in self.sentence.block.labels]


def plain(text: str) -> str:
    text = _CODE.sub(" code ", _LINK_TARGET.sub(" ", text)).lower().replace("’", "'")
    if IT in text or OTHER in text:
        text = _REST_OF_FILE_NAME.sub("", _PATH_AROUND.sub("", text))
    for sign, meaning in _SIGNS:
        text = sign.sub(meaning, text)
    return " ".join(_TOKEN.findall(text))


def without_brackets(text: str) -> str:
    return _BRACKETS.sub("", text).strip()


def read(document: Document, span: Span, others: Sequence[Span] = ()) -> Reading | None:
    """None for the address of a link whose label is one of `others`, which are in order."""
    sentence = document.sentence_at(span[0])
    marked = _LINK_TO_IT.sub(rf"\1 ({IT})", _marked(document.text, sentence, span, others))
    marked = _NAMED.sub("", plain(marked))
    before, found, after = marked.partition(IT)
    if not found:
        return None
    after = after.strip()
    aside = _OWN_BRACKETS.match(after)
    after = after[aside.end() :] if aside else after
    before, after = _without_list(before, after)
    opening, rest = document.text[sentence.start : span[0]], document.text[span[1] : sentence.end]
    return Reading(
        sentence,
        before.strip(),
        after.strip(),
        aside[1] if aside else "",
        (len(opening), span[1] - sentence.start),
        document.after(sentence),
        _is_quoted(opening, rest),
        rest.lstrip(" *_`]")[:1].isupper(),
    )


def _is_quoted(opening: str, rest: str) -> bool:
    if opening.count("`") % 2 and "`" in rest:
        return not (opening.endswith("`") and rest.startswith("`"))
    is_open = opening.count('"') % 2 == 1 or opening.count("“") > opening.count("”")
    # A field's value may be in quotation marks, as YAML writes it.
    return is_open and not re.search(r':\s*\[?(?:"[^"]*",\s*)*"$', opening)


def _without_list(before: str, after: str) -> tuple[str, str]:
    """In "found in A, and B will fix it", the two ids are neighbours but no list."""
    earlier, later = _LISTED_BEFORE.search(before), _LISTED_AFTER.match(after)
    opening = before[: earlier.start()] if earlier else before
    rest = after[later.end() :] if later else after
    is_subject = not opening.strip() or _SUBORDINATOR.search(opening) or opening[-2:-1] in ",;:(—"
    if is_subject or not _OWN_VERB.match(rest):
        return opening, rest
    return (opening, f"; {after}") if later else (f"{before} ; " if earlier else before, after)


def _marked(text: str, sentence: Sentence, span: Span, others: Sequence[Span]) -> str:
    nearby = others[
        bisect_left(others, (sentence.start, 0)) : bisect_left(others, (sentence.end, 0))
    ]
    parts, position = [], sentence.start
    for start, end in sorted({span, *nearby}):
        if start >= position or (start, end) == span:
            parts += [_unmarked(text[position:start]), IT if (start, end) == span else OTHER]
            position = end
    return "".join([*parts, _unmarked(text[position : sentence.end])])


def _unmarked(text: str) -> str:
    return text.replace(IT, " ").replace(OTHER, " ")
