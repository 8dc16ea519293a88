"""The latest decision points, from no more session files than it takes to find them."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from ledger.gate import sessions
from ledger.model import times

Point = dict[str, Any]

# These two are events as well, and are shown as that.
_ON_THE_LOG = ("plan", "ratify")
_HOLD = re.compile(rb'"action":\s*"hold"')
# Some file systems keep a file's time only to two seconds.
_SLACK_SECONDS = 2


def latest_points(
    store_folder: Path,
    limit: int,
    problems: list[str],
    *,
    until: str | None = None,
    only_holds: bool = False,
) -> list[Point]:
    """Newest first: the latest `limit` before `until`, and any that share the last one's time."""
    found: list[Point] = []
    for path in reversed(sessions.session_files(store_folder)):
        try:
            if len(found) >= limit and _last_written(path) < found[-1]["at"]:
                break
            found += (each for each in _points(path, only_holds) if not until or each["at"] < until)
        except FileNotFoundError:
            continue  # Pruned just now.
        except OSError as error:
            problems.append(f"{path} cannot be read ({error.strerror})")
        found.sort(key=lambda each: each["at"], reverse=True)
        found = [each for each in found if each["at"] >= found[:limit][-1]["at"]]
    return found


def _last_written(path: Path) -> str:
    return times.timestamp(datetime.fromtimestamp(path.stat().st_mtime + _SLACK_SECONDS, UTC))


def _points(path: Path, only_holds: bool) -> Iterator[Point]:
    if only_holds and not _HOLD.search(path.read_bytes()):
        return
    for entry in sessions.read_entries(path):
        is_point = {"at", "point", "action"} <= entry.keys() and entry["point"] not in _ON_THE_LOG
        if is_point and (not only_holds or entry["action"] == "hold"):
            yield entry
