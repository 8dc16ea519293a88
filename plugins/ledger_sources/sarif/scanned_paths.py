"""What a run scanned. SARIF seldom says, so the report's name usually has to."""

import re

from ledger.text.date_shapes import YEAR
from ledger_sources.sarif.nodes import Node, text

_SUFFIX = re.compile(r"(?:\.sarif)?(?:\.json)?$")
_STAMP = re.compile(
    r"(?<![a-z0-9])(?:[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
    rf"|{YEAR}([-_.]?)[01]\d\1[0-3]\d(?:[t_ -]\d\d(?:[-_:.]?\d\d){{1,2}}z?)?"
    r"|(?=[a-f]*\d)[0-9a-f]{7,40})(?![a-z0-9])"
)
_RUN_NUMBER = re.compile(r"[0-9a-f-]{32,36}$|\d{4,}")
# Words that say what a report is or when it was made, and not what was scanned.
_GENERIC = re.compile(
    r"(?:re)?(?:scan|run)s?|reports?|results?|out(?:put)?|findings|sarif|build|day|week"
    r"|old|new(?:er)?|latest|last|later|earlier|prev(?:ious)?|current|next|before|after|again"
    r"|first|second|third|initial|final|fixed|clean|copy|today|yesterday"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun)day"
)


def scope_of(run: Node, path: str, tool: str) -> str:
    """SARIF's category where there is one, or else what the report's path says of its subject."""
    category, slash, name = text(run, "automationDetails", "id").rpartition("/")
    if slash and category:
        return f"category:{category}"
    *folders, file = _SUFFIX.sub("", path.lower()).split("/")
    folder = "/".join(each for each in folders if not _names_a_run(each, tool))
    return f"file:{folder}/{_subject(file, tool)}:{'' if _RUN_NUMBER.search(name) else name}"


def _names_a_run(folder: str, tool: str) -> bool:
    """Such as `2026-03-01` or `run-7`, but not the `v2` of an API."""
    return bool(re.search(r"(?<![v\d])\d", folder)) and not _subject(folder, tool)


def _subject(name: str, tool: str) -> str:
    """`scan-2` numbers a run. `shard-2` and `service2` number what was scanned."""
    of_the_tool = re.findall(r"[^\W\d_]+", tool.lower())
    kept: list[str] = []
    numbers_a_run = True
    for word in re.findall(r"[^\W\d_]+|\d+", _STAMP.sub(" ", name)):
        if not word.isdecimal() and word != "v":
            numbers_a_run = word in of_the_tool or bool(_GENERIC.fullmatch(word))
        if not numbers_a_run:
            kept.append(word)
    return "-".join(kept)
