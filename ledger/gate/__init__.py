"""What memory says at a decision point."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import replace
from typing import Any, NamedTuple

from ledger.errors import StoreUnavailable
from ledger.gate import sessions, sifting
from ledger.gate.checks import run_checks
from ledger.gate.memory import Memory, Shelf
from ledger.gate.provenance import add_provenance
from ledger.gate.render import Rendered, render
from ledger.gate.sessions import Session
from ledger.gate.unconfirmed import unconfirmed_mentions
from ledger.model.records import Record
from ledger.model.redaction import storable
from ledger.model.verdicts import (
    HOLDING_POINTS,
    Contribution,
    Degraded,
    Mention,
    Moment,
    Notice,
    Verdict,
)
from ledger.plugins import CHECKS, Plugins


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
    record: Callable[[Verdict], None] | None = None
    """Appends the verdict to the log, after the checks and before anyone is told."""
    delivered: bool = True
    """False where the context reaches the agent only with a hold."""


class Gate:
    def __init__(self, shelf: Shelf, plugins: Plugins) -> None:
        self._shelf = shelf
        self._plugins = plugins

    def judge(self, moment: Moment, terms: Terms, known: list[Contribution]) -> Verdict:
        """`known` is what the caller has to say already, such as a source that is behind."""
        if self._shelf.config.gate == "off":
            verdict = Verdict(moment.point)
            if terms.record and moment.subject:
                terms.record(verdict)
            return verdict
        hearing = _Hearing(self._shelf, moment, terms)
        hearing.hear(known, self._plugins)
        verdict = hearing.conclude()
        if self._plugins.implementations(CHECKS, "on_verdict"):
            # A copy, since an observer must not change what is already on the log.
            seen = deepcopy(verdict)
            self._plugins.collect(
                CHECKS, "on_verdict", verdict.degraded, moment=moment, verdict=seen
            )
        return verdict

    def forget_shown(self, session: str, agent: str | None) -> None:
        Session(self._shelf.store.folder, session, agent).append({"forgot": True})


class _Hearing:
    """One decision point, from its checks to its verdict."""

    def __init__(self, shelf: Shelf, moment: Moment, terms: Terms) -> None:
        self._shelf = shelf
        self._moment = moment
        self._terms = terms
        self._degraded: list[str] = []
        self._session = Session(shelf.store.folder, moment.session, moment.agent)
        self._memory = Memory(shelf, moment, self._session, self._degraded)
        self._reader = shelf.store.reachable_reader(self._degraded)
        self._mentions: list[Mention] = []
        self._found: list[Contribution] = []
        self._reasons: list[sifting.Reason] = []

    def hear(self, known: list[Contribution], plugins: Plugins) -> None:
        moment = self._moment
        if moment.point == "session-start":
            self._tidy()
        memory = self._memory
        mentions = memory.mentions if self._reader else unconfirmed_mentions(moment.text, memory)
        self._mentions = sifting.sift_mentions(mentions)
        checked = run_checks(plugins, moment, memory, interrupt=self._terms.interrupt)
        self._found = [*known, *checked]
        self._degraded += [each.message for each in self._found if isinstance(each, Degraded)]
        self._reasons = sifting.sift_notices(self._found, moment, self._session, self._find)
        holding = self._shelf.config.gate == "hold" and moment.point in HOLDING_POINTS
        self._allow_holds(self._terms.may_hold if holding and self._reader else no_reason)

    def conclude(self) -> Verdict:
        """Logged first, remembered last: a hold that ends in an error has reached no one."""
        verdict, rendered = self._verdict()
        faults = len(self._degraded)
        if self._terms.record:
            if verdict.action == "hold" and not self._remember(None):
                verdict, rendered = self._verdict()
            self._record(self._terms.record, verdict)
        if len(self._degraded) != faults:
            verdict, rendered = self._verdict()
        is_worth_noting = verdict.context or self._opens_the_session()
        if is_worth_noting and not self._remember(self._entry(verdict, rendered)):
            return self._verdict()[0]
        return verdict

    def _opens_the_session(self) -> bool:
        """A framework sends no `session-start`, so there the first prompt stands for it."""
        point = self._moment.point
        is_first_prompt = point == "prompt" and self._moment.session and not self._session.entries
        return point == "session-start" or bool(is_first_prompt)

    def _remember(self, entry: dict[str, Any] | None) -> bool:
        try:
            self._session.append(entry)
        except OSError as error:
            # A hold that cannot be remembered would come back on every try.
            self._allow_holds(no_reason)
            self._degraded.append(f"what was shown cannot be remembered ({error.strerror})")
            return False
        return True

    def _record(self, record: Callable[[Verdict], None], verdict: Verdict) -> None:
        try:
            record(verdict)
        except StoreUnavailable as error:
            if self._moment.subject is not None:
                raise
            cause = f": {error.cause}" if self._reader else ""
            self._degraded.append(f"this check is not on the log{cause}")

    def _tidy(self) -> None:
        self._degraded += self._shelf.search.check()
        try:
            sessions.prune(self._shelf.store.folder)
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
        notices = sorted((each.notice for each in self._reasons), key=lambda each: not each.hold)
        held_for = {notice.uid for notice in notices if notice.hold}
        sections = sifting.sift_sections(self._found, moment, session, held_for)
        for section in sections:
            add_provenance(self._reader, section.hits, moment.session)
        news = [each for each in self._mentions if sifting.is_news(each.record, moment, session)]
        degraded = list(dict.fromkeys(map(storable, self._degraded)))
        usual = config.digest_budget if moment.point == "session-start" else config.context_budget
        rendered = render(
            notices, news, sections, degraded, min(usual, self._terms.budget or usual)
        )
        verdict = Verdict(
            point=moment.point,
            action="hold" if held_for else "warn" if notices else "pass",
            citations=[each.citation for each in self._mentions],
            recalled=rendered.hits,
            omitted=rendered.omitted,
            notices=notices,
            degraded=degraded,
            context=rendered.context,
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
            "omitted": verdict.omitted,
            **({"person": self._shelf.person()} if self._opens_the_session() else {}),
        }


def _shown(record: Record, why: str) -> dict[str, Any]:
    return {"uid": record.uid, "version": record.version, "status": record.status, "why": why}
