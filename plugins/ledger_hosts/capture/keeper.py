"""Writes what was captured. Each record's retry key comes from its content, so none is doubled."""

import hashlib
import re
import time
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from ledger import Actor, Draft, InvalidInput, Ledger, UnreadableSource
from ledger.model.framing import one_line, without_ledger_output
from ledger_hosts import transcripts
from ledger_hosts.calls import Call, Reply
from ledger_hosts.capture import handoffs
from ledger_hosts.capture.bookmarks import Bookmark, Bookmarks, modified
from ledger_hosts.capture.reports import Reading, reported_in
from ledger_hosts.capture.stances import Stance
from ledger_hosts.capture.titles import gist_of
from ledger_hosts.dialects import host_named
from ledger_hosts.dialects.host import Host

if TYPE_CHECKING:
    from ledger import Written
    from ledger_hosts.capture.rulings import Ruling

_TAG = "captured"
# A session that is silent for this long without having ended is taken to have been killed.
_ABANDONED_SECONDS = 30 * 60
_BOOKMARK_SECONDS = 30 * 86_400
_SHORTEST_FACT = 12


@dataclass(slots=True, frozen=True)
class _Voice:
    """Who said something and, if it was not just now, when."""

    actor: Actor
    at: datetime | None = None

    @classmethod
    def of(cls, mark: Bookmark, at: datetime | None) -> "_Voice":
        return cls(Actor("agent", mark.host, mark.session or None), at)


class Keeper:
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
        self._agent = _Voice(Actor("agent", host.name, call.session))
        self._owner = _Voice(Actor("owner", session=call.session))
        self._kept: set[str] = set()

    def ruling(self, stance: Stance) -> "Ruling | None":
        from ledger_hosts.capture.rulings import ruling_in

        entries = transcripts.recent(self._call.transcript, self._host.entries)
        return ruling_in(self._call.text, stance, entries)

    def chosen(self) -> "list[Ruling]":
        from ledger_hosts.capture.rulings import ruling_on

        return [found for each in self._call.choices.items() if (found := ruling_on(*each))]

    def keep_ruling(self, ruling: "Ruling") -> None:
        # The words first: they can wait in the inbox, and a plan cannot.
        if ruling.quote:
            draft = Draft("decision", ruling.title, ruling.text, fields={"quote": ruling.quote})
            self._keep(draft, self._owner)
        if ruling.plan:
            self.keep_plan(ruling.plan, by_owner=True)

    def keep_plan(self, text: str, by_owner: bool) -> "Written | None":
        return self._keep_plan(text, self._owner if by_owner else self._agent)

    def keep_report(self, is_plan: bool) -> None:
        text, is_answer = self._call.text, self._call.occasion == "answer"
        if is_answer and handoffs.is_announced(text):
            self._keep_handoff(text, self._agent)
        elif is_plan:
            # Its checklist is the work itself, not something left over.
            self._keep_reported(text.replace("[ ] ", ""), Reading.STATED, self._agent)
        else:
            self._keep_reported(text, Reading.STATED if is_answer else Reading.GUESSED, self._agent)

    def keep_summary(self, text: str, voice: _Voice | None = None) -> None:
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
            self._reply.messages.append(f"{behind} transcript(s) will be read on at the next start")

    def _idle_seconds(self, mark: Bookmark) -> float:
        return time.time() - (modified(Path(mark.path)) or self._bookmarks.saved_at(mark))

    def _read_session(self, mark: Bookmark, deadline: float) -> bool:
        """False if time ran out first."""
        host, path = host_named(mark.host), Path(mark.path)
        is_open = mark.is_main and mark.state != "closed"
        try:
            others = host.subagent_transcripts(path, mark.session) if is_open else ()
            marks = [mark, *(self._bookmarks.of(mark.host, each, mark.session) for each in others)]
            if not all(self._read(host, each, deadline) for each in marks):
                return False
            if is_open and (mark.state == "ended" or self._idle_seconds(mark) > _ABANDONED_SECONDS):
                closing = handoffs.closing_message(transcripts.recent(path, host.entries))
                self._keep_handoff(
                    closing, _Voice.of(mark, datetime.fromtimestamp(modified(path), UTC))
                )
                self._bookmarks.save(replace(mark, state="closed"))
        except OSError as error:
            self._reply.messages.append(f"capture is behind: {error}")
        return True

    def _read(self, host: Host, mark: Bookmark, deadline: float) -> bool:
        path, start = Path(mark.path), mark.offset
        size = transcripts.size_of(path)
        if size in (0, start):
            return True
        # With capture off it skips to the end, so that switching it on does not reach back.
        mark.offset = size if not self._is_on else start if start < size else 0
        try:
            for row, offset in transcripts.rows(path, mark.offset):
                if time.monotonic() > deadline:
                    return False
                for kind, text in host.entries(row):
                    self._keep_entry(kind, text, _Voice.of(mark, transcripts.time_of(row)))
                mark.offset = offset
        finally:
            if mark.offset != start:
                self._bookmarks.save(mark)
        return True

    def _keep_entry(self, kind: transcripts.Kind, text: str, voice: _Voice) -> None:
        if kind == "agent":
            self._keep_reported(text, Reading.MARKED, voice)
        elif kind == "summary":
            self.keep_summary(text, voice)
        elif kind == "approved":
            self._keep_plan(text, replace(voice, actor=Actor("owner", session=voice.actor.session)))

    def _keep_plan(self, text: str, approver: _Voice) -> "Written | None":
        tags = [] if approver.actor.role == "owner" else ["auto-approved"]
        draft = Draft("plan", gist_of(text), text, status="approved", tags=tags)
        return self._keep(draft, approver)

    def _keep_reported(self, text: str, reading: Reading, voice: _Voice) -> None:
        try:
            drafts = reported_in(text, reading) if self._is_on and text else []
        except UnreadableSource as error:
            self._reply.messages.append(f"a message was not searched for findings: {error}")
            return
        for draft in drafts:
            if draft.kind == "finding":
                draft.fields["reporter"] = voice.actor.name
            self._keep(draft, voice)

    def _keep_handoff(self, text: str, voice: _Voice) -> None:
        self._keep_journal("Hand-off", text, "hand-off", voice)
        self._keep_reported(text, Reading.GUESSED, voice)

    def _keep_journal(self, label: str, text: str, tag: str, voice: _Voice) -> None:
        text = without_ledger_output(text).strip()
        if not (text and self._is_on):
            return
        key, facts = text, self._personal_facts
        lines = [each for each in text.split("\n") if not any(f in each.lower() for f in facts)]
        text = "\n".join(lines)
        self._keep(Draft("journal", f"{label}: {gist_of(text)}", text, tags=[tag], key=key), voice)

    @cached_property
    def _personal_facts(self) -> list[str]:
        """A summary repeats what was recalled, and these must never enter a project's ledger."""
        personal = self._ledger.personal
        facts = personal.list("fact").records if personal.exists else []
        titles = (fact.title.lower().rstrip(".…") for fact in facts)
        return [title for title in titles if len(title) >= _SHORTEST_FACT]

    def _keep(self, draft: Draft, voice: _Voice) -> "Written | None":
        content = f"{draft.kind} {draft.key or draft.text.strip()}".encode(errors="replace")
        key = f"{_TAG}-{hashlib.sha256(content).hexdigest()[:32]}"
        if not self._is_on or key in self._kept:
            return None
        self._kept.add(key)
        try:
            written = self._add(draft, voice, key)
            if _has_come_back(written, voice.actor):
                written = self._add(draft, voice, f"{key}-{voice.actor.session}")
        except InvalidInput as error:
            self._reply.messages.append(f"a {draft.kind} was not saved: {error}")
            return None
        if written.stored == "queued":
            self._ledger.lock_timeout = 0  # The rest need not wait for the store again.
        if written.stored != "unchanged":
            self._reply.messages.append(_receipt(written))
        return written

    def _add(self, draft: Draft, voice: _Voice, key: str) -> "Written":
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


def _has_come_back(known: "Written", actor: Actor) -> bool:
    """A resolved finding that another session reports again. A dismissed one stays dismissed."""
    is_resolved = known.stored == "unchanged" and known.status == "resolved" and not known.erased
    return is_resolved and known.actor.session != actor.session


def _receipt(written: "Written") -> str:
    what = " ".join(filter(None, (written.status, written.severity, written.kind)))
    what = what.removeprefix("active ").removeprefix("open ")
    title = one_line(written.title, 80)
    if written.stored == "queued":
        return f"queued {what}: {title}"
    confirm = f" (`ledger ratify {written.id}` accepts it)" * (written.kind == "decision")
    return f"saved {what} {written.id}: {title}{confirm}"
