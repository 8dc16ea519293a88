"""The few things that were forbidden or removed, whatever the topic.

No rule can tell a revival in other words. The agent can, if it has been told.
"""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

from ledger import Hit, Memory, Record, Section
from ledger.model.framing import quoted
from ledger.model.rejections import Rejection
from ledger.model.times import day

_RECORDS_SHOWN, _COMMITS_SHOWN = 5, 2
_REMEMBERED = timedelta(days=90)
_KINDS = ("prohibition", "term", "out-of-scope")


def short_list(memory: Memory) -> Iterator[Section]:
    listed = [each for each in memory.ruled_out() if _belongs(each)]
    listed.sort(key=lambda each: each.at, reverse=True)
    listed.sort(key=lambda each: (not _is_the_owners(each), _KINDS.index(each.kind)))
    hits: dict[str, Hit] = {}
    for each in listed:
        if each.record and each.record.uid not in hits:
            hits[each.record.uid] = _hit(each.record, each)
    since = (datetime.now(UTC) - _REMEMBERED).date().isoformat()
    commits: dict[str | None, Rejection] = {}
    for each in memory.removed_files():
        if each.at >= since and not each.name.endswith(".md"):
            commits.setdefault(each.commit, each)
    lines = [
        f"removed on {day(each.at)}: {quoted(each.name, 80)}, {quoted(each.reason, 100)}"
        for each in [*commits.values()][:_COMMITS_SHOWN]
    ]
    if hits or lines:
        yield Section(
            "Ruled out here. Do not bring these back under any name without asking",
            [*hits.values()],
            lines,
            priority=22,
            compact=True,
            more="ledger ruled-out",
            most=_RECORDS_SHOWN,
        )


def _belongs(rejection: Rejection) -> bool:
    record = rejection.record
    if record is None or record.is_muted("ruled-out") or "glossary" in record.tags:
        return False
    return rejection.kind in _KINDS and rejection.is_settled


def _is_the_owners(rejection: Rejection) -> bool:
    return rejection.record is not None and rejection.record.source is None


def _hit(record: Record, rejection: Rejection) -> Hit:
    """Its one line must name the thing, which its title may not."""
    hit = Hit.of(record, why="ruled out")
    hit.tags = []
    if rejection.kind == "term":
        hit.title = f"{record.title} (retires {', '.join(record.retires[:3])})"
    elif rejection.kind == "prohibition":
        hit.title = rejection.reason or rejection.name
    return hit
