"""The checks that run at decision points. Each is one plugin, in a module or folder of its name."""

from ledger.model.verdicts import PLAN_POINTS

# Where each one acts. Elsewhere it is not even imported, so it can have no other kind of hook.
# Users have these names in `disabled_plugins`.
__plugin_points__ = {
    "blind_spots": {"plan"},
    "claims": {"answer"},
    "code_drift": PLAN_POINTS,
    "digest": {"session-start", "prompt"},
    "dropped_followups": {"session-start"},
    "followups": {*PLAN_POINTS, "session-start"},
    "grounding": PLAN_POINTS,
    "incidents": {"prompt", "tool-error"},
    "lessons": {"prompt", "tool-error", "file-edit", "plan", "dispatch"},
    "open_findings": {*PLAN_POINTS, "session-start", "file-edit"},
    "owners_words": PLAN_POINTS,
    "personal_facts": {"prompt"},
    "prompt_recall": {"prompt"},
    "related_records": PLAN_POINTS,
    "retired_names": PLAN_POINTS,
    "ruled_out": {*PLAN_POINTS, "session-start", "file-edit"},
    "stale_citations": {*PLAN_POINTS, "answer"},
}
__plugin_package__ = {name: name for name in __plugin_points__}
