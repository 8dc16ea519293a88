"""Records, events and verdicts, for people."""

import shutil
import sys
import textwrap
from collections.abc import Iterable, Sequence

from ledger.model.events import Event
from ledger.model.records import Hit, Record
from ledger.model.standing import live_status, standing_of
from ledger.model.times import day
from ledger.model.verdicts import Citation, Verdict
from ledger.terminal import plain, say, styled, warn

_ACTION_COLOURS = {"pass": "green", "warn": "yellow", "hold": "red"}
_STANDING_COLOURS = {"live": "green", "closed": "blue", "superseded": "red", "rejected": "red"}
_PASSAGE_WIDTH = 300
_NARROWEST = 40


def flat(text: str) -> str:
    return " ".join(plain(text).split())


def record_line(record: Record, id_width: int = 0) -> str:
    parts = (
        styled(record.id.ljust(id_width), bold=True),
        styled(" ".join(filter(None, (record.severity, record.kind))), dim=True),
        styled(live_status(record), _STANDING_COLOURS.get(standing_of(record), "yellow")),
        styled("(no longer in its file)", dim=True) if record.missing_from_source else "",
        "(erased)" if record.erased else flat(record.title),
    )
    return "  ".join(filter(None, parts))


def show_records(records: Sequence[Record], total: int, empty: str = "No records.") -> None:
    width = min(max((len(record.id) for record in records), default=0), 16)
    for record in records:
        say(record_line(record, width))
    if total > len(records):
        say(styled(f"{len(records):,} of {total:,} shown.", dim=True))
    elif not records:
        say(empty)


def show_hit(hit: Hit, indent: str = "") -> None:
    say(indent + record_line(hit))
    passage = flat(hit.passage)
    if passage and passage != hit.title:
        cut = passage[:_PASSAGE_WIDTH] + ("…" if len(passage) > _PASSAGE_WIDTH else "")
        say(_indented(cut, f"{indent}    "))
    if hit.reason:
        say(f"{indent}    Reason: {flat(hit.reason)}")
    origin = "; ".join(filter(None, (hit.provenance, hit.why)))
    say(styled(_indented(origin, f"{indent}    "), dim=True))


def show_degraded(problems: Iterable[str]) -> None:
    for problem in problems:
        warn(problem, label="degraded")


def event_line(event: Event, name: str = "") -> str:
    data, body = event.data, event.body or {}
    status = " → ".join(str(data[key]) for key in ("from", "status") if key in data)
    verdict = data.get("verdict")
    judged = (
        styled(verdict["action"], _ACTION_COLOURS[verdict["action"]])
        + f" ({len(verdict['notices'])} notices, {len(verdict['recalled'])} recalled)"
        if verdict
        else ""
    )
    parts = (
        styled(f"{event.position:>5}  {event.occurred_at[:16].replace('T', ' ')}", dim=True),
        styled(event.type, "cyan"),
        styled(name, bold=True) if name else "",
        status,
        judged,
        flat(str(body.get("title") or body.get("reason") or body.get("path") or "")),
        styled(f"by {event.actor}", dim=True),
        styled(f"on {data['shared'].get('machine')}", dim=True) if "shared" in data else "",
    )
    return "  ".join(filter(None, parts))


def show_verdict(verdict: Verdict) -> None:
    holds = sum(notice.hold for notice in verdict.notices)
    summary = {
        "hold": f"{holds} reason{'s' if holds != 1 else ''} to send this back",
        "warn": "nothing holds it, but take note",
        "pass": "nothing in memory stands against it",
    }[verdict.action]
    say(styled(verdict.action.upper(), _ACTION_COLOURS[verdict.action], bold=True), summary)
    for notice in verdict.notices:
        code = styled(flat(notice.code), "red" if notice.hold else "yellow")
        line = _indented(f"{notice.code} {notice.message}", "    ").lstrip()
        say(f"  {code}{line.removeprefix(flat(notice.code))}")
    for remark in verdict.remarks:
        say(styled(_indented(f"{remark.code} {remark.message}", "  "), dim=True))
    uncited = {hit.uid: hit for hit in verdict.recalled}
    if verdict.citations:
        say(styled("\nCited", bold=True))
    for citation in verdict.citations:
        hit = uncited.pop(citation.uid or "", None)
        say(f"  {_citation_line(citation)}", f" {flat(hit.title)}" if hit else "")
    if uncited:
        say(styled("\nRecalled", bold=True))
    for hit in uncited.values():
        show_hit(hit, "  ")
    if verdict.omitted:
        say(styled(f"\n{verdict.omitted:,} more left out of the agent's context.", dim=True))
    show_degraded(verdict.degraded)


def show_text(text: str) -> None:
    say(textwrap.indent(plain(text).strip("\n"), "  "))


def _indented(text: str, indent: str) -> str:
    """Wrapped on a terminal. In a pipe it stays one line, for `grep`."""
    if not sys.stdout.isatty():
        return indent + flat(text)
    return textwrap.fill(
        flat(text),
        max(shutil.get_terminal_size().columns, _NARROWEST),
        initial_indent=indent,
        subsequent_indent=indent,
        break_long_words=False,
        break_on_hyphens=False,
    )


def _citation_line(citation: Citation) -> str:
    status = citation.status or citation.standing
    if citation.status_at and citation.standing in ("closed", "superseded", "rejected"):
        status += f" since {day(citation.status_at)}"
    if citation.successor:
        in_part = "partly " if citation.standing == "partly-superseded" else ""
        status += f", {in_part}replaced by {citation.successor}"
    colour = _STANDING_COLOURS.get(citation.standing, "yellow")
    return f"{styled(citation.id or citation.text, bold=True)}  {styled(status, colour)}"
