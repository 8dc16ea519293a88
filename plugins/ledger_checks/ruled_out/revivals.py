"""Finds the things that a plan proposes although they were ruled out, and words the notices."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from ledger import Degraded, Hit, Memory, Moment, Notice, Record, Section
from ledger.git import GitTimeout, run_git
from ledger.model.framing import quoted
from ledger.model.rejections import Rejection
from ledger.model.times import day
from ledger.model.verdicts import Contribution, Remark
from ledger.text.alternatives import decided
from ledger.text.document import Sentence, document_of
from ledger.text.lexicon import PREPOSITIONS
from ledger.text.markdown import outline
from ledger.text.mood import governor_of, is_ahead
from ledger.text.names import Occurrence, spellings
from ledger.text.negation import is_kept_out, tokens
from ledger.text.sentences import sentences
from ledger_checks._phrases import excerpt, is_overruled_by
from ledger_checks.ruled_out.cues import Cues, cues_of, is_outright, stems, telling
from ledger_checks.ruled_out.proposals import Proposals
from ledger_checks.ruled_out.removed_files import CODE

_OVERRULES = re.compile(r"(?i)\b(?:super[sc]ed|amend|overrul|revers|revisit|reopen|replac|overrid)")
_PROSE = ("*.md", "*.mdx", "*.rst", "*.adoc", "*.txt", "*.jsonl", "*.lock", "*lock.*", "*.svg")
_MOST_TOLD = 5
# Fewer words than this meet by chance, unless the plan is about the record's subject too.
_ENOUGH_ALONE = 2.5


def revivals(
    moment: Moment, memory: Memory, rejections: Sequence[Rejection]
) -> Iterator[Contribution]:
    plan, hits = _Plan(moment, memory), dict[str, Hit]()
    for number, rejection in enumerate(rejections):
        record = rejection.record
        if moment.remaining <= 0:
            yield Degraded(f"no time was left for {len(rejections) - number} ruled-out things")
            break
        if record is None or rejection.kind == "term" or record.uid in hits:
            continue
        if (sentence := plan.proposing(rejection, record)) is not None:
            hit = hits[record.uid] = Hit.of(record, why=f"rules out {rejection.name}")
            hit.passage = f"{rejection.name}: {rejection.reason}" if rejection.reason else ""
            yield _notice(rejection, record, sentence)
    if hits:
        yield Section("Ruled out", [*hits.values()], priority=20, most=_MOST_TOLD)


class _Plan:
    def __init__(self, moment: Moment, memory: Memory) -> None:
        self._moment, self._memory = moment, memory
        self._proposals = Proposals(moment.text)

    def proposing(self, rejection: Rejection, record: Record) -> Sentence | None:
        subject = self._moment.subject
        if self._memory.is_the_text(record) or (subject and subject.uid == record.uid):
            return None
        for sentence in self._sentences(rejection, record, cues_of(rejection)):
            if is_overruled_by(subject, record) or self._owns_up(record, sentence):
                return None
            return sentence
        return None

    def _sentences(self, rejection: Rejection, record: Record, cues: Cues) -> Iterator[Sentence]:
        is_anywhere = is_outright(rejection)
        for name in cues.names:
            as_written = not is_anywhere and name.isalpha() and name.istitle()
            named = self._proposals.naming(name, as_written=as_written)
            found = next((each for each in named if is_anywhere or _is_put_to_use(each)), None)
            if not found or (
                rejection.kind == "option" and _takes_up(spellings(name), _choice(record))
            ):
                continue
            if is_anywhere or not self._is_in_use(name, record):
                yield found.sentence
        # Some of a name's words are another thing's name, as with "Cloud Run" and "Cloud Tasks".
        is_a_name = not is_anywhere and rejection.name in cues.names
        for phrase in () if is_a_name else cues.phrases:
            for words in self._proposals.saying(phrase, loosely=is_anywhere):
                first, last = next(iter(words.values())), next(reversed(words.values()))
                if is_anywhere or (
                    self._is_the_same_debate(phrase, set(words), rejection, record)
                    and not self._is_in_use(first.sentence.text[first.start : last.end], record)
                ):
                    yield first.sentence

    def _is_the_same_debate(
        self, phrase: dict[str, float], said: set[str], rejection: Rejection, record: Record
    ) -> bool:
        # An option shares its subject with the one that was taken. The rest tells them apart.
        own = telling(phrase) - (_chosen_stems(record) if rejection.kind == "option" else set())
        if 2 * len(own & said) < max(len(own), 1):
            return False
        return sum(phrase[stem] for stem in said) >= _ENOUGH_ALONE or record.uid in self._close

    @cached_property
    def _close(self) -> set[str]:
        return {hit.uid for hit in self._memory.close_records().hits}

    def _is_in_use(self, name: str, record: Record) -> bool:
        """Turned down for one job, it does another here, so naming it revives nothing."""
        pattern = spellings(name)
        others = (each for each in self._decisions if each.uid != record.uid)
        naming = [each for each in others if pattern.search(f"{each.title}\n{each.text}")]
        return any(_takes_up(pattern, _choice(each)) for each in naming) or self._is_in_code(name)

    @cached_property
    def _decisions(self) -> list[Record]:
        in_force = self._memory.records(
            "decision", ("accepted", "unknown"), order="newest", limit=1000
        )
        return [each for each in in_force if not self._memory.is_the_text(each)]

    def _is_in_code(self, name: str) -> bool:
        if self._memory.location.git_dir is None:
            return False
        skipped = [f":!{pattern}" for pattern in _PROSE]
        command = ("--no-literal-pathspecs", "grep", "-qiwIF", "-e", name, "--", *skipped)
        try:
            return (
                run_git(self._memory.root, *command, timeout=self._moment.remaining / 3) is not None
            )
        except GitTimeout:
            return False

    def _owns_up(self, record: Record, sentence: Sentence) -> bool:
        """It cites the record as it proposes the thing, or says anywhere that it overrules it."""
        document = document_of(self._moment.text)
        cited = [each for each in self._memory.mentions if each.citation.uid == record.uid]
        citing = [document.sentence_at(each.start) for each in cited]
        return any(each is sentence or _OVERRULES.search(each.text) for each in citing)


def _is_put_to_use(found: Occurrence) -> bool:
    """A comparison, a list of sources or a bare table cell names an option and proposes nothing."""
    sentence = found.sentence
    before = tokens(sentence.text[: found.start])[-20:]
    is_an_object = governor_of(before) or not PREPOSITIONS.isdisjoint(before) or ":" in before
    return bool(is_an_object) or sentence.block.ticked is False or is_ahead(tokens(sentence.text))


def _choice(record: Record) -> str:
    return f"{record.title}.\n\n{decided(outline(record.text, 1))}"


def _chosen_stems(record: Record) -> set[str]:
    return set(stems(" ".join(_choice(record).split("\n\n")[:2])))


def _takes_up(pattern: re.Pattern[str], text: str) -> bool:
    named = ((each, pattern.search(each)) for each in sentences(text))
    return any(found and not is_kept_out(each, *found.span()) for each, found in named)


def _notice(rejection: Rejection, record: Record, sentence: Sentence) -> Notice:
    reason = f": {quoted(rejection.reason, 200)}" if rejection.reason else ""
    message = (
        f"{quoted(rejection.name, 120)} was ruled out on {day(rejection.at)} ({rejection.place})"
        f"{reason}. {excerpt(sentence.text)} proposes it. Drop it, or ask the owner."
    )
    if rejection.is_settled:
        return Notice(CODE, message, record.id, True, record.uid)
    return Remark(CODE, f"{message} {record.id} is only proposed.", record.id, uid=record.uid)
