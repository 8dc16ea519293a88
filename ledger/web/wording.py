"""The ledger's own terms, in the words that the page uses for them."""

from ledger import Event, LedgerError
from ledger.errors import StoreError
from ledger.model.catalogue import Verb

_NOUNS = {"followup": "follow-up", "journal": "note"}
_STATUSES = {"in_progress": "in progress", "candidate": "unconfirmed"}
_POINTS = {
    "session-start": "A session started",
    "prompt": "A prompt was sent",
    "plan-draft": "A plan was being drafted",
    "plan": "A plan was checked",
    "ratify": "A decision was checked",
    "dispatch": "An agent was briefed",
    "answer": "An answer was checked",
    "tool-error": "A tool failed",
    "file-edit": "A file was being edited",
    "session-end": "A session ended",
}
_VERBS: dict[str, str] = {
    Verb.REVISED: "edited",
    Verb.TRANSITIONED: "changed status",
    Verb.LINKED: "linked to its successor",
    Verb.SALVAGED: "recovered from a damaged store",
    Verb.MOVED: "moved in its file",
    Verb.MERGED: "reached the default branch",
    Verb.VANISHED: "left its file",
    Verb.REAPPEARED: "came back to its file",
    Verb.RELEASED: "no longer follows a file",
    Verb.PRESENTED: "checked",
    Verb.RATIFIED: "accepted",
    Verb.HELD: "held back",
    Verb.SIGHTED: "reported again",
}
_EVENTS = {
    Verb.CREATED.of("ledger"): "The ledger was created",
    Verb.LOST.of("ledger"): "An event was lost to damage",
    Verb.ADDED.of("source"): "A source is now followed",
    Verb.FORGOTTEN.of("source"): "A source is no longer followed",
    Verb.DIVERGED.of("branch"): "A side branch changed a source",
    Verb.ENDED.of("branch"): "A side branch was merged or deleted",
    Verb.READ.of("history"): "New commits were read",
    Verb.IMPORTED.of("scan"): "A scanner's report was read",
    Verb.MUTED.of("notice"): "A warning was marked wrong",
    Verb.UNMUTED.of("notice"): "A warning was unmuted",
}
_CODES = {
    "stale-citation": "Relies on a closed or replaced record",
    "unread-record": "Close to a record that was not read",
    "retired-name": "Uses a retired name",
    "ruled-out": "Proposes what was ruled out",
    "open-followup": "An open follow-up bears on it",
    "open-finding": "An open finding bears on it",
    "untracked-id": "Not checked",
    "unknown-id": "No such record",
    "ambiguous-id": "Several records have this id",
    "missing-path": "A file is missing",
    "missing-symbol": "A name is gone from the code",
    "changed-path": "A file has changed",
    "unknown-commit": "No such commit",
    "unsupported-claim": "Claims more than memory holds",
    "false-continuity": "Claims a conversation that never was",
    "edit-source": "Its file must be edited",
}
REJECTIONS = {
    "prohibition": "forbidden",
    "out-of-scope": "out of scope",
    "term": "retired term",
    "removed-file": "removed file",
    "decision": "rejected decision",
    "not-planned": "not planned",
    "option": "rejected option",
}
BUTTONS = {
    "resolved": "Resolve",
    "dismissed": "Dismiss",
    "done": "Done",
    "dropped": "Drop",
    "settled": "Settle",
    "moot": "Moot",
    "rejected": "Reject",
}
# The statuses that the page offers for what is not closed yet.
OUTCOMES = {
    "finding": ("resolved", "dismissed"),
    "followup": ("done", "dropped"),
    "incident": ("settled", "moot"),
    "decision": ("rejected",),
}


def noun(kind: str, count: int = 1) -> str:
    return _NOUNS.get(kind, kind) + ("" if count == 1 else "s")


def counted(count: int, kind: str) -> str:
    return f"{count:,} {noun(kind, count)}"


def status(name: str) -> str:
    """Also for a phrase that opens with one, as "done since May"."""
    first, space, rest = name.partition(" ")
    return _STATUSES.get(first, first) + space + rest


def point(name: str) -> str:
    return _POINTS.get(name) or name.replace("-", " ").capitalize()


def code(name: str) -> str:
    return _CODES.get(name) or name.replace("-", " ").capitalize()


def happening(event: Event) -> str:
    if event.type == Verb.RATIFIED.of("decision") and "status" not in event.data:
        return _POINTS["ratify"]
    verb = _VERBS.get(event.verb, event.verb)
    return _EVENTS.get(event.type) or f"{noun(event.noun).capitalize()} {verb}"


def explanation(error: LedgerError) -> str:
    """Without advice that is only of use on the command line."""
    is_for_a_shell = "--" in error.hint or "`ledger" in error.hint
    return error.cause if is_for_a_shell and not isinstance(error, StoreError) else str(error)
