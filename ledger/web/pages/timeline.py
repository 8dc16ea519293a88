"""Events and decision points as one list, newest first."""

from collections.abc import Iterator
from itertools import islice

from starlette.requests import Request
from starlette.responses import Response

from ledger import Event, Ledger
from ledger.web.entries import Entries
from ledger.web.pager import PAGE_SIZE, number_in
from ledger.web.points import JUDGED, latest_points
from ledger.web.renderer import page
from ledger.web.site import ledger_of

VIEWS = {"": "Everything", "told": "What agents were told", "raised": "Holds and warnings"}


def show(request: Request) -> Response:
    ledger, given = ledger_of(request), request.query_params
    view, until = given.get("only", ""), given.get("until") or None
    view = view if view in VIEWS else ""
    degraded = ledger.list(limit=0).degraded
    events = list(islice(_events(ledger, view, number_in(request, "before")), PAGE_SIZE + 1))
    points = latest_points(ledger, PAGE_SIZE + 1, until=until, only_raised=view == "raised")
    stamps = [*(each.recorded_at for each in events), *(each["at"] for each in points)]
    start = min(sorted(stamps, reverse=True)[:PAGE_SIZE], default="")
    # By position and not by time, since the clocks of those who wrote them can differ.
    taken = min(sum(each.recorded_at >= start for each in events), PAGE_SIZE)
    writer = Entries(ledger)
    entries = [
        *(writer.of_batch(each) or writer.of_event(each) for each in events[:taken]),
        *(writer.of_point(each) for each in points if each["at"] >= start),
    ]
    entries.sort(key=lambda each: each.at, reverse=True)
    following = events[taken].position + 1 if taken < len(events) else 1
    older = {"before": following, "until": min(start, until or start)}
    return page(
        request,
        "timeline",
        degraded=degraded,
        views=VIEWS,
        view=view,
        entries=entries,
        older=older if len(stamps) > PAGE_SIZE else None,
    )


def _events(ledger: Ledger, view: str, before: int | None) -> Iterator[Event]:
    """Of the events that one action made together, only the last."""
    types, at_once = (JUDGED, 500) if view else ((), 2 * PAGE_SIZE)
    while events := ledger.memory.latest_events(at_once, types, before):
        for event in events:
            if before is not None and event.position >= before:
                continue
            before = event.data.get("batch", event.position)
            action = event.data.get("verdict", {}).get("action")
            if not view or (action and (view == "told" or action != "pass")):
                yield event
        if len(events) < at_once:
            return
