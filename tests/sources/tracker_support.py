"""Reads a text with whichever built-in format is surest of it, as the ledger does."""

from dataclasses import replace

from ledger import Draft, SourceFile, SourceWarning
from ledger.plugins import SOURCES, Plugins

FORMATS = [each for found in Plugins().collect(SOURCES, "register_sources", []) for each in found]


def format_of(path, content):
    file = SourceFile.of(path, content)
    surest = max(FORMATS, key=lambda each: each.detect(file))
    return surest if surest.detect(file) else None


def parsed(path, content, **settings):
    file = replace(SourceFile.of(path, content), **settings)
    return list(max(FORMATS, key=lambda each: each.detect(file)).parse(file))


def drafts(path, content, **settings):
    found = [each for each in parsed(path, content, **settings) if isinstance(each, Draft)]
    for draft in found:
        draft.attributes()
    return found


def warnings(path, content):
    return [each for each in parsed(path, content) if isinstance(each, SourceWarning)]


def links(draft):
    return [f"{link.type} {link.id}" for link in draft.links]
