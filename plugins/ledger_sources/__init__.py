"""The file formats that the ledger mirrors."""

# Each plugin's name, which users have in `disabled_plugins`, and its module.
__plugin_package__ = {
    "added_notes": "notes.added_notes",
    "beads": "trackers.beads",
    "decision_records": "adr.formats",
    "glossary": "notes.glossary",
    "journals": "journals.formats",
    "lessons": "notes.lessons",
    "mcp_memory": "notes.mcp_memory",
    "memory_notes": "notes.memory_notes",
    "native": "native",
    "sarif": "sarif.formats",
    "task_files": "trackers.task_files",
    "task_master": "trackers.task_master",
}
