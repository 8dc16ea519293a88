"""Clones of one repository, each standing for a machine."""

from tests.support import Project

NOTE = "# 2026-12-29\n\nMoved the importer.\n\nFOLLOW-UP: Rotate the staging keys\n"


def clone(origin, name, *, trusted=False):
    copy = Project(origin.root.parent / name)
    origin.git("clone", "-q", origin.root, copy.root)
    if trusted:
        call(copy, "trust")
    return copy


def call(project, method, *arguments, **options):
    """One command, from opening the ledger to closing it."""
    with project.open(create=False) as ledger:
        return getattr(ledger, method)(*arguments, **options)


def pull(project, other):
    other.commit()
    project.commit()
    project.git("pull", "-q", "--no-rebase", "--no-edit", other.root)


def swap(one, other):
    pull(one, other)
    pull(other, one)


def shared_files(project):
    return sorted(project.root.glob(".ledger/shared/*/*.jsonl"))


def shared_text(project):
    return "".join(path.read_text(encoding="utf-8") for path in shared_files(project))


def made_records(project):
    """By uid, all that should be the same on every machine."""
    return {
        each.uid: (
            *(each.kind, each.title, each.text, each.status, each.reason, each.severity),
            *(each.muted, each.erased, each.parent_uid, [link.uid for link in each.links]),
            # What each machine works out for itself stops at a record's erasure.
            *(() if each.erased else (each.successors, each.unmerged_on)),
        )
        for each in call(project, "list").records
        if each.actor.role != "file" and not each.is_gate_draft
    }
