"""Works out one status from everything that a record says about itself."""

import re
from dataclasses import dataclass, field

from ledger.model.ids import id_key
from ledger.model.kinds import WITHDRAWN
from ledger.model.records import PARTLY_SUPERSEDED_BY, SUPERSEDED_BY, Link
from ledger.text.dates import find_date
from ledger.text.id_shapes import CAPITALS_ID
from ledger.text.lexicon import CAUSES, COORDINATORS, any_of
from ledger.text.markdown import plain
from ledger_sources.adr.languages import in_english
from ledger_sources.adr.names import Naming
from ledger_sources.adr.relations import VERB, is_older, read_relations
from ledger_sources.adr.status_phrases import STATUS_WORD, first_status, is_menu

_MAX_STATEMENT = 4000
_STRUCK = re.compile(
    r"~~[^~]+~~|<(s|del|strike)>.*?</\1>|<!--.*?-->|(?i:\((?:was|formerly)\b[^()]*\))"
)
_REINSTATED = re.compile(r"(?i)(?:^|[,;.(] ?|\b(?:then|later|but) )reinstated\b")
_BOLD = re.compile(r"\*\*([^*|/]+)\*\*")
_TICKED = re.compile(r"(?:\[[xX]\]|[☑☒])([^\[☐☑☒]*)")
_UNTICKED = re.compile(r"\[ \]|☐")
_ABOUT_ANOTHER = re.compile(r"⟦\d+⟧ ?\([^()]*$")
# Chinese, Japanese and Korean need no space around an id.
_UNSPACED_ID = re.compile(rf"(?<=[\u3040-\ud7a3]){CAPITALS_ID}|\b{CAPITALS_ID}(?=[\u3040-\ud7a3])")
_ARROW = re.compile(r"(?:->|=>|→|⇒)\s*$")
_CLAUSE_START = re.compile(
    rf"(?i)(?:^[\W\d]{{0,24}}|[;,.:(\[—–]|\s-+|->|→|\b{any_of(COORDINATORS, 'then')})[^\w]*"
    r"(?:(?:this|it|adr|decision|record|proposal|is|was|has|been|now|later|since"
    r"|subsequently|ultimately|eventually|finally) )*$"
)
_VERDICT_END = re.compile(
    rf"(?i)\s*(?:$|[^\w\s]|\d|(?:in favou?r|in v?\d|on|as of|by|{any_of(CAUSES)}|due|after|see)\b)"
)


@dataclass(slots=True)
class StatedStatus:
    """Feed it the record's assertions in the order of the file."""

    naming: Naming
    own_id: str | None
    status: str | None = None
    at: str | None = None
    links: list[Link] = field(default_factory=list)
    decisive: str = ""
    """The statement that gave it its status."""

    def read_status(self, statement: str) -> None:
        """The value of a Status field: one line, or a history of several."""
        for line in _chosen(statement).split("\n"):
            masked, ids = self._masked(line)
            self._read_words(masked, line)
            self._read_relations(masked, ids, line, in_status=True)
            if self.status in WITHDRAWN and _REINSTATED.search(masked):
                self.links = [link for link in self.links if link.type != SUPERSEDED_BY]
                self._take("accepted", line)

    def read_remark(self, statement: str) -> None:
        """A line such as "Superseded by ADR-7" or "Deprecated: see below", outside the status."""
        masked, ids = self._masked(statement)
        word = STATUS_WORD.search(masked)
        if word and word.lastgroup in ("rejected", "deprecated") and _is_verdict(masked, word):
            self._take(word.lastgroup, statement)
        self._read_relations(masked, ids, statement, in_status=False)

    def read_links(self, statement: str) -> None:
        """A sentence that explains the status, and may say what replaced a part of the record."""
        masked, ids = self._masked(statement)
        is_unexplained = self.status == "superseded" and not self.links
        if is_unexplained and re.match(r"(?i)(?:see|by)\W+⟦\d", masked):
            masked = f"superseded {masked}"
        if ids:
            self._read_relations(masked, ids, statement, in_status=False)

    def _masked(self, line: str) -> tuple[str, list[str]]:
        words = re.sub(r"\*+|`", "", _STRUCK.sub("", line[:_MAX_STATEMENT]))
        masked, ids = self.naming.mask(_UNSPACED_ID.sub(r" \g<0> ", words))
        masked, own = plain(masked).replace("_", " "), id_key(self.own_id or "")
        return in_english(masked, lambda nth: is_older(ids[nth], own)), ids

    def _read_words(self, masked: str, line: str) -> None:
        words = [word for word in STATUS_WORD.finditer(masked) if not _is_replacing(masked, word)]
        if self.status is None and not STATUS_WORD.search(masked):
            self._take(first_status(masked), line)
        for word, following in zip(words, [*words[1:], None], strict=False):
            status, before = str(word.lastgroup), masked[: word.start()]
            date = find_date(masked[word.end() : following.start() if following else None])
            date = date or (find_date(before) if word is words[0] else None)
            at = date.at if date else None
            is_first = self.status is None and not VERB.search(before)
            if is_first or self._overrules(masked, word, at):
                self._take(status, line, at)

    def _overrules(self, masked: str, word: re.Match[str], at: str | None) -> bool:
        """Whether a later word is a later status, rather than part of a remark."""
        status, before = word.lastgroup, masked[: word.start()]
        if not _is_verdict(masked, word):
            return False
        if status == "accepted" and word[0].lower() in ("amended", "revised", "updated"):
            return False
        if status == self.status or (status in WITHDRAWN and self.status == "superseded"):
            return False
        if at and self.at and at != self.at:
            return at > self.at and status != "proposed"
        if status in WITHDRAWN:
            return self.status not in WITHDRAWN
        opens_line = not re.search(r"[^\W\d_]", before)
        promoted = self.status == "proposed" and status == "accepted" and (opens_line or bool(at))
        return promoted or bool(_ARROW.search(before))

    def _read_relations(self, masked: str, ids: list[str], line: str, in_status: bool) -> None:
        found = read_relations(masked, ids, self.own_id)
        successors = [link.id for link in found.links if link.type == SUPERSEDED_BY]
        in_part = {link.id for link in self.links if link.type == PARTLY_SUPERSEDED_BY}
        if successors and in_part.issuperset(successors) and not in_status:
            return  # The status has already said how much of it they replace.
        self.links += found.links
        if found.superseded and self.status not in ("rejected", "superseded"):
            self._take("superseded", line, found.at)
        elif found.superseded and self.status == "superseded":
            self.at = self.at or found.at
        elif in_status and self.status is None and (found.partly or found.links):
            # What is replaced in part, or only says what it replaces, is in force.
            self.status = "accepted"

    def _take(self, status: str | None, line: str, at: str | None = None) -> None:
        if status:
            self.status, self.at, self.decisive = status, at, line


def _chosen(statement: str) -> str:
    """Of a template's choices, only one that is ticked or set in bold counts."""
    first, _, rest = statement.partition("\n")
    if _UNTICKED.search(first):
        return "\n".join([*_TICKED.findall(first), rest])
    if not is_menu(_STRUCK.sub("", first[:_MAX_STATEMENT])):
        return statement
    bold = _BOLD.findall(first)
    return "\n".join([*(bold if len(bold) == 1 else []), rest])


def _is_replacing(masked: str, word: re.Match[str]) -> bool:
    """Words such as "superseded" are left to `read_relations`, which tells part from whole."""
    verb = VERB.match(masked, word.start())
    return bool(verb and verb["passive"])


def _is_verdict(masked: str, word: re.Match[str]) -> bool:
    starts = _CLAUSE_START.search(masked[max(0, word.start() - 60) : word.start()])
    if _ABOUT_ANOTHER.search(masked[: word.start()]):
        return False  # "Supersedes ADR-2 (deprecated)"
    if word[0].lower() == "sunset" or masked[word.end() :].lstrip().startswith("="):
        return False  # It says when the record is to end, and not that it has.
    return bool(starts and _VERDICT_END.match(masked, word.end()))
