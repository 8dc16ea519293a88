"""What a heading, column or field says of the ids under it."""

import re
from typing import Literal

from ledger.text.lexicon import CONSULTING, is_command
from ledger.text.mood import is_past_or_denied
from ledger.text.status_words import FINISHED
from ledger.text.vicinity import plain, without_brackets

Sense = Literal["wait", "work", "task", "family", "record", "reference"]

_TASK = r"(?:(?:sub ?)?tasks?|tickets?|issues?|beads?|stor(?:y|ies)|cards?|items?|bugs?|work|ids?)"
_SENSES: tuple[tuple[Sense, str], ...] = (
    (
        "record",
        rf"(?<!not )(?<!be )(?<!of )\b(?:{FINISHED}(?<!complete)|met|accomplished|achieved|"
        r"change ?log|history|timeline|commits|what (?:was|we|happened|changed)|so far|recap|"
        r"retrospective|release notes|lost|updated|added|created|filed|removed|merges)\b"
        r"(?! (?:when|once|by|if|criteria|first)\b)|(?<!be )\bcomplete$",
    ),
    (
        "reference",
        r"\b(?:related|relates|ref(?:erence)?s?|see(?: also)?|background|context|prior|previous|"
        r"earlier|original|discovered|found|sources?|origin|examples?|evidence|builds? on|links|"
        r"based on|similar|existing|super[sc]edes|replaces|duplicates?|precedent|introduced|"
        r"follow up (?:to|from|of)|provenance|repro(?:duction)?|current (?:state|behaviou?r))\b",
    ),
    (
        "wait",
        r"\b(?:depends?(?: on)?|depends_on|dependenc(?:y|ies)|deps|blocked(?: by| on)?|blocked_by|"
        r"blockers?|blocking|pre ?req\w*|requires|wait(?:s|ing)? (?:on|for)|gated (?:on|by)|"
        r"preconditions?|pending|before (?:we|you|\w+ing)(?: \w+)?|"
        r"must (?:be )?\w+)"
        rf"(?: (?:the following|these|{_TASK}|first))*$|^(?:needs|after|gates?)$",
    ),
    (
        "work",
        r"\b(?:to ?do|next|remaining|in progress|in flight|upcoming|outstanding|backlog|ready|"
        r"future|planned|children|child|subtasks|breakdown|blocks|unblocks|unblocked|enables|"
        r"dependents?|downstream|tracked|tracking|assigned to|action items|order|sequenc(?:e|ing)|"
        r"critical path|priority|p[0-4]|plan|steps|^step$|^phase$|schedule|roadmap|rollout|"
        rf"follow up {_TASK}|"
        rf"(?:open|separate|active|sibling) {_TASK}|{_TASK} to \w+|"
        r"implements|closes|resolves|fixes|"
        r"(?:phase|step|wave|stage|week|day|sprint|batch|milestone|track|tier) (?:\d+\w?|[a-e]))\b",
    ),
    ("family", r"^(?:parent|epic|molecule|umbrella)\b"),
    ("task", rf"(?:^|^\w+ ){_TASK}$|^(?:owner|target|where|via)$"),
)
_LONGEST = 10


def sense_of(label: str) -> Sense | None:
    """`record` heads an account of what was done, and `reference` a list for further reading."""
    text = plain(label)
    if re.search(rf"\( (?:all |both )?{FINISHED} \)", text):
        return "record"
    name = without_brackets(text).strip(" :")
    # "Phase 2: Remove existing caches" is a phase, whatever its title says.
    for part in (name.partition(" : ")[0], name):
        words = part.split()[-_LONGEST:]
        # "Cache the order history" heads work, and no history.
        is_an_order = len(words) > 2 and is_command(words) and words[0] not in CONSULTING
        for sense, pattern in _SENSES[2:] if is_an_order else _SENSES:
            if found := re.search(pattern, " ".join(words)):
                lead = " ".join(words)[: found.start()].split()
                return "record" if sense == "wait" and is_past_or_denied(lead) else sense
    return None
