"""Follows a repository's issues by their time of update."""

import time
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

import orjson

from ledger.errors import InvalidInput
from ledger.model import times
from ledger.model.drafts import Draft
from ledger.model.services import Fetched
from ledger_sources.trackers.github.client import Client, GitHubFailed, rate_limited
from ledger_sources.trackers.github.issues import task_of
from ledger_sources.trackers.github.repositories import token_for

_PAGE_SIZE = 100
# An update can reach the list a moment after a later one.
_OVERLAP = timedelta(minutes=1)
# Only a whole list shows what was deleted or transferred. A hook has no time for one.
_DAYS_BETWEEN_LISTINGS = 7
_SECONDS_FOR_A_LISTING = 30


@dataclass(slots=True)
class _Cursor:
    newest: str | None = None
    """The server's time of the last update that was read."""
    etag: str | None = None
    listed_at: str | None = None
    wait_until: float = 0.0


@dataclass(slots=True)
class _Listing:
    drafts: dict[str | None, Draft] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    shifted_at: str | None = None
    """An issue was updated during the listing, so one after this time may have changed pages."""

    def add(self, row: dict[str, Any]) -> None:
        try:
            draft = task_of(row)
        except InvalidInput as error:
            self.warnings.append(str(error))
            return
        if (earlier := self.drafts.get(draft.id)) and earlier.updated_at != draft.updated_at:
            self.shifted_at = min(filter(None, (self.shifted_at, str(earlier.updated_at))))
        self.drafts[draft.id] = draft

    @property
    def newest(self) -> str | None:
        updates = (str(each.updated_at) for each in self.drafts.values() if each.updated_at)
        return self.shifted_at or max(updates, default=None)


def fetch_changes(url: str, stored: str | None, seconds: float) -> Fetched:
    cursor = _Cursor(**orjson.loads(stored or "{}"))
    if cursor.wait_until > time.time():
        return Fetched(cursor=stored, stopped=rate_limited(cursor.wait_until))
    started, deadline = times.now(), time.monotonic() + seconds
    is_whole = cursor.newest is None or (
        seconds >= _SECONDS_FOR_A_LISTING and _is_listing_due(cursor, started)
    )
    listing, whole, stopped = _Listing(), _Listing(), None
    as_of: str | None = None
    try:
        client = Client(url, token_for(url, seconds / 2), deadline)
        cursor.etag = _read(client, url, cursor.newest, cursor.etag, listing)
        as_of = started
        # The latest changes came first, so that a listing that is cut short costs nothing.
        if is_whole and cursor.newest:
            cursor.listed_at = started
            _read(client, url, None, None, whole)
            listing = whole
    except GitHubFailed as error:
        stopped, cursor.wait_until = str(error), error.wait_until
    if as_of and not cursor.listed_at:
        cursor.listed_at = started
    if listing.newest and listing.newest != cursor.newest:
        cursor.newest, cursor.etag = listing.newest, None
    return Fetched(
        list(listing.drafts.values()),
        complete=is_whole and not (stopped or listing.shifted_at or listing.warnings),
        cursor=orjson.dumps(cursor).decode(),
        as_of=as_of or listing.newest,
        stopped=stopped,
        warnings=listing.warnings,
    )


def _is_listing_due(cursor: _Cursor, now: str) -> bool:
    return times.days_between(cursor.listed_at or now, now) >= _DAYS_BETWEEN_LISTINGS


def _read(
    client: Client, url: str, newest: str | None, etag: str | None, listing: _Listing
) -> str | None:
    """Returns an ETag, if one stands for the whole answer."""
    address = f"{url}/issues?state=all&sort=updated&direction=asc&per_page={_PAGE_SIZE}"
    if newest:
        address += f"&since={times.to_datetime(newest) - _OVERLAP:%Y-%m-%dT%H:%M:%SZ}"
    first = page = client.page(address, etag)
    while True:
        for row in page.rows:
            listing.add(row)
        if page.next is None:
            return first.etag if page is first and len(page.rows) < _PAGE_SIZE else None
        page = client.page(page.next)
