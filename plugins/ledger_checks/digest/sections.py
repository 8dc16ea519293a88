"""The parts of the digest: work in hand, where it was left, and what bears on it."""

import re
from itertools import chain, zip_longest

from ledger import Degraded, Hit, Memory, Moment, Record, Section
from ledger.git import GitTimeout, run_git
from ledger.model.framing import quoted
from ledger.model.redaction import redact
from ledger_checks.digest.last_session import last_handoff, where_it_was_left

_TASKS_SHOWN = _CITED_SHOWN = _OWED_SHOWN = 4
_RECALLED_SHOWN = _COMMITS_SHOWN = 3
_SEED_LENGTH, _SUBJECT_LENGTH = 2000, 60
_GIT_SECONDS = 2.0
# They say what sort of branch it is, and nothing of its topic.
_BRANCH_FILLER = (
    "main master trunk dev develop development staging release hotfix bugfix fix feature feat "
    "chore wip tmp temp test work worktree agent branch patch session claude codex gemini cursor"
)


def digest(moment: Moment, memory: Memory) -> list[Section | Degraded]:
    tasks, handoff = _in_progress(memory), last_handoff(memory)
    handoffs = [*filter(None, [handoff])]
    cited = [each for note in handoffs for each in _cited_in(f"{note.title}\n{note.text}", memory)]
    branch = memory.location.branch or ""
    cited = list({each.uid: each for each in (*cited, *_cited_in(branch, memory))}.values())
    active, named = tasks[:_TASKS_SHOWN], cited[:_CITED_SHOWN]
    seeds = {each.id: f"{each.title}\n{each.text}" for each in (*active, *named, *handoffs)}
    if topic := _topic_of(branch):
        seeds["the branch's name"] = topic
    known = {each.uid for each in (*tasks, *named, *handoffs)}
    return [
        _listed("In progress", tasks, "ledger list --status in_progress", 20),
        *where_it_was_left(moment, memory, handoff),
        *_latest_commits(moment, memory),
        Section(
            "Named by the hand-off or the branch",
            [Hit.of(each, why="named by the last hand-off or the branch") for each in named],
            priority=30,
            compact=True,
            omitted=len(cited) - len(named),
        ),
        Section(
            "Bears on this work", _recall(seeds, known, moment, memory), priority=35, passages=0
        ),
    ]


def where_we_were(moment: Moment, memory: Memory) -> list[Section | Degraded]:
    return [
        _listed("In progress", _in_progress(memory), "ledger list --status in_progress", 20),
        *where_it_was_left(moment, memory, last_handoff(memory)),
        *_latest_commits(moment, memory),
    ]


def what_is_owed(moment: Moment, memory: Memory) -> list[Section | Degraded]:
    wanted: tuple[tuple[str, str, str], ...] = (
        ("Open findings", "finding", "open"),
        ("Open follow-ups", "followup", "open"),
        ("In progress", "task", "in_progress"),
        ("Open tasks, latest first", "task", "open"),
    )
    sections = []
    for priority, (title, kind, status) in enumerate(wanted, 20):
        found = memory.records(
            kind, status, order="severity" if kind == "finding" else "changed", limit=_OWED_SHOWN
        )
        more, total = f"ledger list --kind {kind} --status {status}", memory.count(kind, status)
        sections.append(_listed(title, found, more, priority, total))
    if any(each.hits for each in sections):
        return [*sections]
    nothing = Section(
        "Owed", lines=["No open finding, follow-up or task is on record."], priority=20
    )
    return [nothing, *where_it_was_left(moment, memory, last_handoff(memory))]


def _in_progress(memory: Memory) -> list[Record]:
    tasks = memory.records("task", "in_progress", order="changed")
    return [each for each in tasks if not (each.missing_from_source or "archived" in each.tags)]


def _listed(
    title: str, records: list[Record], more: str, priority: int, total: int | None = None
) -> Section:
    present = [each for each in records if not each.missing_from_source][:_TASKS_SHOWN]
    hits = [Hit.of(each, why=title.lower()) for each in present]
    omitted = (len(records) if total is None else total) - len(hits)
    return Section(title, hits, priority=priority, compact=True, omitted=omitted, more=more)


def _latest_commits(moment: Moment, memory: Memory) -> list[Section | Degraded]:
    """From git, since the ledger mirrors only the default branch."""
    if memory.location.git_dir is None:
        return []
    options = (f"-{_COMMITS_SHOWN}", "--no-merges", "--format=%as %s")
    try:
        log = run_git(memory.root, "log", *options, timeout=min(moment.remaining, _GIT_SECONDS))
    except GitTimeout as error:
        return [Degraded(f"the latest commits are not shown: {error}")]
    commits = [each.partition(" ") for each in (log or b"").decode(errors="replace").splitlines()]
    subjects = "; ".join(quoted(redact(subject), _SUBJECT_LENGTH) for *_, subject in commits)
    lines = [f"up to {commits[0][0]}: {subjects}"] if commits else []
    return [Section("Latest commits", lines=lines, priority=27)]


def _cited_in(text: str, memory: Memory) -> list[Record]:
    """What is no longer live comes first: that is where a hand-off misleads."""
    records = [each.record for each in memory.mentions_in(text) if each.record]
    return sorted(records, key=lambda each: not (each.is_closed or each.is_withdrawn))


def _is_worth_a_line(hit: Hit) -> bool:
    return hit.status != "candidate" and {"hand-off", "document"}.isdisjoint(hit.tags)


def _topic_of(branch: str) -> str:
    """Empty for `main`, or a name made of a hash."""
    words = [word for word in re.split(r"[\W_]+", branch.lower()) if word.isalpha()]
    words = [word for word in words if word not in _BRANCH_FILLER.split()]
    return " ".join(word for word in words if not re.fullmatch("[a-f]{6,}", word))


def _recall(seeds: dict[str, str], known: set[str], moment: Moment, memory: Memory) -> list[Hit]:
    """Each seed's best match comes before any seed's second."""
    rankings = []
    for name, text in seeds.items():
        if moment.remaining > 0:
            hits = memory.related(text[:_SEED_LENGTH], limit=3, exclude=known).hits
            for hit in hits:
                hit.why = f"bears on {name}; {hit.why}"
            rankings.append([hit for hit in hits if _is_worth_a_line(hit)])
    merged = filter(None, chain.from_iterable(zip_longest(*rankings)))
    return list({hit.uid: hit for hit in merged}.values())[:_RECALLED_SHOWN]
