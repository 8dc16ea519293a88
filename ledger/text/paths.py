"""Finds the paths, symbols and commits in a text, by their shape alone."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from ledger.text.lexicon import words

SOURCE_SUFFIXES = words(
    "py pyi js jsx mjs cjs ts tsx mts vue svelte astro go rs rb java kt kts scala swift m mm c h "
    "cc cpp hpp cs fs php ex exs erl hs ml clj dart lua pl r jl zig nim sh bash ps1 sql proto "
    "graphql prisma tf css scss less erb gradle cmake ipynb"
)
PROSE_SUFFIXES = words("md mdx rst adoc txt jsonl")
_DATA_SUFFIXES = words("json yaml yml toml ini cfg conf xml html csv tsv svg png lock mod plist j2")
_SUFFIXES = SOURCE_SUFFIXES | PROSE_SUFFIXES | _DATA_SUFFIXES

_CHUNK = re.compile(r"[^\s`\"'“”‘’,;|=\u3000-\u303f\uff00-\uffef]{3,300}")
_LINK = re.compile(r"\]\(")
_PLACE_IN_FILE = re.compile(r"(?::L?\d+(?:[-:–]\d+)*|#.*|::.*|:[A-Za-z_][\w.]*(?:\(\))?)$")
_PATH = re.compile(r"(?:[A-Za-z]:)?[\w./+@$()\[\]-]+")
_HOST = re.compile(r"[\w.-]+\.(?:com|org|net|io|dev|app|ai|co|in|sh|rs|edu|gov)/")
_PLACEHOLDER = re.compile(
    r"(?:^|[/_-])(?:path/to|foo|bar|baz|x{3,}|X{2,}|N{3,}|YYYY|your)(?![a-z])|\.\.\.|^[@$]"
    r"|[_-]\[\w+\]"
)
_LIBRARY = re.compile(r"[A-Za-z0-9]+\.js|[A-Z]\w*\.rs|(?:crates|docs|lib)\.rs|\w\.\w{1,2}")
_SYMBOL = re.compile(
    r"(?<![\w/\\@$#-])(?:[A-Za-z_]\w*+(?:\.|::))*+([A-Za-z_]\w{2,80}+)(\(\))?(?![\w/\\-]|\.\w)",
    re.ASCII,
)
_COMPOUND = re.compile(r"[A-Za-z0-9]_[A-Za-z]|[a-z]{2}[A-Z][a-z]")
_BRANDS = words(
    "GitHub GitLab JavaScript TypeScript YouTube LinkedIn PayPal WordPress PowerShell WebSocket "
    "WebSockets LangChain OpenTelemetry CloudFront CloudWatch BigQuery ClickHouse SharePoint"
)
_HASH = re.compile(r"(?<![\w/#:=.-])(?=\d*[a-f])(?=[a-f]*\d)[0-9a-f]{7,40}(?![\w/-]|\.\w)")
_COMMIT_CUE = re.compile(
    r"\b(?:commit\w*|shas?|rev|revision|revert\w*|cherry-pick\w*|rebas\w+|bisect\w*|git \w+|head|"
    r"merged?|landed|shipped|fixed|introduced|added|removed|since|as of|in|at|see|from)\b"
    r"[\s:`*(]*(?:[0-9a-f]{7,40}[`,\s]+(?:and [`]?)?)*$",
    re.IGNORECASE,
)
_OTHER_HASH = re.compile(
    r"\b(?:sha-?\d+|md5|checksum|digest|uuid|token|key|trace|request|session|container|image|"
    r"colou?r|address|etag|upstream|alembic|migration)\b[^.\n]{0,24}$",
    re.IGNORECASE,
)
_FULL_HASH, _MD5 = 40, 32


@dataclass(slots=True, frozen=True)
class Reference:
    kind: Literal["path", "symbol", "commit"]
    name: str
    start: int
    end: int
    in_code: bool
    """It stands between backticks."""

    @property
    def span(self) -> tuple[int, int]:
        return self.start, self.end


@lru_cache(maxsize=32)
def references_in(text: str) -> list[Reference]:
    """In order. A path with no file type may be only words, such as "client/server"."""
    found: list[Reference] = []
    for chunk in _CHUNK.finditer(_LINK.sub("  ", text)):
        word = chunk[0]
        if word.isalpha() and word[1:].islower() and not re.fullmatch("[a-f]+", word):
            continue
        if "://" in word or _HOST.match(word.lstrip("(<[")):
            continue
        if path := _path(text, chunk):
            found.append(path)
            found += _symbols(text, path.end, chunk.end())
        elif "/" not in word:
            found += [*_commits(text, *chunk.span())] or _symbols(text, *chunk.span())
    return found


def suffix_of(path: str) -> str:
    stem, _, suffix = path.rpartition("/")[2].rpartition(".")
    return suffix.lower() if stem else ""


def names_a_file(path: str) -> bool:
    return suffix_of(path) in _SUFFIXES


def is_compound(symbol: str) -> bool:
    """`round_vat` and `NavBar` can only be code. `cancel` and `Theme` are words too."""
    return _COMPOUND.search(symbol) is not None


def _path(text: str, chunk: re.Match[str]) -> Reference | None:
    word = chunk[0]
    if word.startswith(("**", "~~")) and word[2:3].isalnum():
        opened = word[2:].rstrip(".:").removesuffix(word[:2])
    else:
        opened = word.lstrip("([")
    start = chunk.start() + word.find(opened)
    spelling = _PLACE_IN_FILE.sub("", opened.rstrip(".:!?)]"))
    name = spelling.replace("\\", "/").removeprefix("./")
    if not _PATH.fullmatch(name) or _PLACEHOLDER.search(name) or _is_unbalanced(name):
        return None
    folders = name.split("/")
    if len(folders) == 1 and (not names_a_file(name) or _LIBRARY.fullmatch(name)):
        return None
    if any(map(names_a_file, folders[:-1])) or not any(map(str.isalpha, name)):
        return None
    return Reference("path", name, start, start + len(spelling), _is_in_code(text, start))


def _is_unbalanced(name: str) -> bool:
    return name.count("(") != name.count(")") or name.count("[") != name.count("]")


def _symbols(text: str, start: int, end: int) -> list[Reference]:
    return [
        Reference("symbol", match[1], match.start(), match.end(), in_code)
        for match in _SYMBOL.finditer(text, start, end)
        for in_code in [_is_in_code(text, match.start())]
        if match[1] not in _BRANDS and not names_a_file(match[0])
        if match[2] or is_compound(match[1]) or (in_code and match[1].istitle())
    ]


def _commits(text: str, start: int, end: int) -> Iterator[Reference]:
    for match in _HASH.finditer(text, start, end):
        lead = text[max(0, match.start() - 80) : match.start()]
        in_code, length = _is_in_code(text, match.start()), len(match[0])
        is_cited = length == _FULL_HASH or _COMMIT_CUE.search(lead) or lead.endswith(("`", "("))
        is_other = _OTHER_HASH.search(lead) and "commit" not in lead[-12:].lower()
        if is_cited and length != _MD5 and not is_other:
            yield Reference("commit", match[0], *match.span(), in_code)


def _is_in_code(text: str, position: int) -> bool:
    return text[max(0, position - 400) : position].rpartition("\n")[2].count("`") % 2 == 1
