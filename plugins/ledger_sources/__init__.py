"""The file formats that the ledger mirrors."""

# Each plugin's name, which users have in `disabled_plugins`, and its module.
__plugin_package__ = {
    "added_notes": "notes.added_notes",
    "beads": "trackers.beads",
    "bmad": "workflows.bmad",
    "checklists": "workflows.plain",
    "decision_records": "adr.formats",
    "documents": "documents.formats",
    "github": "trackers.github",
    "glossary": "notes.glossary",
    "gsd": "workflows.gsd",
    "journals": "journals.formats",
    "kiro": "workflows.kiro",
    "lessons": "notes.lessons",
    "mcp_memory": "notes.mcp_memory",
    "memory_bank": "workflows.memory_bank",
    "memory_notes": "notes.memory_notes",
    "native": "native",
    "openspec": "workflows.openspec",
    "sarif": "sarif.formats",
    "spec_kit": "workflows.spec_kit",
    "task_files": "trackers.task_files",
    "task_master": "trackers.task_master",
}
