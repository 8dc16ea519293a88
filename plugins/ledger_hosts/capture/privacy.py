"""An agent repeats what was recalled to it, and personal facts must stay out of a project."""

import re
from dataclasses import replace
from functools import cached_property

from ledger import Draft, Ledger

_MASK = "[personal fact]"
_SHORTEST_FACT = 12
# The owner says "my", and the agent says it back as "your" or "the user's".
_RETOLD = {
    "my": r"(?:my|your|their|his|her|\w{1,30}['’]s)",
    "i": "(?:i|you|they|user|owner)",
    "am": "(?:am|are|is)",
}


class PersonalFacts:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    def without_their_lines(self, text: str) -> str:
        return "\n".join(line for line in text.split("\n") if self._mask(line) == line)

    def masked(self, draft: Draft) -> Draft:
        """For a record that has to stay whole, such as a finding or a plan."""
        fields = {k: self._mask(v) if isinstance(v, str) else v for k, v in draft.fields.items()}
        title, text = self._mask(draft.title), self._mask(draft.text)
        if text != draft.text and title.endswith("…"):
            title = self._before_a_cut_fact(title)
        return replace(draft, title=title, text=text, fields=fields)

    def _mask(self, text: str) -> str:
        return self._pattern.sub(_MASK, text) if self._facts else text

    def _before_a_cut_fact(self, title: str) -> str:
        for word in re.finditer(r"\w+", title):
            rest = " ".join(_words(title[word.start() :]))
            if any(" ".join(fact).startswith(rest) for fact in self._facts):
                return f"{title[: word.start()]}…"
        return title

    @cached_property
    def _facts(self) -> list[list[str]]:
        """The words of each, the longest first, since one fact can begin with another."""
        personal = self._ledger.personal
        facts = personal.list("fact").records if personal.exists else []
        found = (_words(fact.title) for fact in facts if len(fact.title) >= _SHORTEST_FACT)
        return sorted(filter(None, found), key=len, reverse=True)

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        """Whatever the person, letter case, quotation marks, emphasis and line breaks."""
        facts = (r"\W{1,8}".join(_RETOLD.get(word, word) for word in each) for each in self._facts)
        return re.compile("|".join(facts), re.IGNORECASE)


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())
