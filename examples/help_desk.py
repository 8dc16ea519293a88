"""Mirrors a help desk's tickets, asking only for those that changed. Run it from a timer."""

import json
import sys
from urllib.parse import urlencode
from urllib.request import urlopen

from ledger import Draft, Ledger


def pull(ledger: Ledger, url: str) -> None:
    last = ledger.mirrored("desk")
    since = last.cursor if last else None
    with urlopen(f"{url}?{urlencode({'since': since or ''})}", timeout=30) as reply:
        page = json.load(reply)
    drafts = [
        Draft("task", ticket["subject"], id=f"DESK-{ticket['number']}", status=ticket["state"])
        for ticket in page["tickets"]
    ]
    ledger.mirror("desk", drafts, complete=since is None, cursor=page["cursor"])


if __name__ == "__main__":
    with Ledger.open() as opened:
        pull(opened, sys.argv[1])
