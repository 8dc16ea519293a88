"""Reads a project's earlier transcripts into the records that hooks would have made of them."""

from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from ledger import Actor, Call, Host, InvalidInput, Ledger
from ledger.location import Location, other_worktrees
from ledger.model import times
from ledger.model.sources import ImportReport, Skipped
from ledger.quote_spool import Quote, Spool
from ledger_hosts import transcripts
from ledger_hosts.capture import handoffs, turns
from ledger_hosts.capture.bookmarks import Bookmarks
from ledger_hosts.capture.recorder import Recorder, Voice
from ledger_hosts.capture.reports import Strictness
from ledger_hosts.capture.rulings import ruling_in
from ledger_hosts.capture.stances import stance_of
from ledger_hosts.registry import all_hosts
from ledger_hosts.replies import Reply
from ledger_hosts.settings import HostSettings

_BATCH, _ENTRIES_KEPT = 500, 12


class Transcript(NamedTuple):
    host: Host
    path: Path
    session: str


def earlier_sessions(location: Location) -> list[Transcript]:
    """Those that began in this project or one of its worktrees, oldest first."""
    roots = [location.root, *(each.root for each in other_worktrees(location))]
    found = [Transcript(host, *each) for host in all_hosts() for each in host.transcripts(roots)]
    return sorted(found, key=lambda each: transcripts.modified(each.path))


def has_been_run(location: Location) -> bool:
    return _marker(location).exists()


def backfill(ledger: Ledger, since: times.Time | None = None) -> ImportReport:
    """Repeating it adds nothing twice. `added` and `unchanged` count quotes too."""
    if not ledger.config.section("hosts", HostSettings).capture:
        advice = "Remove `capture = false` from [hosts] in .ledger/config.toml."
        raise InvalidInput("Capture is off in this project.", advice)
    start = times.to_datetime(times.timestamp(since)) if since else None
    sessions = [
        each
        for each in earlier_sessions(ledger.location)
        if start is None or transcripts.modified(each.path) >= start.timestamp()
    ]
    report, events = ImportReport(), ledger.log(limit=0).total
    for done, each in enumerate(sessions):
        ledger.progress("Reading transcripts", done, len(sessions))
        try:
            _Replay(ledger, each, start, report).run()
        except OSError as error:
            report.skipped.append(Skipped(str(each.path), error.strerror or str(error)))
    if not sessions:
        report.warnings.append("No host on this machine has a transcript of this project to read.")
    if not ledger.quotes.is_on:
        report.warnings.append("Quotes are off, so none was kept. `ledger quotes --on` keeps them.")
    elif start is None and (erased_at := Spool(ledger.location.store).erased_at):
        report.warnings.append(
            f"You erased the quotes on {times.day(erased_at)}, so none from before was kept. "
            "`--since TIME` brings them back."
        )
    ledger.quotes.index()
    report.events = ledger.log(limit=0).total - events
    _marker(ledger.location).touch()
    return report


def _marker(location: Location) -> Path:
    return location.store / "backfilled"


class _Replay:
    """One session, a row at a time. Only the last few messages are held in memory."""

    def __init__(
        self, ledger: Ledger, source: Transcript, start: datetime | None, report: ImportReport
    ) -> None:
        self._ledger, self._source, self._start, self._report = ledger, source, start, report
        call, bookmarks = Call("end", session=source.session), Bookmarks(ledger.location.store)
        self._reply = Reply()
        self._recorder = Recorder(ledger, source.host, call, self._reply, bookmarks, is_on=True)
        self._recent: list[transcripts.Entry] = []
        self._quotes: list[Quote] = []
        self._erased_at = "" if start else Spool(ledger.location.store).erased_at
        at = datetime.fromtimestamp(transcripts.modified(source.path), UTC)
        self._voice = Voice(Actor("agent", source.host.name, source.session), at)

    def run(self) -> None:
        host, path, session = self._source
        for other in host.subagent_transcripts(path, session):
            for kind, text in self._entries(other):
                if kind == "agent":
                    self._recorder.keep_reported(text, Strictness.MARKED, self._voice)
        for kind, text in self._entries(path):
            if kind == "owner":
                self._take_turn(text)
            else:
                self._recorder.keep_entry(kind, text, self._voice)
            self._recent = [*self._recent[-_ENTRIES_KEPT:], (kind, text)]
        self._close()

    def _entries(self, path: Path) -> Iterator[transcripts.Entry]:
        host, unreadable = self._source.host, 0
        for row, offset in transcripts.rows(path):
            unreadable += not row
            at = transcripts.time_of(row) or self._voice.at
            if self._start and at and at < self._start:
                continue
            for kind, text in host.entries(row):
                self._voice = Voice(self._voice.actor, at)
                if kind == "refusal":
                    plan = host.refused_plan(row, transcripts.rows_before(path, offset))
                    self._recorder.keep_refusal(plan, text, self._voice.owner)
                elif text.strip() and [(kind, text)] != self._recent[-1:]:
                    yield kind, text
        if unreadable:
            self._report.warnings.append(f"{unreadable} unreadable line(s) skipped in {path}")

    def _take_turn(self, words: str) -> None:
        owner = self._voice.owner
        quote = turns.quote_of(words, self._source.session, self._when)
        stance = stance_of(words)
        ruling = ruling_in(words, stance, self._recent) if stance else None
        self._recorder.keep_decisions(quote, ruling, owner)
        self._quotes += filter(None, [quote])
        if len(self._quotes) >= _BATCH:
            self._keep_quotes()

    def _close(self) -> None:
        host, _, session = self._source
        # What an old session left undone has mostly been done since, so only marked items stay.
        self._recorder.keep_handoff(handoffs.closing_message(self._recent), self._voice, False)
        answers = (text for kind, text in reversed(self._recent) if kind == "agent")
        said = (turns.conclusion_of(each, session, host.name, self._when) for each in answers)
        self._quotes += filter(None, [next(filter(None, said), None)])
        self._keep_quotes()
        self._report.added += self._recorder.outcomes["recorded"]
        self._report.unchanged += self._recorder.outcomes["unchanged"]
        is_receipt = ("saved ", "queued ")
        self._report.warnings += [m for m in self._reply.messages if not m.startswith(is_receipt)]

    def _keep_quotes(self) -> None:
        if self._ledger.quotes.is_on:
            wanted = [each for each in self._quotes if each.at >= self._erased_at]
            added = self._ledger.quotes.keep(wanted)
            self._report.added += added
            self._report.unchanged += len(wanted) - added
        self._quotes = []

    @property
    def _when(self) -> str:
        return times.timestamp(self._voice.at) if self._voice.at else ""
