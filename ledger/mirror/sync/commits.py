"""The default branch's commits, as journal entries with the paths that they changed."""

from collections.abc import Iterator
from functools import partial

from ledger.errors import UnreadableSource
from ledger.git.history import History, time_from
from ledger.mirror.diff.steps import Diff, Step
from ledger.mirror.sync.sync_context import SyncContext
from ledger.model.catalogue import Verb
from ledger.model.drafts import Draft
from ledger.store.reader import Reader

MAX_COMMITS = 1000
MAX_PATHS = 100
_MAX_MESSAGE = 20_000
_STREAM = "git-history"
_FORMAT = "--format=%x00%x00%x00%H%x01%at%x01%B"


def read_history(context: SyncContext) -> None:
    """Only the commits since the last time, and at most the newest `MAX_COMMITS` of them."""
    writer, checkout = context.writer, context.checkout
    stream = writer.reader.stream(_STREAM)
    read = stream.state["tips"] if stream else []
    tips = checkout.refs.default_tips
    if set(tips) <= set(read):
        return
    drafts = list(_commits(checkout, tips, read))
    if len(drafts) == MAX_COMMITS:
        context.report.warnings.append(
            f"Of git's history, only the newest {MAX_COMMITS:,} commits are read."
        )
    # A rebase keeps a commit's message and the time that it was written.
    by_uid = {
        "r" + context.keys.digest("commit", each.title, each.text, each.created_at, length=25): each
        for each in reversed(drafts)
    }
    if context.carry_out(partial(_plan, by_uid=by_uid)):
        writer.transaction.note(_STREAM, Verb.READ.of("history"), {"tips": tips})


def _plan(reader: Reader, by_uid: dict[str, Draft]) -> Diff:
    known = reader.stored(by_uid)
    return Diff([Step(uid, each.attributes()) for uid, each in by_uid.items() if uid not in known])


def _commits(checkout: History, tips: list[str], read: list[str]) -> Iterator[Draft]:
    options = (f"-{MAX_COMMITS}", "--no-merges", "--no-renames", "--no-notes", "--ignore-missing")
    known = (f"^{commit}" for commit in read if commit.isalnum())
    log = checkout.git("log", *options, "--name-only", "-z", _FORMAT, *tips, *known, "--")
    if log is None:
        raise UnreadableSource("`git log` failed.", "`git fsck` may say why.")
    for entry in log.decode(errors="replace").split("\0\0\0")[1:]:
        about, *paths = entry.lstrip("\0").split("\0")
        commit, seconds, message = about.split("\x01", 2)
        paths = [path.lstrip("\n") for path in paths if path.strip()]
        subject, _, body = message.strip().partition("\n")
        if subject and seconds.isdecimal():
            yield _entry(commit, time_from(int(seconds)), subject, body.strip(), paths)


def _entry(commit: str, at: str, subject: str, body: str, paths: list[str]) -> Draft:
    notes = [body[:_MAX_MESSAGE]]
    if len(body) > _MAX_MESSAGE:
        notes.append(f"(The message goes on for {len(body) - _MAX_MESSAGE:,} more characters.)")
    if len(paths) > MAX_PATHS:
        notes.append(f"(It changed {len(paths):,} files, of which {MAX_PATHS} are listed.)")
    return Draft(
        "journal",
        subject[:_MAX_MESSAGE],
        "\n\n".join(filter(None, notes)),
        id=commit[:12],
        tags=["commit"],
        fields={"commit": commit, "paths": paths[:MAX_PATHS]},
        created_at=at,
    )
