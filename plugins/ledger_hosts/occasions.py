"""What the ledger does on each occasion, whichever the host."""

import os
import time
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from ledger import Actor, Call, Host, Ledger, LedgerError, Verdict
from ledger.config import SMALLEST_BUDGET
from ledger.location import Location
from ledger.model.framing import quoted
from ledger.text.small_talk import is_small_talk
from ledger_hosts import guidance, transcripts
from ledger_hosts.capture.bookmarks import Bookmarks
from ledger_hosts.replies import Reply
from ledger_hosts.settings import HostSettings

if TYPE_CHECKING:
    from ledger.quote_spool import Quote
    from ledger_hosts.capture.recorder import Recorder
    from ledger_hosts.capture.rulings import Ruling
    from ledger_hosts.capture.stances import Stance

_CHECK_SECONDS = 6.0
_SHARE_FOR_LOCK = 0.15
# Of a pasted log or a tool's output, the two ends say what it is about.
_ENDS = 20_000
_PROMPTS_BEHIND_A_PLAN = 2
_SHORTEST_CONCLUSION = 60
_DECISIONS_NAMED, _TITLE_LENGTH = 3, 60


def respond(host: Host, call: Call, location: Location, reply: Reply, deadline: float) -> None:
    # Before the store is opened, so that the transcript can be read later even if that fails.
    bookmarks = Bookmarks(location.store)
    bookmarks.note(host, call)
    actor = Actor("agent", host.name, call.session)
    with Ledger.open(location.root, create=False, actor=actor) as ledger:
        ledger.lock_timeout = max((deadline - time.monotonic()) * _SHARE_FOR_LOCK, 0)
        try:
            getattr(_Responder(ledger, host, call, reply, bookmarks, deadline), call.occasion)()
        finally:
            reply.messages += ledger.warnings


class _Responder:
    """Each public method is an occasion."""

    def __init__(
        self,
        ledger: Ledger,
        host: Host,
        call: Call,
        reply: Reply,
        bookmarks: Bookmarks,
        deadline: float,
    ) -> None:
        self._ledger = ledger
        self._host = host
        self._call = call
        self._reply = reply
        self._bookmarks = bookmarks
        self._deadline = deadline
        self._settings = ledger.config.section("hosts", HostSettings)

    def start(self) -> None:
        self._forget_if_compacted()
        try:
            self._recorder.salvage(time.monotonic() + self._seconds)
        except (LedgerError, OSError) as error:
            self._reply.messages.append(f"earlier sessions are still unread: {error}")
        guide = guidance.for_agent(self._settings)
        budget = max(self._ledger.config.digest_budget - len(guide) - 1, SMALLEST_BUDGET)
        verdict = self._inform(self._check("", "session-start", budget=budget))
        self._reply.context.append(guide)
        self._reply.messages += verdict.degraded

    def prompt(self) -> None:
        from ledger_hosts.capture.stances import stance_of

        words = self._call.text
        stance = stance_of(words) if self._settings.capture else None
        ruling = self._ruling(stance) if stance else None
        quote = None
        if self._settings.capture and self._call.by_owner and not is_small_talk(words):
            from ledger_hosts.capture.turns import quote_of

            quote = self._spool(quote_of(words, self._call.session))
        if ruling and ruling.statement:
            self._warn(self._inform(self._check(ruling.statement, "ratify", can_hold=False)))
        self._inform(self._check(_ends_of(words), "prompt"))
        if self._call.in_plan_mode:
            self._inform(self._check(_ends_of(words), "plan-draft"))
        if ruling or (quote and _may_lay_down(quote.text)):
            self._recorder.keep_decisions(quote, ruling)

    def draft(self) -> None:
        """The agent can still revise, so this is when the closest decisions are of use."""
        if text := self._call.text or self._last_prompts():
            self._inform(self._check(text, "plan-draft"))

    def plan(self) -> None:
        self._gate(self._check(self._call.text, "plan"))

    def approval(self) -> None:
        call = self._call
        kept = self._recorder.keep_plan(call.text, call.by_owner)
        if kept and kept.stored != "queued":
            verdict = kept.verdict
        else:
            verdict = self._check(call.text, "ratify", can_hold=False)
        if verdict and (verdict.notices or not self._host.informs_before_tools):
            self._inform(verdict)

    def choices(self) -> None:
        from ledger_hosts.capture.rulings import ruling_on

        rulings = [found for each in self._call.choices.items() if (found := ruling_on(*each))]
        if statement := "\n\n".join(each.statement for each in rulings):
            self._warn(self._inform(self._check(statement, "ratify", can_hold=False)))
        for ruling in rulings:
            self._recorder.keep_ruling(ruling)

    def edit(self) -> None:
        from ledger.plan_files import plan_files_among, plan_patterns

        call, patterns = self._call, plan_patterns(self._ledger.config)
        files = {
            inside: text for path, text in call.files.items() if (inside := self._inside(path))
        }
        plans = {path: files[path] for path in plan_files_among([*files], patterns)}
        plan = "\n\n".join(plans.values())
        if plan.strip() and call.can_hold:
            self._gate(self._check(plan, "plan", paths=[*plans]))
        elif plan.strip() and call.can_inform:
            self._inform(self._check(plan, "plan-draft", paths=[*plans]))
        elif files and call.can_inform:
            text = _ends_of("\n".join(files.values()))
            self._inform(self._check(text, "file-edit", paths=[*files]))

    def error(self) -> None:
        self._inform(self._check(_ends_of(self._call.text), "tool-error"))

    def dispatch(self) -> None:
        # The sub-agent has no id yet, and what it is shown must not count as shown to its parent.
        verdict = self._check(self._call.text, "dispatch", agent=f"brief-{os.urandom(4).hex()}")
        if verdict.citations or verdict.recalled or not self._call.is_follow_up:
            self._inform(verdict)
        if not self._host.announces_subagents:
            self._reply.context.append(guidance.for_subagent(self._settings))

    def briefing(self) -> None:
        call = self._call
        parent = partial(self._bookmarks.main_transcript, call.session)
        brief = call.text or _ends_of(self._host.hidden_brief(parent, call.transcript))
        self._inform(self._check(brief, "dispatch"))
        if not call.text:
            self._reply.context.append(guidance.for_subagent(self._settings))

    def answer(self) -> None:
        from ledger_hosts.plans import is_plan_shaped

        call = self._call
        plan = call.plan or (call.text if is_plan_shaped(call.text) else "")
        try:
            if plan:
                self._gate(self._check(plan, "plan"))
            if call.text.strip() and not self._reply.held:
                said = partial(transcripts.conversation, call.transcript, self._host.entries)
                verdict = self._check(call.text, "answer", conversation=said)
                self._gate(verdict, with_citations=not plan)
        finally:
            # A damaged store stops the checks, but the inbox can still take a finding.
            self._recorder.keep_report(is_plan=plan == call.text)
        is_conclusion = call.occasion == "answer" and not (call.agent or self._reply.held)
        if self._settings.capture and is_conclusion and len(call.text) >= _SHORTEST_CONCLUSION:
            from ledger_hosts.capture.turns import conclusion_of

            self._spool(conclusion_of(call.text, call.session, self._host.name))
        self._recorder.read_on(self._deadline - 1)

    report = answer

    def compaction(self) -> None:
        self._forget_if_compacted()
        self._recorder.keep_summary(self._call.text)
        self._recorder.read_on(self._deadline - 1)

    def end(self) -> None:
        self._recorder.read_on(self._deadline - 1)
        self._warn(self._check("", "session-end"))

    def _spool(self, quote: "Quote | None") -> "Quote | None":
        from ledger.quote_spool import Spool

        spool = Spool(self._ledger.location.store)
        try:
            if quote and spool.is_on and self._ledger.location.store.is_dir():
                spool.put(quote)
        except OSError as error:
            self._reply.messages.append(f"this turn was not kept as a quote: {error.strerror}")
        return quote

    def _last_prompts(self) -> str:
        entries = transcripts.recent(self._call.transcript, self._host.entries)
        said = [text for kind, text in entries if kind == "owner"]
        return _ends_of("\n\n".join(said[-_PROMPTS_BEHIND_A_PLAN:]))

    def _ruling(self, stance: "Stance") -> "Ruling | None":
        from ledger_hosts.capture.rulings import ruling_in

        entries = transcripts.recent(self._call.transcript, self._host.entries)
        return ruling_in(self._call.text, stance, entries)

    @cached_property
    def _recorder(self) -> "Recorder":
        from ledger_hosts.capture.recorder import Recorder

        return Recorder(
            self._ledger,
            self._host,
            self._call,
            self._reply,
            self._bookmarks,
            self._settings.capture,
        )

    @property
    def _seconds(self) -> float:
        return max(min(_CHECK_SECONDS, (self._deadline - time.monotonic()) / 2), 0.1)

    def _check(
        self,
        text: str,
        point: str,
        *,
        paths: Sequence[str] = (),
        conversation: str | Callable[[], str] = "",
        agent: str | None = None,
        budget: int | None = None,
        can_hold: bool = True,
    ) -> Verdict:
        call = self._call
        room = self._host.context_limit - sum(map(self._host.size, self._reply.context))
        return self._ledger.check(
            text,
            point,
            call.session,
            agent=agent or call.agent,
            paths=paths,
            conversation=conversation,
            seconds=self._seconds,
            budget=max(min(budget or room, room - guidance.LONGEST), SMALLEST_BUDGET),
            # Without a session a hold is not remembered, so it would come back on every try.
            can_hold=can_hold and call.can_hold and bool(call.session),
            delivered=call.can_inform,
            interrupt=True,
        )

    def _inform(self, verdict: Verdict) -> Verdict:
        self._reply.context.append(verdict.context)
        return verdict

    def _warn(self, verdict: Verdict) -> None:
        self._reply.messages += [each.message for each in verdict.notices]
        self._reply.messages += [f"memory is degraded: {each}" for each in verdict.degraded]

    def _gate(self, verdict: Verdict, with_citations: bool = True) -> None:
        """A hold is for the agent. Whatever is let through, the person sees with its statuses."""
        if verdict.action == "hold":
            self._reply.context[:] = [verdict.context]
            self._reply.held = True
            return
        self._warn(self._inform(verdict))
        cited = [
            f"{each.id} is {each.status}" + (f" (see {each.successor})" if each.successor else "")
            for each in verdict.citations
            if each.status and (verdict.point == "plan" or each.standing != "live")
        ]
        if cited and with_citations:
            self._reply.messages.append("; ".join(cited))
        if verdict.point == "plan" and (closest := _closest_decisions(verdict)):
            self._reply.messages.append(closest)

    def _forget_if_compacted(self) -> None:
        if self._call.after_compaction and self._call.session:
            self._ledger.forget_shown(self._call.session, self._call.agent)

    def _inside(self, path: str) -> str | None:
        """The path from the top of the project, or None for a file that lies elsewhere."""
        root = self._ledger.location.root
        try:
            full = Path(self._call.folder or root, path).resolve()
            return full.relative_to(root).as_posix() if path else None
        except (ValueError, OSError, RuntimeError):
            return None


def _may_lay_down(words: str) -> bool:
    from ledger_hosts.capture.standing_rules import rules_in

    return bool(rules_in(words))


def _closest_decisions(verdict: Verdict) -> str:
    """The owner's one line. Likeness cannot tell whether the plan obeys them, but the owner can."""
    decisions = [hit for hit in verdict.recalled if hit.kind == "decision"]
    named = [
        f"{hit.id} {quoted(hit.title, _TITLE_LENGTH)} ({hit.status})"
        for hit in decisions[:_DECISIONS_NAMED]
    ]
    if more := len(decisions) - len(named):
        named.append(f"{more} more in `ledger why`")
    return f"closest decisions: {', '.join(named)}" if named else ""


def _ends_of(text: str) -> str:
    return text if len(text) <= 2 * _ENDS else f"{text[:_ENDS]}\n{text[-_ENDS:]}"
