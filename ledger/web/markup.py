"""Stored text as HTML. Every function here escapes all that it is given."""

import re
from collections.abc import Iterable

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markupsafe import Markup, escape

from ledger import Record
from ledger.model.framing import printable
from ledger.model.standing import live_status, standing_of
from ledger.search.terms import terms
from ledger.web import wording

_LARGEST_RENDERED = 300_000
_OUTSIDE = ("https://", "http://", "mailto:")
_CODE = Markup("<code>{}</code>")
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


def _keep_dunder_names(state: StateCore) -> None:
    """In a programmer's notes, `__init__` is a name far more often than a word in bold."""
    for block in state.tokens:
        tokens = block.children or []
        for opening, word, closing in zip(tokens, tokens[1:], tokens[2:], strict=False):
            is_name = re.fullmatch(r"[a-z_]+", word.content) and closing.type == "strong_close"
            if opening.type == "strong_open" and opening.markup == "__" and is_name:
                opening.type = closing.type = "text"
                opening.content = closing.content = "__"


_MARKDOWN = MarkdownIt("js-default", {"html": False})
_MARKDOWN.core.ruler.push("keep_dunder_names", _keep_dunder_names)
_MARKDOWN.core.ruler.push("name_images", _name_images)
_MARKDOWN.core.ruler.push("unlink_relative", _unlink_relative)


def markdown(text: str) -> Markup:
    if len(text) > _LARGEST_RENDERED:
        return as_written(text)
    return Markup(_MARKDOWN.render(printable(text)))


def status_of(record: Record) -> str:
    """In words, all that the badge's colour says."""
    is_partly = standing_of(record) == "partly-superseded"
    return wording.status(live_status(record)) + (", partly superseded" if is_partly else "")


def highlighted(text: str, query: str) -> Markup:
    """With the words marked that the search would match, in whatever form they take."""
    wanted = set(terms(query))
    return with_spans(
        text,
        (
            (*word.span(), Markup("<mark>{}</mark>").format(word[0]))
            for word in _WORD.finditer(text)
            if not wanted.isdisjoint(terms(word[0]))
        ),
    )


def with_code(message: str) -> Markup:
    """One of the ledger's own messages, in which backticks mark a command or a name."""
    text = printable(message)
    spans = re.finditer(r"`([^`\n]+)`", text)
    return with_spans(text, ((*each.span(), _CODE.format(each[1])) for each in spans))


def as_written(text: object) -> Markup:
    """Code, or a scanner's message: no character of it is markup, and its lines stay."""
    return Markup('<pre class="written">\n{}</pre>').format(printable(str(text)).strip("\n"))


def outside_link(address: object) -> Markup:
    text = printable(str(address))
    if not text.lower().startswith(("https://", "http://")):
        return escape(text)
    return Markup('<a href="{0}" rel="noreferrer noopener" target="_blank">{0}</a>').format(text)


def with_spans(text: str, spans: Iterable[tuple[int, int, Markup]]) -> Markup:
    parts, done = [], 0
    for start, end, html in spans:
        parts += [escape(text[done:start]), html]
        done = end
    return Markup().join([*parts, escape(text[done:])])
