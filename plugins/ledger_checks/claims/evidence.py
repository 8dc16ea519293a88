"""What an answer could have had from memory: the records on a topic, and this conversation."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from ledger import Moment, Record
from ledger_checks.claims.specifics import Figure, figures_in, telling, topic_of

if TYPE_CHECKING:
    from ledger import Memory

_RECORDS_READ = 12
# In a long record, only what stands this close to a figure says what it is for.
_NEAR = 200


class Fault(NamedTuple):
    specific: str
    known: str
    """What memory has in its place."""
    is_sure: bool = True
    is_private: bool = False
    """`known` quotes the personal ledger or the conversation."""


class Witness:
    """A record or, with none, what the person has said in this session."""

    def __init__(self, text: str, record: Record | None = None, is_personal: bool = False) -> None:
        self.text = text
        self.record = record
        self.is_personal = is_personal
        self.title = topic_of(record.title) if record else frozenset()
        self._near: dict[int, frozenset[str]] = {}

    @classmethod
    def of(cls, record: Record, is_personal: bool = False) -> Witness:
        parts = (
            *(record.title, record.text, record.reason, *record.fields.values(), *record.tags),
            *(*record.retires, record.id, *record.aliases, record.actor.name, record.source),
        )
        return cls("\n".join(str(each) for each in parts if each), record, is_personal)

    @property
    def name(self) -> str:
        if self.record is None:
            return "the user"
        return "a personal fact" if self.is_personal else self.record.id

    def near(self, position: int) -> frozenset[str]:
        if len(self.text) <= 2 * _NEAR:
            return self.topic
        if position not in self._near:
            around = self.text[max(position - _NEAR, 0) : position + _NEAR]
            self._near[position] = self.title | topic_of(around)
        return self._near[position]

    def is_on(self, subject: frozenset[str]) -> bool:
        """It has half of the words that tell the subject, and not merely everyday ones."""
        words = telling(subject)
        return bool(words) and 2 * len(words & self.topic) >= len(words)

    @cached_property
    def topic(self) -> frozenset[str]:
        return topic_of(self.text)

    @cached_property
    def figures(self) -> list[Figure]:
        return list(figures_in(self.text))


class Evidence:
    def __init__(self, moment: Moment, memory: Memory) -> None:
        self._memory = memory
        cited = [each.record for each in memory.mentions if each.record]
        self._known = {each.uid: Witness.of(each) for each in cited}
        self._at_hand = [*self._known.values(), Witness(moment.conversation)]
        self.is_complete = True
        """False once a search has missed some records, so that absence proves nothing."""

    def cited_between(self, start: int, end: int) -> list[Witness]:
        mentions = [each for each in self._memory.mentions if start <= each.start < end]
        return [self._known[each.record.uid] for each in mentions if each.record]

    def on(self, query: str) -> list[Witness]:
        found = []
        for store in filter(None, (self._memory, self._memory.personal)):
            recalled = store.recall(query, limit=_RECORDS_READ)
            self.is_complete &= not recalled.degraded
            for hit in recalled.hits:
                if hit.uid not in self._known:
                    self._known[hit.uid] = Witness.of(hit, store is not self._memory)
                found.append(self._known[hit.uid])
        return list(dict.fromkeys([*found, *self._at_hand]))
