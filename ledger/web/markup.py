"""Stored text as HTML. Every function here escapes all that it is given."""

import re
from collections.abc import Iterable

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markupsafe import Markup, escape

from ledger import Record
from ledger.model.framing import printable
from ledger.model.standing import live_status, standing_of
from ledger.model.verdicts import Mention
from ledger.search.terms import terms

_LARGEST_RENDERED = 300_000
_OUTSIDE = ("https://", "http://", "mailto:")
_WORD = re.compile(r"\w+(?:[-./]\w+)*")


def _unlink_relative(state: StateCore) -> None:
    """A relative link points into a repository, and here it would lead to this server."""
    for block in state.tokens:
        outside = True
        for token in block.children or ():
            if token.type == "link_open":
                outside = str(token.attrs["href"]).lower().startswith(_OUTSIDE)
            if token.type in ("link_open", "link_close") and not outside:
                token.tag, token.attrs = "span", {}


def _name_images(state: StateCore) -> None:
    """Loading one would tell its host what you are reading."""
    for block in state.tokens:
        for token in block.children or ():
            if token.type == "image":
                token.type, token.content = "text", f"[image: {token.content or 'untitled'}]"


_MARKDOWN = MarkdownIt("js-default", {"html": False})
_MARKDOWN.core.ruler.push("name_images", _name_images)
_MARKDOWN.core.ruler.push("unlink_relative", _unlink_relative)


def markdown(text: str, keep_lines: bool = False) -> Markup:
    """`keep_lines` is for a scanner's message, which is a form rather than wrapped prose."""
    if len(text) > _LARGEST_RENDERED:
        return Markup("<pre>{}</pre>").format(printable(text))
    html = _MARKDOWN.render(printable(text))
    return (
        Markup('<div class="lines">{}</div>').format(Markup(html)) if keep_lines else Markup(html)
    )


def status_of(record: Record) -> str:
    """In words, all that the badge's colour says."""
    is_partly = standing_of(record) == "partly-superseded"
    return live_status(record) + ", partly superseded" * is_partly


def highlighted(text: str, query: str) -> Markup:
    """With the words marked that the search would match, in whatever form they take."""
    wanted = set(terms(query))
    return _with_spans(
        text,
        (
            (*word.span(), Markup("<mark>{}</mark>").format(word[0]))
            for word in _WORD.finditer(text)
            if not wanted.isdisjoint(terms(word[0]))
        ),
    )


def with_citations(text: str, mentions: Iterable[Mention]) -> Markup:
    return _with_spans(text, ((each.start, each.end, _citation(text, each)) for each in mentions))


def _citation(text: str, mention: Mention) -> Markup:
    record, standing = mention.record, mention.citation.standing
    name = text[mention.start : mention.end]
    if record:
        name = Markup('<a href="/records/{}">{}</a>').format(record.uid, name)
    status = status_of(record) if record else standing
    return Markup('<mark class="{}">{} <small>{}</small></mark>').format(standing, name, status)


def _with_spans(text: str, spans: Iterable[tuple[int, int, Markup]]) -> Markup:
    parts, done = [], 0
    for start, end, html in spans:
        parts += [escape(text[done:start]), html]
        done = end
    return Markup().join([*parts, escape(text[done:])])
