"""The decision points that are in session files or on the log, in one shape."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from ledger import Event, Ledger
from ledger.api.audit import JUDGED
from ledger.gate import sessions
from ledger.model import times

__all__ = ["DAYS", "JUDGED", "Point", "latest_points", "point_of", "recent_checks"]

Point = dict[str, Any]
"""As a line of a session file. One from the log also has its `event`."""

DAYS = 30
# These two are events as well, and are shown as that.
_ON_THE_LOG = ("plan", "ratify")
_RAISED = re.compile(rb'"action":\s*"(?:hold|warn)"')
# Some file systems keep a file's time only to two seconds.
_SLACK_SECONDS = 2
_READ_AT_ONCE = 2000


def point_of(event: Event) -> Point:
    verdict = event.data["verdict"]
    cited = [{**each, "why": "cited"} for each in verdict["citations"] if each["uid"]]
    shown = [*cited, *verdict["recalled"]]
    return {**verdict, "at": event.recorded_at, "shown": shown, "event": event}


def recent_checks(ledger: Ledger) -> list[Point]:
    """Newest first: every plan and decision, and whatever else drew a warning or a hold."""
    since = times.day(times.timestamp(datetime.now(UTC) - timedelta(days=DAYS - 1)))
    found = latest_points(ledger, None, only_raised=True)
    before = None
    while events := ledger.memory.latest_events(_READ_AT_ONCE, JUDGED, before):
        found += (point_of(each) for each in events if "verdict" in each.data)
        if len(events) < _READ_AT_ONCE or events[-1].recorded_at < since:
            break
        before = events[-1].position
    recent = (each for each in found if each["at"] >= since)
    return sorted(recent, key=lambda each: each["at"], reverse=True)


def latest_points(
    ledger: Ledger, limit: int | None, *, until: str | None = None, only_raised: bool = False
) -> list[Point]:
    """Newest first: the latest `limit` before `until`, and any that share the last one's time."""
    found: list[Point] = []
    for path in reversed(sessions.session_files(ledger.location.store)):
        try:
            if limit and len(found) >= limit and _last_written(path) < found[-1]["at"]:
                break
            points = _points(path, only_raised)
            found += (each for each in points if not until or each["at"] < until)
        except FileNotFoundError:
            continue  # Pruned just now.
        except OSError as error:
            ledger.warnings.append(f"{path} cannot be read ({error.strerror})")
        found.sort(key=lambda each: each["at"], reverse=True)
        if limit and len(found) > limit:
            found = [each for each in found if each["at"] >= found[limit - 1]["at"]]
    return found


def _last_written(path: Path) -> str:
    return times.timestamp(datetime.fromtimestamp(path.stat().st_mtime + _SLACK_SECONDS, UTC))


def _points(path: Path, only_raised: bool) -> Iterator[Point]:
    if only_raised and not _RAISED.search(path.read_bytes()):
        return
    for entry in sessions.read_entries(path):
        if not {"at", "point", "action", "notices", "shown"} <= entry.keys():
            continue
        is_here = entry["point"] not in _ON_THE_LOG or entry.get("unlogged")
        if is_here and not (only_raised and entry["action"] == "pass"):
            yield entry
