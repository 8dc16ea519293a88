"""Writes what was captured. Each record's retry key comes from its content, so none is doubled."""

import math
import re
import time
from collections import Counter
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

from ledger import Actor, Call, Draft, Host, InvalidInput, Ledger, UnreadableSource
from ledger.files import hashed_name
from ledger.model.framing import one_line, without_ledger_output
from ledger_hosts import transcripts
from ledger_hosts.capture import handoffs
from ledger_hosts.capture.bookmarks import Bookmark, Bookmarks
from ledger_hosts.capture.privacy import PersonalFacts
from ledger_hosts.capture.reports import Strictness, reported_in
from ledger_hosts.capture.titles import gist_of, title_of
from ledger_hosts.registry import host_named
from ledger_hosts.replies import Reply

if TYPE_CHECKING:
    from ledger import Written
    from ledger.quote_spool import Quote
    from ledger_hosts.capture.rulings import Ruling

_TAG, _RULE = "captured", "standing-rule"
# A session that is silent for this long without having ended is taken to have been killed.
_ABANDONED_SECONDS = 30 * 60
_BOOKMARK_SECONDS = 30 * 86_400


class _OutOfTimeError(Exception):
    """The rest is still in the transcript, and the host is waiting for its answer."""


@dataclass(slots=True, frozen=True)
class Voice:
    """Who said something and, if it was not just now, when."""

    actor: Actor
    at: datetime | None = None
    is_echo: bool = False
    """It is read a second time, and `at` is only when its session ended."""

    @classmethod
    def of(cls, mark: Bookmark, at: datetime | None) -> "Voice":
        return cls(Actor("agent", mark.host, mark.session or None), at)

    @classmethod
    def at_end(cls, mark: Bookmark, at: datetime) -> "Voice":
        return replace(cls.of(mark, at), is_echo=True)

    @property
    def owner(self) -> "Voice":
        """The person in the same session."""
        return replace(self, actor=Actor("owner", session=self.actor.session))


class Recorder:
    def __init__(
        self,
        ledger: Ledger,
        host: Host,
        call: Call,
        reply: Reply,
        bookmarks: Bookmarks,
        is_on: bool,
    ) -> None:
        self._ledger = ledger
        self._host = host
        self._call = call
        self._reply = reply
        self._bookmarks = bookmarks
        self._is_on = is_on
        self._agent = Voice(Actor("agent", host.name, call.session))
        self._owner = self._agent.owner
        self._private = PersonalFacts(ledger)
        self._kept: set[str] = set()
        self._stop_at = math.inf
        self.outcomes = Counter[str]()
        """How many records were `recorded`, `queued` or `unchanged`."""

    def keep_decisions(
        self, quote: "Quote | None", ruling: "Ruling | None", owner: Voice | None = None
    ) -> None:
        """What an owner's turn lays down for good, or else what it says to a proposal."""
        from ledger_hosts.capture.standing_rules import rules_in

        rules = rules_in(quote.text) if quote else []
        for rule in rules:
            draft = Draft("decision", title_of(rule), rule, tags=[_RULE], fields={"quote": rule})
            kept = self._keep(draft, owner or self._owner)
            if kept and kept.status == "rejected" and owner is None:
                self._reply.messages.append(
                    f"{kept.id} says this, but you dropped it (`ledger set {kept.id} proposed` "
                    "brings it back)"
                )
        if ruling:
            self.keep_ruling(replace(ruling, quote="") if rules else ruling, owner)

    def keep_ruling(self, ruling: "Ruling", owner: Voice | None = None) -> None:
        if ruling.quote:
            draft = Draft("decision", ruling.title, ruling.text, fields={"quote": ruling.quote})
            self._keep(draft, owner or self._owner)
        if ruling.plan:
            self._keep_plan(ruling.plan, owner or self._owner)

    def keep_plan(self, text: str, by_owner: bool) -> "Written | None":
        return self._keep_plan(text, self._owner if by_owner else self._agent)

    def keep_report(self, is_plan: bool) -> None:
        text, is_answer = self._call.text, self._call.occasion == "answer"
        if is_answer and handoffs.is_announced(text):
            self.keep_handoff(text, self._agent)
        elif is_plan:
            # Its checklist is the work itself, not something left over.
            self.keep_reported(text.replace("[ ] ", ""), Strictness.STATED, self._agent)
        else:
            self.keep_reported(
                text, Strictness.STATED if is_answer else Strictness.GUESSED, self._agent
            )

    def keep_summary(self, text: str, voice: Voice | None = None) -> None:
        found = re.search(r"(?s)<summary>(.*?)(?:</summary>|\Z)", text)
        summary = found[1] if found else text
        self._keep_journal("Summary at compaction", summary, "compaction", voice or self._agent)

    def read_on(self, deadline: float) -> None:
        """Take what this session has said since it was last read."""
        call = self._call
        if call.transcript:
            mark = self._bookmarks.of(self._host.name, call.transcript, call.session or "")
            self._read_session(mark, deadline)

    def salvage(self, deadline: float) -> None:
        """The same for every session, since one that was killed could not do it itself."""
        behind = 0
        for mark in self._bookmarks.all():
            if not self._read_session(mark, deadline):
                behind += 1
            elif self._idle_seconds(mark) > _BOOKMARK_SECONDS:
                self._bookmarks.remove(mark)
        if behind:
            self._reply.messages.insert(0, f"{behind} transcript(s) wait for the next start")

    def _idle_seconds(self, mark: Bookmark) -> float:
        return time.time() - (
            transcripts.modified(Path(mark.path)) or self._bookmarks.saved_at(mark)
        )

    def _read_session(self, mark: Bookmark, deadline: float) -> bool:
        """False if time ran out first."""
        host, path = host_named(mark.host), Path(mark.path)
        is_open = mark.is_main and mark.state != "closed"
        self._stop_at = deadline
        try:
            others = host.subagent_transcripts(path, mark.session) if is_open else ()
            marks = [mark, *(self._bookmarks.of(mark.host, each, mark.session) for each in others)]
            for each in marks:
                self._read(host, each)
            if is_open and (mark.state == "ended" or self._idle_seconds(mark) > _ABANDONED_SECONDS):
                closing = handoffs.closing_message(transcripts.recent(path, host.entries))
                self.keep_handoff(
                    closing,
                    Voice.at_end(mark, datetime.fromtimestamp(transcripts.modified(path), UTC)),
                )
                self._bookmarks.save(replace(mark, state="closed"))
        except _OutOfTimeError:
            return False
        except OSError as error:
            self._reply.messages.append(f"capture is behind: {error}")
        return True

    def _read(self, host: Host, mark: Bookmark) -> None:
        path, start = Path(mark.path), mark.offset
        size = transcripts.size_of(path)
        if size in (0, start):
            return
        # With capture off it skips to the end, so that switching it on does not reach back.
        mark.offset = size if not self._is_on else start if start < size else 0
        unreadable = 0
        try:
            for row, offset in transcripts.rows(path, mark.offset):
                self._check_time()
                unreadable += not row
                for kind, text in host.entries(row):
                    voice = Voice.of(mark, transcripts.time_of(row))
                    if kind == "refusal":
                        plan = host.refused_plan(row, transcripts.rows_before(path, offset))
                        self.keep_refusal(plan, text, voice.owner)
                    else:
                        self.keep_entry(kind, text, voice)
                mark.offset = offset
        finally:
            if unreadable:
                self._reply.messages.append(f"{unreadable} unreadable line(s) skipped in {path}")
            if mark.offset != start:
                self._bookmarks.save(mark)

    def _check_time(self) -> None:
        if time.monotonic() > self._stop_at:
            raise _OutOfTimeError

    def keep_entry(self, kind: transcripts.Kind, text: str, voice: Voice) -> None:
        if kind == "agent":
            self.keep_reported(text, Strictness.MARKED, voice)
        elif kind == "summary":
            self.keep_summary(text, voice)
        elif kind == "approved":
            self._keep_plan(text, voice.owner)

    def keep_refusal(self, plan: str, words: str, owner: Voice) -> None:
        if plan:
            from ledger_hosts.capture.rulings import refusal_of

            self.keep_ruling(refusal_of(plan, words), owner)

    def _keep_plan(self, text: str, approver: Voice) -> "Written | None":
        tags = [] if approver.actor.role == "owner" else ["auto-approved"]
        draft = Draft("plan", gist_of(text), text, status="approved", tags=tags)
        return self._keep(draft, approver)

    def keep_reported(self, text: str, strictness: Strictness, voice: Voice) -> None:
        try:
            drafts = reported_in(text, strictness) if self._is_on and text else []
        except UnreadableSource as error:
            self._reply.messages.append(f"a message was not searched for findings: {error}")
            return
        # Findings first: a damaged store queues them, and stops at anything else.
        for draft in sorted(drafts, key=lambda each: each.kind != "finding"):
            self._check_time()
            if draft.kind == "finding":
                draft.fields["reporter"] = voice.actor.name
                # Only a report with a time can show that a resolved finding has come back.
                at = datetime.now(UTC) if voice is self._agent else voice.at
                self._keep(draft, replace(voice, at=None if voice.is_echo else at))
            else:
                self._keep(draft, voice)

    def keep_handoff(self, text: str, voice: Voice, with_debts: bool = True) -> None:
        self._keep_journal("Hand-off", text, "hand-off", voice)
        if with_debts:
            self.keep_reported(text, Strictness.GUESSED, voice)

    def _keep_journal(self, label: str, text: str, tag: str, voice: Voice) -> None:
        text = without_ledger_output(text).strip()
        if not (text and self._is_on):
            return
        key, text = text, self._private.without_their_lines(text)
        self._keep(Draft("journal", f"{label}: {gist_of(text)}", text, tags=[tag], key=key), voice)

    def _keep(self, draft: Draft, voice: Voice) -> "Written | None":
        content = f"{draft.kind} {draft.key or draft.text.strip()}".encode(errors="replace")
        key = f"{_TAG}-{hashed_name(content, 32)}"
        # A finding's later mention may be worse, or come after it was resolved.
        said = f"{key} {draft.severity} {voice.at}" if draft.kind == "finding" else key
        if not self._is_on or said in self._kept:
            return None
        self._kept.add(said)
        draft = self._private.masked(draft)
        try:
            written = self._add(draft, voice, key)
        except InvalidInput as error:
            self._reply.messages.append(f"a {draft.kind} was not saved: {error}")
            return None
        self.outcomes[written.stored] += 1
        if written.stored == "queued":
            self._ledger.lock_timeout = 0  # The rest need not wait for the store again.
        if written.stored != "unchanged":
            self._reply.messages.append(_receipt(written))
        return written

    def _add(self, draft: Draft, voice: Voice, key: str) -> "Written":
        return self._ledger.add(
            draft.kind,
            draft.title,
            text=draft.text,
            status=draft.status,
            tags=[*draft.tags, _TAG],
            severity=draft.severity,
            fields=draft.fields,
            key=key,
            at=voice.at,
            actor=voice.actor,
        )


def _receipt(written: "Written") -> str:
    what = " ".join(filter(None, (written.status, written.severity, written.kind)))
    what = what.removeprefix("active ").removeprefix("open ")
    title = one_line(written.title, 80)
    if written.stored == "queued":
        return f"queued {what}: {title}"
    confirm = f" (`ledger ratify {written.id}` accepts it)" if written.kind == "decision" else ""
    if _RULE in written.tags:
        drop = f"`ledger set {written.id} rejected` drops it"
        confirm = f" (`ledger ratify {written.id}` accepts it; {drop})"
    return f"saved {what} {written.id}: {title}{confirm}"
