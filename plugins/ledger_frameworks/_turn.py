"""What every adapter does in one turn of an agent. It knows no framework, and never raises."""

import logging
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, fields, is_dataclass
from pathlib import Path
from typing import Any, Self

from ledger import Actor, Ledger, LedgerError, Verdict
from ledger.model.framing import without_ledger_output
from ledger_hosts.plans import is_plan_shaped
from ledger_hosts.replies import Reply

log = logging.getLogger("ledger")

_CHECK_SECONDS = 6.0
_LOCK_SECONDS = 2.0
_EARLIER_PROMPTS, _EARLIER_BUDGET = 2, 2000
_LONGEST_PROMPT = 40_000


@dataclass(frozen=True, slots=True)
class Project:
    """Where memory is, and the name that the agent has in it."""

    folder: Path
    agent: str
    plugins: tuple[object, ...]

    @classmethod
    def at(cls, path: str | os.PathLike[str], agent: str, plugins: Iterable[object]) -> Self:
        return cls(Path(path).expanduser().absolute(), agent, tuple(plugins))


@dataclass(frozen=True, slots=True)
class Turn:
    """Each method blocks, and opens the ledger for itself, so any thread may call it."""

    project: Project
    session: str

    def recall(self, prompts: Sequence[str]) -> str:
        """For the instructions of every model call in this turn. The last prompt is the newest."""

        def work(ledger: Ledger) -> Iterator[str]:
            # Instructions are not history: whatever an earlier turn was shown is gone.
            if ledger.exists:
                ledger.forget_shown(self.session)
            yield self._check(ledger, "", "session-start").context
            for age, prompt in enumerate(said[: -_EARLIER_PROMPTS - 2 : -1]):
                budget = _EARLIER_BUDGET if age else None
                yield self._check(
                    ledger, prompt[-_LONGEST_PROMPT:], "prompt", budget=budget
                ).context

        said = spoken(prompts)
        return self._told(work)

    def ground(self, brief: str) -> str:
        """The block for an agent that is handed this work."""

        def work(ledger: Ledger) -> Iterator[str]:
            # What a sub-agent is shown must not count as shown to its parent.
            verdict = ledger.brief(brief, session=self.session, agent=f"brief-{new_session()}")
            yield _logged(verdict).context

        return self._told(work)

    def with_grounding(self, arguments: dict[str, Any], name: str | None) -> dict[str, Any]:
        """A delegating tool's arguments, with the block added to the one called `name`."""
        brief = arguments.get(name or "")
        if not (name and isinstance(brief, str)):
            log.warning("a brief was not grounded: its tool has no text argument %r", name)
            return arguments
        return {**arguments, name: joined(brief, self.ground(brief))}

    def objection(self, answer: object, prompts: Sequence[str], *, can_hold: bool) -> str:
        """What to send the answer back with. Empty if it may go out."""
        text, conversation = prose(answer), "\n".join(spoken(prompts))
        if not text.strip():
            return ""
        with reporting(Reply()), self._opened() as ledger:
            for point in ("plan", "answer") if is_plan_shaped(text) else ("answer",):
                verdict = self._check(
                    ledger,
                    text,
                    point,
                    conversation=conversation,
                    can_hold=can_hold,
                    delivered=False,
                )
                if verdict.action == "hold":
                    return verdict.context
                for notice in verdict.notices:
                    log.warning("let through: [%s] %s", notice.code, notice.message)
        return ""

    def _told(self, work: Callable[[Ledger], Iterator[str]]) -> str:
        reply = Reply()
        with reporting(reply), self._opened() as ledger:
            reply.context.extend(work(ledger))
        return joined(*reply.context)

    @contextmanager
    def _opened(self) -> Iterator[Ledger]:
        project, actor = self.project, Actor("agent", self.project.agent, self.session)
        with Ledger.open(
            project.folder, plugins=project.plugins, actor=actor, create=False
        ) as ledger:
            ledger.lock_timeout = _LOCK_SECONDS
            yield ledger
            for warning in dict.fromkeys(ledger.warnings):
                log.warning("%s", warning)

    def _check(self, ledger: Ledger, text: str, point: str, **options: Any) -> Verdict:
        return _logged(ledger.check(text, point, self.session, seconds=_CHECK_SECONDS, **options))


@contextmanager
def reporting(reply: Reply) -> Iterator[None]:
    """A failure of memory is told to the agent and logged, and the run goes on."""
    try:
        yield
    except Exception as error:
        is_known = isinstance(error, LedgerError | OSError)
        reply.fail(str(error) if is_known else f"unexpected {type(error).__name__}: {error}")
        log.warning("%s", reply.messages[0], exc_info=not is_known)


def note_unrevised() -> None:
    log.warning("a held answer was let through: the run reached its limit before a revised one")


def new_session() -> str:
    return os.urandom(8).hex()


def joined(*texts: str | None) -> str:
    return "\n\n".join(filter(None, texts))


def spoken(prompts: Iterable[str]) -> list[str]:
    """Without the ledger's own words, which reach a model in the user's name."""
    return [words for each in prompts if (words := without_ledger_output(each).strip())]


def prose(answer: object) -> str:
    """The text in an answer, which may be structured."""
    if isinstance(answer, str):
        return answer
    if isinstance(answer, Mapping):
        return joined(*map(prose, answer.values()))
    if isinstance(answer, list | tuple):
        texts = filter(None, map(prose, answer))
        return "\n".join(f"{number}. {text}" for number, text in enumerate(texts, 1))
    if is_dataclass(answer):
        return joined(*(prose(getattr(answer, each.name, None)) for each in fields(answer)))
    return prose(vars(answer)) if hasattr(answer, "model_dump") else ""


def _logged(verdict: Verdict) -> Verdict:
    for fault in verdict.degraded:
        log.warning("memory is degraded: %s", fault)
    return verdict
