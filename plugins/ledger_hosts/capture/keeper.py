"""Writes what was captured. Each record's retry key comes from its content, so none is doubled."""

import hashlib
import re
import time
from dataclasses import replace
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
        self._agent = Actor("agent", host.name, call.session)
        self._owner = Actor("owner", session=call.session)
        self._kept: set[str] = set()

    def ruling(self, stance: Stance) -> "Ruling | None":
        from ledger_hosts.capture.rulings import ruling_in

        entries = transcripts.recent(self._call.transcript, self._host.entries)
        return ruling_in(self._call.text, stance, entries)

    def chosen(self) -> "list[Ruling]":
        from ledger_hosts.capture.rulings import ruling_on

        return [found for each in self._call.choices.items() if (found := ruling_on(*each))]

    def keep_ruling(self, ruling: "Ruling") -> None:
        if ruling.plan:
            self.keep_plan(ruling.plan, by_owner=True)
        if ruling.quote:
            draft = Draft("decision", ruling.title, ruling.text, fields={"quote": ruling.quote})
            self._keep(draft, self._owner)

    def keep_plan(self, text: str, by_owner: bool) -> "Written | None":
        tags = [] if by_owner else ["auto-approved"]
        draft = Draft("plan", text=text, status="approved", tags=tags)
        return self._keep(draft, self._owner if by_owner else self._agent)

    def keep_report(self, is_plan: bool) -> None:
        text, is_answer = self._call.text, self._call.occasion == "answer"
        if is_answer and handoffs.is_announced(text):
            self._keep_handoff(text, self._agent)
        elif is_plan:
            self._keep_reported(text, Reading.MARKED, self._agent)
        else:
            self._keep_reported(text, Reading.STATED if is_answer else Reading.GUESSED, self._agent)

    def keep_summary(self, text: str, actor: Actor | None = None) -> None:
        found = re.search(r"(?s)<summary>(.*?)(?:</summary>|\Z)", text)
        summary = found[1] if found else text
        self._keep_journal("Summary at compaction", summary, "compaction", actor or self._agent)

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
            elif self._idle_seconds(mark) > _BOOKMARK_SECONDS and self._is_on:
                self._bookmarks.remove(mark)
        if behind:
            self._reply.messages.append(f"{behind} transcript(s) will be read on at the next start")

    def _idle_seconds(self, mark: Bookmark) -> float:
        return time.time() - (modified(Path(mark.path)) or self._bookmarks.saved_at(mark))

    def _read_session(self, mark: Bookmark, deadline: float) -> bool:
        """False if time ran out first."""
        host, path = host_named(mark.host), Path(mark.path)
        others = host.subagent_transcripts(path, mark.session) if mark.is_main else ()
        marks = [mark, *(self._bookmarks.of(mark.host, each, mark.session) for each in others)]
        try:
            if not all(self._read(host, each, deadline) for each in marks):
                return False
            is_over = mark.state == "ended" or self._idle_seconds(mark) > _ABANDONED_SECONDS
            if mark.is_main and mark.state != "closed" and is_over:
                closing = handoffs.closing_message(transcripts.recent(path, host.entries))
                self._keep_handoff(closing, Actor("agent", mark.host, mark.session or None))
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
        actor = Actor("agent", mark.host, mark.session or None)
        try:
            for row, offset in transcripts.rows(path, mark.offset):
                if time.monotonic() > deadline:
                    return False
                for kind, text in host.entries(row):
                    self._keep_entry(kind, text, actor)
                mark.offset = offset
        finally:
            if mark.offset != start:
                self._bookmarks.save(mark)
        return True

    def _keep_entry(self, kind: transcripts.Kind, text: str, actor: Actor) -> None:
        if kind == "agent":
            self._keep_reported(text, Reading.MARKED, actor)
        elif kind == "summary":
            self.keep_summary(text, actor)
        elif kind == "approved":
            owner = Actor("owner", session=actor.session)
            self._keep(Draft("plan", text=text, status="approved"), owner)

    def _keep_reported(self, text: str, reading: Reading, actor: Actor) -> None:
        try:
            drafts = reported_in(text, reading) if self._is_on and text else []
        except UnreadableSource as error:
            self._reply.messages.append(f"a message was not searched for findings: {error}")
            return
        for draft in drafts:
            if draft.kind == "finding":
                draft.fields["reporter"] = actor.name
            self._keep(draft, actor)

    def _keep_handoff(self, text: str, actor: Actor) -> None:
        self._keep_journal("Hand-off", text, "hand-off", actor)
        self._keep_reported(text, Reading.GUESSED, actor)

    def _keep_journal(self, label: str, text: str, tag: str, actor: Actor) -> None:
        text = without_ledger_output(text).strip()
        if not (text and self._is_on):
            return
        key, facts = text, self._personal_facts
        lines = [each for each in text.split("\n") if not any(f in each.lower() for f in facts)]
        gist = next((each for each in lines if len(each.split()) > 3), "").strip("#*- ")
        title = Draft("journal", text=f"{label}: {gist}" if gist else label).attributes()["title"]
        self._keep(Draft("journal", title, "\n".join(lines), tags=[tag], key=key), actor)

    @cached_property
    def _personal_facts(self) -> list[str]:
        """A summary repeats what was recalled, and these must never enter a project's ledger."""
        personal = self._ledger.personal
        facts = personal.list("fact").records if personal.exists else []
        titles = (fact.title.lower().rstrip(".…") for fact in facts)
        return [title for title in titles if len(title) >= _SHORTEST_FACT]

    def _keep(self, draft: Draft, actor: Actor) -> "Written | None":
        content = f"{draft.kind} {draft.key or draft.text.strip()}".encode(errors="replace")
        key = f"{_TAG}-{hashlib.sha256(content).hexdigest()[:32]}"
        if not self._is_on or key in self._kept:
            return None
        self._kept.add(key)
        try:
            written = self._add(draft, actor, key)
            if _has_come_back(written, actor):
                written = self._add(draft, actor, f"{key}-{actor.session}")
        except InvalidInput as error:
            self._reply.messages.append(f"a {draft.kind} was not saved: {error}")
            return None
        if written.stored == "queued":
            self._ledger.lock_timeout = 0  # The rest need not wait for the store again.
        if written.stored != "unchanged":
            self._reply.messages.append(_receipt(written))
        return written

    def _add(self, draft: Draft, actor: Actor, key: str) -> "Written":
        return self._ledger.add(
            draft.kind,
            draft.title,
            text=draft.text,
            status=draft.status,
            tags=[*draft.tags, _TAG],
            severity=draft.severity,
            fields=draft.fields,
            key=key,
            actor=actor,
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
