"""A checked plan as HTML, with each citation marked by what the gate made of it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from markupsafe import Markup

from ledger import Mention, Notice
from ledger.web.markup import status_of, with_spans

_ANCHOR = Markup('<mark id="at-{}" class="{}">{}{}</mark>')
_LABELS = {"holds": "holds the plan: ", "warns": "warning: ", "": ""}


@dataclass(slots=True, frozen=True)
class MarkedPlan:
    html: Markup
    places: list[list[tuple[int, int]]]
    """For each notice, the offset and the line of each stretch that it is about."""


def marked_plan(text: str, mentions: Sequence[Mention], notices: Sequence[Notice]) -> MarkedPlan:
    causes = [_causes(text, mentions, notice) for notice in notices]
    # Holds come first among notices, and so win here.
    effects = {
        each.start: "holds" if notice.hold else "warns"
        for notice, cited in reversed([*zip(notices, causes, strict=True)])
        for each in cited
    }
    marks = [
        (each.start, each.end, _citation(text, each, effects.get(each.start, "")))
        for each in mentions
    ]
    places = []
    for notice, cited in zip(notices, causes, strict=True):
        starts = [each.start for each in cited]
        if not cited and (span := _quoted_in(text, notice, marks)):
            effect = "holds" if notice.hold else "warns"
            marks.append((*span, _ANCHOR.format(span[0], effect, text[span[0] : span[1]], "")))
            starts = [span[0]]
        places.append([(start, text.count("\n", 0, start) + 1) for start in starts])
    return MarkedPlan(with_spans(text, sorted(marks)), places)


def _quoted_in(
    text: str, notice: Notice, marks: list[tuple[int, int, Markup]]
) -> tuple[int, int] | None:
    """The longest of the notice's quotations that the plan has, as far as the next mark."""
    for quotation in sorted(re.findall(r'"([^"]{3,}?)…?"', notice.message), key=len, reverse=True):
        if (start := text.find(quotation)) >= 0:
            taken = [first for first, last, _ in marks if last > start]
            if (end := min([start + len(quotation), *taken])) > start:
                return start, end
    return None


def _causes(text: str, mentions: Sequence[Mention], notice: Notice) -> list[Mention]:
    """Of several citations of one record, those whose words the notice quotes, if it quotes any."""
    cited = [each for each in mentions if each.record and each.record.uid == notice.uid]
    said = " ".join(notice.message.split())

    def overlap(mention: Mention) -> int:
        start = text.rfind("\n", 0, mention.start) + 1
        before = text[start : mention.start].split(" ")[-5:]
        after = text[mention.end :].partition("\n")[0].split(" ")[:5]
        name = text[mention.start : mention.end]
        stretches = [" ".join(before[-n:]) + name for n in range(2, len(before) + 1)]
        stretches += [name + " ".join(after[:n]) for n in range(3, len(after) + 1)]
        return sum(each in said for each in stretches)

    most = max(map(overlap, cited), default=0)
    return [each for each in cited if overlap(each) == most]


def _citation(text: str, mention: Mention, effect: str) -> Markup:
    record, standing = mention.record, mention.citation.standing
    name = text[mention.start : mention.end]
    if record:
        name = Markup('<a href="/records/{}">{}</a>').format(record.uid, name)
    status = status_of(record) if record else standing.replace("-", " ")
    label = Markup(" <small>{}{}</small>").format(_LABELS[effect], status)
    return _ANCHOR.format(mention.start, effect or standing, name, label)
