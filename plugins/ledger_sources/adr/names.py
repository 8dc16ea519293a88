"""The ids of decisions: in file names, in headings, and where one record names another."""

import re
from dataclasses import dataclass
from pathlib import PurePosixPath
from urllib.parse import unquote

from ledger.model.ids import id_key
from ledger.text.date_shapes import DAY_IN_NAME, ISO_DAY, YEAR

DEFAULT_PREFIX = "ADR-"
SUFFIXES = (".md", ".markdown", ".mdx", ".adoc", ".asciidoc", ".rst")

_NUMBER = r"\d{1,8}(?:[.-]\d{1,8})*[a-z]?(?![^\W_])"
_PREFIX = r"(?:(?:[A-Z][A-Z0-9]{0,11}-){0,2}[A-Z]{1,8}[-_‑–]?|(?i:adr|decision)[-_ ]?#?|[A-Z]?DR )"
_IN_FILE_NAME = re.compile(
    r"(?P<prefix>(?:[A-Z]{1,8}-)?[A-Z]{1,8}[-_ ]?|(?i:[a-z]{0,2}dr|dec|decision|d)[-_ ]?"
    r"|adr-[a-z]{1,8}-(?=0\d\d))?"
    rf"(?!{YEAR}(?:[-_.]\d\d|\d{{4}}))(?P<number>\d{{1,6}}(?:\.\d+)?[a-z]?)(?![^\W_])"
)
_LEADING = re.compile(
    rf"[^\w#]*(?:(?i:decision|architecture decision record):? (?=[A-Z]))?"
    rf"(?:(?P<prefix>{_PREFIX})(?P<number>{_NUMBER})|#?(?P<bare>\d{{1,4}})(?=$|[.:)\]]\s|\s[-–—·]|"
    r"(?<=0\d\d)\s))[\s\])]*[-–—:.·|]*\s*"
)
_MENTION = re.compile(
    r"\[\[(?P<wiki>[^\[\]|]+)[^\[\]]*\]\]"
    r"|\[(?P<label>[^\[\]]*)\](?:\((?P<target>[^()\s]*)[^()]*\)|\[[^\[\]]*\])"
    r"|(?:link|xref):(?P<adoc>[^\s\[]+)\[[^\[\]]*\]"
    r"|(?P<url>https?://[^\s<>()]*[^\s<>().,;])"
    rf"|(?<![\w./-])(?P<file>[\w./+-]+\.(?:md|adoc|rst)\b|(?:\d{{3,8}}|{ISO_DAY})-[a-z][\w-]+)"
    rf"|(?<![\w-])(?P<prefix>{_PREFIX}|ADRs )(?P<number>{_NUMBER})(?:-[a-z][\w-]*)?"
    r"|(?:(?<![\w.:§#-])(?=0\d\d)|(?:^|(?<=-by-)|(?<=\b[Bb]y )|(?<=[Bb]y: )"
    r"|(?<=edes )|(?<=edes: ))#?)"
    r"(?P<bare>\d{1,4})(?![\w/:-]|\.\d| [A-Z][a-z]+,? \d{4})"
)
_DECISION_PREFIX = re.compile(r"(?:\w+-)*(?:[a-z]{0,2}drs?|dec|decision|d|ad)")
MASK = re.compile(r"⟦(\d*)⟧")


@dataclass(slots=True, frozen=True)
class Named:
    """An id as prefix and number, and the text that follows it."""

    prefix: str | None
    number: str
    rest: str


def in_file_name(stem: str) -> Named | None:
    if not (match := _IN_FILE_NAME.match(stem)):
        return None
    prefix = match["prefix"] and match["prefix"].rstrip("-_ ") + "-"
    if prefix and prefix.lower() != "decision-":
        prefix = prefix.upper()
    return Named(prefix, match["number"], stem[match.end() :].strip("-_ ."))


def in_title(title: str) -> Named | None:
    if not (match := _LEADING.match(title)):
        return None
    prefix = match["prefix"] and re.sub(r"[-_ #‑–]+$", "-", match["prefix"])
    return Named(prefix, match["number"] or match["bare"], title[match.end() :])


def is_decision_prefix(prefix: str) -> bool:
    return _DECISION_PREFIX.fullmatch(prefix.lower().rstrip("-_ #")) is not None


def is_front_page(path: PurePosixPath) -> bool:
    return path.stem.lower() in ("readme", "index", "_index")


def record_name(path: PurePosixPath) -> str:
    """The file's stem, or its folder's name where each record has a folder of its own."""
    numbered = re.match(r"(?i:adr[-_]?)?\d{3,}[-_]", path.parent.name)
    return path.parent.name if is_front_page(path) and numbered else path.stem


@dataclass(slots=True, frozen=True)
class Naming:
    """How a collection writes its ids, so that a bare `0019` can be given its prefix."""

    prefix: str = DEFAULT_PREFIX
    width: int = 0
    pattern: str | None = None

    def id_of(self, named: Named) -> str:
        if self.pattern and named.number.isdecimal() and not named.prefix:
            return self.pattern.format(n=int(named.number))
        own = named.prefix is None or id_key(f"{named.prefix}1") == id_key(f"{self.prefix}1")
        if not own:
            return f"{named.prefix}{named.number}"
        number = named.number.zfill(self.width) if named.number.isdecimal() else named.number
        return f"{self.prefix}{number}"

    def mask(self, text: str) -> tuple[str, list[str]]:
        """The text with `⟦n⟧` for the nth record that it names, and `⟦⟧` for outside links."""
        ids: list[str] = []
        last_end = -2

        def masked(match: re.Match[str]) -> str:
            nonlocal last_end
            # In "ADR-7 decision 2", the second number is a part of the first record.
            is_part = match.start() == last_end + 1 and match[0].lower().startswith("decision ")
            if not is_part and (record_id := self._mentioned(match)):
                ids.append(record_id)
                last_end = match.end()
                return f"⟦{len(ids) - 1}⟧"
            if match["label"] is not None:
                return f"{match['label']} ⟦⟧"
            return match[0] if match["number"] else "⟦⟧"

        return _MENTION.sub(masked, text.replace("⟦", "[")), ids

    def _mentioned(self, match: re.Match[str]) -> str | None:
        if match["bare"]:
            return self.id_of(Named(None, match["bare"], ""))
        if match["number"]:
            prefix = re.sub(r"s?[-_ #‑–]+$", "-", match["prefix"])
            own = id_key(f"{prefix}1") == id_key(f"{self.prefix}1")
            named = Named(prefix, match["number"], "")
            return self.id_of(named) if own or is_decision_prefix(prefix) else None
        if wiki := match["wiki"]:
            return self.of_file(f"{wiki.removesuffix('.md')}.md")
        target = match["target"] or match["adoc"] or match["file"] or match["url"] or ""
        by_file = self.of_file(target)
        if by_file and in_file_name(record_name(_path(target))):
            return by_file
        label = in_title(match["label"] or "")
        if label and (is_decision_prefix(label.prefix) if label.prefix else "//" not in target):
            return by_file if by_file and by_file[0].isdigit() else self.id_of(label)
        in_label = self.mask(match["label"])[1] if "//" not in target and match["label"] else []
        return in_label[0] if in_label else by_file

    def of_file(self, target: str) -> str | None:
        """The id of the record that a link leads to, if it leads to one."""
        path = _path(target)
        is_page = path.suffix.lower() in (*SUFFIXES, ".html")
        if "//" in target and not (is_page and re.search(r"(?i)/(?:adrs?|decisions)/", target)):
            return None
        name = record_name(path) if is_page else path.name
        if (named := in_file_name(name)) and (is_page or named.rest):
            return self.id_of(named)
        is_sibling = is_page and len(path.parts) == 1
        return name if is_sibling or re.match(f"{DAY_IN_NAME}-", name) else None


def _path(target: str) -> PurePosixPath:
    return PurePosixPath(unquote(target.partition("#")[0].strip("<>")))
