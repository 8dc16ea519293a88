"""Where the work was left: a hand-off, or what the last session was asked and concluded."""

from ledger import Hit, Memory, Moment, Record, Section
from ledger.model.framing import one_line

_READ = 200
_ASKED, _CONCLUDED = 220, 320
_WORDS_OF_A_REQUEST = 4


def last_handoff(memory: Memory) -> Record | None:
    found = memory.records(status="active", tag="hand-off", order="newest", limit=1)
    return next(iter(found), None)


def where_it_was_left(moment: Moment, memory: Memory, handoff: Record | None) -> list[Section]:
    """Both, if a session has gone by since the hand-off."""
    said = _last_session(moment, memory)
    if handoff and said:
        is_same = handoff.actor.session == said[-1].actor.session
        said = [] if is_same or handoff.created_at >= said[-1].created_at else said
    sections = [Section("Last session", said, priority=24, compact=True)]
    if handoff:
        hits, more = [Hit.of(handoff, why="the last hand-off")], f"ledger show {handoff.id}"
        sections.append(Section("Last hand-off", hits, priority=25, more=more, compact=bool(said)))
    return sections


def _last_session(moment: Moment, memory: Memory) -> list[Hit]:
    latest = memory.quotes.records(order="newest", limit=_READ) if memory.quotes else []
    others = [each for each in latest if each.actor.session != moment.session]
    said = [each for each in others if each.actor.session == others[0].actor.session]
    asked = [each for each in said if "quote" in each.tags]
    asked = [each for each in asked if len(each.text.split()) >= _WORDS_OF_A_REQUEST] or asked
    concluded = [each for each in said if "conclusion" in each.tags]
    return [
        *(_hit(each, "asked", one_line(each.text, _ASKED)) for each in asked[-1:]),
        # A long session ends far from where it began.
        *(_hit(each, "last asked", one_line(each.text, _ASKED)) for each in asked[:-1][:1]),
        *(_hit(each, "concluded", _both_ends(each.text)) for each in concluded[:1]),
    ]


def _hit(record: Record, label: str, title: str) -> Hit:
    hit = Hit.of(record, why=f"the last session {label} this", personal=True)
    hit.title, hit.tags = title, [label]
    return hit


def _both_ends(answer: str) -> str:
    """An answer opens with what was done, and ends with what is left."""
    line = one_line(answer)
    if len(line) <= _CONCLUDED:
        return line
    half = _CONCLUDED // 2 - 2
    return f"{line[:half].rpartition(' ')[0]} … {line[-half:].partition(' ')[2]}"
