"""Which records bear on a trigger: by their error, a file, or their topic."""

from __future__ import annotations

import math
import re
from functools import cached_property
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from ledger import Hit, Record
from ledger.stack import names_of, technologies_in
from ledger.topics import weighted_terms
from ledger_checks.lessons.triggers import Trigger

if TYPE_CHECKING:
    from ledger import Memory
    from ledger_checks.incidents.fingerprints import Failure

SAME_ERROR, SIMILAR_ERROR, SAME_FILE = 5.0, 4.0, 3.0
"""Strengths. A topic has 1 where it is just worth showing."""

_CANDIDATES = 20
_FEW_TERMS, _MANY_TERMS = 6, 40
_TAG, _SUBJECT, _BODY = 2.0, 1.0, 0.6
_BODY_READ, _ERROR_READ = 3000, 120
# They say that recall is wanted, and nothing of what about.
_ASKING = (
    "tried familiar deja vu ring bell remember recall lesson gotcha pitfall learn learned "
    "learnt precedent prior art history past previously ago seen saw hit ran agreed settled ruled "
    "sound feel swear debug investigate diagnose troubleshoot figure keeps hey morning"
)
# "Search the repo" is not about the product's search.
_EVERYDAY_ORDERS = "search export import store lock sign commit order test flag log list print"
_ANY_PROJECTS_NAMES = (
    "index main init mod lib app utils util types config readme test tests src common"
)


class Relevance:
    def __init__(self, trigger: Trigger, is_tool_output: bool, is_plan: bool = False) -> None:
        self._is_plan = is_plan
        self._trigger = trigger
        self._is_tool_output = is_tool_output
        self._paths = trigger.paths
        self._text = trigger.text
        if is_tool_output and self._failure:
            fingerprint = self._failure.fingerprint
            self._text = " ".join([fingerprint.message, *sum(fingerprint.frames[:1], ())])
        self._text = re.sub(
            r"(?i)\bre-?(?=deploy|index|migrat|scal|build|writ|run)|remind me", "", self._text
        )
        asking = weighted_terms(_ASKING)
        self.terms = {t: w for t, w in weighted_terms(self._text).items() if t not in asking}
        verb, _, rest = self._text.lower().partition(" ")
        if verb in _EVERYDAY_ORDERS.split() and rest.startswith(("the ", "this ", "that ", "for ")):
            self.terms |= dict.fromkeys(weighted_terms(verb).keys() - weighted_terms(rest), 0.3)
        self._technologies = technologies_in(self._text)

    @property
    def has_topic(self) -> bool:
        return bool(self._paths) or any(weight > 0.2 for weight in self.terms.values())

    def is_same_error(self, record: Record) -> bool:
        return self._failure is not None and self._failure.is_same(record)

    def find(self, memory: Memory, kinds: tuple[str, ...], least: float) -> list[tuple[float, Hit]]:
        """Each with its strength, the strongest first. `least` is what a topic alone must reach."""
        found: dict[str, tuple[float, Hit]] = {}
        if len(self.terms) > _MANY_TERMS and self._is_plan:
            close = memory.close_records(limit=_CANDIDATES, kind=kinds).hits
            listed = memory.records(kinds, paths=self._paths) if self._paths else ()
            found = {each.uid: (SAME_FILE, Hit.of(each, why="the same file")) for each in listed}
            found |= {hit.uid: (hit.similarity * 5, hit) for hit in close}
            return _strongest_first(found)
        if len(self.terms) > _MANY_TERMS and not self._is_tool_output:
            # Counting shared words says little of a long text, and the gate's threshold does.
            close = memory.related(self._text, limit=_CANDIDATES, kind=kinds).hits
            found = {hit.uid: (hit.similarity * 5, hit) for hit in close}
        for hit in self._candidates(memory, kinds):
            strength, why = self._bearing(hit)
            if strength >= least and strength > found.get(hit.uid, (0.0,))[0]:
                hit.why = why or hit.why
                found[hit.uid] = strength, hit
        return _strongest_first(found)

    def _candidates(self, memory: Memory, kinds: tuple[str, ...]) -> list[Hit]:
        spellings = [name for each in self._technologies for name in names_of(each)]
        is_long = len(self.terms) > _MANY_TERMS and not self._failure
        hits = (
            [Hit.of(each) for each in memory.records(kinds, paths=self._paths)]
            if self._paths
            else []
        )
        query = " ".join([*([] if is_long else [self._text, *spellings]), *self._paths])
        if query.strip():
            hits += memory.recall(query, limit=_CANDIDATES, kind=kinds).hits
        return [hit for hit in hits if "noise" not in hit.tags]

    @cached_property
    def _failure(self) -> Failure | None:
        text = self._trigger.text
        if self._trigger.cause != "error" and not re.search("(?i)error|exception|panic", text):
            return None
        from ledger_checks.incidents.fingerprints import Failure

        return Failure(text)

    def _bearing(self, hit: Hit) -> tuple[float, str]:
        if hit.kind == "lesson" and self.is_same_error(hit):
            return SAME_ERROR, "the same error"
        if self._failure and "error" in hit.fields and self._failure.resembles(hit):
            return SIMILAR_ERROR, "a similar error"
        topical = self._on_topic(hit) if len(self.terms) <= _MANY_TERMS or self._failure else 0.0
        if path := next((each for each in self._paths if _is_tied(hit, each)), None):
            return max(SAME_FILE, topical), f"it is about {path}"
        return topical, ""

    def _on_topic(self, record: Record) -> float:
        labels = " ".join(record.tags)
        subject = (
            f"{record.title} {record.fields.get('applies_when', '')} {' '.join(record.retires)}"
        )
        if not self._is_tool_output:
            subject += f" {record.fields.get('error', '')}"[:_ERROR_READ]
        if record.kind == "lesson" and not record.id[-1:].isdigit():
            subject += f" {record.id}"
        body = (
            f"{record.text[:_BODY_READ]} {record.reason or ''} {record.fields.get('symptom', '')}"
        )
        places: dict[str, float] = {}
        for place, text in ((_BODY, body), (_SUBJECT, subject), (_TAG, labels)):
            both = self._technologies and technologies_in(text) & self._technologies
            respelt = (name for each in both for name in names_of(each))
            places |= dict.fromkeys(weighted_terms(" ".join([text, *respelt])), place)
        shared = sum(
            weight * places.get(term, 0) for term, weight in self.terms.items() if weight > 0.2
        )
        telling = [term for term, weight in self.terms.items() if weight > 0.2]
        matched = [term for term in telling if term in places]
        if len(matched) == 1 and self._trigger.cause != "looking back":
            shared = self._alone(matched[0], places[matched[0]], record)
        # The more that is said, the more is shared by chance. Tools say the most by chance.
        needed = 1 + 0.6 * math.log2(max(len(self.terms), _FEW_TERMS) / _FEW_TERMS)
        return shared / (needed + 1.2 * self._is_tool_output)

    def _alone(self, term: str, place: float, record: Record) -> float:
        """What the only word in common is worth. Less, if the prompt is about something else."""
        weight = self.terms[term]
        others = {t: w for t, w in self.terms.items() if t not in (term, "crash", "fail", "error")}
        spelt_out = (weighted_terms(tag.replace("-", " ")) for tag in record.tags)
        tags = [each.keys() for each in spelt_out if term in each]
        if any(len(tag) > 1 and tag <= self.terms.keys() for tag in tags):
            return weight * place
        if tags and not technologies_in(term) and min(map(len, tags)) > 1:
            place = _SUBJECT  # "Rate" is only half of `rate-limiting`.
        verb, _, rest = self._text.lower().partition(" ")
        if place == _SUBJECT:
            is_order = rest.startswith(("the ", "this ", "my ")) and term in weighted_terms(verb)
            is_aside = sum(each > 0.2 for each in others.values()) > (0 if is_order else 1)
            # "Thumbnails exhaust memory" opens with its subject.
            first = record.title.partition(" ")[0]
            is_aside &= not (first.endswith("s") and term in weighted_terms(first))
        else:
            # An everyday word has other senses, and a rarer one beside it says which is meant.
            rarer = {t for t, w in others.items() if w == 1} - weighted_terms(verb).keys()
            is_aside = place == _TAG and weight < 1 and bool(rarer)
        return weight * place * (0.7 if is_aside else 1)


def _strongest_first(found: dict[str, tuple[float, Hit]]) -> list[tuple[float, Hit]]:
    usable = [each for each in found.values() if not each[1].is_muted()]
    return sorted(usable, key=lambda each: -each[0])


def _is_tied(record: Record, path: str) -> bool:
    """It cites the file, or has a tag that is the file's name, a word of it or its folder."""
    file = PurePosixPath(path.lower())
    is_distinct = file.stem.strip("_") not in _ANY_PROJECTS_NAMES.split()
    told = f"{record.title} {record.text} {' '.join(map(str, record.fields.values()))}"
    told = f"{told} {' '.join(record.tags)}".lower().replace("\\", "/")
    for word in re.findall(r"[\w./-]+", told) if file.name in told else ():
        cited = word.rstrip(".").removeprefix("./")
        is_same = f"/{file}".endswith(f"/{cited}") or cited.endswith(f"/{file}")
        if is_same and (is_distinct or cited == str(file) or "/" in cited):
            return True
    tags = {tag.lower().replace("_", "-") for tag in record.tags}
    if is_distinct and file.stem.replace("_", "-") in tags:
        return True
    named = weighted_terms(f"{file.parent.name} {PurePosixPath(path).stem}")
    generic = weighted_terms(_ANY_PROJECTS_NAMES)
    telling = {term for term, weight in named.items() if weight == 1.0 and term not in generic}
    return any(terms and terms.keys() <= telling for terms in map(weighted_terms, tags))
