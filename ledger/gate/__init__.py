"""What memory says at a decision point."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from ledger.errors import LedgerError, StoreUnavailable
from ledger.gate import selection, sessions
from ledger.gate.checks import run_checks
from ledger.gate.context import Rendered, render
from ledger.gate.memory import Memory, Shelf
from ledger.gate.sessions import Session
from ledger.model.records import Hit, Record
from ledger.model.redaction import storable
from ledger.model.verdicts import (
    HOLDING_POINTS,
    ONCE_CODES,
    Contribution,
    Degraded,
    Mention,
    Moment,
    Notice,
    Remark,
    Verdict,
)
from ledger.plugins import CHECKS, Plugins

_GATE_IS_OFF = Notice(
    "untracked-id",
    'The gate is off, so this plan was not checked against memory. `gate = "hold"` or `"warn"` in '
    ".ledger/config.toml turns it on.",
)


def any_reason(notice: Notice) -> bool:
    return True


def no_reason(notice: Notice) -> bool:
    return False


class Terms(NamedTuple):
    """How one decision point is to be judged."""

    may_hold: Callable[[Notice], bool] = any_reason
    budget: int | None = None
    interrupt: bool = False
    """Stop a late plugin with an alarm. Only for a process that is the ledger's own."""
    delivered: bool = True
    """False where the context reaches the agent only with a hold."""


def forget_shown(store_folder: Path, session: str, agent: str | None) -> None:
    Session(store_folder, session, agent).append({"forgot": True})


class Judgement:
    """One decision point. Making it runs the checks; `remember` notes what the agent is told."""

    def __init__(
        self,
        shelf: Shelf,
        plugins: Plugins,
        moment: Moment,
        terms: Terms,
        known: Sequence[Contribution] = (),
    ) -> None:
        """`known` is what the caller has to say already, such as a source that is behind."""
        self._shelf = shelf
        self._plugins = plugins
        self._moment = moment
        self._terms = terms
        self.verdict = Verdict(moment.point)
        self._is_off = shelf.config.gate == "off"
        if self._is_off and moment.point != "plan":
            return
        self._degraded: list[str] = []
        self._session = Session(shelf.store.folder, moment.session, moment.agent)
        self._memory = Memory(shelf, moment, self._session, self._degraded)
        self._reader = shelf.store.reachable_reader(self._degraded)
        self._mentions: list[Mention] = []
        self._kept_as = ""
        self._is_logged = not self._is_off
        self._found: list[Contribution] = (
            [_GATE_IS_OFF] if self._is_off else self._run_checks(known)
        )
        self._reasons = selection.sift_notices(self._found, moment, self._session, self._find)
        self._leave_out_muted()
        holding = shelf.config.gate == "hold" and moment.point in HOLDING_POINTS
        self._allow_holds(terms.may_hold if holding and self._reader else no_reason)
        self.verdict, self._rendered = self._verdict()
        if self.verdict.action == "hold" and not self._note_in_session(None):
            self.verdict, self._rendered = self._verdict()

    def note_unrecorded(self, error: StoreUnavailable) -> None:
        self._is_logged = False
        cause = f": {error.cause}" if self._reader else ""
        self._degraded.append(f"this check is not on the log{cause}")
        self.verdict, self._rendered = self._verdict()

    def remember(self) -> Verdict:
        """The final verdict, once the session's file and the observers have it."""
        verdict = self.verdict
        if self._is_off and not verdict.notices:
            return verdict
        self._keep_words(verdict)
        is_worth_noting = verdict.context or self._opens_the_session()
        if is_worth_noting and not self._note_in_session(self._entry(verdict, self._rendered)):
            verdict = self._verdict()[0]
        if not self._is_off and self._plugins.implementations(CHECKS, "on_verdict"):
            from copy import deepcopy

            # A copy, since an observer must not change what is already on the log.
            seen = deepcopy(verdict)
            self._plugins.collect(
                CHECKS, "on_verdict", verdict.degraded, moment=self._moment, verdict=seen
            )
        return verdict

    def _run_checks(self, known: Sequence[Contribution]) -> list[Contribution]:
        moment = self._moment
        if moment.point == "session-start":
            self._tidy()
        memory = self._memory
        if self._reader:
            mentions = memory.mentions
        else:
            from ledger.gate.offline_citations import unconfirmed_mentions

            mentions = unconfirmed_mentions(moment.text, memory)
        self._mentions = selection.sift_mentions(mentions)
        checked = run_checks(self._plugins, moment, memory, interrupt=self._terms.interrupt)
        found = [*known, *checked]
        self._degraded += [each.message for each in found if isinstance(each, Degraded)]
        return found

    def _leave_out_muted(self) -> None:
        """Those that are about a record were left out with it."""
        if any(map(self._name_of, self._reasons)):
            muted = self._memory.muted_notices
            self._reasons = [each for each in self._reasons if self._name_of(each) not in muted]

    def _name_of(self, reason: selection.Reason) -> str | None:
        if reason.notice.uid or isinstance(reason.notice, Remark) or not self._reader:
            return None
        from ledger.gate.muted_notices import name_of

        return name_of(self._reader, reason.key)

    def _keep_words(self, verdict: Verdict) -> None:
        # With no session and no event, it is on no timeline.
        is_listed = self._moment.session or self._moment.point in ("plan", "ratify")
        if not (self._kept_as and is_listed):
            return
        from ledger.gate.kept_contexts import keep, keep_private

        names = {each.notice: self._name_of(each) for each in self._reasons}
        notices = [(each, names[each]) for each in verdict.notices]
        is_delivered = self._terms.delivered or verdict.action == "hold"
        # Where nothing can be written, the timeline says that the words were not kept.
        with suppress(OSError, LedgerError):
            folder = self._shelf.store.folder
            keep(folder, self._kept_as, self._rendered.pieces, notices, is_delivered)
            pieces = self._rendered.pieces
            hits = [(text, hit) for text, hit in pieces if isinstance(hit, Hit) and hit.personal]
            for own in filter(None, (self._memory.personal, self._memory.quotes) if hits else ()):
                its = (each for each in hits if own.get(each[1].uid))
                keep_private(own.location.store, self._kept_as, its)

    def _opens_the_session(self) -> bool:
        """A framework sends no `session-start`, so there the first prompt stands for it."""
        point = self._moment.point
        is_first_prompt = point == "prompt" and self._moment.session and not self._session.entries
        return point == "session-start" or bool(is_first_prompt)

    def _note_in_session(self, entry: dict[str, Any] | None) -> bool:
        try:
            self._session.append(entry)
        except OSError as error:
            # A hold that cannot be remembered would come back on every try.
            self._allow_holds(no_reason)
            self._degraded.append(f"what was shown cannot be remembered ({error.strerror})")
            return False
        return True

    def _tidy(self) -> None:
        self._degraded += self._shelf.search.check()
        from ledger.gate import kept_contexts

        try:
            sessions.prune(self._shelf.store.folder)
            kept_contexts.prune(self._shelf.store.folder)
        except OSError as error:
            self._degraded.append(f"old session files were not removed ({error.strerror})")

    def _find(self, record_id: str) -> Record | None:
        return self._memory.get(record_id) if self._reader else None

    def _allow_holds(self, may_hold: Callable[[Notice], bool]) -> None:
        self._reasons = [
            each
            if may_hold(each.notice)
            else each._replace(notice=replace(each.notice, hold=False))
            for each in self._reasons
        ]

    def _verdict(self) -> tuple[Verdict, Rendered]:
        moment, session, config = self._moment, self._session, self._shelf.config
        said = sorted((each.notice for each in self._reasons), key=lambda each: not each.hold)
        notices = [each for each in said if not isinstance(each, Remark)]
        held_for = {notice.uid for notice in notices if notice.hold}
        sections = selection.sift_sections(self._found, moment, session, held_for)
        for section in (each for each in sections if each.hits):
            from ledger.gate.provenance import add_provenance

            add_provenance(self._reader, section.hits, moment.session)
        news = [each for each in self._mentions if selection.is_news(each.record, moment, session)]
        degraded = list(dict.fromkeys(map(storable, self._degraded)))
        usual = config.digest_budget if moment.point == "session-start" else config.context_budget
        rendered = render(said, news, sections, degraded, min(usual, self._terms.budget or usual))
        if rendered.context and not self._kept_as:
            from ledger.gate.kept_contexts import new_name

            self._kept_as = new_name()
        verdict = Verdict(
            point=moment.point,
            action="hold" if held_for else "warn" if notices else "pass",
            citations=[each.citation for each in self._mentions],
            recalled=rendered.hits,
            omitted=rendered.omitted,
            notices=notices,
            degraded=degraded,
            context=rendered.context,
            remarks=[each.plain for each in said if isinstance(each, Remark)],
            _kept_as=self._kept_as,
        )
        return verdict, rendered

    def _entry(self, verdict: Verdict, rendered: Rendered) -> dict[str, Any]:
        if not (self._terms.delivered or verdict.action == "hold"):
            rendered = Rendered()
        cited = [each.record for each in rendered.mentions if each.record]
        shown = [
            *(_shown(record, "cited") for record in cited),
            *(
                _shown(hit, "" if hit.personal else hit.why)
                | {"score": round(hit.score, 4), "personal": hit.personal}
                for hit in rendered.hits
            ),
        ]
        return {
            "point": verdict.point,
            "action": verdict.action,
            "shown": shown,
            "notices": verdict.stored()["notices"],
            "told": [each.key for each in self._reasons if each.notice in rendered.notices],
            "held": [each.key for each in self._reasons if each.notice.hold],
            "once": [each.key for each in self._reasons if each.notice.code in ONCE_CODES],
            "omitted": verdict.omitted,
            "context": self._kept_as,
            **({} if self._is_logged else {"unlogged": True}),
            **({"person": self._shelf.person()} if self._opens_the_session() else {}),
        }


def _shown(record: Record, why: str) -> dict[str, Any]:
    return {"uid": record.uid, "version": record.version, "status": record.status, "why": why}
