"""Notes on a decision what it rules out, so that no check has to read every decision again."""

from ledger.model.drafts import Draft
from ledger.model.rejections import RULED_OUT
from ledger.text.exclusions import exclusions
from ledger.text.markdown import Outline


def note_ruled_out(draft: Draft, page: Outline) -> None:
    found = exclusions(draft.title, draft.text)
    lines = draft.text.split("\n")
    # The text may be pieced together, so each line is looked up in the file.
    start = max((each.line for each in page.headings if each.line <= (draft.line or 1)), default=1)
    for each in found:
        wanted = lines[each["line"] - 1].strip()
        numbered = enumerate(page.lines[start - 1 :], start)
        each["line"] = next((n for n, line in numbered if wanted in line), draft.line or 1)
    if found:
        draft.fields[RULED_OUT] = found
