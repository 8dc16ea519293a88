"""The checks that run at decision points. Each is one plugin, in a module or folder of its name."""

# Users have these names in `disabled_plugins`.
_CHECKS = (
    "blind_spots",
    "claims",
    "code_drift",
    "digest",
    "dropped_followups",
    "followups",
    "grounding",
    "incidents",
    "lessons",
    "open_findings",
    "owners_words",
    "personal_facts",
    "prompt_recall",
    "related_records",
    "retired_names",
    "ruled_out",
    "stale_citations",
)
__plugin_package__ = {name: name for name in _CHECKS}
